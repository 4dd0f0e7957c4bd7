//! The client's half of the handshake, and its join.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::net::connection::{Connection, FIRST_COPIES, Side, Unacked};
use crate::net::crypto::{Csprng, Initiator, proofs};
use crate::net::wire::briefing::Position;
use crate::net::wire::bytes::Reader;
use crate::net::wire::frames::Channel;
use crate::net::wire::handshake::{self, Cookie, Hello, Message, TransportParameters};
use crate::net::wire::join::{Join, MAX_FINGERPRINT_BYTES, Welcome};
use crate::net::wire::{Malformed, require};
use crate::net::{
    Cause, Disconnect, Endpoint, JoinRequest, MAX_CREDENTIALS_BYTES, MAX_PAYLOAD_BYTES, Peer,
    PublicKey, SessionError, SessionSettings, Ticket, check_length,
};
use crate::world::{Game, MAX_PLAYERS, MatchId};

const RETRY_US: u64 = 100_000;
/// The same toward a new host, since the whole match waits.
const SUCCESSOR_RETRY_US: u64 = 30_000;

pub(super) enum HandshakeProgress {
    Pending,
    Accepted {
        connection: Box<Connection>,
        welcome: Box<Welcome>,
        is_reconnect: bool,
        /// Whether the authority has started again from a save, and whether under another key.
        is_reset: bool,
        is_key_new: bool,
    },
    /// Holds the connection, if there is one on which to send a close.
    Refused(Disconnect, Option<Box<Connection>>),
}

enum Stage {
    /// Sending hellos.
    SendingHello {
        /// Every answer repeats the nonce, so an off-path forgery or an answer to an earlier
        /// attempt is ignored.
        nonce: u64,
        cookie: Cookie,
        noise: Box<Initiator>,
        sent_us: Option<u64>,
    },
    /// Sending the join, encrypted, and waiting for the welcome.
    Joining { connection: Box<Connection>, key: PublicKey, join: Vec<u8>, copies: u32 },
    /// The next update starts an attempt.
    Idle,
}

/// The authority that last accepted this session.
#[derive(Clone, Copy)]
struct Known {
    key: PublicKey,
    is_key_lasting: bool,
    match_id: MatchId,
    run_id: u64,
}

impl Known {
    /// Whether to go on with a machine that holds `key`. An authority that stores no key has a new
    /// one after a restart, and is then known by its save.
    fn accepts(&self, key: PublicKey, match_proof: &[u8]) -> bool {
        key == self.key
            || !self.is_key_lasting && proofs::verify_match(match_proof, &self.match_id, key)
    }
}

pub(super) struct ClientHandshake {
    authority: Peer,
    pub(super) request: JoinRequest,
    fingerprint: Vec<u8>,
    packet_bytes: u16,
    csprng: Csprng,
    known: Option<Known>,
    /// The key of a new host, for which the last one has vouched. It takes the place of any pin.
    successor_key: Option<PublicKey>,
    has_withheld_credentials: bool,
    pub(super) position: Option<Position>,
    stage: Stage,
    /// Time spent connecting. A freeze would use up the timeout without a try, so it does not
    /// count.
    waited_us: u64,
}

impl ClientHandshake {
    pub(super) fn new(
        game: &Game,
        settings: &SessionSettings,
        entropy: [u8; 16],
        authority: Peer,
        request: JoinRequest,
    ) -> Result<Self, SessionError> {
        let (value, max) = (request.players.into(), MAX_PLAYERS as u64);
        if value > max {
            return Err(SessionError::OutOfRange { name: "players", value, min: 0, max });
        }
        check_length("join payload", &request.payload, MAX_PAYLOAD_BYTES)?;
        check_length("credentials field", &request.credentials, MAX_CREDENTIALS_BYTES)?;
        Ok(Self {
            authority,
            request: JoinRequest {
                ticket: request.ticket.and_then(Ticket::unless_blank),
                ..request
            },
            fingerprint: game.full_fingerprint().to_bytes(MAX_FINGERPRINT_BYTES),
            packet_bytes: settings.max_packet_bytes as u16,
            csprng: Csprng::new(entropy),
            known: None,
            successor_key: None,
            has_withheld_credentials: false,
            position: None,
            stage: Stage::Idle,
            waited_us: 0,
        })
    }

    /// The authority's key, once this client has been accepted.
    pub(super) fn server_key(&self) -> Option<PublicKey> {
        self.known.map(|known| known.key)
    }

    pub(super) fn ticket(&self) -> Option<Ticket> {
        self.request.ticket
    }

