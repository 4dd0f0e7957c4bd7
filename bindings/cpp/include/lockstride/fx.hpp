// The simulation's number, its operators and its literals.

#pragma once

#include "detail/arithmetic.hpp"
#include "detail/call.hpp"
#include "detail/decimal.hpp"

namespace lks {

/// A Q32.32 fixed-point number, from about -2.1e9 to 2.1e9.
///
/// Results round to the nearest value, ties away from zero. Overflow and division by zero
/// saturate. Integers convert by themselves, a fraction is written `0.3_fx`, and a float is a
/// compile error.
class Fx {
  public:
    using Raw = LksFx;

    constexpr Fx() = default;
    template <
        class Integer,
        std::enable_if_t<std::is_integral_v<Integer> && !std::is_same_v<Integer, bool>, int> = 0>
    constexpr Fx(Integer whole) : raw_(raw_of(whole)) {}

    /// The number `raw` x 2^-32.
    static constexpr Fx from_raw(LksFx raw) {
        Fx value;
        value.raw_ = raw;
        return value;
    }
    /// For stored data and device input, never for a float that was computed during a tick.
    static Fx from_double(double value) { return from_raw(lks_fx_from_double(value)); }
    /// Reads text such as "-12.5" or "1e-3", exactly and whatever the locale.
    static Result<Fx> parse(const char *decimal) {
        return detail::fetch<Fx>(lks_fx_parse, decimal);
    }

    static constexpr Fx epsilon() { return from_raw(1); }
    static constexpr Fx lowest() { return from_raw(INT64_MIN); }
    static constexpr Fx highest() { return from_raw(INT64_MAX); }
    static constexpr Fx pi() { return from_raw(LKS_PI); }

    constexpr LksFx raw() const { return raw_; }
    /// The whole part, rounded toward zero.
    constexpr std::int32_t to_int() const { return static_cast<std::int32_t>(raw_ / one); }
    std::int32_t round_to_int() const { return lks_fx_round_to_int(raw_); }
    /// For drawing.
    constexpr double to_double() const { return static_cast<double>(raw_) / 4294967296.0; }
    constexpr float to_float() const { return static_cast<float>(to_double()); }
    /// The shortest decimal that reads back as this number.
    std::string to_string() const { return *detail::fetch_text(lks_fx_format, raw_); }

  private:
    static constexpr LksFx one = LksFx{1} << 32;

    template <class Integer> static constexpr LksFx raw_of(Integer whole) {
        if constexpr (std::is_signed_v<Integer>) {
            std::int64_t wide = whole;
            return wide < INT32_MIN || wide > INT32_MAX ? detail::end_of_range(wide < 0)
                                                        : wide * one;
        } else {
            std::uint64_t wide = whole;
            return wide > INT32_MAX ? INT64_MAX : static_cast<LksFx>(wide) * one;
        }
    }

    LksFx raw_ = 0;
};

constexpr Fx operator+(Fx a, Fx b) { return Fx::from_raw(detail::add(a.raw(), b.raw())); }
constexpr Fx operator-(Fx a, Fx b) { return Fx::from_raw(detail::subtract(a.raw(), b.raw())); }
constexpr Fx operator*(Fx a, Fx b) { return Fx::from_raw(detail::multiply(a.raw(), b.raw())); }
constexpr Fx operator/(Fx a, Fx b) { return Fx::from_raw(detail::divide(a.raw(), b.raw())); }
/// It has the sign of `a`, and is 0 if `b` is.
constexpr Fx operator%(Fx a, Fx b) {
    return Fx::from_raw(b.raw() == 0 || b.raw() == -1 ? 0 : a.raw() % b.raw());
}
constexpr Fx operator+(Fx value) { return value; }
constexpr Fx operator-(Fx value) { return Fx() - value; }

constexpr Fx &operator+=(Fx &a, Fx b) { return a = a + b; }
constexpr Fx &operator-=(Fx &a, Fx b) { return a = a - b; }
constexpr Fx &operator*=(Fx &a, Fx b) { return a = a * b; }
constexpr Fx &operator/=(Fx &a, Fx b) { return a = a / b; }
constexpr Fx &operator%=(Fx &a, Fx b) { return a = a % b; }

constexpr bool operator==(Fx a, Fx b) { return a.raw() == b.raw(); }
constexpr bool operator!=(Fx a, Fx b) { return a.raw() != b.raw(); }
constexpr bool operator<(Fx a, Fx b) { return a.raw() < b.raw(); }
constexpr bool operator<=(Fx a, Fx b) { return a.raw() <= b.raw(); }
constexpr bool operator>(Fx a, Fx b) { return a.raw() > b.raw(); }
constexpr bool operator>=(Fx a, Fx b) { return a.raw() >= b.raw(); }

inline namespace literals {

/// `0.3_fx` is read from its digits, with no float on the way.
template <char... letters> constexpr Fx operator""_fx() {
    constexpr char text[] = {letters...};
    constexpr detail::Decimal decimal = detail::read_decimal(text);
    static_assert(decimal.is_valid, "an _fx literal is a decimal number below 2147483648");
    return Fx::from_raw(decimal.raw);
}

} // namespace literals

} // namespace lks
