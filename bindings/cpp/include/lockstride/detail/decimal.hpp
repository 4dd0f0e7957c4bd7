// Reads the digits of an `_fx` literal at compile time, exactly as `lks_fx_parse` would.

#pragma once

#include <cstddef>
#include <cstdint>

namespace lks::detail {

struct Decimal {
    std::int64_t raw = 0;
    bool is_valid = false;
};

/// `text` is a C++ number: digits with perhaps a point, separators and an exponent.
template <std::size_t length> constexpr Decimal read_decimal(const char (&text)[length]) {
    int digits[length] = {};
    int count = 0, point = -1, exponent = 0, exponent_sign = 0;
    for (char letter : text) {
        bool is_digit = letter >= '0' && letter <= '9';
        if (is_digit && exponent_sign == 0) {
            digits[count++] = letter - '0';
        } else if (is_digit) {
            exponent = exponent * 10 + (letter - '0');
            if (exponent > 999) return {};
        } else if (letter == '.') {
            point = count;
        } else if (letter == 'e' || letter == 'E' || letter == '+' || letter == '-') {
            exponent_sign = letter == '-' ? -1 : 1;
        } else if (letter != '\'') {
            return {};
        }
    }
    point = (point < 0 ? count : point) + exponent * exponent_sign;
    auto digit = [&](int at) { return at >= 0 && at < count ? digits[at] : 0; };

    std::uint64_t whole = 0;
    for (int at = 0; at < point; at++) {
        whole = whole * 10 + static_cast<std::uint64_t>(digit(at));
        if (whole >> 31) return {};
    }
    // The fraction times 2^33, by short division from its last digit.
    std::uint64_t halves = 0;
    bool is_exact = true;
    for (int at = count - 1; at >= point; at--) {
        halves += static_cast<std::uint64_t>(digit(at)) << 33;
        is_exact = is_exact && halves % 10 == 0;
        halves /= 10;
    }
    std::uint64_t raw = (whole << 32) + halves / 2;
    // A tie goes to the even value.
    if (halves % 2 == 1 && (!is_exact || raw % 2 == 1)) raw++;
    if (raw >> 63) return {};
    return {static_cast<std::int64_t>(raw), true};
}

} // namespace lks::detail
