//! Input accumulation between ticks. Frames and ticks do not line up, so a press could be lost or
//! doubled. Held values are overwritten, while presses are counted and given out one a tick.

use alloc::vec;
use alloc::vec::Vec;

use super::press_latch::PressLatch;
use super::presses;
use crate::net::Stats;
use crate::world::{AlignedBytes, Game};

/// More than anyone makes in a stall. It bounds the harm when a held key is wired to a `Press`.
const MAX_QUEUED_PRESSES: u8 = 64;

pub(super) struct InputAccumulator {
    game: Game,
    /// The newest held values. Presses here are false, except between a write and `queue_presses`.
    pub(super) row: AlignedBytes,
    /// The tick that the row's view lag counts from.
    pub(super) row_tick: u64,
    pub(super) latch: PressLatch,
    /// How many presses wait, for each `Press` field.
    queued: Vec<u8>,
    /// Whether the last row had a press.
    was_pressed: bool,
}

impl InputAccumulator {
    pub(super) fn new(game: &Game) -> Self {
        let schema = game.input_schema();
        let queued = vec![0; presses(schema).count()];
        let (row, latch) = (AlignedBytes::zeroed(schema.size()), PressLatch::new(game));
        Self { game: game.clone(), row, row_tick: 0, latch, queued, was_pressed: false }
    }

    /// Moves the row's presses to the queue, and returns how many there were.
    pub(super) fn queue_presses(&mut self, stats: &mut Stats) -> u64 {
        let schema = self.game.input_schema();
        schema.canonicalize(&mut self.row);
        let mut count = 0;
        for (leaf, queued) in presses(schema).zip(&mut self.queued) {
            if leaf.read(&self.row) != 0 {
                leaf.write(&mut self.row, 0);
                count += 1;
                // The queue of a button that is pressed on every tick never drains, and held rows
                // would then delay all input for as long as the player fires.
                if *queued == 0 || !self.was_pressed {
                    self.latch.hold(usize::from(*queued), &self.row, self.row_tick);
                }
                if *queued < MAX_QUEUED_PRESSES {
                    *queued += 1;
                } else {
                    stats.presses_dropped += 1;
                }
            }
        }
        self.was_pressed = count > 0;
        count
    }

    pub(super) fn has_presses(&self) -> bool {
        self.queued.iter().any(|&queued| queued > 0)
    }

    /// One tick's input: the held values, and one press from each queue that has any.
    pub(super) fn take(&mut self, tick: u64, out: &mut [u8]) {
        let (row, row_tick) = self.latch.release().unwrap_or((&self.row, self.row_tick));
        out.copy_from_slice(row);
        self.game.set_view_lag(out, self.game.view_lag(row).aged(tick.saturating_sub(row_tick)));
        for (leaf, queued) in presses(self.game.input_schema()).zip(&mut self.queued) {
            leaf.write(out, u64::from(*queued > 0));
            *queued = queued.saturating_sub(1);
        }
    }
}
