//! Objects, players and the tick: a game's whole state, and the only code that may change it.
//!
//! A [`GameBuilder`] collects [`Prefab`]s, their [`Behaviour`]s and the [`Rules`] into a [`Game`].
//! A [`World`] runs that game, one [`TickInput`] at a time, and callbacks act through a [`Sim`].
//! The state is a [`Snapshot`]: plain bytes under [`Schema`]s, which give saving, hashing and named
//! differences without a serializer.

// Each module imports only from those before it. The one exception is that the callbacks in `game`
// name `Sim`.
pub(crate) mod limits;

mod format_1;

mod game;

mod state;

mod sim;

mod physics;

mod triggers;

mod tick;

mod loading;

pub use game::{
    Behaviour, BrokenJoint, Callback, Contact, ContactPoint, Game, GameBuilder, GameError, Input,
    InputSettings, InputType, Joint, JointId, Migration, OldObject, OnFailure, Outcome, Prefab,
    RawBehaviour, RawInput, Rules, SimError, TickError,
};
pub use game::{Command, Listener, RawCommand, RawListener, Subscriptions};
pub use game::{Hitbox, HitboxShape, RewindMode};
pub use loading::{LoadChange, LoadChangeKind, LoadReport};
pub use sim::{PlayerSpawner, Pointers, Sim};
pub use state::Rewound;
pub use state::{
    Anchor, Difference, Event, Events, Join, JointStatus, Snapshot, SnapshotError, Tether,
    TickInput, TickTime,
};
pub use tick::{Failure, World};

pub use crate::body::joint::{JointKind, JointMotor, JointSpring};
pub use crate::schema::{
    Angle, Axis, BehaviourId, Data, EventKind, Field, FieldType, InputId, MAX_PLAYERS, ObjectId,
    PlayerId, PrefabId, Press, Scalar, Schema, SchemaBuilder, SchemaError, pack, unpack,
};
pub use crate::schema::{
    CapacityError, Collection, CollectionKind, CommandKind, Flaw, Key, List, Map, Set, SignalKind,
    Text, ValueError,
};

/// For the `lockstride` command, which reads the files of any game.
pub(crate) mod inspection {
    pub use super::loading::CodelessGame;
    pub use super::state::{StoredContents, StoredObject, StoredState};
}

pub(crate) use game::GameManifest;
pub(crate) use game::{CommandTag, PackedCommand, SUBTICKS, ViewLag};
pub(crate) use loading::RecordedGame;
pub(crate) use state::PlayerView;
pub(crate) use state::{
    Checksum, DrawnRecord, MatchId, OwnerKey, PackedState, Roster, Sample, debug,
};
pub(crate) use state::{Reach, Region, RegionDef};
pub(crate) use tick::Fault;

pub(crate) use crate::schema::{AlignedBytes, Leaf, StoredSchema};

/// Raised by every change to Lockstride that alters a simulated bit.
pub const SIMULATION_REVISION: u32 = 2;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/world.md")]
struct StartManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/objects-and-events.md")]
struct ObjectsManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/triggers.md")]
struct TriggersManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/hitboxes.md")]
struct HitboxesManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/collections.md")]
struct CollectionsManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/commands-and-signals.md")]
struct CommandsManual;
