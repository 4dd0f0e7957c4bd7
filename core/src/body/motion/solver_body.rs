//! A body as the solver is given it, and as it comes out of a step.

use core::ops::RangeInclusive;

use super::gyroscopic::precess;
use super::units::INERTIA;
use super::{Extent, StepTiming};
use crate::body::Body;
use crate::body::arithmetic::{at_most, cross, free_part, wide_dot};
use crate::body::rotation::Rotation;
use crate::body::settings::{Locks, MAX_DRAG, MAX_MASS, MIN_MASS};
use crate::math::units::{METRE, Point, Unit, length_of, round_off, times, times_far};
use crate::math::{Fx, Vec3};

/// A body that is faster along any axis is not at rest, even if it only rattles in place.
const SLOW: i64 = METRE / 8;
/// In steps of 2^-24 m/s². A ball on a slope of 0.16 degrees gains speed this fast.
const STEADY: i64 = METRE / 50;
/// Of a scaled inverse inertia. A rod that is 6 times as long as it is wide is past the end.
const WELL_CONDITIONED: RangeInclusive<Fx> = Fx::HALF..=Fx::from_int(64);

/// A velocity and a spin, in steps of 2^-24 m/s.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Velocities {
    pub(super) linear: Point,
    pub(super) spin: Point,
}

/// How far a body has moved and turned since the tick began.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Displacement {
    pub(crate) shift: Point,
    /// A rotation vector, in steps of 2^-30 radians.
    pub(crate) angle: Point,
}

impl Displacement {
    /// `None` if it has not turned.
    pub(crate) fn turn(&self) -> Option<Rotation> {
        (self.angle != Point::ZERO).then(|| Rotation::by(self.angle))
    }

