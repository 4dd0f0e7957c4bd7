//! Keeps the aim and the view's time with a press, in a game that rewinds.
//!
//! A press waits for its tick, while later frames or later packets overwrite the held values. The
//! shot would then go where the player aimed next. So the tick that takes a press also takes the
//! row that the press came in.

use alloc::vec::Vec;

use crate::world::{AlignedBytes, Game, Scalar, Schema};

/// How many of a field's waiting presses keep their rows. Each delays the newest held values by a
/// tick.
const DEPTH: usize = 4;

struct HeldRow {
    row: AlignedBytes,
    /// The tick that the row's view lag counts from, while a row is held.
    tick: Option<u64>,
}

pub(super) struct PressLatch {
    /// For the next tick and those after it. Empty in a game that does not rewind.
    rows: Vec<HeldRow>,
}

impl PressLatch {
    pub(super) fn new(game: &Game) -> Self {
        let empty =
            |_| HeldRow { row: AlignedBytes::zeroed(game.input_schema().size()), tick: None };
        Self { rows: (0..if game.has_rewind() { DEPTH } else { 0 }).map(empty).collect() }
    }

    /// Holds the row of a press that has `ahead` others before it.
    pub(super) fn hold(&mut self, ahead: usize, row: &[u8], tick: u64) {
        if let Some(held) = self.rows.get_mut(ahead) {
            held.row.copy_from_slice(row);
            held.tick = Some(tick);
        }
    }

    /// Gives the next tick's row each held value that differs between `old` and `new`.
    pub(super) fn amend(&mut self, schema: &Schema, [old, new]: [&[u8]; 2]) {
        let Some(next) = self.rows.first_mut() else { return };
        for leaf in schema.leaves().iter().filter(|leaf| leaf.kind != Scalar::Press) {
            if leaf.read(old) != leaf.read(new) {
                leaf.write(&mut next.row, leaf.read(new));
            }
        }
    }

    /// Lets the next tick take the newest row after all.
    pub(super) fn cancel(&mut self) {
        if let Some(next) = self.rows.first_mut() {
            next.tick = None;
        }
    }

    /// Moves on by a tick, and gives that tick's row and the tick that its lag counts from.
    pub(super) fn release(&mut self) -> Option<(&[u8], u64)> {
        if !self.rows.is_empty() {
            self.rows.rotate_left(1);
        }
        let held = self.rows.last_mut()?;
        held.tick.take().map(|tick| (&held.row[..], tick))
    }
}
