//! The client's half of the handshake.

use alloc::vec::Vec;

use crate::net::secrets::Secrets;
use crate::net::wire::handshake::{self, Cookie, HELLO_OVERHEAD_BYTES, Hello, Message, Welcome};
use crate::net::wire::{Malformed, require};
use crate::net::{
    Cause, Disconnect, Endpoint, JoinRequest, MAX_PAYLOAD_BYTES, Peer, SessionError,
    SessionSettings, Ticket, check_length,
};
use crate::world::{Fingerprint, Game, MAX_PLAYERS};

const RETRY_US: u64 = 100_000;

pub(super) enum Answer {
    Pending,
    Accepted { welcome: Welcome, resumed: bool, is_reconnect: bool },
    Refused(Disconnect),
}

pub(super) struct Dialer {
    request: JoinRequest,
    fingerprint: Vec<u8>,
    packet_bytes: u16,
    secrets: Secrets,
    /// The match that this session has been in.
    match_id: Option<u64>,
    attempt: Attempt,
}

#[derive(Default)]
struct Attempt {
    /// Every answer repeats it, so one from off the path or from an earlier attempt is ignored.
    nonce: u64,
    cookie: Cookie,
    /// Counts only the time in which this machine was awake to try.
    waited_us: u64,
    sent_us: Option<u64>,
}

impl Dialer {
    pub(super) fn new(
        game: &Game,
        settings: &SessionSettings,
        entropy: [u8; 16],
        request: JoinRequest,
    ) -> Result<Self, SessionError> {
        let (value, max) = (request.players.into(), MAX_PLAYERS as u64);
        if value > max {
            return Err(SessionError::OutOfRange { name: "players", value, min: 0, max });
        }
        let room = settings.max_packet_bytes as usize - HELLO_OVERHEAD_BYTES;
        let limit = MAX_PAYLOAD_BYTES.min(room - Fingerprint::MIN_BYTES);
        check_length("join payload", &request.payload, limit)?;
        let mut secrets = Secrets::new(entropy);
        Ok(Self {
            fingerprint: game.full_fingerprint().to_bytes(room - request.payload.len()),
            packet_bytes: settings.max_packet_bytes as u16,
            attempt: Attempt { nonce: secrets.draw_u64(), ..Attempt::default() },
            match_id: None,
            secrets,
            request,
        })
    }

    pub(super) fn has_connected(&self) -> bool {
        self.match_id.is_some()
    }

    pub(super) fn ticket(&self) -> Option<Ticket> {
        self.request.ticket
    }

    pub(super) fn redial(&mut self) {
        self.attempt = Attempt { nonce: self.secrets.draw_u64(), ..Attempt::default() };
    }

    pub(super) fn handle_datagram(&mut self, datagram: &[u8]) -> Result<Answer, Malformed> {
        let (nonce, message) = handshake::read(datagram)?;
        require(nonce == self.attempt.nonce)?;
        Ok(match message {
            Message::Challenge(cookie) => {
                if self.attempt.cookie.stamp_us == 0 {
                    self.attempt.sent_us = None;
                }
                self.attempt.cookie = cookie;
                Answer::Pending
            }
            Message::Welcome(welcome) if self.match_id.is_some_and(|id| id != welcome.match_id) => {
                Answer::Refused(Disconnect::new(
                    Cause::AuthorityLeft,
                    "another match has begun there",
                ))
            }
            Message::Welcome(welcome) => {
                require(welcome.packet_bytes <= self.packet_bytes)?;
                let ticket = Ticket(welcome.ticket);
                let resumed = self.request.ticket.replace(ticket) == Some(ticket);
                let is_reconnect = self.match_id.replace(welcome.match_id).is_some();
                Answer::Accepted { welcome, resumed, is_reconnect }
            }
            Message::Refusal(reason) => Answer::Refused(reason),
            Message::Hello(_) | Message::Foreign(_) => return Err(Malformed),
        })
    }

    pub(super) fn has_timed_out(&self, endpoint: &Endpoint) -> bool {
        self.attempt.waited_us >= endpoint.settings.connect_timeout_us
    }

    pub(super) fn transmit(&mut self, endpoint: &mut Endpoint, authority: Peer) {
        let (attempt, now_us) = (&mut self.attempt, endpoint.now_us);
        attempt.waited_us += endpoint.since_update_us().min(endpoint.settings.max_catch_up_us);
        if attempt.sent_us.is_some_and(|sent_us| now_us - sent_us < RETRY_US) {
            return;
        }
        attempt.sent_us = Some(now_us);
        let hello = Hello {
            cookie: attempt.cookie,
            packet_bytes: self.packet_bytes,
            players: self.request.players as u8,
            ticket: self.request.ticket.map_or([0; 16], |ticket| ticket.0),
            payload: &self.request.payload,
            fingerprint: &self.fingerprint,
        };
        endpoint.send(authority, |out| hello.write(out, attempt.nonce));
    }
}
