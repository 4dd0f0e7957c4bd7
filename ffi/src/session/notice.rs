//! Notices (session events)
//!
//! Trouble on the network is not a status but a notice, and so is a simulation callback that
//! failed. Poll them after each update.

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use lockstride::net::{Cause, Disconnect, Notice, Undelivered};
use lockstride::world::TickError;

use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Buffer, Out, constant_name, fixed_text, guard};
use crate::session::def::LksPeer;
use crate::session::handle::{LksSession, lock};
use crate::world::handle::{self as world, LksWorld};
use crate::world::ids::{LksObjectId, LksPlayerId, LksPlayerSet};

/// Why a connection closed or was refused: one of the `LKS_CAUSE_` constants.
pub type LksCause = u32;

/// A reason that this version does not know.
pub const LKS_CAUSE_OTHER: LksCause = 0;
/// The client closed its session.
pub const LKS_CAUSE_LEFT: LksCause = 1;
/// The authority closed its session, or another match has taken its place.
pub const LKS_CAUSE_AUTHORITY_LEFT: LksCause = 2;
/// The other end was silent for too long.
pub const LKS_CAUSE_TIMED_OUT: LksCause = 3;
/// The two ends run different games or versions.
pub const LKS_CAUSE_INCOMPATIBLE: LksCause = 4;
/// There is no room.
pub const LKS_CAUSE_FULL: LksCause = 5;
/// The game refused the join.
pub const LKS_CAUSE_REFUSED: LksCause = 6;
/// The game removed the client.
pub const LKS_CAUSE_REMOVED: LksCause = 7;
/// The match has ended.
pub const LKS_CAUSE_MATCH_OVER: LksCause = 8;
/// The client is far behind, or cannot simulate a tick, and needs a new snapshot. It reconnects.
pub const LKS_CAUSE_FELL_BEHIND: LksCause = 9;
/// A newer connection has the same ticket or peer.
pub const LKS_CAUSE_REPLACED: LksCause = 10;
/// There were more desyncs than `max_repairs`.
pub const LKS_CAUSE_DESYNCED: LksCause = 11;
/// The other end holds the keys but broke the protocol.
pub const LKS_CAUSE_VIOLATION: LksCause = 12;
/// A tick could not be simulated, so the match cannot go on. The text says why.
pub const LKS_CAUSE_FAILED: LksCause = 13;
/// The link is too slow to carry the match, or for the world ever to arrive beside the ticks.
pub const LKS_CAUSE_LINK_TOO_SLOW: LksCause = 14;
/// The authority does not hold the key that the client pinned.
pub const LKS_CAUSE_WRONG_KEY: LksCause = 15;
/// The client plays on from another address, for which an `LKS_NOTICE_RESUMED` follows.
pub const LKS_CAUSE_MOVED: LksCause = 16;
/// Host migration: the client turns to another host, or the host has stepped down.
pub const LKS_CAUSE_HOST_CHANGED: LksCause = 17;

/// One of the `LKS_NOTICE_` constants. Skip a kind that you do not know.
pub type LksNoticeKind = u32;

