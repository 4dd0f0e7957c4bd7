//! The local players that a game has asked for during a match, and that await admission.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::net::{MAX_CREDENTIALS_BYTES, MAX_PAYLOAD_BYTES, SessionError, check_length};
use crate::world::MAX_PLAYERS;

pub(crate) struct PlayerRequest {
    /// By which the notice of the answer names the request.
    pub number: u32,
    pub payload: Vec<u8>,
    pub credentials: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct PlayerRequests {
    /// Oldest first.
    pub waiting: VecDeque<PlayerRequest>,
    made: u32,
}

impl PlayerRequests {
    pub(crate) fn push(&mut self, payload: &[u8], credentials: &[u8]) -> Result<u32, SessionError> {
        check_length("join payload", payload, MAX_PAYLOAD_BYTES)?;
        check_length("credentials field", credentials, MAX_CREDENTIALS_BYTES)?;
        if self.waiting.len() >= MAX_PLAYERS {
            return Err(SessionError::Full);
        }
        self.made = self.made.wrapping_add(1);
        let (payload, credentials) = (payload.to_vec(), credentials.to_vec());
        self.waiting.push_back(PlayerRequest { number: self.made, payload, credentials });
        Ok(self.made)
    }
}