    /// How far the end of `arm` has gone along a direction, to first order, as a constraint sees it.
    pub(crate) fn along(&self, direction: Unit, arm: Point) -> i64 {
        let moment = cross(arm, direction.as_point().map(|each| round_off(each, 6)));
        // Budget: an angle under 2^40 by an arm under 2^34, each cut to 2^-16.
        let [angle, moment] =
            [(self.angle, 14), (moment, 8)].map(|(it, bits)| it.map(|it| it >> bits));
        self.shift.along_far(direction) + (wide_dot(angle, moment) >> 8)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SolverBody {
    pub(super) start: Velocities,
    /// What forces add in the tick.
    pub(super) gain: Velocities,
    /// Of the velocity and of the spin, in steps of 2^-24 per second.
    pub(super) drag: [i64; 2],
    pub(super) max_spin: i64,
    /// In steps of 2^-18 kg. Zero for what does not give way.
    pub(in crate::body) mass: i64,
    /// Whether it can move along each axis.
    pub(in crate::body) freedom: [bool; 3],
    /// Scaled by mass x outer radius², about the world's axes: xx, yy, zz, xy, xz and yz.
    pub(in crate::body) inverse_inertia: [i32; 6],
    /// Whether it has no locks, and is neither much easier nor harder to turn than to move. A joint
    /// between such bodies can be solved in 32 bits.
    pub(in crate::body) is_well_conditioned: bool,
    pub(crate) extent: Extent,
    /// After a step. Before one, it equals `start`.
    pub(super) end: Velocities,
    pub(super) displacement: Displacement,
}

impl SolverBody {
    /// `axes` are the principal axes of its inertia.
    pub(crate) fn of(body: &Body, extent: Extent, axes: &[Unit; 3], timing: &StepTiming) -> Self {
        let locks = body.locks();
        // Contacts are found once a tick, so a shape that is not a ball may turn only so far in one.
        let per_second = if extent.corner_radius == 0 { 2 * timing.rate } else { timing.tick_rate };
        let max_spin = (extent.outer_radius * per_second.min(500)).min(timing.max_speed);
        let spin_of =
            |angular: Vec3| spin_of(Point::of(free_part(angular, locks.turns())), &extent);
        let linear_of = |linear: Vec3| Point::of(free_part(linear, locks.moves()));
        let start = Velocities {
            linear: timing.limited(linear_of(body.velocity)),
            spin: at_most(spin_of(body.angular_velocity), max_spin),
        };
        let gravity = body.gravity * body.gravity_scale;
        let [x, y, z] = body.scaled_inverse_inertia(axes);
        let is_fixed = locks.moves() == [false; 3] && locks.turns() == [false; 3];
        Self {
            start,
            gain: Velocities {
                linear: gain_of(linear_of(gravity + body.acceleration), timing),
                spin: gain_of(spin_of(body.angular_acceleration), timing),
            },
            drag: [body.drag, body.angular_drag].map(|it| length_of(it.clamp(Fx::ZERO, MAX_DRAG))),
            max_spin,
            mass: if is_fixed { 0 } else { body.mass().raw() >> 14 },
            freedom: locks.moves(),
            inverse_inertia: [x.x, y.y, z.z, x.y, x.z, y.z]
                .map(|each| round_off(each, (24 - INERTIA) as u32) as i32),
            is_well_conditioned: locks == Locks::NONE
                && body
                    .scaled_inverse_inertia
                    .to_array()
                    .iter()
                    .all(|it| WELL_CONDITIONED.contains(it)),
            extent,
            end: start,
            displacement: Displacement::default(),
        }
    }

    /// Something that moves at this mean velocity, and that no constraint can slow.
    pub(crate) fn kinematic(velocity: Point, timing: &StepTiming) -> Self {
        let start = Velocities { linear: timing.limited(velocity), spin: Point::ZERO };
        Self {
            start,
            gain: Velocities::default(),
            drag: [0; 2],
            max_spin: timing.max_speed,
            mass: 0,
            freedom: [false; 3],
            inverse_inertia: [0; 6],
            is_well_conditioned: false,
            extent: Extent::UNIT,
            end: start,
            displacement: Displacement::default(),
        }
    }

    /// Makes a kinematic body turn, in steps of 2^-24 rad/s. Its contacts must lie within twice the
    /// outer radius of `extent`. `acceleration` bends its path, as that of a point on a turntable.
    pub(crate) fn turning(
        mut self,
        angular_velocity: Point,
        acceleration: Point,
        extent: Option<Extent>,
        timing: &StepTiming,
    ) -> Self {
        self.extent = extent.unwrap_or(Extent::UNIT);
        self.start.spin = timing.limited(spin_of(angular_velocity, &self.extent));
        self.gain.linear = gain_of(acceleration, timing);
        Self { end: self.start, ..self }
    }

    /// A point mass, which cannot turn, such as a character's.
    pub(crate) fn point_mass(
        mass: Fx,
        velocity: Point,
        acceleration: Vec3,
        timing: &StepTiming,
    ) -> Self {
        let linear = gain_of(Point::of(acceleration), timing);
        Self {
            gain: Velocities { linear, spin: Point::ZERO },
            mass: mass.clamp(MIN_MASS, MAX_MASS).raw() >> 14,
            freedom: [true; 3],
            ..Self::kinematic(velocity, timing)
        }
    }

    /// Keeps constraints from changing its height.
    pub(crate) const fn with_locked_height(mut self) -> Self {
        self.freedom[1] = false;
        self
    }

    pub(in crate::body) fn rewind(&mut self) {
        (self.end, self.displacement) = (self.start, Displacement::default());
    }

    pub(crate) const fn gives_way(&self) -> bool {
        self.mass > 0
    }

    /// For each of two bodies, its part of a change in their relative velocity, in steps of 2^-30.
    /// Also their reduced mass, in steps of 2^-18 kg. That is the unit of a constraint's impulses.
    pub(in crate::body) fn shares(masses: [i64; 2]) -> ([i32; 2], i64) {
        const WHOLE: i32 = 1 << 30;
        match masses {
            [mass, 0] => ([if mass > 0 { WHOLE } else { 0 }, 0], mass),
            [0, mass] => ([0, WHOLE], mass),
            [first, second] if first == second => ([WHOLE / 2; 2], first / 2),
            [first, second] => {
                let share = ((i128::from(second) << 30) / i128::from(first + second)) as i32;
                let reduced = times_far(first.min(second), share.max(WHOLE - share).into());
                // With a share such as a quarter, many products would be halves. Those all round up,
                // and momentum would drift.
                let odd = |share: i32| ((share - 1) | 1).max(0);
                ([odd(share), odd(WHOLE - share)], reduced)
            }
        }
    }

    /// At the start of the tick, or after a step at its end.
    pub(crate) const fn velocity(&self) -> Point {
        self.end.linear
    }

    /// Likewise, of the point that is `arm` from its centre.
    pub(crate) fn velocity_at(&self, arm: Point) -> Point {
        let [x, y, z] = self.extent.lever(arm).map(|each| i64::from(each) >> 5);
        self.end.linear + cross(self.end.spin, Point::new(x, y, z))
    }

    /// How far it would go in the tick with nothing in the way.
    pub(crate) fn free_travel(&self, timing: &StepTiming) -> Point {
        timing.travel(timing.limited(self.start.linear + self.gain.linear.map(|each| each / 2)))
    }

    /// How far turning and acceleration could take any of its surface off that straight path.
    pub(crate) fn sweep_margin(&self, timing: &StepTiming) -> i64 {
        let rough = |vector: Point| vector.x.abs() + vector.y.abs() + vector.z.abs();
        let extent = &self.extent;
        let spin = (self.start.spin.length() + rough(self.gain.spin)).min(1 << 32);
        let corner_speed = times(spin, times(extent.corner_radius, extent.inverse_radius) << 6);
        ((corner_speed + rough(self.gain.linear) / 2) / timing.tick_rate).min(extent.outer_radius)
    }

    /// Whether it starts the tick with its centre and its corners under a speed, on each axis.
    #[inline]
    pub(in crate::body) const fn is_slower_than(&self, speed: i64) -> bool {
        self.start.linear.is_within(speed)
            && (self.extent.corner_radius == 0 || self.start.spin.is_within(speed))
    }

    /// Whether it starts the tick at under a radian a tick about each axis, and under this spin.
    pub(in crate::body) fn turns_slowly(&self, max_spin: i64, timing: &StepTiming) -> bool {
        self.start.spin.is_within(max_spin.min(self.extent.outer_radius * timing.tick_rate))
    }

    /// The largest part of its [`weight`](Self::weight).
    pub(in crate::body) fn max_weight(&self, timing: &StepTiming) -> i64 {
        self.gain.linear.max_abs() / timing.substeps
    }

    /// The velocity that forces give it in one of the fewest substeps.
    pub(in crate::body) fn weight(&self, timing: &StepTiming) -> Point {
        self.gain.linear.map(|each| each / timing.substeps)
    }

    /// After a step.
    pub(crate) const fn displacement(&self) -> Displacement {
        self.displacement
    }

    /// After a step: the velocity and the angular velocity. `axes` are those that it began with, and
    /// `turn` is its displacement's.
    pub(crate) fn velocities(
        &self,
        body: &Body,
        axes: &[Unit; 3],
        turn: Option<Rotation>,
        timing: &StepTiming,
    ) -> [Vec3; 2] {
        let (mut spin, inverse) = (self.end.spin, body.scaled_inverse_inertia);
        let is_anisotropic = body.locks().turns() == [true; 3] && inverse != Vec3::splat(inverse.x);
        if let Some(turn) = turn.filter(|_| is_anisotropic) {
            // It was solved with the inertia that it began with, so the spin is taken along with
            // the body's axes. Left behind, it could lie along a heavier one, and gain energy.
            let radians_per_spin = self.extent.inverse_radius / timing.tick_rate;
            spin =
                turn.apply(at_most(precess(spin, axes, inverse, radians_per_spin), self.max_spin));
        }
        let angular =
            at_most(spin, self.max_spin).map(|it| times_far(it, self.extent.inverse_radius));
        [self.end.linear.metres(), angular.metres()]
    }

    /// How far it has moved and its surface has turned in this tick, if it is slow enough to sleep.
    /// A body that touches nothing must not move at all, since nothing would ever stop it.
    pub(crate) fn sleep_motion(&self, is_held: bool) -> Option<[Point; 2]> {
        let limit = if is_held { SLOW } else { 0 };
        let Displacement { shift, angle } = self.displacement;
        (self.end.linear.is_within(limit) && self.end.spin.is_within(limit))
            .then(|| [shift, angle.map(|each| times_far(self.extent.outer_radius, each))])
    }

    /// Whether the step has left its velocities as they were, unlike those of a ball that has
    /// stopped on a slope and is about to roll back.
    pub(crate) fn is_steady(&self, timing: &StepTiming) -> bool {
        let limit = STEADY / timing.tick_rate;
        (self.end.linear - self.start.linear).is_within(limit)
            && (self.end.spin - self.start.spin).is_within(limit)
    }
}

#[inline]
fn spin_of(angular: Point, extent: &Extent) -> Point {
    if angular == Point::ZERO {
        return angular;
    }
    at_most(angular, 1 << 46).map(|each| times_far(each, extent.outer_radius << 6))
}

/// No substep needs to add more than the speed limit.
#[inline]
fn gain_of(acceleration: Point, timing: &StepTiming) -> Point {
    if acceleration == Point::ZERO {
        return acceleration;
    }
    at_most(timing.travel(acceleration), timing.max_speed * timing.substeps)
}
