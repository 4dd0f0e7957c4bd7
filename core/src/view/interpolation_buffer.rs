//! Snapshot interpolation: a buffer of verified ticks, and a playout clock that runs a fixed delay
//! behind the newest. See <https://gafferongames.com/post/snapshot_interpolation/>.
//!
//! Ticks arrive in bursts, and following them would make objects stutter. So the clock runs at the
//! speed of the frames, and changes speed only when it has drifted by more than a tick.

use alloc::{collections::VecDeque, vec::Vec};

use super::tick_poses::{TickPoses, interpolate};
use crate::math::{Fx, Pose};
use crate::world::{Sample, Snapshot, TickTime};

/// Further behind than its delay by this, the clock jumps instead of hurrying.
const JUMP_US: u32 = 500_000;
/// The time over which bursts are averaged out.
const AVERAGING_US: u32 = 500_000;
const MAX_DELAY_US: u32 = 2_000_000;
/// The change of speed for each tick of drift, and the most that it may be.
const GAIN: Fx = Fx::from_ratio(1, 25);
const MAX_SLEW: Fx = Fx::from_ratio(1, 4);
/// Hysteresis, in ticks of drift.
const START_SLEWING: Fx = Fx::ONE;
const STOP_SLEWING: Fx = Fx::from_ratio(1, 4);

#[derive(Debug)]
pub(super) struct InterpolationBuffer {
    tick_rate: u32,
    delay_us: u32,
    /// Oldest first.
    buffered: VecDeque<TickPoses>,
    spare: Vec<TickPoses>,
    /// How many ticks the clock is behind the newest buffered tick. Below zero it is extrapolating.
    lag: Fx,
    /// The average of the lag less the delay.
    drift: Fx,
    is_slewing: bool,
}

/// The buffered ticks on either side of the clock.
pub(super) struct Bracket<'a> {
    from: &'a TickPoses,
    to: &'a TickPoses,
    /// From `from` to `to`, and from `from` to the clock.
    span_ticks: Fx,
    past_ticks: Fx,
}

impl InterpolationBuffer {
    pub(super) fn new(tick_rate: u32) -> Self {
        Self {
            tick_rate,
            delay_us: 100_000,
            buffered: VecDeque::new(),
            spare: Vec::new(),
            lag: Fx::ZERO,
            drift: Fx::ZERO,
            is_slewing: false,
        }
    }

    pub(super) fn set_delay_us(&mut self, delay_us: u32) {
        self.delay_us = delay_us.min(MAX_DELAY_US);
    }

    pub(super) fn ticks_in(&self, duration_us: u32) -> Fx {
        // 32 + 10 + 32 bits before the division, and under 55 after.
        let scaled = (u128::from(duration_us) * u128::from(self.tick_rate)) << 32;
        Fx::from_raw((scaled / 1_000_000) as i64)
    }

    pub(super) fn clear(&mut self) {
        self.spare.extend(self.buffered.drain(..));
    }

    /// How many ticks `poses` is behind the newest.
    fn age(&self, poses: &TickPoses) -> Fx {
        let newest = self.buffered.back().and_then(|newest| newest.tick);
        ticks_between(poses.tick, newest)
    }

    pub(super) fn push(&mut self, snapshot: &Snapshot) {
        let tick = Some(snapshot.tick());
        match self.buffered.back() {
            Some(newest) if tick <= newest.tick => return,
            Some(newest) => self.lag += ticks_between(newest.tick, tick),
            None => self.restart_clock(),
        }
        let mut poses = self.spare.pop().unwrap_or_default();
        poses.fill(snapshot, true);
        self.buffered.push_back(poses);
        if self.lag > self.ticks_in(self.delay_us + JUMP_US) {
            self.restart_clock();
        }
        // Keep one tick at or before the clock, and always two to take a velocity from.
        while self.buffered.len() > 2 && self.age(&self.buffered[1]) >= self.lag {
            self.spare.extend(self.buffered.pop_front());
        }
    }

    fn restart_clock(&mut self) {
        (self.lag, self.drift, self.is_slewing) = (self.ticks_in(self.delay_us), Fx::ZERO, false);
    }

    /// Runs the clock, to at most `reach_us` past the newest tick.
    pub(super) fn advance(&mut self, elapsed_us: u32, reach_us: u32) {
        let threshold = if self.is_slewing { STOP_SLEWING } else { START_SLEWING };
        self.is_slewing = self.drift.abs() > threshold;
        let slew = if self.is_slewing { self.drift * GAIN } else { Fx::ZERO };
        self.lag -= self.ticks_in(elapsed_us) * (Fx::ONE + slew.clamp(-MAX_SLEW, MAX_SLEW));
        self.lag = self.lag.max(-self.ticks_in(reach_us));

        let weight = Fx::from_ratio(elapsed_us.min(AVERAGING_US) as i32, AVERAGING_US as i32);
        self.drift = self.drift.lerp(self.lag - self.ticks_in(self.delay_us), weight);
    }

    /// The ticks on either side of the clock; `None` if the buffer is empty.
    pub(super) fn bracket(&self) -> Option<Bracket<'_>> {
        let last = self.buffered.len().checked_sub(1)?;
        let reached = self.buffered.partition_point(|poses| self.age(poses) >= self.lag);
        let to = reached.max(1).min(last);
        let (from, to) = (&self.buffered[to.saturating_sub(1)], &self.buffered[to]);
        let past_ticks = (self.age(from) - self.lag).max(Fx::ZERO);
        Some(Bracket { from, to, span_ticks: ticks_between(from.tick, to.tick), past_ticks })
    }

    pub(super) fn time(&self) -> Option<TickTime> {
        Some(TickTime::end_of(self.buffered.back()?.tick?).plus(-self.lag))
    }

    pub(super) fn is_extrapolating(&self) -> bool {
        self.lag < Fx::ZERO
    }
}

impl<'a> Bracket<'a> {
    /// The objects that exist: those of the last tick that the clock has reached.
    pub(super) fn poses(&self) -> &'a TickPoses {
        if self.past_ticks >= self.span_ticks { self.to } else { self.from }
    }

    /// `sample` is of [`poses`](Self::frame).
    pub(super) fn pose(&self, sample: &Sample, max_extrapolation_ticks: Fx) -> Pose {
        let later = self.to.samples.get(sample.id);
        match later.filter(|later| later.teleports == sample.teleports) {
            Some(later) if self.span_ticks > Fx::ZERO => {
                let past = self.past_ticks.min(self.span_ticks + max_extrapolation_ticks);
                interpolate(self.from.samples.get(sample.id), later, past / self.span_ticks)
            }
            // The object is about to teleport or to be deleted, so it waits where it is.
            _ => sample.pose,
        }
    }
}

fn ticks_between(from: Option<u64>, to: Option<u64>) -> Fx {
    let ticks = to.unwrap_or(0).saturating_sub(from.unwrap_or(0));
    Fx::from_int(i32::try_from(ticks).unwrap_or(i32::MAX))
}
