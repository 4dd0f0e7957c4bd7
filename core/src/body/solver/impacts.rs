//! Impacts: bounces and hard landings, each resolved at its own time within a substep.
//!
//! Sequential impulses would share a blow among all that touches, and stop a body short of a bounce.
//! So impacts are taken one at a time, the earliest first, as in a Newton's cradle. None adds energy.
//! What they leave, and every slower touch, is for the passes.

use alloc::vec::Vec;

use super::batch::Batch;
use super::collision::Collision;
use super::contact::ContactConstraint;
use crate::body::motion::units::{SPEED_BITS, coarse};
use crate::body::motion::{Integrator, Substeps};

/// One pass shares a landing out unevenly among its points, which spins a body that is this fast.
const HARD_LANDING: i32 = 3 << SPEED_BITS;
/// In one substep. A blow passes one body along in each round.
const MAX_ROUNDS: u32 = 64;

/// A contact at which an impact may happen.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    batch: u32,
    lane: u8,
    /// The least closing speed that counts.
    threshold: i32,
}

#[derive(Debug, Default)]
pub(super) struct Impacts {
    candidates: Vec<Candidate>,
    /// The time of each impact that is due, and its candidate.
    due: Vec<(i64, u32)>,
    /// By solver body: the last round in which an impact involved it, or was put off for that.
    rounds: Vec<u32>,
    round: u32,
}

impl Impacts {
    /// For batches that have been prepared.
    pub(super) fn begin(
        &mut self,
        batches: &[Batch],
        contacts: &[ContactConstraint],
        bodies: usize,
    ) {
        self.candidates.clear();
        for (index, batch) in (0..).zip(batches) {
            for lane in 0..batch.lane_count {
                let contact = &contacts[batch.contacts[lane] as usize];
                let is_hard =
                    contact.point_count > 1 && batch.columns.approach[lane] > HARD_LANDING;
                if contact.max_load.is_none() && (contact.restitution > 0 || is_hard) {
                    let bounces_from = if contact.restitution > 0 {
                        coarse(contact.bounce_threshold)
                    } else {
                        i32::MAX
                    };
                    let threshold = bounces_from.min(if is_hard { HARD_LANDING } else { i32::MAX });
                    self.candidates.push(Candidate { batch: index, lane: lane as u8, threshold });
                }
            }
        }
        self.rounds.clear();
        self.rounds.resize(if self.candidates.is_empty() { 0 } else { bodies + 1 }, 0);
        self.round = 0;
    }

    /// Resolves the impacts of the next substep. Returns whether there were any.
    pub(super) fn resolve(
        &mut self,
        batches: &[Batch],
        contacts: &mut [ContactConstraint],
        integrator: &mut Integrator,
        substeps: &Substeps,
    ) -> bool {
        let collision_of = |candidate: Candidate,
                            contacts: &[ContactConstraint],
                            integrator: &Integrator| {
            let (batch, lane) = (&batches[candidate.batch as usize], usize::from(candidate.lane));
            let contact = &contacts[batch.contacts[lane] as usize];
            Collision::find(
                (&batch.columns, lane),
                contact,
                candidate.threshold,
                integrator,
                substeps,
            )
        };
        let index_of =
            |it: Candidate| batches[it.batch as usize].contacts[usize::from(it.lane)] as usize;
        for round in 0..MAX_ROUNDS {
            self.due.clear();
            for (index, &candidate) in (0..).zip(&self.candidates) {
                // After the first round, only a body that was struck can have a new impact.
                let mut bodies = movable(&contacts[index_of(candidate)]);
                if (round == 0 || bodies.any(|body| self.rounds[body] == self.round))
                    && let Some(collision) = collision_of(candidate, contacts, integrator)
                {
                    self.due.push((collision.time, index));
                }
            }
            if self.due.is_empty() {
                return round > 0;
            }
            self.due.sort_unstable();
            self.round += 1;
            for &(_, index) in &self.due {
                let candidate = self.candidates[index as usize];
                // An earlier impact may have led to another that comes before this one.
                let bodies = movable(&contacts[index_of(candidate)]);
                let must_wait = bodies.clone().any(|body| self.rounds[body] == self.round);
                bodies.for_each(|body| self.rounds[body] = self.round);
                if !must_wait && let Some(collision) = collision_of(candidate, contacts, integrator)
                {
                    collision.resolve(&mut contacts[index_of(candidate)], integrator, substeps);
                }
            }
        }
        true
    }
}

fn movable(contact: &ContactConstraint) -> impl Iterator<Item = usize> + Clone + use<> {
    let ends = [Some(contact.first), contact.second].into_iter().zip(contact.gives_way);
    ends.filter_map(|(body, gives_way)| Some(body.filter(|_| gives_way)? as usize))
}
