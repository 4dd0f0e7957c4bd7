//! The network
//!
//! A session has no socket. Each frame, hand it the datagrams that came, update it, and send what
//! it gives you, over UDP or anything else. Datagrams may be lost, repeated or reordered.
//! Encryption is the transport's job. Trouble on the network is not a status but a notice.
//!
//! ```c
//! while (receive(&peer, bytes, &length))
//!     lks_session_handle_datagram(session, now_us, peer, bytes, length, NULL);
//! lks_session_update(session, now_us, &error);
//! while (!lks_session_poll_transmit(session, &peer, bytes, 1200, &length, NULL) && length)
//!     send(peer, bytes, length);
//! ```

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use lockstride::net::{Datagram, Disconnect, Notice, PeerInfo};
use lockstride::world::ObjectId;

use crate::boundary::{Buffer, Failure, Out, array, fixed_text, guard, text, write_bytes};
use crate::ids::{LksObjectId, seat_bits};
use crate::session::{LksSession, lock};
use crate::session_def::LksPeer;
use crate::status::{LksError, LksStatus};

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
/// The client is far behind, or stuck on a tick, and needs a new snapshot. It reconnects.
pub const LKS_CAUSE_FELL_BEHIND: LksCause = 9;
/// A newer connection has the same ticket or peer.
pub const LKS_CAUSE_REPLACED: LksCause = 10;
/// There were more desyncs than `max_repairs`.
pub const LKS_CAUSE_DESYNCED: LksCause = 11;
/// The other end holds the token but broke the protocol.
pub const LKS_CAUSE_VIOLATION: LksCause = 12;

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

/// Something that happened on the network. Fields that do not apply are 0.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksNotice {
    /// What happened.
    pub kind: LksNoticeKind,
    /// For a disconnection.
    pub cause: LksCause,
    /// The other end.
    pub peer: LksPeer,
    /// For a desync or a repair, the first tick whose hash differed.
    pub tick: u64,
    /// For a desync, the first object that differed.
    pub object: LksObjectId,
    /// For later releases.
    pub reserved: [u64; 4],
    /// For a disconnection, a desync or another revision, the report in words, ending in a zero byte.
    pub text: [c_char; 1024],
}

/// One connection, as this end sees it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksPeerInfo {
    /// Its other end.
    pub peer: LksPeer,
    /// Bit `id - 1` is set for each of the client's players.
    pub players: u64,
    /// The mean round trip, including the wait for each end's next frame.
    pub round_trip_us: u64,
    /// The share of packets lost on the way here.
    pub incoming_loss_percent: u16,
    /// The same on the way there.
    pub outgoing_loss_percent: u16,
    /// Whether it has been silent for `warn_after_us`.
    pub is_silent: u32,
    /// For later releases.
    pub reserved: [u64; 4],
}

/// What a session has done since it was made.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksStats {
    /// Times that a client went back to its verified tick and simulated forward again.
    pub rollbacks: u64,
    /// Ticks that a client predicted again after rollbacks.
    pub resimulated_ticks: u64,
    /// Ticks that came due while a client waited at its prediction limit.
    pub stalled_ticks: u64,
    /// Presses that this machine's players and bots made.
    pub presses_made: u64,
    /// Those of them that are in verified ticks.
    pub presses_applied: u64,
    /// Presses that overflowed a queue here, or that reached this authority too late.
    pub presses_dropped: u64,
    /// Inputs that this authority extrapolated because they had not arrived.
    pub stand_ins: u64,
    /// Hash mismatches that this client found.
    pub desyncs: u64,
    /// Those of them that a snapshot has mended.
    pub repairs: u64,
    /// Times that this client connected again.
    pub reconnects: u64,
    /// Bytes of the datagrams polled, without the transport's headers.
    pub bytes_sent: u64,
    /// Bytes of the datagrams handled, rejected ones included.
    pub bytes_received: u64,
    /// Datagrams polled.
    pub packets_sent: u64,
    /// Datagrams handled.
    pub packets_received: u64,
    /// Datagrams dropped as damaged, forged, repeated, stale or far in the future.
    pub packets_rejected: u64,
    /// The length of the longest datagram polled.
    pub largest_packet: u64,
    /// The input delay in force, automatic part included.
    pub input_delay_ticks: u64,
    /// For later releases.
    pub reserved: [u64; 15],
}

impl LksNotice {
    fn about(kind: LksNoticeKind, peer: LksPeer) -> Self {
        Self { kind, peer, ..Self::zeroed() }
    }

    fn disconnected(peer: LksPeer, reason: &Disconnect) -> Self {
        let (cause, text) = (reason.cause as u32, fixed_text(&reason.to_string()));
        Self { cause, text, ..Self::about(LKS_NOTICE_DISCONNECTED, peer) }
    }

