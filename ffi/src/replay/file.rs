//! Replays
//!
//! A replay is a recording, opened. To watch it, start a session in `LKS_MODE_PLAYBACK`. It never
//! changes, so threads may share it.

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use lockstride::FileError;
use lockstride::replay::{Gap, MAX_REPLAY_BYTES, Replay, ReplayError};
use lockstride::world::Difference;

use crate::boundary::calling::LksBool;
use crate::boundary::status::{
    LKS_BAD_DATA, LKS_CALLBACK_FAILED, LKS_NOT_FOUND, LksError, LksStatus,
};
use crate::boundary::{Buffer, Failure, Out, array, borrow, fixed_text, free, guard};
use crate::collision::level::LksLevel;
use crate::world::game::LksGame;
use crate::world::ids::LksObjectId;

/// A recording, opened.
pub struct LksReplay(pub(crate) Replay);

/// Whether a replay's file is whole: one of the `LKS_ENDING_` constants.
pub type LksEnding = u32;

/// The recording was finished.
pub const LKS_ENDING_WHOLE: LksEnding = 0;
/// It stops early, as after a crash.
pub const LKS_ENDING_CUT_SHORT: LksEnding = 1;
/// Some of it is damaged. It plays around the damage, and `lks_replay_gap` tells what that has cost.
pub const LKS_ENDING_DAMAGED: LksEnding = 2;

/// What a replay holds.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksReplayInfo {
    /// The tick of its first state.
    pub first_tick: u64,
    /// The last tick that can be played.
    pub last_tick: u64,
    /// The recorded hash of that tick, or 0 if only its checksum is stored, as in a clip that ends
    /// before the tick on which it was cut.
    pub last_hash: u64,
    /// How many keyframes it holds.
    pub keyframes: u64,
    /// How often after the start the recording machine's world was replaced: repairs and reconnects.
    pub jumps: u64,
    /// Ticks in a second.
    pub tick_rate: u32,
    /// How many levels it holds.
    pub levels: u32,
    /// The revision of the simulation that recorded it.
    pub revision: u32,
    /// Whether that is not this library's. If so, playback is exact only at the keyframes.
    pub is_of_other_revision: LksBool,
    /// Whether its file is whole.
    pub ending: LksEnding,
    /// How many runs of ticks damage has cost it.
    pub gaps: u32,
    /// Whether it was recorded with `pose_interval_ticks`.
    pub has_poses: LksBool,
    /// For later releases.
    pub reserved: [u32; 7],
    /// The game's build id, ending in a zero byte.
    pub build_id: [c_char; 256],
}

/// Ticks that damage has cost a replay: those between these two.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksReplayGap {
    /// The last tick that can be played before it.
    pub from_tick: u64,
    /// The tick of the keyframe from which playback goes on.
    pub to_tick: u64,
}

/// What verifying or comparing found.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksReplayReport {
    /// Whether some tick differs. If none does, `tick` and `object` are 0.
    pub differs: LksBool,
    /// For later releases.
    pub reserved_0: u32,
    /// The first tick that differs.
    pub tick: u64,
    /// The first object that differs, if one is known.
    pub object: LksObjectId,
    /// How many ticks were found to agree before that. Two replays may have none in common.
    pub agreed_ticks: u64,
    /// For later releases.
    pub reserved: [u64; 4],
    /// The finding in words, with fields and values, ending in a zero byte.
    pub text: [c_char; 2048],
}

impl LksReplayReport {
    fn new(tick: Option<u64>, first: Option<&Difference>, agreed_ticks: u64, text: &str) -> Self {
        Self {
            differs: tick.is_some().into(),
            tick: tick.unwrap_or(0),
            object: first.map_or(0, |difference| difference.object.raw()),
            agreed_ticks,
            text: fixed_text(text),
            ..Self::zeroed()
        }
    }
}

impl From<ReplayError> for Failure {
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other error is bad data")]
    fn from(error: ReplayError) -> Self {
        let status = match error {
            ReplayError::Tick(_) => LKS_CALLBACK_FAILED,
            ReplayError::NoLevel(_) => LKS_NOT_FOUND,
            _ => LKS_BAD_DATA,
        };
        Self::new(status, error)
    }
}

/// Opens a recording of any game, of up to 1 GiB, and copies it. Any bytes are safe. A file that is
/// cut opens up to the cut, and one that is damaged opens with gaps. Its info says so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_replay_from_bytes(
    bytes: *const u8,
    length: u64,
    replay: *mut *mut LksReplay,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let out = Out::new(replay, "replay")?;
        if length > MAX_REPLAY_BYTES {
            return Err(ReplayError::TooLarge.into());
        }
        out.set_new(LksReplay(Replay::from_bytes(array(bytes, length, "bytes")?)?))
    })
}

