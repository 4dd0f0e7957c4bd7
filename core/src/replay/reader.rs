//! A replay that has been opened. Its parts are unpacked only when they are wanted.

use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::fmt;
use core::ops::Range;

use super::buffer::ClipSource;
use super::digest::Digest;
use super::format::Block;
use super::index::Index;
use super::{MAX_REPLAY_BYTES, ReplayError, delta, recorder};
use crate::FileError;
use crate::collision::Level;
use crate::world::{Game, GameManifest, RecordedGame, SIMULATION_REVISION, SnapshotError};

/// A recording, opened. It never changes, and is cheap to clone and to share between threads.
#[derive(Clone)]
pub struct Replay(pub(super) Arc<Contents>);

pub(super) struct Contents {
    pub(super) file: Vec<u8>,
    pub(super) game: Arc<GameManifest>,
    /// An error for a level that is damaged.
    levels: Vec<Result<Block, FileError>>,
    /// Where the prefabs' shapes lie in the file. Format 1 has none.
    pub(super) shapes: Option<Range<usize>>,
    /// Keyframes and runs of ticks, in order of time. The first is a jump.
    pub(super) parts: Vec<Part>,
    info: ReplayInfo,
    clip: Option<ClipSource>,
}

pub(super) enum Part {
    Keyframe(Keyframe),
    Ticks {
        first: u64,
        /// Where the ticks' checksums lie in the file, or in format 1 their hashes.
        digests: Range<usize>,
        last_hash: Option<u64>,
        block: Block,
    },
}

pub(super) struct Keyframe {
    pub(super) tick: u64,
    pub(super) hash: u64,
    /// `None` in format 1.
    pub(super) checksum: Option<u64>,
    /// Whether the keyframe replaces the world, rather than following from the ticks before it.
    pub(super) is_jump: bool,
    pub(super) block: Block,
    /// If the block is a delta, the place among the parts of the whole keyframe that it is against.
    pub(super) base: Option<usize>,
    /// The frames of poses from here to the next keyframe.
    pub(super) poses: Vec<Block>,
}

/// Ticks that damage has cost a replay: those between these two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gap {
    /// The last tick that can be played before it.
    pub from_tick: u64,
    /// The tick of the keyframe from which playback goes on.
    pub to_tick: u64,
}

impl fmt::Display for Gap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { from_tick, to_tick } = self;
        write!(formatter, "the recording is damaged, and skips from tick {from_tick} to {to_tick}")
    }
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
    /// The recorded hash of that tick, or 0 if only its checksum is stored, as in a clip that ends
    /// before the tick on which it was cut.
    pub last_hash: u64,
    /// How many keyframes it holds.
    pub keyframes: u64,
    /// How often after the start the recording machine's world was replaced: repairs and
    /// reconnects.
    pub jumps: u64,
    /// The hash of each level.
    pub levels: Vec<u64>,
    /// The first thing that is wrong with the file. A crash leaves [`FileError::CutShort`].
    pub fault: Option<FileError>,
    /// What damage has cost between `first_tick` and `last_tick`, in order.
    pub gaps: Vec<Gap>,
    /// Whether it was recorded with
    /// [`pose_interval_ticks`](super::RecordSettings::pose_interval_ticks).
    pub has_poses: bool,
}

impl ReplayInfo {
    /// Whether it comes from another revision of the simulation. If so, its keyframes are shown
    /// exactly, and the ticks between them as this revision simulates them.
    pub fn is_of_other_revision(&self) -> bool {
        self.revision != SIMULATION_REVISION
    }

    /// The gap that has cost it this tick.
    pub fn gap_at(&self, tick: u64) -> Option<Gap> {
        let next = self.gaps.get(self.gaps.partition_point(|gap| gap.to_tick <= tick));
        next.copied().filter(|gap| gap.from_tick < tick)
    }
}

impl Replay {
    /// Opens a recording of any game. Any bytes are safe. A file that is cut opens up to the cut,
    /// and one that is damaged opens with [`gaps`](ReplayInfo::gaps). [`ReplayInfo::fault`] says so.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, ReplayError> {
        Self::open(bytes.into(), None)
    }

    pub(super) fn open(file: Vec<u8>, clip: Option<ClipSource>) -> Result<Self, ReplayError> {
        if file.len() as u64 > MAX_REPLAY_BYTES {
            return Err(ReplayError::TooLarge);
        }
        let Index { game, levels, shapes, parts, info, .. } = Index::of(&file)?;
        let Some(game) = game.filter(|_| !parts.is_empty()).map(Arc::new) else {
            return Err(info.fault.map_or(ReplayError::Empty, Into::into));
        };
        let (revision, tick_rate, build_id) =
            (game.revision, game.tick_rate, game.build_id.clone());
        let info = ReplayInfo { revision, tick_rate, build_id, ..info };
        Ok(Self(Arc::new(Contents { file, game, levels, shapes, parts, info, clip })))
    }

    /// The replay as a file, which is how a [clip](crate::session::Session::clip) is saved. Only now
    /// are a clip's levels copied.
    #[doc(alias = "save")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let Some(clip) = &self.0.clip else { return self.0.file.clone() };
        let mut file = recorder::header(&clip.game);
        file.extend_from_slice(&self.0.file[clip.header_bytes..]);
        file
    }

    /// Where a playback starts: a clip's lead-in is passed over.
    pub(crate) fn start_tick(&self) -> Option<u64> {
        self.0.clip.as_ref().map(|clip| clip.start_tick)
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
        if let Some(clip) = &self.0.clip {
            return clip.game.level(index).cloned().ok_or(ReplayError::NoLevel(index));
        }
        let block = self.0.levels.get(index as usize).ok_or(ReplayError::NoLevel(index))?;
        let block = block.as_ref().map_err(Clone::clone)?;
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
        let Some(whole) = keyframe.base.and_then(|base| self.0.parts[base].as_keyframe()) else {
            keyframe.block.unpack(&self.0.file, limit, &mut bytes)?;
            return Ok(bytes);
        };
        // A delta can be a little longer than what it gives.
        keyframe.block.unpack(&self.0.file, limit.saturating_mul(2), &mut bytes)?;
        let state = delta::decode(&self.unpack(whole, limit)?, &bytes, limit);
        state.ok_or(keyframe.block.malformed("a delta does not fit its keyframe"))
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
    pub(super) fn keyframe(&self, tick: u64, digest: Digest) -> Option<&Keyframe> {
        let latest = self.0.parts[..self.parts_until(tick)].iter().rev();
        let of_tick = latest.map_while(|part| part.as_keyframe().filter(|it| it.tick == tick));
        of_tick.into_iter().find(|keyframe| keyframe.digest().differs_from(digest) == Some(false))
    }
}

impl Keyframe {
    pub(super) fn digest(&self) -> Digest {
        Digest { hash: Some(self.hash), checksum: self.checksum }
    }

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
