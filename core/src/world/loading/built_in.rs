//! The built-in parts of a converted object: added parts, and settings that follow the prefab.
//!
//! Settings are merged three ways, as text is: a field that still has the old prefab's starting value
//! takes the new prefab's, and any other was changed in play.

use alloc::collections::BTreeSet;
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use crate::character::Character;
use crate::schema::{AlignedBytes, FieldType};
use crate::world::game::{
    CHARACTER_LABEL, HITBOXES_LABEL, PREVIOUS_POSE_LABEL, PrefabType, RIDER_LABEL,
};
use crate::world::state::{Entry, Snapshot};

/// Built-in parts and fields that hold nothing that a game could miss. When Lockstride drops a field,
/// its path goes here.
const RETIRED: &[&str] = &[PREVIOUS_POSE_LABEL, RIDER_LABEL];

/// Whether a load may add or drop what is at `path` without a word.
pub(super) fn is_retired(path: &str) -> bool {
    // A hitbox's pose and switch mean nothing once the prefab has lost that hitbox.
    RETIRED.contains(&path) || path.starts_with(HITBOXES_LABEL) || path.contains(".reserved")
}

/// How a prefab's built-in parts differ from those that a file describes.
pub(super) struct ChangedSettings {
    /// Whether they have other fields or geometry, so that what derives from the settings is stale.
    is_stale: bool,
    /// The stored starting record, in the present layout.
    old_start: AlignedBytes,
    /// The path and the place of each field that starts with another value.
    pub(super) fields: Vec<(String, Range<usize>)>,
}

impl ChangedSettings {
    pub(super) fn new(is_stale: bool) -> Self {
        Self { is_stale, old_start: AlignedBytes::default(), fields: Vec::new() }
    }

    /// `old_start` is packed, and has been converted.
    pub(super) fn compare_starts(&mut self, kind: &PrefabType, old_start: &[u8]) {
        self.old_start = kind.record.clone();
        kind.schema.unpack(old_start, &mut self.old_start);
        // The first part is the header, which has no settings.
        for part in &kind.built_in_parts()[1..] {
            let FieldType::Struct(schema) = &part.kind else { continue };
            for field in schema.fields() {
                let start = part.offset + field.offset;
                let range = start..start + field.kind.size();
                if self.old_start[range.clone()] != kind.record[range.clone()] {
                    self.fields.push((format!("{}.{}", part.name, field.name), range));
                }
            }
        }
    }

    /// Adds the index of each field that has followed the prefab to `followed`.
    pub(super) fn apply(
        &self,
        state: &mut Snapshot,
        (entry, kind): (Entry, &PrefabType),
        followed: &mut BTreeSet<usize>,
    ) {
        let stored_character = state.character_of(entry).copied();
        let mut has_followed = false;
        for (index, (_, range)) in self.fields.iter().enumerate() {
            let bytes = state.objects.bytes_mut(entry, range);
            if *bytes == self.old_start[range.clone()] {
                bytes.copy_from_slice(&kind.record[range.clone()]);
                followed.insert(index);
                has_followed = true;
            }
        }
        if !has_followed && !self.is_stale {
            return;
        }
        // The setters work out what derives from the settings, such as inertia and a stance's height.
        if let (Some(character), Some(mut stored)) = (state.character_mut(entry), stored_character)
        {
            let merged = character.settings();
            // If play's changes and the prefab's do not go together, play's are kept.
            if merged != stored.settings() {
                _ = stored.set_settings(&merged);
            }
            *character = stored;
        }
        if let (Some(body), Some(part)) = (state.body_mut(entry), &kind.parts.body) {
            let merged = body.settings();
            let geometry = merged.check().and_then(|()| part.geometry_at(merged.scale));
            if geometry.and_then(|geometry| body.set_settings(&merged, &geometry)).is_err() {
                _ = body.set_settings(&part.settings, &part.geometry);
            }
        }
    }
}

/// Gives the object's character its id, and puts the parts that it has gained where it is.
pub(super) fn place_parts(state: &mut Snapshot, entry: Entry, added: &[String]) {
    let pose = state.objects.header(entry).pose;
    let is_added = |label: &str| added.iter().any(|part| part == label);
    if let Some(character) = state.character_mut(entry) {
        *character = Character::with_id(*character, entry.id.raw());
        if is_added(CHARACTER_LABEL) {
            character.teleport(pose.position);
        }
    }
    if let Some(offset) = state.prefab_type(entry).parts.previous_pose
        && is_added(PREVIOUS_POSE_LABEL)
    {
        *state.objects.part_mut(entry, offset) = pose;
    }
}
