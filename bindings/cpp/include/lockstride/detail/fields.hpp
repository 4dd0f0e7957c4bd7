// Turns the members that LKS_SCHEMA lists into the C library's table.

#pragma once

#include <array>
#include <string_view>

#include "../controls.hpp"
#include "../ids.hpp"
#include "../pose.hpp"
#include "../rng.hpp"

namespace lks::detail {

using Schema = Owned<LksSchema, lks_schema_free>;

template <class T> Result<Schema> schema_of();

template <class T, class = void> inline constexpr bool has_schema = false;
template <class T>
inline constexpr bool has_schema<T, std::void_t<decltype(lks_name_of(std::declval<const T *>()))>> =
    true;

template <class T> constexpr const char *name_of() {
    static_assert(has_schema<T>, "describe this struct with LKS_SCHEMA, in its own namespace");
    return lks_name_of(static_cast<const T *>(nullptr));
}

template <class T> inline constexpr LksType built_in = 0;
template <> inline constexpr LksType built_in<bool> = LKS_TYPE_BOOL;
template <> inline constexpr LksType built_in<Press> = LKS_TYPE_PRESS;
template <> inline constexpr LksType built_in<Axis> = LKS_TYPE_AXIS;
template <> inline constexpr LksType built_in<Angle> = LKS_TYPE_ANGLE;
template <> inline constexpr LksType built_in<Fx> = LKS_TYPE_FX;
template <> inline constexpr LksType built_in<ObjectId> = LKS_TYPE_OBJECT;
template <> inline constexpr LksType built_in<JointId> = LKS_TYPE_U64;
template <> inline constexpr LksType built_in<PlayerId> = LKS_TYPE_PLAYER;
template <> inline constexpr LksType built_in<PrefabId> = LKS_TYPE_PREFAB;
template <> inline constexpr LksType built_in<Vec3> = LKS_TYPE_VEC3;
template <> inline constexpr LksType built_in<Quat> = LKS_TYPE_QUAT;
template <> inline constexpr LksType built_in<Pose> = LKS_TYPE_POSE;
template <> inline constexpr LksType built_in<Rng> = LKS_TYPE_RNG;

/// An enum with no declared base has a different one under each compiler, and cannot hold every
/// value that a packet can. Only one with a base can be made from `{0}`.
template <class T, class = void> inline constexpr bool has_fixed_base = false;
template <class T> inline constexpr bool has_fixed_base<T, std::void_t<decltype(T{0})>> = true;

template <class T> constexpr LksType kind_of() {
    static_assert(!std::is_floating_point_v<T>, "a float differs between machines: use lks::Fx");
    static_assert(!std::is_pointer_v<T>, "a pointer is not rolled back: use an lks::ObjectId");
    static_assert(!std::is_same_v<T, char> && !std::is_same_v<T, wchar_t>,
                  "char and wchar_t differ between machines: use std::uint8_t");
    if constexpr (built_in<T> != 0) {
        return built_in<T>;
    } else if constexpr (std::is_enum_v<T>) {
        static_assert(has_fixed_base<T>, "give this enum a base, such as `: std::uint8_t`");
        return kind_of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_integral_v<T>) {
        constexpr bool is_signed = std::is_signed_v<T>;
        return sizeof(T) == 1   ? (is_signed ? LKS_TYPE_I8 : LKS_TYPE_U8)
               : sizeof(T) == 2 ? (is_signed ? LKS_TYPE_I16 : LKS_TYPE_U16)
               : sizeof(T) == 4 ? (is_signed ? LKS_TYPE_I32 : LKS_TYPE_U32)
                                : (is_signed ? LKS_TYPE_I64 : LKS_TYPE_U64);
    } else {
        return LKS_TYPE_STRUCT;
    }
}

/// What a member is made of. An array of arrays counts as one long array.
template <class T> struct Member {
    using Element = T;
    static constexpr bool is_array = false, is_kept = false;
};
template <class T, std::size_t length> struct Member<T[length]> : Member<T> {
    static constexpr bool is_array = true;
};
template <class T, std::size_t length> struct Member<std::array<T, length>> : Member<T[length]> {};
template <class T> struct Member<Kept<T>> : Member<T> { static constexpr bool is_kept = true; };

/// Only the collections have a kind, which they show to this alone.
struct CollectionTraits {
    template <class T> static constexpr auto kind(int) -> decltype(+T::lks_kind) {
        return T::lks_kind;
    }
    template <class T> static constexpr LksType kind(...) { return 0; }
};

template <class T> inline constexpr bool is_collection = CollectionTraits::kind<T>(0) != 0;

class FieldTable {
  public:
    /// `Lister` derives from the struct, and passes its members to `add`.
    template <class Lister> void list() { std::make_unique<Lister>()->lks_list(*this); }

