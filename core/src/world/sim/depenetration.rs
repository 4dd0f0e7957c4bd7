//! Which characters need depenetration, and which bodies must wake, when something is put somewhere.
//!
//! A marked character that does not move in the rest of the tick is pushed clear at its end.

use super::change::Change;
use super::context::Sim;
use super::paths::MoveKind;
use crate::body::SPECULATIVE_DISTANCE;
use crate::math::units::{METRE, Point};
use crate::schema::ObjectId;
use crate::world::game::NEEDS_DEPENETRATION;
use crate::world::state::{Entry, Group, sync_trigger};

/// A character this near a collider may be standing on it.
const NEARBY: i64 = METRE / 64;

impl Sim<'_> {
    /// For a character that may be inside something.
    pub(crate) fn mark_for_depenetration(&mut self, entry: Entry) {
        if self.prefab_type(entry).parts.character.is_some() {
            self.state.objects.header_mut(entry).part_flags |= NEEDS_DEPENETRATION;
            if !core::mem::replace(&mut self.scratch.needs_depenetration, true) {
                self.scratch.changes.push(Change::MarkedForDepenetration);
            }
        }
    }

    /// For a change to the level.
    pub(crate) fn disturb_all(&mut self) {
        for index in 0..self.objects.entries.len() {
            let entry = self.objects.entries[index];
            self.mark_for_depenetration(entry);
            if let Some(body) = self.state.body_mut(entry) {
                body.wake();
            }
        }
    }

    /// For a collider that has appeared, or is about to vanish from under those who stand on it.
    pub(super) fn disturb_around(&mut self, collider: Entry) {
        if self.game.has_physics {
            self.wake_around(collider);
        }
        if self.prefab_type(collider).parts.collider.is_none() {
            return;
        }
        let mut near = core::mem::take(&mut self.scratch.nearby);
        near.clear();
        let broad_phase = self.space.broad_phase();
        if let Some(aabb) = broad_phase.collider_aabb(collider.id.raw()) {
            let aabb = aabb.grown(Point::splat(NEARBY));
            broad_phase.characters_in(&aabb, u32::MAX, |id, _| near.push(id));
        }
        for &id in &near {
            if let Some(entry) = self.find_live(ObjectId::from_raw(id)) {
                self.mark_for_depenetration(entry);
            }
        }
        self.scratch.nearby = near;
    }

    pub(crate) fn depenetrate_characters(&mut self) {
        self.flush_collider_moves();
        if !core::mem::take(&mut self.scratch.needs_depenetration) {
            return;
        }
        for place in 0..self.objects.group(Group::Characters).len() {
            let entry = self.objects.entries[self.objects.group(Group::Characters)[place] as usize];
            if self.objects.header(entry).part_flags & NEEDS_DEPENETRATION != 0 && !entry.is_deleted
            {
                self.state.objects.header_mut(entry).part_flags &= !NEEDS_DEPENETRATION;
                if let Some(character) = self.state.character_mut(entry) {
                    character.settle(self.space);
                }
                self.follow_warped_character(entry);
                sync_trigger(self.state, entry, self.space);
            }
        }
    }

    /// For a character that has got somewhere by neither a move nor a ride.
    pub(super) fn follow_warped_character(&mut self, entry: Entry) {
        let before = self.objects.header(entry).pose;
        self.state.follow_character(entry);
        self.track(entry, MoveKind::Teleported, &before);
    }

    /// For an object that has appeared, or is about to vanish or be put elsewhere: wakes the bodies
    /// that it holds up or lands in.
    #[inline(never)]
    fn wake_around(&mut self, entry: Entry) {
        let (state, id) = (&mut *self.state, entry.id);
        let parts = &self.game.prefabs[usize::from(entry.prefab)].parts;
        state.wake_jointed(entry);
        if let Some(previous_pose) = parts.previous_pose {
            *state.objects.part_mut(entry, previous_pose) = state.objects.header(entry).pose;
        }
        let is_solid = parts.collider.is_some() || parts.character.is_some();
        if is_solid && state.objects.header(entry).is_new == 0 {
            let partners = &mut self.scratch.nearby;
            partners.clear();
            partners.extend(state.contacts.of(id).filter_map(|it| Some(it.partner_of(id)?.raw())));
            partners.iter().for_each(|&other| state.wake(ObjectId::from_raw(other)));
        }
        state.contacts.disturb(id);
        let broad_phase = self.space.broad_phase();
        if let Some(aabb) = broad_phase.collider_aabb(id.raw()).filter(|_| parts.collider.is_some())
        {
            let aabb = aabb.grown(Point::splat(SPECULATIVE_DISTANCE));
            broad_phase.colliders_in(&aabb, |id| state.wake(ObjectId::from_raw(id)));
        }
    }
}
