//! Impacts: bounces and hard landings, each resolved at its own time within a substep.
//!
//! Sequential impulses would share a blow among all that touches, and stop a body short of a bounce.
//! So impacts are taken one at a time, the earliest first, as in a Newton's cradle. None adds energy.
//! What they leave, and every slower touch, is for the passes.

use alloc::vec::Vec;

use super::batch::Batch;
use super::collision::{Collision, may_collide};
use super::contact::ContactConstraint;
use crate::body::motion::units::SPEED_BITS;
use crate::body::motion::{Integrator, Substeps};
use crate::math::units::ONE;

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
    point_count: u8,
    /// A side that does not give way has the other's body.
    bodies: [u32; 2],
    /// Each side's place in the integrator.
    sides: [u32; 2],
    /// The least closing speed that counts, at first and after a blow to one of its bodies.
    thresholds: [i32; 2],
}

impl Candidate {
    /// The most that a point could close at, with a lever of 2. This reads nothing of its batch.
    #[inline]
    fn fastest(self, integrator: &Integrator) -> i64 {
        let [a, b] = self.sides;
        let (a, b) = (&integrator.velocities[a as usize], &integrator.velocities[b as usize]);
        let size = |speed: i32| i64::from(speed).abs();
        let part = |axis: usize| {
            size(a[axis].wrapping_sub(b[axis])) + 2 * (size(a[3 + axis]) + size(b[3 + axis]))
        };
        part(0) + part(1) + part(2)
    }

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
                (0..batch.lane_count).map(move |lane| (index, batch, lane))
            })
        };
        let landing = |batch: &Batch, lane: usize| match batch.point_counts[lane] {
            ..2 => i32::MAX,
            count => HARD_LANDING[usize::from(count > 2)],
        };
        let is_landing =
            |batch: &Batch, lane: usize| batch.columns.approach[lane] > landing(batch, lane);
        let has_landing = lanes().any(|(_, batch, lane)| is_landing(batch, lane));
        let is_possible = has_landing || batches.iter().any(|batch| batch.contents.has_bounce);
        for (index, batch, lane) in lanes().take_while(|_| is_possible) {
            let (Some(bounce), point_count) = (batch.bounces[lane], batch.point_counts[lane])
            else {
                continue;
            };
            let mut thresholds = [bounce; 2];
            if has_landing && point_count > 2 {
                thresholds = [bounce.min(landing(batch, lane)), bounce.min(AFTERSHOCK)];
            } else if is_landing(batch, lane) {
                thresholds = [bounce.min(landing(batch, lane)); 2];
            }
            if thresholds[0] < i32::MAX {
                let contact = &contacts[batch.contacts[lane] as usize];
                let [first, second] = [contact.first, contact.second.unwrap_or(contact.first)];
                let bodies = match contact.gives_way {
                    [true, true] => [first, second],
                    [true, false] => [first; 2],
                    [false, true] => [second; 2],
                    [false, false] => continue,
                };
                let sides = [batch.columns.bodies[0][lane], batch.columns.bodies[1][lane]];
                let lane = lane as u8;
                self.candidates.push(Candidate {
                    batch: index,
                    lane,
                    point_count,
                    bodies,
                    sides,
                    thresholds,
                });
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

    fn was_struck(&self, candidate: Candidate) -> bool {
        candidate.bodies.iter().any(|&body| self.rounds[body as usize] == self.round)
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
            let (columns, threshold) =
                (&batch.columns, candidate.thresholds[usize::from(round > 0)]);
            if candidate.fastest(integrator) < i64::from(threshold)
                || !may_collide(
                    (columns, lane),
                    (candidate.point_count.into(), threshold),
                    integrator,
                    substeps,
                )
            {
                return None;
            }
            let contact = &contacts[batch.contacts[lane] as usize];
            Collision::find((columns, lane), contact, threshold, integrator, substeps)
        };
        let index_of = |it: Candidate| it.contact(batches);
        for round in 0..MAX_ROUNDS {
            if self.budget == 0 {
                return round > 0;
            }
            self.due.clear();
            for (index, &candidate) in (0..).zip(&self.candidates) {
                // After the first round, only a body that was struck can have a new impact.
                if (round == 0 || self.was_struck(candidate))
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
                let must_wait = self.was_struck(candidate);
                candidate.bodies.iter().for_each(|&body| self.rounds[body as usize] = self.round);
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
    before.chain(after).filter(|&it| contacts[it].normal.dot(own.normal) > ONE / 10_000 * 9_999)
}
