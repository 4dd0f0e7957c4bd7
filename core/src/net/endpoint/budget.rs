//! The frame budget, against the spiral of death: a rollback that outlasts a frame makes the next one
//! deeper.
//!
//! An update costs a fixed part, and a part for each predicted tick. Both are measured, which tells how
//! far ahead a client can afford to run. Input delay covers the rest of its lead. Where that may rise
//! no further, the prediction radius shrinks.

use super::timeline::{Microticks, TICK};
use crate::math::Fx;

/// Costs are the medians of this many samples, so that a hitch changes nothing.
const WINDOW: usize = 31;
/// A long frame counts as up to this many samples, or a slow client would take seconds to react.
const MAX_WEIGHT: u64 = 4;
/// The budget acts while this many of the last 32 updates have rolled back, and for this long after.
/// A rare rollback makes one long frame and no spiral, and is not worth any input delay.
const FREQUENT_ROLLBACKS: u32 = 4;
const HOLD_US: u64 = 5_000_000;
/// The radius changes by its own size in these times, and keeps at least this share.
const SHRINK_US: u64 = 2_000_000;
const GROW_US: u64 = 8_000_000;
const MIN_RADIUS_SHARE: Fx = Fx::from_ratio(1, 8);

#[derive(Default)]
struct Median {
    samples: [u64; WINDOW],
    next: usize,
}

impl Median {
    fn add(&mut self, sample: u64, weight: u64) {
        for _ in 0..weight {
            self.samples[self.next] = sample;
            self.next = (self.next + 1) % WINDOW;
        }
    }

    fn get(&self) -> u64 {
        *{ self.samples }.select_nth_unstable(WINDOW / 2).1
    }
}

/// What a client's prediction did in one update.
#[derive(Clone, Copy, Default)]
pub(crate) struct PredictionCost {
    pub ticks: u64,
    pub time_ns: u64,
    pub has_verified: bool,
}

#[derive(Default)]
pub(crate) struct FrameBudget {
    /// Zero for none.
    limit_us: u32,
    /// Of the running update: when it began, and the count of rollbacks then.
    began: Option<(u64, u64)>,
    pub prediction: PredictionCost,
    tick_ns: Median,
    /// What an update that verifies ticks costs, besides its predicted ones.
    fixed_ns: Median,
    /// A bit for each such update, newest lowest: whether it rolled back.
    rollbacks: u32,
    needed_until_us: u64,
    /// How much of the radius has been given up.
    radius_cut: Fx,
}

impl FrameBudget {
    pub(crate) fn set_limit(&mut self, limit_us: u32) {
        self.limit_us = limit_us;
        if limit_us == 0 {
            *self = Self::default();
        }
    }

    pub(crate) const fn is_set(&self) -> bool {
        self.limit_us > 0
    }

    pub(super) fn begin_update(&mut self, clock_ns: u64, rollbacks: u64) {
        (self.began, self.prediction) = (Some((clock_ns, rollbacks)), PredictionCost::default());
    }

    /// `frame_ticks` is the time since the last update, in whole ticks.
    pub(super) fn end_update(
        &mut self,
        clock_ns: u64,
        rollbacks: u64,
        now_us: u64,
        frame_ticks: u64,
    ) {
        let PredictionCost { ticks, time_ns, has_verified } = self.prediction;
        // An update with no new verified tick cannot roll back, so it says nothing of the worst.
        let Some((began_ns, rollbacks_before)) = self.began.take().filter(|_| has_verified) else {
            return;
        };
        let fixed_ns = clock_ns.saturating_sub(began_ns).saturating_sub(time_ns);
        let tick_ns =
            time_ns.checked_div(ticks).unwrap_or_else(|| self.tick_ns.get().min(fixed_ns));
        let weight = frame_ticks.clamp(1, MAX_WEIGHT);
        self.fixed_ns.add(fixed_ns, weight);
        self.tick_ns.add(tick_ns, weight);
        self.rollbacks = self.rollbacks << 1 | u32::from(rollbacks > rollbacks_before);
        if self.rollbacks.count_ones() >= FREQUENT_ROLLBACKS {
            self.needed_until_us = now_us + HOLD_US;
        }
    }

    /// The mean depth of rollback that fits, or `None` if any does. It is at least a tick, so that a
    /// tick's cost is still measured.
    pub(crate) fn affordable_lead(&self, now_us: u64) -> Option<Microticks> {
        if now_us >= self.needed_until_us {
            return None;
        }
        let limit_ns = u64::from(self.limit_us) * 1000;
        // Where the verified ticks use up the budget, cheap prediction is not worth giving up.
        let spare_ns = limit_ns.saturating_sub(self.fixed_ns.get()).max(limit_ns / 4);
        let lead = (Microticks::from(spare_ns) * TICK).checked_div(self.tick_ns.get().into())?;
        // Frames and ticks do not line up, so a rollback may be a tick deeper than the mean.
        Some((lead - TICK).max(TICK))
    }

    /// `lead` is what is left of a client's lead with all the input delay that it may have.
    pub(crate) fn fit_radius(
        &mut self,
        lead: Microticks,
        affordable: Option<Microticks>,
        elapsed_us: u64,
    ) {
        let share = self.radius_share();
        let step = |period_us: u64| {
            share * Fx::from_ratio(elapsed_us.min(period_us / 8) as i32, period_us as i32)
        };
        let share = match affordable {
            Some(affordable) if lead > affordable => share - step(SHRINK_US),
            Some(affordable) if lead + lead / 4 > affordable => share,
            _ => share + step(GROW_US),
        };
        self.radius_cut = Fx::ONE - share.clamp(MIN_RADIUS_SHARE, Fx::ONE);
    }

    pub(crate) fn radius_share(&self) -> Fx {
        Fx::ONE - self.radius_cut
    }
}
