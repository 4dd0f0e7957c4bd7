// Where something is and which way it faces.

#pragma once

#include "quat.hpp"

namespace lks {

/// Takes local points into the world: first the rotation, then the position.
struct Pose {
    using Raw = LksPose;

    Vec3 position;
    Quat rotation;

    constexpr Pose() = default;
    constexpr Pose(Vec3 origin, Quat turn) : position(origin), rotation(turn) {}

    /// A pose with no rotation.
    static constexpr Pose at(Vec3 origin) { return {origin, Quat()}; }

    static Pose from_raw(LksPose raw) { return detail::same_bytes<Pose>(raw); }
    LksPose raw() const { return detail::to_c(*this); }
};

constexpr bool operator==(Pose a, Pose b) {
    return a.position == b.position && a.rotation == b.rotation;
}
constexpr bool operator!=(Pose a, Pose b) { return !(a == b); }
/// The child's pose in the world.
inline Pose operator*(Pose parent, Pose child) {
    return detail::pure<Pose>(lks_pose_mul, parent, child);
}

inline Pose inverse(Pose pose) { return detail::pure<Pose>(lks_pose_inverse, pose); }
inline Vec3 transform_point(Pose pose, Vec3 local) {
    return detail::pure<Vec3>(lks_pose_transform_point, pose, local);
}
inline Vec3 inverse_transform_point(Pose pose, Vec3 world) {
    return detail::pure<Vec3>(lks_pose_inverse_transform_point, pose, world);
}
inline Pose lerp(Pose from, Pose to, Fx t) {
    return detail::pure<Pose>(lks_pose_lerp, from, to, t);
}

} // namespace lks
