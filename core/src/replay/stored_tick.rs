//! Sealed ticks as a replay stores them. The wire's encoding may change, so this one is separate.
//!
//! ```text
//! tick     count:u32  message...  stand-ins:u64  changed:u64  record...
//! message  kind:u8  player:u32  length:u32  payload
//! ```
//!
//! The payload of a typed command is its type's tag, a `u32`, and then its packed fields.
//!
//! Both masks have a bit for each seat. A changed seat's packed input record follows, XORed with
//! its last one, which is neutral at the start of a section.

use alloc::{vec, vec::Vec};

use crate::FileError;
use crate::file::{Content, put, put_list};
use crate::schema::Conversion;
use crate::world::limits::{MAX_COMMAND_BYTES, MAX_PAYLOAD_BYTES, MAX_TYPED_COMMAND_BYTES};
use crate::world::{CommandTag, MAX_PLAYERS, PlayerId, RecordedGame, Snapshot, TickInput};

const LEAVE: u8 = 0;
const JOIN: u8 = 1;
const JOIN_AS_BOT: u8 = 2;
const COMMAND: u8 = 3;
const TYPED_COMMAND: u8 = 4;
const REPLACE: u8 = 8;
const REPLACE_WITH_BOT: u8 = 9;
const TAG_BYTES: usize = size_of::<u32>();

/// In one tick: twice what the wire allows.
const MAX_MESSAGES: u32 = 16 * MAX_PLAYERS as u32;

/// A sealed tick in a form that needs no game.
pub(super) struct StoredTick {
    /// Leaves, joins and commands, each with its kind.
    pub(super) messages: Vec<(u8, PlayerId, Vec<u8>)>,
    stand_ins: u64,
    record_bytes: usize,
    /// A packed record for each seat.
    records: Vec<u8>,
}

impl StoredTick {
    pub(super) fn new(record_bytes: usize) -> Self {
        let records = vec![0; record_bytes * MAX_PLAYERS];
        Self { messages: Vec::new(), stand_ins: 0, record_bytes, records }
    }

    pub(super) fn begin_section(&mut self) {
        self.records.fill(0);
    }

    pub(super) fn record(&self, seat: usize) -> &[u8] {
        &self.records[seat * self.record_bytes..][..self.record_bytes]
    }

    fn record_mut(&mut self, seat: usize) -> &mut [u8] {
        &mut self.records[seat * self.record_bytes..][..self.record_bytes]
    }

    /// Appends the tick that led to `world`, and remembers its records.
    pub(super) fn write(&mut self, input: &TickInput, world: &Snapshot, bytes: &mut Vec<u8>) {
        let messages = || {
            let kind = |is_bot| if is_bot { JOIN_AS_BOT } else { JOIN };
            let heir = |is_bot| if is_bot { REPLACE_WITH_BOT } else { REPLACE };
            (input.leaves().map(|player| (LEAVE, player, &[][..])))
                .chain(input.joins().map(move |it| (kind(it.is_bot), it.player, it.payload)))
                .chain(input.replacements().map(move |it| (heir(it.is_bot), it.player, it.payload)))
        };
        put(bytes, input.message_count() as u32);
        for (kind, player, payload) in messages() {
            bytes.push(kind);
            put(bytes, player.raw());
            put_list(bytes, payload);
        }
        for (player, tag, command) in input.all_commands() {
            let is_typed = tag != CommandTag::BYTES;
            let tag = &tag.0.to_le_bytes()[..if is_typed { TAG_BYTES } else { 0 }];
            bytes.push(if is_typed { TYPED_COMMAND } else { COMMAND });
            put(bytes, [player.raw(), (tag.len() + command.len()) as u32]);
            bytes.extend(tag.iter().chain(command));
        }

        let (masks, mut stand_ins, mut changed) = (bytes.len(), 0u64, 0u64);
        put(bytes, [stand_ins, changed]);
        for seat in 0..MAX_PLAYERS {
            // An empty seat is neutral, as it is for a client.
            let player = Some(PlayerId::from_seat(seat)).filter(|&it| world.has_player(it));
            let (player, start) = (player.unwrap_or(PlayerId::NONE), bytes.len());
            stand_ins |= u64::from(input.is_stand_in(player)) << seat;
            world.game().input_schema().pack(input.input(player), bytes);
            if bytes[start..] == *self.record(seat) {
                bytes.truncate(start);
                continue;
            }
            changed |= 1 << seat;
            for (new, last) in bytes[start..].iter_mut().zip(self.record_mut(seat)) {
                (*new, *last) = (*new ^ *last, *new);
            }
        }
        bytes[masks..masks + 16].copy_from_slice(bytemuck::bytes_of(&[stand_ins, changed]));
    }