    pub(super) fn match_id(&self) -> Option<MatchId> {
        self.known.map(|known| known.match_id)
    }

    pub(super) fn fork_csprng(&mut self) -> Csprng {
        Csprng::new(self.csprng.next_bytes())
    }

    /// For a host that has stepped down, and so was its own last authority.
    pub(super) fn remember(&mut self, key: PublicKey, match_id: MatchId, run_id: u64) {
        self.known = Some(Known { key, is_key_lasting: true, match_id, run_id });
    }

    /// Starts again, unless the attempt is aimed there already. With no key, `peer` is the last
    /// authority.
    pub(super) fn aim(&mut self, peer: Peer, successor_key: Option<PublicKey>) {
        if (self.authority, self.successor_key) != (peer, successor_key) {
            (self.authority, self.successor_key, self.stage) = (peer, successor_key, Stage::Idle);
        }
    }

    /// Passes an update with nobody to connect to.
    pub(super) fn wait(&mut self, endpoint: &Endpoint) {
        self.stage = Stage::Idle;
        self.count_time(endpoint);
    }

    fn count_time(&mut self, endpoint: &Endpoint) {
        self.waited_us += endpoint.since_update_us().min(endpoint.settings.max_catch_up_us);
    }

    /// Ends the attempt, and gives its connection if it has got that far.
    pub(super) fn abort(&mut self) -> Option<Box<Connection>> {
        match core::mem::replace(&mut self.stage, Stage::Idle) {
            Stage::Joining { connection, .. } => Some(connection),
            Stage::SendingHello { .. } | Stage::Idle => None,
        }
    }

    pub(super) fn handle_datagram(
        &mut self,
        endpoint: &Endpoint,
        datagram: &[u8],
    ) -> Result<HandshakeProgress, Malformed> {
        match &mut self.stage {
            Stage::Idle => Err(Malformed),
            Stage::SendingHello { .. } => self.handle_handshake(endpoint, datagram),
            Stage::Joining { connection, key, .. } => {
                connection.handle_packet(endpoint.now_us, datagram, 0)?;
                let key = *key;
                if let Some(reason) = connection.health.announced_close().cloned() {
                    let connection = self.abort();
                    let is_final = !reason.cause.is_transient();
                    return Ok(if is_final {
                        HandshakeProgress::Refused(self.explained(reason), connection)
                    } else {
                        HandshakeProgress::Pending
                    });
                }
                let receiver = connection.receiver(Channel::Bulk);
                match Welcome::read(receiver.unread()) {
                    Ok(None) => Ok(HandshakeProgress::Pending),
                    Ok(Some((welcome, size))) => {
                        receiver.consume(size);
                        self.handle_welcome(welcome, key)
                    }
                    Err(Malformed) => {
                        let reason = Disconnect::new(Cause::Violation, "the welcome is malformed");
                        Ok(HandshakeProgress::Refused(reason, self.abort()))
                    }
                }
            }
        }
    }

    fn handle_handshake(
        &mut self,
        endpoint: &Endpoint,
        datagram: &[u8],
    ) -> Result<HandshakeProgress, Malformed> {
        let Stage::SendingHello { nonce, cookie, noise, sent_us } = &mut self.stage else {
            return Err(Malformed);
        };
        let (their_nonce, message) = handshake::read(datagram)?;
        require(their_nonce == *nonce)?;
        let (cipher, key, payload) = match message {
            Message::Challenge(new) => {
                if core::mem::replace(cookie, new).stamp_us == 0 {
                    *sent_us = None;
                }
                return Ok(HandshakeProgress::Pending);
            }
            Message::Answer(answer) => noise.finish(answer)?,
            Message::Refusal(reason) => return Ok(HandshakeProgress::Refused(reason, None)),
            Message::Hello(_) | Message::OtherVersion(_) => return Err(Malformed),
        };
        self.stage = Stage::Idle;
        let is_successor = self.successor_key.is_some();
        require(self.successor_key.is_none_or(|vouched| vouched == key))?;
        if !is_successor && self.request.server_key.is_some_and(|pinned| pinned != key) {
            let reason = Disconnect::new(Cause::WrongKey, alloc::format!("it holds {key}"));
            return Ok(HandshakeProgress::Refused(reason, None));
        }
        let mut payload = Reader(&payload);
        let parameters = TransportParameters::read(&mut payload)?;
        if !is_successor && self.known.is_some_and(|known| !known.accepts(key, payload.0)) {
            return Ok(HandshakeProgress::Refused(another_match(), None));
        }
        require(parameters.packet_bytes <= self.packet_bytes)?;
        let new_ticket = || proofs::new_client_ticket(&mut self.csprng, &cipher);
        let ticket = *self.request.ticket.get_or_insert_with(new_ticket);
        // Every player can have a save, so a new key that has one is not trusted with credentials.
        let is_key_new = self.server_key().is_some_and(|known| known != key);
        self.has_withheld_credentials |= is_key_new && !self.request.credentials.is_empty();
        let mut join = Vec::new();
        Join {
            players: self.request.players as u8,
            proof: proofs::prove_ticket(&ticket, key, &cipher),
            payload: self.request.payload.clone(),
            credentials: if is_key_new { Vec::new() } else { self.request.credentials.clone() },
            fingerprint: self.fingerprint.clone(),
            position: self.position,
        }
        .write(&mut join);
        let connection =
            Connection::new(self.authority, Side::Client, cipher, parameters, endpoint.now_us);
        let copies = if is_successor { FIRST_COPIES } else { 0 };
        self.stage = Stage::Joining { connection: Box::new(connection), key, join, copies };
        Ok(HandshakeProgress::Pending)
    }

