//! One end of a connection that makes the handshake and encrypts its own packets. It shares no code
//! with the protocol, so it also pins the wire format.

use snow::params::{CipherChoice, DHChoice, HashChoice};
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::{Builder, HandshakeState, StatelessTransportState, types};
use xxhash_rust::xxh3::xxh3_64;

pub const HELLO: u8 = 1;
const ANSWER: u8 = 3;
/// The magic number and the protocol's version.
const MAGIC: &[u8] = b"LKST\x02\x00";
/// In a handshake datagram. The body of a hello or a challenge starts with the cookie.
pub const NONCE: std::ops::Range<usize> = 7..15;
pub const COOKIE: std::ops::Range<usize> = 15..31;
const PACKET_MARK: u8 = 0x80;
const PACKET_BYTES: [u8; 2] = 1200u16.to_le_bytes();

pub fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = vec![];
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

/// For what a session wrote.
pub fn take_varint(bytes: &mut &[u8]) -> u64 {
    let length = 1 + bytes.iter().position(|&byte| byte < 0x80).unwrap();
    let groups = bytes.split_off(..length).unwrap().iter().rev();
    groups.fold(0, |value, &byte| value << 7 | u64::from(byte & 0x7f))
}

pub fn item(kind: u8, body: &[u8]) -> Vec<u8> {
    [&varint((body.len() as u64) << 4 | u64::from(kind % 16)), body].concat()
}

/// The kinds and bodies of the whole items that a session wrote.
pub fn items(mut bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let header = bytes.iter().any(|&byte| byte < 0x80).then(|| take_varint(&mut bytes))?;
        Some((header as u8 % 16, bytes.split_off(..(header >> 4) as usize)?))
    })
}

pub fn data(lane: u8, offset: u64, bytes: &[u8]) -> Vec<u8> {
    item(lane, &[&varint(offset), bytes].concat())
}

pub fn with_checksum(handshake: &[u8]) -> Vec<u8> {
    [handshake, &xxh3_64(handshake).to_le_bytes()].concat()
}

/// Stands in for randomness: every key that it makes is this byte, repeated.
#[derive(Clone)]
struct Constant(u8);

impl types::Random for Constant {
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), snow::Error> {
        bytes.fill(self.0);
        Ok(())
    }
}

impl CryptoResolver for Constant {
    fn resolve_rng(&self) -> Option<Box<dyn types::Random>> {
        Some(Box::new(self.clone()))
    }

    fn resolve_dh(&self, choice: &DHChoice) -> Option<Box<dyn types::Dh>> {
        DefaultResolver.resolve_dh(choice)
    }

    fn resolve_hash(&self, choice: &HashChoice) -> Option<Box<dyn types::Hash>> {
        DefaultResolver.resolve_hash(choice)
    }

    fn resolve_cipher(&self, choice: &CipherChoice) -> Option<Box<dyn types::Cipher>> {
        DefaultResolver.resolve_cipher(choice)
    }
}

fn noise(nonce: &[u8], packet_bytes: &[u8], is_client: bool) -> HandshakeState {
    let (name, prologue) =
        ("Noise_NX_25519_ChaChaPoly_BLAKE2s", [MAGIC, nonce, packet_bytes].concat());
    let builder = Builder::with_resolver(name.parse().unwrap(), Box::new(Constant(0x42)));
    let builder = builder.prologue(&prologue).unwrap();
    match is_client {
        true => builder.build_initiator().unwrap(),
        false => builder.local_private_key(&[0x17; 32]).unwrap().build_responder().unwrap(),
    }
}

fn write(noise: &mut HandshakeState, payload: &[u8]) -> Vec<u8> {
    let mut message = [0; 192];
    let length = noise.write_message(payload, &mut message).unwrap();
    message[..length].to_vec()
}

pub struct RawPeer {
    keys: StatelessTransportState,
    /// The connection's, if this end is its client.
    id: Vec<u8>,
    /// The number of the last packet made.
    pub packets: u64,
}

impl RawPeer {
    /// As a client. `exchange` gives the authority's answer to a datagram, if it has one.
    pub fn dial(nonce: u64, mut exchange: impl FnMut(&[u8]) -> Option<Vec<u8>>) -> Option<Self> {
        let nonce = nonce.to_le_bytes();
        let mut noise = noise(&nonce, &PACKET_BYTES, true);
        let first = write(&mut noise, &[]);
        let mut hello = |cookie: &[u8]| {
            let parts = [&[HELLO], MAGIC, &nonce, cookie, &PACKET_BYTES, &[32], &first];
            exchange(&with_checksum(&parts.concat()))
        };
        let challenge = hello(&[0; 16])?;
        let answer = hello(challenge.get(COOKIE)?)?;
        let mut terms = [0; 64];
        noise.read_message(answer.get(NONCE.end..answer.len() - 8)?, &mut terms).ok()?;
        let keys = noise.into_stateless_transport_mode().unwrap();
        Some(Self { keys, id: terms[..4].to_vec(), packets: 0 })
    }

    /// As an authority, with its answer to a session's hello.
    pub fn accept(hello: &[u8]) -> (Self, Vec<u8>) {
        let (nonce, rest) = (&hello[NONCE], &hello[COOKIE.end..]);
        let mut noise = noise(nonce, &rest[..2], false);
        noise.read_message(&rest[3..35], &mut []).unwrap();
        let second = write(&mut noise, &[&[1, 2, 3, 4], &rest[..2]].concat());
        let keys = noise.into_stateless_transport_mode().unwrap();
        let answer = with_checksum(&[&[ANSWER], MAGIC, nonce, &second].concat());
        (Self { keys, id: vec![], packets: 0 }, answer)
    }

    /// The next packet, as if sent at `now_us`.
    pub fn packet(&mut self, now_us: u64, loss: u8, frames: &[u8]) -> Vec<u8> {
        self.packets += 1;
        let number = self.packets.to_le_bytes();
        let header = [&[PACKET_MARK | (loss % 16)], &self.id[..], &number[..2]].concat();
        let plaintext = [&(now_us / 1000).to_le_bytes()[..2], frames].concat();
        let mut sealed = vec![0; plaintext.len() + 16];
        let keys = &self.keys;
        // One that is too long for Noise goes as zeros, which is as good a bad packet.
        _ = keys.write_message_with_additional_data(self.packets, &header, &plaintext, &mut sealed);
        [header, sealed].concat()
    }

    /// The frames of one of the other end's first 65,535 packets.
    pub fn open(&self, datagram: &[u8]) -> Option<Vec<u8>> {
        let (header, sealed) = datagram.split_at_checked(if self.id.is_empty() { 7 } else { 3 })?;
        let number = u16::from_le_bytes(*header.last_chunk()?).into();
        let mut plaintext = vec![0; sealed.len().checked_sub(16)?];
        self.keys.read_message_with_additional_data(number, header, sealed, &mut plaintext).ok()?;
        Some(plaintext.split_off(2))
    }
}
