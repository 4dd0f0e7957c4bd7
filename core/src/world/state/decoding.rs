//! Loads a stored snapshot, and refuses any that a tick could not safely go on from.

use alloc::vec::Vec;

use super::encoding::{
    COLLIDERS_OFF, CONTACTS, FORMAT, GAME, GLOBALS, MAX_COLLIDERS_OFF, MAX_CONTACTS,
    MAX_TRIGGER_PAIRS, OBJECTS, STATE_SECTIONS,
};
use super::snapshot::Snapshot;
use crate::FileError;
use crate::file::{Content, Reader};
use crate::schema::{ObjectId, PrefabId};
use crate::world::game::{Game, Globals};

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

impl Snapshot {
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
                GLOBALS => read_globals(&mut snapshot, &mut content)?,
                OBJECTS => read_objects(&mut snapshot, &mut content)?,
                COLLIDERS_OFF => {
                    snapshot.colliders_off = read_set(&mut content, MAX_COLLIDERS_OFF)?
                }
                CONTACTS => {
                    let limit = if game.0.has_physics { MAX_CONTACTS } else { 0 };
                    snapshot.contacts = read_set(&mut content, limit)?;
                }
                _ => snapshot.trigger_pairs = read_set(&mut content, MAX_TRIGGER_PAIRS)?,
            }
            content.finish()?;
        }
        match expected.next() {
            Some(_) => Err(SnapshotError::MissingSection),
            None => Ok(snapshot),
        }
    }
}

fn read_globals(state: &mut Snapshot, content: &mut Content) -> Result<(), FileError> {
    let globals: Globals = content.take()?;
    let levels = state.game.0.levels.len() as u32;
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
    state.globals = globals;
    Ok(())
}

fn read_objects(state: &mut Snapshot, content: &mut Content) -> Result<(), FileError> {
    let game = state.game.clone();
    let game = &*game.0;
    let mut probes = 0;
    for count in 0..content.take::<u32>()? {
        let id: ObjectId = content.take()?;
        let prefab = game.prefab_index(content.take::<PrefabId>()?);
        let prefab = prefab.ok_or(content.malformed("the game has no such prefab"))?;
        let kind = &game.prefabs[usize::from(prefab)];
        if id.is_none() || state.objects.index_of(id).is_some() {
            return Err(content.malformed("an object id is zero or is used twice"));
        }
        if state.objects.stored_bytes + kind.stored_bytes() > game.max_state_bytes {
            return Err(content.malformed("the objects hold more than max_state_bytes"));
        }
        let (entry, taken) = state.objects.push(id, prefab, game);
        kind.schema.read(content, state.objects.bytes_mut(entry, &(0..kind.record.len())))?;

        // Real ids are hashes and cost about one probe each. Chosen ones could cost thousands.
        probes += taken;
        if probes > 4096 + 32 * u64::from(count) {
            return Err(content.malformed("the object ids are not hashes"));
        }
        if state.character_of(entry).is_some_and(|character| character.id() != id.raw()) {
            return Err(content.malformed("a character does not have its object's id"));
        }
        let header = state.objects.header(entry);
        if !header.owner.is_none() && !state.has_player(header.owner) {
            return Err(content.malformed("an object's owner is not among the players"));
        }
        if let Some(index) = header.placement.checked_sub(1)
            && game.placements.get(index as usize).is_none_or(|placed| placed.prefab != prefab)
        {
            return Err(content.malformed("an object does not match its placement"));
        }
    }
    Ok(())
}

pub(crate) fn check_game(game: &Game, [prefabs, levels]: [u64; 2]) -> Result<(), SnapshotError> {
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
