//! Keeps the collision space in step with the state.
//!
//! The space is only a cache. Between ticks it is a function of the state, and after a restore it
//! is rebuilt from nothing.

use alloc::sync::Arc;

use super::object_index::Group;
use super::objects::Entry;
use super::snapshot::Snapshot;
use crate::collision::{Collider, Space};
use crate::schema::ObjectId;
use crate::world::game::{COLLIDER_OFF, ObjectHeader, TRIGGER_OFF};

pub(crate) fn rebuild_space(state: &Snapshot, space: &mut Space) {
    space.clear();
    space.move_trace().is_on = state.game.0.has_triggers;
    let level = &state.game.0.levels[state.level() as usize].level;
    // A clone writes a reference count that matches on other threads share, so avoid it.
    if !space.has_level(level) {
        space.set_level(level.clone());
    }
    space.set_disabled_level_colliders(&state.colliders_off);
    for &entry in state.objects.entries.iter().filter(|entry| !entry.is_deleted) {
        sync_object(state, entry, space);
    }
    sync_ignored_pairs(state, space);
}

/// Makes a space that mirrors `old` mirror `new`, by what differs. False if it must be rebuilt.
pub(crate) fn update_space(old: &Snapshot, new: &Snapshot, space: &mut Space) -> bool {
    let common = old.objects.common_entries(&new.objects);
    if common * 2 <= new.objects.entries.len()
        || new.objects.has_deleted()
        || old.level() != new.level()
        || !Arc::ptr_eq(&old.game.0, &new.game.0)
    {
        return false;
    }
    space.clear_transient();
    space.set_disabled_level_colliders(&new.colliders_off);
    old.objects.entries[common..].iter().for_each(|&entry| remove_from_space(old, entry, space));
    let changed = new.objects.changed_since(&old.objects).take_while(|&index| index < common);
    for index in changed.chain(common..new.objects.entries.len()) {
        sync_object(new, new.objects.entries[index], space);
    }
    sync_ignored_pairs(new, space);
    true
}

fn sync_ignored_pairs(state: &Snapshot, space: &mut Space) {
    let joints = &state.lists.joints;
    if !joints.is_empty() {
        let characters = state.objects.entries_of(Group::Characters);
        for slot in characters.flat_map(|entry| joints.attached(entry.id, 0)) {
            sync_ignored_pair(state, joints.all()[slot].record.ends(), space);
        }
    }
}

/// Tells the character controller whether the two collide. Bodies ask the state themselves.
pub(crate) fn sync_ignored_pair(state: &Snapshot, ends @ [a, b]: [ObjectId; 2], space: &mut Space) {
    let is_character = |id| {
        let entry = state.objects.index_of(id).map(|index| state.objects.entries[index]);
        entry.is_some_and(|entry| state.character_of(entry).is_some())
    };
    if is_character(a) || is_character(b) {
        space.set_pair_ignored(ends.map(ObjectId::raw), state.lists.joints.ignores(a, b));
    }
}

/// Puts an object's parts where the state says, without sweeping anything on the way.
pub(crate) fn sync_object(state: &Snapshot, entry: Entry, space: &mut Space) {
    if let Some(character) = state.character_of(entry) {
        character.sync(space);
    }
    if let Some(collider) = state.collider_of(entry) {
        let (header, id) = (state.objects.header(entry), entry.id.raw());
        match state.body_of(entry).filter(|_| header.part_flags & COLLIDER_OFF == 0) {
            Some((body, _)) => space.set_body_collider(id, collider, header.pose, body.mask()),
            None => sync_part(header, id, collider, COLLIDER_OFF, space),
        }
    }
    sync_trigger(state, entry, space);
}

#[inline]
pub(crate) fn sync_trigger(state: &Snapshot, entry: Entry, space: &mut Space) {
    if let Some(trigger) = &state.prefab_type(entry).parts.trigger {
        let id = state.trigger_id(entry);
        sync_part(state.objects.header(entry), id, trigger, TRIGGER_OFF, space);
    }
}

fn sync_part(header: &ObjectHeader, id: u64, part: &Collider, off: u8, space: &mut Space) {
    if header.part_flags & off == 0 {
        space.set_collider(id, part, header.pose);
    } else {
        space.remove_collider(id);
    }
}

pub(crate) fn remove_from_space(state: &Snapshot, entry: Entry, space: &mut Space) {
    let parts = &state.prefab_type(entry).parts;
    if parts.character.is_some() {
        space.remove_character(entry.id.raw());
    }
    if parts.collider.is_some() {
        space.remove_collider(entry.id.raw());
    }
    if parts.trigger.is_some() {
        space.remove_collider(state.trigger_id(entry));
    }
}
