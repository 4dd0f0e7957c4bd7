//! Recordings of matches: writing, opening, verifying and comparing them; clips of a match's last
//! seconds; and the sync test.
//!
//! Any [`Session`](crate::session::Session) can record itself, and can play a [`Replay`] back.
//! There are no files here: a recording is polled out as bytes, and a replay is opened from bytes.

mod buffer;
mod compare;
mod cursor;
mod delta;
mod digest;
mod error;
mod format;
mod index;
pub(crate) mod inspection;
mod lookahead;
mod player;
mod poses;
mod reader;
mod recorder;
mod stored_tick;
mod sync_test;
mod verify;

pub use compare::{Comparison, Parting};
pub use error::ReplayError;
pub use format::MAX_REPLAY_BYTES;
pub use reader::{Gap, Replay, ReplayInfo};
pub use recorder::RecordSettings;
pub use sync_test::SyncFailure;
pub use verify::{Mismatch, Verdict};

pub(crate) use buffer::ReplayBuffer;
pub(crate) use lookahead::Lookahead;
pub(crate) use player::{Progress, ReplayPlayer};
pub(crate) use recorder::Recorder;
pub(crate) use sync_test::SyncTest;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/replays.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/determinism.md")]
struct DeterminismManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/shipping-a-patch.md")]
struct PatchManual;
