//! What the player sees and hears: events that fire once, and poses that move smoothly.
//!
//! Nothing here feeds the simulation. A session drives a [`Ledger`] and a [`View`] for the game;
//! one that uses another rollback library can drive them itself.

mod automatic;
mod bracket;
mod change_filter;
mod drawn_state;
mod error_smoothing;
mod field_blend;
mod id_table;
mod interpolation_buffer;
mod ledger;
mod nearby;
mod predicted_ticks;
mod record_pool;
mod recorded_tick;
mod render_state;
mod settings;
mod settings_table;
mod settling;
mod shown;
mod still_objects;
mod timelines;

pub use ledger::{Delivery, EventStatus, Ledger};
pub(crate) use render_state::FollowedView;
pub use render_state::View;
pub use settings::{Timeline, ViewSettings};
pub use shown::{Shown, ViewObject};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/view.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/timelines.md")]
struct TimelinesManual;
