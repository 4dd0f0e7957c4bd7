//! What a client asks of the authority.

use alloc::vec::Vec;
use core::fmt;

/// What a client joins as.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JoinRequest {
    /// How many seats it wants: 0 to watch, more than 1 for a split screen.
    pub players: u32,
    /// Shown to [`SessionCallbacks::admit`](super::SessionCallbacks::admit), and then sealed into
    /// the join of each of its players.
    pub payload: Vec<u8>,
    /// From an earlier session, to get its seats back. If they are no longer held, this is an
    /// ordinary join.
    pub ticket: Option<Ticket>,
}

impl JoinRequest {
    /// Asks for one seat.
    pub fn player(payload: &[u8]) -> Self {
        Self { players: 1, payload: payload.to_vec(), ticket: None }
    }

    /// Asks to watch.
    pub fn spectator(payload: &[u8]) -> Self {
        Self { players: 0, ..Self::player(payload) }
    }
}

/// A client's claim on its seats. Whoever has these bytes can take them, so keep them private.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ticket(pub [u8; 16]);

impl fmt::Debug for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Ticket(..)")
    }
}
