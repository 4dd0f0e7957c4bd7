//! Opens a replay: checks every checksum, and notes where each part lies. Parts are unpacked only
//! when they are wanted.

use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::fmt;
use core::ops::Range;

use super::format::{Block, FORMAT, GAME, JUMP, KEYFRAME, LEVEL, TICK_LIMIT, TICKS};
use super::{MAX_REPLAY_BYTES, ReplayError};
use crate::FileError;
use crate::collision::Level;
use crate::file::{Content, Reader, Tag};
use crate::world::{Game, GameManifest, RecordedGame, SIMULATION_REVISION, SnapshotError};

/// A recording, opened. It never changes, and is cheap to clone and to share between threads.
#[derive(Clone)]
pub struct Replay(pub(super) Arc<Contents>);

pub(super) struct Contents {
    pub(super) file: Vec<u8>,
    pub(super) game: GameManifest,
    levels: Vec<Block>,
    /// Keyframes and runs of ticks, in order of time. The first is a jump.
    pub(super) parts: Vec<Part>,
    info: ReplayInfo,
}

pub(super) enum Part {
    Keyframe(Keyframe),
    Ticks { first: u64, hashes: Range<usize>, block: Block },
}

pub(super) struct Keyframe {
    pub(super) tick: u64,
    pub(super) hash: u64,
    /// Whether the keyframe replaces the world, rather than following from the ticks before it.
    pub(super) is_jump: bool,
    pub(super) block: Block,
}

/// What a replay holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReplayInfo {
    /// The version of the file's format.
    pub format_version: u32,
    /// The [`SIMULATION_REVISION`] that recorded it.
    pub revision: u32,
    /// The game's build id.
    pub build_id: String,
    /// Ticks in a second.
    pub tick_rate: u32,
    /// The tick of its first state.
    pub first_tick: u64,
    /// The last tick that can be played.
    pub last_tick: u64,
    /// The recorded hash of that tick.
    pub last_hash: u64,
    /// How many copies of the whole state it holds.
    pub keyframes: u64,
    /// How often after the start the recording machine's world was replaced: repairs and
    /// reconnects.
    pub jumps: u64,
    /// The hash of each level.
    pub levels: Vec<u64>,
    /// Why it stops at `last_tick`, unless it is whole. A crash leaves [`FileError::CutShort`].
    pub fault: Option<FileError>,
}

impl ReplayInfo {
    /// Whether it comes from another revision of the simulation. If so, its keyframes are shown
    /// exactly, and the ticks between them as this revision simulates them.
    pub fn is_of_other_revision(&self) -> bool {
        self.revision != SIMULATION_REVISION
    }
}

impl Replay {
    /// Opens a recording of any game. Any bytes are safe. A file that is cut or damaged after its
    /// first keyframe opens up to that place, and [`ReplayInfo::fault`] says so.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, ReplayError> {
        let file: Vec<u8> = bytes.into();
        if file.len() as u64 > MAX_REPLAY_BYTES {
            return Err(ReplayError::TooLarge);
        }
        let mut index = Index::default();
        let fault = index.read(&file).err();
        let Index { game, levels, parts, info } = index;
        let Some(game) = game.filter(|_| !parts.is_empty()) else {
            return Err(fault.map_or(ReplayError::Empty, Into::into));
        };
        let (revision, tick_rate, build_id) =
            (game.revision, game.tick_rate, game.build_id.clone());
        let info = ReplayInfo { revision, tick_rate, build_id, fault, ..info };
        Ok(Self(Arc::new(Contents { file, game, levels, parts, info })))
    }

    /// What the replay holds.
    pub fn info(&self) -> &ReplayInfo {
        &self.0.info
    }

    /// The name of each of the game's prefabs, with the names of its parts and behaviours.
    pub fn prefabs(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
        // Every record starts with the object's head.
        let prefabs = self.0.game.prefabs.iter();
        prefabs.map(|prefab| (prefab.name.as_str(), prefab.record.schema.field_names().skip(1)))
    }

    /// Loads one of its levels, to draw it or to build the game's resources from.
    pub fn level(&self, index: u32) -> Result<Level, ReplayError> {
        let block = self.0.levels.get(index as usize).ok_or(ReplayError::NoLevel(index))?;
        let mut bytes = Vec::new();
        block.unpack(&self.0.file, MAX_REPLAY_BYTES as usize, &mut bytes)?;
        Ok(Level::from_bytes(&bytes)?)
    }

    /// `game`'s code with the recorded levels, CONFIG, starting STATE and tick rate.
    pub(super) fn recorded_game(&self, game: &Game) -> Result<RecordedGame, ReplayError> {
        let hashes = &self.0.info.levels;
        // A small file could ask for any number of large levels, so the game's own count is the
        // limit.
        if game.level(hashes.len() as u32 - 1).is_none() {
            return Err(ReplayError::OtherGame(format!("it has under {} levels", hashes.len())));
        }
        let levels = (0..).zip(hashes).map(|(index, &hash)| match game.level(index) {
            Some(level) if level.hash() == hash => Ok(level.clone()),
            _ => self.level(index),
        });
        let levels = levels.collect::<Result<Vec<_>, _>>()?;
        let recorded =
            RecordedGame::new(&self.0.game, game, levels).map_err(ReplayError::OtherGame)?;
        // A loss is refused now, and not when playback has reached it.
        if recorded.may_lose_data() {
            for keyframe in self.0.parts.iter().filter_map(Part::as_keyframe) {
                let bytes = self.unpack(keyframe, MAX_REPLAY_BYTES as usize)?;
                recorded.check(&self.0.game, &bytes).map_err(|cause| keyframe.refusal(cause))?;
            }
        }
        Ok(recorded)
    }

    /// The keyframe as a bare snapshot, unless that is longer than `limit`.
    pub(super) fn unpack(&self, keyframe: &Keyframe, limit: usize) -> Result<Vec<u8>, FileError> {
        let mut bytes = Vec::new();
        keyframe.block.unpack(&self.0.file, limit, &mut bytes)?;
        Ok(bytes)
    }

    /// How many parts start at or before `tick`.
    fn parts_until(&self, tick: u64) -> usize {
        self.0.parts.partition_point(|part| match part {
            Part::Keyframe(keyframe) => keyframe.tick <= tick,
            Part::Ticks { first, .. } => *first <= tick,
        })
    }

    /// The keyframes at or before `tick`, latest first, each with its place among the parts.
    pub(super) fn keyframes_until(&self, tick: u64) -> impl Iterator<Item = (usize, &Keyframe)> {
        let parts = self.0.parts[..self.parts_until(tick)].iter().enumerate().rev();
        parts.filter_map(|(part_index, part)| Some((part_index, part.as_keyframe()?)))
    }

    /// The keyframe of exactly this state, if there is one.
    pub(super) fn keyframe(&self, tick: u64, hash: u64) -> Option<&Keyframe> {
        let latest = self.0.parts[..self.parts_until(tick)].iter().rev();
        let of_tick = latest.map_while(|part| part.as_keyframe().filter(|it| it.tick == tick));
        of_tick.into_iter().find(|keyframe| keyframe.hash == hash)
    }
}

