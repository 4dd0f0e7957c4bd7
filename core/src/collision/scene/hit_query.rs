//! The queries whose hits are ranked by a distance: ray casts, shape casts and closest points.

use super::collider_set::ColliderSet;
use crate::collision::broad_phase::{
    Aabb, Aabb8, Entries, QuantizedAabb, RankedChildren, Ranking, SlabTest, SplatAabb, aabb_of,
    children, ranked,
};
use crate::collision::narrow_phase::{
    ClosestPoints, Contact, OrientedBox, PackedTriangle, Primitive, Segment, TOUCHING,
};
use crate::math::Transform;
use crate::math::units::{Point, Unit};

/// A margin over the rounding in a distance. Without it, culling could lose a hit or a tie, and the
/// BVH's shape would show in results.
pub(super) fn slack(distance: i64) -> i64 {
    8 * TOUCHING + (distance.abs() >> 24)
}

fn swept_aabb(start: &Aabb, direction: Unit, limit: i64) -> QuantizedAabb {
    let Aabb { min, max } = start.grown(Point::splat(slack(limit)));
    let travel = direction.times_far(limit);
    QuantizedAabb::between(
        min + travel.map(|each| each.min(0)),
        max + travel.map(|each| each.max(0)),
    )
}

/// A query whose hits are ranked by a distance, in 2^-24 m.
pub(crate) trait HitQuery {
    fn seen_from(&self, transform: &Transform) -> Self;
    /// The AABB of every hit whose distance is at most `limit`.
    fn aabb(&self, limit: i64) -> QuantizedAabb;
    /// The test that culls the nodes of a BVH which lies within `world`.
    fn node_filter(&self, limit: i64, world: &QuantizedAabb) -> impl NodeFilter;
    fn test(&self, primitive: Primitive<'_>, limit: i64) -> Option<(i64, Contact)>;
    /// [`test`](Self::test), which leaves the triangle packed where it can.
    fn test_packed(&self, triangle: &PackedTriangle, limit: i64) -> Option<(i64, Contact)>;
    /// Visits the collider and the hit of each solid that the query starts in.
    fn hits_from_inside(
        &self,
        colliders: &ColliderSet<'_>,
        mask: u32,
        visit: impl FnMut(u32, i64, Contact),
    );
}

/// Unpacks and tests a triangle, unless a cast's centre stays further from its plane than the shape
/// reaches along the normal.
#[inline(never)]
fn test_near_plane(
    cast: &impl HitQuery,
    triangle: &PackedTriangle,
    (centre, direction): (Point, Unit),
    reach: impl FnOnce(Unit) -> i64,
    limit: i64,
) -> Option<(i64, Contact)> {
    let ends = [centre, centre + direction.times_far(limit)];
    if triangle.is_beyond(ends, |normal| reach(normal) + slack(limit)) {
        return None;
    }
    cast.test(Primitive::Triangle(&triangle.unpack()), limit)
}

pub(crate) trait NodeFilter {
    type Ranking: Ranking;

    /// Ranks each child that could hold a hit, by a lower bound on the hit's distance.
    fn rank(&self, boxes: &Aabb8) -> Self::Ranking;
}

impl NodeFilter for SlabTest {
    type Ranking = Entries;

    #[inline(always)]
    fn rank(&self, boxes: &Aabb8) -> Entries {
        self.enter(boxes)
    }
}

/// A point, and the AABB of all that is within reach of it.
struct PointDistance(Point, QuantizedAabb);

impl NodeFilter for PointDistance {
    type Ranking = RankedChildren;

    fn rank(&self, boxes: &Aabb8) -> RankedChildren {
        let &Self(point, reach) = self;
        ranked(children(SplatAabb::of(&reach).overlapping(boxes)).map(|child| {
            let (min, max) = aabb_of(boxes, child).corners();
            let distance = (point.zip(min, i64::max).zip(max, i64::min) - point).length();
            // A point inside an AABB may be inside a capsule, at a negative distance of any size.
            (child, if distance <= TOUCHING { i64::MIN } else { distance - slack(distance) })
        }))
    }
}

/// A ray, a sphere or a capsule that moves along `direction`.
pub(crate) struct ShapeCast {
    pub(crate) segment: Segment,
    pub(crate) radius: i64,
    pub(crate) direction: Unit,
}

impl HitQuery for ShapeCast {
    fn seen_from(&self, transform: &Transform) -> Self {
        Self {
            segment: self.segment.seen_from(transform),
            direction: transform.unit_in(self.direction),
            ..*self
        }
    }

    fn aabb(&self, limit: i64) -> QuantizedAabb {
        let (start, end) = (self.segment.start, self.segment.end());
        swept_aabb(&Aabb::of_line(start, end, self.radius), self.direction, limit)
    }

