//! The solver's number formats. Each fits 32 bits, so that a product is one lane's multiplication.
//!
//! | Quantity | Step | Range | Held within |
//! |---|---|---|---|
//! | speeds, spins and impulses | 2^-19 m/s | 4,096 | 500 for a body, 2,000 for a row |
//! | directions, levers and Jacobians | 2^-29 | 4 | 2 on each axis for a lever |
//! | shares of a mass | 2^-30 | 2 | 1 |
//! | inverse inertia | 2^-22 | 512 | 256 |
//! | the spin or speed that a unit impulse gives | 2^-21 | 1,024 | |
//! | effective masses and coefficients of friction | 2^-24 | 128 | 64 |
//!
//! Two scalings make those ranges enough for a pebble and a lorry alike. A *spin* is an angular
//! velocity times the body's outer radius, and a *lever* is an arm over that radius. An *impulse* is
//! counted as the change that it makes to the relative velocity of the two centres, so no number
//! grows with a mass or a size. A forged snapshot could still overflow a lane, so lanes wrap, and
//! speeds are clamped on every substep.

use crate::math::units::round_off;

pub(in crate::body) const SPEED_BITS: u32 = 19;
pub(in crate::body) const DIRECTION: i32 = 29;
pub(in crate::body) const SHARE: i32 = 30;
pub(in crate::body) const INERTIA: i32 = 22;
pub(in crate::body) const RESPONSE: i32 = 21;
pub(in crate::body) const MASS: i32 = 24;

/// Bounds a row's error, its separation and its impulses, so that the sum of two still fits.
pub(in crate::body) const MAX_ROW_SPEED: i32 = 2000 << SPEED_BITS;
/// Bodies that were put inside each other would shoot out, so errors close no faster than this.
pub(in crate::body) const MAX_BIAS_SPEED: i32 = 4 << SPEED_BITS;

/// From steps of 2^-24 m/s.
#[inline]
pub(in crate::body) fn coarse(speed: i64) -> i32 {
    clamped(round_off(speed, 24 - SPEED_BITS))
}

/// To steps of 2^-24 m/s.
#[inline]
pub(in crate::body) const fn fine(speed: i64) -> i64 {
    speed << (24 - SPEED_BITS)
}

/// Within [`MAX_ROW_SPEED`].
#[inline]
pub(in crate::body) fn clamped(speed: i64) -> i32 {
    speed.clamp((-MAX_ROW_SPEED).into(), MAX_ROW_SPEED.into()) as i32
}
