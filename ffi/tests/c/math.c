// Each math function, on values whose answer tells it from its neighbours and swapped arguments.

#include "check.h"

#define F LKS_FX
#define ABOUT(value, wanted) CHECK(within(value, wanted, 1e-6))
#define IS(vector, x, y, z) ABOUT(lks_vec3_distance(vector, V(x, y, z)), 0)
#define YAW(rotation, degrees) ABOUT(lks_quat_yaw_degrees(rotation), degrees)

static void numbers(void) {
    CHECK(F(0.3) == lks_fx_from_ratio(3, 10) && F(-0.3) == -F(0.3));
    CHECK(lks_fx_from_double(-2.5) == F(-2.5) && lks_fx_from_int(-7) == F(-7));
    CHECK(lks_fx_to_int(F(-2.75)) == -2 && lks_fx_round_to_int(F(-2.5)) == -3);
    CHECK(lks_fx_add(INT64_MAX, 1) == INT64_MAX && lks_fx_sub(F(1), F(3)) == F(-2));
    CHECK(lks_fx_mul(F(1.5), F(-4)) == F(-6) && lks_fx_div(F(1), 0) == INT64_MAX);
    CHECK(lks_fx_mul_div(F(1e6), F(3e6), F(2e6)) == F(1.5e6));
    CHECK(lks_fx_rem(F(-7), F(3)) == F(-1) && lks_fx_rem_euclid(F(-7), F(3)) == F(2));
    CHECK(lks_fx_abs(F(-2)) == F(2) && lks_fx_signum(F(-2)) == F(-1));
    CHECK(lks_fx_floor(F(-1.25)) == F(-2) && lks_fx_ceil(F(1.25)) == F(2));
    CHECK(lks_fx_round(F(1.5)) == F(2) && lks_fx_trunc(F(-1.75)) == F(-1));
    CHECK(lks_fx_fract(F(-1.75)) == F(-0.75) && lks_fx_clamp(F(5), F(1), F(2)) == F(2));
    CHECK(lks_fx_lerp(F(2), F(6), F(2)) == F(6) &&
          lks_fx_lerp_unclamped(F(2), F(6), F(2)) == F(10));
    CHECK(lks_fx_move_towards(F(5), F(1), F(1.5)) == F(3.5) && lks_fx_sqrt(F(6.25)) == F(2.5));
    ABOUT(lks_fx_exp(F(1)), 2.7182818);
    ABOUT(lks_fx_ln(F(10)), 2.3025851);
    ABOUT(lks_fx_log2(F(8)), 3);
    ABOUT(lks_fx_pow(F(2), F(5)), 32);

    char text[LKS_FX_TEXT_CAPACITY];
    uint32_t length;
    LksFx parsed;
    OK(lks_fx_format(INT64_MIN + 1, text, sizeof text, &length, &error));
    OK(lks_fx_parse(text, &parsed, &error));
    CHECK(parsed == INT64_MIN + 1 && length == strlen(text) + 1);
}

static void angles(void) {
    CHECK(lks_fx_to_radians(F(180)) == LKS_PI);
    ABOUT(lks_fx_to_degrees(LKS_PI), 180);
    ABOUT(lks_fx_sin(F(1)), 0.8414710);
    ABOUT(lks_fx_cos(F(1)), 0.5403023);
    ABOUT(lks_fx_tan(F(1)), 1.5574077);
    ABOUT(lks_fx_sin_degrees(F(30)), 0.5);
    ABOUT(lks_fx_cos_degrees(F(60)), 0.5);
    ABOUT(lks_fx_tan_degrees(F(45)), 1);
    ABOUT(lks_fx_asin(F(0.5)), 0.5235988);
    ABOUT(lks_fx_acos(F(0.5)), 1.0471976);
    ABOUT(lks_fx_atan(F(1)), 0.7853982);
    ABOUT(lks_fx_atan2(F(1), F(-1)), 2.3561945);
    ABOUT(lks_fx_atan2_degrees(F(1), F(-1)), 135);
}