impl Keyframe {
    pub(super) fn refusal(&self, cause: SnapshotError) -> ReplayError {
        match cause {
            SnapshotError::DataLoss(losses) => ReplayError::OtherGame(losses.join("; ")),
            cause => ReplayError::Keyframe { tick: self.tick, cause },
        }
    }
}

impl Part {
    pub(super) fn as_keyframe(&self) -> Option<&Keyframe> {
        if let Self::Keyframe(keyframe) = self { Some(keyframe) } else { None }
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Replay(ticks {} to {})", self.info().first_tick, self.info().last_tick)
    }
}

/// The sections that have been read so far and found valid.
#[derive(Default)]
struct Index {
    game: Option<GameManifest>,
    levels: Vec<Block>,
    parts: Vec<Part>,
    info: ReplayInfo,
}

impl Index {
    fn read(&mut self, file: &[u8]) -> Result<(), FileError> {
        let mut reader = Reader::new(&FORMAT, file)?;
        self.info.format_version = reader.version();
        while let Some((tag, content)) = reader.section()? {
            self.read_section(tag, content)?;
        }
        Ok(())
    }

    fn read_section(&mut self, tag: Tag, mut content: Content) -> Result<(), FileError> {
        let has_begun = !self.parts.is_empty();
        match tag {
            GAME if self.game.is_none() => {
                let game = GameManifest::read(&mut content, self.info.format_version)?;
                content.finish()?;
                self.game = Some(game);
            }
            LEVEL if self.game.is_some() && !has_begun => {
                self.info.levels.push(content.take()?);
                self.levels.push(Block::read(content)?);
            }
            JUMP if !self.levels.is_empty() => self.read_keyframe(true, content)?,
            KEYFRAME if has_begun => self.read_keyframe(false, content)?,
            TICKS if has_begun => self.read_ticks(content)?,
            GAME | LEVEL | JUMP | KEYFRAME | TICKS => {
                return Err(content.malformed("a section is out of order"));
            }
            _ => {}
        }
        Ok(())
    }

    fn read_keyframe(&mut self, is_jump: bool, mut content: Content) -> Result<(), FileError> {
        let [tick, hash]: [u64; 2] = content.take()?;
        let info = &mut self.info;
        let latest = if is_jump { TICK_LIMIT - 1 } else { info.last_tick };
        if !(info.last_tick..=latest).contains(&tick) {
            return Err(content.malformed("a keyframe is not of the tick before it"));
        }
        let block = Block::read(content)?;
        if self.parts.is_empty() {
            info.first_tick = tick;
        } else {
            info.jumps += u64::from(is_jump);
        }
        (info.last_tick, info.last_hash, info.keyframes) = (tick, hash, info.keyframes + 1);
        self.parts.push(Part::Keyframe(Keyframe { tick, hash, is_jump, block }));
        Ok(())
    }

    fn read_ticks(&mut self, mut content: Content) -> Result<(), FileError> {
        let (first, count) = (content.take::<u64>()?, u64::from(content.take::<u32>()?));
        if first != self.info.last_tick + 1 || count == 0 || first + count > TICK_LIMIT {
            return Err(content.malformed("ticks do not follow those before them"));
        }
        // Hashes are not compressed, so the file's length bounds the number of ticks.
        let start = content.offset() as usize;
        content.bytes((count - 1) * 8)?;
        let last_hash = content.take()?;
        let hashes = start..content.offset() as usize;
        self.parts.push(Part::Ticks { first, hashes, block: Block::read(content)? });
        (self.info.last_tick, self.info.last_hash) = (first + count - 1, last_hash);
        Ok(())
    }
}
