//! Continuous collision detection (CCD) by solving again.
//!
//! Contacts are found along the path that each body is on at the start of the tick. One that is then
//! struck, bounces or is set spinning takes another path, and could pass through a third thing. So the
//! path that it really took is checked. What it went deep into becomes a contact, and its island is
//! solved again from the start. A shallow miss is left to the next tick.

use alloc::vec::Vec;

use super::active_set::ActiveSet;
use super::awake_body::{AwakeBody, Leg};
use super::contact_builder::{Obstacle, add_pair_contact, add_static_contact};
use super::contact_cache::ContactCache;
use super::context::StepContext;
use super::find_contacts::{ContactFinder, is_clear_at_start};
use super::roles::Role;
use crate::body::{
    ContactManifold, Displacement, RelativeSweep, SPECULATIVE_DISTANCE, collide_bodies,
};
use crate::collision::QuantizedAabb;
use crate::math::units::{ONE, Point, Unit, times, times_far};
use crate::schema::ObjectId;

/// In one tick. It bounds the time that an explosion in a heap takes.
const MAX_ADDED: usize = 512;
/// A pair gets no second contact whose normal is this near an added one's: 8 degrees.
const SAME_NORMAL: i64 = ONE / 100 * 99;

/// What a check has found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Missed {
    Nothing,
    /// They have been added to the solver.
    Contacts,
    /// A sleeping body, which is in the wake queue.
    Sleeper,
}

/// How far a body's surface has left what its contacts were found for.
#[derive(Clone, Copy)]
struct Stray {
    /// From where it would have been at the same time, which matters to whatever else moves.
    from_schedule: i64,
    /// Whether that is far enough to be checked.
    has_strayed: bool,
    /// From the whole of its path. A body that merely stops has not left that.
    from_path: i64,
    /// Around all that it passed.
    aabb: QuantizedAabb,
}

#[derive(Default)]
pub(super) struct MissedContacts {
    /// By awake body.
    strays: Vec<Stray>,
    /// The bodies that have strayed, in order.
    strayed: Vec<u32>,
    /// Each added contact's body and part, other object and normal.
    added: Vec<([u32; 2], ObjectId, Unit)>,
    neighbours: Vec<ObjectId>,
}

type Phases<'a, 'step> = (&'a mut StepContext<'step>, &'a mut ActiveSet, &'a mut ContactCache);

/// A miss that is no deeper than this is shallow.
fn tolerance(body: &AwakeBody) -> i64 {
    body.placed.shape.inner_radius / 4
}

fn has_strayed(distance: i64, body: &AwakeBody) -> bool {
    distance > SPECULATIVE_DISTANCE + tolerance(body)
}

impl MissedContacts {
    pub(super) fn begin(&mut self) {
        self.added.clear();
        self.strays.clear();
    }

    pub(super) fn check(
        &mut self,
        (step, active, cache): Phases<'_, '_>,
        finder: &mut ContactFinder,
    ) -> Missed {
        // A path that is as it was has been checked, but for the bodies near it that have a new one.
        self.strayed.clear();
        for (index, body) in (0..).zip(&active.bodies) {
            match self.strays.get_mut(index as usize) {
                Some(stray) if step.solver.was_stepped(index) => {
                    *stray = stray_of(step, index, body)
                }
                Some(_) => {}
                None => self.strays.push(stray_of(step, index, body)),
            }
            self.strayed.extend(self.strays[index as usize].has_strayed.then_some(index));
        }
        if self.strayed.is_empty() {
            return Missed::Nothing;
        }
        let known = self.added.len();
        let accept = |a: u32, b: u32| {
            let is_wanted = (self.strays[a as usize].has_strayed
                || self.strays[b as usize].has_strayed)
                && (step.solver.was_stepped(a) || step.solver.was_stepped(b));
            is_wanted.then(|| active.pair_of(step.state, a, b)).flatten()
        };
        let aabbs = self.strays.iter().map(|stray| stray.aabb);
        for &pair in finder.pairs.find_around(&self.strayed, aabbs, accept) {
            self.check_pair((step, active, cache), pair);
        }
        for place in 0..self.strayed.len() {
            if step.solver.was_stepped(self.strayed[place]) {
                self.check_obstacles((step, active, cache), finder, self.strayed[place]);
            }
        }
        if active.has_queued() {
            Missed::Sleeper
        } else if self.added.len() > known {
            Missed::Contacts
        } else {
            Missed::Nothing
        }
    }

