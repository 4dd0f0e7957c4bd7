//! The shapes that can be cast and tested for overlap.

use crate::collision::narrow_phase::{Capsule, OrientedBox, Segment};
use crate::math::units::{Point, length_of};
use crate::math::{Fx, Pose, Transform, Vec3};

/// A shape and where it is, for [`Space::cast`](super::Space::cast),
/// [`cast_all`](super::Space::cast_all) and [`overlap`](super::Space::overlap). A negative size
/// counts as zero.
#[derive(Clone, Copy, Debug)]
pub struct QueryShape(pub(super) QueryKind);

#[derive(Clone, Copy, Debug)]
pub(super) enum QueryKind {
    /// An axis and a radius, either of which may be zero.
    Capsule(Segment, i64),
    Box(OrientedBox),
}

impl QueryShape {
    /// A point. Its cast is a ray.
    #[doc(alias("ray"))]
    pub fn point(position: Vec3) -> Self {
        Self::sphere(position, Fx::ZERO)
    }

    /// A sphere.
    pub fn sphere(centre: Vec3, radius: Fx) -> Self {
        Self(QueryKind::Capsule(point_of(centre), size_of(radius)))
    }

    /// A capsule. `ends` are the centres of its caps.
    pub fn capsule(ends: [Vec3; 2], radius: Fx) -> Self {
        let axis = Segment::between(Point::of(ends[0]), Point::of(ends[1]));
        Self(QueryKind::Capsule(axis, size_of(radius)))
    }

    /// A box around the origin of `pose`, by its full size.
    #[doc(alias("box", "BoxCast", "OverlapBox"))]
    pub fn cuboid(pose: Pose, size: Vec3) -> Self {
        Self(QueryKind::Box(OrientedBox::new(&Transform::of(&pose), Point::of(size / 2))))
    }
}

pub(super) fn size_of(metres: Fx) -> i64 {
    length_of(metres).max(0)
}

pub(super) fn point_of(point: Vec3) -> Segment {
    Capsule::upright(Point::of(point), 0, 0).axis
}
