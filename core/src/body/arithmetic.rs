//! Vectors in steps of 2^-24, for what goes into the solver and comes out of it.
//!
//! No state that a simulation reaches overflows a product here. A forged snapshot could, so products
//! wrap where they would otherwise panic.

use crate::math::units::{Point, Unit, round_off};
use crate::math::{Fx, Vec3};

/// One, in steps of 2^-24.
pub(super) const UNITY: i64 = 1 << 24;

/// Rounds a product, or a sum of products.
#[inline(always)]
pub(super) const fn narrow(wide: i64) -> i64 {
    wide.wrapping_add(UNITY / 2) >> 24
}

#[inline(always)]
pub(super) const fn mul(a: i64, b: i64) -> i64 {
    narrow(a.wrapping_mul(b))
}

/// Before [`narrow`].
#[inline(always)]
pub(super) const fn wide_dot(a: Point, b: Point) -> i64 {
    a.x.wrapping_mul(b.x).wrapping_add(a.y.wrapping_mul(b.y)).wrapping_add(a.z.wrapping_mul(b.z))
}

#[inline(always)]
pub(super) const fn dot(a: Point, b: Point) -> i64 {
    narrow(wide_dot(a, b))
}

#[inline(always)]
pub(super) const fn scaled(a: Point, by: i64) -> Point {
    Point::new(mul(a.x, by), mul(a.y, by), mul(a.z, by))
}

#[inline(always)]
pub(super) const fn cross(a: Point, b: Point) -> Point {
    const fn part(a: i64, b: i64, c: i64, d: i64) -> i64 {
        narrow(a.wrapping_mul(b).wrapping_sub(c.wrapping_mul(d)))
    }
    Point::new(part(a.y, b.z, a.z, b.y), part(a.z, b.x, a.x, b.z), part(a.x, b.y, a.y, b.x))
}

#[inline(always)]
pub(super) fn direction(unit: Unit) -> Point {
    unit.as_point().map(|each| round_off(each, 6))
}

/// Two directions at right angles to each other and to a third.
pub(super) fn tangents(Point { x, y, z }: Point) -> [Point; 2] {
    let sign = if z < 0 { -1 } else { 1 };
    let inverse = -(UNITY * UNITY) / (sign * UNITY + z);
    let mixed = mul(mul(x, y), inverse);
    [
        Point::new(UNITY + sign * mul(mul(x, x), inverse), sign * mixed, -sign * x),
        Point::new(mixed, sign * UNITY + mul(mul(y, y), inverse), -y),
    ]
}

/// The same direction, no longer than `limit`.
#[inline(always)]
pub(super) fn at_most(vector: Point, limit: i64) -> Point {
    if vector.is_within(limit / 2) { vector } else { shortened(vector, limit) }
}

#[cold]
#[inline(never)]
fn shortened(vector: Point, limit: i64) -> Point {
    match vector.direction_and_length() {
        Some((unit, length)) if length > limit => unit.times_far(limit),
        _ => vector,
    }
}

pub(super) fn free_part(vector: Vec3, [x, y, z]: [bool; 3]) -> Vec3 {
    let keep = |is_free: bool, each: Fx| if is_free { each } else { Fx::ZERO };
    Vec3::new(keep(x, vector.x), keep(y, vector.y), keep(z, vector.z))
}
