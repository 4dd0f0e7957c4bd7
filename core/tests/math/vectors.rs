use lockstride::math::{Fx, Vec3};
use proptest::prelude::*;

use crate::{
    STEP, any_fx, assert_near, assert_vector_near, fx, real, reals, seeded, sized, vector, within,
};

pub(crate) fn norm(vector: [f64; 3]) -> f64 {
    vector.iter().map(|c| c * c).sum::<f64>().sqrt()
}

pub(crate) fn unit(vector: Vec3) -> [f64; 3] {
    reals(vector).map(|c| if c == 0.0 { 0.0 } else { c / norm(reals(vector)) })
}

pub(crate) fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

fn exact_length_squared(vector: Vec3) -> u128 {
    vector.to_array().map(|c| u128::from(c.raw().unsigned_abs()).pow(2)).iter().sum()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn products_round_once(a in vector(sized(38)), b in vector(sized(38))) {
        assert_near(a.dot(b), dot(reals(a), reals(b)), 0.51);
        assert_vector_near(a.cross(b), cross(reals(a), reals(b)), 0.51);
        assert_eq!((a.dot(-b), b.cross(a)), (-a.dot(b), -a.cross(b)));
    }

    #[test]
    fn huge_products_saturate_the_right_way(a in vector(any_fx()), b in vector(any_fx())) {
        let held = |value: f64| value.clamp(real(Fx::MIN), real(Fx::MAX));
        let oracle_error = 1.0 + norm(reals(a)) * norm(reals(b)) * 1e-15 / STEP;
        assert_near(a.dot(b), held(dot(reals(a), reals(b))), oracle_error);
        assert_vector_near(a.cross(b), cross(reals(a), reals(b)).map(held), oracle_error);
    }

    #[test]
    fn the_length_is_the_nearest(a in vector(any_fx())) {
        let (length, squared) = (a.length().raw() as u128, exact_length_squared(a));
        assert!(length * length - length <= squared);
        assert!(squared <= length * length + length || a.length() == Fx::MAX);
    }

    #[test]
    fn any_vector_normalizes(a in vector(any_fx()), length in sized(40)) {
        assert_vector_near(a.normalize(), unit(a), 0.51);
        assert_vector_near(a.with_length(length), unit(a).map(|c| c * real(length)), 0.51);
        assert_eq!(a.try_normalize().is_none(), a == Vec3::ZERO);
    }

    #[test]
    fn clamping_is_a_hard_limit(a in vector(any_fx()), limit in any_fx()) {
        let clamped = a.clamp_magnitude(limit);
        let length = a.length().min(limit).max(Fx::ZERO);
        assert!(clamped.length() <= length && clamped.length() >= length - Fx::from_raw(8));
        assert_eq!(clamped.clamp_magnitude(limit), clamped);
        assert!((clamped - a.with_length(length)).length() <= Fx::from_raw(8));
    }

    #[test]
    fn angles_between_any_vectors(a in vector(any_fx()), b in vector(any_fx())) {
        let expected = norm(cross(unit(a), unit(b))).atan2(dot(unit(a), unit(b)) + 0.0);
        assert_near(a.angle_to(b), expected, 0.51);
        assert_near(a.angle_to_degrees(b), expected.to_degrees(), 0.6);
    }

    #[test]
    fn projections_split_a_vector(a in vector(within(10)), normal in vector(any_fx())) {
        let along = unit(normal).map(|c| c * dot(reals(a), unit(normal)));
        assert_vector_near(a.project(normal), along, 25.0);
        assert_eq!(a.project(normal) + a.project_on_plane(normal), a);
        assert_eq!(a.reflect(normal), a.project_on_plane(normal) - a.project(normal));
    }

    #[test]
    fn move_towards_arrives_exactly(from in vector(within(5)), to in vector(within(5))) {
        let steps = from.distance(to).ceil().to_int();
        let almost = (1..steps).fold(from, |at, _| at.move_towards(to, Fx::ONE));
        assert_near(from.distance(almost), f64::from(steps - 1), 20.0);
        assert_eq!(almost.move_towards(to, Fx::ONE), to);
        assert_eq!(from.move_towards(to, -Fx::ONE), from);
    }

    #[test]
    fn rotate_towards_turns_by_the_step(a in vector(within(9)), b in vector(within(9)), step in within(3)) {
        let (turned, angle) = (a.rotate_towards(b, step), real(a.angle_to(b)));
        let expected = real(step).clamp(0.0, angle);
        assert_near(turned.length(), real(a.length()), 1.0);
        assert_near(a.angle_to(turned), expected, 8.0);
        assert_near(turned.angle_to(b), angle - expected, 8.0);
    }
}

#[test]
fn lengths_are_right_from_a_micrometre_to_sixty_kilometres() {
    assert_eq!(Vec3::from_ints(36_000, 0, -48_000).length(), fx("60000"));
    assert_near(Vec3::new(fx("0.0000006"), fx("0.0000008"), Fx::ZERO).length(), 1e-6, 1.0);
    assert_eq!(Vec3::new(Fx::ZERO, -Fx::EPSILON, Fx::ZERO).normalize(), Vec3::DOWN);
    assert_eq!(Vec3::splat(Fx::MIN).length(), Fx::MAX);
}

#[test]
fn a_dot_product_survives_terms_that_overflow() {
    let (a, b) = (Vec3::from_ints(60_000, 60_000, 2), Vec3::from_ints(60_000, -60_000, 3));
    assert_eq!(a.dot(b), fx("6"));
    assert_eq!(Vec3::splat(Fx::MIN).length_squared(), Fx::MAX);
}

#[test]
fn opposite_directions_turn_about_up() {
    let turned = Vec3::FORWARD.rotate_towards(Vec3::BACK, Fx::FRAC_PI_2);
    assert_vector_near(turned, [1.0, 0.0, 0.0], 1.0);
    assert_near(Vec3::UP.rotate_towards(Vec3::DOWN, Fx::ONE).y, 1_f64.cos(), 4.0);
}

#[test]
fn operators_work_on_each_axis() {
    let (a, b) = (Vec3::from_ints(1, -2, 3), Vec3::from_ints(4, 6, -8));
    assert_eq!([a + b, a - b], [Vec3::from_ints(5, 4, -5), Vec3::from_ints(-3, -8, 11)]);
    assert_eq!([b / 2, b * Fx::HALF, Fx::HALF * b, b / fx("2")], [Vec3::from_ints(2, 3, -4); 4]);
    assert_eq!([a.min(b), a.max(b)], [Vec3::from_ints(1, -2, -8), Vec3::from_ints(4, 6, 3)]);
    assert_eq!(a.scale(b).abs(), Vec3::from_ints(4, 12, 24));
    assert_eq!([a, b].into_iter().sum::<Vec3>() / 2, a.lerp(b, Fx::HALF));
    assert_eq!([a.lerp(b, fx("2")), a.lerp_unclamped(b, fx("2"))], [b, b * 2 - a]);
    assert_eq!(Vec3::RIGHT.cross(Vec3::UP), Vec3::FORWARD);
}
