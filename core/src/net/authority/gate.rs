//! Answers strangers. It keeps nothing about one until its address is proved and its game matches.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use siphasher::sip::SipHasher24;

use crate::net::secrets::Secret;
use crate::net::wire::handshake::{self, Cookie, Hello, Message};
use crate::net::wire::{Malformed, PROTOCOL_VERSION, require};
use crate::net::{Cause, Disconnect, Endpoint, Notice, Peer};
use crate::world::Game;

const COOKIE_LIFE_US: u64 = 10_000_000;
/// Hellos past these wait for the client's next try.
const MAX_HELLOS_PER_UPDATE: u32 = 512;
const MAX_CANDIDATES: usize = 128;

/// A hello that has passed the gate.
pub(super) struct Candidate {
    pub peer: Peer,
    pub nonce: u64,
    pub stamp_us: u64,
    pub packet_bytes: u16,
    pub players: u8,
    pub ticket: Secret,
    pub payload: Vec<u8>,
}

pub(super) struct Gate {
    game: Game,
    key: Secret,
    stamp_us: u64,
    hellos: u32,
    candidates: VecDeque<Candidate>,
}

impl Gate {
    pub(super) fn new(game: &Game, key: Secret) -> Self {
        Self { game: game.clone(), key, stamp_us: 0, hellos: 0, candidates: VecDeque::new() }
    }

    fn cookie(&self, peer: Peer, nonce: u64, stamp_us: u64) -> Cookie {
        let words = [peer, nonce, stamp_us].map(u64::to_le_bytes);
        Cookie { stamp_us, tag: SipHasher24::new_with_key(&self.key).hash(words.as_flattened()) }
    }

    pub(super) fn handle_datagram(
        &mut self,
        endpoint: &mut Endpoint,
        peer: Peer,
        datagram: &[u8],
    ) -> Result<(), Malformed> {
        let (nonce, message) = handshake::read(datagram)?;
        require(self.hellos < MAX_HELLOS_PER_UPDATE)?;
        self.hellos += 1;
        // An address that is not proved may be a victim's, so it gets no more than was sent.
        let limit = datagram.len();
        match message {
            Message::Hello(hello) if self.is_proved(endpoint, peer, nonce, hello.cookie) => {
                self.handle_proved(endpoint, peer, nonce, &hello)
            }
            Message::Hello(_) => {
                self.stamp_us = endpoint.now_us.max(self.stamp_us + 1);
                let cookie = self.cookie(peer, nonce, self.stamp_us);
                endpoint.send_at_most(peer, limit, |out| {
                    handshake::write_challenge(out, nonce, cookie)
                });
                Ok(())
            }
            Message::Foreign(version) => {
                let detail =
                    format!("the protocol is version {PROTOCOL_VERSION} here and {version} there");
                let reason = incompatible(detail);
                endpoint
                    .send_at_most(peer, limit, |out| handshake::write_refusal(out, nonce, &reason));
                Ok(())
            }
            _ => Err(Malformed),
        }
    }

    fn is_proved(&self, endpoint: &Endpoint, peer: Peer, nonce: u64, cookie: Cookie) -> bool {
        cookie.tag == self.cookie(peer, nonce, cookie.stamp_us).tag
            && endpoint.now_us.saturating_sub(cookie.stamp_us) <= COOKIE_LIFE_US
    }

    fn handle_proved(
        &mut self,
        endpoint: &mut Endpoint,
        peer: Peer,
        nonce: u64,
        hello: &Hello,
    ) -> Result<(), Malformed> {
        if let Some(difference) = self.game.full_fingerprint().difference(hello.fingerprint) {
            refuse(endpoint, peer, nonce, incompatible(difference));
            return Ok(());
        }
        require(self.candidates.len() < MAX_CANDIDATES)?;
        require(self.candidates.iter().all(|candidate| candidate.peer != peer))?;
        self.candidates.push_back(Candidate {
            peer,
            nonce,
            stamp_us: hello.cookie.stamp_us,
            packet_bytes: hello.packet_bytes.min(endpoint.settings.max_packet_bytes as u16),
            players: hello.players,
            ticket: hello.ticket,
            payload: hello.payload.to_vec(),
        });
        Ok(())
    }

    /// Called until it gives `None`, once an update.
    pub(super) fn poll_candidate(&mut self) -> Option<Candidate> {
        self.hellos = 0;
        self.candidates.pop_front()
    }
}

/// The client reads this too, so it says whose side "here" is.
fn incompatible(difference: String) -> Disconnect {
    Disconnect::new(Cause::Incompatible, format!("the authority says that {difference}"))
}

pub(super) fn refuse(endpoint: &mut Endpoint, peer: Peer, nonce: u64, reason: Disconnect) {
    endpoint.send(peer, |out| handshake::write_refusal(out, nonce, &reason));
    endpoint.notify(Notice::Disconnected { peer, reason });
}
