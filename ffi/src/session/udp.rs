//! The UDP transport
//!
//! A transport is a socket and a clock. With one, a networked frame is a single call:
//!
//! ```c
//! lks_udp_listen("[::]:7777", &udp, &error);         // on a host or a server
//! lks_udp_connect("example.com:7777", &udp, &error); // on a client
//! ...
//! lks_udp_update(udp, session, &error);              // on each frame
//! ```
//!
//! An address is "HOST:PORT", or either alone with 127.0.0.1 or 7777 for the other. The host is an
//! IPv4 address, an IPv6 address in brackets, or a name. Looking up a name blocks, and prefers
//! IPv4. Every transport both listens and dials. The first address that it dials is peer 0, and
//! every other peer number is opaque.

use std::ffi::c_char;
use std::io::ErrorKind;
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use lockstride::net::Datagram;
use lockstride_udp::{UdpError, UdpTransport, resolve};

use crate::boundary::calling::LksBool;
use crate::boundary::status::*;
use crate::boundary::{
    Buffer, Exclusive, Failure, Out, Result, array, borrow, free, guard, not_found, text,
    write_bytes,
};
use crate::session::def::LksPeer;
use crate::session::handle::LksSession;

/// A UDP socket that never blocks, its peers, and a clock.
pub struct LksUdpTransport(Arc<Exclusive<UdpTransport>>);

/// The most datagrams that one `lks_udp_receive` drops, so that a flood cannot hold it.
const MAX_DROPPED: usize = 1024;

impl From<UdpError> for Failure {
    fn from(error: UdpError) -> Self {
        let status = match &error {
            UdpError::BadAddress(_)
            | UdpError::BadPort(_)
            | UdpError::BadRelay(_)
            | UdpError::BadInvitation(_)
            | UdpError::NoRelay
            | UdpError::Unreachable { .. } => LKS_INVALID_ARGUMENT,
            UdpError::TooManyPeers => LKS_LIMIT_REACHED,
            UdpError::NoSuchHost { .. } => LKS_NOT_FOUND,
            UdpError::Listen { cause, .. } if cause.kind() == ErrorKind::AddrInUse => {
                LKS_ADDRESS_IN_USE
            }
            UdpError::Listen { .. } | UdpError::Random(_) | UdpError::BuiltWithoutRelay | _ => {
                LKS_SYSTEM_ERROR
            }
        };
        Self::new(status, error)
    }
}

impl From<UdpTransport> for LksUdpTransport {
    fn from(transport: UdpTransport) -> Self {
        Self(Arc::new(Exclusive::new(transport)))
    }
}

pub(super) unsafe fn lock<'a>(udp: *const LksUdpTransport) -> Result<MutexGuard<'a, UdpTransport>> {
    borrow(udp, "udp")?.0.lock("udp")
}

/// For a host or a server. `[::]` takes IPv6 and IPv4 clients on every network, or IPv4 alone on a
/// machine with no IPv6. "0.0.0.0" takes IPv4 alone. Port 0 takes any free port.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_listen(
    address: *const c_char,
    udp: *mut *mut LksUdpTransport,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let out = Out::new(udp, "udp")?;
        out.set_new(UdpTransport::listen(resolve(text(address, "address")?)?)?.into())
    })
}

/// For a client or a spectator: takes any free port, and dials the authority as peer 0, which is a
/// session's default `authority`. The authority need not be running yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_connect(
    address: *const c_char,
    udp: *mut *mut LksUdpTransport,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let out = Out::new(udp, "udp")?;
        out.set_new(UdpTransport::connect(resolve(text(address, "address")?)?)?.into())
    })
}

/// Gives the peer number of an address, and keeps it for good. Nothing is sent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_dial(
    udp: *mut LksUdpTransport,
    address: *const c_char,
    peer: *mut LksPeer,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (mut udp, out) = (lock(udp)?, Out::new(peer, "peer")?);
        out.set(udp.dial(resolve(text(address, "address")?)?)?)
    })
}