static void vectors(void) {
    LksVec3 a = V(3, -4, 0), b = V(1, 2, 2), up = V(0, 2, 0);
    IS(lks_vec3_add(a, b), 4, -2, 2);
    IS(lks_vec3_sub(a, b), 2, -6, -2);
    IS(lks_vec3_neg(a), -3, 4, 0);
    IS(lks_vec3_mul(a, F(2)), 6, -8, 0);
    IS(lks_vec3_div(a, F(2)), 1.5, -2, 0);
    IS(lks_vec3_scale(a, b), 3, -8, 0);
    IS(lks_vec3_abs(a), 3, 4, 0);
    IS(lks_vec3_min(a, b), 1, -4, 0);
    IS(lks_vec3_max(a, b), 3, 2, 2);
    IS(lks_vec3_cross(a, b), -8, -6, 10);
    CHECK(lks_vec3_dot(a, b) == F(-5) && lks_vec3_distance(a, V(0, 0, 12)) == F(13));
    CHECK(lks_vec3_length(a) == F(5) && lks_vec3_length_squared(a) == F(25));
    IS(lks_vec3_normalize(a), 0.6, -0.8, 0);
    IS(lks_vec3_with_length(a, F(10)), 6, -8, 0);
    CHECK(same(lks_vec3_clamp_magnitude(a, F(10)), a));
    IS(lks_vec3_project(a, up), 0, -4, 0);
    IS(lks_vec3_project_on_plane(a, up), 3, 0, 0);
    IS(lks_vec3_reflect(a, up), 3, 4, 0);
    ABOUT(lks_vec3_angle_to(up, V(1, 0, 0)), 1.5707963);
    ABOUT(lks_vec3_angle_to_degrees(up, V(1, 1, 0)), 45);
    IS(lks_vec3_lerp(a, b, F(2)), 1, 2, 2);
    IS(lks_vec3_lerp_unclamped(a, b, F(2)), -1, 8, 4);
    IS(lks_vec3_move_towards(a, V(0, 0, 0), F(1)), 2.4, -3.2, 0);
    IS(lks_vec3_rotate_towards(up, V(1, 0, 0), LKS_PI / 6), 1, 1.7320508, 0);
}

static void rotations_and_poses(void) {
    LksVec3 up = V(0, 1, 0), forward = V(0, 0, 1);
    LksQuat none = lks_quat_identity(), right = lks_quat_from_yaw_degrees(F(90));
    IS(lks_quat_rotate(right, forward), 1, 0, 0);
    YAW(lks_quat_from_axis_angle(up, LKS_PI / 6), 30);
    YAW(lks_quat_from_axis_angle_degrees(up, F(30)), 30);
    YAW(lks_quat_from_yaw(LKS_PI / 6), 30);
    YAW(lks_quat_from_euler(lks_vec3_make(0, LKS_PI / 6, 0)), 30);
    YAW(lks_quat_from_to_rotation(forward, V(1, 0, 1)), 45);
    YAW(lks_quat_look_rotation(V(-1, 0, 1), up), -45);
    YAW(lks_quat_inverse(right), -90);
    YAW(lks_quat_lerp(none, right, F(0.5)), 45);
    YAW(lks_quat_slerp(none, right, F(0.25)), 22.5);
    YAW(lks_quat_rotate_towards(none, right, LKS_PI / 6), 30);
    IS(lks_quat_to_euler_degrees(lks_quat_from_euler_degrees(V(10, 20, 30))), 10, 20, 30);
    IS(lks_quat_rotate(lks_quat_mul(right, lks_quat_from_euler_degrees(V(90, 0, 0))), up), 1, 0, 0);
    ABOUT(lks_quat_normalize((LksQuat){0, F(3), 0, F(4)}).w, 0.8);
    ABOUT(lks_quat_dot(none, right), 0.7071068);
    ABOUT(lks_quat_yaw(right), 1.5707963);
    ABOUT(lks_quat_angle_to(none, right), 1.5707963);
    ABOUT(lks_quat_angle_to_degrees(none, right), 90);

    LksPose pose = {V(4, 0, 0), right};
    IS(lks_pose_transform_point(pose, forward), 5, 0, 0);
    IS(lks_pose_inverse_transform_point(pose, V(5, 0, 0)), 0, 0, 1);
    IS(lks_pose_mul(pose, lks_pose_at(forward)).position, 5, 0, 0);
    IS(lks_pose_inverse(pose).position, 0, 0, -4);
    IS(lks_pose_lerp(lks_pose_identity(), pose, F(0.25)).position, 1, 0, 0);
}

static void random_numbers(void) {
    LksRng rng = {0};
    CHECK(lks_rng_next_u64(&rng) == UINT64_C(0xe220a8397b1dcdaf)); // SplitMix64's first value
    CHECK(lks_rng_from_stream(1, 2).state != lks_rng_from_stream(1, 3).state);
    LksRng saved = rng;
    CHECK(lks_rng_next_u32(&rng) == lks_rng_next_u32(&saved));
    for (int i = 0; i < 100; i++) {
        LksFx unit = lks_rng_next_fx(&rng), ranged = lks_rng_range_fx(&rng, F(2), F(3));
        int32_t die = lks_rng_range(&rng, 1, 7);
        CHECK(unit >= 0 && unit < F(1) && ranged >= F(2) && ranged < F(3));
        CHECK(die >= 1 && die < 7 && lks_rng_below(&rng, 3) < 3);
        CHECK(lks_rng_chance(&rng, F(1)) == 1 && lks_rng_chance(&rng, 0) == 0);
        ABOUT(lks_vec3_length(lks_rng_direction(&rng)), 1);
    }
    CHECK(lks_rng_next_u64(NULL) == 0);
}

int main(void) {
    CHECK(lks_abi_version() == LKS_ABI_VERSION && strchr(lks_version(), '.'));
    numbers();
    angles();
    vectors();
    rotations_and_poses();
    random_numbers();
    return 0;
}
