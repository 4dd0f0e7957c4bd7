//! The network
//!
//! A session has no socket. Each frame, hand it the datagrams that came, update it, and send what
//! it gives you, over UDP or anything else. Datagrams may be lost, repeated or reordered.
//! The session encrypts them, and sends no faster than the link carries.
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
use lockstride::net::{Datagram, PeerInfo};
use lockstride::world::ObjectId;

use crate::boundary::calling::LksBool;
use crate::boundary::status::{LKS_NOT_FOUND, LksError, LksStatus};
use crate::boundary::{Buffer, Failure, Out, array, guard, not_found, text, write_bytes};
use crate::session::def::LksPeer;
use crate::session::handle::{LksSession, lock, status};
use crate::world::ids::{LksObjectId, LksPlayerSet, player_set};

/// One connection, as this end sees it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksPeerInfo {
    /// Its other end.
    pub peer: LksPeer,
    /// The client's players.
    pub players: LksPlayerSet,
    /// The mean round trip (RTT), including the wait for each end's next frame.
    pub round_trip_us: u64,
    /// The share of packets lost on the way here.
    pub incoming_loss_percent: u16,
    /// The same on the way there.
    pub outgoing_loss_percent: u16,
    /// Whether it has been silent for `warn_after_us`.
    pub is_silent: LksBool,
    /// Whether the link cannot carry the match, in either direction.
    pub is_too_slow: LksBool,
    /// For later releases.
    pub reserved: [u32; 7],
}

impl From<PeerInfo<'_>> for LksPeerInfo {
    fn from(info: PeerInfo<'_>) -> Self {
        Self {
            peer: info.peer,
            players: player_set(info.players.iter().copied()),
            round_trip_us: info.round_trip_us,
            incoming_loss_percent: info.incoming_loss_percent.into(),
            outgoing_loss_percent: info.outgoing_loss_percent.into(),
            is_silent: info.is_silent.into(),
            is_too_slow: info.is_too_slow.into(),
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

/// Whether a session that has closed or ended still has something to deliver, or waits to hear that it
/// has arrived. Go on with frames until it has not: about a round trip, and at most 5 s.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_is_closing(
    session: *const LksSession,
    is_closing: *mut LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Out::new(is_closing, "is_closing")?.set(status(session)?.is_closing.into()))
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

/// Writes the 16 bytes of this machine's claim on its seats. Keep them, privately, to come back after
/// the program restarts; within one run a session reconnects by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_ticket(
    session: *const LksSession,
    ticket: *mut u8,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let found = lock(session)?.ticket();
        let found = found
            .ok_or_else(|| not_found!("this session was given no ticket, and has not connected"))?;
        write_bytes(ticket, &found.0, "ticket")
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
            let message = format_args!("this is not a client, or object {object} has no `{field}`");
            Failure::new(LKS_NOT_FOUND, message)
        })
    })
}
