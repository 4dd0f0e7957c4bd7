//! Following a player through a playback, to see what they saw.

use super::{Role, Session};
use crate::FileError;
use crate::math::Fx;
use crate::net::SessionError;
use crate::replay::{Lookahead, ReplayPlayer};
use crate::view::FollowedView;
use crate::world::{Input, PlayerId, SUBTICKS, TickInput, TickTime, ViewLag};

pub(super) struct Follower {
    pub(super) player: PlayerId,
    ahead: Lookahead,
    /// How long the playback has stood on its last tick. Objects that are drawn late play on to it.
    overrun_ticks: Fx,
}

impl Follower {
    pub(super) fn new(player: PlayerId, replay: &ReplayPlayer) -> Self {
        Self { player, ahead: Lookahead::new(replay), overrun_ticks: Fx::ZERO }
    }

    /// Finds the first input that the player made once their view had reached `now`.
    pub(super) fn update(&mut self, replay: &ReplayPlayer, now: TickTime) -> Result<(), FileError> {
        while (self.ahead.tick < now.tick || self.drawn_time() < now)
            && self.ahead.advance(replay)?
        {}
        Ok(())
    }

    pub(super) fn run_past_end(&mut self, ticks: Fx) {
        self.overrun_ticks = (self.overrun_ticks + ticks).min(self.lags()[1]);
    }

    /// `None` in a game that does not rewind, whose inputs do not say what was drawn.
    pub(super) fn view(&self) -> Option<FollowedView> {
        let [predicted, verified] = self.lags();
        self.ahead.input.game().has_rewind().then(|| FollowedView {
            delay_ticks: (verified - predicted - self.overrun_ticks).max(Fx::ZERO),
            partners: self.view_lag().partners,
        })
    }

    fn view_lag(&self) -> ViewLag {
        self.ahead.input.game().view_lag(self.ahead.input.input(self.player))
    }

    /// Of the predicted and the verified timeline, in ticks, bounded as a rewound query bounds them.
    fn lags(&self) -> [Fx; 2] {
        let most = self.ahead.input.game().max_rewind_subticks();
        self.view_lag().both().map(|lag| Fx::from_ratio(lag.min(most) as i32, SUBTICKS as i32))
    }

    /// When the player's view drew its predicted objects.
    fn drawn_time(&self) -> TickTime {
        TickTime::end_of(self.ahead.tick).plus(-self.lags()[0])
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
