//! Finds each awake body's contacts along the path that it is on: with other bodies, with kinematic
//! colliders and with the level.

use alloc::vec::Vec;

use super::active_set::ActiveSet;
use super::contact_builder::{Obstacle, StaticContact, add_pair_contact, add_static_contact};
use super::contact_cache::ContactCache;
use super::context::StepContext;
use super::manifold_cache::{ManifoldCache, SnappedBody};
use super::pairs::Pairs;
use crate::body::{
    ContactConstraintDef, ContactManifold, Displacement, PlacedBody, RelativeSweep,
    StaticContactFinder, StaticGeometry, collide_bodies,
};
use crate::math::units::{ONE, Point, Unit};
use crate::schema::ObjectId;

/// Bodies that were put inside each other overlap with all the rest. This many contacts of that kind
/// part them as well as more would, and the cost stays in step with their number.
const MAX_DEEP_OVERLAPS: u8 = 8;
/// A later part of a collider's turn adds only contacts whose normals are further than this from
/// those that it has: 25 degrees.
const SAME_NORMAL: i64 = ONE / 10 * 9;

#[derive(Default)]
pub(super) struct ContactFinder {
    pub(super) pairs: Pairs,
    pub(super) manifolds: ManifoldCache,
    /// By awake body.
    deep_overlaps: Vec<u8>,
    narrow_phase: StaticContactFinder,
    /// Of the last [`meet`](Self::meet).
    pub(super) found: Vec<StaticContact>,
    normals: Vec<Unit>,
}

impl ContactFinder {
    pub(super) fn between_bodies(
        &mut self,
        step: &mut StepContext<'_>,
        active: &ActiveSet,
        cache: &mut ContactCache,
    ) {
        self.deep_overlaps.clear();
        self.deep_overlaps.resize(active.bodies.len(), 0);
        let (aabbs, mut corrected) = (active.bodies.iter().map(|it| it.aabb), Default::default());
        for &pair in self.pairs.find(aabbs, |a, b| active.pair_of(step.state, a, b)) {
            let [a, b] = [&active.bodies[pair[0] as usize], &active.bodies[pair[1] as usize]];
            let offset = b.placed.centre - a.placed.centre;
            let deep = -a.placed.shape.inner_radius.min(b.placed.shape.inner_radius) / 2;
            let mut add = |parts, manifold: &ContactManifold| {
                if manifold.min_separation() < deep {
                    if pair.iter().all(|&it| self.deep_overlaps[it as usize] >= MAX_DEEP_OVERLAPS) {
                        return;
                    }
                    for index in pair {
                        self.deep_overlaps[index as usize] =
                            self.deep_overlaps[index as usize].saturating_add(1);
                    }
                }
                add_pair_contact((step, active, cache), (pair, parts), (manifold, offset), None);
            };
            // Between round shapes the normal would be off too, and they are quick to collide.
            if let (Some(own), Some(other)) = (&a.snapped, &b.snapped)
                && let [first, second] = [active.grid.get(own), active.grid.get(other)]
                && first.is_flat_sided
                && second.is_flat_sided
            {
                let found = self.manifolds.find((first, Some(second)), |visit| {
                    let sweep = first.sweep.against(&second.sweep);
                    collide_bodies(&first.placed, &second.placed, &sweep, visit);
                });
                for (parts, manifold) in found {
                    manifold.correct([&own.residual, &other.residual], offset, &mut corrected);
                    add(*parts, &corrected);
                }
            } else {
                let sweep = a.sweep().against(&b.sweep());
                collide_bodies(&a.placed, &b.placed, &sweep, &mut add as &mut dyn FnMut(_, &_));
            }
        }
    }

    /// The same as [`meet`](Self::meet), for the level and a body that is snapped.
    fn meet_level(
        &mut self,
        level: &StaticGeometry<'_>,
        body: &SnappedBody,
        residual: &Displacement,
    ) {
        let found = self.manifolds.find((body, None), |visit| {
            self.narrow_phase.visit_body(level, &body.placed, &body.sweep, visit);
        });
        self.found.resize_with(found.len(), StaticContact::default);
        for (contact, ([part, collider], manifold)) in self.found.iter_mut().zip(found) {
            manifold.correct(
                [residual, &Displacement::default()],
                Point::ZERO,
                &mut contact.manifold,
            );
            (contact.part, contact.collider, contact.manifold.shift) =
                (*part, *collider, Point::ZERO);
        }
    }

