//! The frames of a packet, each a TLV item.

use alloc::vec::Vec;
use core::ops::Range;

use super::Malformed;
use super::bytes::{Put, Reader};

/// The item header (3) and the offset (10) of a data frame, at their longest.
const DATA_OVERHEAD_BYTES: usize = 13;
/// A pong's delay is sent in these units, to fit two bytes.
const DELAY_UNIT_US: u64 = 64;
/// A rate is sent in units of this many bytes a second, likewise.
const RATE_UNIT: u32 = 64;

/// Both by channel.
const DATA: [u8; 3] = [0, 1, 11];
const ACK: [u8; 3] = [2, 3, 12];
const PING: u8 = 4;
const PONG: u8 = 5;
const CLOSE: u8 = 6;
const FEEDBACK: u8 = 7;
const TOO_SLOW: u8 = 8;
const PATH_CHALLENGE: u8 = 9;
const PATH_RESPONSE: u8 = 10;
const MESSAGES_END: u8 = 13;

/// The reliable streams in each direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    /// Inputs and commands up, sealed ticks down.
    Ticks = 0,
    /// The join up, the welcome and snapshots down. In the tick stream, these would cause
    /// head-of-line blocking.
    Bulk = 1,
    /// Messages outside the simulation, and their receipts.
    Messages = 2,
}

/// What a receiver has seen lately, for the sender's congestion control.
#[derive(Clone, Copy)]
pub(crate) struct Feedback {
    /// The least one-way delay, plus the unknown difference between the two clocks. It wraps.
    pub delay_ms: u16,
    pub jitter_ms: u8,
    pub loss_percent: u8,
    pub bytes_per_second: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Pong {
    /// The low bits of the pinger's clock, as it sent them.
    pub sent_us: u32,
    /// How long the pong waited for a packet to carry it, like QUIC's ack delay.
    pub delay_us: u64,
    /// Where the authority's timeline stood when the ping arrived.
    pub position: u32,
}

pub(crate) enum Frame<'a> {
    Data {
        channel: Channel,
        offset: u64,
        bytes: &'a [u8],
    },
    Ack {
        channel: Channel,
        received: u64,
        missing: Missing<'a>,
    },
    Ping {
        sent_us: u32,
    },
    Pong(Pong),
    Feedback(Feedback),
    /// The link cannot carry what the sender has for it. It comes with each feedback while that
    /// lasts.
    TooSlow,
    PathChallenge(u64),
    PathResponse(u64),
    /// The connection is over once the tick stream has arrived up to `end`.
    Close {
        cause: u8,
        end: u64,
        detail: Reader<'a>,
    },
    /// Comes with a close, which then also waits for the message stream up to here.
    MessagesEnd(u64),
    Unknown,
}

/// The gaps that an ack reports, in order.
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

    /// The furthest offset that the ack mentions.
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

/// Reads a packet's frames. The caller stops at the first error.
#[derive(Clone)]
pub(crate) struct Frames<'a>(pub Reader<'a>);

impl<'a> Iterator for Frames<'a> {
    type Item = Result<Frame<'a>, Malformed>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.0.is_empty()).then(|| read_frame(&mut self.0))
    }
}

