//! The server's half of the handshake, with stateless address validation.
//!
//! Hellos with forged addresses could fill memory, use up the processor, or aim answers at a
//! victim. So until a cookie comes back, nothing is stored, no key exchange is made, and no answer
//! is longer than its hello. Compare QUIC's Retry (RFC 9000, "Address Validation").

use alloc::format;
use alloc::vec::Vec;

use siphasher::sip::SipHasher24;

use super::incompatible;
use super::pending::PendingConnection;
use crate::net::connection::{Connection, Side};
use crate::net::crypto::{self, Cipher, Csprng, proofs};
use crate::net::wire::handshake::{self, Cookie, Hello, Message, TransportParameters};
use crate::net::wire::{Malformed, PROTOCOL_VERSION, require};
use crate::net::{Endpoint, Peer, PrivateKey, PublicKey};
use crate::world::{MatchId, OwnerKey};

const COOKIE_LIFE_US: u64 = 10_000_000;
/// Hellos past these wait for the client's next try.
const MAX_HELLOS_PER_UPDATE: u32 = 512;
/// Each is four X25519 operations, so these are a millisecond or two.
const MAX_KEY_EXCHANGES_PER_UPDATE: u32 = 8;

/// A hello whose cookie has validated its address.
pub(super) struct ValidatedHello<'a> {
    pub peer: Peer,
    pub nonce: u64,
    pub hello: Hello<'a>,
}

pub(super) struct ServerHandshake {
    pub public_key: PublicKey,
    private_key: PrivateKey,
    /// Tells a client that comes back that this is still its match, even under a new key.
    match_proof: [u8; 32],
    cookie_key: [u8; 16],
    csprng: Csprng,
    /// The stamp of the last cookie made.
    stamp_us: u64,
    /// Peers whose addresses their votes have validated, each with the nonce of its first hello and
    /// the cookie that stands for. That saves a takeover a round trip.
    pub vouched: Vec<(Peer, Option<(u64, Cookie)>)>,
    /// How many of each this update has handled.
    hellos: u32,
    key_exchanges: u32,
}

impl ServerHandshake {
    pub(super) fn new(
        mut csprng: Csprng,
        private_key: Option<PrivateKey>,
        match_id: &MatchId,
    ) -> Self {
        let private_key = private_key.unwrap_or_else(|| PrivateKey(csprng.next_bytes()));
        let public_key = private_key.public_key();
        Self {
            public_key,
            private_key,
            match_proof: proofs::prove_match(match_id, public_key),
            cookie_key: csprng.next_bytes(),
            csprng,
            stamp_us: 0,
            vouched: Vec::new(),
            hellos: 0,
            key_exchanges: 0,
        }
    }

    pub(super) fn begin_update(&mut self) {
        (self.hellos, self.key_exchanges) = (0, 0);
    }

    pub(super) fn verify_ticket(&self, proof: &[u8], cipher: &Cipher) -> Option<OwnerKey> {
        proofs::verify_ticket(proof, &self.private_key, cipher)
    }

    fn cookie(&self, peer: Peer, nonce: u64, stamp_us: u64) -> Cookie {
        let words = [peer, nonce, stamp_us].map(u64::to_le_bytes);
        let tag = SipHasher24::new_with_key(&self.cookie_key).hash(words.as_flattened());
        Cookie { stamp_us, tag }
    }

    fn new_cookie(&mut self, now_us: u64, peer: Peer, nonce: u64) -> Cookie {
        self.stamp_us = now_us.max(self.stamp_us + 1);
        self.cookie(peer, nonce, self.stamp_us)
    }

    fn vouched_cookie(&mut self, now_us: u64, peer: Peer, nonce: u64) -> Option<Cookie> {
        let index = self.vouched.iter().position(|&(other, _)| other == peer)?;
        if self.vouched[index].1.is_none() {
            self.vouched[index].1 = Some((nonce, self.new_cookie(now_us, peer, nonce)));
        }
        self.vouched[index].1.filter(|&(first, _)| first == nonce).map(|(_, cookie)| cookie)
    }

    pub(super) fn handle_datagram<'a>(
        &mut self,
        endpoint: &mut Endpoint,
        peer: Peer,
        datagram: &'a [u8],
    ) -> Result<Option<ValidatedHello<'a>>, Malformed> {
        let (nonce, mut message) = handshake::read(datagram)?;
        require(self.hellos < MAX_HELLOS_PER_UPDATE)?;
        self.hellos += 1;
        if let Message::Hello(hello) = &mut message
            && hello.cookie.stamp_us == 0
        {
            hello.cookie = self.vouched_cookie(endpoint.now_us, peer, nonce).unwrap_or_default();
        }
        // The anti-amplification limit: this address may be a victim's, so it gets no more than was
        // sent.
        let now_us = endpoint.now_us;
        let mut answer =
            |write: &dyn Fn(&mut Vec<u8>)| endpoint.send_at_most(peer, datagram.len(), write);
        match message {
            Message::Hello(hello)
                if self.is_address_validated(now_us, peer, nonce, hello.cookie) =>
            {
                return Ok(Some(ValidatedHello { peer, nonce, hello }));
            }
            Message::Hello(_) => {
                let cookie = self.new_cookie(now_us, peer, nonce);
                answer(&|out| handshake::write_challenge(out, nonce, cookie));
            }
            Message::OtherVersion(version) => {
                let reason = incompatible(format!(
                    "the protocol is version {PROTOCOL_VERSION} here and {version} there"
                ));
                answer(&|out| handshake::write_refusal(out, nonce, &reason));
            }
            _ => return Err(Malformed),
        }
        Ok(None)
    }

    fn is_address_validated(&self, now_us: u64, peer: Peer, nonce: u64, cookie: Cookie) -> bool {
        cookie.tag == self.cookie(peer, nonce, cookie.stamp_us).tag
            && now_us.saturating_sub(cookie.stamp_us) <= COOKIE_LIFE_US
    }

    /// Does the key exchange. `is_taken` says whether a connection id is in use.
    pub(super) fn open(
        &mut self,
        endpoint: &Endpoint,
        &ValidatedHello { peer, nonce, ref hello }: &ValidatedHello,
        is_taken: impl Fn(u32) -> bool,
    ) -> Result<PendingConnection, Malformed> {
        require(self.key_exchanges < MAX_KEY_EXCHANGES_PER_UPDATE)?;
        self.key_exchanges += 1;
        let connection_id = self.csprng.next_u64() as u32;
        require(!is_taken(connection_id))?; // the client's next try draws another
        let packet_bytes = hello.packet_bytes.min(endpoint.settings.max_packet_bytes as u16);
        let parameters = TransportParameters { connection_id, packet_bytes };
        let prologue = handshake::prologue(nonce, hello.packet_bytes);
        let payload = [&parameters.to_bytes()[..], &self.match_proof].concat();
        let (csprng, key) = (&mut self.csprng, &self.private_key);
        let (cipher, answer) = crypto::respond(csprng, key, &prologue, hello.noise, &payload)?;
        let connection =
            Connection::new(peer, Side::Authority, cipher, parameters, endpoint.now_us);
        Ok(PendingConnection { connection, nonce, stamp_us: hello.cookie.stamp_us, answer })
    }
}
