//! Who has entered and left a trigger. The touching pairs are state, so both roll back.
//!
//! Triggers are swept: each move of a tick is written down, and every pair that came near is
//! followed along both paths.

mod course;
mod paths;
mod search;
mod tracking;
mod visits;

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use self::paths::place_of;
pub(super) use self::paths::{Leg, Paths};
use self::search::Search;
use self::visits::{Visit, When};
use super::failures::{Fault, Place};
use super::stored::MAX_TOUCHES;
use super::tick::TickOutcome;
use super::{Callback, ObjectId, Sim, SimError};
use crate::math::Pose;

/// A trigger's callback may move a character through another trigger, whose callback may do the
/// same. The moves of the last round cross nothing.
const MAX_ROUNDS: u32 = 4;

/// Memory that ticks reuse. None of it is state.
#[derive(Debug, Default)]
pub(super) struct Triggers {
    pub(super) paths: Paths,
    /// The characters that the colliders' advance has moved so far, and from where.
    pub(super) riders: Vec<(ObjectId, Pose)>,
    search: Search,
    visits: Vec<Visit>,
    /// Those that are still to be told.
    exits: BinaryHeap<Reverse<(When, [ObjectId; 2])>>,
    /// By the index of an object: the moment whose callback has put it elsewhere.
    diverted: Vec<When>,
    /// The pairs that were to touch from now on, and have not been told so.
    dropped: Vec<[ObjectId; 2]>,
    /// Those that were to part, had one of them not been put elsewhere first.
    kept: Vec<[ObjectId; 2]>,
}

impl Triggers {
    /// A failed tick may have left anything behind.
    #[inline]
    pub(super) fn begin_tick(&mut self) {
        self.paths.truncate(0);
        self.riders.clear();
    }
}

impl Sim<'_> {
    pub(super) fn update_touches(&mut self) -> TickOutcome {
        if !self.game.has_triggers {
            return Ok(());
        }
        for _ in 0..MAX_ROUNDS {
            self.state.running = None;
            if self.find_visits() {
                self.report_visits()?;
            }
            let waypoints = &mut self.scratch.triggers.paths.waypoints;
            if !waypoints.iter().any(|waypoint| waypoint.leg == Leg::Walked) {
                break;
            }
            // A pickup that goes to its next place when it is taken hits nobody on the way.
            let driven = waypoints.iter_mut().filter(|waypoint| waypoint.leg == Leg::Driven);
            driven.for_each(|waypoint| waypoint.leg = Leg::Teleported);
            self.settle_characters();
        }
        self.scratch.triggers.paths.truncate(0);
        Ok(())
    }

    /// Uses up the paths, and leaves the visits in the order of entering. False if none begins or
    /// ends.
    fn find_visits(&mut self) -> bool {
        let Triggers { paths, search, visits, .. } = &mut self.scratch.triggers;
        paths.sort();
        visits.clear();
        if !search.run((self.state, self.space), paths, visits) {
            // It is told, but even a world that stops at a failure goes on.
            let (tick, place) = (self.state.tick(), Place::Stage("the triggers"));
            let cause = SimError::Full("65536 visitors may be in triggers, and others must wait");
            self.scratch.faults.add(Fault { tick, place, object: None, cause, count: 1 });
        }
        paths.truncate(0);
        if visits.iter().all(|visit| visit.enter.is_none() && visit.exit == When::NEVER) {
            return false;
        }
        visits.sort_unstable();
        // When the triggers are full, those who came last wait for room.
        let touches = &mut self.state.touches;
        touches.clear();
        visits.retain(|visit| {
            let has_room = touches.len() < MAX_TOUCHES;
            touches.extend((visit.exit == When::NEVER && has_room).then_some(visit.pair));
            visit.exit != When::NEVER || has_room
        });
        touches.sort_unstable();
        true
    }

    /// Enters are told in the order of time. An exit is told before the enter of any visit that
    /// ends later, so that a step from one zone into the next ends in the next, although a wide
    /// visitor is in both for a moment.
    fn report_visits(&mut self) -> TickOutcome {
        let work = &mut self.scratch.triggers;
        work.exits.clear();
        work.diverted.clear();
        work.dropped.clear();
        work.kept.clear();
        for index in 0..self.scratch.triggers.visits.len() {
            let Visit { enter, pair, exit } = self.scratch.triggers.visits[index];
            if let Some(enter) = enter {
                self.report_exits(exit, enter)?;
                if !self.can_enter(pair, enter) {
                    self.scratch.triggers.dropped.extend((exit == When::NEVER).then_some(pair));
                    continue;
                }
                self.tell_both(pair, Callback::TriggerEnter, enter)?;
            }
            self.scratch
                .triggers
                .exits
                .extend((exit != When::NEVER).then_some(Reverse((exit, pair))));
        }
        self.report_exits(When::NEVER, When::START)?;
        let Triggers { dropped, kept, .. } = &mut self.scratch.triggers;
        if !dropped.is_empty() || !kept.is_empty() {
            dropped.sort_unstable();
            self.state.touches.retain(|pair| dropped.binary_search(pair).is_err());
            self.state.touches.extend_from_slice(kept);
            self.state.touches.sort_unstable();
        }
        Ok(())
    }

    fn report_exits(&mut self, until: When, now: When) -> TickOutcome {
        while let Some(&Reverse((exit, pair))) = self.scratch.triggers.exits.peek()
            && exit <= until
        {
            self.scratch.triggers.exits.pop();
            let has_room = self.touches.len() + self.scratch.triggers.kept.len() < MAX_TOUCHES;
            if has_room && self.is_diverted(pair, exit) {
                // The next tick tells whether they have parted.
                self.scratch.triggers.kept.push(pair);
            } else {
                self.tell_both(pair, Callback::TriggerExit, exit.max(now))?;
            }
        }
        Ok(())
    }

    /// Not if an earlier callback has deleted one of them or switched it off, as when two reach one
    /// pickup.
    fn can_enter(&self, pair: [ObjectId; 2], when: When) -> bool {
        let [trigger, visitor] = pair.map(|id| self.find_live(id));
        trigger.is_some_and(|entry| self.trigger_of(entry).is_some())
            && visitor.is_some_and(|entry| self.visitor_of(entry).is_some())
            && !self.is_diverted(pair, when)
    }

    /// Whether a callback has put either elsewhere before this moment, as a portal does.
    fn is_diverted(&self, pair: [ObjectId; 2], when: When) -> bool {
        let diverted = |id| self.scratch.triggers.diverted.get(self.objects.index_of(id)?);
        pair.into_iter().filter_map(diverted).any(|&moment| moment < when)
    }

    fn tell_both(
        &mut self,
        [trigger, visitor]: [ObjectId; 2],
        news: fn(ObjectId) -> Callback,
        when: When,
    ) -> TickOutcome {
        let known = self.scratch.triggers.paths.len();
        for (listener, other) in [(trigger, visitor), (visitor, trigger)] {
            if let Some(index) = self.objects.index_of(listener) {
                self.call_object(index, news(other))?;
            }
        }
        let (objects, Triggers { paths, diverted, .. }) =
            (&self.state.objects, &mut self.scratch.triggers);
        for waypoint in &paths.waypoints[known..] {
            if matches!(waypoint.leg, Leg::Teleported | Leg::Driven)
                && let Some(index) = objects.index_of(waypoint.id)
                && waypoint.position != place_of(&objects.head(objects.entries[index]).pose).0
            {
                diverted.resize(objects.entries.len(), When::NEVER);
                diverted[index] = diverted[index].min(when);
            }
        }
        Ok(())
    }
}
