// Names for objects, prefabs and players. Each is the same on every machine, can be kept in STATE,
// and is false when it names nothing.

#pragma once

#include <cstdint>
#include <functional>

#include "lockstride.h"

namespace lks {

namespace detail {

template <class Self, class Integer> class Id {
  public:
    using Raw = Integer;

    constexpr Id() = default;
    constexpr explicit Id(Integer raw) : raw_(raw) {}

    constexpr Integer raw() const { return raw_; }
    constexpr explicit operator bool() const { return raw_ != 0; }
    friend constexpr bool operator==(Self a, Self b) { return a.raw() == b.raw(); }
    friend constexpr bool operator!=(Self a, Self b) { return a.raw() != b.raw(); }
    friend constexpr bool operator<(Self a, Self b) { return a.raw() < b.raw(); }

  private:
    Integer raw_ = 0;
};

struct IdHash {
    template <class T> std::size_t operator()(T id) const {
        return std::hash<typename T::Raw>()(id.raw());
    }
};

} // namespace detail

/// Names an object for its whole life, and nothing after that.
struct ObjectId : detail::Id<ObjectId, LksObjectId> {
    using Id::Id;

    /// In a placement's CONFIG, stands for the object at placement `index` of the same level.
    static ObjectId of_placement(std::uint32_t index) {
        return ObjectId(lks_object_of_placement(index));
    }
    /// In a prefab's joint, stands for the object that is created from the prefab.
    static ObjectId root() { return ObjectId(lks_object_root()); }
    /// The id of its child with this name, whether or not there is one.
    ObjectId child(const char *name) const { return ObjectId(lks_object_child(raw(), name)); }
};

/// Names a joint for its whole life.
struct JointId : detail::Id<JointId, LksJointId> {
    using Id::Id;

    /// The id of the joint that has this object and key, whether or not there is one.
    static JointId of(ObjectId object, std::uint64_t key) {
        return JointId(lks_joint_of(object.raw(), key));
    }
};

/// A hash of a prefab's name.
struct PrefabId : detail::Id<PrefabId, LksPrefabId> {
    using Id::Id;

    static PrefabId named(const char *name) { return PrefabId(lks_prefab_named(name)); }
};

/// A player's seat plus one.
struct PlayerId : detail::Id<PlayerId, LksPlayerId> {
    using Id::Id;

    /// The host or the server itself, as the sender of a command or a message. No client can send
    /// as it.
    static constexpr PlayerId authority() { return PlayerId(LKS_PLAYER_AUTHORITY); }
};

/// Players, which a range-based loop visits in order.
struct PlayerSet {
    /// Bit `id - 1` is set for each.
    std::uint64_t bits = 0;

    constexpr bool contains(PlayerId player) const {
        return player && player.raw() <= LKS_MAX_PLAYERS && (bits >> (player.raw() - 1) & 1) != 0;
    }
    constexpr bool empty() const { return bits == 0; }
    constexpr std::size_t size() const {
        std::size_t count = 0;
        for (std::uint64_t rest = bits; rest != 0; rest &= rest - 1) count++;
        return count;
    }

    struct Iterator {
        std::uint64_t rest;

        constexpr PlayerId operator*() const {
            // The lowest set bit and all below it.
            return PlayerId(static_cast<LksPlayerId>(PlayerSet{rest ^ (rest - 1)}.size()));
        }
        constexpr void operator++() { rest &= rest - 1; }
        constexpr bool operator!=(Iterator other) const { return rest != other.rest; }
    };
    constexpr Iterator begin() const { return {bits}; }
    constexpr Iterator end() const { return {0}; }
};

/// Your transport's name for another machine.
using Peer = LksPeer;

} // namespace lks

template <> struct std::hash<lks::ObjectId> : lks::detail::IdHash {};
template <> struct std::hash<lks::JointId> : lks::detail::IdHash {};
template <> struct std::hash<lks::PrefabId> : lks::detail::IdHash {};
template <> struct std::hash<lks::PlayerId> : lks::detail::IdHash {};
