//! Semi-implicit Euler integration of the bodies that take their substeps together.

use alloc::vec::Vec;

use lockstride_simd::{Kernel, Lanes, Record, WIDTH, dispatch};

use super::lanes::{firsts, product};
use super::solver_body::Velocities;
use super::units::{SPEED_BITS, clamped, coarse, fine};
use super::{Displacement, SolverBody, StepTiming, Substeps};
use crate::body::arithmetic::at_most;
use crate::math::units::{ONE, Point, round_off, round_off_wide};

/// What is kept for one body during its substeps. Each record is a velocity and then a spin.
#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    /// The low bits of the sums of the speeds, which [`Integrator::moved`] lacks.
    remainders: Record,
    /// What forces add in a substep.
    gains: Record,
    /// What drag leaves in a substep, in steps of 2^-30.
    damping: Record,
    /// A body that is within these on every axis is within its speed limits.
    bounds: Record,
    /// The turn for a sum of spins of one, in steps of 2^-70 radians.
    radians: i64,
    max_spin: i32,
    has_drag: bool,
    is_member: bool,
}

/// Its arrays go by the index of the solver body, and end with one more for the static world.
#[derive(Debug, Default)]
pub(in crate::body) struct Integrator {
    /// Each is a velocity and then a spin.
    pub(in crate::body) velocities: Vec<Record>,
    /// The sums of those so far, over 2 to the power of [`Substeps::shift`].
    pub(in crate::body) moved: Vec<Record>,
    /// Each is an inverse inertia, and then a bit for each axis that the body can move along.
    pub(in crate::body) mobilities: Vec<Record>,
    progress: Vec<Progress>,
    members: Vec<u32>,
    max_speed: i64,
    /// The length of the members' substep, in steps of 2^-61 s.
    period: i64,
}

impl Integrator {
    pub(in crate::body) fn reset(&mut self, body_count: usize, timing: &StepTiming) {
        // The rest is written as each body is added.
        for records in [&mut self.velocities, &mut self.moved, &mut self.mobilities] {
            records.resize(body_count + 1, Record::default());
            records[body_count] = Record::default();
        }
        self.progress.resize(body_count + 1, Progress::default());
        self.progress[body_count] = Progress::default();
        self.max_speed = coarse(timing.max_speed).into();
    }

    /// The index for the side of a constraint that is the static world.
    pub(in crate::body) fn index_of(&self, body: Option<u32>) -> u32 {
        body.unwrap_or(self.progress.len() as u32 - 1)
    }

    pub(in crate::body) fn members(&self) -> &[u32] {
        &self.members
    }

    /// Puts a body at the start of the tick, unless it is a member already.
    pub(in crate::body) fn add(&mut self, index: u32, body: &SolverBody, substeps: &Substeps) {
        let progress = &mut self.progress[index as usize];
        if progress.is_member {
            return;
        }
        if self.members.is_empty() {
            self.period = (1 << 61) / substeps.rate;
        }
        let (start, gain, count) = (parts_of(body.start), parts_of(body.gain), substeps.count);
        let (mut velocity, mut gains) = (Record::default(), Record::default());
        for part in 0..6 {
            let total = round_off(gain[part], 24 - SPEED_BITS);
            let each = if total == 0 { 0 } else { total / count };
            // What the division leaves is added at once, or a weak force would be lost. A kinematic
            // body was given its mean velocity, and starts so that it has that.
            let lead =
                if body.gives_way() { total - each * count } else { -each * (count + 1) / 2 };
            (velocity[part], gains[part]) =
                (clamped(i64::from(coarse(start[part])) + lead), each as i32);
        }
        let damping = body.drag.map(|drag| match drag {
            0 => ONE as i32,
            _ => ((ONE << 30) / (ONE + (drag << 6) / substeps.rate)) as i32,
        });
        let max_spin = coarse(body.max_spin);
        *progress = Progress {
            remainders: Record::default(),
            gains,
            damping: record_of(damping),
            bounds: record_of([self.max_speed as i32 / 2, max_spin / 2]),
            radians: ((i128::from(self.period) * i128::from(body.extent.inverse_radius)) >> 40)
                as i64,
            max_spin,
            has_drag: damping != [ONE as i32; 2],
            is_member: true,
        };
        (self.velocities[index as usize], self.moved[index as usize]) =
            (velocity, Record::default());
        let ([xx, yy, zz, xy, xz, yz], [x, y, z]) = (body.inverse_inertia, body.freedom);
        let freedom = i32::from(x) | i32::from(y) << 1 | i32::from(z) << 2;
        self.mobilities[index as usize] = [xx, yy, zz, xy, xz, yz, freedom, 0];
        self.members.push(index);
    }

    pub(in crate::body) fn integrate_velocities(&mut self) {
        dispatch(Accelerate(self));
    }

    pub(in crate::body) fn integrate_positions(&mut self, substeps: &Substeps) {
        dispatch(Advance(self, substeps.shift));
    }

    /// What forces will add to a body's velocity and spin in the next substep.
    pub(in crate::body) fn gains(&self, index: u32) -> &Record {
        &self.progress[index as usize].gains
    }

    /// Of the speeds of the substeps so far.
    #[inline(always)]
    fn sums(&self, index: usize, shift: u32) -> [i64; 6] {
        let (moved, remainders) = (&self.moved[index], &self.progress[index].remainders);
        core::array::from_fn(|part| (i64::from(moved[part]) << shift) + i64::from(remainders[part]))
    }

