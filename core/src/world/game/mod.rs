//! A game's definition: behaviours, prefabs, levels and rules. It never changes once built.

mod assemble;
mod behaviour;
mod builder;
mod contact;
mod definition;
mod error;
mod event_type;
mod fingerprint;
mod input;
mod manifest;
mod parts;
mod placements;
mod prefab;
mod record_builder;
mod records;

pub use behaviour::{Behaviour, Callback, RawBehaviour, Rules};
pub use builder::GameBuilder;
pub use contact::{Contact, ContactPoint};
pub use definition::Game;
pub use error::{GameError, OnFailure, Outcome, SimError, TickError};
pub use input::{Input, InputSettings, InputType, RawInput};
pub use prefab::Prefab;

pub(crate) use definition::{BehaviourSlot, GameDefinition, PrefabType, callback_bit};
pub(crate) use error::check_size;
pub(crate) use event_type::EventType;
pub(crate) use manifest::{GameManifest, PrefabManifest};
pub(crate) use parts::{BodyPart, Parts};
pub(crate) use records::{COLLIDER_OFF, Globals, NEEDS_DEPENETRATION, ObjectHeader, TRIGGER_OFF};
