//! Keeps the collision space in step with the state.
//!
//! The space is only a cache. Between ticks it is a function of the state, and after a restore it
//! is rebuilt from nothing.

use super::objects::Entry;
use super::{ObjectId, Snapshot};
use crate::collision::{Collider, ColliderId, Space};

/// Bits of `Head::part_flags`.
pub(super) const COLLIDER_OFF: u8 = 1;
pub(super) const TRIGGER_OFF: u8 = 2;
/// Its character has been put somewhere, or something has appeared on it, since it last moved.
pub(super) const UNSETTLED: u8 = 4;

impl Snapshot {
    /// The object that a query has hit. `None` for the level.
    pub fn object_of(&self, collider: ColliderId) -> Option<ObjectId> {
        match collider {
            ColliderId::Moving(id) | ColliderId::Character(id) => Some(self.owner_of_part(id)?.id),
            ColliderId::Level(_) => None,
        }
    }

    pub(super) fn owner_of_part(&self, id: u64) -> Option<Entry> {
        self.find(ObjectId::from_raw(id)).or_else(|| self.find(ObjectId::from_raw(!id)))
    }

    /// An object's parts go under its own id, except for a trigger beside a solid collider.
    pub(super) fn trigger_id(&self, entry: Entry) -> u64 {
        if self.kind(entry).parts.collider.is_some() { !entry.id.raw() } else { entry.id.raw() }
    }

    pub(super) fn mirror(&self, space: &mut Space) {
        space.clear();
        space.scratch.trace.is_on = self.game.0.has_triggers;
        let level = &self.game.0.levels[self.level() as usize].level;
        // Matches on other threads share the count that a clone writes.
        if !space.has_level(level) {
            space.set_level(level.clone());
        }
        space.set_disabled_level_colliders(&self.colliders_off);
        for &entry in self.objects.entries.iter().filter(|entry| !entry.is_deleted) {
            self.mirror_object(entry, space);
        }
    }

    /// Puts an object's parts where the state says, without sweeping anything on the way.
    pub(super) fn mirror_object(&self, entry: Entry, space: &mut Space) {
        if let Some(character) = self.character_of(entry) {
            character.sync(space);
        }
        if let Some(collider) = &self.kind(entry).parts.collider {
            self.mirror_part(entry, entry.id.raw(), collider, COLLIDER_OFF, space);
        }
        self.mirror_trigger(entry, space);
    }

    #[inline]
    pub(super) fn mirror_trigger(&self, entry: Entry, space: &mut Space) {
        if let Some(trigger) = &self.kind(entry).parts.trigger {
            self.mirror_part(entry, self.trigger_id(entry), trigger, TRIGGER_OFF, space);
        }
    }

    fn mirror_part(&self, entry: Entry, id: u64, part: &Collider, bit: u8, space: &mut Space) {
        let head = self.objects.head(entry);
        if head.part_flags & bit == 0 {
            space.set_collider(id, part, head.pose);
        } else {
            space.remove_collider(id);
        }
    }

    pub(super) fn unmirror_object(&self, entry: Entry, space: &mut Space) {
        let parts = &self.kind(entry).parts;
        if parts.character.is_some() {
            space.remove_character(entry.id.raw());
        }
        if parts.collider.is_some() {
            space.remove_collider(entry.id.raw());
        }
        if parts.trigger.is_some() {
            space.remove_collider(self.trigger_id(entry));
        }
    }
}
