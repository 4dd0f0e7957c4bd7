//! A contact constraint, as it is given to the solver and as it comes out of a step.

use arrayvec::ArrayVec;

use super::{Solver, WarmStartImpulses};
use crate::body::arithmetic::{UNITY, direction, tangents, wide_dot};
use crate::body::contact::{ContactManifold, SPECULATIVE_DISTANCE};
use crate::body::motion::units::{MAX_ROW_SPEED, SPEED_BITS, fine};
use crate::body::motion::{Demand, Displacement, Extent, SolverBody};
use crate::math::Fx;
use crate::math::units::{METRE, Point, length_of, metres_of, root, round_off_wide};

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

/// A contact's impulses, in steps of 2^-24 m/s for each of the fewest substeps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Impulses {
    pub(super) normal: [i64; 4],
    /// Along each tangent, and then about each.
    pub(super) sliding: [i64; 2],
    pub(super) rolling: [i64; 2],
    pub(super) twist: i64,
}

/// Central friction: it acts once, in the middle of the points that bear weight.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Friction {
    /// For each side.
    pub(super) levers: [[i32; 3]; 2],
    pub(super) sliding: i32,
    pub(super) twist: i32,
    pub(super) rolling: i32,
    /// A twist or a roll is counted as the speed at some radius. For each side, this is that
    /// radius over its own.
    pub(super) twist_levers: [i32; 2],
    pub(super) rolling_levers: [i32; 2],
}

#[derive(Clone, Debug)]
pub(super) struct ContactConstraint {
    pub(super) first: u32,
    pub(super) second: Option<u32>,
    pub(super) gives_way: [bool; 2],
    pub(super) shares: [i32; 2],
    /// The reduced mass, in steps of 2^-18 kg.
    mass: i64,
    /// In steps of 2^-24, as are the tangents.
    pub(super) normal: Point,
    pub(super) tangents: [Point; 2],
    pub(super) point_count: usize,
    /// By side and point.
    pub(super) levers: [[[i32; 3]; 4]; 2],
    /// At the start of the tick.
    pub(super) separations: [i64; 4],
    pub(super) friction: Friction,
    pub(super) restitution: i64,
    pub(super) bounce_threshold: i64,
    /// For all points together, in the units of [`Impulses`].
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
        let normal = direction(manifold.normal);
        let (least, index) = (manifold.min_separation(), self.contacts.len());
        self.contacts.push(ContactConstraint {
            first: def.first,
            second: def.second.map(|it| it.0),
            gives_way: [own.gives_way(), other.is_some_and(|it| it.0.gives_way())],
            shares,
            mass,
            normal,
            tangents: tangents(normal),
            point_count: manifold.points.len(),
            levers: Default::default(),
            separations: [0; 4],
            friction: Friction::default(),
            restitution: def.restitution,
            bounce_threshold: def.bounce_threshold,
            max_load: def.max_force.map(|force| {
                let acceleration = force / Fx::from_raw(mass.max(1) << 14);
                (length_of(acceleration) / self.timing.rate)
                    .clamp(0, fine(MAX_ROW_SPEED.into()) << 4)
            }),
            can_collide: def.max_force.is_none()
                && least
                    > -own
                        .extent
                        .inner_radius
                        .min(other.map_or(i64::MAX, |it| it.0.extent.inner_radius)),
            is_rigid: def.is_rigid,
            is_new: def.warm_start.is_none(),
            was_loaded: false,
            warm_start: Impulses::default(),
            demands: Default::default(),
            outcome: Outcome::default(),
        });
        let contact = &mut self.contacts[index];
        for (index, point) in manifold.points.iter().enumerate() {
            contact.separations[index] = def.start_separation(index);
            contact.levers[0][index] = own.extent.lever(point.arm);
        }
        if let Some((other, offset)) = other {
            for (lever, point) in contact.levers[1].iter_mut().zip(&manifold.points) {
                *lever = other.extent.lever(manifold.other_arm(point, offset));
            }
        }
        if def.friction > 0 || def.rolling_resistance > 0 {
            let extents = [&own.extent, other.map_or(&Extent::UNIT, |it| &it.0.extent)];
            contact.friction = contact.central_friction(def, least, extents);
        }
        if let Some(warm_start) = def.warm_start {
            warm_start.apply(contact);
        }
        index as u32
    }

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

    /// `least` is the least separation.
    fn central_friction(
        &self,
        def: &ContactConstraintDef<'_>,
        least: i64,
        extents: [&Extent; 2],
    ) -> Friction {
        let limit = least.max(0) + SPECULATIVE_DISTANCE / 4;
        let mut bearing = ArrayVec::<Point, 4>::new();
        let mut sums = [[0; 3]; 2];
        for (index, point) in
            def.manifold.points.iter().enumerate().filter(|it| it.1.separation <= limit)
        {
            bearing.push(point.arm);
            for (sum, levers) in sums.iter_mut().zip(&self.levers) {
                (0..3).for_each(|axis| sum[axis] += i64::from(levers[index][axis]));
            }
        }
        let count = bearing.len();
        let weight = [UNITY, UNITY, UNITY / 2, UNITY / 3, UNITY / 4][count];
        let mean = |sum: i64| (sum * weight) >> 24;
        let mut friction = Friction {
            levers: sums.map(|[x, y, z]| [mean(x) as i32, mean(y) as i32, mean(z) as i32]),
            sliding: def.friction as i32,
            ..Friction::default()
        };
        let levers_at = |radius: i64| extents.map(|extent| extent.share(radius));
        if def.rolling_resistance > 0 && self.point_count <= 2 {
            // The smaller of two bodies is the one that rolls on the other.
            let heights = [0, 1].map(|side| {
                let [x, y, z] = friction.levers[side].map(i64::from);
                let share = Point::new(x, y, z).along(def.manifold.normal).abs();
                let turns = self.shares[side] > 0 && share > 0;
                turns.then(|| (extents[side].outer_radius * share) >> 29)
            });
            friction.rolling_levers = levers_at(heights.into_iter().flatten().min().unwrap_or(0));
            friction.rolling = def.rolling_resistance as i32;
            (friction.twist, friction.twist_levers) = (friction.rolling, friction.rolling_levers);
        }
        if count > 1 {
            let middle = bearing.iter().fold(Point::ZERO, |sum, &arm| sum + arm).map(mean);
            // The points' root mean square distance from the middle, in steps of 2^-20 m on the way.
            let offsets = bearing.iter().map(|&arm| (arm - middle).map(|each| each >> 4));
            let radius =
                root(offsets.map(|it| wide_dot(it, it) as u64 >> 2).sum::<u64>() / count as u64)
                    << 5;
            (friction.twist, friction.twist_levers) = (friction.sliding, levers_at(radius));
        }
        friction
    }
}
