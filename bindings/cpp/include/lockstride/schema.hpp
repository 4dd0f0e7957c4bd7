// Describing your structs, so that the library can save, hash, send and compare them.

#pragma once

#include "detail/order.hpp"

/// Describes a struct. Write it after the struct, in the same namespace:
///
///     struct Controls { lks::Axis walk[2]; lks::Press jump; };
///     LKS_SCHEMA(Controls, walk, jump);
///
/// A member may be a bool, a fixed-width integer, an enum with such a base, one of the library's
/// numbers, ids and input fields, another described struct, a collection, or a C array or
/// std::array of these. A float, a pointer and a member that is left out of the list are compile
/// errors. So is a struct that adds members to a described base.
#define LKS_SCHEMA(Type, ...)                                                                      \
    [[maybe_unused]] inline void lks_describe(const Type *, ::lks::detail::FieldTable &lks_to) {   \
        struct LksLister : Type {                                                                  \
            void lks_list(::lks::detail::FieldTable &lks_table) const {                            \
                lks_table.add(static_cast<const Type *>(this), #__VA_ARGS__, __VA_ARGS__);         \
            }                                                                                      \
        };                                                                                         \
        lks_to.list<LksLister>();                                                                  \
        [[maybe_unused]] auto lks_is_whole = [](const Type &lks_value) {                           \
            [[maybe_unused]] const auto &[__VA_ARGS__] = lks_value;                                \
        };                                                                                         \
    }                                                                                              \
    template <class LksOrder>                                                                      \
    int lks_order(const Type &lks_a, const Type &lks_b, LksOrder lks_by) {                         \
        struct LksTier : Type {                                                                    \
            auto lks_tie() const { return std::tie(__VA_ARGS__); }                                 \
        };                                                                                         \
        return lks_by(LksTier{lks_a}.lks_tie(), LksTier{lks_b}.lks_tie());                         \
    }                                                                                              \
    template <class LksWhole> void lks_needs_every_member(const Type *, const LksWhole *) {        \
        [[maybe_unused]] auto lks_is_whole = [](const LksWhole &lks_value) {                       \
            [[maybe_unused]] const auto &[__VA_ARGS__] = lks_value;                                \
        };                                                                                         \
    }                                                                                              \
    LKS_DETAIL_NAME(Type)

/// Describes a struct with no members, such as a behaviour with no CONFIG.
#define LKS_EMPTY_SCHEMA(Type)                                                                     \
    [[maybe_unused]] inline void lks_describe(const Type *, ::lks::detail::FieldTable &) {         \
        static_assert(std::is_empty_v<Type>, "list the members of " #Type " with LKS_SCHEMA");     \
    }                                                                                              \
    template <class LksWhole> void lks_needs_every_member(const Type *, const LksWhole *) {        \
        static_assert(std::is_empty_v<LksWhole>, "a struct adds members to its base, " #Type);     \
    }                                                                                              \
    LKS_DETAIL_NAME(Type)

// The assertion is there to take the caller's semicolon.
#define LKS_DETAIL_NAME(Type)                                                                      \
    [[maybe_unused]] constexpr const char *lks_name_of(const Type *) { return #Type; }             \
    static_assert(true)

namespace lks {

/// A struct's fields end to end, the same on every machine: for a command or a join's payload.
template <class T> Result<std::vector<std::uint8_t>> pack(const T &value) {
    LKS_TRY_ASSIGN(auto schema, detail::schema_of<T>());
    return detail::fetch_list<std::uint8_t>(lks_schema_pack, schema.get(),
                                            static_cast<const void *>(&value), detail::size_of<T>);
}

/// Reads what `pack` wrote. Any bytes are safe.
template <class T> Result<T> unpack(Bytes packed) {
    LKS_TRY_ASSIGN(auto schema, detail::schema_of<T>());
    return detail::fetch_sized<T>(lks_schema_unpack, schema.get(), packed.data(),
                                  detail::count(packed));
}

} // namespace lks
