//! The records of the message stream, which carries messages outside the simulation.

use alloc::vec::Vec;

use super::bytes::{Put, Reader};
use super::{Malformed, require};
use crate::net::{MAX_MESSAGE_BYTES, Message, Recipients, Undelivered};
use crate::world::PlayerId;

/// A message, and room for its header.
pub(crate) const MAX_RECORD_BYTES: usize = MAX_MESSAGE_BYTES + 64;

const SECRET: u8 = 0;
const MESSAGE: u8 = 1;
const RECEIPT: u8 = 2;
const MISSED: u8 = 3;

/// Names a message in the whole match, whichever connections and authorities it passes through.
#[derive(Clone, Copy)]
pub(crate) struct MessageKey {
    /// The sending session: a hash of a secret that only authorities are told.
    pub origin: u64,
    /// Counts that session's messages, from 1.
    pub id: u64,
}

/// Why a message was given up on, and for whom.
pub(crate) type Failure = (Undelivered, Recipients);

/// A message on its way to the authority.
#[derive(Clone)]
pub(crate) struct Outgoing {
    pub id: u64,
    /// The sender's verified tick, which says whom it meant by each seat.
    pub tick: u64,
    pub message: Message,
}

/// From a client.
pub(crate) enum Up {
    /// Comes first on each connection.
    Secret([u8; 16]),
    Message(Outgoing),
    Unknown,
}

/// From the authority.
pub(crate) enum Down {
    Message(MessageKey, Message),
    /// The authority has finished with one of this client's messages.
    Receipt(MessageKey, Option<Failure>),
    /// So many messages for this client were given up on.
    Missed(u64),
    Unknown,
}

impl Up {
    pub(crate) fn write_secret(out: &mut Vec<u8>, secret: [u8; 16]) {
        out.put_item(SECRET, |body| body.extend(secret));
    }

    pub(crate) fn write_message(out: &mut Vec<u8>, outgoing: &Outgoing) {
        out.put_item(MESSAGE, |body| {
            body.put_varint(outgoing.id);
            body.put_varint(outgoing.tick);
            put_message(body, &outgoing.message);
        });
    }

    pub(crate) fn read(kind: u8, mut body: Reader) -> Result<Self, Malformed> {
        Ok(match kind {
            SECRET => Self::Secret(body.array()?),
            MESSAGE => {
                let (id, tick) = (body.varint()?, body.varint()?);
                Self::Message(Outgoing { id, tick, message: read_message(body)? })
            }
            _ => Self::Unknown,
        })
    }
}

impl Down {
    pub(crate) fn write_message(out: &mut Vec<u8>, key: MessageKey, message: &Message) {
        out.put_item(MESSAGE, |body| {
            put_key(body, key);
            put_message(body, message);
        });
    }

    pub(crate) fn write_receipt(out: &mut Vec<u8>, key: MessageKey, failure: Option<Failure>) {
        out.put_item(RECEIPT, |body| {
            put_key(body, key);
            if let Some((cause, missed)) = failure {
                body.push(cause as u8);
                put_recipients(body, missed);
            }
        });
    }

    pub(crate) fn write_missed(out: &mut Vec<u8>, count: u64) {
        out.put_item(MISSED, |body| body.put_varint(count));
    }

    pub(crate) fn read(kind: u8, mut body: Reader) -> Result<Self, Malformed> {
        Ok(match kind {
            MESSAGE => Self::Message(read_key(&mut body)?, read_message(body)?),
            RECEIPT => {
                let key = read_key(&mut body)?;
                Self::Receipt(key, (!body.is_empty()).then(|| read_failure(body)).transpose()?)
            }
            MISSED => Self::Missed(body.varint()?),
            _ => Self::Unknown,
        })
    }
}

fn put_key(body: &mut Vec<u8>, key: MessageKey) {
    body.extend(key.origin.to_le_bytes());
    body.put_varint(key.id);
}

fn read_key(body: &mut Reader) -> Result<MessageKey, Malformed> {
    Ok(MessageKey { origin: body.u64()?, id: body.varint()? })
}

fn put_recipients(body: &mut Vec<u8>, to: Recipients) {
    body.put_varint(to.seats);
    body.push(u8::from(to.spectators) | u8::from(to.authority) << 1);
}

fn read_recipients(body: &mut Reader) -> Result<Recipients, Malformed> {
    let (seats, flags) = (body.varint()?, body.u8()?);
    Ok(Recipients { seats, spectators: flags & 1 != 0, authority: flags & 2 != 0 })
}

fn put_message(body: &mut Vec<u8>, message: &Message) {
    // The authority's id comes down to 255.
    body.push(message.from.raw() as u8);
    put_recipients(body, message.to);
    body.extend_from_slice(&message.bytes);
}

fn read_message(mut body: Reader) -> Result<Message, Malformed> {
    let from = match body.u8()? {
        u8::MAX => PlayerId::AUTHORITY,
        raw => PlayerId::from_raw(raw.into()),
    };
    require(from.is_none() || from.can_send())?;
    let to = read_recipients(&mut body)?;
    require(body.0.len() <= MAX_MESSAGE_BYTES)?;
    Ok(Message { from, peer: None, to, bytes: body.0.to_vec() })
}

fn read_failure(mut body: Reader) -> Result<Failure, Malformed> {
    let code = body.u8()?;
    let causes = [Undelivered::Refused, Undelivered::Absent, Undelivered::Stalled];
    let cause = causes.into_iter().find(|&cause| cause as u8 == code);
    Ok((cause.unwrap_or(Undelivered::Unconfirmed), read_recipients(&mut body)?))
}