/// There is no notice.
pub const LKS_NOTICE_NONE: LksNoticeKind = 0;
/// A connection opened.
pub const LKS_NOTICE_CONNECTED: LksNoticeKind = 1;
/// A client came back to seats that were held for it.
pub const LKS_NOTICE_RESUMED: LksNoticeKind = 2;
/// Nothing has come from a peer for `warn_after_us`.
pub const LKS_NOTICE_SILENT: LksNoticeKind = 3;
/// A silent peer is back.
pub const LKS_NOTICE_HEARD: LksNoticeKind = 4;
/// A connection closed or was refused. A client's phase says whether it is trying again.
pub const LKS_NOTICE_DISCONNECTED: LksNoticeKind = 5;
/// This client's world differed from the authority's, or this playback's from the recorded one. The
/// text names the field and both values.
pub const LKS_NOTICE_DESYNC: LksNoticeKind = 6;
/// A client found a desync and asked this authority for a snapshot.
pub const LKS_NOTICE_REPAIR_REQUESTED: LksNoticeKind = 7;
/// The replay comes from another revision of the simulation, and is exact only at its keyframes.
pub const LKS_NOTICE_OTHER_REVISION: LksNoticeKind = 8;
/// A callback failed on a verified tick. It had no effect, and the match goes on. Log the text.
pub const LKS_NOTICE_CALLBACK_FAILED: LksNoticeKind = 9;
/// The link to a peer cannot carry the match: ticks or inputs are over 1.5 s late, or the world will
/// take over a minute to arrive. Both ends are told.
pub const LKS_NOTICE_LINK_TOO_SLOW: LksNoticeKind = 10;
/// A link that was too slow has caught up.
pub const LKS_NOTICE_LINK_RECOVERED: LksNoticeKind = 11;
/// The recording has reached its size limit and ended. Start another to keep the rest of the match.
pub const LKS_NOTICE_RECORDING_FULL: LksNoticeKind = 12;
/// The replay is damaged, and playback or a seek has gone on to the next keyframe.
pub const LKS_NOTICE_REPLAY_GAP: LksNoticeKind = 13;
/// The authority's filter refused a message that this session sent.
pub const LKS_NOTICE_MESSAGE_REFUSED: LksNoticeKind = 14;
/// A message that this session sent has been given up on, for some of its recipients. The text says
/// for whom and why. It may have arrived without a word coming back.
pub const LKS_NOTICE_MESSAGE_UNDELIVERED: LksNoticeKind = 15;
/// Messages for this machine were given up on, because it was away or stalled while many came, or
/// because its game does not poll them. `count` is how many, at most.
pub const LKS_NOTICE_MESSAGES_MISSED: LksNoticeKind = 16;
/// Host migration: this session was a client, and is now the host. `tick` is the last that an earlier
/// host sealed, and `count` is the epoch.
pub const LKS_NOTICE_BECAME_HOST: LksNoticeKind = 17;
/// Host migration: this session has connected to another host, `peer`, whose epoch is `count`. It may
/// have been the host itself.
pub const LKS_NOTICE_HOST_CHANGED: LksNoticeKind = 18;
/// This client has loaded a world that undoes ticks which it had verified: the authority has started
/// again from a save, or a new host never had those ticks.
pub const LKS_NOTICE_RESET: LksNoticeKind = 20;
/// A player that this machine has asked for is now among its local players.
pub const LKS_NOTICE_PLAYER_ADMITTED: LksNoticeKind = 21;
/// A player that this machine has asked for was turned away. The others play on.
pub const LKS_NOTICE_PLAYER_REFUSED: LksNoticeKind = 22;

/// Something that happened, on the network or to a callback. Fields that do not apply are 0.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksNotice {
    /// What happened.
    pub kind: LksNoticeKind,
    /// For a disconnection or a refused player.
    pub cause: LksCause,
    /// The other end.
    pub peer: LksPeer,
    /// For a desync or a repair, the first tick whose hash differed. For a failure, its tick. For a
    /// gap in a replay, the last tick before it. For a reset, the tick that the match goes on from.
    pub tick: u64,
    /// For a desync, the first object that differed. For a failure, the object whose callback it was.
    pub object: LksObjectId,
    /// For a failure, how many it stands for. Repeats are folded together, and the rest of the notice
    /// is about the first. For a gap, how many ticks later playback goes on. For a reset, how many
    /// ticks were undone.
    pub count: u64,
    /// For an admitted player, who that is.
    pub player: LksPlayerId,
    /// For an admitted or a refused player, the number that `lks_session_request_player` gave.
    pub request: u32,
    /// For a message that was refused or given up on, the number that its sending gave.
    pub message_id: u64,
    /// For such a message, the players who may not have it.
    pub players: LksPlayerSet,
    /// The report in words, if there is more to say than the kind, ending in a zero byte.
    pub text: [c_char; 1024],
}

fn cause(cause: Cause) -> LksCause {
    match cause {
        Cause::Other => LKS_CAUSE_OTHER,
        Cause::Left => LKS_CAUSE_LEFT,
        Cause::AuthorityLeft => LKS_CAUSE_AUTHORITY_LEFT,
        Cause::TimedOut => LKS_CAUSE_TIMED_OUT,
        Cause::Incompatible => LKS_CAUSE_INCOMPATIBLE,
        Cause::Full => LKS_CAUSE_FULL,
        Cause::Refused => LKS_CAUSE_REFUSED,
        Cause::Removed => LKS_CAUSE_REMOVED,
        Cause::MatchOver => LKS_CAUSE_MATCH_OVER,
        Cause::FellBehind => LKS_CAUSE_FELL_BEHIND,
        Cause::Replaced => LKS_CAUSE_REPLACED,
        Cause::Desynced => LKS_CAUSE_DESYNCED,
        Cause::Violation => LKS_CAUSE_VIOLATION,
        Cause::Failed => LKS_CAUSE_FAILED,
        Cause::LinkTooSlow => LKS_CAUSE_LINK_TOO_SLOW,
        Cause::WrongKey => LKS_CAUSE_WRONG_KEY,
        Cause::Moved => LKS_CAUSE_MOVED,
        Cause::HostChanged => LKS_CAUSE_HOST_CHANGED,
        _ => unreachable!("{cause:?} has no constant in the C ABI"),
    }
}

