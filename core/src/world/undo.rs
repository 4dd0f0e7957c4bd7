//! Makes each callback a transaction: one that fails is taken back, and the tick goes on.
//!
//! Records and colliders note their own changes, in the [journal](super::journal) and in the space.
//! Whatever else a callback can change must be in a [`Savepoint`] or be noted as a [`Change`].

use super::failures::{Fault, Place};
use super::objects::Entry;
use super::tick::TickOutcome;
use super::{BehaviourId, OnFailure, Outcome, Sim, SimError};

/// How things stood when a callback began. The lists only grow while it runs.
#[derive(Clone, Copy)]
struct Savepoint {
    events: usize,
    strides: usize,
    waypoints: usize,
    next_level: u32,
    has_unsettled: bool,
    has_lent_rust_state: bool,
}

/// One of the rarer things that the running callback has done.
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
}

impl Sim<'_> {
    /// Runs one of the game's callbacks, and takes it back if it fails.
    #[inline(always)]
    pub(super) fn attempt(&mut self, callback: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let savepoint = Savepoint {
            events: self.scratch.events.len(),
            strides: self.scratch.physics.strides.len(),
            waypoints: self.scratch.triggers.paths.len(),
            next_level: self.globals.next_level,
            has_unsettled: self.scratch.has_unsettled,
            has_lent_rust_state: self.scratch.has_lent_rust_state,
        };
        self.scratch.changes.clear();
        self.state.objects.journal.begin_call();
        self.space.begin_changes();
        let outcome = callback(self);
        self.clear_lent_padding();
        self.state.objects.journal.end_call();
        match outcome {
            Ok(()) => self.space.keep_changes(),
            Err(_) => self.roll_back(savepoint),
        }
        outcome
    }

    #[cold]
    #[inline(never)]
    fn roll_back(&mut self, savepoint: Savepoint) {
        self.space.undo_changes();
        self.state.objects.undo_writes(&self.baseline.objects, self.game);
        while let Some(change) = self.scratch.changes.pop() {
            self.take_back(change);
        }
        for entry in self.state.objects.journal.written() {
            self.state.mirror_character(entry.id, self.space);
        }
        self.scratch.events.truncate(savepoint.events);
        self.scratch.physics.strides.truncate(savepoint.strides);
        self.scratch.triggers.paths.truncate(savepoint.waypoints);
        self.state.globals.next_level = savepoint.next_level;
        self.scratch.has_unsettled = savepoint.has_unsettled;
        self.scratch.has_lent_rust_state = savepoint.has_lent_rust_state;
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
                    let id = objects.set_deleted(index as usize, false).id;
                    self.state.mirror_character(id, self.space);
                }
            }
            Change::Switched(index) => self.switch_level_collider(index),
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
