//! The replay buffer and its clips, as for a kill-cam.

use super::{Role, Session};
use crate::net::SessionError;
use crate::replay::{MAX_REPLAY_BYTES, Replay, ReplayBuffer};
use crate::world::{OnFailure, World};

/// An hour.
const MAX_DURATION_US: u64 = 3_600_000_000;

impl Session {
    /// Keeps the last `duration_us` of the match in memory, for [`clip`](Self::clip), or stops with
    /// 0. It keeps less where that would take over `max_bytes`, but always the last half second. It
    /// is apart from any recording, and stores the whole world twice a second.
    #[doc(alias("kill-cam", "instant replay"))]
    pub fn set_replay_buffer(
        &mut self,
        duration_us: u64,
        max_bytes: u64,
    ) -> Result<(), SessionError> {
        if duration_us == 0 {
            self.observers.listeners.buffer = None;
            return Ok(());
        }
        let world = self.verified();
        for (name, value, min, max) in [
            ("duration_us", duration_us, 0, MAX_DURATION_US),
            ("max_bytes", max_bytes, ReplayBuffer::least_bytes(world), MAX_REPLAY_BYTES / 2),
        ] {
            if !(min..=max).contains(&value) {
                return Err(SessionError::OutOfRange { name, value, min, max });
            }
        }
        let earlier = self.observers.listeners.buffer.take();
        let world = self.verified();
        let mut buffer = earlier.unwrap_or_else(|| ReplayBuffer::new(world.game()));
        buffer.set_limits(world.game(), self.endpoint.rate.ticks_in(duration_us), max_bytes);
        // A client's tick 0 may be a placeholder for the world that is to come.
        if buffer.first_tick().is_none()
            && (world.tick() > 0 || !matches!(self.role, Role::Client(_)))
        {
            buffer.handle_jump(world);
        }
        self.observers.listeners.buffer = Some(buffer);
        Ok(())
    }

    /// Cuts the ticks from `from_tick` to `to_tick` out of the
    /// [replay buffer](Self::set_replay_buffer), as far as it has them. Play the clip with
    /// [`playback`](Self::playback), or save it with [`Replay::to_bytes`].
    ///
    /// On a client it reaches to the predicted tick, so it holds every event that the game has heard
    /// of. Ticks past the verified one are as they were predicted.
    #[doc(alias("kill-cam", "highlight"))]
    pub fn clip(&self, from_tick: u64, to_tick: u64) -> Result<Replay, SessionError> {
        let buffer =
            self.observers.listeners.buffer.as_ref().ok_or(SessionError::NoReplayBuffer)?;
        let first = buffer.first_tick().ok_or(SessionError::NoReplayBuffer)?;
        let last = to_tick.min(self.predicted().tick());
        if to_tick < first {
            return Err(SessionError::OutOfRange {
                name: "to_tick",
                value: to_tick,
                min: first,
                max: self.predicted().tick(),
            });
        }
        if from_tick > last {
            return Err(SessionError::OutOfRange {
                name: "from_tick",
                value: from_tick,
                min: 0,
                max: last,
            });
        }
        let verified = self.verified();
        let mut clip = buffer.cut(verified, from_tick, last);
        if let Some(client) = self.role.as_client().filter(|_| last > verified.tick()) {
            let mut world = World::from_snapshot(verified);
            for tick in verified.tick() + 1..=last {
                let input = client.worlds.predicted_input(tick);
                world.step_with(input, OnFailure::Skip)?;
                clip.push(input, &world);
            }
            return Ok(clip.finish(&world)?);
        }
        Ok(clip.finish(verified)?)
    }
}