    /// Fills [`found`](Self::found).
    pub(super) fn meet(
        &mut self,
        geometry: &StaticGeometry<'_>,
        body: &PlacedBody,
        sweep: &RelativeSweep,
    ) {
        self.found.clear();
        self.narrow_phase.visit_body(geometry, body, sweep, |[part, collider], manifold| {
            // The surface's solver body is centred on the body, wherever the two meet.
            let manifold = ContactManifold { shift: Point::ZERO, ..manifold.clone() };
            self.found.push(StaticContact { part, collider, manifold });
        });
    }

    /// With moving kinematic colliders, then with idle ones, and last with the level.
    pub(super) fn with_static_geometry(
        &mut self,
        step: &mut StepContext<'_>,
        active: &mut ActiveSet,
        cache: &mut ContactCache,
    ) {
        for kinematic in 0..active.kinematics.len() {
            for index in 0..active.bodies.len() {
                let (body, other) = (&active.bodies[index], &active.kinematics[kinematic]);
                if body.aabb.overlaps(&other.aabb) && !body.ignores(step.state, other.id) {
                    self.with_kinematic((step, active, cache), index as u32, kinematic);
                }
            }
        }
        active.idle_neighbours.sort_unstable();
        let level = (0..active.bodies.len() as u32).map(|index| (index, ObjectId::NONE));
        let idle_neighbours = core::mem::take(&mut active.idle_neighbours);
        for (index, id) in idle_neighbours.iter().copied().chain(level) {
            let body = &active.bodies[index as usize];
            let Some(geometry) = step.static_geometry(id, body.mask) else { continue };
            match body.snapped.as_ref().filter(|_| id.is_none()) {
                Some(it) => self.meet_level(&geometry, active.grid.get(it), &it.residual),
                None => self.meet(&geometry, &body.placed, &body.sweep()),
            }
            for contact in &self.found {
                add_static_contact(
                    (step, active, cache),
                    (index, Obstacle { id, carrier: None }),
                    contact,
                    None,
                );
            }
        }
        active.idle_neighbours = idle_neighbours;
    }

    /// A collider that turns far, such as a bat, would strike along a normal that it had at the start
    /// of the tick. So its move is cut into slices, and each is met where the collider then is.
    fn with_kinematic(
        &mut self,
        (step, active, cache): (&mut StepContext<'_>, &mut ActiveSet, &mut ContactCache),
        index: u32,
        kinematic: usize,
    ) {
        self.normals.clear();
        let slices = active.kinematics[kinematic].slices();
        for slice in 0..slices {
            let (kinematic, body) = (&active.kinematics[kinematic], &active.bodies[index as usize]);
            let times = [slice, slice + 1].map(|end| ONE * end / slices);
            let leg = body.predicted_leg(times);
            let (geometry, sweep, carrier) =
                kinematic.meet(&leg, (times, body.sweep()), body.mask, &step.timing);
            self.meet(&geometry, &leg.placed, &sweep);
            let (obstacle, known) =
                (Obstacle { id: kinematic.id, carrier: Some(&carrier) }, self.normals.len());
            let elapsed = [leg.elapsed, carrier.elapsed];
            for contact in &self.found {
                let normal = contact.manifold.normal;
                let is_new = self.normals[..known].iter().all(|it| it.dot(normal) < SAME_NORMAL);
                if slice == 0
                    || is_new
                        && is_clear_at_start(&contact.manifold, Point::ZERO, &elapsed, sweep.slop)
                {
                    self.normals.push(normal);
                    add_static_contact(
                        (step, active, cache),
                        (index, obstacle),
                        contact,
                        Some(&elapsed),
                    );
                }
            }
        }
    }
}

/// A constraint is a plane for the whole tick. One that was found partway through is of use only if
/// the two sides begin the tick on their own sides of it.
pub(super) fn is_clear_at_start(
    manifold: &ContactManifold,
    offset: Point,
    elapsed: &[Displacement; 2],
    tolerance: i64,
) -> bool {
    let def = ContactConstraintDef {
        second: Some((0, offset)),
        elapsed: Some(elapsed),
        ..ContactConstraintDef::new(manifold, 0)
    };
    (0..manifold.points.len()).all(|point| def.start_separation(point) >= -tolerance)
}
