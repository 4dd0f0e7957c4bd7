//! Messages outside the simulation.

use super::{Role, Session};
use crate::net::{MAX_MESSAGE_BYTES, Message, Phase, Recipients, SessionError, check_length};
use crate::world::PlayerId;

impl Session {
    /// Sends up to 64 KiB that never enter the simulation or a replay, and returns the message's
    /// number. Each recipient gets this session's messages once and in order, even across a
    /// reconnect or a host migration, or else this session gets a
    /// [`Notice::MessageUndelivered`](crate::net::Notice::MessageUndelivered).
    ///
    /// `from` is a local player or a bot, or [`PlayerId::AUTHORITY`] on the authority.
    /// [`PlayerId::NONE`] stands for this machine: its first player, or else the spectator or the
    /// server that it is.
    #[doc(alias("chat", "whisper", "RPC"))]
    pub fn send_message(
        &mut self,
        mut from: PlayerId,
        to: Recipients,
        bytes: &[u8],
    ) -> Result<u64, SessionError> {
        check_length("message", bytes, MAX_MESSAGE_BYTES)?;
        if to == Recipients::NONE {
            return Err(SessionError::NoRecipients);
        }
        if matches!(self.phase(), Phase::Ended | Phase::Closed) {
            return Err(SessionError::Over);
        }
        if from.is_none() && self.is_authority() && self.local_players().next().is_none() {
            from = PlayerId::AUTHORITY;
        }
        let is_own = match &self.role {
            Role::Authority(authority) => {
                from == PlayerId::AUTHORITY || authority.seats.own_seats() & from.bit() != 0
            }
            Role::Playback(_) => return Err(SessionError::Over),
            _ if from == PlayerId::AUTHORITY => return Err(SessionError::NotAuthority),
            _ => self.local_players().any(|player| player == from),
        };
        if !is_own && !from.is_none() {
            return Err(SessionError::UnknownPlayer(from));
        }
        let message = Message { from, peer: None, to, bytes: bytes.to_vec() };
        let (tick, is_authority) = (self.verified().tick(), self.is_authority());
        self.endpoint.outbox.push(message, tick, is_authority)
    }

    /// The next message for this machine. Call it until it gives `None`, after each update. The
    /// newest 16 MiB are kept.
    pub fn poll_message(&mut self) -> Option<Message> {
        self.endpoint.inbox.pop()
    }

    /// The message that [`poll_message`](Self::poll_message) would take.
    pub fn peek_message(&self) -> Option<&Message> {
        self.endpoint.inbox.front()
    }

    pub(super) fn report_lost_messages(&mut self) {
        let is_over = matches!(self.phase(), Phase::Ended | Phase::Closed) && !self.is_closing();
        self.endpoint.report_lost_messages(is_over);
    }
}
