//! One-way platforms: which one-sided triangles block a character.
//!
//! That is decided from the pose at which each substep starts. A triangle blocks if the character is
//! clear of it there, and on its front. Any other is left out of the substep's queries, so a
//! character that is part-way through is never pushed.

use crate::collision::broad_phase::QuantizedAabb;
use crate::collision::narrow_phase::{ClosestPoints, Primitive, Segment, Triangle};
use crate::collision::scene::{ColliderSet, Substep};
use crate::collision::shapes::ColliderId;
use crate::math::Transform;
use crate::math::units::{ONE, Point, Unit};

/// A front with more than this along the up direction is a floor: within 76 degrees of level.
const FLOOR: i64 = ONE / 4;
/// Fronts whose cosine is over this may be parts of one face: 2.5 degrees.
const SAME_FACE: i64 = ONE - (ONE >> 10);

/// A character's pose, in the world, as one-sided triangles are judged from it. In 2^-24 m.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Viewpoint {
    /// The centres of the caps, the lower first.
    pub(crate) ends: [Point; 2],
    pub(crate) up: Unit,
    /// The character overlaps what is nearer to its axis than this.
    pub(crate) radius: i64,
    /// On the ground: how far over the lower cap's centre it can step. A floor below that blocks
    /// even from the side, or stairs would have no treads.
    pub(crate) step_top: Option<i64>,
    /// Whether an overlap from the front blocks. It does unless the character's own moves made it.
    pub(crate) is_pushed_out: bool,
    /// While dropping through: floors nearer than this do not block. Otherwise zero.
    pub(crate) drop_reach: i64,
}

/// The plane of a triangle that the character is passing through.
#[derive(Clone, Copy, Debug)]
struct Crossing {
    point: Point,
    front: Unit,
}

