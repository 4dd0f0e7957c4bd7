//! Characters: the controller, which knows where one can go, and the motor, where it wants to.
//!
//! Neither needs a world. An engine with entities of its own keeps a [`Character`] and a [`Motor`]
//! in each, and one [`Space`](crate::collision::Space) for all.

// The files here hold a character's state. Each folder imports only from them and from the folders
// before it: `controller`, `platforms`, `motor`.
mod controller;
mod dimensions;
mod motor;
mod platforms;
mod report;
mod settings;
mod state;

pub use motor::{Motor, MotorInput, MotorSettings};
pub use platforms::{Crowd, advance_colliders, advance_conveyors};
pub use report::{CollisionFlags, Ground, Moved, Stance};
pub use settings::{CharacterSettings, CharacterShape, SettingError};
pub use state::Character;

pub(crate) use motor::MotorIntent;
pub(crate) use platforms::advance_bodies;
pub(crate) use settings::within;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/characters.md")]
struct Manual;

#[cfg(test)]
mod bvh_shape_tests;
#[cfg(test)]
mod short_cut_tests;