    /// Changes a body's velocity and spin at `time` into the next substep, in steps of 2^-30 of it.
    /// The whole substep will be taken at the new velocity, so the body is set back to make up.
    pub(in crate::body) fn strike(&mut self, index: u32, change: [i64; 6], time: i64, shift: u32) {
        let (index, sums) = (index as usize, self.sums(index as usize, shift));
        for (part, change) in change.into_iter().enumerate() {
            let speed = &mut self.velocities[index][part];
            let after = clamped(i64::from(*speed) + change);
            let sum = sums[part] - round_off((i64::from(after) - i64::from(*speed)) * time, 30);
            (*speed, self.moved[index][part]) = (after, clamped(sum >> shift));
            self.progress[index].remainders[part] = sum as i32 & ((1 << shift) - 1);
        }
    }

    /// So far in this tick.
    #[inline]
    pub(in crate::body) fn displacement(&self, index: u32, substeps: &Substeps) -> Displacement {
        let [x, y, z, a, b, c] = self.sums(index as usize, substeps.shift);
        let scaled = |sums: Point, by: i64, bits: u32| {
            sums.map(|sum| round_off_wide(i128::from(sum) * i128::from(by), bits))
        };
        Displacement {
            shift: scaled(Point::new(x, y, z), self.period, 61 + SPEED_BITS - 24),
            angle: scaled(Point::new(a, b, c), self.progress[index as usize].radians, 70 - 30),
        }
    }

    /// Gives each member its outcome, and leaves none.
    pub(in crate::body) fn finish(&mut self, bodies: &mut [SolverBody], substeps: &Substeps) {
        for &index in &self.members {
            let (body, mut velocity) =
                (&mut bodies[index as usize], self.velocities[index as usize]);
            limit(&mut velocity, self.max_speed, self.max_speed);
            let [linear, spin] = vectors_of(&velocity);
            body.end = Velocities { linear: linear.map(fine), spin: spin.map(fine) };
            body.displacement = self.displacement(index, substeps);
            self.progress[index as usize].is_member = false;
        }
        self.members.clear();
    }
}

/// Applies forces and drag. Here and in [`Advance`] the lanes hold one body's numbers.
struct Accelerate<'a>(&'a mut Integrator);

impl Kernel for Accelerate<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Integrator { velocities, progress, members, max_speed, .. } = self.0;
        for &index in &*members {
            let (velocity, progress) = (&mut velocities[index as usize], &progress[index as usize]);
            let mut is_fast = L::splat(0);
            for first in firsts::<L>(PARTS) {
                let mut speed = L::load(velocity, first) + L::load(&progress.gains, first);
                if progress.has_drag {
                    speed = damped(speed, L::load(&progress.damping, first));
                }
                speed.store(velocity, first);
                is_fast = is_fast.or(is_beyond(speed, L::load(&progress.bounds, first)));
            }
            if is_fast.any() {
                limit(velocity, *max_speed, progress.max_spin.into());
            }
        }
    }
}

/// Moves the bodies, with a [`Substeps::shift`].
struct Advance<'a>(&'a mut Integrator, u32);

impl Kernel for Advance<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self(Integrator { velocities, moved, progress, members, max_speed, .. }, shift) = self;
        let (bound, low_bits) = (L::splat(*max_speed as i32 / 2), L::splat((1 << shift) - 1));
        for &index in &*members {
            let (mut velocity, mut is_fast) = (velocities[index as usize], L::splat(0));
            for first in firsts::<L>(PARTS) {
                is_fast = is_fast.or(is_beyond(L::load(&velocity, first), bound));
            }
            if is_fast.any() {
                limit(&mut velocity, *max_speed, *max_speed);
            }
            let (moved, remainders) =
                (&mut moved[index as usize], &mut progress[index as usize].remainders);
            for first in firsts::<L>(PARTS) {
                let sum = L::load(remainders, first) + L::load(&velocity, first);
                (L::load(moved, first) + sum.shift_right(shift)).store(moved, first);
                sum.and(low_bits).store(remainders, first);
            }
        }
    }
}

/// How many of a record's numbers are used.
const PARTS: usize = 6;

const fn record_of([linear, spin]: [i32; 2]) -> [i32; WIDTH] {
    [linear, linear, linear, spin, spin, spin, 0, 0]
}

#[inline(always)]
fn is_beyond<L: Lanes>(speed: L, bound: L) -> L {
    speed.exceeds(bound).or((L::splat(0) - bound).exceeds(speed))
}

fn parts_of(Velocities { linear, spin }: Velocities) -> [i64; 6] {
    [linear.x, linear.y, linear.z, spin.x, spin.y, spin.z]
}

#[inline(always)]
fn vectors_of(&[x, y, z, a, b, c, ..]: &Record) -> [Point; 2] {
    [Point::new(x.into(), y.into(), z.into()), Point::new(a.into(), b.into(), c.into())]
}

#[inline(never)]
fn limit(velocity: &mut Record, max_speed: i64, max_spin: i64) {
    let [linear, spin] = vectors_of(velocity);
    if !(linear.is_within(max_speed / 2) && spin.is_within(max_spin / 2)) {
        let limited =
            Velocities { linear: at_most(linear, max_speed), spin: at_most(spin, max_spin) };
        for (speed, part) in velocity.iter_mut().zip(parts_of(limited)) {
            *speed = part as i32;
        }
    }
}

/// Slight drag on a slow body would round to nothing, so it always takes at least one step.
#[inline(always)]
fn damped<L: Lanes>(speed: L, share: L) -> L {
    let (zero, size) = (L::splat(0), speed.abs());
    let left =
        product::<L, 30>(size, share).min(size + L::splat(ONE as i32).exceeds(share)).max(zero);
    zero.exceeds(speed).select(zero - left, left)
}
