use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use proptest::prelude::*;

use crate::vectors::{cross, norm, unit};
use crate::{
    any_fx, assert_near, assert_vector_near, fx, real, reals, rotation, seeded, vector, within,
};

/// Rodrigues' formula.
fn turned(vector: [f64; 3], axis: [f64; 3], radians: f64) -> [f64; 3] {
    let (once, twice) = (cross(axis, vector), cross(axis, cross(axis, vector)));
    std::array::from_fn(|i| vector[i] + once[i] * radians.sin() + twice[i] * (1.0 - radians.cos()))
}

#[track_caller]
fn assert_unit(rotation: Quat) {
    assert_near(rotation.dot(rotation), 1.0, 8.0);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn turns_about_an_axis(axis in vector(any_fx()), angle in within(20), v in vector(within(30_000))) {
        let expected = turned(reals(v), unit(axis), real(angle));
        assert_vector_near(Quat::from_axis_angle(axis, angle) * v, expected, 1.0 + 6.0 * norm(reals(v)));
    }

    #[test]
    fn euler_angles_go_z_then_x_then_y(angles in vector(within(720)), v in vector(within(100))) {
        let [x, y, z] = reals(angles).map(f64::to_radians);
        let expected = turned(reals(v), [0.0, 0.0, 1.0], z);
        let expected = turned(turned(expected, [1.0, 0.0, 0.0], x), [0.0, 1.0, 0.0], y);
        let rotation = Quat::from_euler_degrees(angles);
        assert_vector_near(rotation * v, expected, 1.0 + 12.0 * norm(reals(v)));
        assert_near(Quat::from_euler(angles.map(Fx::to_radians)).angle_to(rotation), 0.0, 10.0);
    }

    #[test]
    fn euler_angles_come_back(rotation in rotation(), yaw in within(179), pitch in within(89)) {
        let angles = rotation.to_euler_degrees();
        let slack = 8.0 + 8.0 / real(angles.x).to_radians().cos();
        assert_near(Quat::from_euler_degrees(angles).angle_to(rotation), 0.0, slack);
        let tilted = Quat::from_euler_degrees(Vec3::new(pitch, yaw, angles.z));
        assert_near(tilted.yaw(), real(yaw).to_radians(), 8.0 / real(pitch).to_radians().cos());
        assert_near(Quat::from_yaw_degrees(yaw).yaw_degrees(), real(yaw), 200.0);
    }

    #[test]
    fn products_turn_right_to_left(a in rotation(), b in rotation(), v in vector(within(1))) {
        assert_vector_near((a * b) * v, reals(a * (b * v)), 16.0);
        assert_vector_near(a.inverse() * (a * v), reals(v), 16.0);
        assert_eq!((a * -v, -a * v), (-(a * v), a * v));
        assert_eq!(a.axes(), [Vec3::RIGHT, Vec3::UP, Vec3::FORWARD].map(|axis| a * axis));
    }

    #[test]
    fn from_to_takes_the_shortest_way(from in vector(any_fx()), to in vector(any_fx()), nudge in 0..3_i64) {
        let almost_opposite = -from + Vec3::splat(Fx::from_raw(nudge));
        for to in [to, almost_opposite] {
            let rotation = Quat::from_to_rotation(from, to);
            if from == Vec3::ZERO || to == Vec3::ZERO {
                assert_eq!(rotation, Quat::IDENTITY);
            } else {
                assert_vector_near(rotation * from.normalize(), unit(to), 8.0);
                assert_near(Quat::IDENTITY.angle_to(rotation), real(from.angle_to(to)), 4.0);
            }
        }
    }

    #[test]
    fn look_rotation_faces_forward(forward in vector(any_fx()), up in vector(any_fx()), known in rotation()) {
        let rotation = Quat::look_rotation(forward, up);
        assert_unit(rotation);
        let expected = if forward == Vec3::ZERO { Vec3::FORWARD } else { forward };
        assert_vector_near(rotation * Vec3::FORWARD, unit(expected), 8.0);
        let [_, y, z] = known.axes();
        assert_near(Quat::look_rotation(z * 3, y * 2 + z).angle_to(known), 0.0, 12.0);
    }

    #[test]
    fn blends_take_the_short_way(a in rotation(), b in rotation(), t in within(1)) {
        let (angle, share) = (real(a.angle_to(b)), real(t).max(0.0));
        assert!(angle <= real(Fx::PI));
        assert_near(a.angle_to(a.slerp(b, t)), angle * share, 8.0);
        assert_near(a.slerp(b, t).angle_to(b), angle * (1.0 - share), 8.0);
        assert_near(a.angle_to(a.lerp(b, t)) + a.lerp(b, t).angle_to(b), angle, 8.0);
        assert_near(a.lerp(b, Fx::HALF).angle_to(a.slerp(b, Fx::HALF)), 0.0, 8.0);
        assert_eq!([a.slerp(b, Fx::ONE), a.lerp(b, Fx::ONE), a.slerp(a, t)], [b, b, a]);
    }

    #[test]
    fn rotate_towards_arrives_exactly(a in rotation(), b in rotation(), step in within(4)) {
        let (turned, angle) = (a.rotate_towards(b, step), a.angle_to(b));
        assert_near(turned.angle_to(b), real(angle - step.clamp(Fx::ZERO, angle)), 8.0);
        assert_eq!(turned == b, step >= angle);
    }

    #[test]
    fn any_bits_are_safe(a in prop::array::uniform4(any_fx()), b in prop::array::uniform4(any_fx()), v in vector(any_fx())) {
        let (a, b) = (Quat::from_array(a), Quat::from_array(b));
        assert_unit((a * b).normalize());
        assert_unit(Quat::from_euler(a * v));
        assert_unit(Quat::from_euler_degrees(a.to_euler_degrees()));
        assert_unit(a.slerp(b, v.x).lerp(b, v.y).rotate_towards(a, v.z).normalize());
        assert!(a.yaw().abs() <= Fx::PI && a.angle_to(b) <= Fx::PI);
        let far = Pose::new(v, a) * Pose::new(v.rotate_towards(b * v, a.w), b).inverse();
        assert_unit(far.rotation.normalize());
    }

    #[test]
    fn poses_compose_and_invert(a in rotation(), b in rotation(), [p, q, v] in prop::array::uniform3(vector(within(1)))) {
        let (parent, child) = (Pose::new(p, a), Pose::new(q, b));
        let world = parent.transform_point(child.transform_point(v));
        assert_vector_near((parent * child).transform_point(v), reals(world), 20.0);
        assert_vector_near(parent.inverse().transform_point(world), reals(child.transform_point(v)), 30.0);
        assert_eq!(parent.lerp(child, Fx::HALF), Pose::new(p.lerp(q, Fx::HALF), a.slerp(b, Fx::HALF)));
        let shift = Vec3::from_ints(30_000, 5000, -30_000);
        let shifted = Pose::new(p + shift, a);
        assert_eq!(shifted.inverse_transform_point(v + shift), parent.inverse_transform_point(v));
    }
}