    /// "Wrong password" would mislead a player whose right one was never sent.
    fn explained(&self, mut reason: Disconnect) -> Disconnect {
        if reason.cause == Cause::Refused && self.has_withheld_credentials {
            reason.detail += " (this client's seats are gone, and a new host is not sent the old \
                credentials: join again with them)";
        }
        reason
    }

    fn handle_welcome(
        &mut self,
        welcome: Welcome,
        key: PublicKey,
    ) -> Result<HandshakeProgress, Malformed> {
        let connection = self.abort().ok_or(Malformed)?;
        let Welcome { is_key_lasting, match_id, run_id, .. } = welcome;
        if self.known.is_some_and(|known| known.match_id != match_id) {
            return Ok(HandshakeProgress::Refused(another_match(), Some(connection)));
        }
        let before = self.known.replace(Known { key, is_key_lasting, match_id, run_id });
        let is_key_new = before.is_some_and(|known| known.key != key);
        let is_reset = is_key_new || before.is_some_and(|known| known.run_id != run_id);
        if is_key_new {
            self.request.credentials.clear();
        }
        if let Some(vouched) = self.successor_key.take() {
            self.request.server_key = self.request.server_key.and(Some(vouched));
        }
        self.waited_us = 0;
        let (is_reconnect, welcome) = (before.is_some(), Box::new(welcome));
        Ok(HandshakeProgress::Accepted { connection, welcome, is_reconnect, is_reset, is_key_new })
    }

    pub(super) fn has_timed_out(&self, endpoint: &Endpoint) -> bool {
        self.waited_us >= endpoint.settings.connect_timeout_us
    }

    pub(super) fn transmit(&mut self, endpoint: &mut Endpoint) {
        let now_us = endpoint.now_us;
        self.count_time(endpoint);
        let retry_us = if self.successor_key.is_some() { SUCCESSOR_RETRY_US } else { RETRY_US };
        let needs_attempt = match &self.stage {
            Stage::Idle => true,
            Stage::SendingHello { .. } => false,
            Stage::Joining { connection, .. } => connection.health.has_timed_out(endpoint),
        };
        if needs_attempt {
            let nonce = self.csprng.next_u64();
            let prologue = handshake::prologue(nonce, self.packet_bytes);
            let noise = Box::new(Initiator::new(&mut self.csprng, &prologue));
            self.stage =
                Stage::SendingHello { nonce, cookie: Cookie::default(), noise, sent_us: None };
        }
        match &mut self.stage {
            Stage::SendingHello { nonce, cookie, noise, sent_us }
                if sent_us.is_none_or(|sent_us| now_us - sent_us >= retry_us) =>
            {
                *sent_us = Some(now_us);
                let (cookie, packet_bytes) = (*cookie, self.packet_bytes);
                let hello = Hello { cookie, packet_bytes, noise: &noise.message };
                endpoint.send(self.authority, |out| hello.write(out, *nonce));
            }
            Stage::Joining { connection, join, copies, .. } => {
                let bulk = &join[connection.acked(Channel::Bulk) as usize..];
                let unacked = Unacked { bulk, ..Unacked::default() };
                if *copies > 0 {
                    *copies -= 1;
                    connection.scheduler(endpoint, unacked).flush_bulk();
                }
                connection.scheduler(endpoint, unacked).send_ticks();
                connection.scheduler(endpoint, unacked).send_bulk();
            }
            Stage::SendingHello { .. } | Stage::Idle => {}
        }
    }
}

fn another_match() -> Disconnect {
    Disconnect::new(Cause::AuthorityLeft, "another match has begun there")
}
