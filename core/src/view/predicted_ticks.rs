//! The predicted ticks that objects are drawn from: the last two, those of the last frame, and
//! more while an object changes timeline.

use alloc::collections::VecDeque;

use super::recorded_tick::{RecordedTick, TickStore};
use crate::world::Snapshot;

/// Bounds what one long update keeps. An object that changes timeline is blended across the rest.
const MAX_TICKS: usize = 256;

#[derive(Debug, Default)]
pub(super) struct PredictedTicks {
    /// Oldest first.
    pub(super) ticks: VecDeque<RecordedTick>,
    /// The latest tick when the last frame was drawn.
    drawn_tick: Option<u64>,
    /// The tick of the earliest object that is between the timelines.
    changing_tick: Option<u64>,
    /// Whether a tick that the last frame was drawn from may have changed.
    pub(super) is_corrected: bool,
}

impl PredictedTicks {
    pub(super) fn latest(&self) -> Option<&RecordedTick> {
        self.ticks.back()
    }

    fn is_wanted(&self, tick: u64) -> bool {
        self.changing_tick.is_some_and(|it| tick + 1 >= it) && self.ticks.len() < MAX_TICKS
    }

    /// Where the tick belongs, as a binary search tells it. `None` if it would never be drawn.
    pub(super) fn place_for(&self, tick: u64, is_final: bool) -> Option<Result<usize, usize>> {
        Some(self.ticks.binary_search_by_key(&tick, |it| it.tick)).filter(|&place| match place {
            Ok(index) => !self.ticks[index].is_final,
            // The verified timeline has its own copy of a final tick.
            Err(index) => index == self.ticks.len() || self.is_wanted(tick) && !is_final,
        })
    }

    pub(super) fn record(
        &mut self,
        (snapshot, is_final): (&Snapshot, bool),
        place: Result<usize, usize>,
        store: &mut TickStore,
    ) {
        let (tick, is_wanted) = (snapshot.tick(), self.is_wanted(snapshot.tick()));
        match place {
            Ok(index) => {
                let (old, previous) =
                    (self.ticks.get(index), self.ticks.get(index.wrapping_sub(1)));
                let corrected = store.record(snapshot, is_final, [old, previous]);
                store.give_back(core::mem::replace(&mut self.ticks[index], corrected));
            }
            Err(index) => {
                let similar = self.ticks.get(index.saturating_sub(1));
                self.ticks.insert(index, store.record(snapshot, is_final, [similar; 2]));
            }
        }
        self.is_corrected |= Some(tick) <= self.drawn_tick;
        if !is_wanted
            && let Some(index) = self.ticks.len().checked_sub(3)
            && Some(self.ticks[index].tick) > self.drawn_tick
            && let Some(undrawn) = self.ticks.remove(index)
        {
            store.give_back(undrawn);
        }
    }

    /// Drops the ticks that the frame just drawn did not need.
    pub(super) fn end_frame(&mut self, changing_tick: Option<u64>, store: &mut TickStore) {
        self.drawn_tick = self.latest().map(|it| it.tick);
        (self.changing_tick, self.is_corrected) = (changing_tick, false);
        while self.ticks.len() > 2
            && changing_tick.is_none_or(|tick| self.ticks[1].tick < tick)
            && let Some(passed) = self.ticks.pop_front()
        {
            store.give_back(passed);
        }
    }

    pub(super) fn clear(&mut self, store: &mut TickStore) {
        self.ticks.drain(..).for_each(|tick| store.give_back(tick));
        (self.drawn_tick, self.changing_tick) = (None, None);
    }
}
