//! A running world: step, save and restore.

use core::fmt;
use core::ops::Deref;

use super::dispatcher::{Dispatcher, TickOutcome};
use super::failures::{Failure, FailureLog, Fault};
use super::order::Tick;
use super::trigger_callbacks::TriggerCallbacks;
use crate::collision::Space;
use crate::profile::{Probe, Zone};
use crate::schema::ObjectId;
use crate::world::game::{Game, OnFailure, Outcome, SimError, TickError};
use crate::world::physics::Physics;
use crate::world::sim::{Call, Scratch, Sim};
use crate::world::state::{
    Events, Roster, Snapshot, SnapshotError, TickInput, check_game, rebuild_space, update_space,
};

/// A running simulation. It dereferences to the [`Snapshot`] of its latest tick.
///
/// It needs no session: `step`, `save`, `restore` and `hash` are enough for any rollback library.
pub struct World {
    game: Game,
    state: Snapshot,
    /// The state from before the latest step, which is also the journal's baseline.
    before: Snapshot,
    /// Set while a tick runs, and left set if it fails or panics: `state` is then half made, and
    /// `before` is what counts.
    is_unfinished: bool,
    space: Space,
    /// Whether the space holds some other state. It is rebuilt when next needed.
    is_space_stale: bool,
    scratch: Scratch,
    failures: FailureLog,
    physics: Physics,
    triggers: TriggerCallbacks,
    no_events: Events,
}

impl World {
    /// Runs tick 0, which creates the first level's placements and calls `on_start`. All random
    /// streams derive from `seed`. If a callback fails there is no world.
    pub fn new(game: &Game, seed: u64) -> Result<Self, TickError> {
        Self::new_with(game, seed, OnFailure::Stop)
    }

    pub(crate) fn new_with(
        game: &Game,
        seed: u64,
        on_failure: OnFailure,
    ) -> Result<Self, TickError> {
        let mut world = Self::from_snapshot(&Snapshot::empty(game, seed));
        world.run(&TickInput::new(game), on_failure, Probe::OFF, |tick| tick.start())?;
        Ok(world)
    }

    /// A world that goes on from `snapshot`.
    pub fn from_snapshot(snapshot: &Snapshot) -> Self {
        let game = snapshot.game.clone();
        Self {
            state: snapshot.clone(),
            before: Snapshot::empty(&game, 0),
            is_unfinished: false,
            space: Space::new(game.0.levels[0].level.clone()),
            is_space_stale: true,
            scratch: Scratch::new(&game.0),
            failures: FailureLog::default(),
            physics: Physics::default(),
            triggers: TriggerCallbacks::default(),
            no_events: Events::default(),
            game,
        }
    }

    /// Simulates one tick. If a callback fails, the world stays at the tick before.
    pub fn step(&mut self, input: &TickInput) -> Result<(), TickError> {
        self.step_with(input, OnFailure::Stop)
    }

    /// Simulates one tick, with a choice of what a failed callback does. With
    /// [`OnFailure::Skip`] only the input of another game gives an error, and the rest are in
    /// [`failures`](Self::failures).
    pub fn step_with(&mut self, input: &TickInput, on_failure: OnFailure) -> Result<(), TickError> {
        self.step_probed(input, on_failure, Probe::OFF)
    }

    pub(crate) fn step_probed(
        &mut self,
        input: &TickInput,
        on_failure: OnFailure,
        mut probe: Probe<'_>,
    ) -> Result<(), TickError> {
        if input.game().0.layout_hash != self.game.0.layout_hash {
            return Err(TickError {
                tick: self.tick().wrapping_add(1),
                object: ObjectId::NONE,
                place: "its input".into(),
                cause: SimError::failed("the input was made for another game"),
            });
        }
        probe.enter(Zone::Tick);
        probe.enter(Zone::Prepare);
        let outcome = self.run(input, on_failure, probe.reborrow(), |tick| tick.advance());
        probe.leave(Zone::Tick);
        outcome
    }

    pub(in crate::world) fn amend(
        &mut self,
        change: impl FnOnce(&mut Sim) -> Outcome,
    ) -> TickOutcome {
        self.run(&TickInput::new(&self.game), OnFailure::Stop, Probe::OFF, |tick| {
            tick.amend(change)
        })
    }

