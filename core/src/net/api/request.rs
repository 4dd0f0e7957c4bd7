//! What a client asks of the authority.

use alloc::vec::Vec;
use core::fmt;

use super::PublicKey;

/// What a client joins as.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct JoinRequest {
    /// How many seats the client wants: 0 to watch, more than 1 for a split screen.
    pub players: u32,
    /// What everyone may know, such as a name. It is shown to
    /// [`admit`](super::SessionCallbacks::admit), and then sealed into the join of each of its
    /// players, for every machine and every replay.
    pub payload: Vec<u8>,
    /// A password or a sign-in token. Only [`admit`](super::SessionCallbacks::admit) sees it.
    pub credentials: Vec<u8>,
    /// The key that the authority must prove it holds, before it is sent anything. With none, any
    /// key is taken at first, and the same one is required on each reconnect.
    pub server_key: Option<PublicKey>,
    /// From an earlier session, to get its seats back. If none waits for it, this is an ordinary
    /// join, and the ticket owns the new seats.
    pub ticket: Option<Ticket>,
}

impl JoinRequest {
    /// Asks for one seat.
    pub fn player(payload: &[u8]) -> Self {
        let (payload, credentials) = (payload.to_vec(), Vec::new());
        Self { players: 1, payload, credentials, server_key: None, ticket: None }
    }

    /// Asks to watch.
    pub fn spectator(payload: &[u8]) -> Self {
        Self { players: 0, ..Self::player(payload) }
    }
}

/// Leaves out the credentials, so that a log does not keep them.
impl fmt::Debug for JoinRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JoinRequest")
            .field("players", &self.players)
            .field("payload", &self.payload)
            .field("server_key", &self.server_key)
            .field("ticket", &self.ticket)
            .finish_non_exhaustive()
    }
}

/// A player's claim on their seats, in any number of matches and saves. Any 16 bytes from the
/// operating system's random source make one. Whoever has them can take those seats, so keep them
/// private.
#[derive(Clone, Copy, PartialEq, Eq)]
#[doc(alias = "reconnect token")]
pub struct Ticket(pub [u8; 16]);

impl Ticket {
    /// A buffer that was never filled would make all its players one, so zeros are no ticket.
    pub(crate) fn unless_blank(self) -> Option<Self> {
        (self.0 != [0; 16]).then_some(self)
    }
}

impl fmt::Debug for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Ticket(..)")
    }
}