    fn node_filter(&self, limit: i64, world: &QuantizedAabb) -> impl NodeFilter {
        let half_axis = match self.segment.length {
            0 => Point::ZERO,
            length => self.segment.direction.times_far(length / 2),
        };
        let margin = self.radius + slack(limit + self.segment.length);
        let half = half_axis.map(i64::abs) + Point::splat(margin);
        SlabTest::new((self.segment.start + half_axis, half), self.direction, limit, world)
    }

    fn test(&self, primitive: Primitive<'_>, limit: i64) -> Option<(i64, Contact)> {
        primitive.sweep(&self.segment, self.radius, self.direction, limit)
    }

    #[inline(always)]
    fn test_packed(&self, triangle: &PackedTriangle, limit: i64) -> Option<(i64, Contact)> {
        let Segment { start, direction: axis, length, .. } = self.segment;
        if self.radius == 0 && length == 0 {
            return triangle.cast_ray(start, self.direction, limit);
        }
        let half_axis = axis.times_far(length / 2);
        let reach = |normal| self.radius + half_axis.along_far(normal).abs() + slack(length);
        test_near_plane(self, triangle, (start + half_axis, self.direction), reach, limit)
    }

    fn hits_from_inside(
        &self,
        colliders: &ColliderSet<'_>,
        mask: u32,
        mut visit: impl FnMut(u32, i64, Contact),
    ) {
        let (start, end) = (self.segment.start, self.segment.end());
        colliders.solid_exits(start, end, mask, |collider, exit| visit(collider, 0, exit.contact));
    }
}

/// A box that moves along `direction`, without turning.
pub(crate) struct BoxCast {
    pub(crate) shape: OrientedBox,
    pub(crate) direction: Unit,
}

impl HitQuery for BoxCast {
    fn seen_from(&self, transform: &Transform) -> Self {
        Self {
            shape: self.shape.seen_from(transform),
            direction: transform.unit_in(self.direction),
        }
    }

    fn aabb(&self, limit: i64) -> QuantizedAabb {
        swept_aabb(&self.shape.aabb(), self.direction, limit)
    }

    fn node_filter(&self, limit: i64, world: &QuantizedAabb) -> impl NodeFilter {
        let half = self.shape.aabb_half() + Point::splat(slack(limit));
        SlabTest::new((self.shape.centre, half), self.direction, limit, world)
    }

    fn test(&self, primitive: Primitive<'_>, limit: i64) -> Option<(i64, Contact)> {
        self.shape.sweep(primitive, self.direction, limit)
    }

    fn test_packed(&self, triangle: &PackedTriangle, limit: i64) -> Option<(i64, Contact)> {
        let reach = |normal| self.shape.extent(normal) + self.shape.rounding();
        test_near_plane(self, triangle, (self.shape.centre, self.direction), reach, limit)
    }

    fn hits_from_inside(
        &self,
        colliders: &ColliderSet<'_>,
        mask: u32,
        mut visit: impl FnMut(u32, i64, Contact),
    ) {
        // A box that only touches a solid may move away from it.
        colliders.box_exits(&self.shape, -TOUCHING - 1, mask, |collider, exit| {
            visit(collider, 0, exit.contact)
        });
    }
}

/// The surface nearest to a segment of no length.
pub(crate) struct PointQuery(pub(crate) Segment);

impl HitQuery for PointQuery {
    fn seen_from(&self, transform: &Transform) -> Self {
        Self(self.0.seen_from(transform))
    }

    fn aabb(&self, limit: i64) -> QuantizedAabb {
        QuantizedAabb::around(self.0.start, Point::splat(limit.max(0) + slack(limit)))
    }

    fn node_filter(&self, limit: i64, _: &QuantizedAabb) -> impl NodeFilter {
        PointDistance(self.0.start, self.aabb(limit))
    }

    fn test(&self, primitive: Primitive<'_>, limit: i64) -> Option<(i64, Contact)> {
        let ClosestPoints { distance, contact } = primitive.closest_points(&self.0);
        (distance <= limit).then_some((distance, contact))
    }

    fn test_packed(&self, triangle: &PackedTriangle, limit: i64) -> Option<(i64, Contact)> {
        if triangle.is_beyond([self.0.start; 2], |_| limit.max(0) + slack(limit)) {
            return None;
        }
        self.test(Primitive::Triangle(&triangle.unpack()), limit)
    }

    fn hits_from_inside(
        &self,
        colliders: &ColliderSet<'_>,
        mask: u32,
        mut visit: impl FnMut(u32, i64, Contact),
    ) {
        colliders.solid_exits(self.0.start, self.0.start, mask, |collider, exit| {
            visit(collider, exit.distance, exit.contact)
        });
    }
}
