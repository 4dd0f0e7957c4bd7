// The order of a map's keys, which is the library's: a key's own operators have no say.

#pragma once

#include <algorithm>
#include <tuple>

#include "fields.hpp"

namespace lks::detail {

/// Negative, zero or positive.
template <class T> int order(const T &a, const T &b);

template <class Number> int order_of_numbers(Number a, Number b) { return (b < a) - (a < b); }

/// For one of the library's types, which is made of words of one kind.
template <class Word, class T> int order_of_words(const T &a, const T &b) {
    using Words = std::array<Word, sizeof(T) / sizeof(Word)>;
    return order_of_numbers(same_bytes<Words>(a), same_bytes<Words>(b));
}

struct OrderOfMembers {
    template <class Members> int operator()(const Members &a, const Members &b) const {
        return each(a, b, std::make_index_sequence<std::tuple_size_v<Members>>());
    }
    template <class Members, std::size_t... index>
    static int each(const Members &a, const Members &b, std::index_sequence<index...>) {
        int found = 0;
        ((found = found != 0 ? found : order(std::get<index>(a), std::get<index>(b))), ...);
        return found;
    }
};

template <class T> int order(const T &a, const T &b) {
    constexpr LksType kind = built_in<T>;
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        return order_of_numbers(a, b);
    } else if constexpr (kind == LKS_TYPE_PRESS) {
        return order_of_words<std::uint8_t>(a, b);
    } else if constexpr (kind == LKS_TYPE_AXIS) {
        return order_of_words<std::int16_t>(a, b);
    } else if constexpr (kind == LKS_TYPE_ANGLE) {
        return order_of_words<std::uint16_t>(a, b);
    } else if constexpr (kind == LKS_TYPE_PLAYER) {
        return order_of_words<std::uint32_t>(a, b);
    } else if constexpr (kind == LKS_TYPE_OBJECT || kind == LKS_TYPE_PREFAB ||
                         kind == LKS_TYPE_RNG) {
        return order_of_words<std::uint64_t>(a, b);
    } else if constexpr (kind != 0) {
        return order_of_words<std::int64_t>(a, b);
    } else if constexpr (Member<T>::is_array) {
        for (std::size_t i = 0; i < std::size(a); i++)
            if (int found = order(a[i], b[i])) return found;
        return 0;
    } else if constexpr (Member<T>::is_kept) {
        return order<typename Member<T>::Element>(a, b);
    } else if constexpr (is_collection<T>) {
        return a.compare(b);
    } else if constexpr (std::is_empty_v<T>) {
        return 0;
    } else {
        return lks_order(a, b, OrderOfMembers());
    }
}

} // namespace lks::detail
