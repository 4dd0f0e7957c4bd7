//! Following a player through a playback, to see what they saw.

use super::{Role, Session};
use crate::FileError;
use crate::net::SessionError;
use crate::replay::{Lookahead, ReplayPlayer};
use crate::world::{Input, PlayerId, TickInput};

pub(super) struct Follower {
    pub(super) player: PlayerId,
    ahead: Lookahead,
}

impl Follower {
    pub(super) fn new(player: PlayerId, replay: &ReplayPlayer) -> Self {
        Self { player, ahead: Lookahead::new(replay) }
    }

    /// Finds the input that the player made while they saw the playback's present.
    pub(super) fn update(&mut self, replay: &ReplayPlayer) -> Result<(), FileError> {
        while self.ahead.tick < replay.world.tick() && self.ahead.advance(replay)? {}
        Ok(())
    }
}

impl Session {
    /// In playback, shows the match as `player` saw it, or stops with [`PlayerId::NONE`]. The view
    /// calls their objects owned. In a game that rewinds, it draws the others as far in the past as
    /// their own view did, so a shot that hit is seen to hit. The next update reports a reset.
    #[doc(alias("kill-cam", "spectate", "first person"))]
    pub fn follow(&mut self, player: PlayerId) -> Result<(), SessionError> {
        if player.seat().is_none() && !player.is_none() {
            return Err(SessionError::UnknownPlayer(player));
        }
        self.playback_mut()?.follow(player);
        Ok(())
    }

    /// The followed player's value of one INPUT type, as they made it while they saw what the last
    /// update drew. Aim the camera by it, as the live game does: an aim in STATE is a tick or two
    /// later.
    pub fn followed_input<I: Input>(&self) -> Result<I, SessionError> {
        self.followed_inputs().map(|(player, inputs)| inputs.get(player))
    }

    /// The followed player, and the whole tick that has that input.
    pub fn followed_inputs(&self) -> Result<(PlayerId, &TickInput), SessionError> {
        let Role::Playback(playback) = &self.role else { return Err(SessionError::NotPlayback) };
        let follower = playback.follower.as_ref().ok_or(SessionError::NotFollowing)?;
        Ok((follower.player, &follower.ahead.input))
    }
}
