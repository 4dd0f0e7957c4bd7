//! How the authority and the client tell a session's view, event ledger and recorder about ticks.

use super::SessionCallbacks;
use crate::profile::Probe;
use crate::view::View;
use crate::world::{ObjectId, Snapshot, TickInput, TickTime, World};

/// Follows the timeline that the player sees.
pub(crate) trait Observer {
    /// A snapshot has replaced both worlds.
    fn loaded(&mut self, world: &World);

    /// The player is to see `world` from now on, even if later ticks have been shown.
    fn snapped(&mut self, world: &World);

    /// The player is to see `world` afresh, though the final ticks have not been interrupted.
    fn reset(&mut self, world: &World);

    /// `world` has stepped `input`, which is final.
    fn sealed(&mut self, input: &TickInput, world: &World);

    /// The final state `wrong` gives way to `right`, of the same tick.
    fn repaired(&mut self, wrong: &Snapshot, right: &Snapshot);

    /// A rollback: everything predicted after `tick` is invalid.
    fn rewound(&mut self, tick: u64);

    /// `world` has stepped a final tick. With `was_predicted`, the very same tick has been
    /// reported as predicted and still stands.
    fn verified(&mut self, world: &World, was_predicted: bool);

    /// The predicted world has been set back to the verified one.
    fn restored(&mut self, world: &World);

    /// `world` has stepped a predicted tick, for the first time or again.
    fn predicted(&mut self, world: &World);

    /// Marks the phases of the update.
    fn probe(&mut self) -> Probe<'_>;

    /// Whether the last update showed what becomes of the object after `tick`.
    fn is_drawn_after(&self, id: ObjectId, tick: u64) -> bool;

    /// What the last update drew.
    fn last_frame(&self) -> &View;

    /// The times at which it drew the predicted objects and those that rewind, if it drew.
    fn drawn_times(&self) -> Option<[TickTime; 2]>;
}

/// Everything that an update calls.
pub(crate) struct Hooks<'a> {
    pub game: &'a mut dyn SessionCallbacks,
    pub observer: &'a mut dyn Observer,
    /// False once the match is ending.
    pub accepts_commands: bool,
}
