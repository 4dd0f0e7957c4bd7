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

/// `callback` is `Simulate` or `LateSimulate`.
#[inline(always)]
pub(super) fn call_handlers(
    calls: &mut Dispatcher<'_>,
    callback: Callback,
    count: usize,
) -> TickOutcome {
    calls.sim.scratch.handlers.list(calls.sim.state, callback, count);
    while let Some(index) = calls.sim.scratch.handlers.pop() {
        calls.sim.objects.prefetch_after(index);
        calls.call_object(index, callback)?;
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
        let mut has_links = false;
        for index in sim.scratch.deleted.drain(..) {
            let entry = sim.state.objects.entries[index as usize];
            // An object that moved in its own `on_delete` is in the space again.
            remove_from_space(sim.state, entry, sim.space);
            // A parent is never deleted without its children.
            has_links |= sim.state.parent_link(entry.id).is_some();
        }
        sim.state.objects.remove_deleted(sim.game);
        if has_links {
            sim.state.drop_broken_links();
        }
    }
    calls.sim.state.lists.joints.compact();
    Ok(())
}
