//! Clips and the kill-cam
//!
//! A session can keep its last seconds in memory. A clip of them is a replay, which a second session
//! plays at once while the match goes on. Neither copies the level.
//!
//! ```c
//! lks_session_set_replay_buffer(session, 5000000, 32 << 20, &error);
//! // On hearing of a death:
//! lks_session_clip(session, death_tick > 180 ? death_tick - 180 : 0, death_tick, &clip, &error);
//! def.mode = LKS_MODE_PLAYBACK, def.replay = clip;
//! lks_session_new(&def, &kill_cam, &error);
//! lks_session_follow(kill_cam, killer, &error);
//! ```

use std::ffi::c_void;

use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Failure, Out, guard, write_bytes};
use crate::replay::file::LksReplay;
use crate::session::handle::{LksSession, lock};
use crate::world::ids::{LksInputId, LksPlayerId, input_id, no_input_type, player_or_none};

/// Keeps the last `duration_us` of the match in memory, or stops with 0. It keeps less where that
/// would take over `max_bytes`, but always the last half second. It costs a hash on each tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_set_replay_buffer(
    session: *mut LksSession,
    duration_us: u64,
    max_bytes: u64,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.set_replay_buffer(duration_us, max_bytes)?))
}

/// Cuts the ticks from `from_tick` to `to_tick` out of the replay buffer, as far as it has them. On a
/// client it reaches to the predicted tick, so it holds every event that the game has heard of. Free
/// it with `lks_replay_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_clip(
    session: *const LksSession,
    from_tick: u64,
    to_tick: u64,
    clip: *mut *mut LksReplay,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let out = Out::new(clip, "clip")?;
        out.set_new(LksReplay(lock(session)?.clip(from_tick, to_tick)?))
    })
}

/// In playback, shows the match as `player` saw it, or stops with 0. The view calls their objects
/// owned, and draws the others as far in the past as their own view did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_follow(
    session: *mut LksSession,
    player: LksPlayerId,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.follow(player_or_none(player)?)?))
}

/// Gives the followed player's value of one INPUT type, as they made it while they saw what the last
/// update drew. Aim the camera by it. `size` is the struct's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_followed_input(
    session: *const LksSession,
    kind: LksInputId,
    input: *mut c_void,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let session = lock(session)?;
        let types = session.verified().game().input_types();
        let range = types.get(input_id(kind).index()).ok_or_else(|| no_input_type(kind))?.range();
        if range.len() != size as usize {
            return Err(Failure::invalid(format_args!(
                "`size` is {size}, and the struct's is {}",
                range.len()
            )));
        }
        let (player, inputs) = session.followed_inputs()?;
        write_bytes(input.cast(), &inputs.input(player)[range], "input")
    })
}
