//! How a callback and its tick fail, and why a game cannot be built.

use alloc::boxed::Box;
use alloc::string::String;

use super::joint::JointId;
use crate::character::SettingError;
use crate::schema::{CapacityError, ObjectId, PlayerId, PrefabId, Schema, ValueError};

/// What a callback returns. After an error, it has had no effect: see [`OnFailure`].
pub type Outcome = Result<(), SimError>;

/// What a tick does when one of its callbacks fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnFailure {
    /// The whole tick is undone, and the error returned.
    Stop,
    /// That callback has no effect, and the tick goes on, as it does in a session. So it does past a
    /// limit: a placement with no room is left out.
    Skip,
}

/// Why a call on [`Sim`](crate::world::Sim), or a callback, failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// The id is none, or its object has been deleted.
    #[error("there is no object {0}")]
    NoObject(ObjectId),
    /// The id is none, or its joint has broken or been deleted.
    #[error("there is no joint {0}")]
    NoJoint(JointId),
    /// A joint's objects or key cannot be used.
    #[error("{0}")]
    BadJoint(&'static str),
    /// The player is not in the world.
    #[error("{0} is not in the world")]
    NoPlayer(PlayerId),
    /// The game has no such prefab.
    #[error("the game has no prefab with the id {:016x}: add it to the game, or check its name", .0.raw())]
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
    /// The object's prefab has no hitbox with this index.
    #[error("object {0} has no hitbox {1}")]
    NoHitbox(ObjectId, u32),
    /// The event's type was not given to the game's builder.
    #[error("the event type {0} is not registered with the game")]
    UnregisteredEvent(&'static str),
    /// The command's type was not given to the game's builder.
    #[error("the command type {0} is not registered with the game")]
    UnregisteredCommand(&'static str),
    /// The game has no signal type with this index.
    #[error("no signal type with that id is registered with the game")]
    UnregisteredSignal(u32),
    /// A signal would have gone past a bound. The text names both.
    #[error("the signal {0}")]
    TooManySignals(Box<str>),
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
    /// A character, a motor, a body or a joint refused a value.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A collection had no room.
    #[error(transparent)]
    Capacity(#[from] CapacityError),
    /// A struct from another language, or from a player, is not a value of its schema.
    #[error(transparent)]
    Value(Box<ValueError>),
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

impl From<ValueError> for SimError {
    fn from(error: ValueError) -> Self {
        Self::Value(Box::new(error))
    }
}

/// A failure in a tick: when, where and why.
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

/// Why a game could not be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// A setting or a count is outside its range.
    #[error("{what} must be {range}")]
    OutOfRange {
        /// The setting or count.
        what: String,
        /// What is allowed.
        range: &'static str,
    },
    /// Two things of one kind have the same name.
    #[error("there are two {kind} called `{name}`")]
    Duplicate {
        /// What they are, in the plural.
        kind: &'static str,
        /// The name.
        name: String,
    },
    /// This field of an INPUT type is a collection.
    #[error("`{0}` is a collection, which an INPUT type cannot have: use a command, or an array")]
    CollectionInInput(String),
    /// A behaviour cannot be used.
    #[error("behaviour `{name}`: {cause}")]
    Behaviour {
        /// Its name.
        name: String,
        /// What is wrong.
        cause: String,
    },
    /// A prefab cannot be used.
    #[error("prefab `{name}`: {cause}")]
    Prefab {
        /// Its name.
        name: String,
        /// What is wrong.
        cause: String,
    },
    /// A level's joint cannot be used.
    #[error("level {level}, joint {index}: {cause}")]
    Joint {
        /// The level's index in the game.
        level: u32,
        /// The joint's index in the level.
        index: u32,
        /// What is wrong.
        cause: String,
    },
    /// A level's placement cannot be used.
    #[error("level {level}, placement {index}: {cause}")]
    Placement {
        /// The level's index in the game.
        level: u32,
        /// The placement's index in the level.
        index: u32,
        /// What is wrong.
        cause: String,
    },
}

pub(crate) fn check_size(schema: &Schema, bytes: &[u8]) -> Outcome {
    if bytes.len() == schema.size() {
        return Ok(());
    }
    Err(SimError::WrongSize { expected: schema.size() as u64, found: bytes.len() as u64 })
}