    fn run(
        &mut self,
        input: &TickInput,
        on_failure: OnFailure,
        probe: Probe<'_>,
        phases: impl FnOnce(&mut Tick) -> TickOutcome,
    ) -> TickOutcome {
        if self.is_unfinished {
            self.state.copy_state_from(&self.before);
        } else {
            self.state.objects.stamp_changes();
            self.before.copy_state_from(&self.state);
        }
        self.state.objects.begin_tick();
        self.state.drop_unused_scales();
        self.scratch.recent_scales.expire(self.state.tick(), self.game.0.tick_rate.into());
        self.space();
        (self.is_unfinished, self.is_space_stale) = (true, true);
        self.scratch.begin_tick();
        let (state, space, scratch) = (&mut self.state, &mut self.space, &mut self.scratch);
        let (last, game) = (&self.before, &*self.game.0);
        let sim = Sim { state, last, game, input, space, scratch, call: Call::default() };
        self.failures.0.clear();
        let calls = Dispatcher {
            sim,
            baseline: &self.before,
            on_failure,
            failures: &mut self.failures,
            probe,
        };
        phases(&mut Tick { calls, physics: &mut self.physics, triggers: &mut self.triggers })?;
        self.state.objects.stamp_changes();
        (self.is_unfinished, self.is_space_stale) = (false, false);
        Ok(())
    }

    /// For queries from outside the simulation, such as a camera's.
    pub fn space(&mut self) -> &Space {
        if self.is_space_stale {
            let published = if self.is_unfinished { &self.before } else { &self.state };
            rebuild_space(published, &mut self.space);
            self.is_space_stale = false;
        }
        &self.space
    }

    /// Both at once, which two separate borrows would not allow.
    pub(crate) fn snapshot_and_space(&mut self) -> (&Snapshot, &Space) {
        self.space();
        (self.snapshot(), &self.space)
    }

    /// The latest tick that succeeded.
    #[inline]
    pub fn snapshot(&self) -> &Snapshot {
        if self.is_unfinished { &self.before } else { &self.state }
    }

    /// Has the steps skip the objects with these indices, until the next restore.
    pub(crate) fn cull(&mut self, indices: &[u32]) {
        if !indices.is_empty() && !self.is_unfinished {
            self.state.cull(indices);
            self.state.drop_culled_contacts();
        }
    }

    /// For an authority that starts from this world.
    pub(crate) fn roster_mut(&mut self) -> &mut Roster {
        if self.is_unfinished { &mut self.before.roster } else { &mut self.state.roster }
    }

    /// The events of the last step. There are none after a failed step or a restore.
    pub fn events(&self) -> &Events {
        if self.is_unfinished { &self.no_events } else { &self.scratch.events }
    }

    /// What the last step skipped, in order. Failures of one callback for a like cause are folded
    /// together, into at most four. There are none after a failed step or a restore.
    pub fn failures(&self) -> impl ExactSizeIterator<Item = Failure> {
        let describe = |it: &Fault| Failure { error: it.describe(&self.game), count: it.count };
        self.faults().iter().map(describe)
    }

    pub(crate) fn faults(&self) -> &[Fault] {
        if self.is_unfinished { &[] } else { &self.failures.0 }
    }

    /// Copies the state into `snapshot`, reusing its memory.
    pub fn save(&self, snapshot: &mut Snapshot) {
        snapshot.clone_from(self.snapshot());
    }

    /// Goes to the state in `snapshot`, which may come from another world of the same game.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        if snapshot.game.0.layout_hash != self.game.0.layout_hash {
            check_game(&self.game, snapshot.game.full_fingerprint().stored_state())?;
            return Err(SnapshotError::OtherGame("struct layouts or limits"));
        }
        self.is_space_stale = self.is_space_stale
            || self.is_unfinished
            || !update_space(&self.state, snapshot, &mut self.space);
        self.state.copy_state_from(snapshot);
        self.state.objects.stamp_changes();
        self.state.adopt_scaled_bodies(snapshot);
        self.is_unfinished = false;
        self.scratch.events.clear();
        self.failures.0.clear();
        Ok(())
    }
}

impl Deref for World {
    type Target = Snapshot;

    #[inline]
    fn deref(&self) -> &Snapshot {
        self.snapshot()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "World(tick {}, {} objects)", self.tick(), self.objects().count())
    }
}
