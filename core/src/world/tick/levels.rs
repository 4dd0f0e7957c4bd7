//! Loading a level: at tick 0, and at the end of a tick that asked for one.

use super::dispatcher::{Dispatcher, TickOutcome};
use super::failures::FailureSite;
use super::object_callbacks::remove_deleted;
use super::trigger_callbacks::TriggerCallbacks;
use crate::schema::PlayerId;

pub(super) fn change_level(
    calls: &mut Dispatcher<'_>,
    triggers: &mut TriggerCallbacks,
    level: u32,
) -> TickOutcome {
    let sim = &mut calls.sim;
    sim.state.globals.next_level = 0;
    for index in 0..sim.objects.entries.len() {
        let entry = sim.objects.entries[index];
        if sim.objects.header(entry).placement != 0 {
            sim.delete(entry.id);
        }
    }
    sim.flush_collider_moves();
    // The tick's time is up, so what `on_delete` has moved crosses nothing.
    sim.scratch.paths.truncate(0);
    triggers.run(calls)?;
    remove_deleted(calls)?;

    let sim = &mut calls.sim;
    sim.state.globals.level = level;
    sim.state.colliders_off.clear();
    sim.space.set_level(sim.game.levels[level as usize].level.clone());
    sim.disturb_all();
    create_placements(calls)?;
    announce_level(calls)?;
    remove_deleted(calls)
}

pub(super) fn announce_level(calls: &mut Dispatcher<'_>) -> TickOutcome {
    calls.call_rules("OnLevelLoaded", PlayerId::NONE, |rules, sim| rules.on_level_loaded(sim))
}

pub(super) fn create_placements(calls: &mut Dispatcher<'_>) -> TickOutcome {
    calls.sim.state.running = None;
    for index in calls.sim.game.levels[calls.sim.level() as usize].placements.clone() {
        if let Err(cause) = calls.sim.insert_placement(index) {
            calls.fail(FailureSite::Stage("the level's placements"), None, cause)?;
        }
    }
    for index in 0..calls.sim.game.levels[calls.sim.level() as usize].joints.len() {
        if let Err(cause) = calls.sim.insert_level_joint(index) {
            calls.fail(FailureSite::Stage("the level's joints"), None, cause)?;
        }
    }
    Ok(())
}
