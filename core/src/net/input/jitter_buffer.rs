//! The authority's input jitter buffer for one player. An early input waits for its tick. A late
//! one is merged into the next tick, so that its presses still count.

use super::accumulator::InputAccumulator;
use super::{InputRing, count_presses};
use crate::net::{Endpoint, Stats};
use crate::world::{Game, Snapshot, ViewLag};

pub(crate) struct JitterBuffer {
    /// The inputs for ticks that are still to come.
    pub early: InputRing,
    accumulator: InputAccumulator,
    /// Whether `accumulator` holds values that no tick has used.
    is_fresh: bool,
}

impl JitterBuffer {
    pub(crate) fn new(game: &Game) -> Self {
        let accumulator = InputAccumulator::new(game);
        Self { early: InputRing::new(game), accumulator, is_fresh: false }
    }

    /// Takes a row for any tick within the ring's window, from a client that plays in `seats`.
    pub(crate) fn handle_row(
        &mut self,
        endpoint: &mut Endpoint,
        world: &Snapshot,
        tick: u64,
        row: &[u8],
        seats: u64,
    ) {
        let allowance = endpoint.rate.ticks_in(endpoint.settings.max_press_lateness_us);
        let copy_to = |copy: &mut [u8]| {
            copy.copy_from_slice(row);
            // A modified client could otherwise choose a time for each of its targets.
            let (game, lag) = (world.game(), world.game().view_lag(row));
            game.set_view_lag(copy, ViewLag { partners: lag.partners & seats, ..lag });
        };
        if tick > world.tick() {
            copy_to(self.early.insert(tick));
        } else if world.tick() - tick < allowance {
            copy_to(&mut self.accumulator.row);
            self.accumulator.row_tick = tick;
            self.accumulator.queue_presses(&mut endpoint.stats);
            self.is_fresh = true;
        } else {
            endpoint.stats.presses_dropped += count_presses(world.game(), row);
        }
    }

    /// Writes the raw input for `tick`, or returns false if there is none.
    pub(crate) fn take(&mut self, tick: u64, out: &mut [u8], stats: &mut Stats) -> bool {
        if let Some(row) = self.early.get(tick) {
            self.accumulator.row.copy_from_slice(row);
            self.accumulator.row_tick = tick;
            self.accumulator.queue_presses(stats);
            self.is_fresh = true;
        }
        let has_input = core::mem::take(&mut self.is_fresh) || self.accumulator.has_presses();
        if has_input {
            self.accumulator.take(tick, out);
        }
        has_input
    }
}