    /// `names` is the text of the list of members.
    template <class... Members>
    void add(const void *whole, std::string_view names, const Members &...members) {
        (add_one(whole, names, members), ...);
    }

    Result<Schema> build(const char *name, std::uint32_t size) {
        LKS_TRY(failure_);
        for (std::size_t i = 0; i < rows_.size(); i++) rows_[i].name = names_[i].c_str();
        // The compiler has shown that the list is whole, so any gap is from `alignas`.
        rows_.push_back({"padding", nullptr, LKS_TYPE_PADDING, 0, size, 0, 0, {}});
        return make<Schema, LksSchema>(lks_schema_new, name, size, rows_.data(), count(rows_));
    }

  private:
    template <class T> void add_one(const void *whole, std::string_view &names, const T &member) {
        names.remove_prefix(names.find_first_not_of(", "));
        std::string_view name = names.substr(0, names.find_first_of(", "));
        names.remove_prefix(name.size());
        add_rows(whole, name, member);
    }

    /// The row of a collection, or of an array of them, is followed by those of its first element.
    template <class T> void add_rows(const void *whole, std::string_view name, const T &member) {
        using Element = typename Member<T>::Element;
        constexpr LksType collection = CollectionTraits::kind<Element>(0);
        LksField row{};
        row.kind = collection == 0       ? kind_of<Element>()
                   : Member<T>::is_array ? LKS_TYPE_ARRAY
                                         : collection;
        // A bit-field arrives as a copy elsewhere, and the library refuses that offset by name.
        std::uintptr_t offset =
            reinterpret_cast<std::uintptr_t>(&member) - reinterpret_cast<std::uintptr_t>(whole);
        row.offset = offset < INT32_MAX ? static_cast<std::uint32_t>(offset) : INT32_MAX;
        row.size = size_of<T>;
        row.count = Member<T>::is_array ? size_of<T> / size_of<Element> : 0;
        row.flags = Member<T>::is_kept ? LKS_FIELD_KEEP : 0;
        if constexpr (collection != 0 && !Member<T>::is_array) {
            row.count = static_cast<std::uint32_t>(Element::capacity());
        } else if constexpr (collection == 0 && std::is_class_v<Element> &&
                             built_in<Element> == 0) {
            Result<Schema> nested = schema_of<Element>();
            if (!nested.ok()) failure_ = nested.outcome();
            row.schema = nested_.emplace_back(std::move(nested).value_or({})).get();
        }
        rows_.push_back(row);
        names_.emplace_back(name);

        if constexpr (collection != 0) {
            const Element &first = reinterpret_cast<const Element &>(member);
            if constexpr (Member<T>::is_array) {
                add_rows(whole, name, first);
            } else if constexpr (collection != LKS_TYPE_TEXT) {
                add_rows(whole, name, first.items_[0]);
                if constexpr (collection == LKS_TYPE_MAP) add_rows(whole, name, first.values_[0]);
            }
        }
    }

    std::vector<LksField> rows_;
    std::vector<std::string> names_;
    std::vector<Schema> nested_;
    Outcome failure_;
};

template <class T> Result<Schema> schema_of() {
    static_assert(std::is_trivially_copyable_v<T>,
                  "the world copies this struct as bytes, so it must be trivially copyable");
    static_assert(alignof(T) <= 8, "the world aligns structs to 8 bytes at most");
    const char *name = name_of<T>();
    FieldTable table;
    if constexpr (has_schema<T>) {
        const T *tag = nullptr;
        lks_describe(tag, table);
        // A struct with no LKS_SCHEMA finds that of its base, which must then list all that it has.
        lks_needs_every_member(tag, tag);
    }
    return table.build(name, size_of<T>);
}

} // namespace lks::detail
