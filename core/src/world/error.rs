//! How a callback, and with it a tick, fails.

use alloc::{boxed::Box, string::String};

use super::{ObjectId, PlayerId, PrefabId, Schema};
use crate::character::SettingError;

/// What a callback returns. An error undoes the whole tick.
pub type Outcome = Result<(), SimError>;

/// Why a call on [`Sim`](super::Sim), or a callback, failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// The id is none, or its object has been deleted.
    #[error("there is no object {0}")]
    NoObject(ObjectId),
    /// The player is not in the world.
    #[error("{0} is not in the world")]
    NoPlayer(PlayerId),
    /// The game has no such prefab.
    #[error("the game has no prefab with the id {:016x}: check its name", .0.raw())]
    NoPrefab(PrefabId),
    /// The game has no level with this index.
    #[error("the game has no level {0}")]
    NoLevel(u32),
    /// The active level has no collider with this index.
    #[error("the level has no collider {0}")]
    NoLevelCollider(u32),
    /// The object's prefab lacks a behaviour or a built-in part.
    #[error("object {0} has no {1}")]
    Lacks(ObjectId, &'static str),
    /// The event's type was not given to the game's builder.
    #[error("the event type {0} is not registered with the game")]
    UnregisteredEvent(&'static str),
    /// Bytes were given that are not the size of their struct.
    #[error("the struct has {expected} bytes, and {found} were given")]
    WrongSize {
        /// The schema's size.
        expected: u64,
        /// The length given.
        found: u64,
    },
    /// A behaviour used `set` or `update` on the state that it is itself working on.
    #[error("a behaviour changes its own state through its `state` argument")]
    OwnState,
    /// A character or a motor refused a value.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A limit was reached.
    #[error("the world is full: {0}")]
    Full(&'static str),
    /// The game's own reason.
    #[error("{0}")]
    Failed(Box<str>),
}

impl SimError {
    /// A failure with the game's own message.
    pub fn failed(message: impl Into<String>) -> Self {
        Self::Failed(message.into().into_boxed_str())
    }
}

/// A tick that failed. The world still shows the tick before it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("tick {tick} failed in {place}: {cause}")]
#[non_exhaustive]
pub struct TickError {
    /// The tick that was being simulated.
    pub tick: u64,
    /// The object whose callback failed, or none.
    pub object: ObjectId,
    /// The callback, with its behaviour and object if it has them.
    pub place: String,
    /// What went wrong.
    pub cause: SimError,
}

pub(super) fn check_size(schema: &Schema, bytes: &[u8]) -> Outcome {
    if bytes.len() == schema.size() {
        return Ok(());
    }
    Err(SimError::WrongSize { expected: schema.size() as u64, found: bytes.len() as u64 })
}
