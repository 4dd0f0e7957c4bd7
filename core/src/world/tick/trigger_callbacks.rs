//! Tells objects who has entered and left a trigger. The touching pairs are state, so both roll back.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::dispatcher::{Dispatcher, TickOutcome};
use super::failures::{FailureSite, Fault};
use crate::schema::ObjectId;
use crate::world::game::{Callback, SimError};
use crate::world::sim::{MoveKind, path_pose};
use crate::world::state::{MAX_TRIGGER_PAIRS, Snapshot};
use crate::world::triggers::{TickTime, TriggerBroadPhase, Visit, active_trigger, active_visitor};

/// A trigger's callback may move a character through another trigger, whose callback may do the
/// same. The moves of the last round cross nothing.
const MAX_ROUNDS: u32 = 4;

/// Memory that ticks reuse. None of it is state.
#[derive(Debug, Default)]
pub(super) struct TriggerCallbacks {
    broad_phase: TriggerBroadPhase,
    visits: Vec<Visit>,
    /// The exits that are still to be told.
    exits: BinaryHeap<Reverse<(TickTime, [ObjectId; 2])>>,
    /// By the index of an object: the moment whose callback has put it elsewhere.
    diverted: Vec<TickTime>,
    /// The pairs that were to touch from now on, and have not been told so.
    dropped: Vec<[ObjectId; 2]>,
    /// Those that were to part, had one of them not been put elsewhere first.
    kept: Vec<[ObjectId; 2]>,
}

impl TriggerCallbacks {
    pub(super) fn run(&mut self, calls: &mut Dispatcher<'_>) -> TickOutcome {
        if !calls.sim.game.has_triggers {
            return Ok(());
        }
        for _ in 0..MAX_ROUNDS {
            calls.sim.state.running = None;
            if self.find_visits(calls) {
                self.report_visits(calls)?;
            }
            let waypoints = &mut calls.sim.scratch.paths.waypoints;
            if !waypoints.iter().any(|waypoint| waypoint.kind == MoveKind::Walked) {
                break;
            }
            // A pickup that goes to its next place when it is taken hits nobody on the way.
            let driven = waypoints.iter_mut().filter(|waypoint| waypoint.kind == MoveKind::Driven);
            driven.for_each(|waypoint| waypoint.kind = MoveKind::Teleported);
            calls.sim.depenetrate_characters();
        }
        calls.sim.scratch.paths.truncate(0);
        Ok(())
    }

    /// Uses up the paths, and leaves the visits in the order of entering. False if none begins or
    /// ends.
    fn find_visits(&mut self, calls: &mut Dispatcher<'_>) -> bool {
        let (paths, visits) = (&mut calls.sim.scratch.paths, &mut self.visits);
        paths.sort();
        visits.clear();
        calls.sim.state.objects.stamp_changes();
        if !self.broad_phase.run((calls.sim.state, calls.sim.space), paths, visits) {
            // This is reported, but even a world that stops at a failure goes on.
            let (tick, site) = (calls.sim.state.tick(), FailureSite::Stage("the triggers"));
            let cause = SimError::Full("65536 visitors may be in triggers, and others must wait");
            calls.failures.add(Fault { tick, site, object: None, cause, count: 1 });
        }
        paths.truncate(0);
        if visits.iter().all(|visit| visit.enter.is_none() && visit.exit == TickTime::NEVER) {
            return false;
        }
        visits.sort_unstable();
        // When the triggers are full, those who came last wait for room.
        let trigger_pairs = &mut calls.sim.state.trigger_pairs;
        trigger_pairs.clear();
        visits.retain(|visit| {
            let has_room = trigger_pairs.len() < MAX_TRIGGER_PAIRS;
            trigger_pairs.extend((visit.exit == TickTime::NEVER && has_room).then_some(visit.pair));
            visit.exit != TickTime::NEVER || has_room
        });
        trigger_pairs.sort_unstable();
        true
    }

