//! Between the simulation's fixed-point numbers and the window's floats.
//!
//! Positions are `f64`, since an `f32` has steps of 2 mm at the edge of the world.

use lockstride::math::{Fx, Pose, Vec3};
use macroquad::math::{DAffine3, DQuat, DVec3};

pub(crate) fn float(number: Fx) -> f64 {
    f64::from_bits(number.to_f64_bits())
}

pub(crate) fn fixed(number: f64) -> Fx {
    Fx::from_f64_bits(number.to_bits())
}

pub(crate) fn floats(vector: Vec3) -> DVec3 {
    vector.to_array().map(float).into()
}

pub(crate) fn fixeds(vector: DVec3) -> Vec3 {
    Vec3::from_array(vector.to_array().map(fixed))
}

pub(crate) fn transform(Pose { position, rotation: turn }: Pose) -> DAffine3 {
    let turn = DQuat::from_array([turn.x, turn.y, turn.z, turn.w].map(float));
    DAffine3::from_rotation_translation(turn.normalize(), floats(position))
}
