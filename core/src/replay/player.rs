//! Replay playback: simulates the recorded input, checks each hash, and corrects the world at each
//! keyframe.

use alloc::boxed::Box;

use super::cursor::{Cursor, Entry};
use super::digest::Digest;
use super::reader::Keyframe;
use super::{MAX_REPLAY_BYTES, Mismatch, Replay, ReplayError};
use crate::profile::Probe;
use crate::world::{Checksum, Game, OnFailure, RecordedGame, Snapshot, TickInput, World};

pub(crate) struct ReplayPlayer {
    pub world: World,
    /// What the last tick was stepped with.
    pub input: TickInput,
    pub(super) recorded: RecordedGame,
    cursor: Cursor,
    checksum: Checksum,
    /// The first tick whose hash differed since the world was last known to be right.
    diverged_at: Option<u64>,
    /// The mismatch that has yet to be polled.
    mismatch: Option<Mismatch>,
}

/// What one call of [`ReplayPlayer::advance`] did.
pub(crate) enum Progress {
    /// The world stepped `input`.
    Stepped,
    /// A keyframe of the same tick took the place of this state.
    Repaired(Box<Snapshot>),
    /// The world went on to a later keyframe.
    Jumped,
}

impl ReplayPlayer {
    pub(crate) fn new(game: &Game, replay: &Replay) -> Result<Self, ReplayError> {
        let recorded = replay.recorded_game(game)?;
        let first = replay.0.parts[0].as_keyframe().ok_or(ReplayError::Empty)?;
        let mut cursor = Cursor::new(replay);
        cursor.go_to(1);
        Ok(Self {
            world: World::from_snapshot(&load(replay, first, &recorded, None)?),
            input: TickInput::new(&recorded.game),
            recorded,
            cursor,
            checksum: Checksum::default(),
            diverged_at: None,
            mismatch: None,
        })
    }

    pub(crate) fn replay(&self) -> &Replay {
        &self.cursor.replay
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.cursor.entry().is_none()
    }

    /// Gives each run of wrong hashes once: at the next keyframe, which can name a field, or at the
    /// end. Poll after each [`advance`](Self::advance).
    pub(crate) fn poll_mismatch(&mut self) -> Option<Mismatch> {
        let is_at_end = self.is_at_end();
        self.mismatch.take().or_else(|| {
            Some(Mismatch { tick: self.diverged_at.take_if(|_| is_at_end)?, difference: None })
        })
    }

    /// Plays the next tick or keyframe. The tick goes up only while it is under `limit`, though a
    /// jump may then pass that. A failure changes nothing.
    pub(crate) fn advance(
        &mut self,
        limit: u64,
        on_failure: OnFailure,
        mut probe: Probe<'_>,
    ) -> Result<Option<Progress>, ReplayError> {
        while let Some(entry) = self.cursor.entry() {
            if entry.tick > self.world.tick() && self.world.tick() >= limit {
                break;
            }
            let progress = self.pass(entry, on_failure, probe.reborrow())?;
            if progress.is_some() {
                return Ok(progress);
            }
        }
        Ok(None)
    }

    fn pass(
        &mut self,
        entry: Entry,
        on_failure: OnFailure,
        probe: Probe<'_>,
    ) -> Result<Option<Progress>, ReplayError> {
        match entry.is_keyframe {
            true => self.pass_keyframe(self.cursor.part_index),
            false => self.step(entry.digest, on_failure, probe).map(Some),
        }
    }

    fn step(
        &mut self,
        digest: Digest,
        on_failure: OnFailure,
        probe: Probe<'_>,
    ) -> Result<Progress, ReplayError> {
        if let Some(sealed) = self.cursor.sealed()? {
            sealed.fill(&self.recorded, &mut self.input);
        }
        self.world.step_probed(&self.input, on_failure, probe)?;
        self.cursor.advance()?;
        if self.diverged_at.is_none()
            && !self.recorded.is_converted
            && !digest.is_of(&self.world, &mut self.checksum)
        {
            self.diverged_at = Some(self.world.tick());
        }
        Ok(Progress::Stepped)
    }

    /// Loads the keyframe at `part_index`, unless the world is that already.
    fn pass_keyframe(&mut self, part_index: usize) -> Result<Option<Progress>, ReplayError> {
        let replay = self.replay().clone();
        let Some(keyframe) = replay.0.parts[part_index].as_keyframe() else { return Ok(None) };
        let is_now = keyframe.tick == self.world.tick();
        let (mut progress, mut difference) = (None, None);
        if let Some(recorded) = self.load_if_different(keyframe)? {
            if is_now && !keyframe.is_jump {
                self.diverged_at.get_or_insert(keyframe.tick);
                difference = self.world.differences(&recorded, 1).pop();
            }
            progress = Some(match is_now {
                true => Progress::Repaired(Box::new(self.world.snapshot().clone())),
                false => Progress::Jumped,
            });
            self.world = World::from_snapshot(&recorded);
        }
        if let Some(tick) = self.diverged_at.take() {
            let difference = difference.map(|difference| (keyframe.tick, difference));
            self.mismatch.get_or_insert(Mismatch { tick, difference });
        }
        self.cursor.go_to(part_index + 1);
        Ok(progress)
    }

    fn load_if_different(&self, keyframe: &Keyframe) -> Result<Option<Snapshot>, ReplayError> {
        let simulated = Some(self.world.snapshot()).filter(|world| world.tick() == keyframe.tick);
        let hash = simulated.map(Snapshot::hash);
        if hash == Some(keyframe.hash) && !self.recorded.is_converted {
            return Ok(None);
        }
        let loaded = load(self.replay(), keyframe, &self.recorded, simulated)?;
        Ok(Some(loaded).filter(|loaded| Some(loaded.hash()) != hash))
    }

    /// Goes to `tick`, or to the last one before it that the replay holds, or else to the first.
    pub(crate) fn seek(&mut self, tick: u64) -> Result<(), ReplayError> {
        let replay = self.replay().clone();
        let tick = tick.max(replay.info().first_tick);
        if let Some((part_index, keyframe)) = replay.keyframes_until(tick).next()
            && (part_index >= self.cursor.part_index || tick < self.world.tick())
        {
            self.world = World::from_snapshot(&load(&replay, keyframe, &self.recorded, None)?);
            self.cursor.go_to(part_index + 1);
            self.diverged_at = None;
        }
        while let Some(entry) = self.cursor.entry().filter(|entry| entry.tick <= tick) {
            self.pass(entry, OnFailure::Skip, Probe::OFF)?;
        }
        Ok(())
    }
}

fn load(
    replay: &Replay,
    keyframe: &Keyframe,
    recorded: &RecordedGame,
    simulated: Option<&Snapshot>,
) -> Result<Snapshot, ReplayError> {
    let limit = match recorded.is_converted {
        true => MAX_REPLAY_BYTES as usize,
        false => recorded.game.max_bare_snapshot_bytes(),
    };
    let snapshot = recorded.load(&replay.0.game, &replay.unpack(keyframe, limit)?, simulated);
    let snapshot = snapshot.map_err(|cause| keyframe.refusal(cause))?;
    // Another revision may hash the same state differently.
    let has_hash = !recorded.is_converted && !replay.info().is_of_other_revision();
    if snapshot.tick() != keyframe.tick || (has_hash && snapshot.hash() != keyframe.hash) {
        return Err(keyframe.block.malformed("a keyframe is not the state that it says").into());
    }
    Ok(snapshot)
}
