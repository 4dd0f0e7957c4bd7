// The wrapper's arithmetic against the library's: every pair of edge values, and a million seeded
// cases of every size.

#include <algorithm>

#include "check.hpp"

static_assert(0.5_fx + 1 == 1.5_fx && 1.5_fx * -2 == -3 && Fx(1) / 3 == 0.333333333333_fx);
static_assert(Fx(1) / 0 == Fx::highest() && -Fx::lowest() == Fx::highest() && 7.5_fx % 2 == 1.5_fx);
static_assert(Fx(INT64_MIN) == Fx::lowest() && Fx(UINT32_MAX) == Fx::highest());
static_assert((Vec3(1, 2, 3) * 2 - Vec3::up()) / 2 == Vec3(1, 1.5_fx, 3));
static_assert(!std::is_constructible_v<Fx, double> && !std::is_constructible_v<Fx, float> &&
              !std::is_constructible_v<Fx, bool> && !std::is_convertible_v<Fx, double>);

namespace {

template <class A, class B> bool same_bytes(A a, B b) {
    static_assert(sizeof a == sizeof b);
    return std::memcmp(&a, &b, sizeof a) == 0;
}

template <class Function, class... Arguments> auto native(Function function, Arguments... all) {
    return function(all.raw()...);
}

#define SAME(wrapped, function, ...)                                                               \
    CHECK(same_bytes(wrapped(__VA_ARGS__), native(function, __VA_ARGS__)))

void compare_operators(Fx a, Fx b) {
    LksFx x = a.raw(), y = b.raw(), product = lks_fx_mul(x, y), quotient = lks_fx_div(x, y);
    auto whole = static_cast<std::int32_t>(y);
    bool agrees = (a + b).raw() == lks_fx_add(x, y) && (a - b).raw() == lks_fx_sub(x, y) &&
                  (a * b).raw() == product && detail::multiply_by_halves(x, y) == product &&
                  (a / b).raw() == quotient && detail::divide_by_bits(x, y) == quotient &&
                  (a % b).raw() == lks_fx_rem(x, y) && (-a).raw() == lks_fx_sub(0, x) &&
                  abs(a).raw() == lks_fx_abs(x) && a.to_int() == lks_fx_to_int(x) &&
                  a.to_double() == lks_fx_to_double(x) &&
                  Fx(whole).raw() == lks_fx_from_int(whole) &&
                  (Fx(a.to_int()) / whole).raw() == lks_fx_from_ratio(a.to_int(), whole) &&
                  clamp(a, b, -a).raw() == lks_fx_clamp(x, y, (-a).raw()) && (a < b) == (x < y) &&
                  (a <= b) == (x <= y) && (a > b) == (x > y) && (a >= b) == (x >= y) &&
                  (a == b) == (x == y) && (a != b) == (x != y);
    if (!agrees) check_that(false, a.to_string() + " and " + b.to_string(), __FILE__, __LINE__);
}

std::vector<Fx> edge_values() {
    std::vector<Fx> values{Fx::lowest(), Fx::lowest() + Fx::epsilon(), Fx::highest(),
                           sqrt(Fx::highest())};
    for (int bit = 0; bit < 63; bit++)
        for (LksFx near_power : {(LksFx{1} << bit) - 1, LksFx{1} << bit, (LksFx{1} << bit) + 1})
            values.insert(values.end(), {Fx::from_raw(near_power), Fx::from_raw(-near_power)});
    return values;
}

/// Of any size, and often with trailing zeros, which make ties.
Fx any_number(Rng &rng) {
    std::uint64_t bits = rng.next_u64();
    if (rng.chance(0.3_fx)) bits &= UINT64_MAX << rng.below(64);
    return Fx::from_raw(static_cast<LksFx>(bits) >> rng.below(64));
}

void compare_functions(Fx a, Fx b, Fx c) {
    SAME(signum, lks_fx_signum, a);
    SAME(floor, lks_fx_floor, a);
    SAME(ceil, lks_fx_ceil, a);
    SAME(round, lks_fx_round, a);
    SAME(trunc, lks_fx_trunc, a);
    SAME(fract, lks_fx_fract, a);
    SAME(mul_div, lks_fx_mul_div, a, b, c);
    SAME(rem_euclid, lks_fx_rem_euclid, a, b);
    SAME(lerp, lks_fx_lerp, a, b, c);
    SAME(lerp_unclamped, lks_fx_lerp_unclamped, a, b, c);
    SAME(move_towards, lks_fx_move_towards, a, b, c);
    SAME(sqrt, lks_fx_sqrt, a);
    SAME(exp, lks_fx_exp, a);
    SAME(ln, lks_fx_ln, a);
    SAME(log2, lks_fx_log2, a);
    SAME(pow, lks_fx_pow, a, b);
    SAME(to_radians, lks_fx_to_radians, a);
    SAME(to_degrees, lks_fx_to_degrees, a);
    SAME(sin, lks_fx_sin, a);
    SAME(cos, lks_fx_cos, a);
    SAME(tan, lks_fx_tan, a);
    SAME(sin_degrees, lks_fx_sin_degrees, a);
    SAME(cos_degrees, lks_fx_cos_degrees, a);
    SAME(tan_degrees, lks_fx_tan_degrees, a);
    SAME(asin, lks_fx_asin, a);
    SAME(acos, lks_fx_acos, a);
    SAME(atan, lks_fx_atan, a);
    SAME(atan2, lks_fx_atan2, a, b);
    SAME(atan2_degrees, lks_fx_atan2_degrees, a, b);
    CHECK(a.round_to_int() == lks_fx_round_to_int(a.raw()) &&
          *Fx::parse(a.to_string().c_str()) == a);
    CHECK(Fx(Axis::from_fx(a)).raw() == lks_axis_to_fx(lks_axis_from_fx(a.raw())));
    CHECK(Angle::from_degrees(a).radians().raw() ==
          lks_angle_radians(lks_angle_from_degrees(a.raw())));
    CHECK(Angle::from_radians(a).degrees().raw() ==
          lks_angle_degrees(lks_angle_from_radians(a.raw())));
    Fx n[] = {a, a, a, a, a};
    CHECK((n[0] += b) == a + b && (n[1] -= b) == a - b && (n[2] *= b) == a * b);
    CHECK((n[3] /= b) == a / b && (n[4] %= b) == a % b);
}

void compare_vectors(Vec3 u, Vec3 v, Fx a) {
    SAME(Vec3, lks_vec3_make, u.x, u.y, u.z);
    SAME(operator+, lks_vec3_add, u, v);
    SAME(operator-, lks_vec3_sub, u, v);
    SAME(operator-, lks_vec3_neg, u);
    SAME(operator*, lks_vec3_mul, u, a);
    SAME(operator/, lks_vec3_div, u, a);
    SAME(scale, lks_vec3_scale, u, v);
    SAME(abs, lks_vec3_abs, u);
    SAME(min_each, lks_vec3_min, u, v);
    SAME(max_each, lks_vec3_max, u, v);
    SAME(dot, lks_vec3_dot, u, v);
    SAME(cross, lks_vec3_cross, u, v);
    SAME(length, lks_vec3_length, u);
    SAME(length_squared, lks_vec3_length_squared, u);
    SAME(distance, lks_vec3_distance, u, v);
    SAME(angle_to, lks_vec3_angle_to, u, v);
    SAME(angle_to_degrees, lks_vec3_angle_to_degrees, u, v);
    SAME(normalize, lks_vec3_normalize, u);
    SAME(with_length, lks_vec3_with_length, u, a);
    SAME(clamp_magnitude, lks_vec3_clamp_magnitude, u, a);
    SAME(project, lks_vec3_project, u, v);
    SAME(project_on_plane, lks_vec3_project_on_plane, u, v);
    SAME(reflect, lks_vec3_reflect, u, v);
    SAME(lerp, lks_vec3_lerp, u, v, a);
    SAME(lerp_unclamped, lks_vec3_lerp_unclamped, u, v, a);
    SAME(move_towards, lks_vec3_move_towards, u, v, a);
    SAME(rotate_towards, lks_vec3_rotate_towards, u, v, a);
    Vec3 w[] = {u, u, u, u};
    CHECK((w[0] += v) == u + v && (w[1] -= v) == u - v);
    CHECK((w[2] *= a) == a * u && (w[3] /= a) == u / a);
}

void compare_rotations(Vec3 u, Vec3 v, Fx a) {
    Quat q = Quat::from_euler(u), r = Quat::from_euler(v);
    SAME(operator*, lks_quat_mul, q, r);
    SAME(operator*, lks_quat_rotate, q, u);
    SAME(Quat::from_axis_angle, lks_quat_from_axis_angle, u, a);
    SAME(Quat::from_axis_angle_degrees, lks_quat_from_axis_angle_degrees, u, a);
    SAME(Quat::from_yaw, lks_quat_from_yaw, a);
    SAME(Quat::from_yaw_degrees, lks_quat_from_yaw_degrees, a);
    SAME(Quat::from_euler, lks_quat_from_euler, u);
    SAME(Quat::from_euler_degrees, lks_quat_from_euler_degrees, u);
    SAME(Quat::from_to_rotation, lks_quat_from_to_rotation, u, v);
    SAME(inverse, lks_quat_inverse, q);
    SAME(normalize, lks_quat_normalize, q);
    SAME(dot, lks_quat_dot, q, r);
    SAME(yaw, lks_quat_yaw, q);
    SAME(yaw_degrees, lks_quat_yaw_degrees, q);
    SAME(to_euler_degrees, lks_quat_to_euler_degrees, q);
    SAME(angle_to, lks_quat_angle_to, q, r);
    SAME(angle_to_degrees, lks_quat_angle_to_degrees, q, r);
    SAME(lerp, lks_quat_lerp, q, r, a);
    SAME(slerp, lks_quat_slerp, q, r, a);
    SAME(rotate_towards, lks_quat_rotate_towards, q, r, a);

    Pose here(u, q), there(v, r);
    SAME(Pose::at, lks_pose_at, u);
    SAME(operator*, lks_pose_mul, here, there);
    SAME(inverse, lks_pose_inverse, here);
    SAME(transform_point, lks_pose_transform_point, here, u);
    SAME(inverse_transform_point, lks_pose_inverse_transform_point, here, u);
    SAME(lerp, lks_pose_lerp, here, there, a);
}

void compare_streams() {
    Rng ours = Rng::from_stream(3, 4);
    LksRng theirs = lks_rng_from_stream(3, 4);
    CHECK(ours.next_u64() == lks_rng_next_u64(&theirs) &&
          ours.next_u32() == lks_rng_next_u32(&theirs));
    CHECK(ours.next_fx().raw() == lks_rng_next_fx(&theirs));
    CHECK(ours.below(1000) == lks_rng_below(&theirs, 1000));
    CHECK(ours.range(-900, 900) == lks_rng_range(&theirs, -900, 900));
    CHECK(ours.range_fx(1, 9).raw() == lks_rng_range_fx(&theirs, LKS_FX(1), LKS_FX(9)));
    CHECK(ours.direction() == Vec3::from_raw(lks_rng_direction(&theirs)));
    CHECK(ours.chance(1) && !ours.chance(0));
}

#define LITERAL(digits) CHECK(digits##_fx == *Fx::parse(#digits))

void compare_literals(Rng &rng) {
    LITERAL(0);
    LITERAL(.1);
    LITERAL(7.);
    LITERAL(12.5e-3);
    LITERAL(1E+9);
    LITERAL(1e-300);
    LITERAL(2147483647.9999999998);
    // Half a step and one and a half steps are ties, and the third is just past one.
    LITERAL(0.000000000116415321826934814453125);
    LITERAL(0.000000000349245965480804443359375);
    LITERAL(0.0000000001164153218269348144531250001);
    CHECK(1'000.5_fx == 1000.5_fx && Fx::pi() == to_radians(180));
    FAILS(invalid_argument, "decimal", Fx::parse("1,5"));

    for (int round = 0; round < 20'000; round++) {
        char text[24];
        for (char &digit : text) digit = static_cast<char>('0' + rng.below(10));
        text[rng.below(12)] = '.';
        if (rng.chance(0.5_fx)) std::copy_n(rng.chance(0.5_fx) ? "e-" : "e+", 2, text + 21);
        detail::Decimal read = detail::read_decimal(text);
        Result<Fx> parsed = Fx::parse(std::string(text, sizeof text).c_str());
        CHECK(read.is_valid == parsed.ok() && read.raw == parsed.value_or(0).raw());
    }
}

} // namespace

int main() {
    CHECK(same_bytes(Quat(), lks_quat_identity()) && same_bytes(Pose(), lks_pose_identity()));
    CHECK(same_bytes(Filter(), lks_filter_all()));
    std::vector<Fx> edges = edge_values();
    for (Fx a : edges)
        for (Fx b : edges) compare_operators(a, b);

    Rng rng{1};
    for (int round = 0; round < 1'000'000; round++) {
        Fx n[] = {any_number(rng), any_number(rng)};
        compare_operators(n[0], n[1]);
        if (round % 500 != 0) continue;
        Vec3 u{any_number(rng), any_number(rng), any_number(rng)}, v = rng.direction() * n[1];
        compare_functions(n[0], n[1], u.x);
        compare_vectors(u, v, n[0]);
        compare_rotations(u, v, n[0]);
    }
    compare_streams();
    compare_literals(rng);
}
