//! Proofs of possession: of a ticket by a client, and of a match's id by an authority.
//!
//! A ticket is the seed of an X25519 key, and the roster keeps only the public half. The ticket's
//! holder and the authority share a secret by static Diffie-Hellman, and the proof is a MAC of the
//! handshake's hash under that secret. So no authority ever sees a ticket, and a proof is no good
//! on another connection.

use alloc::vec::Vec;

use blake2::Blake2sMac256;
use blake2::digest::Mac;
use snow::params::DHChoice;
use snow::resolvers::{CryptoResolver, DefaultResolver};

use super::csprng::mac;
use super::{Cipher, Csprng};
use crate::net::{PrivateKey, PublicKey, Ticket};
use crate::world::{MatchId, OwnerKey};

/// `context` keeps two machines' tickets apart, even if a game gives both the same entropy.
fn new_ticket(seed: [u8; 16], context: &[u8]) -> Ticket {
    let bytes = mac(&seed, context).finalize().into_bytes();
    Ticket(core::array::from_fn(|index| bytes[index]))
}

pub(crate) fn new_client_ticket(csprng: &mut Csprng, cipher: &Cipher) -> Ticket {
    new_ticket(csprng.next_bytes(), cipher.handshake_hash())
}

pub(crate) fn new_host_ticket(entropy: [u8; 16]) -> Ticket {
    new_ticket(entropy, b"Lockstride host ticket")
}

pub(crate) fn ticket_key(ticket: &Ticket) -> PrivateKey {
    PrivateKey(mac(&ticket.0, b"Lockstride seat key").finalize().into_bytes().into())
}

pub(crate) fn owner_key(ticket: &Ticket) -> OwnerKey {
    OwnerKey(ticket_key(ticket).public_key().0)
}

/// X25519.
pub(super) fn dh(ours: &PrivateKey, theirs: &[u8; 32]) -> Option<[u8; 32]> {
    let (mut pair, mut shared) = (DefaultResolver.resolve_dh(&DHChoice::Curve25519)?, [0; 32]);
    pair.set(&ours.0);
    pair.dh(theirs, &mut shared).ok().map(|()| shared)
}

fn ticket_mac(ours: &PrivateKey, theirs: &[u8; 32], cipher: &Cipher) -> Option<Blake2sMac256> {
    Some(mac(&dh(ours, theirs)?, cipher.handshake_hash()))
}

/// The ticket's public half, and then the MAC.
pub(crate) fn prove_ticket(ticket: &Ticket, authority: PublicKey, cipher: &Cipher) -> Vec<u8> {
    let tag = ticket_mac(&ticket_key(ticket), &authority.0, cipher);
    let tag = tag.into_iter().flat_map(|tag| tag.finalize().into_bytes());
    owner_key(ticket).0.into_iter().chain(tag).collect()
}

/// The key whose ticket the other end has shown that it holds.
pub(crate) fn verify_ticket(proof: &[u8], ours: &PrivateKey, cipher: &Cipher) -> Option<OwnerKey> {
    let (key, tag) = proof.split_first_chunk()?;
    ticket_mac(ours, key, cipher)?.verify_slice(tag).ok().map(|()| OwnerKey(*key))
}

fn match_mac(match_id: &MatchId, authority: PublicKey) -> Blake2sMac256 {
    mac(match_id, &authority.0)
}

/// Shows that the holder of the key `authority` has the match, or a save of it.
pub(crate) fn prove_match(match_id: &MatchId, authority: PublicKey) -> [u8; 32] {
    match_mac(match_id, authority).finalize().into_bytes().into()
}

pub(crate) fn verify_match(proof: &[u8], match_id: &MatchId, authority: PublicKey) -> bool {
    match_mac(match_id, authority).verify_slice(proof).is_ok()
}

/// The credentials that a machine joined with, kept as a digest. It compares in constant time.
pub(crate) struct Password([u8; 32]);

impl Password {
    const KEY: &[u8] = b"lockstride password";

    /// `None` for empty credentials.
    pub(crate) fn of(credentials: &[u8]) -> Option<Self> {
        let digest = || Self(mac(Self::KEY, credentials).finalize().into_bytes().into());
        (!credentials.is_empty()).then(digest)
    }

    pub(crate) fn matches(&self, credentials: &[u8]) -> bool {
        mac(Self::KEY, credentials).verify_slice(&self.0).is_ok()
    }
}
