//! The order in which joints are solved, by level scheduling.
//!
//! A chain passes its impulses along best when its joints are solved one after another. So a joint's
//! stage comes after that of every earlier joint of its two bodies, which gives the same bits as that
//! order would. The joints of one stage share no body, and are solved at once. Linearizing has no
//! order, so a batch is filled with several stages if they are small.

use alloc::vec::Vec;

use lockstride_simd::WIDTH;

use super::JointConstraint;
use super::batch::{Fit, JointBatch, Kind, Pass, Span};
use super::general::GeneralJoint;
use crate::body::motion::{Integrator, SolverBody, StepTiming, Substeps};

/// Each has an index into the batches, or into the general joints.
#[derive(Clone, Debug)]
enum Step {
    Batch(usize, Span),
    General(usize),
}

/// The joints that take their substeps together. Its memory is reused.
#[derive(Debug, Default)]
pub(in crate::body) struct JointSchedule {
    steps: Vec<Step>,
    /// Only the first `batch_count` are in use.
    batches: Vec<JointBatch>,
    batch_count: usize,
    /// Each beside the index of its constraint.
    general: Vec<(u32, GeneralJoint)>,
    /// By member.
    fits: Vec<Option<Fit>>,
    /// For each member, in the order of solving: its stage, its kind of batch, and its place.
    order: Vec<(u32, Option<Kind>, u32)>,
    /// By solver body: the first stage after its last joint.
    free_from: Vec<u32>,
}

impl JointSchedule {
    /// Before the first substep. The joints' bodies must be members of the integrator.
    pub(in crate::body) fn begin(
        &mut self,
        (members, joints): (&[u32], &mut [JointConstraint]),
        (bodies, integrator): (&[SolverBody], &Integrator),
        (timing, substeps): (&StepTiming, &Substeps),
    ) {
        loop {
            let fit = |&index: &u32| Fit::of(&joints[index as usize], bodies, timing, substeps);
            self.fits.clear();
            self.fits.extend(members.iter().map(fit));
            self.sort(members, joints, bodies.len());
            self.fill((members, joints), (bodies, integrator), substeps);
            for batch in &mut self.batches[..self.batch_count] {
                batch.linearize(integrator, substeps);
                batch.keep_start_errors();
            }
            if !self.mark_overflows(joints, false) {
                return;
            }
        }
    }

    fn sort(&mut self, members: &[u32], joints: &[JointConstraint], body_count: usize) {
        let Self { fits, order, free_from, .. } = self;
        let bodies_of = |place: u32| {
            joints[members[place as usize] as usize]
                .bodies()
                .into_iter()
                .flatten()
                .map(|it| it as usize)
        };
        order.clear();
        free_from.clear();
        free_from.resize(if members.is_empty() { 0 } else { body_count }, 0);
        let mut last_stage = 0;
        for (place, fit) in (0..).zip(&*fits) {
            let stage = bodies_of(place).map(|body| free_from[body]).max().unwrap_or(0);
            bodies_of(place).for_each(|body| free_from[body] = stage + 1);
            order.push((stage, fit.as_ref().map(|it| it.kind), place));
            last_stage = last_stage.max(stage);
        }
        // What no joint waits for, such as a ragdoll's elbows and knees, is put together at the end.
        for (stage, _, place) in &mut *order {
            if bodies_of(*place).all(|body| free_from[body] == *stage + 1) {
                *stage = last_stage;
            }
        }
        order.sort_unstable();
    }

    fn fill(
        &mut self,
        (members, joints): (&[u32], &[JointConstraint]),
        (bodies, integrator): (&[SolverBody], &Integrator),
        substeps: &Substeps,
    ) {
        let Self { steps, batches, batch_count, general, fits, order, .. } = self;
        steps.clear();
        general.clear();
        *batch_count = 0;
        // By kind: a batch that has room.
        let mut open: [Option<usize>; 3] = [None; 3];
        for alike in order.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).flat_map(|it| it.chunks(WIDTH))
        {
            let places = alike.iter().map(|it| it.2 as usize);
            let Some(kind) = alike[0].1 else {
                for index in places.map(|place| members[place]) {
                    steps.push(Step::General(general.len()));
                    let joint = &joints[index as usize];
                    general.push((index, GeneralJoint::new(joint, bodies, integrator, substeps)));
                }
                continue;
            };
            let with_room =
                open[kind as usize].filter(|&it| batches[it].len() + alike.len() <= WIDTH);
            let batch = with_room.unwrap_or_else(|| {
                batches.resize_with(batches.len().max(*batch_count + 1), JointBatch::default);
                batches[*batch_count].reset(kind, integrator);
                *batch_count += 1;
                *batch_count - 1
            });
            if alike.len() < WIDTH {
                open[kind as usize] = Some(batch);
            }
            let start = batches[batch].len();
            for (index, fit) in places.filter_map(|it| Some((members[it], fits[it].as_ref()?))) {
                batches[batch].push((index, &joints[index as usize]), fit, bodies, substeps);
            }
            steps.push(Step::Batch(batch, batches[batch].span_from(start, integrator)));
        }
    }

    /// Returns whether any joint has left the range of its batch, so that its results are void. The
    /// next [`begin`](Self::begin) gives those the general solver, or with `all` every joint.
    pub(in crate::body) fn mark_overflows(
        &self,
        joints: &mut [JointConstraint],
        all: bool,
    ) -> bool {
        let lanes = || self.batches[..self.batch_count].iter().flat_map(JointBatch::lanes);
        let has_any = lanes().any(|(_, has_overflowed)| has_overflowed);
        if has_any {
            for (index, has_overflowed) in lanes() {
                joints[index as usize].needs_range = all || has_overflowed;
            }
        }
        has_any
    }

    /// Works out the rows for the bodies' present poses.
    pub(in crate::body) fn linearize(&mut self, integrator: &Integrator, substeps: &Substeps) {
        self.batches[..self.batch_count]
            .iter_mut()
            .for_each(|it| it.linearize(integrator, substeps));
        self.general.iter_mut().for_each(|(_, joint)| joint.linearize(integrator, substeps));
    }

    /// Relaxing goes backward, or the joints would pass impulses along more readily one way, and could
    /// flutter.
    pub(in crate::body) fn run(
        &mut self,
        pass: Pass,
        integrator: &mut Integrator,
        substeps: &Substeps,
    ) {
        for place in 0..self.steps.len() {
            let place = if pass == Pass::Relax { self.steps.len() - 1 - place } else { place };
            match (&self.steps[place], pass) {
                (Step::Batch(batch, span), _) => {
                    self.batches[*batch].solve(pass, span, integrator, substeps)
                }
                (&Step::General(it), Pass::WarmStart) => self.general[it].1.warm_start(integrator),
                (&Step::General(it), _) => {
                    self.general[it].1.solve(integrator, pass == Pass::Solve)
                }
            }
        }
    }

    /// After the last substep: gives each joint its outcome.
    pub(in crate::body) fn finish(&self, joints: &mut [JointConstraint], substeps: &Substeps) {
        self.batches[..self.batch_count].iter().for_each(|batch| batch.finish(joints, substeps));
        for (index, joint) in &self.general {
            joints[*index as usize].outcome = joint.outcome(substeps);
        }
    }
}
