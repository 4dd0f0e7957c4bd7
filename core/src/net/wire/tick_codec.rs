//! Sealed (confirmed) ticks as bytes, each delta-compressed against the one before.
//!
//! The authority encodes a tick once for all its clients. A reader can start anywhere, given the
//! codec's baseline at that point.

use alloc::vec;
use alloc::vec::Vec;

use super::bits::{BitReader, BitWriter};
use super::bytes::{Put, Reader};
use super::{Malformed, input_delta, require};
use crate::net::api::settings::{MAX_COMMAND_BYTES, MAX_PAYLOAD_BYTES};
use crate::world::limits::MAX_TYPED_COMMAND_BYTES;
use crate::world::{CommandTag, Game, MAX_PLAYERS, OwnerKey, PlayerId, TickInput};

const LEAVE: u8 = 0;
const JOIN: u8 = 1;
const JOIN_AS_BOT: u8 = 2;
const COMMAND: u8 = 3;
const TYPED_COMMAND: u8 = 4;
const REPLACE: u8 = 8;
const REPLACE_WITH_BOT: u8 = 9;
/// The key of whoever joins or replaces a player in this tick.
const OWNER: u8 = 10;
/// In place of a seat, for a command of the authority's own.
const AUTHORITY: u8 = u8::MAX;
/// In one tick: twice a leave, a join and two commands for every seat. The authority's own commands
/// fit in the spare half.
const MAX_MESSAGES: usize = 8 * MAX_PLAYERS;

pub(crate) fn seat_of(player: PlayerId) -> usize {
    player.seat().expect("every player in a session has a seat")
}

pub(crate) fn player_in_seat(seat: u8) -> Result<PlayerId, Malformed> {
    require(usize::from(seat) < MAX_PLAYERS)?;
    Ok(PlayerId::from_seat(seat.into()))
}

/// A typed command starts with its tag.
pub(crate) fn put_command(body: &mut Vec<u8>, tag: CommandTag, bytes: &[u8]) {
    if tag != CommandTag::BYTES {
        body.extend(tag.0.to_le_bytes());
    }
    body.extend_from_slice(bytes);
}

/// One end's delta baseline: the last tick that it encoded or decoded.
#[derive(Clone)]
pub(crate) struct TickCodec {
    game: Game,
    /// In order of seat.
    players: Vec<PlayerId>,
    /// A record for each seat; neutral where nobody sits.
    rows: Vec<u8>,
}

impl TickCodec {
    pub(crate) fn new(game: &Game, players: impl Iterator<Item = PlayerId>) -> Self {
        let mut players: Vec<_> = players.collect();
        players.sort_unstable_by_key(|&player| seat_of(player));
        Self {
            game: game.clone(),
            players,
            rows: vec![0; game.input_schema().size() * MAX_PLAYERS],
        }
    }

    fn row(&self, player: PlayerId) -> core::ops::Range<usize> {
        let size = self.game.input_schema().size();
        seat_of(player) * size..(seat_of(player) + 1) * size
    }

    fn apply_joins_and_leaves(&mut self, input: &TickInput) {
        for player in input.leaves() {
            let row = self.row(player);
            self.rows[row].fill(0);
            self.players.retain(|&other| other != player);
        }
        for join in input.joins() {
            let place = self.players.binary_search_by_key(&seat_of(join.player), |&p| seat_of(p));
            if let Err(place) = place {
                self.players.insert(place, join.player);
            }
        }
    }

    /// Writes the joins, leaves and commands of a tick.
    pub(crate) fn write_messages(out: &mut Vec<u8>, input: &TickInput) {
        let mut put = |kind, player, bytes: &[u8]| {
            out.put_item(kind, |body| {
                body.push(seat_of(player) as u8);
                body.extend_from_slice(bytes);
            });
        };
        input.leaves().for_each(|player| put(LEAVE, player, &[]));
        for join in input.joins() {
            put(if join.is_bot { JOIN_AS_BOT } else { JOIN }, join.player, join.payload);
        }
        for heir in input.replacements() {
            put(if heir.is_bot { REPLACE_WITH_BOT } else { REPLACE }, heir.player, heir.payload);
        }
        input.owners().iter().for_each(|(player, key)| put(OWNER, *player, &key.0));
        for (player, tag, bytes) in input.all_commands() {
            out.put_item(if tag == CommandTag::BYTES { COMMAND } else { TYPED_COMMAND }, |body| {
                body.push(player.seat().map_or(AUTHORITY, |seat| seat as u8));
                put_command(body, tag, bytes);
            });
        }
    }

