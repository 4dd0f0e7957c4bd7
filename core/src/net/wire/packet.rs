//! A packet of an open connection: a header, frames and a tag.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 1 | `0x80`, and in the low four bits the loss that the sender sees |
//! | 2 | the low bits of the packet's number |
//! | any | frames, as tagged items |
//! | 6 | SipHash-2-4 of all that, the whole number and the direction, keyed by the token |

use alloc::vec::Vec;
use core::hash::Hasher;
use core::ops::Range;

use siphasher::sip::SipHasher24;

use super::bytes::{Put, Reader};
use super::{Malformed, require, widen};
use crate::net::secrets::Secret;

const MARK: u8 = 0x80;
const HEADER_BYTES: usize = 3;
const TAG_BYTES: usize = 6;
/// The item header (3) and the offset (10) of a data frame, at their longest.
const DATA_OVERHEAD_BYTES: usize = 13;
/// A hold time is sent in these units, to fit two bytes.
const HOLD_UNIT_US: u64 = 64;

const DATA: u8 = 0; // and 1: a kind for each lane
const RECEIPT: u8 = 2; // and 3
const PING: u8 = 4;
const PONG: u8 = 5;
const CLOSE: u8 = 6;

/// The two reliable streams of a connection. Snapshots have their own so as not to hold up ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    Ticks = 0,
    Snapshots = 1,
}

/// Who wrote a packet. It is part of the tag, so a packet cannot be bounced back at its writer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Client = 0,
    Authority = 1,
}

pub(crate) fn is_packet(datagram: &[u8]) -> bool {
    datagram.first().is_some_and(|first| first & 0xf0 == MARK)
}

fn tag(token: &Secret, writer: Side, number: u64, bytes: &[u8]) -> [u8; 8] {
    let mut hasher = SipHasher24::new_with_key(token);
    hasher.write(&[writer as u8]);
    hasher.write(&number.to_le_bytes());
    hasher.write(bytes);
    hasher.finish().to_le_bytes()
}

#[derive(Clone, Copy)]
pub(crate) struct Pong {
    /// The low bits of the pinger's clock, as it sent them.
    pub sent_us: u32,
    /// How long the answer waited for a packet.
    pub held_us: u64,
    /// Where the authority's timeline stood when the ping arrived.
    pub position: u32,
}

pub(crate) enum Frame<'a> {
    Data { lane: Lane, offset: u64, bytes: &'a [u8] },
    Receipt { lane: Lane, received: u64, missing: Missing<'a> },
    Ping { sent_us: u32 },
    Pong(Pong),
    Close { cause: u8, detail: Reader<'a> },
    Unknown,
}

/// The ranges that a receipt asks for again, in order.
#[derive(Clone)]
pub(crate) struct Missing<'a> {
    end: u64,
    rest: Reader<'a>,
}

impl Missing<'_> {
    fn read(&mut self) -> Result<Range<u64>, Malformed> {
        let start = self.end.checked_add(self.rest.varint()?).ok_or(Malformed)?;
        self.end = start.checked_add(self.rest.varint()?).ok_or(Malformed)?;
        Ok(start..self.end)
    }

    /// The furthest offset that the receipt mentions.
    pub(crate) fn end(mut self) -> Result<u64, Malformed> {
        while !self.rest.is_empty() {
            self.read()?;
        }
        Ok(self.end)
    }
}

impl Iterator for Missing<'_> {
    type Item = Range<u64>;

    fn next(&mut self) -> Option<Range<u64>> {
        self.read().ok()
    }
}

pub(crate) struct Packet<'a> {
    pub number: u64,
    pub loss_code: u8,
    frames: &'a [u8],
}

impl<'a> Packet<'a> {
    /// Checks the tag. `newest` is the highest number seen so far.
    pub(crate) fn open(
        datagram: &'a [u8],
        token: &Secret,
        writer: Side,
        newest: u64,
    ) -> Result<Self, Malformed> {
        require(is_packet(datagram) && datagram.len() >= HEADER_BYTES + TAG_BYTES)?;
        let (tagged, their_tag) = datagram.split_at(datagram.len() - TAG_BYTES);
        let mut reader = Reader(tagged);
        let loss_code = reader.u8()? & 0x0f;
        let number = widen(reader.u16()?.into(), 16, newest.into());
        let number = u64::try_from(number).map_err(|_| Malformed)?;
        // Every byte is compared, so the time taken tells a forger nothing.
        let our_tag = tag(token, writer, number, tagged);
        require(their_tag.iter().zip(our_tag).fold(0, |wrong, (a, b)| wrong | (a ^ b)) == 0)?;
        Ok(Self { number, loss_code, frames: reader.0 })
    }