    /// Reads the next tick over this one.
    pub(super) fn read(&mut self, content: &mut Content) -> Result<(), FileError> {
        self.messages.clear();
        for index in 0..content.take::<u32>()? {
            let (kind, player) = (content.take()?, PlayerId::from_raw(content.take()?));
            let payload: Vec<u8> = content.list()?;
            let limit = match kind {
                COMMAND => MAX_COMMAND_BYTES,
                TYPED_COMMAND => TAG_BYTES + MAX_TYPED_COMMAND_BYTES,
                _ => MAX_PAYLOAD_BYTES,
            };
            let has_tag = payload.first_chunk().is_some_and(|tag| *tag != [0; TAG_BYTES]);
            if !matches!(kind, LEAVE..=TYPED_COMMAND | REPLACE | REPLACE_WITH_BOT)
                || (kind == TYPED_COMMAND && !has_tag)
                || !player.can_send()
                || (player == PlayerId::AUTHORITY && !matches!(kind, COMMAND | TYPED_COMMAND))
            {
                return Err(content.malformed("a message's kind or player is unknown"));
            }
            if index >= MAX_MESSAGES || payload.len() > limit {
                return Err(content.malformed("a tick's messages are too many or too long"));
            }
            self.messages.push((kind, player, payload));
        }
        let [stand_ins, changed]: [u64; 2] = content.take()?;
        self.stand_ins = stand_ins;
        for seat in (0..MAX_PLAYERS).filter(|seat| changed >> seat & 1 == 1) {
            let change = content.bytes(self.record_bytes as u64)?;
            self.record_mut(seat).iter_mut().zip(change).for_each(|(byte, bits)| *byte ^= bits);
        }
        Ok(())
    }

    /// Writes this tick into `input`, in the form that the game's types have.
    pub(super) fn fill(&self, recorded: &RecordedGame, input: &mut TickInput) {
        let (schema, conversion) = (recorded.game.input_schema(), &recorded.input);
        input.clear();
        for (kind, player, payload) in &self.messages {
            match *kind {
                LEAVE => input.leave(*player),
                COMMAND => input.command(*player, payload),
                TYPED_COMMAND => {
                    let (tag, packed) = payload.split_at(TAG_BYTES);
                    let tag = CommandTag(bytemuck::pod_read_unaligned(tag));
                    let converted = recorded.convert_command(tag, packed);
                    input.tagged_command(*player, tag, converted.as_deref().unwrap_or(packed));
                }
                REPLACE | REPLACE_WITH_BOT => {
                    input.replace(*player, *kind == REPLACE_WITH_BOT, payload);
                }
                _ => input.join(*player, *kind == JOIN_AS_BOT, payload),
            }
        }
        let mut converted = Vec::new();
        for seat in 0..MAX_PLAYERS {
            let player = PlayerId::from_seat(seat);
            input.set_stand_in(player, self.stand_ins >> seat & 1 == 1);
            if self.record(seat).iter().any(|&byte| byte != 0) {
                let mut record = self.record(seat);
                if !matches!(conversion, Conversion::Copy) {
                    converted.clear();
                    conversion.apply(record, None, &mut |_, id| id, &mut converted);
                    record = &converted;
                }
                schema.unpack(record, input.input_mut(player));
                schema.canonicalize(input.input_mut(player));
            }
        }
    }
}
