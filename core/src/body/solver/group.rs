//! Takes the islands of one level through their substeps.
//!
//! Each substep resolves impacts, integrates velocities, warm starts, solves with a bias against
//! errors, integrates positions, and relaxes: it solves again with no bias, to take back the speed
//! that the bias gave.

use alloc::vec::Vec;

use super::batch::Batch;
use super::colouring::Colouring;
use super::contact::{ContactConstraint, Outcome};
use super::impacts::Impacts;
use super::passes::{self, Measure, Prepare, Solve, WarmStart};
use crate::body::joint::JointConstraint;
use crate::body::motion::{Displacement, Integrator, SolverBody, StepTiming, Substeps};

/// Its memory is reused.
#[derive(Debug, Default)]
pub(super) struct Group {
    /// The indices of its members, each in order.
    pub(super) bodies: Vec<u32>,
    pub(super) contacts: Vec<u32>,
    pub(super) joints: Vec<u32>,
    pub(super) integrator: Integrator,
    colouring: Colouring,
    batches: Vec<Batch>,
    impacts: Impacts,
}

/// All of a tick's bodies and constraints.
pub(super) struct Problem<'a> {
    pub(super) timing: &'a StepTiming,
    pub(super) bodies: &'a mut [SolverBody],
    pub(super) contacts: &'a mut [ContactConstraint],
    pub(super) joints: &'a mut [JointConstraint],
    pub(super) paths: &'a mut [Displacement],
}

impl Group {
    pub(super) fn solve(&mut self, problem: &mut Problem<'_>, level: u8) {
        let substeps = problem.timing.at_level(level);
        self.prepare(problem, &substeps);
        let waypoints = problem.timing.substeps as usize;
        for waypoint in 0..waypoints {
            (0..1 << level).for_each(|_| self.substep(problem, &substeps));
            for &index in self.integrator.members() {
                let so_far =
                    self.integrator.displacement(index, &problem.bodies[index as usize], &substeps);
                problem.paths[index as usize * waypoints + waypoint] = so_far;
            }
        }
        self.batches.iter().for_each(|batch| batch.finish(problem.contacts, &substeps));
        self.joints.iter().for_each(|&index| problem.joints[index as usize].finish(&substeps));
        self.integrator.finish(problem.bodies, &substeps);
    }

    fn prepare(&mut self, problem: &mut Problem<'_>, substeps: &Substeps) {
        let Self { integrator, batches, .. } = self;
        let bodies = &*problem.bodies;
        let mut add = |body: u32| integrator.add(body, &bodies[body as usize], substeps);
        self.bodies.iter().copied().for_each(&mut add);
        // What does not give way belongs to no island, and joins each group that meets it.
        for &index in &self.contacts {
            let contact = &mut problem.contacts[index as usize];
            contact.outcome = Outcome::default();
            if contact.gives_way != [true; 2] {
                [Some(contact.first), contact.second].into_iter().flatten().for_each(&mut add);
            }
        }
        for &index in &self.joints {
            problem.joints[index as usize].bodies().into_iter().flatten().for_each(&mut add);
        }
        for &index in &self.joints {
            problem.joints[index as usize].begin(bodies, integrator, substeps);
        }
        let contacts = &*problem.contacts;
        batches.clear();
        self.colouring.visit(&self.contacts, contacts, bodies.len(), |index, new_batch| {
            if let Some(is_serial) = new_batch {
                batches.push(Batch::new(is_serial, integrator));
            }
            if let Some(batch) = batches.last_mut() {
                batch.push(index, &contacts[index as usize], bodies, substeps);
            }
        });
        passes::run(Prepare(contacts, bodies), batches, integrator);
        self.impacts.begin(batches, contacts, bodies.len());
    }

    fn substep(&mut self, problem: &mut Problem<'_>, substeps: &Substeps) {
        let Self { integrator, batches, joints, .. } = self;
        let each_joint = |all: &mut [JointConstraint],
                          act: &mut dyn FnMut(&mut JointConstraint)| {
            joints.iter().for_each(|&index| act(&mut all[index as usize]));
        };
        if self.impacts.resolve(batches, problem.contacts, integrator, substeps) {
            passes::run(Measure, batches, integrator);
            each_joint(problem.joints, &mut |it| {
                it.linearize(problem.bodies, integrator, substeps)
            });
        }
        integrator.integrate_velocities();
        each_joint(problem.joints, &mut |it| it.warm_start(integrator));
        passes::run(WarmStart, batches, integrator);
        each_joint(problem.joints, &mut |it| it.solve(integrator, true));
        passes::run(Solve { substeps, is_biased: true }, batches, integrator);
        integrator.integrate_positions(substeps);
        // Backward, or the joints would pass impulses along more readily one way, and could flutter.
        for &index in joints.iter().rev() {
            let joint = &mut problem.joints[index as usize];
            joint.linearize(problem.bodies, integrator, substeps);
            joint.solve(integrator, false);
        }
        passes::run(Measure, batches, integrator);
        passes::run(Solve { substeps, is_biased: false }, batches, integrator);
    }
}
