//! Impacts: bounces and hard landings, each resolved at its own time within a substep.
//!
//! Sequential impulses would share a blow among all that touches, and stop a body short of a bounce.
//! So impacts are taken one at a time, the earliest first, as in a Newton's cradle. None adds energy.
//! What they leave, and every slower touch, is for the passes.

use alloc::vec::Vec;

use super::batch::Batch;
use super::collision::Collision;
use super::contact::ContactConstraint;
use crate::body::arithmetic::{UNITY, dot};
use crate::body::motion::units::{SPEED_BITS, coarse};
use crate::body::motion::{Integrator, Substeps};

/// The least speeds of a hard landing, on an edge and on a face. The passes would share it out unevenly
/// among its points, which spins the body, and a stack would spring back from it.
const HARD_LANDING: [i32; 2] = [3 << SPEED_BITS, 1 << SPEED_BITS];
/// Once a body has been struck, its other flat contacts take impacts down to this speed.
const AFTERSHOCK: i32 = (1 << SPEED_BITS) / 8;
/// In one substep. A blow passes one body along in each round.
const MAX_ROUNDS: u32 = 64;

/// How many impacts a tick may have, besides two for each contact. A body that rattles between two
/// others could have any number. The passes stop what is left, with no bounce.
const SPARE_IMPACTS: usize = 256;

/// A contact at which an impact may happen.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    batch: u32,
    lane: u8,
    /// The least closing speed that counts, at first and after a blow to one of its bodies.
    thresholds: [i32; 2],
}

#[derive(Debug, Default)]
pub(super) struct Impacts {
    candidates: Vec<Candidate>,
    /// The time of each impact that is due, and its candidate.
    due: Vec<(i64, u32)>,
    /// By solver body: the last round in which an impact involved it, or was put off for that.
    rounds: Vec<u32>,
    round: u32,
    /// How many more impacts the tick may have.
    budget: usize,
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
        let lanes = || {
            (0..).zip(batches).flat_map(|(index, batch)| {
                let contact = move |lane: usize| &contacts[batch.contacts[lane] as usize];
                (0..batch.lane_count)
                    .map(move |lane| (index, lane, contact(lane), batch.columns.approach[lane]))
            })
        };
        let landing = |contact: &ContactConstraint| match contact.point_count {
            ..2 => i32::MAX,
            count => HARD_LANDING[usize::from(count > 2)],
        };
        let has_landing = lanes().any(|(_, _, contact, approach)| approach > landing(contact));
        for (batch, lane, contact, approach) in lanes().filter(|it| it.2.can_collide) {
            let bounce =
                if contact.restitution > 0 { coarse(contact.bounce_threshold) } else { i32::MAX };
            let mut thresholds = [bounce; 2];
            if has_landing && contact.point_count > 2 {
                thresholds = [bounce.min(landing(contact)), bounce.min(AFTERSHOCK)];
            } else if approach > landing(contact) {
                thresholds = [bounce.min(landing(contact)); 2];
            }
            if thresholds[0] < i32::MAX {
                self.candidates.push(Candidate { batch, lane: lane as u8, thresholds });
            }
        }
        self.rounds.clear();
        self.rounds.resize(if self.candidates.is_empty() { 0 } else { bodies + 1 }, 0);
        (self.round, self.budget) = (0, SPARE_IMPACTS + 2 * self.candidates.len());
    }

    /// Resolves the impacts of the next substep. Returns whether there were any.
    pub(super) fn resolve(
        &mut self,
        batches: &[Batch],
        contacts: &mut [ContactConstraint],
        integrator: &mut Integrator,
        substeps: &Substeps,
    ) -> bool {
        let collision_of = |(candidate, round): (Candidate, u32),
                            contacts: &[ContactConstraint],
                            integrator: &Integrator| {
            let (batch, lane) = (&batches[candidate.batch as usize], usize::from(candidate.lane));
            let contact = &contacts[batch.contacts[lane] as usize];
            Collision::find(
                (&batch.columns, lane),
                contact,
                candidate.thresholds[usize::from(round > 0)],
                integrator,
                substeps,
            )
        };
        let index_of =
            |it: Candidate| batches[it.batch as usize].contacts[usize::from(it.lane)] as usize;
        for round in 0..MAX_ROUNDS {
            if self.budget == 0 {
                return round > 0;
            }
            self.due.clear();
            for (index, &candidate) in (0..).zip(&self.candidates) {
                // After the first round, only a body that was struck can have a new impact.
                let mut bodies = movable(&contacts[index_of(candidate)]);
                if (round == 0 || bodies.any(|body| self.rounds[body] == self.round))
                    && let Some(collision) = collision_of((candidate, round), contacts, integrator)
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
                if !must_wait
                    && let Some(collision) = collision_of((candidate, round), contacts, integrator)
                {
                    self.budget = self.budget.saturating_sub(1);
                    let has_friction = !has_twin(contacts, index_of(candidate));
                    collision.resolve(
                        &mut contacts[index_of(candidate)],
                        has_friction,
                        integrator,
                        substeps,
                    );
                }
            }
        }
        true
    }
}

/// Whether another part of the same body lands on the same plane, as the legs of a table do. They are
/// taken one at a time, so friction at the first would fling the body aside. The passes apply it
/// instead. The contacts of one pair are added one after another.
fn has_twin(contacts: &[ContactConstraint], index: usize) -> bool {
    let own = &contacts[index];
    let mut neighbours =
        [index.wrapping_sub(1), index + 1].into_iter().filter_map(|it| contacts.get(it));
    neighbours.any(|other| {
        movable(other).eq(movable(own)) && dot(other.normal, own.normal) > UNITY / 100 * 99
    })
}

fn movable(contact: &ContactConstraint) -> impl Iterator<Item = usize> + Clone + use<> {
    let ends = [Some(contact.first), contact.second].into_iter().zip(contact.gives_way);
    ends.filter_map(|(body, gives_way)| Some(body.filter(|_| gives_way)? as usize))
}
