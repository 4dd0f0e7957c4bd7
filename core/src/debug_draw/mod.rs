//! Debug drawing: what the simulation collides with, as coloured lines for any renderer.
//!
//! [`Session::debug_draw`](crate::session::Session::debug_draw) draws objects where the player sees
//! them. [`Snapshot::debug_draw`](crate::world::Snapshot::debug_draw) draws a tick as it is, and
//! [`Space::debug_draw`](crate::collision::Space::debug_draw) a space without a world.

mod hitboxes;
mod joints;
mod line;
mod pen;
mod settings;
mod space;
mod world;

pub use line::{DebugLine, LineKinds};
pub use settings::DebugDrawSettings;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/debug-draw.md")]
struct Manual;
