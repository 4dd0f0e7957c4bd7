//! What the physics step, the triggers and the platforms may ask of a space: AABB overlaps, by id.
//!
//! The order of the results depends on the broad phase's history, so callers sort them.

use super::Space;
use crate::collision::broad_phase::QuantizedAabb;
use crate::collision::character_query::MoveTrace;
use crate::collision::narrow_phase::VerticalSegment;
use crate::collision::scene::{CharacterProxy, ColliderSet, KinematicCollider, Scene, Substep};

#[derive(Clone, Copy)]
pub(crate) struct BroadPhaseQuery<'a>(&'a Scene);

impl<'a> BroadPhaseQuery<'a> {
    /// Identifies the level and which of its colliders are on.
    pub(crate) const fn level_stamp(self) -> u64 {
        self.0.level_stamp
    }

    pub(crate) fn level(self) -> ColliderSet<'a> {
        self.0.level_colliders()
    }

    /// A moving collider or a trigger, before any pending move.
    pub(crate) fn collider(self, id: u64) -> Option<ColliderSet<'a>> {
        Some(self.0.kinematic_colliders(self.0.kinematics.slot(id)?, Substep::START))
    }

    #[inline]
    pub(crate) fn kinematic(self, id: u64) -> Option<&'a KinematicCollider> {
        self.0.kinematics.get(id)
    }

    pub(crate) fn collider_aabb(self, id: u64) -> Option<QuantizedAabb> {
        Some(self.0.kinematics.aabb(self.0.kinematics.slot(id)?))
    }

    /// Visits the moving colliders and the triggers whose AABBs overlap `aabb`.
    #[inline]
    pub(crate) fn colliders_in(self, aabb: &QuantizedAabb, mut visit: impl FnMut(u64)) {
        self.0.kinematics.overlapping(aabb, |slot| visit(self.0.kinematics.id(slot)));
    }

    /// The same for triggers alone.
    #[inline]
    pub(crate) fn triggers_in(self, aabb: &QuantizedAabb, mut visit: impl FnMut(u64)) {
        self.0.kinematics.overlapping(aabb, |slot| {
            if self.0.kinematics[slot].collider.is_trigger() {
                visit(self.0.kinematics.id(slot));
            }
        });
    }

    pub(crate) fn has_characters(self) -> bool {
        self.0.characters.len() > 0
    }

    pub(crate) fn character(self, id: u64) -> Option<&'a CharacterProxy> {
        Some(self.0.proxy(self.0.characters.slot(id)?))
    }

    /// Visits the characters on a layer in `mask` whose AABBs overlap `aabb`.
    #[inline]
    pub(crate) fn characters_in(
        self,
        aabb: &QuantizedAabb,
        mask: u32,
        mut visit: impl FnMut(u64, &CharacterProxy),
    ) {
        self.0.characters_near(aabb, mask, |slot| {
            visit(self.0.characters.id(slot), self.0.proxy(slot))
        });
    }

    /// Whether the AABB of another character, or of a collider that blocks the character in `slot`,
    /// overlaps `aabb`. `aabb` is only called if the space holds any such thing.
    #[inline(always)]
    pub(crate) fn has_moving_in(
        self,
        slot: usize,
        mask: u32,
        aabb: impl FnOnce() -> QuantizedAabb,
    ) -> bool {
        self.0.may_have_moving(mask) && self.0.has_moving_in(slot, mask, &aabb())
    }

    /// Whether another character, or the AABB of such a collider, may be within `reach` of `axis`.
    #[inline(always)]
    pub(crate) fn has_moving_near(
        self,
        slot: usize,
        mask: u32,
        &VerticalSegment { bottom, length }: &VerticalSegment,
        reach: i64,
    ) -> bool {
        // The copy is made only on the rare path, which keeps the caller's segment in registers.
        self.0.may_have_moving(mask)
            && self.0.has_moving_near(slot, mask, &VerticalSegment { bottom, length }, reach)
    }
}

impl Space {
    #[inline]
    pub(crate) const fn broad_phase(&self) -> BroadPhaseQuery<'_> {
        BroadPhaseQuery(&self.scene)
    }

    /// Lists a collider under another AABB, such as one that covers its whole path. The caller
    /// must put back what [`BroadPhaseQuery::collider_aabb`] gave.
    pub(crate) fn set_collider_aabb(&mut self, id: u64, aabb: QuantizedAabb) {
        if let Some(slot) = self.scene.kinematics.slot(id) {
            self.scene.kinematics.set_aabb(slot, aabb);
        }
    }

    /// The ids of the colliders that may have a move pending.
    pub(crate) fn moving_colliders(&self) -> &[u64] {
        &self.moving
    }

    /// The paths of the characters' latest moves.
    #[inline]
    pub(crate) const fn move_trace(&mut self) -> &mut MoveTrace {
        &mut self.scratch.trace
    }
}
