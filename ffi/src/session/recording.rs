//! Recording, playback and the sync test
//!
//! Any session can record its verified ticks. It has no file: append what it gives you to one. A
//! file that a crash cuts short lacks about its last second.
//!
//! ```c
//! lks_session_update(session, now_us, &error);
//! while (!lks_session_poll_recording(session, bytes, sizeof bytes, &length, NULL) && length)
//!     fwrite(bytes, 1, length, file);
//! fflush(file);
//! ```

use bytemuck::{Pod, Zeroable};
use lockstride::replay::RecordSettings;

use crate::boundary::calling::LksBool;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Failure, Growable, Out, guard, read_growable, write_bytes, write_default};
use crate::session::handle::{LksSession, lock, status};

/// How a session records.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksRecordSettings {
    /// Set by `lks_record_settings_default`.
    pub size: u32,
    /// Ticks between keyframes; at least 1, and 120 by default. Fewer make a larger
    /// file; more make seeking slower, and a desync's field is named further from its cause.
    pub keyframe_interval_ticks: u32,
    /// The recording ends itself, whole, rather than grow past this. The default is also the most:
    /// 1 GiB.
    pub max_bytes: u64,
    /// Ticks between stored poses of the objects that move, with which `lockstride view` shows smooth
    /// motion without the game's code. The default of 0 stores none, and 3 suits 60 Hz.
    pub pose_interval_ticks: u32,
    /// For later releases.
    pub reserved: u32,
}

// SAFETY: it is `Pod`.
unsafe impl Growable for LksRecordSettings {
    const FIRST_SIZE: usize = 16;

    fn defaults() -> Self {
        let RecordSettings { keyframe_interval_ticks, max_bytes, pose_interval_ticks, .. } =
            RecordSettings::default();
        Self { size: 0, keyframe_interval_ticks, max_bytes, pose_interval_ticks, reserved: 0 }
    }
}

/// A keyframe every 120 ticks, and the highest size limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_record_settings_default(
    settings: *mut LksRecordSettings,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || write_default(settings, size, "settings"))
}

/// Starts to record, from the present tick or from when the world arrives. `settings` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_start_recording(
    session: *mut LksSession,
    settings: *const LksRecordSettings,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let mut core = RecordSettings::default();
        if !settings.is_null() {
            let given = read_growable(settings, "settings")?;
            core.keyframe_interval_ticks = given.keyframe_interval_ticks;
            core.max_bytes = given.max_bytes;
            core.pose_interval_ticks = given.pose_interval_ticks;
        }
        Ok(lock(session)?.start_recording(&core)?)
    })
}

/// Takes the next bytes of the recording, as many as fit. Call it until `length` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_poll_recording(
    session: *mut LksSession,
    bytes: *mut u8,
    capacity: u32,
    length: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (mut session, out) = (lock(session)?, Out::new(length, "length")?);
        if bytes.is_null() {
            return Err(Failure::null("bytes"));
        }
        if capacity == 0 {
            return Err(Failure::invalid("`capacity` is 0"));
        }
        let polled = session.poll_recording(capacity as usize).unwrap_or_default();
        write_bytes(bytes, polled, "bytes")?;
        out.set(polled.len() as u32)
    })
}

/// Ends the recording, if there is one. Poll once more for its last bytes. It also ends by itself:
/// with the match, at its size limit, or when playback goes back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_stop_recording(
    session: *mut LksSession,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || lock(session).map(|mut session| session.stop_recording()))
}

/// Gives whether a recording has started and not ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_is_recording(
    session: *const LksSession,
    is_recording: *mut LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        Out::new(is_recording, "is_recording")?.set(status(session)?.is_recording.into())
    })
}

/// In playback, goes to `tick` at once, or to the last before it that the replay holds, or else to
/// its first. The ticks on the way raise no events, and the next update reports a reset. If
/// damage has cost that tick, it goes to the next keyframe, with an `LKS_NOTICE_REPLAY_GAP`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_seek(
    session: *mut LksSession,
    tick: u64,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.seek(tick)?))
}

/// In playback, sets the speed: 100 is as recorded, 0 pauses, and 100,000 is the most.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_set_playback_speed(
    session: *mut LksSession,
    percent: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.set_playback_speed(percent)?))
}

/// Switches the sync test on, in any mode, or off with 0. Each tick that becomes final is then run
/// again in a fresh world, and again after a rewind by `rewind_ticks`, of at most 120. The first one
/// whose state or events change makes `lks_session_update` return `LKS_SYNC_TEST_FAILED`, and the
/// test switches itself off. It is for development: a tick costs `rewind_ticks` + 2 ticks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_set_sync_test(
    session: *mut LksSession,
    rewind_ticks: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.set_sync_test(rewind_ticks)?))
}
