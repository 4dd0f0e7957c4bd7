//! A body's convex shape, in the narrow phase's formats.
//!
//! Every `match` on [`ShapeKind`] is exhaustive, so the compiler lists what a new kind must answer.

use super::hull::Hull;
use super::polytope::{BoxBuffer, Polytope, widen};
use crate::collision::{QuantizedAabb, Segment};
use crate::math::Fx;
use crate::math::Transform;
use crate::math::units::{METRE, Point, Unit, length_of, round_off};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ShapeKind {
    Sphere,
    /// Along its own y axis.
    Capsule,
    Box,
    /// Its [`PlacedShape`] has the geometry.
    Hull,
}

/// Everything within `radius` of a core, which is a point, a segment, a box or a hull. Lengths are
/// in steps of 2^-24 m.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ConvexShape {
    pub(super) kind: ShapeKind,
    /// The core's half extents.
    pub(super) half: Point,
    /// Zero for a box or a hull.
    pub(super) radius: i64,
    /// From the centre to the farthest point.
    pub(crate) outer_radius: i64,
    /// From the centre to the nearest point of the surface.
    pub(crate) inner_radius: i64,
}

impl ConvexShape {
    pub(crate) fn cuboid(half: Point) -> Self {
        Self::new(ShapeKind::Box, half, 0, half.x.min(half.y).min(half.z))
    }

    pub(super) fn of_hull(hull: &Hull) -> Self {
        let polytope = hull.polytope();
        let points = || polytope.vertices.iter().map(|&vertex| widen(vertex));
        let half = points().fold(Point::ZERO, |half, it| half.zip(it.map(i64::abs), i64::max));
        let depths = polytope.faces.iter().map(|face| -polytope.height(face, Point::ZERO));
        let outer_radius = points().map(Point::length).max().unwrap_or(0);
        Self { half, ..Self::bounds(outer_radius, depths.min().unwrap_or(0)) }
    }

    /// Stands for a whole body that is not one shape around its centre of mass. Only the radii mean
    /// anything.
    pub(super) fn bounds(outer_radius: i64, inner_radius: i64) -> Self {
        let (kind, half) = (ShapeKind::Hull, Point::splat(outer_radius));
        Self { kind, half, radius: 0, outer_radius, inner_radius }
    }

    /// A capsule with no length is a sphere.
    pub(crate) fn capsule(radius: i64, half_length: i64) -> Self {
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
            ShapeKind::Box | ShapeKind::Hull => false,
        }
    }

    /// Whether it is the same from every side: turning moves no contact, and a manifold has a
    /// single point.
    pub(super) const fn is_isotropic(&self) -> bool {
        match self.kind {
            ShapeKind::Sphere => true,
            ShapeKind::Capsule | ShapeKind::Box | ShapeKind::Hull => false,
        }
    }

    /// The linear slop: how deep the shape may sink into something and still count as sliding over
    /// it. It is 5 mm, or less for a small shape. Too little and a resting body trips on seams; too
    /// much and it ignores low kerbs.
    pub(crate) fn slop(&self) -> i64 {
        (METRE / 200).min(self.inner_radius / 8)
    }
}

/// One convex shape with a pose: a part of a body, a character or a static capsule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedShape<'a> {
    pub(crate) shape: ConvexShape,
    pub(crate) centre: Point,
    pub(crate) axes: [Unit; 3],
    /// Set if the shape is a hull.
    pub(super) hull: Option<&'a Hull>,
}

impl<'a> PlacedShape<'a> {
    /// For a sphere, a capsule or a box.
    pub(crate) const fn new(shape: ConvexShape, centre: Point, axes: [Unit; 3]) -> Self {
        Self { shape, centre, axes, hull: None }
    }

    /// The capsule of this radius around an edge.
    pub(crate) fn around(axis: &Segment, radius: i64) -> Self {
        let centre = axis.start + axis.direction.times(axis.length / 2);
        // A capsule has no use for the other two axes.
        Self::new(ConvexShape::capsule(radius, axis.length / 2), centre, [axis.direction; 3])
    }

