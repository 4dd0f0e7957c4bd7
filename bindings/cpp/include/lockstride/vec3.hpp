// Points and directions. The axes are Unity's: x is right, y is up and z is forward.

#pragma once

#include "fx.hpp"

namespace lks {

struct Vec3 {
    using Raw = LksVec3;

    Fx x, y, z;

    constexpr Vec3() = default;
    constexpr Vec3(Fx right, Fx up, Fx forward) : x(right), y(up), z(forward) {}

    static constexpr Vec3 right() { return {1, 0, 0}; }
    static constexpr Vec3 up() { return {0, 1, 0}; }
    static constexpr Vec3 forward() { return {0, 0, 1}; }

    static Vec3 from_raw(LksVec3 raw) { return detail::same_bytes<Vec3>(raw); }
    LksVec3 raw() const { return detail::to_c(*this); }
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 v) { return {-v.x, -v.y, -v.z}; }
constexpr Vec3 operator*(Vec3 v, Fx by) { return {v.x * by, v.y * by, v.z * by}; }
constexpr Vec3 operator*(Fx by, Vec3 v) { return v * by; }
constexpr Vec3 operator/(Vec3 v, Fx by) { return {v.x / by, v.y / by, v.z / by}; }
constexpr Vec3 &operator+=(Vec3 &a, Vec3 b) { return a = a + b; }
constexpr Vec3 &operator-=(Vec3 &a, Vec3 b) { return a = a - b; }
constexpr Vec3 &operator*=(Vec3 &v, Fx by) { return v = v * by; }
constexpr Vec3 &operator/=(Vec3 &v, Fx by) { return v = v / by; }
constexpr bool operator==(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
constexpr bool operator!=(Vec3 a, Vec3 b) { return !(a == b); }

/// The product on each axis.
inline Vec3 scale(Vec3 vector, Vec3 factors) {
    return detail::pure<Vec3>(lks_vec3_scale, vector, factors);
}
inline Vec3 abs(Vec3 vector) { return detail::pure<Vec3>(lks_vec3_abs, vector); }
inline Vec3 min_each(Vec3 a, Vec3 b) { return detail::pure<Vec3>(lks_vec3_min, a, b); }
inline Vec3 max_each(Vec3 a, Vec3 b) { return detail::pure<Vec3>(lks_vec3_max, a, b); }

inline Fx dot(Vec3 a, Vec3 b) { return detail::pure<Fx>(lks_vec3_dot, a, b); }
/// Right crossed with up is forward.
inline Vec3 cross(Vec3 a, Vec3 b) { return detail::pure<Vec3>(lks_vec3_cross, a, b); }
inline Fx length(Vec3 vector) { return detail::pure<Fx>(lks_vec3_length, vector); }
/// It is 0 below 11 micrometres and saturates above 46 km.
inline Fx length_squared(Vec3 vector) { return detail::pure<Fx>(lks_vec3_length_squared, vector); }
inline Fx distance(Vec3 a, Vec3 b) { return detail::pure<Fx>(lks_vec3_distance, a, b); }
inline Fx angle_to(Vec3 from, Vec3 to) { return detail::pure<Fx>(lks_vec3_angle_to, from, to); }
inline Fx angle_to_degrees(Vec3 from, Vec3 to) {
    return detail::pure<Fx>(lks_vec3_angle_to_degrees, from, to);
}

/// Zero stays zero.
inline Vec3 normalize(Vec3 vector) { return detail::pure<Vec3>(lks_vec3_normalize, vector); }
inline Vec3 with_length(Vec3 vector, Fx new_length) {
    return detail::pure<Vec3>(lks_vec3_with_length, vector, new_length);
}
inline Vec3 clamp_magnitude(Vec3 vector, Fx max_length) {
    return detail::pure<Vec3>(lks_vec3_clamp_magnitude, vector, max_length);
}
inline Vec3 project(Vec3 vector, Vec3 direction) {
    return detail::pure<Vec3>(lks_vec3_project, vector, direction);
}
inline Vec3 project_on_plane(Vec3 vector, Vec3 normal) {
    return detail::pure<Vec3>(lks_vec3_project_on_plane, vector, normal);
}
inline Vec3 reflect(Vec3 vector, Vec3 normal) {
    return detail::pure<Vec3>(lks_vec3_reflect, vector, normal);
}

/// `t` is held within 0 to 1.
inline Vec3 lerp(Vec3 from, Vec3 to, Fx t) {
    return detail::pure<Vec3>(lks_vec3_lerp, from, to, t);
}
inline Vec3 lerp_unclamped(Vec3 from, Vec3 to, Fx t) {
    return detail::pure<Vec3>(lks_vec3_lerp_unclamped, from, to, t);
}
inline Vec3 move_towards(Vec3 from, Vec3 to, Fx max_distance) {
    return detail::pure<Vec3>(lks_vec3_move_towards, from, to, max_distance);
}
inline Vec3 rotate_towards(Vec3 from, Vec3 to, Fx max_radians) {
    return detail::pure<Vec3>(lks_vec3_rotate_towards, from, to, max_radians);
}

} // namespace lks
