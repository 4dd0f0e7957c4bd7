//! Back-face culling: a one-sided triangle blocks only what comes at its front.

use super::primitive::{ClosestPoints, Contact, Primitive, Segment, Triangle};
use crate::math::units::{ONE, Point, Unit};

/// A normal with less than this along a triangle's front leads out of its rim, and not its front.
const GRAZING: i64 = ONE >> 10;

impl Triangle {
    /// The normal of the side that blocks. `None` if both do.
    #[inline(always)]
    pub(crate) fn front(&self) -> Option<Unit> {
        self.is_one_sided.then(|| if self.is_flipped { -self.normal } else { self.normal })
    }

    /// Whether the triangle is one-sided and `point` is behind its plane.
    #[inline(always)]
    pub(crate) fn has_behind(&self, point: Point) -> bool {
        self.front().is_some_and(|front| (point - self.edges[0].start).along_far(front) < 0)
    }

    /// Whether the triangle is two-sided, or both of a segment's `ends` are at least `gap` in front
    /// of its plane.
    #[inline]
    pub(crate) fn faces_all_of(&self, ends: [Point; 2], gap: i64) -> bool {
        self.front().is_none_or(|front| {
            ends.iter().all(|&end| (end - self.edges[0].start).along_far(front) >= gap)
        })
    }

    /// Whether the triangle is two-sided, or a contact's normal leads out of its front.
    #[inline]
    pub(crate) fn is_touched_in_front(&self, normal: Unit) -> bool {
        self.front().is_none_or(|front| normal.dot(front) > GRAZING)
    }

    /// Whether the triangle is two-sided, or a cast along `direction` moves against its front.
    #[inline(always)]
    pub(crate) fn opposes(&self, direction: Unit) -> bool {
        self.front().is_none_or(|front| direction.dot(front) < 0)
    }

    /// Whether a segment with these closest points is on the triangle's front, and not through it.
    pub(crate) fn has_in_front(&self, closest: &ClosestPoints) -> bool {
        closest.distance > 0 && self.is_touched_in_front(closest.contact.normal)
    }

    fn is_pierced_by(&self, segment: &Segment, contact: &Contact) -> bool {
        contact.on_face
            && !self.faces_all_of([segment.start, segment.end()], 0)
            && Primitive::Triangle(self).closest_points(segment).distance == 0
    }
}

impl Primitive<'_> {
    /// [`sweep_both_sides`](Self::sweep_both_sides), but a one-sided triangle is hit only on its
    /// front, by a cast that moves against that and does not start part-way through.
    #[inline]
    pub(crate) fn sweep(
        self,
        segment: &Segment,
        radius: i64,
        direction: Unit,
        limit: i64,
    ) -> Option<(i64, Contact)> {
        match self {
            Self::Triangle(triangle) if triangle.is_one_sided => {
                triangle.sweep_front(segment, radius, direction, limit)
            }
            _ => self.sweep_both_sides(segment, radius, direction, limit),
        }
    }
}

impl Triangle {
    #[inline(never)]
    fn sweep_front(
        &self,
        segment: &Segment,
        radius: i64,
        direction: Unit,
        limit: i64,
    ) -> Option<(i64, Contact)> {
        if !self.opposes(direction) {
            return None;
        }
        let hit = Primitive::Triangle(self).sweep_both_sides(segment, radius, direction, limit);
        hit.filter(|(_, contact)| {
            self.is_touched_in_front(contact.normal) && !self.is_pierced_by(segment, contact)
        })
    }
}
