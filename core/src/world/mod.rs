//! Objects, players and the tick: a game's whole state, and the only code that may change it.
//!
//! A [`GameBuilder`] collects [`Prefab`]s, their [`Behaviour`]s and the [`Rules`] into a [`Game`].
//! A [`World`] runs that game, one [`TickInput`] at a time, and callbacks act through a [`Sim`].
//! The state is a [`Snapshot`]: plain bytes under [`Schema`]s, which give saving, hashing and named
//! differences without a serializer.

mod aligned;
mod assemble;
mod behaviour;
mod blueprint;
mod bodies;
mod builder;
mod characters;
mod colliders;
mod contacts;
mod controls;
mod data;
pub(crate) mod debug;
mod difference;
mod error;
mod events;
mod failures;
mod field;
mod fingerprint;
mod format_1;
mod game;
mod ids;
mod input;
mod inspect;
mod journal;
mod lifecycle;
mod mirror;
mod objects;
mod outline;
mod parts;
mod physics;
mod placements;
mod pointers;
mod prefab;
mod schema;
mod schema_builder;
pub(crate) mod schema_macro;
mod sim;
mod snapshot;
mod spawner;
mod stored;
mod tethers;
mod tick;
mod tick_input;
mod transform;
mod triggers;
mod undo;

pub(crate) use aligned::AlignedBytes;
pub use behaviour::{Behaviour, Callback, RawBehaviour, Rules};
pub(crate) use blueprint::Blueprint;
pub use builder::GameBuilder;
pub use contacts::Contact;
pub use controls::{Angle, Axis, Press};
pub use data::{Data, pack, unpack};
pub use difference::Difference;
pub use error::{GameError, OnFailure, Outcome, SimError, TickError};
pub use events::{Event, Events};
pub use failures::Failure;
pub(crate) use failures::Fault;
pub(crate) use field::Leaf;
pub use field::{Field, FieldType, Scalar};
pub(crate) use fingerprint::Fingerprint;
pub use game::Game;
pub use ids::{BehaviourId, EventKind, InputId, MAX_PLAYERS, ObjectId, PlayerId, PrefabId};
pub use input::{Input, InputSettings, InputType, RawInput};
pub(crate) use inspect::Inspected;
pub use lifecycle::World;
pub(crate) use outline::Outline;
pub use pointers::Pointers;
pub use prefab::Prefab;
pub use schema::Schema;
pub use schema_builder::{SchemaBuilder, SchemaError};
pub use sim::Sim;
pub(crate) use snapshot::Sample;
pub use snapshot::Snapshot;
pub use spawner::PlayerSpawner;
pub use stored::SnapshotError;
pub use tethers::{Anchor, Tether};
pub use tick_input::{Join, TickInput};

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