/// Runs one frame of a session on the transport's clock: receives, calls `lks_session_update`, and
/// sends. The datagrams are sent even if the update fails. The session's callbacks may use the
/// transport, as to look up an applicant's address.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_update(
    udp: *mut LksUdpTransport,
    session: *mut LksSession,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        // A reference of our own, since a callback may free the handle.
        let (udp, session) = (borrow(udp, "udp")?.0.clone(), &borrow(session, "session")?.driver);
        let now_us = udp.lock("udp")?.deliver(&mut *session.lock()?);
        let outcome = session.update(now_us);
        let sent =
            udp.lock("udp").and_then(|mut udp| session.lock().map(|mut it| udp.flush(&mut it)));
        outcome.and(sent)
    })
}

/// Lets a client take over when a player's host leaves. Set it on the host and on each client,
/// before a session's first frame. It starts as on with a relay, and as off without.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_set_host_migration(
    udp: *mut LksUdpTransport,
    is_on: LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || lock(udp).map(|mut udp| udp.set_host_migration(is_on != 0)))
}

/// Gives a session the addresses for host migration, and dials those that it asks for.
/// `lks_udp_update` does this, so it is only for a frame of your own, after `lks_session_update`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_exchange_addresses(
    udp: *mut LksUdpTransport,
    session: *mut LksSession,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(udp)?.exchange_addresses(&mut *borrow(session, "session")?.driver.lock()?);
        Ok(())
    })
}

/// Sleeps until `frame_us` after the last call was due to return, for a loop that no display paces.
/// After a slow frame it returns at once, and does not hurry to catch up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_wait_for_frame(
    udp: *mut LksUdpTransport,
    frame_us: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(udp).map(|mut udp| udp.wait_for_frame(Duration::from_micros(frame_us.into())))
    })
}

/// Writes where the socket is bound, which tells the port if 0 was asked for. It takes at most 64
/// bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_local_address(
    udp: *const LksUdpTransport,
    text: *mut c_char,
    capacity: u32,
    length: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        Buffer::new(text, capacity, length, "text")?
            .fill_text(&lock(udp)?.local_address().to_string())
    })
}

/// Writes the address of a peer that was dialled, is connected, or has been heard from lately. It
/// takes at most 64 bytes. A relayed peer's is its port on the relay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_address_of(
    udp: *const LksUdpTransport,
    peer: LksPeer,
    text: *mut c_char,
    capacity: u32,
    length: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let address = lock(udp)?.address_of(peer);
        let address = address.ok_or_else(|| not_found!("peer {peer} has no address", peer))?;
        Buffer::new(text, capacity, length, "text")?.fill_text(&address.to_string())
    })
}

/// Sends one datagram, for a frame of your own, as with a link in front of the socket. If that
/// fails, or the peer is unknown, the datagram is lost and the call succeeds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_send(
    udp: *mut LksUdpTransport,
    peer: LksPeer,
    bytes: *const u8,
    length: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(udp)?.send(Datagram { peer, bytes: &array(bytes, length, "bytes")? });
        Ok(())
    })
}

/// Gives the next datagram that has arrived, or a `length` of 0 when there are no more. Anyone can
/// send any length, so a datagram that is longer than `capacity` is dropped, and is no failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_receive(
    udp: *mut LksUdpTransport,
    peer: *mut LksPeer,
    bytes: *mut u8,
    capacity: u32,
    length: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (mut udp, out) = (lock(udp)?, Out::new(peer, "peer")?);
        let mut buffer = Some(Buffer::new(bytes, capacity, length, "bytes")?);
        let mut from = Ok(0);
        for _ in 0..MAX_DROPPED {
            let has_arrived = udp.receive(|Datagram { peer, bytes }| {
                if let Some(buffer) = buffer.take_if(|_| bytes.len() <= capacity as usize) {
                    from = buffer.fill(bytes.iter().copied()).map(|()| peer);
                }
            });
            if !has_arrived || buffer.is_none() {
                break;
            }
        }
        buffer.map_or(Ok(()), |unused| unused.fill([].into_iter()))?;
        out.set(from?)
    })
}

/// Closes the socket, and frees the transport.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_free(udp: *mut LksUdpTransport) {
    free(udp);
}

/// Fills `bytes` from the operating system's random source, for a `private_key` or a `seed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_random_bytes(
    bytes: *mut u8,
    length: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        if bytes.is_null() {
            return Err(Failure::null("bytes"));
        }
        let mut random = vec![0; length as usize];
        lockstride_udp::fill_random(&mut random)?;
        write_bytes(bytes, &random, "bytes")
    })
}
