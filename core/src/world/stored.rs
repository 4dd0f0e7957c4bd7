//! A snapshot's hash and its stored form. Both are made of packed fields, so neither depends on
//! how a compiler has laid structs out.
//!
//! ```text
//! GAME  hash of the prefabs' schemas:u64  hash of the levels:u64
//! GLOB  the globals
//! OBJS  count:u32  then for each: id:u64  prefab:u64  record
//! COFF  count:u32  level collider:u32...
//! TRIG  count:u32  (trigger:u64  visitor:u64)...
//! BOND  count:u32  contact of a body...
//! ```
//!
//! A record holds the fields of `Head` and the built-in parts, and the first hash covers them. A
//! change to those, `Globals` or `Bond` needs a new format version and a reader for the old one. The
//! tests in `format_1` and `tests/golden` fail until it has both.

use alloc::vec::Vec;

use xxhash_rust::xxh3::Xxh3Default;

use super::contacts::Bond;
use super::snapshot::Globals;
use super::{Game, ObjectId, PrefabId, Snapshot};
use crate::FileError;
use crate::file::{Content, Format, Reader, Tag, Writer, put};

pub(super) const FORMAT: Format = Format { name: "snapshot", magic: *b"LKSSNAP\n", version: 1 };
const GAME: Tag = *b"GAME";
pub(super) const GLOBALS: Tag = *b"GLOB";
pub(super) const OBJECTS: Tag = *b"OBJS";
pub(super) const COLLIDERS_OFF: Tag = *b"COFF";
pub(super) const TOUCHES: Tag = *b"TRIG";
pub(super) const BONDS: Tag = *b"BOND";
const STATE_SECTIONS: [Tag; 5] = [GLOBALS, OBJECTS, COLLIDERS_OFF, TOUCHES, BONDS];

/// The most pairs of a trigger and a visitor that may touch at once.
pub(super) const MAX_TOUCHES: usize = 1 << 16;
/// The most contacts that bodies may have at once.
pub(super) const MAX_BONDS: usize = 1 << 16;
/// The most colliders of a level that may be off at once.
pub(super) const MAX_COLLIDERS_OFF: usize = 1 << 16;