impl LksNotice {
    fn about(kind: LksNoticeKind, peer: LksPeer) -> Self {
        Self { kind, peer, ..Self::zeroed() }
    }

    fn disconnected(peer: LksPeer, reason: &Disconnect) -> Self {
        let (cause, text) = (cause(reason.cause), fixed_text(reason));
        Self { cause, text, ..Self::about(LKS_NOTICE_DISCONNECTED, peer) }
    }

    fn failure(error: &TickError, count: u64) -> Self {
        let (tick, object, text) = (error.tick, error.object.raw(), fixed_text(error));
        Self { tick, object, count, text, ..Self::about(LKS_NOTICE_CALLBACK_FAILED, 0) }
    }

    fn of(notice: Notice) -> Self {
        match notice {
            Notice::Connected { peer, resumed } => {
                Self::about(if resumed { LKS_NOTICE_RESUMED } else { LKS_NOTICE_CONNECTED }, peer)
            }
            Notice::Silent { peer } => Self::about(LKS_NOTICE_SILENT, peer),
            Notice::Heard { peer } => Self::about(LKS_NOTICE_HEARD, peer),
            Notice::LinkTooSlow { peer } => Self {
                text: fixed_text("the link is too slow to carry the match"),
                ..Self::about(LKS_NOTICE_LINK_TOO_SLOW, peer)
            },
            Notice::LinkRecovered { peer } => Self {
                text: fixed_text("the link has caught up"),
                ..Self::about(LKS_NOTICE_LINK_RECOVERED, peer)
            },
            Notice::RecordingFull => Self {
                text: fixed_text("the recording has reached its size limit"),
                ..Self::about(LKS_NOTICE_RECORDING_FULL, 0)
            },
            Notice::ReplayGap { from_tick, to_tick } => Self {
                tick: from_tick,
                count: to_tick - from_tick,
                text: fixed_text(format!(
                    "the replay is damaged, and skips from tick {from_tick} to {to_tick}"
                )),
                ..Self::about(LKS_NOTICE_REPLAY_GAP, 0)
            },
            Notice::Disconnected { peer, reason } => Self::disconnected(peer, &reason),
            Notice::BecameHost { epoch, tick } => Self {
                tick,
                count: epoch.into(),
                text: fixed_text(format!("this machine is now the host, after tick {tick}")),
                ..Self::about(LKS_NOTICE_BECAME_HOST, 0)
            },
            Notice::HostChanged { peer, epoch } => Self {
                count: epoch.into(),
                text: fixed_text("another player is now the host"),
                ..Self::about(LKS_NOTICE_HOST_CHANGED, peer)
            },
            Notice::Reset { from_tick, to_tick } => Self {
                tick: to_tick,
                count: from_tick.saturating_sub(to_tick),
                text: fixed_text(format!("the match was reset from tick {from_tick} to {to_tick}")),
                ..Self::about(LKS_NOTICE_RESET, 0)
            },
            Notice::PlayerAdmitted { request, player } => {
                Self { request, player: player.raw(), ..Self::about(LKS_NOTICE_PLAYER_ADMITTED, 0) }
            }
            Notice::PlayerRefused { request, reason } => {
                Self { kind: LKS_NOTICE_PLAYER_REFUSED, request, ..Self::disconnected(0, &reason) }
            }
            Notice::Desync(desync) => Self {
                tick: desync.tick,
                object: desync.difference.as_ref().map_or(0, |field| field.object.raw()),
                text: fixed_text(&desync),
                ..Self::about(LKS_NOTICE_DESYNC, 0)
            },
            Notice::RepairRequested { peer, tick } => {
                Self { tick, ..Self::about(LKS_NOTICE_REPAIR_REQUESTED, peer) }
            }
            Notice::OtherRevision { revision } => {
                let text = format!("the replay was recorded by simulation revision {revision}");
                Self { text: fixed_text(&text), ..Self::about(LKS_NOTICE_OTHER_REVISION, 0) }
            }
            Notice::MessageUndelivered { id, to, cause } => {
                let kind = match cause == Undelivered::Refused {
                    true => LKS_NOTICE_MESSAGE_REFUSED,
                    false => LKS_NOTICE_MESSAGE_UNDELIVERED,
                };
                let text = fixed_text(format!("message {id} to {to} was given up on: {cause}"));
                Self { message_id: id, players: to.seats, text, ..Self::about(kind, 0) }
            }
            Notice::MessagesMissed { count } => Self {
                count,
                text: fixed_text(format!("up to {count} messages for this machine were lost")),
                ..Self::about(LKS_NOTICE_MESSAGES_MISSED, 0)
            },
            Notice::CallbackFailed { error, count } => Self::failure(&error, count),
            _ => unreachable!("{notice:?} has no constant in the C ABI"),
        }
    }
}

