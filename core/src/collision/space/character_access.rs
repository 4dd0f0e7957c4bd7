//! What the character controller may ask of a space, and tell it.

use alloc::vec::Vec;

use super::{Scratch, Space};
use crate::collision::broad_phase::QuantizedAabb;
use crate::collision::character_query::{
    Candidates, CharacterQuery, LevelTriangles, MoveKey, MoveTrace, QueryVolume, Requester,
};
use crate::collision::scene::{CharacterProxy, Hit, Owner};
use crate::math::units::{Point, Unit};
use crate::math::{Transform, Vec3};

/// Room in the cache of unpacked triangles: several times what a character touches at once.
const TRIANGLES_PER_CHARACTER: usize = 32;

/// Where a move records what it met and where it went.
pub(crate) struct MoveOutput<'a> {
    pub(crate) hits: &'a mut Vec<Hit>,
    pub(crate) trace: &'a mut MoveTrace,
}

impl Space {
    /// Identifies the level and which of its colliders are on. Never zero.
    #[inline(always)]
    pub(crate) const fn level_stamp(&self) -> u64 {
        self.scene.level_stamp
    }

    /// Whether the level is kept unpacked, and has no one-sided collider.
    #[inline(always)]
    pub(crate) fn has_plain_level(&self) -> bool {
        let geometry = &self.scene.level.0.geometry;
        geometry.is_unpacked() && !geometry.has_one_sided()
    }

    /// False only if no collider is one-sided.
    #[inline(always)]
    pub(crate) fn may_have_one_sided(&self) -> bool {
        self.scene.had_one_sided_kinematic | self.scene.level.0.geometry.has_one_sided()
    }

    /// The id of every character, in no particular order.
    pub(crate) fn character_ids(&self) -> impl Iterator<Item = u64> {
        (0..self.scene.characters.len()).map(|slot| self.scene.characters.id(slot))
    }

    /// The surface velocity of a character's ground, if that is a running conveyor.
    pub(crate) fn surface_velocity_under(&self, id: u64, up: Unit, ground: Owner) -> Option<Vec3> {
        let proxy = self.scene.proxy(self.scene.characters.slot(id)?);
        self.scene.surface_velocity_under(proxy, up, ground)
    }

    /// A character's slot, which is valid until a character is removed. Quickest when characters
    /// are asked for in the order of their slots.
    #[inline(always)]
    pub(crate) fn character_slot(&mut self, id: u64) -> Option<usize> {
        self.scene.characters.slot_in_sequence(id)
    }

    /// Adds or replaces a character's proxy, and returns its slot.
    #[inline(always)]
    pub(crate) fn set_character(&mut self, id: u64, proxy: CharacterProxy) -> usize {
        let slot = self.scene.set_character(id, proxy);
        self.prepare_for_characters();
        slot
    }

    /// Fits the cache of unpacked triangles to the level and to the number of characters.
    #[inline(always)]
    pub(super) fn prepare_for_characters(&mut self) {
        let count = self.scene.characters.len();
        if count > 0 {
            self.scratch.unpacked.prepare(&self.scene.level.0, TRIANGLES_PER_CHARACTER * count);
        }
    }

    #[inline(always)]
    pub(crate) fn move_character(&mut self, slot: usize, proxy: CharacterProxy) {
        self.scene.move_character(slot, proxy);
    }

    /// Prefetches the triangle cache of a character that will move soon after this one.
    #[inline(always)]
    pub(crate) fn prefetch_after(&self, slot: usize) {
        self.scratch.triangle_caches.prefetch_after(slot);
    }

    /// The queries for one move, in the frame of `transform` if there is one.
    #[inline(always)]
    pub(crate) fn character_query<'a>(
        &'a mut self,
        slot: usize,
        proxy: &'a CharacterProxy,
        transform: Option<&'a Transform>,
    ) -> (CharacterQuery<'a>, MoveOutput<'a>) {
        let Scratch { candidates, triangle_caches, unpacked, hits, trace, .. } = &mut self.scratch;
        let query = CharacterQuery::new(
            &self.scene,
            candidates,
            (triangle_caches, unpacked),
            (slot, proxy),
            transform,
        );
        (query, MoveOutput { hits, trace })
    }

    /// For the fast path: selects the level's triangles in `volume` for a character that is moving
    /// by `travel`. `None` if one of the level's spheres or capsules is near too.
    #[inline(always)]
    pub(crate) fn select(
        &mut self,
        slot: usize,
        mask: u32,
        volume: &QueryVolume,
        travel: &Point,
    ) -> Option<(&mut Candidates, LevelTriangles<'_>)> {
        let Scratch { candidates: [candidates, _], triangle_caches, unpacked, .. } =
            &mut self.scratch;
        candidates.clear();
        let requester = Requester { scene: &self.scene, slot, mask, travel: Some(travel) };
        let has_capsules = triangle_caches.select(requester, volume, candidates.for_selection());
        (!has_capsules)
            .then(|| (candidates, LevelTriangles::new(&self.scene.level.0.geometry, unpacked)))
    }

    /// The hits of the latest move.
    #[inline(always)]
    pub(crate) fn move_hits(&self) -> &[Hit] {
        &self.scratch.hits
    }

    #[inline(always)]
    pub(crate) fn clear_move_hits(&mut self) {
        self.scratch.hits.clear();
    }

    /// If this move is known to be blocked, and nothing that moves has come near since, reports its
    /// hits again and returns its flags.
    #[inline]
    pub(crate) fn repeat_blocked_move(
        &mut self,
        slot: usize,
        mask: u32,
        key: MoveKey<'_>,
    ) -> Option<u8> {
        let known = self.scratch.blocked_moves.get(slot, key)?;
        if self.may_meet_moving(slot, mask, &known.searched) {
            return None;
        }
        self.scratch.hits.extend_from_slice(&known.hits);
        Some(known.flags)
    }

    /// Caches the latest move, which changed nothing, unless something that moves is in `searched`.
    #[inline]
    pub(crate) fn cache_blocked_move(
        &mut self,
        (slot, mask): (usize, u32),
        key: MoveKey<'_>,
        searched: QuantizedAabb,
        flags: u8,
    ) {
        if !self.may_meet_moving(slot, mask, &searched) {
            self.scratch.blocked_moves.insert(slot, key, searched, flags, &self.scratch.hits);
        }
    }

    /// A character with a lead meets bodies away from their AABBs, so it always may.
    #[inline]
    fn may_meet_moving(&self, slot: usize, mask: u32, region: &QuantizedAabb) -> bool {
        self.scene.has_moving_in(slot, mask, region)
            || self.scene.body_lag.lead_of(self.scene.characters.id(slot)) != Point::ZERO
    }

    /// Reusable memory for the characters that platforms affect: each id, with that of whatever
    /// carries or pushes the character.
    pub(crate) const fn carry_queue(&mut self) -> &mut Vec<(u64, Option<u64>)> {
        &mut self.scratch.queue
    }

    /// Replaces `triggers` with the ids of those that a character overlaps, in order.
    pub(crate) fn triggers_touching(
        &self,
        id: u64,
        proxy: &CharacterProxy,
        triggers: &mut Vec<u64>,
    ) {
        self.scene.triggers_touching(id, proxy, triggers);
    }
}
