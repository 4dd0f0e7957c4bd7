//! Reads the records that a client sends: inputs, commands and requests.

use alloc::vec;
use alloc::vec::Vec;

use super::member::Member;
use crate::net::Endpoint;
use crate::net::api::settings::{MAX_COMMAND_BYTES, MAX_WAITING_COMMANDS};
use crate::net::authority::seats::Seats;
use crate::net::input::InputRing;
use crate::net::stream::Receiver;
use crate::net::wire::bits::BitReader;
use crate::net::wire::bytes::{Reader, first_item};
use crate::net::wire::records::up;
use crate::net::wire::{Malformed, TICK_LIMIT, input_delta};
use crate::world::limits::MAX_TYPED_COMMAND_BYTES;
use crate::world::{CommandTag, PackedCommand, Snapshot};

/// Room for a command, and for records that later versions may add.
const MAX_OTHER_RECORD_BYTES: usize = MAX_TYPED_COMMAND_BYTES + 64;

/// How a client broke the protocol.
pub(super) struct Violation(pub &'static str);

impl From<Malformed> for Violation {
    fn from(_: Malformed) -> Self {
        Self("a record is malformed")
    }
}

#[derive(Default)]
pub(super) struct UplinkReader {
    /// Each player's last raw input: the delta baseline for the next.
    rows: Vec<Vec<u8>>,
    next_tick: u64,
    pub repair_tick: Option<u64>,
    pub repairs_requested: u32,
    pub wants_skip: bool,
    pub is_done: bool,
}

impl UplinkReader {
    pub(super) fn new(world: &Snapshot, member: &Member) -> Self {
        let rows = vec![vec![0; world.game().input_schema().size()]; member.players.len()];
        Self { rows, ..Self::default() }
    }

    /// Acts on every whole record that has arrived, so that what is acknowledged has been taken.
    pub(super) fn read_all(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
        member: &mut Member,
        receiver: &mut Receiver,
    ) -> Result<(), Violation> {
        let row_bytes = input_delta::max_bytes(world.game().input_schema().leaves());
        let limit = MAX_OTHER_RECORD_BYTES.max(row_bytes * member.players.len());
        let too_long = |Malformed| Violation("a record is too long");
        while let Some(item) = first_item(receiver.unread(), limit).map_err(too_long)? {
            self.read(endpoint, seats, world, member, item.kind, item.body)?;
            receiver.consume(item.size);
        }
        Ok(())
    }

    fn read(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
        member: &mut Member,
        kind: u8,
        mut body: Reader,
    ) -> Result<(), Violation> {
        match kind {
            up::INPUT => {
                let mut bits = BitReader::new(body.0);
                let is_in_window =
                    self.next_tick <= world.tick() + InputRing::window_ticks(endpoint.rate);
                endpoint.stats.packets_rejected += u64::from(!is_in_window);
                for (&player, row) in member.players.iter().zip(&mut self.rows) {
                    input_delta::read(&mut bits, world.game().input_schema().leaves(), row)?;
                    if let Some(seat) = seats.get_mut(player).filter(|_| is_in_window) {
                        seat.jitter_buffer.handle_row(endpoint, world, self.next_tick, row);
                    }
                }
                self.next_tick += 1;
            }
            up::SEEK => self.next_tick = body.varint()?.min(TICK_LIMIT),
            up::COMMAND | up::TYPED_COMMAND => {
                let player = member.players.get(usize::from(body.u8()?));
                let seat = player.and_then(|&player| seats.get_mut(player));
                let seat = seat.ok_or(Violation("a command is from no player of this client's"))?;
                let command = read_command(kind, body, world)?;
                // An honest client sends one with each input, however far ahead that is, and its
                // whole queue after a reconnect or as it closes.
                let limit =
                    InputRing::window_ticks(endpoint.rate) as usize + 2 * MAX_WAITING_COMMANDS;
                if seat.commands.len() >= limit {
                    return Err(Violation("too many commands are waiting"));
                }
                seat.commands.push_back(command);
                member.commands_taken += 1;
            }
            up::READY => {
                member.has_joined = true;
                member.players.iter().for_each(|&player| seats.open(player));
            }
            up::REPAIR => {
                self.repair_tick = Some(body.varint()?);
                self.repairs_requested = self.repairs_requested.saturating_add(1);
            }
            up::SKIP => self.wants_skip = true,
            up::DONE => self.is_done = true,
            _ => {}
        }
        Ok(())
    }
}

/// A typed command is checked here, so that no machine is sent one that it would refuse.
fn read_command(kind: u8, mut body: Reader, world: &Snapshot) -> Result<PackedCommand, Violation> {
    let tag = if kind == up::COMMAND { CommandTag::BYTES } else { CommandTag(body.u32()?) };
    if kind == up::COMMAND && body.0.len() > MAX_COMMAND_BYTES {
        return Err(Violation("a command is too long"));
    }
    if kind == up::TYPED_COMMAND && !world.game().is_well_formed(tag, body.0) {
        return Err(Violation("a command is not a value of any of the game's command types"));
    }
    Ok(PackedCommand { tag, bytes: body.0.to_vec() })
}