    pub(crate) fn read_messages(mut body: Reader, input: &mut TickInput) -> Result<(), Malformed> {
        while !body.is_empty() {
            require(input.message_count() < MAX_MESSAGES)?;
            let (kind, mut message) = body.item()?;
            let player = match (kind, message.u8()?) {
                (COMMAND | TYPED_COMMAND, AUTHORITY) => PlayerId::AUTHORITY,
                (_, seat) => player_in_seat(seat)?,
            };
            let bytes = message.0;
            match kind {
                LEAVE => input.leave(player),
                JOIN | JOIN_AS_BOT if bytes.len() <= MAX_PAYLOAD_BYTES => {
                    input.join(player, kind == JOIN_AS_BOT, bytes);
                }
                REPLACE | REPLACE_WITH_BOT if bytes.len() <= MAX_PAYLOAD_BYTES => {
                    input.replace(player, kind == REPLACE_WITH_BOT, bytes);
                }
                OWNER => input.set_owner(player, OwnerKey(message.array()?)),
                COMMAND if bytes.len() <= MAX_COMMAND_BYTES => input.command(player, bytes),
                TYPED_COMMAND => {
                    let tag = CommandTag(message.u32()?);
                    require(
                        tag != CommandTag::BYTES && message.0.len() <= MAX_TYPED_COMMAND_BYTES,
                    )?;
                    input.tagged_command(player, tag, message.0);
                }
                // Whatever is sealed changes the world, so it cannot be skipped.
                _ => return Err(Malformed),
            }
        }
        Ok(())
    }

    /// Writes the input of everyone who is present after the tick's joins and leaves.
    pub(crate) fn write_inputs(&mut self, out: &mut Vec<u8>, input: &TickInput) {
        self.apply_joins_and_leaves(input);
        let mut bits = BitWriter::new(out);
        let has_stand_ins = bits.flag(self.players.iter().any(|&p| input.is_stand_in(p)));
        for &player in &self.players {
            if has_stand_ins {
                bits.flag(input.is_stand_in(player));
            }
            let (row, leaves) = (self.row(player), self.game.input_schema().leaves());
            input_delta::write(&mut bits, leaves, &mut self.rows[row], input.input(player));
        }
    }

    /// `input` already holds the tick's messages.
    pub(crate) fn read_inputs(
        &mut self,
        body: Reader,
        input: &mut TickInput,
    ) -> Result<(), Malformed> {
        self.apply_joins_and_leaves(input);
        let mut bits = BitReader::new(body.0);
        let has_stand_ins = bits.flag()?;
        for &player in &self.players {
            input.set_stand_in(player, has_stand_ins && bits.flag()?);
            let row = self.row(player);
            let row = &mut self.rows[row];
            input_delta::read(&mut bits, self.game.input_schema().leaves(), row)?;
            input.input_mut(player).copy_from_slice(row);
        }
        Ok(())
    }

    pub(crate) fn write_baseline(&self, out: &mut Vec<u8>) {
        let schema = self.game.input_schema();
        let mut bits = BitWriter::new(out);
        for &player in &self.players {
            let row = &self.rows[self.row(player)];
            input_delta::write(&mut bits, schema.leaves(), &mut vec![0; schema.size()], row);
        }
    }

    /// Loads the baseline into a new codec that has the same players as the writer.
    pub(crate) fn read_baseline(&mut self, bytes: &[u8]) -> Result<(), Malformed> {
        let mut bits = BitReader::new(bytes);
        for &player in &self.players {
            let row = self.row(player);
            input_delta::read(&mut bits, self.game.input_schema().leaves(), &mut self.rows[row])?;
        }
        Ok(())
    }
}
