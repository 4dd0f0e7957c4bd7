//! Continuous collision detection (CCD) of a body against static and kinematic geometry.
//!
//! Speculative contacts cover the path that a body was on at the start of the tick. A body that is
//! then struck or squeezed takes another path, and could tunnel. So a sphere inside it is cast along
//! the path that it really took, and the body stops at the time of impact.

use super::static_contacts::StaticGeometry;
use crate::collision::{Primitive, QuantizedAabb, Segment};
use crate::math::units::{Point, Unit};

impl StaticGeometry<'_> {
    /// Where a body's centre must stop on the way between two points in the geometry's own
    /// coordinates, if anywhere. `inner_radius` is the radius of the largest ball inside the body.
    pub(crate) fn cast_core(&self, from: Point, to: Point, inner_radius: i64) -> Option<Point> {
        let (core, geometry) = (inner_radius / 2, &self.colliders.parts.geometry);
        let mut sweep = None;
        let mut allowed = i64::MAX;
        geometry.overlapping(&QuantizedAabb::of_line(from, to, core), |item| {
            if geometry.packed(item).is_some_and(|it| it.is_beyond([from, to], |_| core)) {
                return;
            }
            let mut buffer = None;
            let primitive = geometry.primitive(item, &mut buffer);
            if stays_off_plane(primitive, from, to, core)
                || !self.colliders.has(primitive.collider(), self.mask)
            {
                return;
            }
            let Some((direction, length)) =
                *sweep.get_or_insert_with(|| (to - from).direction_and_length())
            else {
                return;
            };
            let centre = Segment::new(from, Unit::UP, 0);
            // A body that has been stopped before, or squeezed, has a smaller core to keep clear. A body
            // that was put inside a triangle is free to leave it on either side.
            let distance = primitive.closest_points(&centre).distance;
            let radius = if distance > core + core / 16 { core } else { distance.min(core / 4) };
            if radius > core / 8
                && let Some((moved, _)) = primitive.sweep(&centre, radius, direction, length)
            {
                allowed = allowed.min(moved);
            }
        });
        let (direction, _) = sweep.flatten().filter(|_| allowed < i64::MAX)?;
        let mut is_buried = false;
        self.colliders.solid_exits(from, from, self.mask, |_, _| is_buried = true);
        (!is_buried).then(|| from + direction.times_far(allowed))
    }
}

fn stays_off_plane(primitive: Primitive<'_>, from: Point, to: Point, core: i64) -> bool {
    let Primitive::Triangle(triangle) = primitive else { return false };
    let [start, end] =
        [from, to].map(|it| (it - triangle.edges[0].start).along_far(triangle.normal));
    start.min(end) > core || start.max(end) < -core
}