    /// The ends of the legs in which to follow a path, as counts of the fewest substeps. One leg does
    /// for a body that has strayed by less than its thickness.
    fn legs(
        &self,
        step: &StepContext<'_>,
        active: &ActiveSet,
        bodies: &[u32],
    ) -> impl Iterator<Item = [usize; 2]> + use<> {
        let is_far = |&it: &u32| {
            self.strays[it as usize].from_schedule
                > active.bodies[it as usize].placed.shape.inner_radius
        };
        let count = step.timing.substeps as usize;
        let length = if bodies.iter().any(is_far) { 1 } else { count };
        (0..count).step_by(length).map(move |start| [start, start + length])
    }

    /// Whether a manifold is a deep miss that has not been added yet. If so, it counts as added.
    fn take(
        &mut self,
        (own, other): ([u32; 2], ObjectId),
        (manifold, offset): (&ContactManifold, Point),
        (sweep, elapsed): (&RelativeSweep, &[Displacement; 2]),
        tolerance: i64,
    ) -> bool {
        let is_known = |it: &([u32; 2], ObjectId, Unit)| {
            (it.0, it.1) == (own, other) && it.2.dot(manifold.normal) > SAME_NORMAL
        };
        let is_missed = is_deep(manifold, sweep, tolerance)
            && is_clear_at_start(manifold, offset, elapsed, tolerance / 2)
            && self.added.len() < MAX_ADDED
            && !self.added.iter().any(is_known);
        self.added.extend(is_missed.then_some((own, other, manifold.normal)));
        is_missed
    }

    fn check_pair(&mut self, (step, active, cache): Phases<'_, '_>, pair: [u32; 2]) {
        let [a, b] = pair.map(|index| &active.bodies[index as usize]);
        let (tolerance, slop) =
            (tolerance(a).min(tolerance(b)), a.placed.shape.slop().min(b.placed.shape.slop()));
        for ends in self.legs(step, active, &pair) {
            let [own, other] = pair.map(|index| solved_leg(step, active, index, ends));
            let sweep = RelativeSweep {
                travel: own.travel - other.travel,
                margin: SPECULATIVE_DISTANCE,
                slop,
            };
            if !own.aabb().overlaps(&other.aabb()) {
                continue;
            }
            let (offset, elapsed) =
                (other.placed.centre - own.placed.centre, [own.elapsed, other.elapsed]);
            let known = self.added.len();
            collide_bodies(&own.placed, &other.placed, &sweep, |parts, manifold| {
                let (sides, found) = (([pair[0], parts[0]], b.entry.id), (manifold, offset));
                if self.take(sides, found, (&sweep, &elapsed), tolerance) {
                    add_pair_contact((step, active, cache), (pair, parts), found, Some(&elapsed));
                }
            });
            if self.added.len() > known {
                return;
            }
        }
    }

    /// The level, kinematic colliders and sleeping bodies.
    fn check_obstacles(
        &mut self,
        (step, active, cache): Phases<'_, '_>,
        finder: &mut ContactFinder,
        index: u32,
    ) {
        let stray = self.strays[index as usize];
        let mut near = core::mem::take(&mut self.neighbours);
        near.clear();
        if has_strayed(stray.from_path, &active.bodies[index as usize]) {
            near.push(ObjectId::NONE);
            step.space
                .broad_phase()
                .colliders_in(&stray.aabb, |id| near.push(ObjectId::from_raw(id)));
            near.retain(|&id| {
                id.is_none()
                    || matches!(
                        active.role_of(step.state, id),
                        Role::Sleeping | Role::IdleKinematic
                    )
            });
        }
        near.extend(
            active.kinematics.iter().filter(|it| it.aabb.overlaps(&stray.aabb)).map(|it| it.id),
        );
        near.retain(|&id| {
            id.is_none() || !active.bodies[index as usize].passes_through(step.state, id)
        });
        near.sort_unstable();
        for &id in &near {
            for ends in self.legs(step, active, &[index]) {
                if self.check_leg((step, active, cache), finder, (index, id), ends) {
                    break;
                }
            }
        }
        self.neighbours = near;
    }

