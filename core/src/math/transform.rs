//! Rigid transforms, as an origin and a rotation matrix in the narrow phase's formats.

use crate::math::units::{METRE, Point, Unit, round_off_wide, times_far};
use crate::math::{Pose, Quat};

/// Takes local ("inner") coordinates to its parent's ("outer"). Methods that end in `_out` go that
/// way, and those that end in `_in` go back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Transform {
    pub(crate) origin: Point,
    /// `None` for no rotation, which is common and costs no products.
    axes: Option<Axes>,
}

/// The columns of a rotation matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Axes([Unit; 3]);

impl Axes {
    const IDENTITY: Self = Self([Unit::X, Unit::UP, Unit::Z]);

    /// Divides by the quaternion's length, so any value gives a rotation. Zero gives none.
    fn of(rotation: Quat) -> Option<Self> {
        let parts = [rotation.x, rotation.y, rotation.z, rotation.w].map(|each| each.raw());
        if parts[..3] == [0; 3] {
            return None;
        }
        // The largest part gets 33 bits: `norm` is under 2^69 and `inverse` under 2^58.
        let bits = parts.iter().fold(0, |all, each| all | each.unsigned_abs()).ilog2() + 1;
        let scaled = |each: i64| i128::from(round_off_wide(i128::from(each) << 34, bits + 1));
        let [x, y, z, w] = [scaled(parts[0]), scaled(parts[1]), scaled(parts[2]), scaled(parts[3])];
        let norm = x * x + y * y + z * z + w * w;
        // Without their lowest 6 bits these fit one word, which divides and multiplies much sooner.
        let inverse = i128::from(((1 << 116) / u128::from((norm >> 6) as u64)) as i64);
        let part = |each: i128| round_off_wide(i128::from((each >> 6) as i64) * inverse, 116 - 30);
        let axis = |[x, y, z]: [i128; 3]| Unit::from_array([part(x), part(y), part(z)]);
        Some(Self([
            axis([norm - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)]),
            axis([2 * (x * y - z * w), norm - 2 * (x * x + z * z), 2 * (y * z + x * w)]),
            axis([2 * (x * z + y * w), 2 * (y * z - x * w), norm - 2 * (x * x + y * y)]),
        ]))
    }

    #[inline(always)]
    fn transposed(self) -> Self {
        let Self([a, b, c]) = self;
        let column = |part: fn(Unit) -> i64| Unit::from_array([part(a), part(b), part(c)]);
        Self([column(Unit::x), column(Unit::y), column(Unit::z)])
    }

    #[inline(always)]
    fn project(self, offset: Point) -> Point {
        let Self([x, y, z]) = self;
        if offset.is_within(256 * METRE) {
            return Point::new(offset.along(x), offset.along(y), offset.along(z));
        }
        self.project_far(offset)
    }

    #[cold]
    fn project_far(self, offset: Point) -> Point {
        let [x, y, z] = self.0.map(|axis| offset.along_far(axis));
        Point::new(x, y, z)
    }

    /// The half extents of the AABB around a rotated box, rounded up.
    fn project_extent(self, half: Point) -> Point {
        let (Self([x, y, z]), slack) = (self, (half.max_abs() >> 26) + 4);
        let along = |axis: Unit| {
            let each = half.zip(axis.as_point(), |half, share| times_far(half, share.abs()));
            each.x + each.y + each.z + slack
        };
        Point::new(along(x), along(y), along(z))
    }
}

impl Transform {
    pub(crate) const IDENTITY: Self = Self { origin: Point::ZERO, axes: None };

    pub(crate) fn of(pose: &Pose) -> Self {
        Self { origin: Point::of(pose.position), axes: Axes::of(pose.rotation) }
    }

    /// `axes` are where the rotation takes x, y and z.
    pub(crate) const fn from_axes(origin: Point, axes: [Unit; 3]) -> Self {
        Self { origin, axes: Some(Axes(axes)) }
    }

    /// Some transform whose y axis is `up`.
    pub(crate) fn with_up(origin: Point, up: Unit) -> Self {
        let helper = if up.z().abs() <= up.x().abs() { Unit::Z } else { Unit::X };
        let right =
            up.cross(helper).as_point().direction_and_length().map_or(Unit::X, |(unit, _)| unit);
        let axes = Axes([right, up, right.cross(up)]);
        Self { origin, axes: (axes != Axes::IDENTITY).then_some(axes) }
    }

    /// `other`, which has the same parent, relative to this transform.
    pub(crate) fn transform_in(&self, other: &Self) -> Self {
        let axes = match self.axes {
            None => other.axes,
            Some(_) => {
                Some(Axes(other.axes.unwrap_or(Axes::IDENTITY).0.map(|axis| self.unit_in(axis))))
            }
        };
        Self { origin: self.point_in(other.origin), axes }
    }

    /// Where the rotation takes x, y and z.
    #[inline]
    pub(crate) fn axes(&self) -> [Unit; 3] {
        self.axes.unwrap_or(Axes::IDENTITY).0
    }

    pub(crate) const fn is_turned(&self) -> bool {
        self.axes.is_some()
    }

    #[inline]
    pub(crate) fn offset_in(&self, outer: Point) -> Point {
        self.axes.map_or(outer, |axes| axes.project(outer))
    }

    #[inline]
    pub(crate) fn offset_out(&self, inner: Point) -> Point {
        self.axes.map_or(inner, |axes| axes.transposed().project(inner))
    }

    #[inline]
    pub(crate) fn point_in(&self, outer: Point) -> Point {
        self.offset_in(outer - self.origin)
    }

    #[inline]
    pub(crate) fn point_out(&self, inner: Point) -> Point {
        self.offset_out(inner) + self.origin
    }

    /// [`point_out`](Self::point_out) for a point within 256 m.
    #[inline(always)]
    pub(crate) fn near_point_out(&self, inner: Point) -> Point {
        let Some(Axes([x, y, z])) = self.axes.map(Axes::transposed) else {
            return inner + self.origin;
        };
        Point::new(inner.along(x), inner.along(y), inner.along(z)) + self.origin
    }

    #[inline(always)]
    pub(crate) fn unit_in(&self, outer: Unit) -> Unit {
        let Some(Axes([x, y, z])) = self.axes else { return outer };
        Unit::from_array([outer.dot(x), outer.dot(y), outer.dot(z)])
    }

    #[inline(always)]
    pub(crate) fn unit_out(&self, inner: Unit) -> Unit {
        let Some(Axes([x, y, z])) = self.axes.map(Axes::transposed) else { return inner };
        Unit::from_array([inner.dot(x), inner.dot(y), inner.dot(z)])
    }

    /// The half extents, in inner coordinates, of the AABB around an outer one.
    pub(crate) fn extents_in(&self, outer: Point) -> Point {
        self.axes.map_or(outer, |axes| axes.project_extent(outer))
    }

    /// The reverse of [`extents_in`](Self::extents_in).
    pub(crate) fn extents_out(&self, inner: Point) -> Point {
        self.axes.map_or(inner, |axes| axes.transposed().project_extent(inner))
    }
}
