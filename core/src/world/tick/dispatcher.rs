//! Calls the game's callbacks, each as a transaction: a failed one is undone, and the tick goes on.

use super::failures::{FailureLog, FailureSite, Fault};
use super::signals::deliver_signals;
use crate::profile::Probe;
use crate::schema::{BehaviourId, PlayerId};
use crate::world::game::{Callback, OnFailure, Outcome, Rules, SimError, TickError, callback_bit};
use crate::world::sim::{Call, Sim};
use crate::world::state::{Entry, Snapshot, remove_from_space};

pub(super) type TickOutcome = Result<(), TickError>;

pub(super) struct Dispatcher<'a> {
    pub(super) sim: Sim<'a>,
    /// The state from before the tick.
    pub(super) baseline: &'a Snapshot,
    pub(super) on_failure: OnFailure,
    pub(super) failures: &'a mut FailureLog,
    pub(super) probe: Probe<'a>,
}

impl<'a> Dispatcher<'a> {
    /// Runs one callback on each behaviour of an object, for as long as it lives.
    #[inline(always)]
    pub(super) fn call_object(&mut self, index: usize, callback: Callback) -> TickOutcome {
        if self.sim.objects.culled.contains(index) {
            return Ok(());
        }
        let game = self.sim.game;
        let entry = self.sim.objects.entries[index];
        self.sim.state.running = Some(entry);
        let kind = &game.prefabs[usize::from(entry.prefab)];
        if kind.parts.character.is_some() {
            // Or the callback would read the position from before its platform's move.
            self.sim.flush_collider_moves();
        }
        for slot in &kind.slots {
            if self.sim.objects.entries[index].is_deleted && callback != Callback::Delete {
                break;
            }
            if slot.handled & callback_bit(callback) == 0 {
                continue;
            }
            if callback == Callback::Delete {
                // An object that has moved in an earlier callback of its own is in the space again.
                remove_from_space(self.sim.state, entry, self.sim.space);
            }
            self.sim.call =
                Call { slot: Some(slot), callback: callback_bit(callback), ..Call::default() };
            let call = move |sim: &mut Sim| slot.callbacks.call(callback, sim);
            if let Err(cause) = self.attempt_as(Some(slot.behaviour), call) {
                self.fail(
                    FailureSite::Behaviour(slot.behaviour, callback.name()),
                    Some(entry),
                    cause,
                )?;
            }
            self.deliver_signals()?;
        }
        Ok(())
    }

    pub(super) fn call_rules(
        &mut self,
        name: &'static str,
        player: PlayerId,
        callback: impl Fn(&dyn Rules, &mut Sim) -> Outcome,
    ) -> TickOutcome {
        self.sim.state.running = None;
        for (index, rules) in self.sim.game.rules.iter().enumerate() {
            self.call_game(FailureSite::Rules(index, name), player, |sim| callback(&**rules, sim))?;
        }
        Ok(())
    }

    /// Runs a callback that is no object's, about `player` or nobody.
    pub(super) fn call_game(
        &mut self,
        site: FailureSite,
        player: PlayerId,
        callback: impl FnOnce(&mut Sim<'a>) -> Outcome,
    ) -> TickOutcome {
        self.sim.state.running = None;
        self.sim.call = Call { player, ..Call::default() };
        // Only these callbacks draw from its random stream and count spawns in it.
        let globals = self.sim.globals;
        if let Err(cause) = self.attempt_as(None, callback) {
            self.sim.state.globals = globals;
            self.fail(site, None, cause)?;
        }
        self.deliver_signals()
    }

    #[inline(always)]
    pub(super) fn deliver_signals(&mut self) -> TickOutcome {
        if self.sim.scratch.signals.deliveries.is_empty() { Ok(()) } else { deliver_signals(self) }
    }

    /// [`attempt`](Self::attempt), counted as a behaviour's, or else as the rules'.
    #[inline(always)]
    pub(super) fn attempt_as(
        &mut self,
        behaviour: Option<BehaviourId>,
        callback: impl FnOnce(&mut Sim<'a>) -> Outcome,
    ) -> Outcome {
        if self.probe.is_on() {
            self.attempt_probed(behaviour, callback)
        } else {
            self.attempt(callback)
        }
    }

    #[cold]
    #[inline(never)]
    fn attempt_probed(
        &mut self,
        behaviour: Option<BehaviourId>,
        callback: impl FnOnce(&mut Sim<'a>) -> Outcome,
    ) -> Outcome {
        self.probe.enter_callback(behaviour);
        let outcome = self.attempt(callback);
        self.probe.leave_callback();
        outcome
    }

    /// Runs one of the game's callbacks, and takes it back if it fails.
    #[inline(always)]
    pub(super) fn attempt(&mut self, callback: impl FnOnce(&mut Sim<'a>) -> Outcome) -> Outcome {
        let waypoints = self.sim.scratch.paths.len();
        self.sim.scratch.changes.clear();
        self.sim.state.objects.journal.begin_call();
        self.sim.space.begin_changes();
        let mut outcome = callback(&mut self.sim);
        self.sim.settle_lent_states(&mut outcome);
        self.sim.state.objects.journal.end_call();
        match outcome {
            Ok(()) => self.sim.space.keep_changes(),
            Err(_) => self.roll_back(waypoints),
        }
        outcome
    }

    /// `waypoints` is how many the triggers' paths had before the callback.
    #[cold]
    #[inline(never)]
    fn roll_back(&mut self, waypoints: usize) {
        self.sim.space.undo_changes();
        let own = self.sim.state.running;
        self.sim.state.objects.undo_writes(&self.baseline.objects, own, self.sim.game);
        self.sim.undo_changes();
        for entry in self.sim.state.objects.written(own) {
            match self.sim.state.character_of(entry) {
                Some(character) if !entry.is_deleted => character.sync(self.sim.space),
                // Only its own callbacks can have moved a character that was already deleted.
                Some(_) if entry.id == self.sim.id() => {
                    _ = self.sim.space.remove_character(entry.id.raw())
                }
                _ => {}
            }
        }
        self.sim.scratch.paths.truncate(waypoints);
    }

    /// Ends the tick, or notes the failure so that it can go on.
    #[cold]
    #[inline(never)]
    pub(super) fn fail(
        &mut self,
        site: FailureSite,
        object: Option<Entry>,
        cause: SimError,
    ) -> TickOutcome {
        let object = object.map(|entry| (entry.id, entry.prefab));
        let fault = Fault { tick: self.sim.tick(), site, object, cause, count: 1 };
        if self.on_failure == OnFailure::Stop {
            return Err(fault.describe(self.sim.game()));
        }
        self.failures.add(fault);
        Ok(())
    }
}
