//! Decodes packed state of the game's own layout, and refuses any that a tick could not safely go on
//! from. `world/loading` converts the state of other layouts first.

use alloc::{boxed::Box, string::String, vec::Vec};

use super::encoding::{MAX_COLLIDERS_OFF, MAX_CONTACTS, MAX_TRIGGER_PAIRS};
use super::objects::Entry;
use super::sections::Sections;
use super::snapshot::Snapshot;
use crate::FileError;
use crate::file::Content;
use crate::schema::{ObjectId, PrefabId};
use crate::world::game::{Game, Globals, LISTS, ListType, TickError};

/// Why a snapshot could not be loaded or restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes are not a whole, well-formed snapshot.
    #[error(transparent)]
    File(#[from] FileError),
    /// It is the state of another game, and cannot be converted.
    #[error("the snapshot is of a game with other {0}")]
    OtherGame(&'static str),
    /// A section that every snapshot has is not there.
    #[error("the snapshot lacks a section, or has one out of order")]
    MissingSection,
    /// It is of format 1, which holds no names, and the game has changed since.
    #[error(
        "the snapshot is of a game with other {0}, and has format 1, which holds no names: load it \
         in the version of the game that wrote it, and store it again to convert it"
    )]
    Format1(&'static str),
    /// The game has no place for something that it holds, and no
    /// [`Migration`](crate::world::Migration) for that. Each sentence names one such thing.
    #[error("loading would lose data: {}", .0.join("; "))]
    DataLoss(Vec<String>),
    /// A migration failed, or the converted objects do not fit in the world.
    #[error("converting the snapshot failed in {}: {}", .0.place, .0.cause)]
    Conversion(Box<TickError>),
}

impl Snapshot {
    /// Loads a snapshot of exactly this game, with no conversion.
    pub(crate) fn from_bare_bytes(game: &Game, bytes: &[u8]) -> Result<Self, SnapshotError> {
        let sections = Sections::read(bytes)?;
        check_game(game, sections.game_hashes)?;
        Ok(Self::decode(game, &sections)?)
    }

    /// The caller has made sure that the records have the game's schemas.
    pub(crate) fn decode(game: &Game, sections: &Sections) -> Result<Self, FileError> {
        let mut contents = sections.state.clone();
        let [globals, objects, colliders_off, trigger_pairs, contacts] = &mut contents;
        let mut decoder = Decoder::new(game, globals)?;
        for _ in 0..objects.take::<u32>()? {
            let (id, prefab) = (objects.take()?, objects.take()?);
            let entry = decoder.push(id, prefab, objects)?;
            decoder.check(entry).map_err(|cause| objects.malformed(cause))?;
        }
        for list in LISTS {
            if let Some(mut content) = sections.optional(list.tag) {
                decoder.set_list(list, &mut content)?;
            }
        }
        let mut state = decoder.state;
        state.check_lists()?;
        state.build_scaled_bodies();
        state.colliders_off = read_set(colliders_off, MAX_COLLIDERS_OFF)?;
        state.trigger_pairs = read_set(trigger_pairs, MAX_TRIGGER_PAIRS)?;
        let max_contacts = if game.0.has_physics { MAX_CONTACTS } else { 0 };
        state.contacts = read_set(contacts, max_contacts)?.into();
        contents.iter().try_for_each(Content::finish)?;
        Ok(state)
    }
}

/// A snapshot that is being filled from bytes that cannot be trusted.
pub(crate) struct Decoder {
    pub(crate) state: Snapshot,
    game: Game,
    probes: u64,
}

impl Decoder {
    /// Starts with the globals in `content`.
    pub(crate) fn new(game: &Game, content: &mut Content) -> Result<Self, FileError> {
        let globals: Globals = content.take()?;
        let levels = game.0.levels.len() as u32;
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
        let mut state = Snapshot::empty(game, 0);
        state.globals = globals;
        Ok(Self { state, game: game.clone(), probes: 0 })
    }

    /// Adds the object whose record is next in `content`. [`check`](Self::check) it afterwards.
    pub(crate) fn push(
        &mut self,
        id: ObjectId,
        prefab: PrefabId,
        content: &mut Content,
    ) -> Result<Entry, FileError> {
        let (game, objects) = (&*self.game.0, &mut self.state.objects);
        let prefab =
            game.prefab_index(prefab).ok_or(content.malformed("the game has no such prefab"))?;
        let kind = &game.prefabs[usize::from(prefab)];
        if id.is_none() || objects.index_of(id).is_some() {
            return Err(content.malformed("an object id is zero or is used twice"));
        }
        if objects.stored_bytes + kind.stored_bytes() > game.max_state_bytes {
            return Err(content.malformed("the objects hold more than max_state_bytes"));
        }
        let (entry, taken) = objects.push(id, prefab, game);
        kind.schema.read(content, objects.bytes_mut(entry, &(0..kind.record.len())))?;

        // Real ids are hashes and cost about one probe each. Chosen ones could cost thousands.
        self.probes += taken;
        if self.probes > 4096 + 32 * objects.entries.len() as u64 {
            return Err(content.malformed("the object ids are not hashes"));
        }
        Ok(entry)
    }

    pub(crate) fn check(&self, entry: Entry) -> Result<(), &'static str> {
        let (state, placements) = (&self.state, &self.game.0.placements);
        if state.character_of(entry).is_some_and(|character| character.id() != entry.id.raw()) {
            return Err("a character does not have its object's id");
        }
        let header = state.objects.header(entry);
        if !header.owner.is_none() && !state.has_player(header.owner) {
            return Err("an object's owner is not among the players");
        }
        if let Some(index) = header.placement.checked_sub(1)
            && placements.get(index as usize).is_none_or(|placed| placed.prefab != entry.prefab)
        {
            return Err("an object does not match its placement");
        }
        Ok(())
    }

    /// Takes all of `content` as the list's records.
    pub(crate) fn set_list(
        &mut self,
        list: &ListType,
        content: &mut Content,
    ) -> Result<(), FileError> {
        let count = (content.remaining() / list.record_bytes()).min(list.max_count);
        let records = content.bytes((count * list.record_bytes()) as u64)?;
        (list.get_mut)(&mut self.state.lists).set_bytes(records);
        content.finish()
    }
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
