//! Islands, by union-find over the step's constraints. An island falls asleep as a whole.

use alloc::vec::Vec;

use super::awake_body::AwakeBody;
use crate::body::{Solver, UnionFind};
use crate::world::state::Snapshot;

#[derive(Default)]
pub(super) struct Islands {
    /// Of the awake bodies.
    sets: UnionFind,
    /// By root: whether any body of the island is not ready to sleep.
    is_restless: Vec<bool>,
}

impl Islands {
    /// Also marks the bodies that have a constraint.
    pub(super) fn build(&mut self, solver: &Solver, bodies: &mut [AwakeBody]) {
        let count = bodies.len() as u32;
        self.sets.reset(bodies.len());
        self.is_restless.clear();
        self.is_restless.resize(bodies.len(), false);
        for (ends, points) in solver.constrained_pairs() {
            // Solver bodies past the count are characters and moving surfaces, which join no islands.
            let ends = ends.map(|end| end.filter(|&body| body < count));
            for body in ends.into_iter().flatten() {
                let body = &mut bodies[body as usize];
                (body.is_constrained, body.support_points) = (true, body.support_points + points);
            }
            if let [Some(first), Some(second)] = ends {
                self.sets.join(first, second);
            }
        }
    }

    /// Keeps a body's whole island from sleeping after this step.
    pub(super) fn keep_awake(&mut self, body: u32) {
        let root = self.sets.root_of(body);
        self.is_restless[root as usize] = true;
    }

    /// An island is named by the id of its root.
    pub(super) fn put_to_sleep(&mut self, state: &mut Snapshot, bodies: &[AwakeBody]) {
        for (index, awake) in (0..).zip(bodies) {
            let root = self.sets.root_of(index) as usize;
            if !self.is_restless[root]
                && let Some(body) = state.body_mut(awake.entry)
            {
                body.fall_asleep(bodies[root].entry.id.raw());
            }
        }
    }
}
