//! The phases of a tick, in order.

use super::contact_callbacks::report_contacts;
use super::dispatcher::{Dispatcher, TickOutcome};
use super::failures::FailureSite;
use super::joint_callbacks::report_broken_joints;
use super::levels::{announce_level, change_level, create_placements};
use super::object_callbacks::{call_handlers, call_on_create, remove_deleted};
use super::players::handle_players;
use super::trigger_callbacks::TriggerCallbacks;
use crate::collision::BodyPhase;
use crate::profile::Zone;
use crate::schema::PlayerId;
use crate::world::game::{Callback, Outcome};
use crate::world::physics::Physics;
use crate::world::sim::Sim;

/// One tick in progress. Each phase that needs memory owns it.
pub(super) struct Tick<'a> {
    pub(super) calls: Dispatcher<'a>,
    pub(super) physics: &'a mut Physics,
    pub(super) triggers: &'a mut TriggerCallbacks,
}

impl Tick<'_> {
    /// Tick 0: no object simulates, so its state is the spawn.
    pub(super) fn start(&mut self) -> TickOutcome {
        create_placements(&mut self.calls)?;
        self.calls.call_rules("OnStart", PlayerId::NONE, |rules, sim| rules.on_start(sim))?;
        announce_level(&mut self.calls)?;
        self.finish()?;
        self.calls.sim.flush_collider_moves();
        Ok(())
    }

    pub(super) fn advance(&mut self) -> TickOutcome {
        let state = &mut *self.calls.sim.state;
        state.globals.tick = state.globals.tick.wrapping_add(1);
        // Objects that are created from here on lie past this, and wait for the next tick.
        let count = state.objects.entries.len();
        if self.calls.sim.game.has_physics {
            self.calls.sim.space.body_lag_mut().reset(BodyPhase::Behind);
        }
        if self.calls.sim.input.has_messages() {
            self.calls.probe.enter(Zone::Players);
            handle_players(&mut self.calls)?;
        }
        self.calls.probe.enter(Zone::Create);
        call_on_create(&mut self.calls, count)?;
        if self.calls.sim.game.has_conveyors {
            self.calls.probe.enter(Zone::Conveyors);
            self.calls.sim.run_conveyors();
        }
        self.calls.probe.enter(Zone::Simulate);
        call_handlers(&mut self.calls, Callback::Simulate, count)?;
        if self.calls.sim.game.has_physics || !self.calls.sim.lists.joints.is_empty() {
            self.calls.probe.enter(Zone::Physics);
            self.step_physics()?;
        }
        self.calls.probe.enter(Zone::LateSimulate);
        call_handlers(&mut self.calls, Callback::LateSimulate, count)?;
        self.calls.probe.enter(Zone::Depenetration);
        self.calls.sim.depenetrate_characters();
        self.calls.probe.enter(Zone::Triggers);
        self.triggers.run(&mut self.calls)?;
        self.calls.probe.enter(Zone::Delete);
        self.finish()?;
        self.calls.probe.enter(Zone::Finish);
        // The last callbacks may have moved things too.
        let sim = &mut self.calls.sim;
        sim.depenetrate_characters();
        if sim.game.max_rewind_us > 0 {
            sim.scratch.history.record(sim.state, sim.last);
        }
        Ok(())
    }

    /// Changes the world between two ticks, as a load does. No time passes.
    pub(super) fn amend(&mut self, change: impl FnOnce(&mut Sim) -> Outcome) -> TickOutcome {
        if let Err(cause) = self.calls.attempt(change) {
            return self.calls.fail(FailureSite::Stage("the level's placements"), None, cause);
        }
        self.calls.deliver_signals()?;
        self.finish()?;
        self.calls.sim.depenetrate_characters();
        Ok(())
    }

    #[inline(never)]
    fn step_physics(&mut self) -> TickOutcome {
        let Dispatcher { sim, probe, .. } = &mut self.calls;
        sim.flush_collider_moves();
        sim.state.running = None;
        sim.mend_torn_joints();
        let lists = (&mut sim.scratch.paths, &mut sim.scratch.busy_joints);
        self.physics.step(sim.state, sim.game, sim.space, lists, sim.scratch.intents.sum(), probe);
        probe.enter(Zone::PushCharacters);
        sim.flush_body_moves();
        self.physics.release_riders(sim.state, sim.game.tick_rate);
        probe.leave(Zone::PushCharacters);
        sim.break_overloaded_joints();
        probe.enter(Zone::ContactCallbacks);
        report_contacts(self.physics.contact_events(), &mut self.calls)?;
        report_broken_joints(&mut self.calls)
    }

    fn finish(&mut self) -> TickOutcome {
        remove_deleted(&mut self.calls)?;
        if let Some(level) = self.calls.sim.globals.next_level.checked_sub(1) {
            change_level(&mut self.calls, self.triggers, level)?;
        }
        self.calls.sim.state.running = None;
        Ok(())
    }
}
