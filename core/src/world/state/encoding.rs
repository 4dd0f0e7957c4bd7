//! A snapshot's hash and its stored form. Both are made of packed fields, so neither depends on
//! how a compiler has laid structs out.
//!
//! ```text
//! GAME  hash of the prefabs' schemas:u64  hash of the levels:u64
//! DESC  the game's manifest, with the prefabs that have objects
//! LEVS  the manifest of its levels
//! SHAP  the shapes of those prefabs, for a viewer
//! SEAT  the roster, if a session has kept one
//! GLOB  the globals
//! OBJS  count:u32  then for each: id:u64  prefab:u64  record
//! COFF  count:u32  level collider:u32...
//! TRIG  count:u32  (trigger:u64  visitor:u64)...
//! BOND  count:u32  contact of a body...
//! ....  record...  for each of the world's lists that is not empty, under its own tag
//! ```
//!
//! A *bare* snapshot lacks `DESC`, `LEVS`, `SHAP` and `SEAT`, as all of version 1 do. That form goes
//! to another machine of the same game, and into a replay, which describes its game once.
//!
//! `PersistentContact` is the one struct that no manifest describes, so its layout cannot change.

use alloc::{vec, vec::Vec};

use xxhash_rust::xxh3::Xxh3Default;

use super::contacts::PersistentContact;
use super::roster::{ROSTER, Roster};
use super::snapshot::Snapshot;
use crate::file::{Format, Tag, Writer, put};
use crate::schema::ObjectId;
use crate::world::game::{
    Game, GameManifest, LISTS, LevelManifest, MAX_PAST_POSES, ObjectHeader, PastPose,
};

pub(crate) const FORMAT: Format = Format { name: "snapshot", magic: *b"LKSSNAP\n", version: 2 };
pub(crate) const GAME: Tag = *b"GAME";
pub(super) const DESCRIPTION: Tag = *b"DESC";
pub(super) const LEVELS: Tag = *b"LEVS";
pub(crate) const SHAPES: Tag = *b"SHAP";
pub(super) const GLOBALS: Tag = *b"GLOB";
pub(super) const OBJECTS: Tag = *b"OBJS";
pub(super) const COLLIDERS_OFF: Tag = *b"COFF";
pub(super) const TRIGGER_PAIRS: Tag = *b"TRIG";
pub(super) const CONTACTS: Tag = *b"BOND";
pub(super) const STATE_SECTIONS: [Tag; 5] =
    [GLOBALS, OBJECTS, COLLIDERS_OFF, TRIGGER_PAIRS, CONTACTS];

/// The most pairs of a trigger and a visitor that may touch at once.
pub(crate) const MAX_TRIGGER_PAIRS: usize = 1 << 16;
/// The most contacts that a state keeps. Any more are solved, and then forgotten.
pub(crate) const MAX_CONTACTS: usize = 1 << 18;
/// The most colliders of a level that may be off at once.
pub(crate) const MAX_COLLIDERS_OFF: usize = 1 << 16;

impl Game {
    /// A bound on the length of [`Snapshot::to_bytes`].
    pub fn max_snapshot_bytes(&self) -> usize {
        let mut description = Vec::new();
        GameManifest::of(self).write(&mut description);
        self.write_shapes(|_| true, &mut description);
        let levels =
            LevelManifest::max_bytes(&self.0.all_levels(), MAX_COLLIDERS_OFF + MAX_CONTACTS);
        let objects = self.0.max_state_bytes / size_of::<ObjectHeader>();
        self.max_bare_snapshot_bytes()
            + description.len()
            + levels
            + Roster::MAX_BYTES
            + objects * size_of::<ObjectId>()
    }

    pub(crate) fn max_bare_snapshot_bytes(&self) -> usize {
        let framing = 1024;
        let contacts =
            if self.0.has_physics { MAX_CONTACTS * size_of::<PersistentContact>() } else { 0 };
        let sets = MAX_TRIGGER_PAIRS * 16 + MAX_COLLIDERS_OFF * 4;
        let history = if self.has_rewind() { MAX_PAST_POSES * size_of::<PastPose>() } else { 0 };
        self.0.max_state_bytes + sets + contacts + history + framing
    }
}