/// A kind's name, such as "LKS_NOTICE_DESYNC", or "unknown". The string lasts for good.
#[unsafe(no_mangle)]
pub extern "C" fn lks_notice_kind_name(kind: LksNoticeKind) -> *const c_char {
    constant_name!(
        kind,
        LKS_NOTICE_NONE,
        LKS_NOTICE_CONNECTED,
        LKS_NOTICE_RESUMED,
        LKS_NOTICE_SILENT,
        LKS_NOTICE_HEARD,
        LKS_NOTICE_DISCONNECTED,
        LKS_NOTICE_DESYNC,
        LKS_NOTICE_REPAIR_REQUESTED,
        LKS_NOTICE_OTHER_REVISION,
        LKS_NOTICE_CALLBACK_FAILED,
        LKS_NOTICE_LINK_TOO_SLOW,
        LKS_NOTICE_LINK_RECOVERED,
        LKS_NOTICE_BECAME_HOST,
        LKS_NOTICE_HOST_CHANGED,
        LKS_NOTICE_RESET,
        LKS_NOTICE_PLAYER_ADMITTED,
        LKS_NOTICE_PLAYER_REFUSED,
        LKS_NOTICE_MESSAGE_REFUSED,
        LKS_NOTICE_MESSAGE_UNDELIVERED,
        LKS_NOTICE_MESSAGES_MISSED,
        LKS_NOTICE_RECORDING_FULL,
        LKS_NOTICE_REPLAY_GAP
    )
}

/// A cause's name, such as "LKS_CAUSE_FULL", or "unknown". The string lasts for good.
#[unsafe(no_mangle)]
pub extern "C" fn lks_cause_name(cause: LksCause) -> *const c_char {
    constant_name!(
        cause,
        LKS_CAUSE_OTHER,
        LKS_CAUSE_LEFT,
        LKS_CAUSE_AUTHORITY_LEFT,
        LKS_CAUSE_TIMED_OUT,
        LKS_CAUSE_INCOMPATIBLE,
        LKS_CAUSE_FULL,
        LKS_CAUSE_REFUSED,
        LKS_CAUSE_REMOVED,
        LKS_CAUSE_MATCH_OVER,
        LKS_CAUSE_FELL_BEHIND,
        LKS_CAUSE_REPLACED,
        LKS_CAUSE_DESYNCED,
        LKS_CAUSE_VIOLATION,
        LKS_CAUSE_FAILED,
        LKS_CAUSE_LINK_TOO_SLOW,
        LKS_CAUSE_WRONG_KEY,
        LKS_CAUSE_MOVED,
        LKS_CAUSE_HOST_CHANGED
    )
}

/// Gives the next notice, or one of the kind `LKS_NOTICE_NONE`. The newest 1,024 are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_poll_notice(
    session: *mut LksSession,
    notice: *mut LksNotice,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let out = Out::new(notice, "notice")?;
        out.set(lock(session)?.poll_notice().map_or(LksNotice::zeroed(), LksNotice::of))
    })
}

/// Gives why the phase is `LKS_PHASE_CLOSED`, as a disconnection; otherwise `LKS_NOTICE_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_close_reason(
    session: *const LksSession,
    notice: *mut LksNotice,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let found = lock(session)?.close_reason().map(|reason| LksNotice::disconnected(0, reason));
        Out::new(notice, "notice")?.set(found.unwrap_or(LksNotice::zeroed()))
    })
}

/// Lists what a world's last step skipped, as notices of the kind `LKS_NOTICE_CALLBACK_FAILED`. Failures
/// of one callback for a like cause are folded together, into at most four.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_world_failures(
    world: *const LksWorld,
    failures: *mut LksNotice,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let world = world::lock(world)?;
        Buffer::new(failures, capacity, count, "failures")?
            .fill_from(|| world.failures().map(|it| LksNotice::failure(&it.error, it.count)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A C program cannot make a replay of another revision.
    #[test]
    fn another_revision_is_a_notice_that_names_it() {
        let notice = LksNotice::of(Notice::OtherRevision { revision: 41 });
        assert_eq!(notice.kind, LKS_NOTICE_OTHER_REVISION);
        assert!(
            String::from_utf8_lossy(bytemuck::cast_slice(&notice.text)).contains("revision 41")
        );
    }
}
