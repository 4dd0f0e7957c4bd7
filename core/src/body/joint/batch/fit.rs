//! Which joints fit a batch's numbers, and their conversion to those.

use super::{JointBatch, Kind, MAX_SPEED, NO_LIMIT, SPEED};
use crate::body::arithmetic::wide_dot;
use crate::body::joint::rows::MIN_SWING;
use crate::body::joint::{JointConstraint, JointKind};
use crate::body::motion::lanes::{ANGLE, put};
use crate::body::motion::units::{DIRECTION, SHARE, SPEED_BITS};
use crate::body::motion::{SolverBody, StepTiming, Substeps};
use crate::math::Fx;
use crate::math::units::{METRE, ONE, Point, metres_of, round_off, times};

/// An anchor may be 1.75 outer radii from its body's centre.
const MAX_LEVER: i64 = 7 << (DIRECTION - 2);
const MIN_RADIUS: i64 = 1 << 16;
const MAX_LENGTH: i64 = 1 << 27;
/// Half of what is in range, so that few joints leave it within the tick.
const MAX_START: Fx = Fx::from_int(MAX_SPEED >> (SPEED + 1));

/// What is known of a joint once it has been found to fit a batch.
#[derive(Clone, Debug)]
pub(in crate::body::joint) struct Fit {
    pub(in crate::body::joint) kind: Kind,
    levers: [[i32; 3]; 2],
    shares: [i32; 2],
    /// The joint's radius over each body's, in steps of 2^-30.
    ratios: [i64; 2],
    mass: Fx,
    /// In steps of 2^-24 m.
    radius: i64,
}

/// From steps of 2^-24 m. Budget: under 2^48.
fn length(length: i64, substeps: &Substeps) -> i64 {
    round_off(length * substeps.rate, 24 - SPEED_BITS + substeps.shift)
}

impl Fit {
    pub(in crate::body::joint) fn of(
        joint: &JointConstraint,
        bodies: &[SolverBody],
        timing: &StepTiming,
        substeps: &Substeps,
    ) -> Option<Self> {
        let (settings, [first, second]) = (&joint.settings, &joint.ends);
        let kind = match settings.kind {
            _ if joint.needs_range || settings.spring.is_some() => return None,
            JointKind::Ball if settings.swing_limit.is_none_or(|it| it >= MIN_SWING) => Kind::Ball,
            JointKind::Ball | JointKind::Hinge => Kind::Hinge,
            JointKind::Fixed => Kind::Fixed,
            JointKind::Slider | JointKind::Distance | JointKind::Wheel | JointKind::Filter => {
                return None;
            }
        };
        let bodies = joint.bodies().map(|body| body.map(|it| &bodies[it as usize]));
        let (shares, mass) = SolverBody::shares(bodies.map(|body| body.map_or(0, |it| it.mass)));
        let radius = bodies.iter().flatten().map(|body| body.extent.outer_radius).min()?;
        let (mut levers, mut ratios, mut mobility) = ([[0; 3]; 2], [0; 2], 0);
        for (side, end) in joint.ends.iter().enumerate() {
            let Some(body) = bodies[side] else { continue };
            levers[side] = body.extent.lever(end.anchor - end.centre);
            let [x, y, z] = levers[side].map(i64::from);
            let fits = body.is_well_conditioned
                && wide_dot(Point::new(x, y, z), Point::new(x, y, z)) <= MAX_LEVER * MAX_LEVER
                && (MIN_RADIUS..=MAX_LENGTH).contains(&length(body.extent.outer_radius, substeps))
                && body.turns_slowly(i64::from(MAX_START.to_int()) * METRE, timing);
            if !fits {
                return None;
            }
            ratios[side] = 2 * i64::from(body.extent.share(radius));
            mobility += times(times(shares[side].into(), ratios[side]), ratios[side]);
        }
        let (gap, impulses) = (second.anchor - first.anchor, &joint.warm_start);
        let is_small = |value: Fx, limit: Fx| (-limit..=limit).contains(&value);
        let max_impulse = MAX_START * (1 << substeps.level);
        // A tenth leaves every angular row an inverse mass of over 1/64 while the anchors hold.
        let fits = mobility >= ONE / 10
            && length(gap.max_abs().min(1 << 44), substeps) <= MAX_LENGTH
            && impulses.rigid.iter().chain([&impulses.motor]).all(|&it| is_small(it, max_impulse))
            && settings
                .limits
                .iter()
                .flatten()
                .chain(&settings.swing_limit)
                .all(|&it| is_small(it, Fx::TAU))
            && settings.motor.is_none_or(|it| is_small(it.speed * metres_of(radius), MAX_START));
        let mass = Fx::from_raw(mass << 14);
        fits.then_some(Self { kind, levers, shares, ratios, mass, radius })
    }
}

