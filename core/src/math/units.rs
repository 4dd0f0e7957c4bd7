//! The narrow phase's number formats. They are coarser than `Fx` so that its products fit an `i64`.
//!
//! | Quantity | Type | Step |
//! |---|---|---|
//! | positions, offsets, lengths | [`Point`], `i64` | 2^-24 m |
//! | directions, cosines, ratios | [`Unit`], `i64` | 2^-30 |

use core::ops::{Add, Neg, Sub};

use crate::math::{Fx, Vec3, floor_root};

pub(crate) const METRE: i64 = 1 << 24;
/// The length of a [`Unit`].
pub(crate) const ONE: i64 = 1 << 30;

/// How far the world reaches from the origin along each axis, in metres.
pub const WORLD_EXTENT: Fx = Fx::from_int(32_000);
pub(crate) const WORLD_EDGE: i64 = length_of(WORLD_EXTENT);

/// Divides by 2^`bits`, rounding halves away from zero so that left and right behave alike.
pub(crate) const fn round_off(value: i64, bits: u32) -> i64 {
    (value + (1 << (bits - 1)) + (value >> 63)) >> bits
}

/// [`round_off`] for a wide value whose result fits 63 bits.
pub(crate) const fn round_off_wide(value: i128, bits: u32) -> i64 {
    ((value + (1 << (bits - 1)) + (value >> 127)) >> bits) as i64
}

/// Converts metres to 2^-24 m. At most 2^55 for any `Fx`.
#[inline(always)]
pub(crate) const fn length_of(metres: Fx) -> i64 {
    // Shifting first leaves room for the half, so that the sum needs no check.
    let raw = metres.raw();
    (raw >> 8) + (((raw & 255) + 128 + (raw >> 63)) >> 8)
}

/// Converts 2^-24 m to metres.
pub(crate) const fn metres_of(length: i64) -> Fx {
    Fx::from_raw(length.saturating_mul(1 << 8))
}

/// `value` times a ratio of at most one, in 2^-30. Budget: `value` under 2^33 (512 m).
#[inline(always)]
pub(crate) const fn times(value: i64, ratio: i64) -> i64 {
    round_off(value * ratio, 30)
}

/// [`times`] for any value and ratio whose product fits 63 bits.
pub(crate) const fn times_far(value: i64, ratio: i64) -> i64 {
    round_off_wide(value as i128 * ratio as i128, 30)
}

/// `value` divided by a positive ratio in 2^-30, saturating at 2^60.
pub(crate) fn div_ratio(value: i64, ratio: i64) -> i64 {
    const LIMIT: i128 = 1 << 60;
    if value.unsigned_abs() < 1 << 30 {
        return (value << 30) / ratio;
    }
    ((i128::from(value) << 30) / i128::from(ratio)).clamp(-LIMIT, LIMIT) as i64
}

/// Budget: `value` under 2^31 (128 m), so that three squares can be added.
pub(crate) const fn square(value: i64) -> u64 {
    (value * value) as u64
}

pub(crate) const fn root(square: u64) -> i64 {
    floor_root(square) as i64
}

/// A position or an offset, in steps of 2^-24 m.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Point {
    pub(crate) x: i64,
    pub(crate) y: i64,
    pub(crate) z: i64,
}

impl Point {
    pub(crate) const ZERO: Self = Self::splat(0);

    pub(crate) const fn new(x: i64, y: i64, z: i64) -> Self {
        Self { x, y, z }
    }

    pub(crate) const fn splat(each: i64) -> Self {
        Self::new(each, each, each)
    }

    #[inline(always)]
    pub(crate) const fn of(metres: Vec3) -> Self {
        Self::new(length_of(metres.x), length_of(metres.y), length_of(metres.z))
    }

    pub(crate) const fn metres(self) -> Vec3 {
        Vec3::new(metres_of(self.x), metres_of(self.y), metres_of(self.z))
    }

    pub(crate) const fn with_y(self, y: i64) -> Self {
        Self { y, ..self }
    }

    pub(crate) const fn raised(self, by: i64) -> Self {
        self.with_y(self.y + by)
    }

    #[inline(always)]
    pub(crate) const fn to_array(self) -> [i64; 3] {
        [self.x, self.y, self.z]
    }

    #[inline(always)]
    pub(crate) fn map(self, each: impl Fn(i64) -> i64) -> Self {
        Self::new(each(self.x), each(self.y), each(self.z))
    }

