// Random numbers that are the same on every machine.

#pragma once

#include "vec3.hpp"

namespace lks {

/// A stream in eight bytes of plain state, so it rolls back with whatever holds it.
///
/// C++ leaves the order of a call's arguments and an operator's operands open, and compilers
/// differ. Give each draw a statement of its own, or put the draws in braces.
struct Rng {
    using Raw = LksRng;

    /// Starts as the seed. Every value is valid.
    std::uint64_t state = 0;

    /// One of many unrelated streams of a seed, such as one for each entity.
    static Rng from_stream(std::uint64_t seed, std::uint64_t stream) {
        return detail::pure<Rng>(lks_rng_from_stream, seed, stream);
    }

    std::uint64_t next_u64() { return lks_rng_next_u64(detail::to_c(this)); }
    std::uint32_t next_u32() { return lks_rng_next_u32(detail::to_c(this)); }
    /// From 0 up to but not including 1.
    Fx next_fx() { return detail::pure<Fx>(lks_rng_next_fx, this); }
    std::uint64_t below(std::uint64_t bound) { return lks_rng_below(detail::to_c(this), bound); }
    /// From `low` up to but not including `high`.
    std::int32_t range(std::int32_t low, std::int32_t high) {
        return lks_rng_range(detail::to_c(this), low, high);
    }
    Fx range_fx(Fx low, Fx high) { return detail::pure<Fx>(lks_rng_range_fx, this, low, high); }
    bool chance(Fx probability) {
        return lks_rng_chance(detail::to_c(this), probability.raw()) != 0;
    }
    /// Of length 1, all equally likely.
    Vec3 direction() { return detail::pure<Vec3>(lks_rng_direction, this); }
};

} // namespace lks
