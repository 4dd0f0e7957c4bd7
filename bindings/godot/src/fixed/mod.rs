//! Fixed-point numbers as GDScript holds them, and conversion to and from the core's and to floats.
//!
//! A script's number is an `int` with 16 bits of fraction, and its vector is a `Vector3i` of those.
//! So GDScript's own `+`, `-` and comparisons apply, nothing is allocated, and 32 bits span the
//! world.

mod arguments;
mod functions;

pub(crate) use arguments::{Number, Rotation, Vector};
use godot::prelude::*;
use lockstride::math::{Fx, Pose, Quat, Vec3};

use crate::failure;

pub(crate) const ONE: i64 = 1 << 16;

/// Exact, for numbers within the range of `Fx`.
pub(crate) fn widen(number: impl Into<i64>) -> Fx {
    Fx::from_raw(number.into().saturating_mul(ONE))
}

/// To the nearest, with ties away from zero, so that motion is the same in both directions.
pub(crate) fn narrow(value: Fx) -> i64 {
    value.raw().saturating_add(value.raw().signum() * (ONE / 2)) / ONE
}

/// [`narrow`] for a part of a vector, which saturates.
pub(crate) fn narrow_part(value: Fx) -> i32 {
    narrow(value).clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// A vector that does not fit fails the running callback.
pub(crate) fn narrow_vector(vector: Vec3) -> Vector3i {
    let parts = vector.to_array();
    if parts.iter().any(|&part| narrow(part) != i64::from(narrow_part(part))) {
        let [x, y, z] = parts;
        failure::fail(&format!("({x}, {y}, {z}) is too long: a vector holds 32767 on each axis"));
    }
    Vector3i::from_array(parts.map(narrow_part))
}

pub(crate) fn narrow_rotation(rotation: Quat) -> Vector4i {
    Vector4i::from_array(rotation.to_array().map(narrow_part))
}

/// The same on every machine for a float that is stored, but not for one that is computed.
pub(crate) fn from_float(value: impl Into<f64>) -> Fx {
    Fx::from_f64_bits(value.into().to_bits())
}

pub(crate) fn from_vector3(vector: Vector3) -> Vec3 {
    Vec3::from_array(vector.to_array().map(from_float))
}

pub(crate) fn to_float(value: Fx) -> f64 {
    f64::from_bits(value.to_f64_bits())
}

pub(crate) fn to_vector3(vector: Vec3) -> Vector3 {
    Vector3::from_array(vector.to_array().map(|part| to_float(part) as real))
}

pub(crate) fn to_quaternion(rotation: Quat) -> Quaternion {
    let [x, y, z, w] = rotation.normalize().to_array().map(|part| to_float(part) as real);
    Quaternion::new(x, y, z, w)
}

pub(crate) fn to_transform(pose: Pose, scale: Vector3) -> Transform3D {
    let basis = Basis::from_quaternion(to_quaternion(pose.rotation)) * Basis::from_scale(scale);
    Transform3D::new(basis, to_vector3(pose.position))
}
