//! Keeps the aim and the view's time with a press, in a game that rewinds.
//!
//! A press waits for its tick, while later frames or later packets overwrite the held values. The
//! shot would then go where the player aimed next. So the tick that takes a press also takes the
//! row that the press came in.

use crate::world::{AlignedBytes, Scalar, Schema};

pub(super) struct PressLatch {
    row: AlignedBytes,
    /// The tick that the row's view lag counts from, while a row is held.
    tick: Option<u64>,
}

impl PressLatch {
    pub(super) fn new(schema: &Schema) -> Self {
        Self { row: AlignedBytes::zeroed(schema.size()), tick: None }
    }

    pub(super) fn hold(&mut self, row: &[u8], tick: u64) {
        self.row.copy_from_slice(row);
        self.tick = Some(tick);
    }

    /// Gives the held row each held value that differs between `old` and `new`.
    pub(super) fn amend(&mut self, schema: &Schema, [old, new]: [&[u8]; 2]) {
        for leaf in schema.leaves().iter().filter(|leaf| leaf.kind != Scalar::Press) {
            if leaf.read(old) != leaf.read(new) {
                leaf.write(&mut self.row, leaf.read(new));
            }
        }
    }

    /// The held row and its tick, once.
    pub(super) fn release(&mut self) -> Option<(&[u8], u64)> {
        self.tick.take().map(|tick| (&self.row[..], tick))
    }
}
