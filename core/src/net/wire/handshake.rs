//! The datagrams that open a connection.
//!
//! | From | Message | Holds |
//! |---|---|---|
//! | client | hello | Noise's first message |
//! | authority | challenge | a cookie, which proves the client's address when it comes back |
//! | client | hello | the same, with the cookie |
//! | authority | answer | Noise's second message, whose payload is the [`TransportParameters`] and a proof of the match |
//!
//! Each is a kind, a magic number, the protocol version, the client's nonce, a body and a checksum.
//! That frame and the refusal never change, so that any two versions can tell each other apart.

use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

use super::bytes::{Put, Reader};
use super::{Malformed, PROTOCOL_VERSION, require};
use crate::net::api::settings::PACKET_BYTES;
use crate::net::{Cause, Disconnect};

const MAGIC: [u8; 4] = *b"LKST";
const HELLO: u8 = 1;
const CHALLENGE: u8 = 2;
const ANSWER: u8 = 3;
const REFUSAL: u8 = 4;

/// The anti-amplification limit lets an answer be no longer than the hello, so a hello is padded to
/// make room for a refusal.
const HELLO_PADDING: [u8; 64] = [0; _];

/// An address validation token, like that of QUIC's Retry: proof that an address received a
/// challenge. The authority keeps nothing until the cookie comes back.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cookie {
    /// When the cookie was made. No two stamps are equal, so they also put attempts in order.
    pub stamp_us: u64,
    pub tag: u64,
}

pub(crate) struct Hello<'a> {
    pub cookie: Cookie,
    pub packet_bytes: u16,
    pub noise: &'a [u8],
}

/// What the authority has chosen for a connection.
#[derive(Clone, Copy)]
pub(crate) struct TransportParameters {
    /// Sent in each of the client's packets, so that the connection survives a change of address.
    pub connection_id: u32,
    pub packet_bytes: u16,
}

pub(crate) enum Message<'a> {
    Hello(Hello<'a>),
    /// A hello in another version of the protocol.
    OtherVersion(u16),
    Challenge(Cookie),
    Answer(&'a [u8]),
    /// Only for another version of the protocol. Any other refusal comes encrypted, as a close.
    Refusal(Disconnect),
}

/// Parses a handshake datagram into the client's nonce and the message.
pub(crate) fn read(datagram: &[u8]) -> Result<(u64, Message<'_>), Malformed> {
    require(datagram.len() <= *PACKET_BYTES.end() as usize)?;
    let (checked, checksum) = datagram.split_last_chunk().ok_or(Malformed)?;
    let mut body = Reader(checked);
    let kind = body.u8()?;
    require(body.array()? == MAGIC && xxh3_64(checked) == u64::from_le_bytes(*checksum))?;
    let (version, nonce) = (body.u16()?, body.u64()?);
    let message = match (kind, version) {
        (HELLO, PROTOCOL_VERSION) => Message::Hello(Hello {
            cookie: Cookie::read(&mut body)?,
            packet_bytes: read_packet_bytes(&mut body)?,
            noise: body.counted(*PACKET_BYTES.start() as usize)?,
        }),
        (HELLO, _) => Message::OtherVersion(version),
        (CHALLENGE, PROTOCOL_VERSION) => Message::Challenge(Cookie::read(&mut body)?),
        (ANSWER, PROTOCOL_VERSION) => Message::Answer(body.0),
        (REFUSAL, _) => {
            Message::Refusal(Disconnect::new(Cause::Incompatible, body.skip(1)?.text()))
        }
        _ => return Err(Malformed),
    };
    Ok((nonce, message))
}

fn write(out: &mut Vec<u8>, kind: u8, nonce: u64, body: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.push(kind);
    out.extend(MAGIC);
    out.extend(PROTOCOL_VERSION.to_le_bytes());
    out.extend(nonce.to_le_bytes());
    body(out);
    let checksum = xxh3_64(&out[start..]);
    out.extend(checksum.to_le_bytes());
}

/// What a hello says in the clear. Noise fails if the two ends have seen it differently.
pub(crate) fn prologue(nonce: u64, packet_bytes: u16) -> Vec<u8> {
    let (version, packet_bytes) = (PROTOCOL_VERSION.to_le_bytes(), packet_bytes.to_le_bytes());
    [&MAGIC[..], &version, &nonce.to_le_bytes(), &packet_bytes].concat()
}

fn read_packet_bytes(body: &mut Reader) -> Result<u16, Malformed> {
    let bytes = body.u16()?;
    require(PACKET_BYTES.contains(&u32::from(bytes)))?;
    Ok(bytes)
}

impl Cookie {
    fn read(body: &mut Reader) -> Result<Self, Malformed> {
        Ok(Self { stamp_us: body.u64()?, tag: body.u64()? })
    }

    fn put(self, body: &mut Vec<u8>) {
        body.extend(self.stamp_us.to_le_bytes());
        body.extend(self.tag.to_le_bytes());
    }
}

impl Hello<'_> {
    pub(crate) fn write(&self, out: &mut Vec<u8>, nonce: u64) {
        write(out, HELLO, nonce, |body| {
            self.cookie.put(body);
            body.extend(self.packet_bytes.to_le_bytes());
            body.put_counted(self.noise);
            body.extend(HELLO_PADDING);
        });
    }
}

impl TransportParameters {
    pub(crate) fn read(body: &mut Reader) -> Result<Self, Malformed> {
        Ok(Self { connection_id: body.u32()?, packet_bytes: read_packet_bytes(body)? })
    }

    pub(crate) fn to_bytes(self) -> Vec<u8> {
        [&self.connection_id.to_le_bytes()[..], &self.packet_bytes.to_le_bytes()].concat()
    }
}

pub(crate) fn write_challenge(out: &mut Vec<u8>, nonce: u64, cookie: Cookie) {
    write(out, CHALLENGE, nonce, |body| cookie.put(body));
}

pub(crate) fn write_answer(out: &mut Vec<u8>, nonce: u64, noise: &[u8]) {
    write(out, ANSWER, nonce, |body| body.extend_from_slice(noise));
}

pub(crate) fn write_refusal(out: &mut Vec<u8>, nonce: u64, reason: &Disconnect) {
    write(out, REFUSAL, nonce, |body| {
        body.push(reason.cause as u8);
        body.extend_from_slice(reason.detail.as_bytes());
    });
}
