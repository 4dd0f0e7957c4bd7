//! A contact constraint, as it is given to the solver and as it comes out of a step.

use bytemuck::Zeroable;

use super::geometry::{ContactGeometry, to_lanes};
use super::{Solver, WarmStartImpulses};
use crate::body::arithmetic::{direction, tangents};
use crate::body::contact::ContactManifold;
use crate::body::motion::units::{MAX_ROW_SPEED, SPEED_BITS, clamped, coarse, fine};
use crate::body::motion::{Demand, Displacement, Extent, SolverBody};
use crate::math::Fx;
use crate::math::units::{METRE, Point, Unit, length_of, metres_of, round_off_wide};
use crate::prefetch::{FEW, prefetch};

/// What a contact constraint is made from. Coefficients are in steps of 2^-24.
#[derive(Clone, Copy)]
pub(crate) struct ContactConstraintDef<'a> {
    pub(crate) manifold: &'a ContactManifold,
    /// The index of the solver body that the manifold's arms start from.
    pub(crate) first: u32,
    /// The other's, and how far its centre is from the first's. `None` for the static world.
    pub(crate) second: Option<(u32, Point)>,
    /// For a manifold that was found partway through the tick: how far each side had gone by then.
    pub(crate) elapsed: Option<&'a [Displacement; 2]>,
    pub(crate) friction: i64,
    pub(crate) rolling_resistance: i64,
    pub(crate) restitution: i64,
    /// The least closing speed that bounces, in steps of 2^-24 m/s.
    pub(crate) bounce_threshold: i64,
    /// In newtons.
    pub(crate) max_force: Option<Fx>,
    /// For a contact that starts each tick at no separation. A soft one needs its sag to bear a load.
    pub(crate) is_rigid: bool,
    /// The same contact's impulses in the tick before.
    pub(crate) warm_start: Option<&'a WarmStartImpulses>,
}

impl<'a> ContactConstraintDef<'a> {
    /// With something smooth that stands still.
    pub(crate) const fn new(manifold: &'a ContactManifold, first: u32) -> Self {
        Self {
            manifold,
            first,
            second: None,
            elapsed: None,
            friction: 0,
            rolling_resistance: 0,
            restitution: 0,
            bounce_threshold: METRE,
            max_force: None,
            is_rigid: false,
            warm_start: None,
        }
    }

    /// A point's separation at the start of the tick, as the constraint will reckon it.
    #[inline]
    pub(crate) fn start_separation(&self, index: usize) -> i64 {
        let (manifold, point) = (self.manifold, &self.manifold.points[index]);
        let Some([own, other]) = self.elapsed else { return point.separation };
        let other_arm = self.second.map(|(_, offset)| manifold.other_arm(point, offset));
        point.separation - own.along(manifold.normal, point.arm)
            + other_arm.map_or(0, |arm| other.along(manifold.normal, arm))
    }
}

/// A contact's impulses.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Impulses {
    pub(super) normal: [i32; 4],
    /// Along each tangent, and then about each.
    pub(super) sliding: [i32; 2],
    pub(super) rolling: [i32; 2],
    pub(super) twist: i32,
    /// Times 2 to this power, each is in steps of 2^-24 m/s for each of the fewest substeps.
    pub(super) exponent: u32,
}

/// All of a contact but its [`ContactGeometry`]. Several loops go over these, so they are kept small.
#[derive(Clone, Debug)]
pub(super) struct ContactConstraint {
    pub(super) first: u32,
    pub(super) second: Option<u32>,
    pub(super) gives_way: [bool; 2],
    pub(super) point_count: u8,
    /// Whether it has friction against sliding, twisting and rolling.
    pub(super) frictions: [bool; 3],
    /// The reduced mass, in steps of 2^-18 kg.
    mass: i64,
    pub(super) normal: Unit,
    /// The least separation at the start of the tick, or zero if that is more.
    pub(super) overlap: i32,
    pub(super) restitution: i32,
    /// In the solver's steps of speed.
    pub(super) bounce_threshold: i32,
    /// For all points together, in steps of 2^-24 m/s for each of the fewest substeps.
    pub(super) max_load: Option<i64>,
    /// Whether it can have an impact. Not if its force is limited, or if it is a deep overlap.
    pub(super) can_collide: bool,
    pub(super) is_rigid: bool,
    /// Whether it was no contact in the last tick.
    pub(super) is_new: bool,
    /// Whether its warm start pushes.
    pub(super) was_loaded: bool,
    pub(super) warm_start: Impulses,
    /// As the tick began, and after its step.
    pub(super) demands: [Demand; 2],
    pub(super) outcome: Outcome,
}

