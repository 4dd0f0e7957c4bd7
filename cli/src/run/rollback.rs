//! `--rollback`: after each tick, goes back and simulates forward again.

use lockstride::world::Snapshot;

use super::Run;
use crate::error::{Error, Result};

/// One snapshot trails the run, so any distance takes the same memory.
pub(super) struct Rollback {
    ticks: u64,
    /// From `ticks` ago, or the spawn while the run is shorter than that.
    past: Snapshot,
    /// The latest tick as it first came out.
    first: Snapshot,
}

impl Rollback {
    /// For a run that is at its spawn. `ticks` is at least 1.
    pub(super) fn new(run: &Run, ticks: u32) -> Self {
        let spawn = run.world.snapshot();
        Self { ticks: ticks.into(), past: spawn.clone(), first: spawn.clone() }
    }

    /// Fails unless the run comes back to the state that it left.
    pub(super) fn replay(&mut self, run: &mut Run) -> Result<()> {
        let now = run.tick();
        run.world.save(&mut self.first);
        run.world.restore(&self.past).map_err(Error::check_failed)?;
        while run.tick() < now {
            run.step()?;
            if run.tick() + self.ticks == now + 1 {
                run.world.save(&mut self.past);
            }
        }
        if run.world.hash() == self.first.hash() {
            return Ok(());
        }
        let differences = self.first.differences(&run.world, 5);
        let lines: String = differences.iter().map(|each| format!("\n  {each}")).collect();
        Err(Error::check_failed(format_args!(
            "after {now} ticks, the first run (here) and the rollback (there) differ:{lines}"
        )))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::scene::Scene;

    fn falling() -> Scene {
        Scene::parse(Path::new("scene"), "ticks = 9\n[[character]]\nposition = [0, 0, 0]").unwrap()
    }

    #[test]
    fn each_replay_starts_the_asked_distance_back() {
        let scene = falling();
        for distance in [1, 3, u32::MAX] {
            let mut run = Run::new(&scene).unwrap();
            let mut rollback = Rollback::new(&run, distance);
            for _ in 0..scene.ticks {
                run.step().unwrap();
                assert_eq!(rollback.past.tick(), run.tick().saturating_sub(distance.into()));
                rollback.replay(&mut run).unwrap();
            }
            assert_eq!(run.tick(), 9);
        }
    }

    #[test]
    fn a_replay_that_differs_fails_and_names_the_field() {
        let scene = falling();
        let mut run = Run::new(&scene).unwrap();
        let mut rollback = Rollback::new(&run, 1);
        let id = rollback.past.objects().next().unwrap();
        assert!(lockstride::__private::flip_bit(&mut rollback.past, id, "Script.crouch"));
        run.step().unwrap();
        let error = rollback.replay(&mut run).unwrap_err();
        assert!(error.to_string().contains("Script.crouch"), "{error}");
        assert_eq!(error.exit_code(), 1.into());
    }
}
