//! The first item of each bulk stream: what a client asks for, and what it is given. Also the answer
//! to each later request for a player.

use alloc::vec::Vec;

use super::briefing::{Briefing, MAX_BRIEFING_BYTES, Position};
use super::bytes::{Put, Reader, first_item, first_kind};
use super::tick_codec::{player_in_seat, seat_of};
use super::{Malformed, TICK_LIMIT, require};
use crate::net::{Cause, Disconnect, MAX_CREDENTIALS_BYTES, MAX_PAYLOAD_BYTES};
use crate::world::{MAX_PLAYERS, MatchId, PlayerId};

/// Room for the hashes of about 500 prefabs and schemas, by which a refusal names the one that
/// differs.
pub(crate) const MAX_FINGERPRINT_BYTES: usize = 2048;
const MAX_PROOF_BYTES: usize = 64;
const MAX_ITEM_BYTES: usize = MAX_CREDENTIALS_BYTES + MAX_PAYLOAD_BYTES + 2 * MAX_FINGERPRINT_BYTES;
/// The item kind of a join and of a welcome. A snapshot is kind 0.
const KIND: u8 = 1;
const ANSWER: u8 = 2;
/// A longer reason for a refusal is cut.
const MAX_DETAIL_BYTES: usize = 1024;

pub(crate) struct Join {
    pub players: u8,
    /// The public half of the client's ticket, and proof that it holds the rest.
    pub proof: Vec<u8>,
    pub payload: Vec<u8>,
    pub credentials: Vec<u8>,
    pub fingerprint: Vec<u8>,
    /// From a client that has followed a host that migrates.
    pub position: Option<Position>,
}

pub(crate) struct Welcome {
    /// Whether the client has come back to seats of its own.
    pub is_resumed: bool,
    /// Whether the authority has the same key each time that it starts.
    pub is_key_lasting: bool,
    pub match_id: MatchId,
    /// Differs each time that an authority starts, even from a save of the same match.
    pub run_id: u64,
    pub tick: u64,
    /// How many of this client's commands have arrived, over all its connections.
    pub commands_taken: u64,
    pub players: Vec<PlayerId>,
    pub briefing: Briefing,
}

/// The value at the front of a stream and its size, once all of it has arrived.
fn read_first<T>(
    stream: &[u8],
    limit: usize,
    read: impl FnOnce(Reader) -> Result<T, Malformed>,
) -> Result<Option<(T, usize)>, Malformed> {
    let Some(item) = first_item(stream, limit)? else { return Ok(None) };
    require(item.kind == KIND)?;
    Ok(Some((read(item.body)?, item.size)))
}

impl Join {
    pub(crate) fn read(stream: &[u8]) -> Result<Option<(Self, usize)>, Malformed> {
        read_first(stream, MAX_ITEM_BYTES, |mut body| {
            Ok(Self {
                players: body.u8()?,
                proof: body.counted(MAX_PROOF_BYTES)?.to_vec(),
                payload: body.counted(MAX_PAYLOAD_BYTES)?.to_vec(),
                credentials: body.counted(MAX_CREDENTIALS_BYTES)?.to_vec(),
                fingerprint: body.counted(MAX_FINGERPRINT_BYTES)?.to_vec(),
                position: Position::read(&mut body)?,
            })
        })
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.put_item(KIND, |body| {
            body.push(self.players);
            for part in [&self.proof, &self.payload, &self.credentials, &self.fingerprint] {
                body.put_counted(part);
            }
            Position::write(self.position, body);
        });
    }
}

impl Welcome {
    pub(crate) fn read(stream: &[u8]) -> Result<Option<(Self, usize)>, Malformed> {
        read_first(stream, MAX_BRIEFING_BYTES, |mut body| {
            let mut welcome = Self {
                is_resumed: body.u8()? != 0,
                is_key_lasting: body.u8()? != 0,
                match_id: body.array()?,
                run_id: body.u64()?,
                tick: body.u64()?,
                commands_taken: body.u64()?,
                players: read_players(&mut body)?,
                briefing: Briefing::default(),
            };
            welcome.briefing = Briefing::read(&mut body, welcome.players.len())?;
            require(welcome.tick < TICK_LIMIT && welcome.commands_taken < TICK_LIMIT)?;
            Ok(welcome)
        })
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.put_item(KIND, |body| {
            body.extend([self.is_resumed, self.is_key_lasting].map(u8::from));
            body.extend(self.match_id);
            body.extend(self.run_id.to_le_bytes());
            body.extend(self.tick.to_le_bytes());
            body.extend(self.commands_taken.to_le_bytes());
            put_players(body, &self.players);
            self.briefing.write(body);
        });
    }
}

pub(crate) fn put_players(body: &mut Vec<u8>, players: &[PlayerId]) {
    body.put_varint(players.len() as u64);
    body.extend(players.iter().map(|&player| seat_of(player) as u8));
}

pub(crate) fn read_players(body: &mut Reader) -> Result<Vec<PlayerId>, Malformed> {
    let mut players = Vec::new();
    for &seat in body.counted(MAX_PLAYERS)? {
        let player = player_in_seat(seat)?;
        require(!players.contains(&player))?;
        players.push(player);
    }
    Ok(players)
}

/// The authority's answer to a request for one more player.
pub(crate) enum Answer {
    /// The player joins on the tick after `tick`.
    Admitted {
        player: PlayerId,
        tick: u64,
    },
    Refused(Disconnect),
}

impl Answer {
    /// Whether a stream starts with an answer, or with a part of one.
    pub(crate) fn is_next(stream: &[u8]) -> bool {
        first_kind(stream) == Some(ANSWER)
    }

    /// The answer at the front of a stream and its size, once all of it has arrived.
    pub(crate) fn read(stream: &[u8]) -> Result<Option<(Self, usize)>, Malformed> {
        let Some(item) = first_item(stream, MAX_DETAIL_BYTES + 2)? else { return Ok(None) };
        let mut body = item.body;
        let answer = match body.u8()? {
            0 => Self::Refused(Disconnect::new(Cause::from_code(body.u8()?), body.text())),
            _ => Self::Admitted { player: player_in_seat(body.u8()?)?, tick: body.varint()? },
        };
        Ok(Some((answer, item.size)))
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.put_item(ANSWER, |body| match self {
            Self::Refused(reason) => {
                body.extend([0, reason.cause as u8]);
                body.extend(reason.detail.bytes().take(MAX_DETAIL_BYTES));
            }
            &Self::Admitted { player, tick } => {
                body.extend([1, seat_of(player) as u8]);
                body.put_varint(tick);
            }
        });
    }
}
