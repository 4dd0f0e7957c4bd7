//! The phases that call objects in creation order, from `on_create` to `on_delete`.
//!
//! `count` is how many objects there were when the tick began.

use super::dispatcher::{Dispatcher, TickOutcome};
use crate::world::game::Callback;
use crate::world::state::{Entry, remove_from_space};

pub(super) fn call_on_create(calls: &mut Dispatcher<'_>, count: usize) -> TickOutcome {
    // New objects are at the end of the store.
    let objects = &calls.sim.objects;
    let is_old = |&entry: &Entry| objects.header(entry).is_new == 0;
    let first = objects.entries[..count].iter().rposition(is_old).map_or(0, |old| old + 1);
    // Tick 0 leaves its characters exactly where they were put, so tick 1 must look for marks.
    calls.sim.scratch.needs_depenetration |= first < count;
    for index in first..count {
        let entry = calls.sim.objects.entries[index];
        if !entry.is_deleted {
            calls.sim.state.objects.header_mut(entry).is_new = 0;
            let waypoints = calls.sim.scratch.paths.len();
            calls.call_object(index, Callback::Create)?;
            if calls.sim.scratch.paths.len() > waypoints {
                // The object spawns where `on_create` puts it, and crosses no trigger on the way.
                calls.sim.track_appearance(entry, u8::MAX);
            }
        }
    }
    Ok(())
}

#[inline]
pub(super) fn simulate(calls: &mut Dispatcher<'_>, count: usize) -> TickOutcome {
    for index in 0..count {
        calls.sim.objects.prefetch_after(index);
        calls.call_object(index, Callback::Simulate)?;
    }
    Ok(())
}

/// Most objects have nothing to do here, so this visits only the stretch of those that may.
pub(super) fn late_simulate(calls: &mut Dispatcher<'_>, count: usize) -> TickOutcome {
    let sim = &calls.sim;
    let spans = sim.scratch.late_behaviours.iter().map(|&each| sim.objects.span(each));
    let (first, end) = spans
        .filter(|span| !span.is_empty())
        .fold((count, 0), |(first, end), span| (span.start.min(first), span.end.max(end)));
    // The first character makes the colliders' pending moves, whether or not it has a callback.
    let is_from_start = sim.space.has_pending_moves() || sim.scratch.has_lent_rust_state;
    for index in if is_from_start { 0 } else { first }..count {
        if index >= end && !calls.sim.scratch.has_lent_rust_state {
            break;
        }
        calls.call_object(index, Callback::LateSimulate)?;
    }
    calls.sim.state.running = None;
    Ok(())
}

pub(super) fn remove_deleted(calls: &mut Dispatcher<'_>) -> TickOutcome {
    // `on_delete` may add to the list. The loop ends, since what is created now gets no callback.
    let mut next = 0;
    while let Some(&index) = calls.sim.scratch.deleted.get(next) {
        next += 1;
        let objects = &calls.sim.objects;
        if objects.header(objects.entries[index as usize]).is_new == 0 {
            calls.call_object(index as usize, Callback::Delete)?;
        }
    }
    if next > 0 {
        let sim = &mut calls.sim;
        sim.state.running = None;
        for index in sim.scratch.deleted.drain(..) {
            // An object that moved in its own `on_delete` is in the space again.
            remove_from_space(sim.state, sim.state.objects.entries[index as usize], sim.space);
        }
        sim.state.objects.remove_deleted(sim.game);
        sim.state.drop_broken_links();
    }
    calls.sim.state.lists.joints.compact();
    Ok(())
}
