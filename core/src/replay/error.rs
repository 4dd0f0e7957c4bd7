//! Why a replay could not be opened or played.

use alloc::string::String;

use super::MAX_REPLAY_BYTES;
use crate::FileError;
use crate::collision::LevelError;
use crate::world::{SnapshotError, TickError};

/// Why a replay could not be opened or played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The bytes are not a replay, or too much of one is damaged.
    #[error(transparent)]
    File(#[from] FileError),
    /// The file is longer than any recording.
    #[error("the replay is over the limit of {} MiB", MAX_REPLAY_BYTES >> 20)]
    TooLarge,
    /// The recording stopped before it had a world, as on a client that never connected.
    #[error("the recording stopped before its first tick")]
    Empty,
    /// The game cannot play this replay.
    #[error("the replay is of another game than this one: {0}")]
    OtherGame(String),
    /// The replay has no level with this index.
    #[error("the replay has no level {0}")]
    NoLevel(u32),
    /// One of its levels is unusable.
    #[error("a level in the replay is unusable: {0}")]
    Level(#[from] LevelError),
    /// One of its levels does not have the hash that is stored with it.
    #[error("level {0} of the replay does not have its recorded hash")]
    WrongLevel(u32),
    /// One of its keyframes is unusable.
    #[error("the keyframe of tick {tick} is unusable: {cause}")]
    Keyframe {
        /// The keyframe's tick.
        tick: u64,
        /// What is wrong. Offsets count from the start of its snapshot.
        cause: SnapshotError,
    },
    /// A simulation callback failed.
    #[error(transparent)]
    Tick(#[from] TickError),
}