/// What a step has made of a contact.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcome {
    /// Of the last substep.
    pub(super) impulses: Impulses,
    /// Along the normal, over all substeps, in the solver's steps of speed.
    pub(super) total: i64,
    /// The closing speed, likewise.
    pub(super) approach: i32,
    /// The least at the end.
    pub(super) separation: i64,
}

/// What a contact did in a tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactResult {
    /// Along the normal, in newton seconds.
    pub(crate) impulse: Fx,
    /// The closing speed at the start, or at its hardest impact.
    pub(crate) speed: Fx,
    /// At the end, in steps of 2^-24 m.
    pub(crate) separation: i64,
    pub(crate) has_pushed: bool,
}

impl Solver {
    /// Returns the constraint's index.
    pub(crate) fn add_contact(&mut self, def: &ContactConstraintDef<'_>) -> u32 {
        let (manifold, own) = (def.manifold, &self.bodies[def.first as usize]);
        let other = def.second.map(|(index, offset)| (&self.bodies[index as usize], offset));
        let (shares, mass) = SolverBody::shares([own.mass, other.map_or(0, |it| it.0.mass)]);
        let extents = [&own.extent, other.map_or(&Extent::UNIT, |it| &it.0.extent)];
        let (index, mut least, mut overlap) = (self.contacts.len(), i64::MAX, 0);
        self.geometries.push(ContactGeometry::zeroed());
        let (geometry, normal) = (&mut self.geometries[index], direction(manifold.normal));
        let [u, v] = tangents(normal);
        (geometry.normal, geometry.tangents) = (to_lanes(normal), [to_lanes(u), to_lanes(v)]);
        geometry.shares = shares;
        for (index, (point, made)) in manifold.points.iter().zip(&mut geometry.points).enumerate() {
            let separation = def.start_separation(index).clamp(-1 << 40, 1 << 40);
            (least, overlap) = (least.min(point.separation), separation.min(overlap));
            (made.separation, made.is_used) = (clamped(self.timing.move_of(separation)), -1);
            made.levers[0] = extents[0].lever(point.arm);
            if let Some((_, offset)) = other {
                made.levers[1] = extents[1].lever(manifold.other_arm(point, offset));
            }
        }
        if def.friction > 0 || def.rolling_resistance > 0 {
            geometry.add_friction(def, least, extents);
        }
        let thickness = other.map_or(i64::MAX, |_| extents[1].inner_radius);
        self.contacts.push(ContactConstraint {
            first: def.first,
            second: def.second.map(|it| it.0),
            gives_way: [own.gives_way(), other.is_some_and(|it| it.0.gives_way())],
            point_count: manifold.points.len() as u8,
            frictions: [geometry.sliding > 0, geometry.twist > 0, geometry.rolling > 0],
            mass,
            normal: manifold.normal,
            overlap: overlap.max(i32::MIN.into()) as i32,
            restitution: def.restitution as i32,
            bounce_threshold: coarse(def.bounce_threshold),
            max_load: def.max_force.map(|force| {
                let acceleration = force / Fx::from_raw(mass.max(1) << 14);
                (length_of(acceleration) / self.timing.rate)
                    .clamp(0, fine(MAX_ROW_SPEED.into()) << 4)
            }),
            can_collide: def.max_force.is_none() && least > -thickness.min(own.extent.inner_radius),
            is_rigid: def.is_rigid,
            is_new: def.warm_start.is_none(),
            was_loaded: false,
            warm_start: Impulses::default(),
            demands: Default::default(),
            outcome: Outcome::default(),
        });
        if let Some(warm_start) = def.warm_start {
            warm_start.apply(&mut self.contacts[index], geometry);
        }
        index as u32
    }

    /// Prefetches a contact, for a loop that is in another order.
    #[inline]
    pub(crate) fn prefetch_contact(&self, constraint: u32) {
        if self.contacts.len() > FEW {
            prefetch(&self.contacts[constraint as usize]);
            prefetch(&self.geometries[constraint as usize]);
        }
    }

    #[inline]
    pub(crate) fn result(&self, constraint: u32) -> ContactResult {
        let ContactConstraint { outcome, mass, .. } = &self.contacts[constraint as usize];
        let impulse = i128::from(outcome.total) * i128::from(*mass);
        ContactResult {
            impulse: metres_of(round_off_wide(impulse, 18 + SPEED_BITS - 24)),
            speed: metres_of(fine(outcome.approach.max(0).into())),
            separation: outcome.separation,
            has_pushed: outcome.total > 0,
        }
    }
}

impl ContactConstraint {
    pub(super) const fn bodies(&self) -> [Option<u32>; 2] {
        [Some(self.first), self.second]
    }
}
