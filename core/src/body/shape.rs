//! A body's convex shape, in the narrow phase's formats.
//!
//! Every `match` on [`ShapeKind`] is exhaustive, so the compiler lists what a new kind must answer.

use super::settings::BodyShape;
use crate::collision::{QuantizedAabb, Segment};
use crate::math::Transform;
use crate::math::units::{METRE, Point, Unit, length_of, metres_of, round_off};
use crate::math::{Fx, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ShapeKind {
    Sphere,
    /// Along its own y axis.
    Capsule,
    Box,
}

/// Everything within `radius` of a core, which is a point, a segment or a box. Lengths are in steps
/// of 2^-24 m.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ConvexShape {
    pub(super) kind: ShapeKind,
    /// The core's half extents.
    pub(super) half: Point,
    /// Zero for a box.
    pub(super) radius: i64,
    /// From the centre to the farthest point.
    pub(crate) outer_radius: i64,
    /// From the centre to the nearest point of the surface.
    pub(crate) inner_radius: i64,
}

impl ConvexShape {
    /// For a shape that has been checked.
    pub(crate) fn of(shape: BodyShape) -> Self {
        let half = Point::of(shape.size() / 2);
        match shape {
            BodyShape::Sphere { .. } | BodyShape::Capsule { .. } => {
                Self::capsule(half.x, (half.y - half.x).max(0))
            }
            BodyShape::Cuboid { .. } => {
                Self::new(ShapeKind::Box, half, 0, half.x.min(half.y).min(half.z))
            }
        }
    }

    /// A capsule with no length is a sphere.
    fn capsule(radius: i64, half_length: i64) -> Self {
        let kind = if half_length == 0 { ShapeKind::Sphere } else { ShapeKind::Capsule };
        Self::new(kind, Point::new(0, half_length, 0), radius, radius)
    }

    fn new(kind: ShapeKind, half: Point, radius: i64, inner_radius: i64) -> Self {
        let outer_radius = half.length() + radius;
        Self { kind, half, radius, outer_radius, inner_radius }
    }

    /// Whether its surface is curved, so that it rolls and can touch an edge with no face near.
    pub(crate) const fn can_roll(&self) -> bool {
        match self.kind {
            ShapeKind::Sphere | ShapeKind::Capsule => true,
            ShapeKind::Box => false,
        }
    }

    /// Whether it is the same from every side: turning moves no contact, and a manifold has a
    /// single point.
    pub(super) const fn is_isotropic(&self) -> bool {
        match self.kind {
            ShapeKind::Sphere => true,
            ShapeKind::Capsule | ShapeKind::Box => false,
        }
    }

    /// The linear slop: how deep the shape may sink into something and still count as sliding over
    /// it. It is 5 mm, or less for a small shape. Too little and a resting body trips on seams; too
    /// much and it ignores low kerbs.
    pub(crate) fn slop(&self) -> i64 {
        (METRE / 200).min(self.inner_radius / 8)
    }

    /// Per own axis, at uniform density: inertia / (mass x outer radius²).
    pub(super) fn unit_inertia(&self) -> Vec3 {
        let relative = |length: i64| metres_of(length) / metres_of(self.outer_radius);
        match self.kind {
            ShapeKind::Sphere | ShapeKind::Capsule => {
                let (radius, half) = (relative(self.radius), relative(self.half.y));
                let tube_share = half / (half + radius * 2 / 3);
                let ball = radius * radius * 2 / 5;
                let along = ball.lerp(radius * radius / 2, tube_share);
                let caps_across = ball + half * half + half * radius * 3 / 4;
                let across = caps_across.lerp(radius * radius / 4 + half * half / 3, tube_share);
                Vec3::new(across, along, across)
            }
            ShapeKind::Box => {
                let [x, y, z] = self.half.to_array().map(|half| relative(half) * relative(half));
                Vec3::new(y + z, x + z, x + y) / 3
            }
        }
    }
}

/// A shape with a pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedShape {
    pub(crate) shape: ConvexShape,
    pub(crate) centre: Point,
    pub(crate) axes: [Unit; 3],
}

impl PlacedShape {
    /// The capsule of this radius around an edge.
    pub(crate) fn around(axis: &Segment, radius: i64) -> Self {
        Self {
            shape: ConvexShape::capsule(radius, axis.length / 2),
            centre: axis.start + axis.direction.times(axis.length / 2),
            // A capsule has no use for the other two.
            axes: [axis.direction; 3],
        }
    }

    /// A character of this radius, skin included.
    pub(crate) fn upright(bottom: Point, length: i64, radius: Fx) -> Self {
        Self::around(&Segment::new(bottom, Unit::UP, length), length_of(radius))
    }

    /// The support function: how far the shape reaches from its centre in a direction.
    #[inline]
    pub(super) fn extent(&self, direction: Unit) -> i64 {
        let (half, share) = (self.shape.half, |axis: usize| self.axes[axis].dot(direction).abs());
        match self.shape.kind {
            ShapeKind::Sphere | ShapeKind::Capsule => {
                self.shape.radius + round_off(half.y * share(1), 30)
            }
            ShapeKind::Box => {
                round_off(half.x * share(0) + half.y * share(1) + half.z * share(2), 30)
            }
        }
    }

    /// The swept AABB: around the shape all along a straight path, with a margin.
    pub(crate) fn swept_aabb(&self, travel: Point, margin: i64) -> QuantizedAabb {
        let [x, y, z] = self.axes.map(|axis| axis.as_point().map(i64::abs));
        let half = self.shape.half;
        let sum = x.map(|x| x * half.x) + y.map(|y| y * half.y) + z.map(|z| z * half.z);
        let half = sum.map(|each| (each >> 30) + 1 + self.shape.radius + margin);
        let end = self.centre + travel;
        QuantizedAabb::between(
            self.centre.zip(end, i64::min) - half,
            self.centre.zip(end, i64::max) + half,
        )
    }

    pub(super) fn seen_from(&self, transform: &Transform) -> Self {
        let axes = self.axes.map(|axis| transform.unit_in(axis));
        Self { shape: self.shape, centre: transform.point_in(self.centre), axes }
    }
}
