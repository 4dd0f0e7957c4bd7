//! `--rollback`: after each tick, goes back and simulates forward again.

use super::game::{Run, Saved};
use crate::error::{Error, Result};

/// One saved state that trails the run, so any distance takes the same memory.
pub(super) struct Rollback {
    ticks: u32,
    past: Saved,
}

impl Rollback {
    /// Starts at the spawn.
    pub(super) fn new(run: &Run, ticks: u32) -> Self {
        Self { ticks, past: run.save() }
    }

    /// Fails unless the run arrives at the state that it left.
    pub(super) fn replay(&mut self, run: &mut Run) -> Result<()> {
        let (now, first) = (run.tick(), run.hash());
        run.restore(&self.past);
        while run.tick() < now {
            run.step()?;
            if now - run.tick() == self.ticks - 1 {
                self.past = run.save();
            }
        }
        if run.hash() != first {
            return Err(Error::check_failed(format_args!("tick {now} changed in a rollback")));
        }
        Ok(())
    }
}
