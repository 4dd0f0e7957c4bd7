//! Makes each callback a transaction: one that fails is taken back, and the tick goes on.
//!
//! Records and colliders note their own changes, in the [journal](super::journal) and in the space,
//! and the triggers' paths only grow. Whatever else a callback can change must be noted as a
//! [`Change`].

use super::failures::{Fault, Place};
use super::objects::Entry;
use super::tick::TickOutcome;
use super::{BehaviourId, OnFailure, Outcome, Sim, SimError};

/// One of the other things that the running callback has done.
#[derive(Clone, Copy)]
pub(super) enum Change {
    /// It created the last object.
    Created,
    /// For that, it widened a behaviour's span from this.
    Widened(BehaviourId, [u32; 2]),
    /// It deleted the last of `Scratch::deleted`.
    Deleted,
    /// It switched the level's collider with this index.
    Switched(u32),
    /// It raised the last event.
    Raised,
    /// It noted the last stride.
    Strode,
    /// It replaced this `Globals::next_level`.
    ChoseLevel(u32),
    /// It set `Scratch::has_unsettled`.
    Unsettled,
    /// It set `Scratch::has_lent_rust_state`.
    LentRustState,
}

impl Sim<'_> {
    /// Runs one of the game's callbacks, and takes it back if it fails.
    #[inline(always)]
    pub(super) fn attempt(&mut self, callback: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let waypoints = self.scratch.triggers.paths.len();
        self.scratch.changes.clear();
        self.state.objects.journal.begin_call();
        self.space.begin_changes();
        let outcome = callback(self);
        self.clear_lent_padding();
        self.state.objects.journal.end_call();
        match outcome {
            Ok(()) => self.space.keep_changes(),
            Err(_) => self.roll_back(waypoints),
        }
        outcome
    }

    /// `waypoints` is how many the triggers' paths had before the callback.
    #[cold]
    #[inline(never)]
    fn roll_back(&mut self, waypoints: usize) {
        self.space.undo_changes();
        let own = self.state.running;
        self.state.objects.undo_writes(&self.baseline.objects, own, self.game);
        while let Some(change) = self.scratch.changes.pop() {
            self.take_back(change);
        }
        for entry in self.state.objects.written(own) {
            match self.state.character_of(entry) {
                Some(character) if !entry.is_deleted => character.sync(self.space),
                // Only its own callbacks can have moved one that was already deleted.
                Some(_) if entry.id == self.id() => _ = self.space.remove_character(entry.id.raw()),
                _ => {}
            }
        }
        self.scratch.triggers.paths.truncate(waypoints);
    }

    fn take_back(&mut self, change: Change) {
        let objects = &mut self.state.objects;
        match change {
            Change::Created => {
                if let Some(entry) = objects.pop(self.game) {
                    self.space.remove_character(entry.id.raw());
                }
            }
            Change::Widened(behaviour, span) => objects.set_span(behaviour, span),
            Change::Deleted => {
                if let Some(index) = self.scratch.deleted.pop() {
                    let entry = objects.set_deleted(index as usize, false);
                    self.state.character_of(entry).inspect(|it| it.sync(self.space));
                }
            }
            Change::Switched(index) => self.switch_level_collider(index),
            Change::Raised => self.scratch.events.pop(),
            Change::Strode => _ = self.scratch.physics.strides.pop(),
            Change::ChoseLevel(before) => self.state.globals.next_level = before,
            Change::Unsettled => self.scratch.has_unsettled = false,
            Change::LentRustState => self.scratch.has_lent_rust_state = false,
        }
    }

    /// Ends the tick, or notes the failure so that it can go on.
    #[cold]
    #[inline(never)]
    pub(super) fn fail(
        &mut self,
        place: Place,
        object: Option<Entry>,
        cause: SimError,
    ) -> TickOutcome {
        let object = object.map(|entry| (entry.id, entry.prefab));
        let fault = Fault { tick: self.tick(), place, object, cause, count: 1 };
        if self.on_failure == OnFailure::Stop {
            return Err(fault.describe(self.game()));
        }
        self.scratch.faults.add(fault);
        Ok(())
    }
}