/// Describes a replay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_replay_info(
    replay: *const LksReplay,
    info: *mut LksReplayInfo,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let core = borrow(replay, "replay")?.0.info();
        Out::new(info, "info")?.set(LksReplayInfo {
            first_tick: core.first_tick,
            last_tick: core.last_tick,
            last_hash: core.last_hash,
            keyframes: core.keyframes,
            jumps: core.jumps,
            tick_rate: core.tick_rate,
            levels: core.levels.len() as u32,
            revision: core.revision,
            is_of_other_revision: core.is_of_other_revision().into(),
            ending: match core.fault {
                None => LKS_ENDING_WHOLE,
                Some(FileError::CutShort { .. }) => LKS_ENDING_CUT_SHORT,
                Some(_) => LKS_ENDING_DAMAGED,
            },
            gaps: core.gaps.len() as u32,
            has_poses: core.has_poses.into(),
            reserved: [0; _],
            build_id: fixed_text(&core.build_id),
        })
    })
}

/// Gives one of a replay's gaps, counting from 0 in order of time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_replay_gap(
    replay: *const LksReplay,
    index: u32,
    gap: *mut LksReplayGap,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (info, out) = (borrow(replay, "replay")?.0.info(), Out::new(gap, "gap")?);
        let missing = || Failure::new(LKS_NOT_FOUND, format_args!("the replay has no gap {index}"));
        let &Gap { from_tick, to_tick, .. } = info.gaps.get(index as usize).ok_or_else(missing)?;
        out.set(LksReplayGap { from_tick, to_tick })
    })
}

/// Loads one of a replay's levels, counting from 0. Free it with `lks_level_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_replay_level(
    replay: *const LksReplay,
    index: u32,
    level: *mut *mut LksLevel,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        Out::new(level, "level")?.set_new(LksLevel(borrow(replay, "replay")?.0.level(index)?))
    })
}

/// Simulates every tick with the game's code and the recorded levels and CONFIG, and compares every
/// hash. A mismatch is not a failure: the report tells of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_replay_verify(
    replay: *const LksReplay,
    game: *const LksGame,
    report: *mut LksReplayReport,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        // Copies, since a callback could free either handle.
        let (replay, game) = (borrow(replay, "replay")?.0.clone(), borrow(game, "game")?.0.clone());
        let out = Out::new(report, "report")?;
        let (verdict, first_tick) = (replay.verify(&game)?, replay.info().first_tick);
        let mismatch = verdict.first_mismatch.as_ref();
        let tick = mismatch.map(|mismatch| mismatch.tick);
        let first = mismatch.and_then(|mismatch| Some(&mismatch.difference.as_ref()?.1));
        let end = tick.unwrap_or(verdict.last_tick + 1);
        let gaps = verdict.gaps.iter().filter(|gap| gap.to_tick <= end);
        let lost: u64 = gaps.map(|gap| gap.to_tick - gap.from_tick - 1).sum();
        let agreed_ticks = end - first_tick - lost;
        out.set(LksReplayReport::new(tick, first, agreed_ticks, &verdict.to_string()))
    })
}

/// Finds the first divergence of two recordings of a match, without the game. The text calls them
/// "here" and "there".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_replay_compare(
    here: *const LksReplay,
    there: *const LksReplay,
    report: *mut LksReplayReport,
    error: *mut LksError,
) -> LksStatus {
    const LISTED: usize = 5;
    guard(error, || {
        let out = Out::new(report, "report")?;
        let found = borrow(here, "here")?.0.compare(&borrow(there, "there")?.0, LISTED)?;
        let parting = found.parting.as_ref();
        let first = parting.and_then(|parting| parting.differences.first());
        let tick = parting.map(|parting| parting.tick);
        out.set(LksReplayReport::new(tick, first, found.agreed_ticks, &found.to_string()))
    })
}

/// Frees a replay. Sessions that play it go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_replay_free(replay: *mut LksReplay) {
    free(replay);
}

/// Writes the replay as a file, which is how a clip is saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_replay_to_bytes(
    replay: *const LksReplay,
    bytes: *mut u8,
    capacity: u64,
    length: *mut u64,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let replay = borrow(replay, "replay")?;
        Buffer::new(bytes, capacity, length, "bytes")?.fill(replay.0.to_bytes().into_iter())
    })
}