    /// Returns whether the body has gone deep into the obstacle.
    fn check_leg(
        &mut self,
        (step, active, cache): Phases<'_, '_>,
        finder: &mut ContactFinder,
        (index, id): (u32, ObjectId),
        ends: [usize; 2],
    ) -> bool {
        let (body, leg) = (&active.bodies[index as usize], solved_leg(step, active, index, ends));
        let (tolerance, mut carrier) = (tolerance(body), None);
        let mut sweep =
            RelativeSweep { travel: leg.travel, margin: SPECULATIVE_DISTANCE, ..body.sweep() };
        let geometry = match active.role_of(step.state, id) {
            Role::Sleeping => {
                let is_hit = body.meets_sleeper(step, (&leg, id), &sweep);
                if is_hit {
                    active.wake(step.state, id);
                }
                return is_hit;
            }
            Role::MovingKinematic(kinematic) => {
                let times = ends.map(|end| ONE * end as i64 / step.timing.substeps);
                let met = active.kinematics[kinematic as usize].meet(
                    &leg,
                    (times, sweep),
                    body.mask,
                    &step.timing,
                );
                (sweep, carrier) = (met.1, Some(met.2));
                Some(met.0)
            }
            Role::None | Role::Awake(_) | Role::IdleKinematic => {
                step.static_geometry(id, body.mask)
            }
        };
        let Some(geometry) = geometry else { return false };
        finder.meet(&geometry, &leg.placed, &sweep);
        let elapsed = [leg.elapsed, carrier.as_ref().map(|it| it.elapsed).unwrap_or_default()];
        let known = self.added.len();
        for contact in &finder.found {
            if self.take(
                ([index, contact.part], id),
                (&contact.manifold, Point::ZERO),
                (&sweep, &elapsed),
                tolerance,
            ) {
                let obstacle = Obstacle { id, carrier: carrier.as_ref() };
                add_static_contact(
                    (step, active, cache),
                    (index, obstacle),
                    contact,
                    Some(&elapsed),
                );
            }
        }
        self.added.len() > known
    }
}

fn is_deep(manifold: &ContactManifold, sweep: &RelativeSweep, tolerance: i64) -> bool {
    manifold.min_separation() + sweep.travel.along(manifold.normal) < -tolerance
}

fn solved_leg(
    step: &StepContext<'_>,
    active: &ActiveSet,
    index: u32,
    [start, end]: [usize; 2],
) -> Leg {
    let from = if start == 0 { Point::ZERO } else { step.solver.waypoint(index, start).shift };
    active.bodies[index as usize].leg(from, &step.solver.waypoint(index, end))
}

fn stray_of(step: &StepContext<'_>, index: u32, body: &AwakeBody) -> Stray {
    let extent = &step.solver.bodies[index as usize].extent;
    let mut stray = Stray { from_schedule: 0, has_strayed: false, from_path: 0, aabb: body.aabb };
    let (off, angle) = step.solver.deviation(index, body.travel);
    let angle = angle.min(ONE);
    // A constraint follows a turn only to first order, so even one that was foreseen counts for some.
    let swing = times(extent.corner_radius, angle);
    let turned = (swing - body.sweep_margin).max(0) + times(swing, angle) / 2;
    stray.from_schedule = off + turned;
    stray.has_strayed = has_strayed(stray.from_schedule, body);
    if stray.has_strayed {
        let (direction, length) = body.travel.direction_and_length().unwrap_or((Unit::UP, 0));
        let aside = |shift: Point| {
            (shift - direction.times(shift.along(direction).clamp(0, length))).max_abs()
        };
        let mut ends = [Point::ZERO; 2];
        for Displacement { shift, .. } in step.solver.waypoints(index) {
            stray.from_path = stray.from_path.max(aside(shift) + turned);
            ends = [ends[0].zip(shift, i64::min), ends[1].zip(shift, i64::max)];
        }
        let margin = (2 * times_far(extent.corner_radius, angle)).min(extent.outer_radius);
        let [low, high] = ends.map(|end| body.placed.swept_aabb(end, margin));
        stray.aabb = low.union(&high);
    }
    stray
}