/// The lowest is the crossing that matters: one with the character on its front, and the deepest.
type Rank = (bool, i64, ColliderId, u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct OneSidedFilter {
    pub(crate) viewpoint: Viewpoint,
    axis: Segment,
    /// Where kinematic colliders were in their moves when the character had this pose.
    pub(super) substep: Substep,
    crossing: Option<(Rank, Crossing)>,
    has_floor_to_drop: bool,
}

impl OneSidedFilter {
    /// [`survey`](Self::survey) each nearby set of colliders before use.
    pub(super) fn new(viewpoint: Viewpoint, substep: Substep) -> Self {
        let axis = Segment::between(viewpoint.ends[0], viewpoint.ends[1]);
        Self { viewpoint, axis, substep, crossing: None, has_floor_to_drop: false }
    }

    /// Whether the character is part-way through a triangle.
    pub(crate) const fn is_passing(&self) -> bool {
        self.crossing.is_some()
    }

    /// Whether a drop has a floor in reach, and has yet to sink into one by half its radius. After
    /// less, a falling lift could draw clear and catch the character again.
    pub(crate) fn is_about_to_drop(&self) -> bool {
        let Viewpoint { ends: [bottom, _], radius, .. } = self.viewpoint;
        let is_deep = |it: Crossing| (bottom - it.point).along_far(it.front) < radius / 2;
        self.has_floor_to_drop && !self.crossing_in_front().is_some_and(is_deep)
    }

    fn crossing_in_front(&self) -> Option<Crossing> {
        self.crossing.and_then(|((is_behind, ..), crossing)| (!is_behind).then_some(crossing))
    }

    /// Around all that [`survey`](Self::survey) can find.
    pub(super) fn aabb(&self) -> QuantizedAabb {
        let Viewpoint { ends: [bottom, top], radius, drop_reach, .. } = self.viewpoint;
        QuantizedAabb::of_line(bottom, top, radius.max(drop_reach))
    }

    /// Notes which of a set's triangles the character is passing through, or may drop through.
    pub(super) fn survey(&mut self, colliders: &ColliderSet<'_>, mask: u32) {
        let (geometry, transform) = (&colliders.parts.geometry, &colliders.transform);
        if !geometry.has_one_sided() {
            return;
        }
        let local = self.seen_from(transform);
        let Viewpoint { ends, radius, is_pushed_out, .. } = local.viewpoint;
        geometry.overlapping(&local.aabb(), |item| {
            let (collider, mut buffer) = (geometry.collider_of(item), None);
            if !(geometry.is_one_sided(collider) && colliders.has(collider, mask)) {
                return;
            }
            let Some(triangle) = geometry.triangle(item, &mut buffer) else { return };
            let Some(front) = triangle.front() else { return };
            let drop_reach = local.drop_reach(front);
            if triangle.faces_all_of(ends, radius.max(drop_reach)) {
                return;
            }
            let closest = Primitive::Triangle(triangle).closest_points(&local.axis);
            let is_in_front = triangle.has_in_front(&closest);
            self.has_floor_to_drop |= is_in_front && closest.distance < drop_reach;
            let rank = (!is_in_front, closest.distance, colliders.owner(collider).id, item);
            if closest.distance < radius
                && !(is_in_front && is_pushed_out)
                && self.crossing.is_none_or(|(other, _)| rank < other)
            {
                let point = transform.point_out(closest.contact.point);
                self.crossing = Some((rank, Crossing { point, front: transform.unit_out(front) }));
            }
        });
    }

    /// The same filter, for triangles in the local coordinates of `transform`.
    pub(super) fn seen_from(&self, transform: &Transform) -> Self {
        let Viewpoint { ends, up, .. } = self.viewpoint;
        let (ends, up) = (ends.map(|end| transform.point_in(end)), transform.unit_in(up));
        let crossing = self.crossing.map(|(rank, Crossing { point, front })| {
            (rank, Crossing { point: transform.point_in(point), front: transform.unit_in(front) })
        });
        let viewpoint = Viewpoint { ends, up, ..self.viewpoint };
        Self { viewpoint, axis: self.axis.seen_from(transform), crossing, ..*self }
    }

    pub(super) fn is_blocked_by(&self, triangle: &Triangle) -> bool {
        let Some(front) = triangle.front() else { return true };
        let Viewpoint { ends, radius, is_pushed_out, .. } = self.viewpoint;
        // A drop that has found its floor must land on the next.
        let drop_reach =
            if self.crossing_in_front().is_some() { 0 } else { self.drop_reach(front) };
        if triangle.faces_all_of(ends, radius.max(drop_reach)) {
            return true;
        }
        let closest = Primitive::Triangle(triangle).closest_points(&self.axis);
        if closest.distance < drop_reach || self.continues_crossing(front, &closest) {
            false
        } else if closest.distance < radius {
            is_pushed_out && triangle.has_in_front(&closest)
        } else {
            triangle.has_in_front(&closest) || self.is_step(front, &closest)
        }
    }

    fn is_floor(&self, front: Unit) -> bool {
        front.dot(self.viewpoint.up) > FLOOR
    }

    fn drop_reach(&self, front: Unit) -> i64 {
        if self.is_floor(front) { self.viewpoint.drop_reach } else { 0 }
    }

    /// A character that is part-way through a face would catch on the edge of its next triangle, so
    /// that one lets it through too.
    fn continues_crossing(&self, front: Unit, closest: &ClosestPoints) -> bool {
        self.crossing.is_some_and(|(_, crossing)| {
            let height = (closest.contact.point - crossing.point).along_far(crossing.front);
            front.dot(crossing.front) > SAME_FACE && height.abs() <= self.viewpoint.radius / 16
        })
    }

    fn is_step(&self, front: Unit, closest: &ClosestPoints) -> bool {
        let Viewpoint { ends: [bottom, _], up, step_top, .. } = self.viewpoint;
        let height = (closest.contact.point - bottom).along_far(up);
        self.is_floor(front) && step_top.is_some_and(|top| height <= top)
    }
}
