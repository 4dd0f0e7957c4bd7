//! One player's raw input at the authority, early, on time or late.

use super::buffer::InputBuffer;
use super::{InputRing, count_presses};
use crate::net::{Endpoint, Stats};
use crate::world::{Game, Snapshot};

pub(crate) struct InputQueue {
    pub early: InputRing,
    buffer: InputBuffer,
    /// Whether `buffer` holds values that no tick has used.
    is_fresh: bool,
}

impl InputQueue {
    pub(crate) fn new(game: &Game) -> Self {
        let buffer = InputBuffer::new(game.input_schema());
        Self { early: InputRing::new(game), buffer, is_fresh: false }
    }

    /// Takes a row for any tick up to the ring's reach. A late one moves to the next open tick.
    pub(crate) fn handle_row(
        &mut self,
        endpoint: &mut Endpoint,
        world: &Snapshot,
        tick: u64,
        row: &[u8],
    ) {
        let allowance = endpoint.rate.ticks_in(endpoint.settings.max_press_lateness_us);
        if tick > world.tick() {
            self.early.insert(tick).copy_from_slice(row);
        } else if world.tick() - tick < allowance {
            self.buffer.row.copy_from_slice(row);
            self.buffer.queue_presses(&mut endpoint.stats);
            self.is_fresh = true;
        } else {
            endpoint.stats.presses_dropped += count_presses(world.game(), row);
        }
    }

    /// Writes the raw input for `tick`, or returns false if there is none.
    pub(crate) fn take(&mut self, tick: u64, out: &mut [u8], stats: &mut Stats) -> bool {
        if let Some(row) = self.early.get(tick) {
            self.buffer.row.copy_from_slice(row);
            self.buffer.queue_presses(stats);
            self.is_fresh = true;
        }
        let has_input = core::mem::take(&mut self.is_fresh) || self.buffer.has_presses();
        if has_input {
            self.buffer.take(out);
        }
        has_input
    }
}
