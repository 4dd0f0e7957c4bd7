//! A session that takes its sealed ticks from a replay.

use alloc::{boxed::Box, string::ToString};

use super::following::Follower;
use super::{Role, Session};
use crate::math::Fx;
use crate::net::{Cause, Desync, Disconnect, Endpoint, Hooks, Notice, Phase, SessionError};
use crate::replay::{Gap, Mismatch, Progress, Replay, ReplayError, ReplayPlayer};
use crate::world::{Game, OnFailure, PlayerId, TickTime};

const MAX_SPEED_PERCENT: u32 = 100_000;
/// A tick, in the units that microseconds x ticks a second x percent come to.
const TICK: u128 = 100 * 1_000_000;

pub(super) struct Playback {
    pub(super) player: ReplayPlayer,
    pub(super) follower: Option<Follower>,
    speed_percent: u32,
    /// How far the clock is past the world's tick.
    lead: u128,
    /// Whether the world has been moved since the observers last saw it.
    has_moved: bool,
    close_reason: Option<Disconnect>,
}

impl Playback {
    pub(super) fn new(game: &Game, replay: &Replay) -> Result<Box<Self>, SessionError> {
        let mut player = ReplayPlayer::new(game, replay)?;
        if let Some(tick) = replay.start_tick() {
            player.seek(tick)?;
        }
        Ok(Box::new(Self {
            player,
            follower: None,
            speed_percent: 100,
            lead: 0,
            has_moved: true,
            close_reason: None,
        }))
    }

    pub(super) fn phase(&self) -> Phase {
        match self.close_reason {
            Some(_) => Phase::Closed,
            None if self.player.is_at_end() => Phase::Ended,
            None => Phase::Running,
        }
    }

    pub(super) fn close_reason(&self) -> Option<&Disconnect> {
        self.close_reason.as_ref()
    }

    pub(super) fn close(&mut self) {
        self.close_reason = Some(Cause::Left.into());
    }

    pub(super) fn follow(&mut self, player: PlayerId) {
        self.follower = (!player.is_none()).then(|| Follower::new(player, &self.player));
        self.has_moved = true;
    }

    fn followed(&self) -> PlayerId {
        self.follower.as_ref().map_or(PlayerId::NONE, |follower| follower.player)
    }

    /// How much of the match's time passes in `duration_us`.
    pub(super) fn scale_us(&self, duration_us: u64) -> u64 {
        duration_us.saturating_mul(self.speed_percent.into()) / 100
    }

    pub(super) fn fraction(&self) -> Fx {
        match self.phase() {
            Phase::Running => Fx::from_ratio(self.lead.min(TICK) as i32, TICK as i32),
            _ => Fx::ONE,
        }
    }

    pub(super) fn update(
        &mut self,
        endpoint: &mut Endpoint,
        hooks: &mut Hooks,
    ) -> Result<(), SessionError> {
        if self.close_reason.is_some() {
            return Ok(());
        }
        if core::mem::take(&mut self.has_moved) {
            self.restart_observers(hooks)?;
        }
        // As on an authority, time that one update cannot simulate is let go.
        let elapsed_us = endpoint.since_update_us().min(endpoint.settings.max_catch_up_us);
        let speed = self.player.world.game().tick_rate() * self.speed_percent;
        let passed = u128::from(elapsed_us) * u128::from(speed);
        if let Some(follower) = self.follower.as_mut().filter(|_| self.player.is_at_end()) {
            // The bound keeps the ticks within an `Fx`. Later updates make up the rest.
            follower.run_past_end(Fx::from_raw(((passed.min(128 * TICK) << 32) / TICK) as i64));
        }
        self.lead += passed;
        let limit = self.player.world.tick() + (self.lead / TICK) as u64;
        self.lead %= TICK;
        self.play_until(limit, endpoint, hooks)?;
        let now = TickTime { tick: self.player.world.tick(), fraction: self.fraction() };
        if let Some(follower) = &mut self.follower {
            follower.update(&self.player, now).map_err(ReplayError::from)?;
        }
        Ok(())
    }

