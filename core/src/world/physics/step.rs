//! The phases of a physics step, in order.

use super::active_set::ActiveSet;
use super::character_coupling::CharacterCoupling;
use super::character_impulses::CharacterImpulses;
use super::contact_cache::{ContactCache, ContactEvent};
use super::context::StepContext;
use super::find_contacts::ContactFinder;
use super::islands::Islands;
use super::joints::Joints;
use super::missed_contacts::{Missed, MissedContacts};
use super::tethers::Tethers;
use super::write_back::store_bodies;
use crate::body::{Solver, StepTiming};
use crate::collision::Space;
use crate::profile::{Probe, Zone};
use crate::world::game::GameDefinition;
use crate::world::sim::{BusyJoints, CharacterIntent, MotionPaths};
use crate::world::state::Snapshot;

/// How many times a step may solve again for contacts that it had missed.
const MAX_ROUNDS: u32 = 32;

/// Each phase with its memory, which steps reuse. None of it is state.
#[derive(Default)]
pub(crate) struct Physics {
    solver: Solver,
    phases: Phases,
}

#[derive(Default)]
struct Phases {
    active: ActiveSet,
    finder: ContactFinder,
    missed: MissedContacts,
    contacts: ContactCache,
    characters: CharacterCoupling,
    impulses: CharacterImpulses,
    joints: Joints,
    tethers: Tethers,
    islands: Islands,
}

impl Physics {
    /// Moves the bodies through one tick.
    pub(crate) fn step(
        &mut self,
        state: &mut Snapshot,
        game: &GameDefinition,
        space: &mut Space,
        (paths, joints): (&mut MotionPaths, &mut BusyJoints),
        intents: &[CharacterIntent],
        probe: &mut Probe<'_>,
    ) {
        let (solver, timing) = (&mut self.solver, StepTiming::new(game.tick_rate, state.tick()));
        solver.begin(timing);
        let step = &mut StepContext { state, game, space, paths, joints, intents, solver, timing };
        probe.enter(Zone::WakeBodies);
        self.phases.find_awake_bodies(step);
        self.phases.solve(step, probe);
        probe.enter(Zone::StoreBodies);
        self.phases.store(step);
    }

    /// After a step: the contacts that began and ended in it.
    pub(crate) fn contact_events(&self) -> &[ContactEvent] {
        self.phases.contacts.events()
    }

    /// After a step's bodies have carried and pushed the characters: tells the motors of those that
    /// fell off.
    pub(crate) fn release_riders(&self, state: &mut Snapshot, tick_rate: u32) {
        self.phases.characters.release_riders(state, tick_rate);
    }
}

impl Phases {
    fn find_awake_bodies(&mut self, step: &mut StepContext<'_>) {
        let Self { active, characters, tethers, .. } = self;
        active.begin(step);
        tethers.begin(step.state);
        tethers.disconnect_orphans(step, active);
        characters.begin(step, active);
        if active.has_sleepers() {
            active.wake_touched_by_kinematics(step);
        }
        self.wake_queued(step);
    }

    fn wake_queued(&mut self, step: &mut StepContext<'_>) {
        let Self { active, characters, tethers, .. } = self;
        loop {
            let known = active.bodies.len();
            active.wake_queued(step);
            step.joints
                .add_attached(step.state, active.bodies[known..].iter().map(|it| it.entry.id));
            characters.pair_woken(step, active);
            tethers.wake_connected(step, active);
            if active.has_sleepers() {
                Joints::wake_connected(step, active);
            }
            if !active.has_queued() {
                break;
            }
        }
    }

    fn solve(&mut self, step: &mut StepContext<'_>, probe: &mut Probe<'_>) {
        probe.enter(Zone::FindContacts);
        self.add_constraints(step);
        probe.enter(Zone::Solve);
        step.solver.solve();
        for _ in 0..MAX_ROUNDS {
            if !step.solver.can_solve_again() {
                break;
            }
            probe.enter(Zone::FindContacts);
            match self.missed.check((step, &mut self.active, &mut self.contacts), &mut self.finder)
            {
                Missed::Nothing => break,
                Missed::Contacts => {}
                Missed::Sleeper => {
                    step.solver.keep_bodies(self.active.bodies.len());
                    self.wake_queued(step);
                    self.add_constraints(step);
                }
            }
            probe.enter(Zone::Solve);
            step.solver.solve();
        }
    }

    /// It may run several times in a step, so it changes nothing in the state.
    fn add_constraints(&mut self, step: &mut StepContext<'_>) {
        let Self { active, finder, missed, contacts, characters, impulses, joints, .. } = self;
        contacts.begin(step.state, active);
        missed.begin();
        impulses.clear();
        finder.between_bodies(step, active, contacts);
        characters.add_contacts(step, active, contacts);
        // Before the tethers, which would make a character's point mass without its turn.
        joints.add_constraints(step, active, impulses);
        self.tethers.add_constraints(step, active, impulses);
        finder.with_static_geometry(step, active, contacts);
    }

    fn store(&mut self, step: &mut StepContext<'_>) {
        let Self { active, contacts, characters, impulses, joints, islands, .. } = self;
        impulses.apply(step);
        contacts.store(step, active);
        islands.build(step.solver, &mut active.bodies);
        store_bodies(step, active, islands);
        characters.store(step, active);
        islands.put_to_sleep(step.state, &active.bodies);
        joints.store(step);
        self.tethers.store(step);
        self.finder.manifolds.trim();
    }
}
