//! Takes the islands of one level through their substeps.
//!
//! Each substep resolves impacts, integrates velocities, warm starts, solves with a bias against
//! errors, integrates positions, and relaxes: it solves again with no bias, to take back the speed
//! that the bias gave.

use alloc::vec::Vec;

use lockstride_simd::Record;

use super::batch::Batch;
use super::colouring::Colouring;
use super::contact::ContactConstraint;
use super::geometry::ContactGeometry;
use super::impacts::Impacts;
use super::passes::{self, Measure, Prepare, Solve, WarmStart};
use crate::body::joint::{JointConstraint, JointPass, JointSchedule};
use crate::body::motion::{Integrator, SolverBody, StepTiming, Substeps};

/// Its memory is reused.
#[derive(Debug, Default)]
pub(super) struct Group {
    /// The indices of its members, each in order.
    pub(super) bodies: Vec<u32>,
    pub(super) contacts: Vec<u32>,
    pub(super) joints: Vec<u32>,
    pub(super) integrator: Integrator,
    colouring: Colouring,
    /// Only as many are in use as the colouring has.
    batches: Vec<Batch>,
    schedule: JointSchedule,
    impacts: Impacts,
}

/// All of a tick's bodies and constraints.
pub(super) struct Problem<'a> {
    pub(super) timing: &'a StepTiming,
    pub(super) bodies: &'a mut [SolverBody],
    pub(super) contacts: &'a mut [ContactConstraint],
    pub(super) geometries: &'a [ContactGeometry],
    pub(super) joints: &'a mut [JointConstraint],
    pub(super) paths: &'a mut [Record],
}

impl Group {
    pub(super) fn solve(&mut self, problem: &mut Problem<'_>, level: u8) {
        let substeps = problem.timing.at_level(level);
        self.colouring.sort(&self.contacts, problem.contacts, problem.bodies.len());
        self.step(problem, &substeps);
        // At most twice, since the second time leaves no joint in a batch.
        let mut is_repeated = false;
        while self.schedule.mark_overflows(problem.joints, is_repeated) {
            self.step(problem, &substeps);
            is_repeated = true;
        }
        for batch in &self.batches[..self.colouring.batches().len()] {
            batch.finish(problem.contacts, (problem.timing, level));
        }
        self.schedule.finish(problem.joints, &substeps);
    }

    fn step(&mut self, problem: &mut Problem<'_>, substeps: &Substeps) {
        self.prepare(problem, substeps);
        let waypoints = problem.timing.substeps as usize;
        for waypoint in 0..waypoints {
            (0..1 << substeps.level).for_each(|_| self.substep(problem.contacts, substeps));
            for &index in self.integrator.members() {
                let so_far = self.integrator.moved[index as usize];
                problem.paths[index as usize * waypoints + waypoint] = so_far;
            }
        }
        self.integrator.finish(problem.bodies, substeps);
    }

    fn prepare(&mut self, problem: &mut Problem<'_>, substeps: &Substeps) {
        let Self { integrator, batches, colouring, .. } = self;
        let bodies = &*problem.bodies;
        let mut add = |body: u32| integrator.add(body, &bodies[body as usize], substeps);
        self.bodies.iter().copied().for_each(&mut add);
        // What does not give way belongs to no island, and joins each group that meets it.
        for &index in &self.contacts {
            let contact = &mut problem.contacts[index as usize];
            (contact.outcome.total, contact.outcome.approach) = (0, 0);
            if contact.gives_way != [true, contact.second.is_some()] {
                contact.bodies().into_iter().flatten().for_each(&mut add);
            }
        }
        for &index in &self.joints {
            problem.joints[index as usize].bodies().into_iter().flatten().for_each(&mut add);
        }
        let (joints, timing) = ((&self.joints[..], &mut *problem.joints), problem.timing);
        self.schedule.begin(joints, (bodies, integrator), (timing, substeps));

        let (contacts, count) = (&*problem.contacts, colouring.batches().len());
        batches.resize_with(count.max(batches.len()), Batch::default);
        for (batch, (lanes, is_serial)) in batches.iter_mut().zip(colouring.batches()) {
            batch.fill((lanes, is_serial), contacts, integrator, substeps.level);
            passes::run(Prepare(problem.geometries), core::slice::from_mut(batch), integrator);
        }
        self.impacts.begin(&batches[..count], contacts, bodies.len());
    }

    fn substep(&mut self, contacts: &mut [ContactConstraint], substeps: &Substeps) {
        let Self { integrator, schedule: joints, .. } = self;
        let batches = &mut self.batches[..self.colouring.batches().len()];
        if self.impacts.resolve(batches, contacts, integrator, substeps) {
            passes::run(Measure, batches, integrator);
            joints.linearize(integrator, substeps);
        }
        integrator.integrate_velocities();
        joints.run(JointPass::WarmStart, integrator, substeps);
        passes::run(WarmStart, batches, integrator);
        joints.run(JointPass::Solve, integrator, substeps);
        passes::run(Solve { substeps, is_biased: true }, batches, integrator);
        integrator.integrate_positions(substeps);
        joints.linearize(integrator, substeps);
        joints.run(JointPass::Relax, integrator, substeps);
        passes::run(Solve { substeps, is_biased: false }, batches, integrator);
    }
}
