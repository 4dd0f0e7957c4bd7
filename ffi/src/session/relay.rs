//! Invitations and the relay
//!
//! Players behind home routers reach each other by an invitation, with the help of a TURN server
//! that the game names. The relay carries the match until a direct route is found, and cannot read
//! it. Such a transport hears only machines that hold its invitation.
//!
//! ```c
//! const char *relay = "game:PASSWORD@relay.example.com";
//! lks_udp_listen_with_relay(relay, &udp, &error);               // on a host
//! lks_udp_invitation(udp, text, sizeof text, &length, &error);  // some frames later
//! lks_udp_connect_with_relay(relay, pasted, &udp, &error);      // on a friend's machine
//! ```
//!
//! A relay is "USER:PASSWORD@HOST:PORT", where a missing port is 3478. Looking up a name blocks.
//! An invitation may be pasted in any case, with spaces, line breaks, quotes or words around it.

use std::ffi::c_char;

use lockstride_udp::{Invitation, Relay, RelayFault, Route, UdpError, UdpTransport};

use crate::boundary::status::*;
use crate::boundary::{Buffer, Failure, Out, Result, guard, not_found, text};
use crate::session::def::LksPeer;
use crate::session::udp::{LksUdpTransport, lock};

/// How datagrams reach a peer: one of the `LKS_ROUTE_` constants.
pub type LksRoute = u32;

/// Straight to the peer's machine.
pub const LKS_ROUTE_DIRECT: LksRoute = 0;
/// By way of the relay.
pub const LKS_ROUTE_RELAYED: LksRoute = 1;

/// What keeps a transport from reaching others through its relay: one of the `LKS_RELAY_`
/// constants.
pub type LksRelayFault = u32;

/// Nothing does, or the transport has no relay.
pub const LKS_RELAY_NONE: LksRelayFault = 0;
/// Nothing comes back from the relay.
pub const LKS_RELAY_SILENT: LksRelayFault = 1;
/// The relay has no such account.
pub const LKS_RELAY_WRONG_ACCOUNT: LksRelayFault = 2;
/// The relay or the account has as many ports as it may.
pub const LKS_RELAY_FULL: LksRelayFault = 3;
/// The relay gives no port, for some other reason.
pub const LKS_RELAY_REFUSED: LksRelayFault = 4;
/// The relay gave a port, and nothing can reach that port from its others.
pub const LKS_RELAY_NOT_FORWARDING: LksRelayFault = 5;
/// The invitation that was dialled last came from a machine with another relay.
pub const LKS_RELAY_OTHER_RELAY: LksRelayFault = 6;
/// The invitation that was dialled last has had no answer in 10 s of trying.
pub const LKS_RELAY_UNANSWERED: LksRelayFault = 7;

fn code_of(fault: RelayFault) -> LksRelayFault {
    match fault {
        RelayFault::Silent => LKS_RELAY_SILENT,
        RelayFault::WrongAccount => LKS_RELAY_WRONG_ACCOUNT,
        RelayFault::Full => LKS_RELAY_FULL,
        RelayFault::NotForwarding => LKS_RELAY_NOT_FORWARDING,
        RelayFault::OtherRelay => LKS_RELAY_OTHER_RELAY,
        RelayFault::Unanswered => LKS_RELAY_UNANSWERED,
        RelayFault::Refused | _ => LKS_RELAY_REFUSED,
    }
}

fn fault_of(code: LksRelayFault) -> Result<Option<RelayFault>> {
    Ok(Some(match code {
        LKS_RELAY_NONE => return Ok(None),
        LKS_RELAY_SILENT => RelayFault::Silent,
        LKS_RELAY_WRONG_ACCOUNT => RelayFault::WrongAccount,
        LKS_RELAY_FULL => RelayFault::Full,
        LKS_RELAY_REFUSED => RelayFault::Refused,
        LKS_RELAY_NOT_FORWARDING => RelayFault::NotForwarding,
        LKS_RELAY_OTHER_RELAY => RelayFault::OtherRelay,
        LKS_RELAY_UNANSWERED => RelayFault::Unanswered,
        _ => return Err(Failure::new(LKS_INVALID_ARGUMENT, "`fault` is no LKS_RELAY_ constant")),
    }))
}

unsafe fn read_invitation(invitation: *const c_char) -> Result<Invitation> {
    Ok(text(invitation, "invitation")?.parse().map_err(UdpError::BadInvitation)?)
}

/// For a host or a server behind a router: takes any free port, and asks the relay for an
/// invitation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_listen_with_relay(
    relay: *const c_char,
    udp: *mut *mut LksUdpTransport,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let out = Out::new(udp, "udp")?;
        let relay: Relay = text(relay, "relay")?.parse()?;
        out.set_new(UdpTransport::listen_with_relay(&relay)?.into())
    })
}

/// For a client or a spectator: the same, and dials the machine that gave `invitation` as peer 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_connect_with_relay(
    relay: *const c_char,
    invitation: *const c_char,
    udp: *mut *mut LksUdpTransport,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (out, invitation) = (Out::new(udp, "udp")?, read_invitation(invitation)?);
        let relay: Relay = text(relay, "relay")?.parse()?;
        out.set_new(UdpTransport::connect_with_relay(&relay, invitation)?.into())
    })
}

/// Gives the peer number of the machine that gave `invitation`. Nothing is sent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_dial_invitation(
    udp: *mut LksUdpTransport,
    invitation: *const c_char,
    peer: *mut LksPeer,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (mut udp, out) = (lock(udp)?, Out::new(peer, "peer")?);
        out.set(udp.dial_invitation(read_invitation(invitation)?)?)
    })
}

/// Writes what a friend needs to reach this machine, in at most 32 bytes. The text is empty until
/// the relay has answered. It changes if the relay restarts or this machine's address does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_invitation(
    udp: *const LksUdpTransport,
    text: *mut c_char,
    capacity: u32,
    length: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let invitation = lock(udp)?.invitation().map(|it| it.to_string()).unwrap_or_default();
        Buffer::new(text, capacity, length, "text")?.fill_text(&invitation)
    })
}

/// Gives how datagrams reach a peer at present. With a relay, each peer starts as relayed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_route_of(
    udp: *const LksUdpTransport,
    peer: LksPeer,
    route: *mut LksRoute,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (udp, out) = (lock(udp)?, Out::new(route, "route")?);
        out.set(
            match udp.route_of(peer).ok_or_else(|| not_found!("peer {peer} has no route", peer))? {
                Route::Direct => LKS_ROUTE_DIRECT,
                Route::Relayed => LKS_ROUTE_RELAYED,
            },
        )
    })
}

/// Gives what keeps the transport from reaching others through its relay. The transport goes on
/// trying, and its direct routes go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_udp_relay_fault(
    udp: *const LksUdpTransport,
    fault: *mut LksRelayFault,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (udp, out) = (lock(udp)?, Out::new(fault, "fault")?);
        out.set(udp.relay_fault().map_or(LKS_RELAY_NONE, code_of))
    })
}

/// Writes a fault in English, for a player, in at most 128 bytes. `LKS_RELAY_NONE` has no text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_relay_fault_text(
    fault: LksRelayFault,
    text: *mut c_char,
    capacity: u32,
    length: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let buffer = Buffer::new(text, capacity, length, "text")?;
        buffer.fill_text(&fault_of(fault)?.map(|it| it.to_string()).unwrap_or_default())
    })
}