    #[inline(always)]
    pub(crate) fn zip(self, other: Self, each: impl Fn(i64, i64) -> i64) -> Self {
        Self::new(each(self.x, other.x), each(self.y, other.y), each(self.z, other.z))
    }

    /// The largest coordinate, ignoring signs.
    #[inline(always)]
    pub(crate) fn max_abs(self) -> i64 {
        self.x.abs().max(self.y.abs()).max(self.z.abs())
    }

    /// Whether no coordinate is further than `limit` from zero.
    #[inline(always)]
    pub(crate) const fn is_within(self, limit: i64) -> bool {
        let span = 2 * limit as u64;
        self.x.wrapping_add(limit) as u64 <= span
            && self.y.wrapping_add(limit) as u64 <= span
            && self.z.wrapping_add(limit) as u64 <= span
    }

    pub(crate) const fn is_in_world(self) -> bool {
        self.is_within(WORLD_EDGE)
    }

    pub(crate) fn clamped_to_world(self) -> Self {
        if self.is_in_world() { self } else { self.map(|each| each.clamp(-WORLD_EDGE, WORLD_EDGE)) }
    }

    /// The dot product with a direction. Budget: this offset is no longer than 2^33 (512 m).
    #[inline(always)]
    pub(crate) fn along(self, unit: Unit) -> i64 {
        round_off(self.along_exact(unit), 30)
    }

    /// [`along`](Self::along) before rounding, in steps of 2^-54 m, for comparisons.
    #[inline(always)]
    pub(crate) const fn along_exact(self, unit: Unit) -> i64 {
        self.x * unit.x() + self.y * unit.y() + self.z * unit.z()
    }

    /// [`along`](Self::along) for any length.
    pub(crate) fn along_far(self, unit: Unit) -> i64 {
        let [x, y, z] = unit.to_array();
        round_off_wide(self.dot(Self::new(x, y, z)), 30)
    }

    pub(crate) fn dot(self, other: Self) -> i128 {
        let product = |a: i64, b: i64| i128::from(a) * i128::from(b);
        product(self.x, other.x) + product(self.y, other.y) + product(self.z, other.z)
    }

    pub(crate) fn cross(self, other: Self) -> [i128; 3] {
        let [ax, ay, az] = self.to_array().map(i128::from);
        let [bx, by, bz] = other.to_array().map(i128::from);
        [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx]
    }

    pub(crate) fn length(self) -> i64 {
        let square = self.dot(self).unsigned_abs();
        u64::try_from(square).map_or_else(|_| square.isqrt() as i64, root)
    }

    /// Direction and length, each good to 30 bits. `None` for zero.
    pub(crate) fn direction_and_length(self) -> Option<(Unit, i64)> {
        self.direction_and_length_by(root)
    }

    /// The same, for a caller that may know the square root already. That root is under 2^32.
    #[inline(always)]
    pub(crate) fn direction_and_length_by(
        self,
        root: impl FnOnce(u64) -> i64,
    ) -> Option<(Unit, i64)> {
        let bits = self.max_abs().checked_ilog2()? + 1;
        // With the largest coordinate at 31 bits, the three squares fill a u64.
        let scaled = match bits {
            ..=31 => self.map(|each| each << (31 - bits)),
            _ => self.map(|each| round_off(each, bits - 31)),
        };
        let length = root(square(scaled.x) + square(scaled.y) + square(scaled.z));
        let inverse = (1 << 62) / length;
        let unit = Unit::from_array(scaled.map(|each| round_off(each * inverse, 32)).to_array());
        let length = if bits < 31 { round_off(length, 31 - bits) } else { length << (bits - 31) };
        Some((unit, length))
    }

    /// An upper bound on the length in the xz plane, at most 12% over, without a square root.
    #[inline(always)]
    pub(crate) fn horizontal_bound(self) -> i64 {
        let (x, z) = (self.x.abs(), self.z.abs());
        x.max(z) + (x.min(z) + 1) / 2
    }

    /// The share `part / whole` of this offset, for `part` from 0 to `whole`.
    pub(crate) fn share(self, part: i64, whole: i64) -> Self {
        if part == whole {
            return self;
        }
        self.map(|each| (i128::from(each) * i128::from(part) / i128::from(whole)) as i64)
    }
}

impl Add for Point {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, Add::add)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Sub::sub)
    }
}

