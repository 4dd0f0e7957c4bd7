//! The last verified ticks, and the clock that plays them back a little late.
//!
//! Ticks arrive in bursts, but the clock runs at the speed of the frames. It changes speed only
//! when it has drifted by more than a tick, so steady motion is drawn in equal steps.

use alloc::{collections::VecDeque, vec::Vec};

use super::frame::{Frame, blend};
use crate::math::{Fx, Pose};
use crate::world::{Sample, Snapshot};

/// Further behind than its delay by this, the clock jumps instead of hurrying.
const JUMP_US: u32 = 500_000;
/// The time over which bursts are averaged out.
const AVERAGING_US: u32 = 500_000;
const MAX_DELAY_US: u32 = 2_000_000;
/// The change of speed for each tick of drift, and the most that it may be.
const GAIN: Fx = Fx::from_ratio(1, 25);
const MAX_SLEW: Fx = Fx::from_ratio(1, 4);
/// In ticks of drift.
const START_SLEWING: Fx = Fx::ONE;
const STOP_SLEWING: Fx = Fx::from_ratio(1, 4);

#[derive(Debug)]
pub(super) struct History {
    tick_rate: u32,
    delay_us: u32,
    /// Oldest first.
    frames: VecDeque<Frame>,
    spare: Vec<Frame>,
    /// How many ticks the clock is behind the newest frame. Below zero it is extrapolating.
    lag: Fx,
    /// The average of the lag less the delay.
    drift: Fx,
    is_slewing: bool,
}

/// The frames on either side of the clock.
pub(super) struct Moment<'a> {
    from: &'a Frame,
    to: &'a Frame,
    /// From one to the other, and from the first to the clock.
    span_ticks: Fx,
    past_ticks: Fx,
}

impl History {
    pub(super) fn new(tick_rate: u32) -> Self {
        Self {
            tick_rate,
            delay_us: 100_000,
            frames: VecDeque::new(),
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
        self.spare.extend(self.frames.drain(..));
    }

    /// How many ticks a frame is behind the newest.
    fn age(&self, frame: &Frame) -> Fx {
        let newest = self.frames.back().and_then(|newest| newest.tick);
        ticks_between(frame.tick, newest)
    }

    pub(super) fn push(&mut self, snapshot: &Snapshot) {
        let tick = Some(snapshot.tick());
        match self.frames.back() {
            Some(newest) if tick <= newest.tick => return,
            Some(newest) => self.lag += ticks_between(newest.tick, tick),
            None => self.restart_clock(),
        }
        let mut frame = self.spare.pop().unwrap_or_default();
        frame.fill(snapshot, true);
        self.frames.push_back(frame);
        if self.lag > self.ticks_in(self.delay_us + JUMP_US) {
            self.restart_clock();
        }
        // Keep one frame at or before the clock, and always two to take a velocity from.
        while self.frames.len() > 2 && self.age(&self.frames[1]) >= self.lag {
            self.spare.extend(self.frames.pop_front());
        }
    }

    fn restart_clock(&mut self) {
        (self.lag, self.drift, self.is_slewing) = (self.ticks_in(self.delay_us), Fx::ZERO, false);
    }

    /// Runs the clock, to at most `reach_us` past the newest frame.
    pub(super) fn advance(&mut self, elapsed_us: u32, reach_us: u32) {
        let threshold = if self.is_slewing { STOP_SLEWING } else { START_SLEWING };
        self.is_slewing = self.drift.abs() > threshold;
        let slew = if self.is_slewing { self.drift * GAIN } else { Fx::ZERO };
        self.lag -= self.ticks_in(elapsed_us) * (Fx::ONE + slew.clamp(-MAX_SLEW, MAX_SLEW));
        self.lag = self.lag.max(-self.ticks_in(reach_us));

        let weight = Fx::from_ratio(elapsed_us.min(AVERAGING_US) as i32, AVERAGING_US as i32);
        self.drift = self.drift.lerp(self.lag - self.ticks_in(self.delay_us), weight);
    }

    /// `None` if there are no frames.
    pub(super) fn moment(&self) -> Option<Moment<'_>> {
        let last = self.frames.len().checked_sub(1)?;
        let reached = self.frames.partition_point(|frame| self.age(frame) >= self.lag);
        let to = reached.max(1).min(last);
        let (from, to) = (&self.frames[to.saturating_sub(1)], &self.frames[to]);
        let past_ticks = (self.age(from) - self.lag).max(Fx::ZERO);
        Some(Moment { from, to, span_ticks: ticks_between(from.tick, to.tick), past_ticks })
    }

    pub(super) fn is_extrapolating(&self) -> bool {
        self.lag < Fx::ZERO
    }
}

impl<'a> Moment<'a> {
    /// The objects that exist: those of the last frame that the clock has reached.
    pub(super) fn frame(&self) -> &'a Frame {
        if self.past_ticks >= self.span_ticks { self.to } else { self.from }
    }

    /// `sample` is of [`frame`](Self::frame).
    pub(super) fn pose(&self, sample: &Sample, max_extrapolation_ticks: Fx) -> Pose {
        let later = self.to.samples.get(sample.id);
        match later.filter(|later| later.teleports == sample.teleports) {
            Some(later) if self.span_ticks > Fx::ZERO => {
                let past = self.past_ticks.min(self.span_ticks + max_extrapolation_ticks);
                blend(self.from.samples.get(sample.id), later, past / self.span_ticks)
            }
            // It is about to teleport or to be deleted, and waits where it is.
            _ => sample.pose,
        }
    }
}

fn ticks_between(from: Option<u64>, to: Option<u64>) -> Fx {
    let ticks = to.unwrap_or(0).saturating_sub(from.unwrap_or(0));
    Fx::from_int(i32::try_from(ticks).unwrap_or(i32::MAX))
}