impl JointBatch {
    /// Fills the next lane.
    pub(in crate::body::joint) fn push(
        &mut self,
        (index, joint): (u32, &JointConstraint),
        from: &Fit,
        bodies: &[SolverBody],
        substeps: &Substeps,
    ) {
        let (columns, lane) = (&mut self.columns, self.lane_count);
        let radius = metres_of(from.radius);
        (self.joints[lane], self.lane_count) = ((index, from.mass, radius), lane + 1);
        let mut relative_inertia = [0; 6];
        for (at, (side, end)) in columns.sides.iter_mut().zip(&joint.ends).enumerate() {
            put(&mut side.rotation, lane, end.rotation.parts());
            let Some((index, body)) = end.body.map(|it| (it, &bodies[it as usize])) else {
                continue;
            };
            let (share, ratio) = (from.shares[at], from.ratios[at]);
            let inertia =
                body.inverse_inertia.map(|it| (i64::from(it) * i64::from(share)) >> SHARE);
            for (sum, part) in relative_inertia.iter_mut().zip(inertia) {
                *sum += ((part * times(ratio, ratio)) >> 30) as i32;
            }
            let radius = length(body.extent.outer_radius, substeps);
            put(&mut side.lever, lane, from.levers[at]);
            put(&mut side.inertia, lane, inertia.map(|it| it as i32));
            (columns.bodies[at][lane], side.share[lane]) = (index, share);
            (side.ratio[lane], side.radius[lane]) = (ratio as i32 / 2, radius as i32);
            side.inverse_radius[lane] = (((1 << 45) + radius / 2) / radius) as i32;
        }
        let offset = (joint.ends[1].anchor - joint.ends[0].anchor).to_array();
        put(&mut columns.inertia, lane, relative_inertia);
        put(&mut columns.offset, lane, offset.map(|it| length(it, substeps) as i32));
        columns.radius[lane] = length(from.radius, substeps) as i32;

        let speed = |value: Fx, level: u8| {
            round_off(value.raw(), (32 - SPEED) as u32 + u32::from(level)) as i32
        };
        let (settings, locked) = (&joint.settings, from.kind.locked());
        let mut impulses = joint.warm_start.rigid.map(|it| speed(it, substeps.level));
        let twist = settings.limits.map_or([None; 2], |it| it.map(Some));
        let swing = [None, settings.swing_limit.filter(|_| from.kind == Kind::Ball)];
        for (free, impulse) in impulses[locked..].iter_mut().enumerate() {
            // The settings may have changed since the impulses were stored.
            let angles = [twist, swing, [None; 2]][free];
            if angles == [None; 2] {
                *impulse = 0;
                continue;
            }
            let limits = &mut columns.limits[free];
            let steps = |angle: Fx| round_off(angle.raw(), (32 - ANGLE) as u32) as i32;
            put(&mut limits.angles, lane, angles.map(|it| it.map_or(0, steps)));
            put(&mut limits.is_set, lane, angles.map(|it| -i32::from(it.is_some())));
        }
        put(&mut columns.impulses, lane, impulses);
        if let Some(motor) = settings.motor.filter(|_| from.kind != Kind::Fixed) {
            let most = motor.max_force.max(Fx::ZERO) / (from.mass * substeps.rate as i32 * radius);
            columns.max_motor[lane] = speed(most.min(Fx::from_int(NO_LIMIT >> SPEED)), 0);
            columns.motor_speed[lane] = speed(motor.speed * radius, 0);
            columns.motor[lane] = speed(joint.warm_start.motor, substeps.level);
        }
    }
}