    /// Enters are told in the order of time. An exit is told before the enter of any visit that
    /// ends later, so that a step from one zone into the next ends in the next, although a wide
    /// visitor is in both for a moment.
    fn report_visits(&mut self, calls: &mut Dispatcher<'_>) -> TickOutcome {
        self.exits.clear();
        self.diverted.clear();
        self.dropped.clear();
        self.kept.clear();
        for index in 0..self.visits.len() {
            let Visit { enter, pair, exit } = self.visits[index];
            if let Some(enter) = enter {
                self.report_exits(calls, exit, enter)?;
                if !self.can_enter(calls.sim.state, pair, enter) {
                    self.dropped.extend((exit == TickTime::NEVER).then_some(pair));
                    continue;
                }
                self.tell_both(calls, pair, Callback::TriggerEnter, enter)?;
            }
            self.exits.extend((exit != TickTime::NEVER).then_some(Reverse((exit, pair))));
        }
        self.report_exits(calls, TickTime::NEVER, TickTime::START)?;
        let Self { dropped, kept, .. } = self;
        if !dropped.is_empty() || !kept.is_empty() {
            dropped.sort_unstable();
            calls.sim.state.trigger_pairs.retain(|pair| dropped.binary_search(pair).is_err());
            calls.sim.state.trigger_pairs.extend_from_slice(kept);
            calls.sim.state.trigger_pairs.sort_unstable();
        }
        Ok(())
    }

    fn report_exits(
        &mut self,
        calls: &mut Dispatcher<'_>,
        until: TickTime,
        now: TickTime,
    ) -> TickOutcome {
        while let Some(&Reverse((exit, pair))) = self.exits.peek()
            && exit <= until
        {
            self.exits.pop();
            let has_room = calls.sim.trigger_pairs.len() + self.kept.len() < MAX_TRIGGER_PAIRS;
            if has_room && self.is_diverted(calls.sim.state, pair, exit) {
                // The next tick tells whether they have parted.
                self.kept.push(pair);
            } else {
                self.tell_both(calls, pair, Callback::TriggerExit, exit.max(now))?;
            }
        }
        Ok(())
    }

    /// Not if an earlier callback has deleted one of them or switched it off, as when two reach one
    /// pickup.
    fn can_enter(&self, state: &Snapshot, pair: [ObjectId; 2], when: TickTime) -> bool {
        let [trigger, visitor] = pair.map(|id| state.find_live(id));
        trigger.is_some_and(|entry| active_trigger(state, entry).is_some())
            && visitor.is_some_and(|entry| active_visitor(state, entry).is_some())
            && !self.is_diverted(state, pair, when)
    }

    /// Whether a callback has put either elsewhere before this moment, as a portal does.
    fn is_diverted(&self, state: &Snapshot, pair: [ObjectId; 2], when: TickTime) -> bool {
        let diverted = |id| self.diverted.get(state.objects.index_of(id)?);
        pair.into_iter().filter_map(diverted).any(|&moment| moment < when)
    }

    fn tell_both(
        &mut self,
        calls: &mut Dispatcher<'_>,
        [trigger, visitor]: [ObjectId; 2],
        news: fn(ObjectId) -> Callback,
        when: TickTime,
    ) -> TickOutcome {
        let known = calls.sim.scratch.paths.len();
        for (listener, other) in [(trigger, visitor), (visitor, trigger)] {
            if let Some(index) = calls.sim.objects.index_of(listener) {
                calls.call_object(index, news(other))?;
            }
        }
        let (objects, paths, diverted) =
            (&calls.sim.state.objects, &calls.sim.scratch.paths, &mut self.diverted);
        for waypoint in &paths.waypoints[known..] {
            if matches!(waypoint.kind, MoveKind::Teleported | MoveKind::Driven)
                && let Some(index) = objects.index_of(waypoint.id)
                && waypoint.position != path_pose(&objects.header(objects.entries[index]).pose).0
            {
                diverted.resize(objects.entries.len(), TickTime::NEVER);
                diverted[index] = diverted[index].min(when);
            }
        }
        Ok(())
    }
}