    fn of(notice: Notice) -> Self {
        match notice {
            Notice::Connected { peer, resumed: false } => Self::about(LKS_NOTICE_CONNECTED, peer),
            Notice::Connected { peer, resumed: true } => Self::about(LKS_NOTICE_RESUMED, peer),
            Notice::Silent { peer } => Self::about(LKS_NOTICE_SILENT, peer),
            Notice::Heard { peer } => Self::about(LKS_NOTICE_HEARD, peer),
            Notice::Disconnected { peer, reason } => Self::disconnected(peer, &reason),
            Notice::Desync(desync) => Self {
                tick: desync.tick,
                object: desync.difference.as_ref().map_or(0, |field| field.object.raw()),
                text: fixed_text(&desync.to_string()),
                ..Self::about(LKS_NOTICE_DESYNC, 0)
            },
            Notice::RepairRequested { peer, tick } => {
                Self { tick, ..Self::about(LKS_NOTICE_REPAIR_REQUESTED, peer) }
            }
            Notice::OtherRevision { revision } => {
                let text = format!("the replay was recorded by simulation revision {revision}");
                Self { text: fixed_text(&text), ..Self::about(LKS_NOTICE_OTHER_REVISION, 0) }
            }
            _ => unreachable!("{notice:?} has no constant in the C ABI"),
        }
    }
}

impl From<PeerInfo<'_>> for LksPeerInfo {
    fn from(info: PeerInfo<'_>) -> Self {
        Self {
            peer: info.peer,
            players: seat_bits(info.players.iter().copied()),
            round_trip_us: info.round_trip_us,
            incoming_loss_percent: info.incoming_loss_percent.into(),
            outgoing_loss_percent: info.outgoing_loss_percent.into(),
            is_silent: info.is_silent.into(),
            reserved: [0; _],
        }
    }
}

/// Takes in a datagram. Any bytes are safe: what is not wanted is counted and dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_handle_datagram(
    session: *mut LksSession,
    now_us: u64,
    peer: LksPeer,
    bytes: *const u8,
    length: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(session)?.handle_datagram(now_us, peer, &array(bytes, length, "bytes")?);
        Ok(())
    })
}

/// Gives the next datagram to send, or a `length` of 0 when there are no more. `capacity` must be
/// at least `max_packet_bytes`, which is 1,200 by default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_poll_transmit(
    session: *mut LksSession,
    peer: *mut LksPeer,
    bytes: *mut u8,
    capacity: u32,
    length: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (out, buffer) =
            (Out::new(peer, "peer")?, Buffer::new(bytes, capacity, length, "bytes")?);
        let mut session = lock(session)?;
        // Checked before one is taken from the queue, so that a refusal loses none.
        let buffer = buffer.with_room(session.settings().max_packet_bytes as usize)?;
        let datagram = session.poll_transmit().unwrap_or(Datagram { peer: 0, bytes: &[] });
        buffer.fill(datagram.bytes.iter().copied())?;
        out.set(datagram.peer)
    })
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

/// Lists the open connections: an authority's clients, or a client's authority.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_peers(
    session: *const LksSession,
    peers: *mut LksPeerInfo,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let session = lock(session)?;
        Buffer::new(peers, capacity, count, "peers")?.fill_from(|| session.peers().map(Into::into))
    })
}

/// On an authority, disconnects a client and tells it why. Its players leave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_remove_peer(
    session: *mut LksSession,
    peer: LksPeer,
    reason: *const c_char,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.remove_peer(peer, text(reason, "reason")?)?))
}

/// Writes the 16 bytes of a client's claim on its seats. Keep them, privately, to come back after
/// the program restarts; within one run a session reconnects by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_ticket(
    session: *const LksSession,
    ticket: *mut u8,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let found = lock(session)?.ticket();
        let found =
            found.ok_or_else(|| Failure::not_found("only an accepted client has a ticket"))?;
        write_bytes(ticket, &found.0, "ticket")
    })
}

/// Gives the session's counters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_stats(
    session: *const LksSession,
    stats: *mut LksStats,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let session = lock(session)?;
        let core = session.stats();
        Out::new(stats, "stats")?.set(LksStats {
            rollbacks: core.rollbacks,
            resimulated_ticks: core.resimulated_ticks,
            stalled_ticks: core.stalled_ticks,
            presses_made: core.presses_made,
            presses_applied: core.presses_applied,
            presses_dropped: core.presses_dropped,
            stand_ins: core.stand_ins,
            desyncs: core.desyncs,
            repairs: core.repairs,
            reconnects: core.reconnects,
            bytes_sent: core.bytes_sent,
            bytes_received: core.bytes_received,
            packets_sent: core.packets_sent,
            packets_received: core.packets_received,
            packets_rejected: core.packets_rejected,
            largest_packet: core.largest_packet,
            input_delay_ticks: core.input_delay_ticks.into(),
            reserved: [0; _],
        })
    })
}

/// Causes a desync, to show or test its repair: flips one bit of a field, named as in
/// "Score.points", in a client's verified world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_corrupt_verified(
    session: *mut LksSession,
    object: LksObjectId,
    field: *const c_char,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (object, field) = (ObjectId::from_raw(object), text(field, "field")?);
        let is_flipped = lock(session)?.corrupt_verified(object, field);
        is_flipped.then_some(()).ok_or_else(|| {
            Failure::not_found(format!("this is not a client, or object {object} has no `{field}`"))
        })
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
