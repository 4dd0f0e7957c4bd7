//! Points and directions.

use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::fx::operator;
use super::trigonometry::FineAngle;
use super::wide::{Direction, narrow, product, root, saturate, square};
use super::{Fx, Quat};

/// A point or a direction: x is right, y is up and z is forward, as in Unity.
///
/// Products and lengths are summed in 128 bits and rounded once, so they are as right for a
/// micrometre as for the width of the world.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Vec3 {
    /// Right.
    pub x: Fx,
    /// Up.
    pub y: Fx,
    /// Forward.
    pub z: Fx,
}

impl Vec3 {
    /// (0, 0, 0).
    pub const ZERO: Self = Self::splat(Fx::ZERO);
    /// (1, 1, 1).
    pub const ONE: Self = Self::splat(Fx::ONE);
    /// +x.
    pub const RIGHT: Self = Self::from_ints(1, 0, 0);
    /// -x.
    pub const LEFT: Self = Self::from_ints(-1, 0, 0);
    /// +y.
    pub const UP: Self = Self::from_ints(0, 1, 0);
    /// -y.
    pub const DOWN: Self = Self::from_ints(0, -1, 0);
    /// +z.
    pub const FORWARD: Self = Self::from_ints(0, 0, 1);
    /// -z.
    pub const BACK: Self = Self::from_ints(0, 0, -1);

    /// A vector from its components.
    #[inline]
    pub const fn new(x: Fx, y: Fx, z: Fx) -> Self {
        Self { x, y, z }
    }

    /// A vector of whole numbers.
    #[inline]
    pub const fn from_ints(x: i32, y: i32, z: i32) -> Self {
        Self::new(Fx::from_int(x), Fx::from_int(y), Fx::from_int(z))
    }

    /// A vector with the same value on each axis.
    #[inline]
    pub const fn splat(value: Fx) -> Self {
        Self::new(value, value, value)
    }

    /// A vector from `[x, y, z]`.
    #[inline]
    pub const fn from_array([x, y, z]: [Fx; 3]) -> Self {
        Self { x, y, z }
    }

    /// `[x, y, z]`.
    #[inline]
    pub const fn to_array(self) -> [Fx; 3] {
        [self.x, self.y, self.z]
    }

    /// Applies a function to each component.
    #[inline]
    pub fn map(self, mut function: impl FnMut(Fx) -> Fx) -> Self {
        Self::new(function(self.x), function(self.y), function(self.z))
    }

    #[inline]
    fn zip(self, other: Self, function: impl Fn(Fx, Fx) -> Fx) -> Self {
        Self::new(function(self.x, other.x), function(self.y, other.y), function(self.z, other.z))
    }

    /// The magnitude of each component.
    #[inline]
    pub fn abs(self) -> Self {
        self.map(Fx::abs)
    }

