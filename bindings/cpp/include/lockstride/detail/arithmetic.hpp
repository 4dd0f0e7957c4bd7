// Q32.32 arithmetic on raw values, with the library's bits: to nearest, ties away from zero, and
// saturating. It is here so that operators inline and work in constant expressions.

#pragma once

#include <cstdint>

#include "lockstride.h"

namespace lks::detail {

inline constexpr std::uint64_t low_half = 0xFFFFFFFF;

constexpr std::uint64_t magnitude(std::int64_t value) {
    return value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
}

constexpr std::int64_t end_of_range(bool is_negative) {
    return is_negative ? INT64_MIN : INT64_MAX;
}

constexpr std::int64_t with_sign(std::uint64_t size, bool is_negative) {
    if (size > INT64_MAX) return end_of_range(is_negative);
    return is_negative ? -static_cast<std::int64_t>(size) : static_cast<std::int64_t>(size);
}

constexpr std::int64_t add(std::int64_t a, std::int64_t b) {
    return (b < 0 ? a < INT64_MIN - b : a > INT64_MAX - b) ? end_of_range(b < 0) : a + b;
}

constexpr std::int64_t subtract(std::int64_t a, std::int64_t b) {
    return (b < 0 ? a > INT64_MAX + b : a < INT64_MIN + b) ? end_of_range(b > 0) : a - b;
}

/// For compilers with no 128-bit integer.
constexpr std::int64_t multiply_by_halves(std::int64_t a, std::int64_t b) {
    bool is_negative = (a < 0) != (b < 0);
    std::uint64_t x = magnitude(a), y = magnitude(b);
    // High halves are at most 2^31, so each cross term is at most 2^63 - 2^31 and the sum fits.
    std::uint64_t high = (x >> 32) * (y >> 32);
    std::uint64_t low = ((x & low_half) * (y & low_half) + 0x80000000) >> 32;
    std::uint64_t rest = (x >> 32) * (y & low_half) + (x & low_half) * (y >> 32) + low;
    if (high >> 31 || rest >> 63) return end_of_range(is_negative);
    return with_sign((high << 32) + rest, is_negative);
}

constexpr std::int64_t multiply(std::int64_t a, std::int64_t b) {
#ifdef __SIZEOF_INT128__
    __extension__ using Wide = __int128;
    Wide product = Wide{a} * b; // at most 2^126
    Wide rounded = (product + (product < 0 ? 0x7FFFFFFF : 0x80000000)) >> 32;
    auto narrow = static_cast<std::int64_t>(rounded);
    return narrow == rounded ? narrow : end_of_range(rounded < 0);
#else
    return multiply_by_halves(a, b);
#endif
}

/// Long division, for constant expressions.
constexpr std::int64_t divide_by_bits(std::int64_t a, std::int64_t b) {
    if (b == 0) return a == 0 ? 0 : end_of_range(a < 0);
    bool is_negative = (a < 0) != (b < 0);
    std::uint64_t divisor = magnitude(b);
    std::uint64_t quotient = magnitude(a) / divisor, rest = magnitude(a) % divisor;
    if (quotient >> 31) return end_of_range(is_negative);
    // One bit more than is kept, to round by. `rest` is under 2^63, so it can be doubled.
    for (int bit = 0; bit < 33; bit++) {
        rest *= 2;
        quotient = quotient * 2 + (rest >= divisor);
        if (rest >= divisor) rest -= divisor;
    }
    return with_sign(quotient / 2 + quotient % 2, is_negative);
}

constexpr std::int64_t divide(std::int64_t a, std::int64_t b) {
    return __builtin_is_constant_evaluated() ? divide_by_bits(a, b) : lks_fx_div(a, b);
}

} // namespace lks::detail
