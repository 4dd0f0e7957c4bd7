//! Accepts connections: takes a client from its first hello until its join has arrived.

mod handshake;
mod pending;

pub(super) use pending::PendingConnection;

use alloc::format;
use alloc::string::String;

use self::handshake::{ServerHandshake, ValidatedHello};
use self::pending::PendingConnections;
use crate::net::crypto::{Cipher, Csprng};
use crate::net::wire::Malformed;
use crate::net::wire::join::Join;
use crate::net::{Cause, Disconnect, Endpoint, Peer, PrivateKey, PublicKey};
use crate::world::{MatchId, OwnerKey};

/// What the listener asks about the connections that it has already handed on.
pub(super) trait Admitted {
    /// Whether the hello with this address and nonce has led to an open connection.
    fn has_attempt(&self, peer: Peer, nonce: u64) -> bool;

    fn has_connection_id(&self, id: u32) -> bool;
}

pub(super) struct Listener {
    handshake: ServerHandshake,
    pending: PendingConnections,
}

impl Listener {
    pub(super) fn new(csprng: Csprng, private_key: Option<PrivateKey>, match_id: &MatchId) -> Self {
        let handshake = ServerHandshake::new(csprng, private_key, match_id);
        Self { handshake, pending: PendingConnections::default() }
    }

    pub(super) fn public_key(&self) -> PublicKey {
        self.handshake.public_key
    }

    /// The key whose ticket the client at the other end of `cipher` holds.
    pub(super) fn verify_ticket(&self, proof: &[u8], cipher: &Cipher) -> Option<OwnerKey> {
        self.handshake.verify_ticket(proof, cipher)
    }

    /// Spares each of these peers the challenge of its next hello.
    pub(super) fn vouch_for(&mut self, peers: impl Iterator<Item = Peer>) {
        self.handshake.vouched.extend(peers.map(|peer| (peer, None)));
    }

    pub(super) fn begin_update(&mut self) {
        self.handshake.begin_update();
    }

    pub(super) fn handle_handshake(
        &mut self,
        endpoint: &mut Endpoint,
        peer: Peer,
        datagram: &[u8],
        admitted: &impl Admitted,
    ) -> Result<(), Malformed> {
        let Some(validated) = self.handshake.handle_datagram(endpoint, peer, datagram)? else {
            return Ok(());
        };
        let ValidatedHello { nonce, ref hello, .. } = validated;
        if admitted.has_attempt(peer, nonce)
            || !self.pending.handle_hello(endpoint, peer, nonce, hello.cookie.stamp_us)?
        {
            return Ok(());
        }
        let is_taken = |id| {
            admitted.has_connection_id(id) || self.pending.connections().any(|it| it.id() == id)
        };
        let pending = self.handshake.open(endpoint, &validated, is_taken)?;
        self.pending.insert(endpoint, pending);
        Ok(())
    }

    /// Takes a packet of a half-open connection, which is known by its address and id.
    pub(super) fn handle_packet(
        &mut self,
        now_us: u64,
        from: (Peer, u32),
        datagram: &[u8],
        position: u32,
    ) -> Result<(), Malformed> {
        self.pending.handle_packet(now_us, from, datagram, position)
    }

    /// Hands on the next connection whose join has arrived.
    pub(super) fn accept(&mut self, endpoint: &mut Endpoint) -> Option<(PendingConnection, Join)> {
        self.pending.poll_join(endpoint)
    }

    pub(super) fn transmit(&mut self, endpoint: &mut Endpoint) {
        self.pending.transmit(endpoint);
    }
}

/// A refusal for a difference between two builds. The client reads the text too, so it says whose
/// side "here" is.
pub(super) fn incompatible(difference: String) -> Disconnect {
    Disconnect::new(Cause::Incompatible, format!("the authority says that {difference}"))
}
