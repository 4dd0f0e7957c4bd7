// Rotations. A positive turn about y takes +z toward +x, as in Unity.

#pragma once

#include "vec3.hpp"

namespace lks {

/// A quaternion of length 1, and no rotation by default. Normalize one that is multiplied on every
/// tick.
struct Quat {
    using Raw = LksQuat;

    Fx x, y, z, w = 1;

    constexpr Quat() = default;
    constexpr Quat(Fx i, Fx j, Fx k, Fx real) : x(i), y(j), z(k), w(real) {}

    static Quat from_axis_angle(Vec3 axis, Fx radians) {
        return detail::pure<Quat>(lks_quat_from_axis_angle, axis, radians);
    }
    static Quat from_axis_angle_degrees(Vec3 axis, Fx degrees) {
        return detail::pure<Quat>(lks_quat_from_axis_angle_degrees, axis, degrees);
    }
    static Quat from_yaw(Fx radians) { return detail::pure<Quat>(lks_quat_from_yaw, radians); }
    static Quat from_yaw_degrees(Fx degrees) {
        return detail::pure<Quat>(lks_quat_from_yaw_degrees, degrees);
    }
    /// Turns about z, then x, then y.
    static Quat from_euler(Vec3 radians) {
        return detail::pure<Quat>(lks_quat_from_euler, radians);
    }
    static Quat from_euler_degrees(Vec3 degrees) {
        return detail::pure<Quat>(lks_quat_from_euler_degrees, degrees);
    }
    /// The shortest turn from one direction to another.
    static Quat from_to_rotation(Vec3 from, Vec3 to) {
        return detail::pure<Quat>(lks_quat_from_to_rotation, from, to);
    }
    /// Points +z along `forward`, with +y as near to `up` as that allows.
    static Quat look_rotation(Vec3 forward, Vec3 up = Vec3::up()) {
        return detail::pure<Quat>(lks_quat_look_rotation, forward, up);
    }

    static Quat from_raw(LksQuat raw) { return detail::same_bytes<Quat>(raw); }
    LksQuat raw() const { return detail::to_c(*this); }
};

/// Compares components, so a rotation differs from its negative.
constexpr bool operator==(Quat a, Quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}
constexpr bool operator!=(Quat a, Quat b) { return !(a == b); }
/// Turns by `b` and then by `a`.
inline Quat operator*(Quat a, Quat b) { return detail::pure<Quat>(lks_quat_mul, a, b); }
inline Vec3 operator*(Quat rotation, Vec3 vector) {
    return detail::pure<Vec3>(lks_quat_rotate, rotation, vector);
}
inline Quat &operator*=(Quat &a, Quat b) { return a = a * b; }

inline Quat inverse(Quat rotation) { return detail::pure<Quat>(lks_quat_inverse, rotation); }
inline Quat normalize(Quat rotation) { return detail::pure<Quat>(lks_quat_normalize, rotation); }
inline Fx dot(Quat a, Quat b) { return detail::pure<Fx>(lks_quat_dot, a, b); }
/// The heading, from -pi to pi: 0 faces +z and a quarter turn faces +x.
inline Fx yaw(Quat rotation) { return detail::pure<Fx>(lks_quat_yaw, rotation); }
inline Fx yaw_degrees(Quat rotation) { return detail::pure<Fx>(lks_quat_yaw_degrees, rotation); }
inline Vec3 to_euler_degrees(Quat rotation) {
    return detail::pure<Vec3>(lks_quat_to_euler_degrees, rotation);
}
inline Fx angle_to(Quat from, Quat to) { return detail::pure<Fx>(lks_quat_angle_to, from, to); }
inline Fx angle_to_degrees(Quat from, Quat to) {
    return detail::pure<Fx>(lks_quat_angle_to_degrees, from, to);
}
/// A cheap blend the short way round.
inline Quat lerp(Quat from, Quat to, Fx t) {
    return detail::pure<Quat>(lks_quat_lerp, from, to, t);
}
inline Quat slerp(Quat from, Quat to, Fx t) {
    return detail::pure<Quat>(lks_quat_slerp, from, to, t);
}
inline Quat rotate_towards(Quat from, Quat to, Fx max_radians) {
    return detail::pure<Quat>(lks_quat_rotate_towards, from, to, max_radians);
}

} // namespace lks
