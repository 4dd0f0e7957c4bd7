//! The datagrams that open a connection.
//!
//! Each is a kind, a magic number, the protocol version, the client's nonce, a body and a checksum.
//! That frame and the refusal never change, so that any two versions can tell each other apart.

use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

use super::bytes::{Put, Reader};
use super::{Malformed, PROTOCOL_VERSION, TICK_LIMIT, require};
use crate::net::secrets::Secret;
use crate::net::settings::{MAX_PAYLOAD_BYTES, PACKET_BYTES};
use crate::net::{Cause, Disconnect};
use crate::world::{MAX_PLAYERS, PlayerId};

const MAGIC: [u8; 4] = *b"LKST";
const HELLO: u8 = 1;
const CHALLENGE: u8 = 2;
const WELCOME: u8 = 3;
const REFUSAL: u8 = 4;

/// What a hello needs besides its payload and fingerprint.
pub(crate) const HELLO_OVERHEAD_BYTES: usize = 64;
/// Leaves a refusal within the smallest packet.
const MAX_DETAIL_BYTES: usize = *PACKET_BYTES.start() as usize - 32;

/// Proof that an address received a challenge. The authority keeps nothing until it comes back.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cookie {
    /// When it was made; no two are equal, so they also put attempts in order.
    pub stamp_us: u64,
    pub tag: u64,
}

pub(crate) struct Hello<'a> {
    pub cookie: Cookie,
    pub packet_bytes: u16,
    pub players: u8,
    /// All zero for none.
    pub ticket: Secret,
    pub payload: &'a [u8],
    pub fingerprint: &'a [u8],
}

#[derive(Clone)]
pub(crate) struct Welcome {
    pub token: Secret,
    pub ticket: Secret,
    pub match_id: u64,
    pub tick: u64,
    pub packet_bytes: u16,
    /// How many of this client's commands have arrived, over all its connections.
    pub commands_taken: u64,
    pub players: Vec<PlayerId>,
}

pub(crate) enum Message<'a> {
    Hello(Hello<'a>),
    /// A hello in another version of the protocol.
    Foreign(u16),
    Challenge(Cookie),
    Welcome(Welcome),
    Refusal(Disconnect),
}

/// The nonce and the message.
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
            players: body.u8()?,
            ticket: body.array()?,
            payload: body.counted(MAX_PAYLOAD_BYTES)?,
            fingerprint: body.counted(usize::MAX)?,
        }),
        (HELLO, _) => Message::Foreign(version),
        (CHALLENGE, PROTOCOL_VERSION) => Message::Challenge(Cookie::read(&mut body)?),
        (WELCOME, PROTOCOL_VERSION) => Message::Welcome(Welcome::read(&mut body)?),
        (REFUSAL, _) => {
            Message::Refusal(Disconnect::new(Cause::from_code(body.u8()?), body.text()))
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
            body.push(self.players);
            body.extend(self.ticket);
            body.put_counted(self.payload);
            body.put_counted(self.fingerprint);
        });
    }
}

impl Welcome {
    fn read(body: &mut Reader) -> Result<Self, Malformed> {
        let mut welcome = Self {
            token: body.array()?,
            ticket: body.array()?,
            match_id: body.u64()?,
            tick: body.u64()?,
            packet_bytes: read_packet_bytes(body)?,
            commands_taken: body.u64()?,
            players: Vec::new(),
        };
        require(welcome.tick < TICK_LIMIT && welcome.commands_taken < TICK_LIMIT)?;
        for &seat in body.counted(MAX_PLAYERS)? {
            let player = super::sealed::player_in_seat(seat)?;
            require(!welcome.players.contains(&player))?;
            welcome.players.push(player);
        }
        Ok(welcome)
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>, nonce: u64) {
        write(out, WELCOME, nonce, |body| {
            body.extend(self.token);
            body.extend(self.ticket);
            body.extend(self.match_id.to_le_bytes());
            body.extend(self.tick.to_le_bytes());
            body.extend(self.packet_bytes.to_le_bytes());
            body.extend(self.commands_taken.to_le_bytes());
            body.put_varint(self.players.len() as u64);
            body.extend(self.players.iter().map(|&player| super::sealed::seat_of(player) as u8));
        });
    }
}

pub(crate) fn write_challenge(out: &mut Vec<u8>, nonce: u64, cookie: Cookie) {
    write(out, CHALLENGE, nonce, |body| cookie.put(body));
}

pub(crate) fn write_refusal(out: &mut Vec<u8>, nonce: u64, reason: &Disconnect) {
    let detail = &reason.detail[..reason.detail.floor_char_boundary(MAX_DETAIL_BYTES)];
    write(out, REFUSAL, nonce, |body| {
        body.push(reason.cause as u8);
        body.extend_from_slice(detail.as_bytes());
    });
}
