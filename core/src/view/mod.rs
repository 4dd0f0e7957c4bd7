//! What the player sees and hears: events that fire once, and poses that move smoothly.
//!
//! Nothing here feeds the simulation. A session drives a [`Ledger`] and a [`View`] for the game;
//! one that uses another rollback library can drive them itself.

mod frame;
mod history;
mod ledger;
mod offset;
mod scene;
mod settings;
mod shown;

pub use ledger::{Delivery, EventStatus, Ledger};
pub use scene::View;
pub use settings::{Timeline, ViewSettings};
pub use shown::{Shown, ViewObject};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/view.md")]
struct Manual;