/// Why a snapshot could not be loaded or restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes are not a whole, well-formed snapshot.
    #[error(transparent)]
    File(#[from] FileError),
    /// It is the state of another game.
    #[error("the snapshot is of a game with other {0}")]
    OtherGame(&'static str),
    /// A section that every snapshot has is not there.
    #[error("the snapshot lacks a section, or has one out of order")]
    MissingSection,
}

impl Game {
    /// A bound on the length of [`Snapshot::to_bytes`].
    pub fn max_snapshot_bytes(&self) -> usize {
        let framing = 1024;
        let bonds = if self.0.has_physics { MAX_BONDS * size_of::<Bond>() } else { 0 };
        self.0.max_state_bytes + MAX_TOUCHES * 16 + MAX_COLLIDERS_OFF * 4 + bonds + framing
    }
}

impl Snapshot {
    /// A hash of the whole state, the same on every machine.
    pub fn hash(&self) -> u64 {
        let (state, mut hasher) = (self.tidied(), Xxh3Default::new());
        for tag in STATE_SECTIONS {
            state.visit_section(tag, |bytes| hasher.update(bytes));
        }
        hasher.digest()
    }

    fn visit_section(&self, tag: Tag, mut visit: impl FnMut(&[u8])) {
        let count = |length: usize| (length as u32).to_le_bytes();
        match tag {
            GLOBALS => visit(bytemuck::bytes_of(&self.globals)),
            OBJECTS => {
                visit(&count(self.objects.entries.len()));
                for &entry in &self.objects.entries {
                    let kind = self.kind(entry);
                    visit(bytemuck::bytes_of(&[entry.id.raw(), kind.id.raw()]));
                    kind.schema.visit_packed(self.objects.record(entry), &mut visit);
                }
            }
            COLLIDERS_OFF => {
                visit(&count(self.colliders_off.len()));
                visit(bytemuck::cast_slice(&self.colliders_off));
            }
            BONDS => {
                visit(&count(self.bonds.len()));
                visit(bytemuck::cast_slice(&self.bonds));
            }
            _ => {
                visit(&count(self.touches.len()));
                visit(bytemuck::cast_slice(&self.touches));
            }
        }
    }

    /// The snapshot as a file or a message, which any machine can load.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (state, mut bytes) = (self.tidied(), Vec::new());
        let mut writer = Writer::new(&FORMAT, &mut bytes);
        writer.section(GAME, |bytes| put(bytes, self.game.full_fingerprint().stored_state()));
        for tag in STATE_SECTIONS {
            writer
                .section(tag, |bytes| state.visit_section(tag, |run| bytes.extend_from_slice(run)));
        }
        writer.finish();
        bytes
    }

    /// Loads a snapshot of a game with the same prefab schemas and levels; CONFIG and code may have
    /// changed. Any bytes are safe, to load and then to simulate.
    pub fn from_bytes(game: &Game, bytes: &[u8]) -> Result<Self, SnapshotError> {
        let mut reader = Reader::new(&FORMAT, bytes)?;
        let mut snapshot = Self::empty(game, 0);
        let mut expected = [GAME].into_iter().chain(STATE_SECTIONS);
        while let Some((tag, mut content)) = reader.section()? {
            if tag != GAME && !STATE_SECTIONS.contains(&tag) {
                continue;
            }
            if expected.next() != Some(tag) {
                return Err(SnapshotError::MissingSection);
            }
            match tag {
                GAME => check_game(game, content.take()?)?,
                GLOBALS => snapshot.read_globals(&mut content)?,
                OBJECTS => snapshot.read_objects(&mut content)?,
                COLLIDERS_OFF => {
                    snapshot.colliders_off = read_set(&mut content, MAX_COLLIDERS_OFF)?
                }
                BONDS => {
                    let limit = if game.0.has_physics { MAX_BONDS } else { 0 };
                    snapshot.bonds = read_set(&mut content, limit)?;
                }
                _ => snapshot.touches = read_set(&mut content, MAX_TOUCHES)?,
            }
            content.finish()?;
        }
        match expected.next() {
            Some(_) => Err(SnapshotError::MissingSection),
            None => Ok(snapshot),
        }
    }

    fn read_globals(&mut self, content: &mut Content) -> Result<(), FileError> {
        let globals: Globals = content.take()?;
        let levels = self.game.0.levels.len() as u32;
        if globals.level >= levels || globals.next_level > levels {
            return Err(content.malformed("the game has no such level"));
        }
        // So that whatever counts ticks can add to them without a check.
        if globals.tick >= 1 << 62 {
            return Err(content.malformed("the tick is out of range"));
        }
        if globals.bots & !globals.players != 0 {
            return Err(content.malformed("a bot is not among the players"));
        }
        self.globals = globals;
        Ok(())
    }

    fn read_objects(&mut self, content: &mut Content) -> Result<(), FileError> {
        let game = self.game.clone();
        let game = &*game.0;
        let mut probes = 0;
        for count in 0..content.take::<u32>()? {
            let id: ObjectId = content.take()?;
            let prefab = game.prefab_index(content.take::<PrefabId>()?);
            let prefab = prefab.ok_or(content.malformed("the game has no such prefab"))?;
            let kind = &game.prefabs[usize::from(prefab)];
            let packed = content.bytes(kind.schema.packed_size() as u64)?;
            if id.is_none() || self.objects.index_of(id).is_some() {
                return Err(content.malformed("an object id is zero or is used twice"));
            }
            if self.objects.stored_bytes + kind.stored_bytes() > game.max_state_bytes {
                return Err(content.malformed("the objects hold more than max_state_bytes"));
            }
            let (entry, taken) = self.objects.push(id, prefab, game);
            kind.schema.unpack(packed, self.objects.bytes_mut(entry, &(0..kind.record.len())));

            // Real ids are hashes and cost about one probe each. Chosen ones could cost thousands.
            probes += taken;
            if probes > 4096 + 32 * u64::from(count) {
                return Err(content.malformed("the object ids are not hashes"));
            }
            if self.character_of(entry).is_some_and(|character| character.id() != id.raw()) {
                return Err(content.malformed("a character does not have its object's id"));
            }
            let head = self.objects.head(entry);
            if !head.owner.is_none() && !self.has_player(head.owner) {
                return Err(content.malformed("an object's owner is not among the players"));
            }
            if let Some(index) = head.placement.checked_sub(1)
                && game.placements.get(index as usize).is_none_or(|placed| placed.prefab != prefab)
            {
                return Err(content.malformed("an object does not match its placement"));
            }
        }
        Ok(())
    }
}

pub(super) fn check_game(game: &Game, [prefabs, levels]: [u64; 2]) -> Result<(), SnapshotError> {
    match game.full_fingerprint().stored_state() {
        [ours, _] if ours != prefabs => Err(SnapshotError::OtherGame("prefabs or STATE schemas")),
        [_, ours] if ours != levels => Err(SnapshotError::OtherGame("levels")),
        _ => Ok(()),
    }
}

pub(super) fn read_set<T: bytemuck::Pod + Ord>(
    content: &mut Content,
    limit: usize,
) -> Result<Vec<T>, FileError> {
    let set: Vec<T> = content.list()?;
    if set.len() > limit || !set.is_sorted_by(|before, after| before < after) {
        return Err(content.malformed("a list is too long or out of order"));
    }
    Ok(set)
}
