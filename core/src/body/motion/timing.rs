//! The substeps of a tick.

use super::units::SPEED_BITS;
use crate::body::arithmetic::at_most;
use crate::math::units::{METRE, Point, round_off};

/// How a tick is cut up, and the limits that follow from its length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepTiming {
    pub(crate) tick_rate: i64,
    /// The fewest that an island takes.
    pub(crate) substeps: i64,
    /// Of those, in a second.
    pub(in crate::body) rate: i64,
    /// In steps of 2^-24 m/s.
    pub(in crate::body) max_speed: i64,
    /// The [`Substeps::shift`] of the fewest substeps.
    shift: u32,
    /// The length of one step of a move, in steps of 2^-50 m. At most 2^31.
    move_step: i64,
    /// Set 15 times a second, so that a [`Demand`] outlasts its need by a fifth of a second.
    demands_fade: bool,
}

/// The substeps that one group of islands takes.
#[derive(Clone, Copy, Debug)]
pub(in crate::body) struct Substeps {
    /// How many times the fewest substeps are doubled. Each makes constraints four times as stiff.
    pub(in crate::body) level: u8,
    /// At most 256.
    pub(in crate::body) count: i64,
    /// In a second.
    pub(in crate::body) rate: i64,
    /// A sum of speeds over the substeps fits a lane once it is divided by 2 to this power.
    pub(in crate::body) shift: u32,
}

/// How far a constraint gave way in a step, over its tolerance, in steps of 2^-8. Each is scaled to
/// what it would have been with the fewest substeps.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::body) struct Strain {
    /// By a load that the next tick will have too.
    pub(in crate::body) lasting: i64,
    /// By a blow, for which this tick is worth solving again.
    pub(in crate::body) sudden: i64,
}

impl Strain {
    pub(in crate::body) fn ratio(error: i64, tolerance: i64) -> i64 {
        // Most constraints are far within their tolerance, and need no division.
        if error <= tolerance >> 10 {
            0
        } else {
            ((error.min(1 << 40) << 8) / tolerance.max(1)).min(1 << 30)
        }
    }

    /// What a constraint that had asked for `before` asks for after a step at `level`. A change of
    /// level changes the sag, which would shake a stack awake. So a demand falls only slowly, and with
    /// room to spare.
    pub(in crate::body) fn demand(&self, before: Demand, level: u8, timing: &StepTiming) -> Demand {
        let strain = self.lasting.max(self.sudden);
        let needed = level_for(strain).max(level_for(2 * strain).min(level)).min(5);
        Demand((3 * needed).max(before.0.saturating_sub(timing.demands_fade.into())))
    }

    /// The level that this tick needed.
    pub(in crate::body) fn urgent_level(&self) -> u8 {
        level_for(self.sudden)
    }
}

/// The level of substeps that a constraint asks for, in thirds. It fits four bits.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::body) struct Demand(pub(in crate::body) u8);

impl Demand {
    pub(in crate::body) const fn level(self) -> u8 {
        self.0.div_ceil(3)
    }
}

fn level_for(strain: i64) -> u8 {
    ((strain - 1).max(0) >> 8).checked_ilog2().map_or(0, |bits| bits / 2 + 1).min(15) as u8
}

impl Default for StepTiming {
    fn default() -> Self {
        Self::new(60, 0)
    }
}

impl StepTiming {
    pub(crate) fn new(tick_rate: u32, tick: u64) -> Self {
        let demands_fade = tick.is_multiple_of(tick_rate.div_ceil(15).into());
        let substeps = 240_u32.div_ceil(tick_rate).min(16);
        let shift = substeps.next_power_of_two().ilog2();
        let (tick_rate, substeps) = (i64::from(tick_rate), i64::from(substeps));
        let (rate, max_speed) = (tick_rate * substeps, (50 * tick_rate).min(500) * METRE);
        let move_step = (1 << (50 - SPEED_BITS + shift)) / rate;
        Self { tick_rate, substeps, rate, max_speed, shift, move_step, demands_fade }
    }

    /// A length in the steps of [`Integrator::moved`](super::Integrator::moved), which are the same at
    /// every level. Budget: under 2^48.
    #[inline]
    pub(in crate::body) const fn move_of(&self, length: i64) -> i64 {
        round_off(length * self.rate, 24 - SPEED_BITS + self.shift)
    }

    /// The reverse of [`move_of`](Self::move_of).
    #[inline]
    pub(in crate::body) fn length_of(&self, moved: i32) -> i64 {
        round_off(i64::from(moved) * self.move_step, 26)
    }

    /// How far a velocity goes in a tick.
    pub(crate) fn travel(&self, velocity: Point) -> Point {
        velocity.map(|each| each / self.tick_rate)
    }

    /// The velocity that goes so far in a tick, within the speed limit.
    pub(crate) fn velocity(&self, travel: Point) -> Point {
        self.limited(travel.map(|each| each.clamp(-1 << 44, 1 << 44) * self.tick_rate))
    }

    /// The substeps of an island at a [level](Substeps::level).
    pub(in crate::body) fn at_level(&self, level: u8) -> Substeps {
        let (count, shift) = (self.substeps << level, self.shift + u32::from(level));
        Substeps { level, count, rate: self.rate << level, shift }
    }

    /// Past 3,840 substeps a second, a speed's step is too coarse for one substep's gravity.
    pub(in crate::body) fn max_level(&self) -> u8 {
        (3840 / self.rate).ilog2().min(4) as u8
    }

    pub(crate) fn limited(&self, velocity: Point) -> Point {
        at_most(velocity, self.max_speed)
    }
}
