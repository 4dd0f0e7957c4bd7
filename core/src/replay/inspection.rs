//! What the `lockstride` command does with a replay whose game it lacks.

use alloc::vec::Vec;

use super::cursor::Cursor;
use super::digest::Digest;
use super::poses::{Frame, Motion};
use super::reader::{Keyframe, Part};
use super::{MAX_REPLAY_BYTES, Replay, ReplayError};
use crate::FileError;
use crate::collision::Level;
use crate::file::Content;
use crate::world::inspection::{CodelessGame, StoredState};
use crate::world::{SIMULATION_REVISION, Snapshot};

/// The tick of each keyframe, in order, and each only once.
pub fn keyframe_ticks(replay: &Replay) -> Vec<u64> {
    let keyframes = replay.0.parts.iter().filter_map(Part::as_keyframe);
    let mut ticks: Vec<u64> = keyframes.map(|keyframe| keyframe.tick).collect();
    ticks.dedup();
    ticks
}

/// The last keyframe at or before `tick`, or else the first.
pub fn keyframe_at(replay: &Replay, tick: u64) -> Result<StoredState, ReplayError> {
    replay.stored_state(replay.latest_keyframe(tick)?)
}

/// Checks all that needs no code: that every level, keyframe, tick and pose can be read, and that the
/// levels and the keyframes have the hashes that were recorded for them.
pub fn check_contents(replay: &Replay) -> Result<(), ReplayError> {
    let info = replay.info();
    // A later revision may hash the same state differently.
    let has_known_hashes = info.revision <= SIMULATION_REVISION;
    for (index, &hash) in (0..).zip(&info.levels) {
        match replay.level(index) {
            // The info tells of that already.
            Err(ReplayError::File(FileError::Damaged { .. })) => {}
            level if level.clone()?.hash() == hash || !has_known_hashes => {}
            _ => return Err(ReplayError::WrongLevel(index)),
        }
    }
    replay.codeless_game()?;
    let (mut cursor, mut last) = (Cursor::new(replay), Digest { hash: None, checksum: None });
    while let Some(entry) = cursor.entry() {
        if let Some(keyframe) = replay.0.parts[cursor.part_index].as_keyframe() {
            let state = replay.stored_state(keyframe)?;
            if (has_known_hashes && state.hash() != keyframe.hash)
                || (!keyframe.is_jump && entry.digest.differs_from(last) != Some(false))
            {
                return Err(keyframe
                    .block
                    .malformed("a keyframe does not have its tick's hash")
                    .into());
            }
            replay.frames_until(keyframe, u64::MAX, drop)?;
        }
        last = entry.digest;
        cursor.advance()?;
    }
    Ok(())
}

impl Replay {
    fn latest_keyframe(&self, tick: u64) -> Result<&Keyframe, ReplayError> {
        let latest = self.keyframes_until(tick.max(self.info().first_tick)).next();
        latest.map(|(_, keyframe)| keyframe).ok_or(ReplayError::Empty)
    }

    fn stored_state(&self, keyframe: &Keyframe) -> Result<StoredState, ReplayError> {
        let bytes = self.unpack(keyframe, MAX_REPLAY_BYTES as usize)?;
        let state = StoredState::new(self.0.game.clone(), bytes);
        let state = state.map_err(|cause| keyframe.refusal(cause))?;
        if state.tick() != keyframe.tick {
            return Err(keyframe
                .block
                .malformed("a keyframe is not of the tick that it says")
                .into());
        }
        Ok(state)
    }

    fn codeless_game(&self) -> Result<CodelessGame, ReplayError> {
        let shapes = self.0.shapes.clone().map(|range| Content::new(&self.0.file[range]));
        Ok(CodelessGame::new(&self.0.game, shapes)?)
    }

    /// Visits the keyframe's frames of poses up to `tick`, and returns the one after them.
    fn frames_until(
        &self,
        keyframe: &Keyframe,
        tick: u64,
        mut visit: impl FnMut(Frame),
    ) -> Result<Option<Frame>, FileError> {
        let mut bytes = Vec::new();
        for block in &keyframe.poses {
            block.unpack(&self.0.file, MAX_REPLAY_BYTES as usize, &mut bytes)?;
            let mut content = Content::new(&bytes);
            while content.remaining() > 0 {
                let frame = Frame::read(&mut content);
                match frame.map_err(|_| block.malformed("a frame of poses is cut short"))? {
                    frame if frame.tick > tick => return Ok(Some(frame)),
                    frame => visit(frame),
                }
            }
        }
        Ok(None)
    }
}

/// Shows any tick of a replay without simulating: a keyframe, moved by the poses since.
#[derive(Debug)]
pub struct KeyframePlayer {
    replay: Replay,
    game: CodelessGame,
    /// The index of the level that `game` has.
    level: Option<u32>,
    keyframe: StoredState,
    /// The keyframe, in `game`.
    base: Snapshot,
    world: Snapshot,
}

impl KeyframePlayer {
    /// At the first tick.
    pub fn new(replay: &Replay) -> Result<Self, ReplayError> {
        let (game, keyframe) = (replay.codeless_game()?, keyframe_at(replay, 0)?);
        let tick = keyframe.tick();
        let base = game.load(&keyframe).map_err(|cause| ReplayError::Keyframe { tick, cause })?;
        let (world, replay) = (base.clone(), replay.clone());
        let mut player = Self { replay, game, level: None, keyframe, base, world };
        player.seek(0)?;
        Ok(player)
    }

    /// The keyframe that the world comes from.
    pub fn keyframe(&self) -> &StoredState {
        &self.keyframe
    }

    /// The built-in parts of the objects. Its tick is the keyframe's unless poses lead on from that.
    pub fn world(&self) -> &Snapshot {
        &self.world
    }

    /// Goes to `tick`, or past the gap that has cost it.
    pub fn seek(&mut self, tick: u64) -> Result<(), ReplayError> {
        let replay = self.replay.clone();
        let tick = replay.info().gap_at(tick).map_or(tick, |gap| gap.to_tick);
        let keyframe = replay.latest_keyframe(tick)?;
        let is_new = self.level.is_none() || keyframe.tick != self.keyframe.tick();
        if is_new {
            self.keyframe = replay.stored_state(keyframe)?;
        }
        let mut motion = Motion::new(keyframe.tick, self.keyframe.level());
        let next = replay.frames_until(keyframe, tick, |frame| motion.apply(frame))?;
        let has_other_level = self.level != Some(motion.level);
        if has_other_level {
            self.game.set_level(&match replay.level(motion.level) {
                Err(ReplayError::File(FileError::Damaged { .. })) => Level::empty(),
                level => level?,
            })?;
        }
        if is_new || has_other_level {
            let base = self.game.load(&self.keyframe);
            self.base = base.map_err(|cause| keyframe.refusal(cause))?;
        }
        self.level = Some(motion.level);
        let tick = if next.is_some() { tick.max(keyframe.tick) } else { motion.tick };
        let is_same_level = motion.level == self.keyframe.level();
        self.world = self.base.posed(tick, &motion.at(&self.base, tick, next), is_same_level);
        Ok(())
    }
}