impl Neg for Point {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(Neg::neg)
    }
}

/// A direction of length one, in steps of 2^-30.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Unit([i32; 3]);

impl Unit {
    pub(crate) const X: Self = Self([ONE as i32, 0, 0]);
    pub(crate) const UP: Self = Self([0, ONE as i32, 0]);
    pub(crate) const Z: Self = Self([0, 0, ONE as i32]);

    #[inline(always)]
    pub(crate) const fn from_array([x, y, z]: [i64; 3]) -> Self {
        Self([x as i32, y as i32, z as i32])
    }

    /// The direction of any vector but zero.
    pub(crate) fn of(vector: Vec3) -> Option<Self> {
        let parts @ [x, y, z] = vector.to_array().map(Fx::raw);
        if (x.unsigned_abs() | y.unsigned_abs() | z.unsigned_abs()) >> 61 == 0 {
            return Some(Point::new(x, y, z).direction_and_length()?.0);
        }
        Self::of_wide(parts.map(i128::from))
    }

    pub(crate) fn of_wide(vector: [i128; 3]) -> Option<Self> {
        let all = vector.iter().fold(0, |all, each| all | each.unsigned_abs());
        let excess = all.checked_ilog2()?.saturating_sub(60);
        let [x, y, z] =
            vector.map(|each| if excess == 0 { each } else { each / (1 << excess) } as i64);
        Some(Point::new(x, y, z).direction_and_length()?.0)
    }

    #[inline(always)]
    pub(crate) fn vector(self) -> Vec3 {
        let part = |each: i64| Fx::from_raw(each << 2);
        Vec3::new(part(self.x()), part(self.y()), part(self.z()))
    }

    #[inline(always)]
    pub(crate) const fn to_array(self) -> [i64; 3] {
        [self.x(), self.y(), self.z()]
    }

    pub(crate) const fn x(self) -> i64 {
        self.0[0] as i64
    }

    pub(crate) const fn y(self) -> i64 {
        self.0[1] as i64
    }

    pub(crate) const fn z(self) -> i64 {
        self.0[2] as i64
    }

    /// The same numbers as an offset, which is 64 m long.
    pub(crate) const fn as_point(self) -> Point {
        Point::new(self.x(), self.y(), self.z())
    }

    /// The offset of this length in this direction. Budget: `length` under 2^33 (512 m).
    #[inline(always)]
    pub(crate) fn times(self, length: i64) -> Point {
        self.as_point().map(|each| times(length, each))
    }

    pub(crate) fn times_far(self, length: i64) -> Point {
        self.as_point().map(|each| times_far(length, each))
    }

    /// The cosine of the angle between the two.
    pub(crate) fn dot(self, other: Self) -> i64 {
        self.as_point().along(other)
    }

    /// The cross product, which is as long as the sine of the angle between the two.
    pub(crate) fn cross(self, other: Self) -> Self {
        let ([ax, ay, az], [bx, by, bz]) = (self.to_array(), other.to_array());
        let product = [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
        Self::from_array(product.map(|each| round_off(each, 30)))
    }

    /// The direction in the xz plane, and the cosine of the angle to that plane. `None` for a
    /// vertical direction.
    pub(crate) fn horizontal(self) -> Option<(Self, i64)> {
        if self.y() == 0 {
            Some((self, ONE))
        } else {
            self.as_point().with_y(0).direction_and_length()
        }
    }
}

impl Neg for Unit {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.map(Neg::neg))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_is_symmetric() {
        for value in 0..64 {
            assert_eq!(round_off(value, 3), (value + 4) / 8);
            assert_eq!(round_off(-value, 3), -round_off(value, 3));
            assert_eq!(round_off_wide((-value).into(), 3), -round_off(value, 3));
        }
    }

    #[test]
    fn directions_are_right_at_every_scale() {
        for shift in 0..56 {
            let (unit, length) =
                Point::new(3 << shift, 0, -4 << shift).direction_and_length().unwrap();
            assert!((unit.x() - ONE * 3 / 5).abs() <= 1 && (unit.z() + ONE * 4 / 5).abs() <= 1);
            assert_eq!(length, 5 << shift);
            assert_eq!(
                Point::new(0, 7 << shift, 0).direction_and_length(),
                Some((Unit::UP, 7 << shift))
            );
        }
        assert_eq!(Point::ZERO.direction_and_length(), None);
    }
}