    /// The caller stops at the first error.
    pub(crate) fn frames(&self) -> impl Iterator<Item = Result<Frame<'a>, Malformed>> + use<'a> {
        let mut rest = Reader(self.frames);
        core::iter::from_fn(move || (!rest.is_empty()).then(|| read_frame(&mut rest)))
    }
}

fn read_frame<'a>(frames: &mut Reader<'a>) -> Result<Frame<'a>, Malformed> {
    let (kind, mut body) = frames.item()?;
    let lane = if kind % 2 == 0 { Lane::Ticks } else { Lane::Snapshots };
    Ok(match kind {
        DATA..RECEIPT => Frame::Data { lane, offset: body.varint()?, bytes: body.0 },
        RECEIPT..PING => {
            let received = body.varint()?;
            Frame::Receipt { lane, received, missing: Missing { end: received, rest: body } }
        }
        PING => Frame::Ping { sent_us: body.u32()? },
        PONG => Frame::Pong(Pong {
            sent_us: body.u32()?,
            held_us: body.varint()?.saturating_mul(HOLD_UNIT_US),
            position: body.u32()?,
        }),
        CLOSE => Frame::Close { cause: body.u8()?, detail: body },
        _ => Frame::Unknown,
    })
}

/// Appends one packet to a buffer.
pub(crate) struct PacketWriter<'a> {
    buffer: &'a mut Vec<u8>,
    start: usize,
    limit: usize,
    number: u64,
}

impl<'a> PacketWriter<'a> {
    pub(crate) fn new(buffer: &'a mut Vec<u8>, limit: usize, number: u64, loss_code: u8) -> Self {
        let start = buffer.len();
        buffer.push(MARK | loss_code);
        buffer.extend((number as u16).to_le_bytes());
        Self { buffer, start, limit, number }
    }

    /// How many bytes of a stream one more data frame can carry.
    pub(crate) fn room(&self) -> u64 {
        let used = self.buffer.len() - self.start + DATA_OVERHEAD_BYTES + TAG_BYTES;
        self.limit.saturating_sub(used) as u64
    }

    pub(crate) fn data(&mut self, lane: Lane, offset: u64, bytes: &[u8]) {
        self.buffer.put_item(DATA + lane as u8, |body| {
            body.put_varint(offset);
            body.extend_from_slice(bytes);
        });
    }

    /// Lists as many of the missing ranges as fit a quarter of the room.
    pub(crate) fn receipt(
        &mut self,
        lane: Lane,
        received: u64,
        missing: impl Iterator<Item = Range<u64>>,
    ) {
        let limit = self.buffer.len() + self.room() as usize / 4;
        self.buffer.put_item(RECEIPT + lane as u8, |body| {
            body.put_varint(received);
            let mut end = received;
            for range in missing {
                if body.len() >= limit {
                    break;
                }
                body.put_varint(range.start - end);
                body.put_varint(range.end - range.start);
                end = range.end;
            }
        });
    }

    pub(crate) fn ping(&mut self, sent_us: u32) {
        self.buffer.put_item(PING, |body| body.extend(sent_us.to_le_bytes()));
    }

    pub(crate) fn pong(&mut self, pong: Pong) {
        self.buffer.put_item(PONG, |body| {
            body.extend(pong.sent_us.to_le_bytes());
            body.put_varint(pong.held_us / HOLD_UNIT_US);
            body.extend(pong.position.to_le_bytes());
        });
    }

    pub(crate) fn close(&mut self, cause: u8, detail: &str) {
        let detail = &detail[..detail.floor_char_boundary(self.room() as usize)];
        self.buffer.put_item(CLOSE, |body| {
            body.push(cause);
            body.extend_from_slice(detail.as_bytes());
        });
    }

    pub(crate) fn finish(self, token: &Secret, writer: Side) {
        let tag = tag(token, writer, self.number, &self.buffer[self.start..]);
        self.buffer.extend_from_slice(&tag[..TAG_BYTES]);
    }
}
