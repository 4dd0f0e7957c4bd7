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

/// How far along the contacts an impact looks, each way, for the other feet of a compound.
const MAX_FEET: usize = 16;

/// A contact at which an impact may happen.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    batch: u32,
    lane: u8,
    /// The least closing speed that counts, at first and after a blow to one of its bodies.
    thresholds: [i32; 2],
}

impl Candidate {
    fn contact(self, batches: &[Batch]) -> usize {
        batches[self.batch as usize].contacts[usize::from(self.lane)] as usize
    }
}

#[derive(Debug, Default)]
pub(super) struct Impacts {
    candidates: Vec<Candidate>,
    /// By contact.
    candidate_of: Vec<Option<Candidate>>,
    /// The contacts that share the impact in hand.
    feet: Vec<usize>,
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
        self.candidate_of.clear();
        self.candidate_of.resize(if self.candidates.is_empty() { 0 } else { contacts.len() }, None);
        for &candidate in &self.candidates {
            self.candidate_of[candidate.contact(batches)] = Some(candidate);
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
        let index_of = |it: Candidate| it.contact(batches);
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
                    && let Some(mut collision) =
                        collision_of((candidate, round), contacts, integrator)
                {
                    self.budget = self.budget.saturating_sub(1);
                    let own = index_of(candidate);
                    self.feet.clear();
                    self.feet.push(own);
                    self.feet.extend(other_feet(contacts, own).filter(|&foot| {
                        self.candidate_of[foot]
                            .and_then(|it| collision_of((it, round), contacts, integrator))
                            .is_some_and(|other| collision.join(&other, substeps))
                    }));
                    let blow = collision.resolve(&contacts[own], integrator, substeps);
                    self.feet.iter().for_each(|&foot| blow.report(&mut contacts[foot]));
                }
            }
        }
        true
    }
}

/// The other contacts of the same two bodies on the same plane, such as the legs of a table. Struck one
/// at a time, they would tip it and fling it aside. A pair's contacts are added one after another.
fn other_feet(contacts: &[ContactConstraint], index: usize) -> impl Iterator<Item = usize> {
    let own = &contacts[index];
    let is_of_pair =
        |&it: &usize| (contacts[it].first, contacts[it].second) == (own.first, own.second);
    let before = (0..index).rev().take(MAX_FEET).take_while(is_of_pair);
    let after = (index + 1..contacts.len()).take(MAX_FEET).take_while(is_of_pair);
    before.chain(after).filter(|&it| dot(contacts[it].normal, own.normal) > UNITY / 10_000 * 9_999)
}

fn movable(contact: &ContactConstraint) -> impl Iterator<Item = usize> + Clone + use<> {
    let ends = [Some(contact.first), contact.second].into_iter().zip(contact.gives_way);
    ends.filter_map(|(body, gives_way)| Some(body.filter(|_| gives_way)? as usize))
}
