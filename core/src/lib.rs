//! Deterministic 3D character movement, prediction and rollback, in integer arithmetic only.
//!
//! A game is [`Behaviour`](world::Behaviour)s, whose structs are declared with [`schema!`]. A
//! [`GameBuilder`](world::GameBuilder) collects them, a [`World`](world::World) simulates them, and
//! a [`Session`](session::Session) runs that world offline or over a network.
//!
//! | To | See |
//! |---|---|
//! | write what objects do | [`world`], and [`Sim`](world::Sim) in it |
//! | run a match, and draw it | [`session`], with its settings and callbacks in [`net`]; [`view`] |
//! | build levels and cast rays | [`collision`] |
//! | move characters, with a world or in your own entities | [`character`] |
//! | add crates and balls | [`body`] |
//! | see colliders, contacts and joints | [`debug_draw`] |
//! | see what a frame costs | [`profile`] |
//! | compute without floats | [`math`] |
//! | record matches and find desyncs | [`replay`], [`fuzz`] |
//!
//! A program that follows the manual keeps working, and stored files always open. An item that the
//! manual never showed may change. `docs/compatibility.md` has the details.

#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::float_arithmetic, clippy::disallowed_types)]
#![warn(missing_debug_implementations, unnameable_types)]

#[cfg(not(target_endian = "little"))]
compile_error!("Lockstride's state is little-endian bytes; this target is not supported");

extern crate alloc;

mod file;

pub use file::FileError;

pub mod body;
pub mod character;
pub mod collision;
pub mod debug_draw;
pub mod fuzz;
pub mod math;
pub mod net;
mod prefetch;
pub mod profile;
pub mod replay;
mod schema;
pub mod session;
mod sorted;
mod stamps;
pub mod view;
pub mod world;

/// For [`schema!`], the C ABI and the `lockstride` command. Not promised: any release may change it.
#[doc(hidden)]
pub mod __private {
    pub use crate::body::geometry::check_body;
    pub use crate::collision::debug::{capsule_of, triangles_of};
    pub use crate::replay::inspection::{
        KeyframePlayer, check_contents, keyframe_at, keyframe_ticks,
    };
    pub use crate::schema::{Layout, StoredValue, ValueNode};
    pub use crate::session::host_migration::forge_gossip;
    pub use crate::session::virtual_network::{VirtualNetwork, exchange_addresses};
    pub use crate::world::debug::{collider_of, fields_of, flip_bit, trigger_of};
    pub use crate::world::inspection::{CodelessGame, StoredContents, StoredObject, StoredState};
}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/compatibility.md")]
struct CompatibilityManual;
