// Functions of numbers. They give the same bits on every machine and cannot fail; lockstride.h has
// the details of each. For the lesser or greater of two, use std::min and std::max.

#pragma once

#include "fx.hpp"

namespace lks {

constexpr Fx abs(Fx value) { return value < 0 ? -value : value; }
/// `low` if the bounds are the wrong way round.
constexpr Fx clamp(Fx value, Fx low, Fx high) {
    Fx capped = value < high ? value : high;
    return capped > low ? capped : low;
}
inline Fx signum(Fx value) { return detail::pure<Fx>(lks_fx_signum, value); }
inline Fx floor(Fx value) { return detail::pure<Fx>(lks_fx_floor, value); }
inline Fx ceil(Fx value) { return detail::pure<Fx>(lks_fx_ceil, value); }
inline Fx round(Fx value) { return detail::pure<Fx>(lks_fx_round, value); }
inline Fx trunc(Fx value) { return detail::pure<Fx>(lks_fx_trunc, value); }
inline Fx fract(Fx value) { return detail::pure<Fx>(lks_fx_fract, value); }

/// `value * multiplier / divisor`, with one rounding and no overflow on the way.
inline Fx mul_div(Fx value, Fx multiplier, Fx divisor) {
    return detail::pure<Fx>(lks_fx_mul_div, value, multiplier, divisor);
}
/// The remainder from 0 up to the magnitude of `divisor`, as for wrapping an angle.
inline Fx rem_euclid(Fx value, Fx divisor) {
    return detail::pure<Fx>(lks_fx_rem_euclid, value, divisor);
}
/// `t` is held within 0 to 1.
inline Fx lerp(Fx from, Fx to, Fx t) { return detail::pure<Fx>(lks_fx_lerp, from, to, t); }
inline Fx lerp_unclamped(Fx from, Fx to, Fx t) {
    return detail::pure<Fx>(lks_fx_lerp_unclamped, from, to, t);
}
inline Fx move_towards(Fx from, Fx to, Fx max_step) {
    return detail::pure<Fx>(lks_fx_move_towards, from, to, max_step);
}

inline Fx sqrt(Fx value) { return detail::pure<Fx>(lks_fx_sqrt, value); }
inline Fx exp(Fx value) { return detail::pure<Fx>(lks_fx_exp, value); }
inline Fx ln(Fx value) { return detail::pure<Fx>(lks_fx_ln, value); }
inline Fx log2(Fx value) { return detail::pure<Fx>(lks_fx_log2, value); }
inline Fx pow(Fx base, Fx exponent) { return detail::pure<Fx>(lks_fx_pow, base, exponent); }

inline Fx to_radians(Fx degrees) { return detail::pure<Fx>(lks_fx_to_radians, degrees); }
inline Fx to_degrees(Fx radians) { return detail::pure<Fx>(lks_fx_to_degrees, radians); }
inline Fx sin(Fx radians) { return detail::pure<Fx>(lks_fx_sin, radians); }
inline Fx cos(Fx radians) { return detail::pure<Fx>(lks_fx_cos, radians); }
inline Fx tan(Fx radians) { return detail::pure<Fx>(lks_fx_tan, radians); }
inline Fx sin_degrees(Fx degrees) { return detail::pure<Fx>(lks_fx_sin_degrees, degrees); }
inline Fx cos_degrees(Fx degrees) { return detail::pure<Fx>(lks_fx_cos_degrees, degrees); }
inline Fx tan_degrees(Fx degrees) { return detail::pure<Fx>(lks_fx_tan_degrees, degrees); }
inline Fx asin(Fx value) { return detail::pure<Fx>(lks_fx_asin, value); }
inline Fx acos(Fx value) { return detail::pure<Fx>(lks_fx_acos, value); }
inline Fx atan(Fx value) { return detail::pure<Fx>(lks_fx_atan, value); }
inline Fx atan2(Fx y, Fx x) { return detail::pure<Fx>(lks_fx_atan2, y, x); }
inline Fx atan2_degrees(Fx y, Fx x) { return detail::pure<Fx>(lks_fx_atan2_degrees, y, x); }

} // namespace lks
