//! Holds `math` to exact references and to floats, within the bounds that docs/numbers.md states.

#![allow(clippy::disallowed_types, reason = "floats are the oracle")]

mod arithmetic;
mod conversion;
mod functions;
mod random;
mod rotations;
mod vectors;

use lockstride::math::{Fx, Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The distance between neighbouring values.
const STEP: f64 = 1.0 / (1_u64 << 32) as f64;

fn seeded() -> ProptestConfig {
    let mut config = ProptestConfig::with_cases(2000);
    config.rng_seed = RngSeed::Fixed(1);
    config.failure_persistence = None;
    config
}

fn fx(text: &str) -> Fx {
    text.parse().unwrap()
}

fn real(value: Fx) -> f64 {
    value.raw() as f64 * STEP
}

fn reals(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(real)
}

#[track_caller]
fn assert_near(found: Fx, expected: f64, steps: f64) {
    let error = (real(found) - expected).abs() / STEP;
    assert!(error <= steps, "{found} is {error} steps from {expected}");
}

#[track_caller]
fn assert_vector_near(found: Vec3, expected: [f64; 3], steps: f64) {
    for (found, expected) in found.to_array().into_iter().zip(expected) {
        assert_near(found, expected, steps);
    }
}

/// Magnitudes up to 2^`bits` steps, with every order of magnitude as likely as any other.
fn sized(bits: u32) -> impl Strategy<Value = Fx> + Clone {
    (any::<i64>(), 63 - bits..64).prop_map(|(raw, shift)| Fx::from_raw(raw >> shift))
}

/// Evenly spread within `limit` of zero.
fn within(limit: i64) -> impl Strategy<Value = Fx> + Clone {
    (-limit << 32..=limit << 32).prop_map(Fx::from_raw)
}

/// Any value, and often one at an edge.
fn any_fx() -> impl Strategy<Value = Fx> + Clone {
    let edges = [Fx::ZERO, Fx::EPSILON, Fx::HALF, Fx::ONE, Fx::MAX].map(|edge| [edge, -edge]);
    prop_oneof![6 => sized(63), 2 => prop::sample::select(edges.concat()), 1 => Just(Fx::MIN)]
}

fn vector(component: impl Strategy<Value = Fx> + Clone) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(component).prop_map(Vec3::from_array)
}

fn rotation() -> impl Strategy<Value = Quat> {
    prop::array::uniform4(within(1)).prop_map(|parts| Quat::from_array(parts).normalize())
}