    /// A followed player saw the others in the past, so the view is first given those ticks, without
    /// their events. The others would otherwise stand still until its clock had caught up.
    fn restart_observers(&mut self, hooks: &mut Hooks) -> Result<(), ReplayError> {
        let tick = self.player.world.tick();
        let lead_in = self.player.world.game().max_rewind_ticks();
        if self.follower.is_none() || lead_in == 0 {
            hooks.observer.reset(&self.player.world);
            return Ok(());
        }
        let past = &mut self.player;
        past.seek(tick.saturating_sub(lead_in))?;
        hooks.observer.reset(&past.world);
        while let Some(progress) = past.advance(tick, OnFailure::Skip, hooks.observer.probe())? {
            match progress {
                Progress::Stepped => hooks.observer.verified(&past.world, true),
                Progress::Repaired(_) | Progress::Jumped => hooks.observer.reset(&past.world),
            }
        }
        Ok(())
    }

    fn play_until(
        &mut self,
        limit: u64,
        endpoint: &mut Endpoint,
        hooks: &mut Hooks,
    ) -> Result<(), SessionError> {
        loop {
            let tick = self.player.world.tick();
            let progress =
                self.player.advance(limit, endpoint.settings.on_failure(), hooks.observer.probe());
            if let Err(ReplayError::Tick(error)) = &progress {
                self.close_reason = Some(Disconnect::new(Cause::Failed, error.to_string()));
            }
            let progress = progress?;
            self.report_mismatch(endpoint);
            let ReplayPlayer { world, input, .. } = &self.player;
            match progress {
                None => return Ok(()),
                Some(Progress::Stepped) => {
                    hooks.observer.verified(world, false);
                    hooks.observer.sealed(input, world);
                    hooks.game.on_verified_tick(input, world);
                }
                Some(Progress::Repaired(wrong)) => hooks.observer.repaired(&wrong, world),
                Some(Progress::Jumped) => {
                    hooks.observer.loaded(world);
                    let gaps = &self.player.replay().info().gaps;
                    if let Ok(index) = gaps.binary_search_by_key(&tick, |gap| gap.from_tick) {
                        report_gap(gaps[index], endpoint);
                    }
                }
            }
        }
    }

    /// Reports a desync, unless the replay is of another revision, which is expected to differ and
    /// has been announced already.
    fn report_mismatch(&mut self, endpoint: &mut Endpoint) {
        if let Some(Mismatch { tick, difference }) = self.player.poll_mismatch()
            && !self.player.replay().info().is_of_other_revision()
        {
            endpoint.stats.desyncs += 1;
            let difference = difference.map(|(_, difference)| difference);
            endpoint.notify(Notice::Desync(Desync { tick, difference }));
        }
    }
}

fn report_gap(Gap { from_tick, to_tick }: Gap, endpoint: &mut Endpoint) {
    endpoint.notify(Notice::ReplayGap { from_tick, to_tick });
}

impl Session {
    pub(super) fn playback_mut(&mut self) -> Result<&mut Playback, SessionError> {
        match &mut self.role {
            Role::Playback(playback) if playback.close_reason.is_some() => Err(SessionError::Over),
            Role::Playback(playback) => Ok(playback),
            _ => Err(SessionError::NotPlayback),
        }
    }

    /// In playback, goes to `tick` at once, or to the last before it that the replay holds, or else
    /// to its first. The ticks on the way raise no events and report no failures, and the next
    /// update reports a reset.
    ///
    /// If damage has cost that tick, it goes to the next keyframe, with a [`Notice::ReplayGap`].
    pub fn seek(&mut self, tick: u64) -> Result<(), SessionError> {
        let playback = self.playback_mut()?;
        let gap = playback.player.replay().info().gap_at(tick);
        let outcome = playback.player.seek(gap.map_or(tick, |gap| gap.to_tick));
        playback.lead = 0;
        playback.follow(playback.followed());
        gap.into_iter().for_each(|gap| report_gap(gap, &mut self.endpoint));
        self.observers.listeners.handle_jump(self.role.predicted());
        Ok(outcome?)
    }

    /// In playback, sets the speed: 100 is as recorded, 0 pauses, and 100,000 is the most.
    pub fn set_playback_speed(&mut self, percent: u32) -> Result<(), SessionError> {
        let playback = self.playback_mut()?;
        if percent > MAX_SPEED_PERCENT {
            let (value, max) = (percent.into(), MAX_SPEED_PERCENT.into());
            return Err(SessionError::OutOfRange { name: "percent", value, min: 0, max });
        }
        playback.speed_percent = percent;
        Ok(())
    }
}
