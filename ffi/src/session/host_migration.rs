//! Host migration
//!
//! When a player's host leaves or goes silent, one of its clients takes over. That happens only
//! where the transport gives each machine an address that the others can dial: any bytes, such as a
//! Steam id. Lockstride's own transport makes these calls itself.
//!
//! ```c
//! lks_session_set_local_address(session, own_id, sizeof own_id, &error); // once, on every machine
//! // After each update:
//! while (!lks_session_poll_dial(session, address, sizeof address, &length, NULL) && length)
//!     lks_session_handle_dial(session, address, length, dial(address, length), NULL);
//! ```

use lockstride::net;

use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Buffer, array, guard};
use crate::session::def::LksPeer;
use crate::session::handle::{LksSession, lock};

/// The longest address for host migration.
pub const LKS_MAX_ADDRESS_BYTES: u32 = 256;
const _: () = assert!(LKS_MAX_ADDRESS_BYTES as usize == net::MAX_ADDRESS_BYTES);

/// Switches host migration on for this machine: its transport can dial addresses, and the others can
/// dial it at this one. With a `length` of 0, they get the address at which the host sees it. Call
/// it on the host and on each client, and again whenever the address changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_set_local_address(
    session: *mut LksSession,
    address: *const u8,
    length: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.set_local_address(&array(address, length, "address")?)?))
}

/// Says where the transport sees a connected peer, for a client that does not know its own address.
/// Any client may become the host, so call it in every mode. It does nothing for a peer that is not
/// this session's client.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_set_peer_address(
    session: *mut LksSession,
    peer: LksPeer,
    address: *const u8,
    length: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.set_peer_address(peer, &array(address, length, "address")?)?))
}

/// Gives the next address for the transport to dial, or a `length` of 0 when there are no more.
/// `capacity` must be at least `LKS_MAX_ADDRESS_BYTES`. The bytes are another player's, so check them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_poll_dial(
    session: *mut LksSession,
    address: *mut u8,
    capacity: u32,
    length: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        // Checked before one is taken, so that a refusal loses none.
        let buffer = Buffer::new(address, capacity, length, "address")?;
        let (mut session, buffer) = (lock(session)?, buffer.with_room(net::MAX_ADDRESS_BYTES)?);
        buffer.fill(session.poll_dial().unwrap_or_default().into_iter())
    })
}

/// Says which peer an address from `lks_session_poll_dial` has, at once or frames later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_handle_dial(
    session: *mut LksSession,
    address: *const u8,
    length: u32,
    peer: LksPeer,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(session)?.handle_dial(&array(address, length, "address")?, peer);
        Ok(())
    })
}