    /// A character of this radius, skin included.
    pub(crate) fn upright(bottom: Point, length: i64, radius: Fx) -> Self {
        Self::around(&Segment::new(bottom, Unit::UP, length), length_of(radius))
    }

    /// From its own axes to the world's, with no translation.
    pub(super) const fn turn(&self) -> Transform {
        Transform::from_axes(Point::ZERO, self.axes)
    }

    /// Of a hull, or of a box, whose numbers are put in `buffer`.
    #[inline]
    pub(super) fn polytope<'b>(&self, buffer: &'b mut BoxBuffer) -> Polytope<'b>
    where
        'a: 'b,
    {
        match self.hull {
            Some(hull) => hull.polytope(),
            None => Polytope::cuboid(self.shape.half, buffer),
        }
    }

    /// The support function: how far the shape reaches from its centre in a direction.
    #[inline]
    pub(super) fn extent(&self, direction: Unit) -> i64 {
        if let Some(hull) = self.hull {
            return hull.polytope().support(self.turn().unit_in(direction)).1;
        }
        let (half, share) = (self.shape.half, |axis: usize| self.axes[axis].dot(direction).abs());
        if self.shape.can_roll() {
            self.shape.radius + round_off(half.y * share(1), 30)
        } else {
            round_off(half.x * share(0) + half.y * share(1) + half.z * share(2), 30)
        }
    }

    /// About how far a point is outside the shape. Exact over a face, and for a round shape.
    pub(super) fn height_of(&self, point: Point) -> i64 {
        let (point, half) = (self.turn().offset_in(point - self.centre), self.shape.half.y);
        if self.shape.can_roll() {
            return point.raised(-point.y.clamp(-half, half)).length() - self.shape.radius;
        }
        let buffer = &mut Default::default();
        let polytope = self.polytope(buffer);
        polytope.faces.iter().map(|face| polytope.height(face, point)).max().unwrap_or(0)
    }

    /// The swept AABB: around the shape all along a straight path, with a margin.
    pub(crate) fn swept_aabb(&self, travel: Point, margin: i64) -> QuantizedAabb {
        let [low, high] = self.corners_of_aabb();
        let (end, margin) = (self.centre + travel, Point::splat(margin + 1));
        QuantizedAabb::between(
            self.centre.zip(end, i64::min) + low - margin,
            self.centre.zip(end, i64::max) + high + margin,
        )
    }

    /// From the centre.
    fn corners_of_aabb(&self) -> [Point; 2] {
        if let Some(hull) = self.hull {
            let rows =
                [Unit::x, Unit::y, Unit::z].map(|part| Unit::from_array(self.axes.map(part)));
            let mut corners = [Point::ZERO; 2];
            for vertex in hull.polytope().vertices.iter().map(|&vertex| widen(vertex)) {
                let [x, y, z] = [
                    vertex.along_exact(rows[0]),
                    vertex.along_exact(rows[1]),
                    vertex.along_exact(rows[2]),
                ];
                let point = Point::new(x, y, z);
                corners = [corners[0].zip(point, i64::min), corners[1].zip(point, i64::max)];
            }
            return corners.map(|corner| corner.map(|each| round_off(each, 30)));
        }
        let [x, y, z] = self.axes.map(|axis| axis.as_point().map(i64::abs));
        let half = self.shape.half;
        let sum = x.map(|x| x * half.x) + y.map(|y| y * half.y) + z.map(|z| z * half.z);
        let half = sum.map(|each| (each >> 30) + self.shape.radius);
        [-half, half]
    }

    pub(super) fn seen_from(&self, transform: &Transform) -> Self {
        let axes = self.axes.map(|axis| transform.unit_in(axis));
        Self { centre: transform.point_in(self.centre), axes, ..*self }
    }
}