#[test]
fn any_chain_of_quarter_turns_is_exact() {
    let mut dice = Rng::new(1);
    let start = Vec3::new(fx("31999.123456789"), fx("-0.0000001"), fx("20000.5"));
    let (mut rotation, mut expected) = (Quat::IDENTITY, start);
    for _ in 0..10_000 {
        let Vec3 { x, y, z } = expected;
        let axis;
        (axis, expected) = match dice.below(3) {
            0 => (Vec3::RIGHT, Vec3::new(x, -z, y)),
            1 => (Vec3::UP, Vec3::new(z, y, -x)),
            _ => (Vec3::FORWARD, Vec3::new(-y, x, z)),
        };
        rotation = Quat::from_axis_angle_degrees(axis, fx("90")) * rotation;
        assert_eq!(rotation * start, expected);
        assert_eq!(rotation.normalize(), rotation);
        assert_eq!(Quat::from_euler_degrees(rotation.to_euler_degrees()) * start, expected);
    }
}

#[test]
fn a_turn_about_y_leaves_heights_alone() {
    let point = Vec3::new(fx("3000"), fx("1234.5678"), fx("-70"));
    for degrees in 0..360 {
        assert_eq!((Quat::from_yaw_degrees(degrees.into()) * point).y, point.y);
    }
}

#[test]
fn facing_straight_up_or_down_keeps_the_heading() {
    for pitch in [90, -90] {
        let angles = Vec3::from_ints(pitch, 37, 0);
        let found = Quat::from_euler_degrees(angles).to_euler_degrees();
        assert_vector_near(found, reals(angles), 400.0);
    }
}

#[test]
fn degenerate_input_gives_a_rotation() {
    let zero = Quat::from_array([Fx::ZERO; 4]);
    assert_eq!([zero.normalize(), Quat::from_axis_angle(Vec3::ZERO, Fx::ONE)], [Quat::IDENTITY; 2]);
    assert_eq!(zero * Vec3::ONE, Vec3::ONE);
    assert_eq!(Quat::look_rotation(Vec3::UP, Vec3::UP) * Vec3::FORWARD, Vec3::UP);
    assert_eq!(Quat::from_to_rotation(Vec3::FORWARD, Vec3::BACK) * Vec3::UP, Vec3::UP);
}
