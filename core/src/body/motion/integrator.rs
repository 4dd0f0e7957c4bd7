//! Semi-implicit Euler integration of the bodies that take their substeps together.

use alloc::vec::Vec;

use lockstride_simd::Record;

use super::solver_body::Velocities;
use super::units::{SPEED_BITS, clamped, coarse, fine};
use super::{Displacement, SolverBody, StepTiming, Substeps};
use crate::body::arithmetic::at_most;
use crate::math::units::{ONE, Point, round_off, times_far};

/// What is kept for one body during its substeps. Each array is a velocity and then a spin.
#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    /// Of the speeds of the substeps so far.
    sums: [i64; 6],
    /// What forces add in a substep.
    gains: [i32; 6],
    /// What drag leaves of the velocity and of the spin in a substep, in steps of 2^-30.
    damping: [i32; 2],
    max_spin: i32,
    is_member: bool,
}

/// Its arrays go by the index of the solver body, and end with one more for the static world.
#[derive(Debug, Default)]
pub(in crate::body) struct Integrator {
    /// Each is a velocity and then a spin.
    pub(in crate::body) velocities: Vec<Record>,
    /// The sums of those so far, over 2 to the power of [`Substeps::shift`].
    pub(in crate::body) moved: Vec<Record>,
    progress: Vec<Progress>,
    members: Vec<u32>,
    max_speed: i64,
}

impl Integrator {
    pub(in crate::body) fn reset(&mut self, body_count: usize, timing: &StepTiming) {
        for records in [&mut self.velocities, &mut self.moved] {
            records.clear();
            records.resize(body_count + 1, Record::default());
        }
        self.progress.clear();
        self.progress.resize(body_count + 1, Progress::default());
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
        let (start, gain, count) = (parts_of(body.start), parts_of(body.gain), substeps.count);
        let (mut velocity, mut gains) = (Record::default(), [0; 6]);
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
        *progress = Progress { sums: [0; 6], gains, damping, max_spin, is_member: true };
        (self.velocities[index as usize], self.moved[index as usize]) =
            (velocity, Record::default());
        self.members.push(index);
    }

    pub(in crate::body) fn integrate_velocities(&mut self) {
        for &index in &self.members {
            let (velocity, progress) =
                (&mut self.velocities[index as usize], &self.progress[index as usize]);
            for (speed, gain) in velocity.iter_mut().zip(progress.gains) {
                *speed = speed.wrapping_add(gain);
            }
            if progress.damping != [ONE as i32; 2] {
                for (part, speed) in velocity[..6].iter_mut().enumerate() {
                    *speed = damped(*speed, progress.damping[part / 3]);
                }
            }
            limit(velocity, self.max_speed, progress.max_spin.into());
        }
    }

    pub(in crate::body) fn integrate_positions(&mut self, substeps: &Substeps) {
        for &index in &self.members {
            let (mut velocity, sums) =
                (self.velocities[index as usize], &mut self.progress[index as usize].sums);
            limit(&mut velocity, self.max_speed, self.max_speed);
            for part in 0..6 {
                sums[part] += i64::from(velocity[part]);
                self.moved[index as usize][part] = (sums[part] >> substeps.shift) as i32;
            }
        }
    }

    /// What forces will add to a body's velocity and spin in the next substep.
    pub(in crate::body) fn gains(&self, index: u32) -> [i32; 6] {
        self.progress[index as usize].gains
    }

    /// Changes a body's velocity and spin at `time` into the next substep, in steps of 2^-30 of it.
    /// The whole substep will be taken at the new velocity, so the body is set back to make up.
    pub(in crate::body) fn strike(&mut self, index: u32, change: [i64; 6], time: i64, shift: u32) {
        let index = index as usize;
        for (part, change) in change.into_iter().enumerate() {
            let (speed, sum) =
                (&mut self.velocities[index][part], &mut self.progress[index].sums[part]);
            let after = clamped(i64::from(*speed) + change);
            *sum -= round_off((i64::from(after) - i64::from(*speed)) * time, 30);
            (*speed, self.moved[index][part]) = (after, clamped(*sum >> shift));
        }
    }

    /// So far in this tick.
    pub(in crate::body) fn displacement(
        &self,
        index: u32,
        body: &SolverBody,
        substeps: &Substeps,
    ) -> Displacement {
        let [x, y, z, a, b, c] = self.progress[index as usize].sums;
        // One product in place of six divisions. Budget: a sum is under 2^40, and this under 2^43.
        let per_substep = (1 << 46) / substeps.rate;
        let length = |sum: i64| times_far(sum, per_substep);
        Displacement {
            shift: Point::new(x, y, z).map(|sum| round_off(length(sum), 16 + SPEED_BITS - 24)),
            angle: Point::new(a, b, c).map(|sum| {
                round_off(times_far(length(sum), body.extent.inverse_radius), 16 + SPEED_BITS - 30)
            }),
        }
    }

    /// Gives each member its outcome, and leaves none.
    pub(in crate::body) fn finish(&mut self, bodies: &mut [SolverBody], substeps: &Substeps) {
        while let Some(index) = self.members.pop() {
            let (body, mut velocity) =
                (&mut bodies[index as usize], self.velocities[index as usize]);
            limit(&mut velocity, self.max_speed, self.max_speed);
            let [linear, spin] = vectors_of(&velocity).map(|vector| vector.map(fine));
            body.end = Velocities { linear, spin };
            body.displacement = self.displacement(index, body, substeps);
            self.progress[index as usize].is_member = false;
        }
    }
}

fn parts_of(Velocities { linear, spin }: Velocities) -> [i64; 6] {
    [linear.x, linear.y, linear.z, spin.x, spin.y, spin.z]
}

#[inline(always)]
fn vectors_of(&[x, y, z, a, b, c, ..]: &Record) -> [Point; 2] {
    [Point::new(x.into(), y.into(), z.into()), Point::new(a.into(), b.into(), c.into())]
}

#[inline(always)]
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
fn damped(speed: i32, share: i32) -> i32 {
    let left = round_off(i64::from(speed) * i64::from(share), 30) as i32;
    if left == speed && share < ONE as i32 { speed - speed.signum() } else { left }
}
