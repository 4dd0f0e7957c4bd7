//! Ray casts, and shape casts of a sphere or a capsule by conservative advancement, against one
//! primitive.

use super::primitive::{ClosestPoints, Contact, Primitive, Segment, Triangle};
use crate::math::units::{METRE, Point, Unit, div_ratio};

/// A shape cast has hit when this near: 1 micrometre. A ray this near a triangle's edge hits too,
/// or it could slip between two triangles.
pub(crate) const TOUCHING: i64 = METRE >> 20;
/// Each round at least halves the gap, and most sweeps take two or three.
const SWEEP_ROUNDS: u32 = 64;

/// Where a ray meets the plane of a triangle with this `corner`, if within `limit`.
#[inline(always)]
pub(super) fn ray_on_plane(
    (corner, normal): (Point, Unit),
    (origin, direction): (Point, Unit),
    limit: i64,
) -> Option<(i64, Contact)> {
    let (height, slope) = ((origin - corner).along_far(normal), direction.dot(normal));
    if slope == 0 || height.signum() == slope.signum() {
        return None;
    }
    let distance = div_ratio(height.abs(), slope.abs());
    if distance > limit {
        return None;
    }
    let point = origin + direction.times_far(distance);
    let normal = if slope < 0 { normal } else { -normal };
    Some((distance, Contact { point, normal, on_face: true }))
}

/// The tolerance at the edges extends a sliver's tip a long way, so the triangle's AABB trims it.
/// `point` is `distance` along a ray.
#[inline(always)]
pub(super) fn is_in_aabb([a, b, c]: [Point; 3], point: Point, distance: i64) -> bool {
    let (min, max) = (a.zip(b, i64::min).zip(c, i64::min), a.zip(b, i64::max).zip(c, i64::max));
    (point.zip(min, i64::max).zip(max, i64::min) - point).is_within(TOUCHING + (distance >> 27))
}

impl Triangle {
    fn cast_ray(&self, origin: Point, direction: Unit, limit: i64) -> Option<(i64, Contact)> {
        let (distance, contact) =
            ray_on_plane((self.edges[0].start, self.normal), (origin, direction), limit)?;
        (is_in_aabb(self.corners(), contact.point, distance) && self.is_hit_at(contact.point))
            .then_some((distance, contact))
    }

    /// Whether a point in the plane is inside every edge, or touches it. Budget: the point is within
    /// 512 m of every corner.
    #[inline(always)]
    pub(super) fn is_hit_at(&self, point: Point) -> bool {
        let is_inside =
            |(edge, &outward): (&Segment, _)| (point - edge.start).along(outward) <= TOUCHING;
        self.edges.iter().zip(&self.outward).all(is_inside)
    }
}

impl Primitive<'_> {
    /// The shape cast: how far a capsule moves before it hits, if at most `limit`. Zero if the
    /// capsule starts overlapping. A capsule that starts only touching may move away.
    #[inline]
    pub(crate) fn sweep_both_sides(
        self,
        segment: &Segment,
        radius: i64,
        direction: Unit,
        limit: i64,
    ) -> Option<(i64, Contact)> {
        if let (Self::Triangle(triangle), 0, 0) = (self, radius, segment.length) {
            return triangle.cast_ray(segment.start, direction, limit);
        }
        // A closed gap to a triangle has no normal, so a bare segment gets a tiny radius.
        let radius =
            if matches!(self, Self::Triangle(_)) { radius.max(4 * TOUCHING) } else { radius };
        conservative_advancement(direction, limit, |moved| {
            let mut now = *segment;
            now.start = segment.start + direction.times_far(moved);
            let ClosestPoints { distance, contact } = self.closest_points(&now);
            ClosestPoints { distance: distance - radius, contact }
        })
    }
}

/// `gap_after` gives the closest points of two convex shapes, once the first has moved so far. The
/// gap is a convex function of that distance, so Newton's method never steps past the hit.
pub(super) fn conservative_advancement(
    direction: Unit,
    limit: i64,
    gap_after: impl Fn(i64) -> ClosestPoints,
) -> Option<(i64, Contact)> {
    let mut moved = 0;
    for _ in 0..SWEEP_ROUNDS {
        let ClosestPoints { distance: gap, contact } = gap_after(moved);
        let closing = -contact.normal.dot(direction);
        if gap < -TOUCHING || (gap <= TOUCHING && (closing > 0 || moved > 0)) {
            return Some((moved, contact));
        } else if closing <= 0 {
            return None;
        }
        // The direction is only good to 30 bits, so a long step could overshoot. It stops a little
        // short.
        let step = div_ratio(gap, closing);
        moved += step - (step >> 24);
        if moved > limit {
            return None;
        }
    }
    None
}
