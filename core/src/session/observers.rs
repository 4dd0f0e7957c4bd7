//! Feeds the event ledger, the view and the reports of failures from the ticks that a session
//! steps.

use alloc::vec::Vec;

use super::failure_reports::FailureReports;
use super::following::Follower;
use super::tick_listeners::TickListeners;
use super::{Role, Session};
use crate::debug_draw::{DebugDrawSettings, DebugLine};
use crate::net::{Observer, Phase};
use crate::profile::{Probe, Profiler, Zone};
use crate::view::{Ledger, View};
use crate::world::{Game, ObjectId, Snapshot, TickInput, TickTime, World};

pub(super) struct Observers {
    ledger: Ledger,
    view: View,
    is_view_enabled: bool,
    failure_reports: FailureReports,
    pub(super) listeners: TickListeners,
    pub(super) profiler: Profiler,
}

impl Observers {
    pub(super) fn new(game: &Game) -> Self {
        Self {
            ledger: Ledger::new(game.tick_rate()),
            view: View::new(game),
            is_view_enabled: false,
            failure_reports: FailureReports::new(game),
            listeners: TickListeners::default(),
            profiler: Profiler::new(game.behaviour_names()),
        }
    }

    fn view(&mut self) -> Option<&mut View> {
        self.is_view_enabled.then_some(&mut self.view)
    }

    fn feed_view(&mut self, feed: impl FnOnce(&mut View)) {
        if self.is_view_enabled {
            let mut probe = self.profiler.probe();
            probe.enter(Zone::View);
            feed(&mut self.view);
            probe.leave(Zone::View);
        }
    }
}

impl Observer for Observers {
    fn sealed(&mut self, input: &TickInput, world: &World) {
        self.failure_reports.handle_tick(world);
        let mut probe = self.profiler.probe();
        probe.enter(Zone::Recording);
        self.listeners.handle_tick(input, world);
        probe.leave(Zone::Recording);
    }

    fn repaired(&mut self, wrong: &Snapshot, right: &Snapshot) {
        self.listeners.handle_repair(wrong, right);
    }

    fn loaded(&mut self, world: &World) {
        self.listeners.handle_jump(world);
        self.reset(world);
    }

    fn reset(&mut self, world: &World) {
        self.failure_reports.flush();
        self.ledger.reset();
        self.ledger.verify(world.tick());
        self.snapped(world);
    }

    fn snapped(&mut self, world: &World) {
        self.feed_view(|view| {
            view.reset();
            view.record_verified(world);
        });
    }

    fn rewound(&mut self, tick: u64) {
        self.ledger.rewind(tick);
    }

    fn verified(&mut self, world: &World, was_predicted: bool) {
        if !was_predicted {
            self.ledger.record(world.events());
        }
        self.ledger.verify(world.tick());
        self.feed_view(|view| view.record_verified(world));
    }

    fn restored(&mut self, world: &World) {
        self.feed_view(|view| view.record_predicted(world));
    }

    fn predicted(&mut self, world: &World) {
        self.ledger.record(world.events());
        self.restored(world);
    }

    fn probe(&mut self) -> Probe<'_> {
        self.profiler.probe()
    }

    fn is_drawn_after(&self, id: ObjectId, tick: u64) -> bool {
        self.is_view_enabled && self.view.is_drawn_after(id, tick)
    }

    fn last_frame(&self) -> &View {
        &self.view
    }

    fn drawn_times(&self) -> Option<[TickTime; 2]> {
        let view = self.is_view_enabled.then_some(&self.view)?;
        Some([view.predicted_time()?, view.rewind_time()?])
    }
}

impl Session {
    pub(super) fn begin_observing(&mut self) {
        self.observers.ledger.begin_update();
        // A playback fills the view's buffers anew for a followed player, during this update.
        if matches!(self.role, Role::Playback(_)) {
            self.describe_viewer();
        }
        // Where an authority starts from: its objects, and the events of a new world's tick 0.
        if let (Role::Authority(authority), None) = (&self.role, self.endpoint.updated_us) {
            self.observers.verified(&authority.world, false);
        }
    }

    /// Tells the view whose eyes it draws for.
    fn describe_viewer(&mut self) {
        let Some(view) = self.observers.view() else { return };
        let follower = self.role.follower();
        let followed = follower.and_then(Follower::view);
        view.set_local_players(self.role.local_players().chain(follower.map(|it| it.player)));
        view.set_is_client(self.role.as_client().is_some() || followed.is_some());
        view.set_followed(followed);
        let worlds = self.role.as_client().map(|client| &client.worlds);
        view.set_nearby(
            worlds.and_then(|it| Some((it.nearby()?, [it.verified(), it.predicted()]))),
        );
    }

    pub(super) fn report_failures(&mut self) {
        if matches!(self.phase(), Phase::Ending | Phase::Ended | Phase::Closed) {
            self.observers.failure_reports.flush();
        }
        self.observers.failure_reports.deliver(&mut self.endpoint);
    }

    pub(super) fn end_observing(&mut self) {
        self.report_failures();
        if matches!(self.phase(), Phase::Ended | Phase::Closed) {
            self.observers.ledger.cancel_pending();
        }
        let fraction = self.tick_fraction();
        let elapsed_us = match &self.role {
            Role::Playback(playback) => playback.scale_us(self.endpoint.since_update_us()),
            _ => self.endpoint.since_update_us(),
        };
        self.describe_viewer();
        self.observers.feed_view(|view| view.update(elapsed_us, fraction));
        let Observers { ledger, view, is_view_enabled, .. } = &mut self.observers;
        if *is_view_enabled {
            ledger.end_update_with(view);
        } else {
            ledger.end_update();
        }
    }

    /// The events that the last update delivered.
    pub fn events(&self) -> &Ledger {
        &self.observers.ledger
    }

    /// What to draw, as of the last update.
    pub fn view(&self) -> &View {
        &self.observers.view
    }

    /// [`Snapshot::debug_draw`] for the predicted tick, with each object where the view shows it.
    /// While the view is off, each is where that tick has it.
    pub fn debug_draw(&self, settings: &DebugDrawSettings, lines: &mut Vec<DebugLine>) {
        if self.observers.is_view_enabled {
            self.view().debug_draw(self.predicted(), settings, lines);
        } else {
            self.predicted().debug_draw(settings, lines);
        }
    }

    /// The view, to change its settings.
    pub fn view_mut(&mut self) -> &mut View {
        &mut self.observers.view
    }

    /// Whether updates keep the view current. They do, except on a dedicated server until it is
    /// given a local player. Switch it off on a machine that draws nothing. The view then stays as
    /// it was, its lists of changes included.
    pub fn set_view_enabled(&mut self, is_enabled: bool) {
        if is_enabled && !self.observers.is_view_enabled {
            self.observers.view.reset();
            // Before the first update there is nothing to show, or that update will show it.
            if self.endpoint.updated_us.is_some() && self.phase() != Phase::Connecting {
                self.observers.view.record_predicted(self.role.predicted());
            }
        }
        self.observers.is_view_enabled = is_enabled;
    }
}
