//! Seats and split screen
//!
//! A session that starts from a save plays only its own seats (player slots) and the bots. The rest
//! are in `LksSessionInfo.waiting_players` until their owners come back with their tickets. The
//! game can give such a seat away here or in `admit`, or free it with `lks_session_remove_player`.

use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Out, array, guard};
use crate::session::handle::{LksSession, lock};
use crate::world::ids::{LksPlayerId, some_player};

/// On an authority, gives a waiting player's seat, or a bot's, to the next person who joins, with
/// its objects. Until someone does, its owner can still come back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_open_seat(
    session: *mut LksSession,
    player: LksPlayerId,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.open_seat(some_player(player)?)?))
}

/// On an authority, has a bot play a waiting player's seat until its owner comes back. `payload`
/// goes to `on_player_replaced`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_give_to_bot(
    session: *mut LksSession,
    player: LksPlayerId,
    payload: *const u8,
    length: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (mut session, payload) = (lock(session)?, array(payload, length, "payload")?);
        Ok(session.give_to_bot(some_player(player)?, &payload)?)
    })
}

/// Asks for one more player at this machine, who goes through the authority's `admit` as a join
/// does. `request`, which may be NULL, gets a number that comes back in an
/// `LKS_NOTICE_PLAYER_ADMITTED` or an `LKS_NOTICE_PLAYER_REFUSED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_request_player(
    session: *mut LksSession,
    payload: *const u8,
    payload_length: u32,
    credentials: *const u8,
    credentials_length: u32,
    request: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let payload = array(payload, payload_length, "payload")?;
        let credentials = array(credentials, credentials_length, "credentials")?;
        Out::optional(request).set(lock(session)?.request_player(&payload, &credentials)?)
    })
}