impl Snapshot {
    /// A hash of the whole state, the same on every machine.
    pub fn hash(&self) -> u64 {
        let (state, mut hasher) = (self.cleaned(), Xxh3Default::new());
        for tag in STATE_SECTIONS {
            visit_section(&state, tag, |bytes| hasher.update(bytes));
        }
        for (tag, records) in state.filled_lists() {
            hasher.update(&tag);
            hasher.update(records);
        }
        hasher.digest()
    }

    /// The snapshot as a file or a message, which any machine and any later version of the game can
    /// load. It describes the fields that it holds. A session's also knows who owns each seat, and
    /// holds nothing secret of theirs.
    pub fn to_bytes(&self) -> Vec<u8> {
        let state = self.cleaned();
        let mut is_used = vec![false; self.game.0.prefabs.len()];
        state.objects.entries.iter().for_each(|entry| is_used[usize::from(entry.prefab)] = true);
        let game = GameManifest::of_prefabs(&self.game, |index| is_used[index]);
        let colliders = level_colliders_in(&state);
        let levels = self.game.0.all_levels();
        let levels = LevelManifest::of(&levels, self.level() as usize, colliders.into_iter(), true);
        let levels = LevelManifest { adrift: state.adrift(), ..levels };
        state.encode(|writer| {
            writer.section(DESCRIPTION, |bytes| game.write(bytes));
            writer.section(LEVELS, |bytes| levels.write(bytes));
            writer.section(SHAPES, |bytes| self.game.write_shapes(|index| is_used[index], bytes));
            if !self.roster.is_empty() {
                writer.section(ROSTER, |bytes| self.roster.write(bytes));
            }
        })
    }

    /// Without the description, for a reader that has the same game or its manifest.
    pub(crate) fn to_bare_bytes(&self) -> Vec<u8> {
        self.cleaned().encode(|_| {})
    }

    fn encode(&self, describe: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&FORMAT, &mut bytes);
        writer.section(GAME, |bytes| put(bytes, self.game.full_fingerprint().stored_state()));
        describe(&mut writer);
        for tag in STATE_SECTIONS {
            writer
                .section(tag, |bytes| visit_section(self, tag, |run| bytes.extend_from_slice(run)));
        }
        for (tag, records) in self.filled_lists() {
            writer.section(tag, |bytes| bytes.extend_from_slice(records));
        }
        writer.finish();
        bytes
    }

    pub(super) fn filled_lists(&self) -> impl Iterator<Item = (Tag, &[u8])> {
        let lists = LISTS.iter().map(|list| (list.tag, (list.get)(&self.lists).bytes()));
        lists.filter(|(_, records)| !records.is_empty())
    }
}

/// The indices of the level's colliders that a state refers to, in order.
fn level_colliders_in(Snapshot { colliders_off: off, contacts, .. }: &Snapshot) -> Vec<u32> {
    let touched = contacts.iter().filter(|it| it.key.other.is_none()).map(|it| it.key.part as u32);
    let mut indices: Vec<u32> = off.iter().copied().chain(touched).collect();
    indices.sort_unstable();
    indices.dedup();
    indices
}

fn visit_section(state: &Snapshot, tag: Tag, mut visit: impl FnMut(&[u8])) {
    let count = |length: usize| (length as u32).to_le_bytes();
    match tag {
        GLOBALS => visit(bytemuck::bytes_of(&state.globals)),
        OBJECTS => {
            visit(&count(state.objects.entries.len()));
            for &entry in &state.objects.entries {
                let kind = state.prefab_type(entry);
                visit(bytemuck::bytes_of(&[entry.id.raw(), kind.id.raw()]));
                kind.schema.visit_packed(state.objects.record(entry), &mut visit);
            }
        }
        COLLIDERS_OFF => {
            visit(&count(state.colliders_off.len()));
            visit(bytemuck::cast_slice(&state.colliders_off));
        }
        CONTACTS => {
            visit(&count(state.contacts.len()));
            state.contacts.iter().for_each(|contact| visit(bytemuck::bytes_of(contact)));
        }
        TRIGGER_PAIRS => {
            visit(&count(state.trigger_pairs.len()));
            visit(bytemuck::cast_slice(&state.trigger_pairs));
        }
        _ => {}
    }
}
