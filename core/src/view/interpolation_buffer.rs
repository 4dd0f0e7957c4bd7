//! Snapshot interpolation: a buffer of verified ticks, and a playout clock that runs a fixed delay
//! behind the newest. See <https://gafferongames.com/post/snapshot_interpolation/>.
//!
//! Ticks arrive in bursts, and following them would make objects stutter. So the clock runs at the
//! speed of the frames, and changes speed only when it has drifted by more than a tick.

use alloc::collections::VecDeque;

use super::bracket::Bracket;
use super::recorded_tick::{RecordedTick, TickStore};
use crate::math::Fx;
use crate::world::{Snapshot, TickTime};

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
    pub(super) ticks: VecDeque<RecordedTick>,
    /// How many ticks the clock is behind the newest buffered tick. Below zero it is extrapolating.
    lag: Fx,
    /// The average of the lag less the delay.
    drift: Fx,
    is_slewing: bool,
    /// Whether [`set_time`](Self::set_time) drives the clock, in place of `advance`.
    pub(super) is_driven: bool,
}

impl InterpolationBuffer {
    pub(super) fn new(tick_rate: u32) -> Self {
        Self {
            tick_rate,
            delay_us: 100_000,
            ticks: VecDeque::new(),
            lag: Fx::ZERO,
            drift: Fx::ZERO,
            is_slewing: false,
            is_driven: false,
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

    pub(super) fn clear(&mut self, store: &mut TickStore) {
        self.ticks.drain(..).for_each(|tick| store.give_back(tick));
    }

    pub(super) fn push(&mut self, snapshot: &Snapshot, store: &mut TickStore) {
        let tick = snapshot.tick();
        match self.ticks.back() {
            Some(newest) if tick <= newest.tick => return,
            Some(newest) => self.lag += ticks_between(newest.tick, tick),
            None => self.restart_clock(),
        }
        self.ticks.push_back(store.record(snapshot, true, [self.ticks.back(); 2]));
        if !self.is_driven && self.lag > self.ticks_in(self.delay_us + JUMP_US) {
            self.restart_clock();
        }
        // Keep one tick before the clock, and always two to take a velocity from.
        while self.ticks.len() > 2
            && ticks_between(self.ticks[1].tick, tick) > self.lag
            && let Some(passed) = self.ticks.pop_front()
        {
            store.give_back(passed);
        }
    }

    fn restart_clock(&mut self) {
        let lag = if self.is_driven { Fx::ZERO } else { self.ticks_in(self.delay_us) };
        (self.lag, self.drift, self.is_slewing) = (lag, Fx::ZERO, false);
    }

    /// Moves the clock on to `time`, but never back, and not past the newest tick.
    pub(super) fn set_time(&mut self, time: TickTime) {
        if let Some(newest) = self.ticks.back() {
            self.lag = self.lag.min(TickTime::end_of(newest.tick).ticks_since(time)).max(Fx::ZERO);
        }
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
        let newest = TickTime::end_of(self.ticks.back()?.tick);
        let time = if self.is_extrapolating() {
            TickTime { fraction: Fx::ONE - self.lag, ..newest }
        } else {
            newest.plus(-self.lag)
        };
        Bracket::find(&[&self.ticks], time)
    }

    pub(super) fn is_extrapolating(&self) -> bool {
        self.lag < Fx::ZERO
    }
}

fn ticks_between(from: u64, to: u64) -> Fx {
    TickTime::end_of(to).ticks_since(TickTime::end_of(from))
}
