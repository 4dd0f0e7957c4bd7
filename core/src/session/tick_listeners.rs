//! The recorder, the replay buffer and the sync test, which listen to a session's final ticks, and
//! the calls that switch them on and off.

use alloc::boxed::Box;

use super::{Role, Session};
use crate::net::{Authority, Endpoint, Notice, Phase, SessionError};
use crate::replay::{
    MAX_REPLAY_BYTES, RecordSettings, Recorder, ReplayBuffer, SyncFailure, SyncTest,
};
use crate::world::{Snapshot, TickInput, World};

/// Two seconds at 60 Hz, which is the most that a client predicts.
const MAX_SYNC_TEST_TICKS: u32 = 120;

#[derive(Default)]
pub(super) struct TickListeners {
    recorder: Option<Recorder>,
    pub(super) buffer: Option<ReplayBuffer>,
    sync_test: Option<Box<SyncTest>>,
    sync_failure: Option<Box<SyncFailure>>,
}

impl TickListeners {
    pub(super) fn handle_tick(&mut self, input: &TickInput, world: &World) {
        if let Some(recorder) = &mut self.recorder {
            recorder.handle_tick(input, world);
        }
        if let Some(buffer) = &mut self.buffer {
            buffer.handle_tick(input, world);
        }
        if let Some(Err(failure)) = self.sync_test.as_mut().map(|test| test.check(input, world)) {
            // The same fault would be found again on every tick, so the test switches itself off.
            (self.sync_test, self.sync_failure) = (None, Some(failure));
        }
    }

    pub(super) fn handle_jump(&mut self, world: &Snapshot) {
        if let Some(recorder) = &mut self.recorder {
            recorder.handle_jump(world);
        }
        if let Some(buffer) = &mut self.buffer {
            buffer.handle_jump(world);
        }
        if let Some(test) = &mut self.sync_test {
            test.handle_jump(world);
        }
    }

    pub(super) fn handle_repair(&mut self, wrong: &Snapshot, right: &Snapshot) {
        if let Some(recorder) = &mut self.recorder {
            recorder.handle_repair(wrong, right);
        }
        if let Some(buffer) = &mut self.buffer {
            buffer.handle_jump(right);
        }
        if let Some(test) = &mut self.sync_test {
            test.handle_jump(right);
        }
    }

    pub(super) fn report_full_recording(&mut self, endpoint: &mut Endpoint) {
        if self.recorder.as_mut().is_some_and(|recorder| core::mem::take(&mut recorder.has_filled))
        {
            endpoint.notify(Notice::RecordingFull);
        }
    }

    pub(super) fn poll_sync_failure(&mut self) -> Result<(), SessionError> {
        self.sync_failure.take().map_or(Ok(()), |failure| Err(SessionError::SyncTest(failure)))
    }
}

impl Session {
    /// Switches the sync test on, in any mode, or off with 0. Each tick that becomes final is then
    /// run again in a fresh world, and again after a rewind by `rewind_ticks`, of at most 120. The
    /// first one whose state or events change makes [`update`](Self::update) return
    /// [`SessionError::SyncTest`], and the test switches itself off.
    ///
    /// It is for development: a tick costs `rewind_ticks` + 2 ticks, and allocates. 8 is enough
    /// for most faults.
    pub fn set_sync_test(&mut self, rewind_ticks: u32) -> Result<(), SessionError> {
        if rewind_ticks > MAX_SYNC_TEST_TICKS {
            let (value, max) = (rewind_ticks.into(), MAX_SYNC_TEST_TICKS.into());
            return Err(SessionError::OutOfRange { name: "rewind_ticks", value, min: 0, max });
        }
        let test = || Box::new(SyncTest::new(self.verified(), rewind_ticks as usize));
        self.observers.listeners.sync_test = (rewind_ticks > 0).then(test);
        Ok(())
    }

    /// Starts to record the verified ticks, from the present one or from when the world arrives.
    /// Write out what [`poll_recording`](Self::poll_recording) gives.
    pub fn start_recording(&mut self, settings: &RecordSettings) -> Result<(), SessionError> {
        self.check_playing()?;
        let earlier = self.observers.listeners.recorder.as_ref();
        if earlier.is_some_and(|earlier| !earlier.is_finished() || !earlier.is_drained()) {
            return Err(SessionError::AlreadyRecording);
        }
        if settings.keyframe_interval_ticks == 0 {
            let (name, max) = ("keyframe_interval_ticks", u32::MAX.into());
            return Err(SessionError::OutOfRange { name, value: 0, min: 1, max });
        }
        let world = self.verified();
        let mut recorder = Recorder::new(world.game(), settings);
        // A client's tick 0 may be a placeholder for the world that is to come, so it is not
        // recorded.
        if world.tick() > 0 || !matches!(self.role, Role::Client(_)) {
            recorder.handle_jump(world);
        }
        let (value, min, max) = (settings.max_bytes, recorder.least_bytes(), MAX_REPLAY_BYTES);
        if !(min..=max).contains(&value) {
            return Err(SessionError::OutOfRange { name: "max_bytes", value, min, max });
        }
        self.observers.listeners.recorder = Some(recorder);
        Ok(())
    }

    /// The next bytes of the recording, at most `max_bytes` of them. Call it until it gives `None`,
    /// after each update, and append them to a file. They come at least once a second of play.
    pub fn poll_recording(&mut self, max_bytes: usize) -> Option<&[u8]> {
        if !self.is_recording() {
            self.stop_recording();
        }
        self.observers.listeners.recorder.as_mut()?.poll(max_bytes)
    }

    /// Ends the recording, if there is one. Poll once more for its last bytes. It also ends by
    /// itself: with the match, at its size limit with a [`Notice::RecordingFull`], or when playback
    /// goes back.
    pub fn stop_recording(&mut self) {
        if let Some(mut recorder) = self.observers.listeners.recorder.take() {
            recorder.finish(self.verified());
            self.observers.listeners.recorder = Some(recorder);
        }
    }

    /// Whether a recording has started and not ended.
    pub fn is_recording(&self) -> bool {
        let recorder = self.observers.listeners.recorder.as_ref();
        let has_ticks_to_come =
            !matches!(self.phase(), Phase::Ending | Phase::Ended | Phase::Closed)
                || self.role.as_authority().is_some_and(Authority::has_ticks_to_come);
        recorder.is_some_and(|recorder| !recorder.is_finished()) && has_ticks_to_come
    }
}