fn read_frame<'a>(frames: &mut Reader<'a>) -> Result<Frame<'a>, Malformed> {
    let (kind, mut body) = frames.item()?;
    for channel in [Channel::Ticks, Channel::Bulk, Channel::Messages] {
        if kind == DATA[channel as usize] {
            return Ok(Frame::Data { channel, offset: body.varint()?, bytes: body.0 });
        }
        if kind == ACK[channel as usize] {
            let received = body.varint()?;
            return Ok(Frame::Ack {
                channel,
                received,
                missing: Missing { end: received, rest: body },
            });
        }
    }
    Ok(match kind {
        PING => Frame::Ping { sent_us: body.u32()? },
        PONG => Frame::Pong(Pong {
            sent_us: body.u32()?,
            delay_us: body.varint()?.saturating_mul(DELAY_UNIT_US),
            position: body.u32()?,
        }),
        FEEDBACK => Frame::Feedback(Feedback {
            delay_ms: body.u16()?,
            jitter_ms: body.u8()?,
            loss_percent: body.u8()?.min(100),
            bytes_per_second: body.varint()?.min((u32::MAX / RATE_UNIT).into()) as u32 * RATE_UNIT,
        }),
        TOO_SLOW => Frame::TooSlow,
        PATH_CHALLENGE => Frame::PathChallenge(body.u64()?),
        PATH_RESPONSE => Frame::PathResponse(body.u64()?),
        CLOSE => Frame::Close { cause: body.u8()?, end: body.varint()?, detail: body },
        MESSAGES_END => Frame::MessagesEnd(body.varint()?),
        _ => Frame::Unknown,
    })
}

/// Appends frames to a packet.
pub(crate) struct FrameWriter<'a> {
    buffer: &'a mut Vec<u8>,
    /// The length that `buffer` may reach.
    limit: usize,
}

impl<'a> FrameWriter<'a> {
    pub(crate) fn new(buffer: &'a mut Vec<u8>, max_bytes: usize) -> Self {
        Self { limit: buffer.len() + max_bytes, buffer }
    }

    /// How many bytes of a stream one more data frame can carry.
    pub(crate) fn room(&self) -> u64 {
        self.limit.saturating_sub(self.buffer.len() + DATA_OVERHEAD_BYTES) as u64
    }

    /// Lowers the [`room`](Self::room) to at most `bytes`.
    pub(crate) fn limit_room(&mut self, bytes: u64) {
        self.limit -= self.room().saturating_sub(bytes) as usize;
    }

    pub(crate) fn data(&mut self, channel: Channel, offset: u64, bytes: &[u8]) {
        self.buffer.put_item(DATA[channel as usize], |body| {
            body.put_varint(offset);
            body.extend_from_slice(bytes);
        });
    }

    /// Writes an ack, with as many of the gaps as fit a quarter of the room.
    pub(crate) fn ack(
        &mut self,
        channel: Channel,
        received: u64,
        missing: impl Iterator<Item = Range<u64>>,
    ) {
        let limit = self.buffer.len() + self.room() as usize / 4;
        self.buffer.put_item(ACK[channel as usize], |body| {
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
            body.put_varint(pong.delay_us / DELAY_UNIT_US);
            body.extend(pong.position.to_le_bytes());
        });
    }

    pub(crate) fn feedback(&mut self, feedback: Feedback) {
        self.buffer.put_item(FEEDBACK, |body| {
            body.extend(feedback.delay_ms.to_le_bytes());
            body.extend([feedback.jitter_ms, feedback.loss_percent]);
            body.put_varint((feedback.bytes_per_second / RATE_UNIT).into());
        });
    }

    pub(crate) fn too_slow(&mut self) {
        self.buffer.put_item(TOO_SLOW, |_| {});
    }

    pub(crate) fn path_challenge(&mut self, token: u64) {
        self.buffer.put_item(PATH_CHALLENGE, |body| body.extend(token.to_le_bytes()));
    }

    pub(crate) fn path_response(&mut self, token: u64) {
        self.buffer.put_item(PATH_RESPONSE, |body| body.extend(token.to_le_bytes()));
    }

    pub(crate) fn messages_end(&mut self, end: u64) {
        self.buffer.put_item(MESSAGES_END, |body| body.put_varint(end));
    }

    pub(crate) fn close(&mut self, cause: u8, end: u64, detail: &str) {
        let room = self.room().saturating_sub(1);
        let detail = &detail[..detail.floor_char_boundary(room as usize)];
        self.buffer.put_item(CLOSE, |body| {
            body.push(cause);
            body.put_varint(end);
            body.extend_from_slice(detail.as_bytes());
        });
    }
}
