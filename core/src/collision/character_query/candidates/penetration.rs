//! The penetration test: which candidate an upright capsule is deepest in.

use super::{Candidates, Handle, ROUNDING};

use crate::collision::character_query::level_triangles::TriangleSource;
use crate::collision::narrow_phase::{ClosestPoints, Contact, LazyClosestPoints, VerticalSegment};

/// A primitive that is within the character's radius and skin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Penetration {
    pub(crate) handle: Handle,
    /// From the capsule's axis, in 2^-24 m.
    pub(crate) distance: i64,
    pub(crate) contact: Contact,
}

impl Penetration {
    pub(crate) const fn closest_points(&self) -> ClosestPoints {
        ClosestPoints { distance: self.distance, contact: self.contact }
    }
}

impl Candidates {
    /// Whether the last sphere drop has already narrowed down what could touch this axis.
    #[inline(always)]
    pub(crate) fn can_reuse_drop(&self, axis: &VerticalSegment, reach: i64) -> bool {
        self.last_drop.is_some_and(|(dropped, radius)| {
            dropped.bottom == axis.bottom
                && axis.length <= dropped.length
                && reach <= radius - ROUNDING
        })
    }

    /// The primitive nearest to the axis, if any is nearer than `reach`.
    #[inline(always)]
    pub(crate) fn deepest_penetration(
        &self,
        level: &mut impl TriangleSource,
        axis: &VerticalSegment,
        reach: i64,
    ) -> Option<Penetration> {
        let triangles =
            if self.can_reuse_drop(axis, reach) { &self.uncleared } else { &self.handles };
        if triangles.is_empty() && self.capsules.is_empty() {
            return None;
        }
        self.deepest_of(triangles, level, axis, reach)
    }

    /// Whether nothing is nearer than `reach`. Only for when nothing but the level's triangles was
    /// selected.
    #[inline(always)]
    pub(crate) fn is_clear(
        &self,
        level: &mut impl TriangleSource,
        axis: &VerticalSegment,
        reach: i64,
    ) -> bool {
        let triangles =
            if self.can_reuse_drop(axis, reach) { &self.uncleared } else { &self.handles };
        triangles.is_empty() || are_all_beyond(triangles, level, *axis, reach)
    }

    fn deepest_of(
        &self,
        triangles: &[Handle],
        level: &mut impl TriangleSource,
        axis: &VerticalSegment,
        reach: i64,
    ) -> Option<Penetration> {
        let mut best: Option<(Handle, LazyClosestPoints)> = None;
        let mut offer = |handle: Handle, new: LazyClosestPoints| {
            if best.is_none_or(|(other, old)| (new.distance, handle) < (old.distance, other)) {
                best = Some((handle, new));
            }
        };
        let mut narrowed = reach;
        for &handle in triangles {
            if let Some(closest) =
                level.triangle(&self.copies, handle).distance_within(axis, narrowed)
            {
                narrowed = narrowed.min(closest.distance.max(0) + ROUNDING);
                offer(handle, closest);
            }
        }
        for (handle, capsule) in (Handle::FIRST_CAPSULE..).zip(&self.capsules) {
            if let Some(closest) = capsule.distance_within(axis, reach) {
                offer(Handle(handle), closest);
            }
        }
        best.map(|(handle, closest)| {
            let ClosestPoints { distance, contact } = closest.closest_points();
            Penetration { handle, distance, contact }
        })
    }
}

#[inline(never)]
fn are_all_beyond(
    triangles: &[Handle],
    level: &mut impl TriangleSource,
    axis: VerticalSegment,
    reach: i64,
) -> bool {
    triangles.iter().all(|&handle| level.of_level(handle).distance_within(&axis, reach).is_none())
}
