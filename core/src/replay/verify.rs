//! Simulates a whole replay again, as fast as it goes.

use alloc::{string::String, vec::Vec};
use core::fmt;

use super::{Gap, Progress, Replay, ReplayError, ReplayPlayer};
use crate::profile::Probe;
use crate::world::{Difference, Failure, Game, GameManifest, OnFailure, RecordedGame};

/// How many changed fields a report lists.
const MAX_CHANGES: usize = 32;

/// The verification report of a replay.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "verification report")]
pub struct Verdict {
    /// The tick that the replay ended on.
    pub last_tick: u64,
    /// The world's hash there.
    pub hash: u64,
    /// `None` if every stored hash was reproduced.
    pub first_mismatch: Option<Mismatch>,
    /// Whether the game's schemas have changed since the recording. The stored hashes are then of
    /// other fields, so the recorded fields were compared at each keyframe instead.
    pub is_converted: bool,
    /// The first callback that failed, and how many did in all. Those that failed in the match too
    /// cause no mismatch.
    pub failures: Option<Failure>,
    /// What differs between the game "here" and the one that recorded "there", in words, and may
    /// explain a mismatch: revision, build id, schemas, and prefabs' colliders.
    pub setup: Vec<String>,
    /// The ticks that could not be checked, since damage has cost them.
    pub gaps: Vec<Gap>,
}

/// A place where simulating a replay does not give what was recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The first tick whose hash differs.
    pub tick: u64,
    /// The tick of the next keyframe, and the first field that differs there: `ours` is simulated
    /// and `theirs` recorded. `None` if the two agree again by then, or there is no keyframe.
    pub difference: Option<(u64, Difference)>,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the simulation parts from the recording at tick {}", self.tick)?;
        match &self.difference {
            Some((tick, difference)) => write!(formatter, "; at tick {tick}, {difference}"),
            None => Ok(()),
        }
    }
}

/// One line: that every hash matches, or where they part and what may be the cause; then any
/// failures.
impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.first_mismatch {
            None if self.is_converted => formatter.write_str("every keyframe matches, by name")?,
            None => formatter.write_str("every hash matches")?,
            Some(mismatch) => {
                write!(formatter, "{mismatch}")?;
                self.setup.iter().try_for_each(|line| write!(formatter, "; {line}"))?;
            }
        }
        if let [first, more @ ..] = &self.gaps[..] {
            write!(formatter, "; {first}")?;
            if !more.is_empty() {
                write!(formatter, ", and in {} more places", more.len())?;
            }
        }
        self.failures.iter().try_for_each(|failures| write!(formatter, "; {failures}"))
    }
}

impl Replay {
    /// Simulates every tick with `game`'s code and the recorded levels and CONFIG, and compares
    /// every hash. After a mismatch it goes on from the next keyframe.
    pub fn verify(&self, game: &Game) -> Result<Verdict, ReplayError> {
        let mut player = ReplayPlayer::new(game, self)?;
        let (mut first_mismatch, mut failures) = (None, None);
        loop {
            let progress = player.advance(u64::MAX, OnFailure::Skip, Probe::OFF)?;
            if let Some(Progress::Stepped) = progress {
                for fault in player.world.faults() {
                    let first = || Failure { error: fault.describe(player.world.game()), count: 0 };
                    failures.get_or_insert_with(first).count += fault.count;
                }
            }
            first_mismatch = first_mismatch.or(player.poll_mismatch());
            if progress.is_none() {
                let (last_tick, hash) = (player.world.tick(), player.world.hash());
                let RecordedGame { game, is_converted, changes, .. } = player.recorded;
                let mut setup = GameManifest::of(&game).differences(&self.0.game, 1);
                setup.extend(changes.into_iter().take(MAX_CHANGES));
                return Ok(Verdict {
                    last_tick,
                    hash,
                    first_mismatch,
                    is_converted,
                    failures,
                    setup,
                    gaps: self.info().gaps.clone(),
                });
            }
        }
    }
}