    /// The lesser value on each axis.
    #[inline]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, Fx::min)
    }

    /// The greater value on each axis.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, Fx::max)
    }

    /// The product on each axis.
    #[inline]
    pub fn scale(self, factors: Self) -> Self {
        self.zip(factors, Fx::mul)
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> Fx {
        narrow(self.wide_dot(other))
    }

    /// The cross product: `RIGHT.cross(UP)` is `FORWARD`.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self::from_array(self.wide_cross(other).map(narrow))
    }

    /// The length.
    #[inline]
    pub fn length(self) -> Fx {
        saturate(root(self.wide_length_squared()))
    }

    /// The square of the length. It is 0 below 11 micrometres and saturates above 46 km;
    /// [`length`](Self::length) does neither.
    #[inline]
    pub fn length_squared(self) -> Fx {
        self.dot(self)
    }

    /// The distance to another point.
    #[inline]
    pub fn distance(self, other: Self) -> Fx {
        (other - self).length()
    }

    /// The same direction with a length of 1. Zero stays zero.
    pub fn normalize(self) -> Self {
        self.with_length(Fx::ONE)
    }

    /// The same direction with a length of 1; `None` for zero.
    pub fn try_normalize(self) -> Option<Self> {
        (self != Self::ZERO).then(|| self.normalize())
    }

    /// The same direction with another length, or the opposite if that is negative. Zero stays
    /// zero.
    pub fn with_length(self, length: Fx) -> Self {
        Self::along(self.widen(), length)
    }

    /// Shortens the vector if it is longer than `max_length`. The result is never longer, so
    /// clamping twice changes nothing. A negative length counts as 0.
    pub fn clamp_magnitude(self, max_length: Fx) -> Self {
        let max_length = max_length.max(Fx::ZERO);
        if self.wide_length_squared() <= square(max_length) {
            return self;
        }
        Direction::new(self.widen()).map_or(self, |d| Self::from_array(d.at_most(max_length)))
    }

    /// The part that lies along `direction`, which may have any length.
    pub fn project(self, direction: Self) -> Self {
        let unit = direction.normalize();
        unit * self.dot(unit)
    }

    /// The part that lies in the plane with this normal, which may have any length.
    pub fn project_on_plane(self, normal: Self) -> Self {
        self - self.project(normal)
    }

    /// The vector after a bounce off the plane with this normal, which may have any length.
    pub fn reflect(self, normal: Self) -> Self {
        self - self.project(normal) * 2
    }

    /// The angle to another direction in radians, from 0 to pi; 0 if either is zero.
    pub fn angle_to(self, other: Self) -> Fx {
        self.fine_angle_to(other).radians()
    }

    /// The angle to another direction in degrees, from 0 to 180; 0 if either is zero.
    pub fn angle_to_degrees(self, other: Self) -> Fx {
        self.fine_angle_to(other).degrees()
    }

    /// The point a fraction `t` of the way to `target`, with `t` held within 0 to 1.
    #[inline]
    pub fn lerp(self, target: Self, t: Fx) -> Self {
        self.zip(target, |from, to| from.lerp(to, t))
    }

    /// Like [`lerp`](Self::lerp), but a `t` outside 0 to 1 extrapolates.
    #[inline]
    pub fn lerp_unclamped(self, target: Self, t: Fx) -> Self {
        self.zip(target, |from, to| from.lerp_unclamped(to, t))
    }

    /// Moves by `max_distance` in a straight line, or exactly to `target` if that is nearer.
    /// A negative distance counts as 0.
    pub fn move_towards(self, target: Self, max_distance: Fx) -> Self {
        let (offset, step) = (target - self, max_distance.max(Fx::ZERO));
        self + if offset.length() <= step { offset } else { offset.with_length(step) }
    }

    /// Turns by at most `max_radians` toward the direction of `target`, keeping its length.
    /// A negative angle counts as 0.
    pub fn rotate_towards(self, target: Self, max_radians: Fx) -> Self {
        if target == Self::ZERO || max_radians <= Fx::ZERO {
            self
        } else if self.angle_to(target) <= max_radians {
            target.with_length(self.length())
        } else {
            let turned = Quat::from_axis_angle(self.turning_axis(target), max_radians) * self;
            turned.with_length(self.length())
        }
    }

    /// The unit axis of the shortest turn to `target`. Between parallel directions any axis across
    /// them will do; it is the one nearest to up, so that a character turns about without tipping.
    pub(super) fn turning_axis(self, target: Self) -> Self {
        let axis = Self::along(self.wide_cross(target), Fx::ONE);
        if axis != Self::ZERO {
            return axis;
        }
        let side = Self::along(Self::UP.wide_cross(self), Fx::ONE);
        if side == Self::ZERO { Self::RIGHT } else { Self::along(self.wide_cross(side), Fx::ONE) }
    }

    fn fine_angle_to(self, other: Self) -> FineAngle {
        // Long vectors of one length keep the most bits. The diagonals of the rhombus that they
        // span give half the angle, as exactly near 0 and 180 degrees as anywhere else.
        const SIDE: Fx = Fx::from_int(1 << 28);
        if self == Self::ZERO || other == Self::ZERO {
            return FineAngle::of(0, 1);
        }
        let (a, b) = (self.with_length(SIDE), other.with_length(SIDE));
        FineAngle::of((a - b).length().raw().into(), (a + b).length().raw().into()).doubled()
    }

    /// The vector of this length along a wide one; zero if that is zero.
    pub(super) fn along(wide: [i128; 3], length: Fx) -> Self {
        Direction::new(wide).map_or(Self::ZERO, |d| Self::from_array(d.with_length(length)))
    }

    #[inline]
    fn widen(self) -> [i128; 3] {
        self.to_array().map(|component| component.raw().into())
    }

    /// A sum that saturates here is far beyond an `Fx` whatever the last term is.
    #[inline]
    fn wide_dot(self, other: Self) -> i128 {
        product(self.x, other.x)
            .saturating_add(product(self.y, other.y))
            .saturating_add(product(self.z, other.z))
    }

    /// Each product is above -2^126 and at most 2^126, so a difference fits.
    #[inline]
    pub(super) fn wide_cross(self, other: Self) -> [i128; 3] {
        [
            product(self.y, other.z) - product(self.z, other.y),
            product(self.z, other.x) - product(self.x, other.z),
            product(self.x, other.y) - product(self.y, other.x),
        ]
    }

    /// At most 3 x 2^126.
    #[inline]
    fn wide_length_squared(self) -> u128 {
        square(self.x) + square(self.y) + square(self.z)
    }
}

operator!(Add add, AddAssign add_assign, |a: Vec3, b: Vec3| a.zip(b, Fx::add));
operator!(Sub sub, SubAssign sub_assign, |a: Vec3, b: Vec3| a.zip(b, Fx::sub));
operator!(Mul mul, MulAssign mul_assign, |a: Vec3, b: Fx| a.map(|c| c * b));
operator!(Div div, DivAssign div_assign, |a: Vec3, b: Fx| a.map(|c| c / b));
operator!(Mul mul, MulAssign mul_assign, |a: Vec3, b: i32| a.map(|c| c * b));
operator!(Div div, DivAssign div_assign, |a: Vec3, b: i32| a.map(|c| c / b));

impl Mul<Vec3> for Fx {
    type Output = Vec3;

    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        vector * self
    }
}

impl Neg for Vec3 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.map(Fx::neg)
    }
}

impl Sum for Vec3 {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl From<[Fx; 3]> for Vec3 {
    #[inline]
    fn from(components: [Fx; 3]) -> Self {
        Self::from_array(components)
    }
}

impl From<Vec3> for [Fx; 3] {
    #[inline]
    fn from(vector: Vec3) -> Self {
        vector.to_array()
    }
}

/// Prints `(x, y, z)`; a precision applies to each component.
impl fmt::Display for Vec3 {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::text::write_tuple(&self.to_array(), formatter)
    }
}

impl fmt::Debug for Vec3 {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
