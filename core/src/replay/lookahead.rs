//! Reads a replay's inputs ahead of its playback, without simulating them.

use super::ReplayPlayer;
use super::cursor::Cursor;
use crate::FileError;
use crate::world::TickInput;

pub(crate) struct Lookahead {
    cursor: Cursor,
    /// Neutral until the first advance.
    pub input: TickInput,
    /// The tick that `input` is of, or the keyframe's before the first advance.
    pub tick: u64,
}

impl Lookahead {
    /// Starts at the last keyframe before the player's tick.
    pub(crate) fn new(player: &ReplayPlayer) -> Self {
        let replay = player.replay();
        let before = replay.keyframes_until(player.world.tick().saturating_sub(1)).next();
        let (index, tick) = before.map_or((0, replay.info().first_tick), |(at, it)| (at, it.tick));
        let mut cursor = Cursor::new(replay);
        cursor.go_to(index);
        Self { cursor, input: TickInput::new(player.world.game()), tick }
    }

    /// Reads the next tick. Returns false, and changes nothing, if there is none.
    pub(crate) fn advance(&mut self, player: &ReplayPlayer) -> Result<bool, FileError> {
        while let Some(entry) = self.cursor.entry() {
            let is_tick = (self.cursor.sealed()?)
                .inspect(|sealed| sealed.fill(&player.recorded, &mut self.input))
                .is_some();
            self.cursor.advance()?;
            if is_tick {
                self.tick = entry.tick;
                return Ok(true);
            }
        }
        Ok(false)
    }
}
