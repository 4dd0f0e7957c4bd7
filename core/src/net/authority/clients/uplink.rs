//! Reads the records that a client sends: inputs, commands and requests.

use alloc::vec;
use alloc::vec::Vec;

use super::member::Member;
use crate::net::Endpoint;
use crate::net::api::settings::{
    MAX_ADDRESS_BYTES, MAX_COMMAND_BYTES, MAX_CREDENTIALS_BYTES, MAX_PAYLOAD_BYTES,
    MAX_WAITING_COMMANDS,
};
use crate::net::authority::seats::Seats;
use crate::net::input::InputRing;
use crate::net::stream::Receiver;
use crate::net::wire::bits::BitReader;
use crate::net::wire::bytes::{Reader, first_item};
use crate::net::wire::join::read_players;
use crate::net::wire::records::up;
use crate::net::wire::tick_codec::player_in_seat;
use crate::net::wire::{Malformed, TICK_LIMIT, input_delta};
use crate::world::{CommandTag, PackedCommand, PlayerId, Snapshot};

/// Room for the longest record but input, which is a request for a player.
const MAX_OTHER_RECORD_BYTES: usize = MAX_PAYLOAD_BYTES + MAX_CREDENTIALS_BYTES + 64;

/// How a client broke the protocol.
pub(super) struct Violation(pub &'static str);

impl From<Malformed> for Violation {
    fn from(_: Malformed) -> Self {
        Self("a record is malformed")
    }
}

#[derive(Default)]
pub(super) struct UplinkReader {
    /// Whose input the client sends. A seat here need not be the client's.
    players: Vec<PlayerId>,
    /// Each player's last raw input: the delta baseline for the next.
    rows: Vec<Vec<u8>>,
    next_tick: u64,
    pub repair_tick: Option<u64>,
    pub repairs_requested: u32,
    pub wants_skip: bool,
    pub is_done: bool,
    pub address: Option<Vec<u8>>,
    /// The payload and the credentials of one more player that the client asks for.
    pub player_request: Option<(Vec<u8>, Vec<u8>)>,
    pub has_removed_player: bool,
}

impl UplinkReader {
    pub(super) fn new(world: &Snapshot, member: &Member) -> Self {
        let mut reader = Self::default();
        reader.set_players(world, member.players.clone());
        reader
    }

    fn set_players(&mut self, world: &Snapshot, players: Vec<PlayerId>) {
        self.rows = vec![vec![0; world.game().input_schema().size()]; players.len()];
        self.players = players;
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
        let seats_allowed = member.players.len().max(self.players.len());
        let limit = MAX_OTHER_RECORD_BYTES.max(row_bytes * seats_allowed);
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
                let own = member.players.iter().fold(0, |seats, player| seats | player.bit());
                for (&player, row) in self.players.iter().zip(&mut self.rows) {
                    input_delta::read(&mut bits, world.game().input_schema().leaves(), row)?;
                    let is_taken = is_in_window && member.players.contains(&player);
                    if let Some(seat) = seats.get_mut(player).filter(|_| is_taken) {
                        seat.jitter_buffer.handle_row(endpoint, world, self.next_tick, row, own);
                    }
                }
                self.next_tick += 1;
            }
            up::SEEK => self.next_tick = body.varint()?.min(TICK_LIMIT),
            up::COMMAND | up::TYPED_COMMAND => {
                let player = PlayerId::from_seat(body.u8()?.into());
                let seat = seats.get_mut(player).filter(|_| member.players.contains(&player));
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
                member.players.iter().for_each(|&player| seats.let_in(player));
            }
            up::PLAYERS => self.set_players(world, read_players(&mut body)?),
            up::ADD_PLAYER => {
                if !member.has_joined || self.player_request.is_some() {
                    return Err(Violation("a request for a player is out of turn"));
                }
                let payload = body.counted(MAX_PAYLOAD_BYTES)?.to_vec();
                self.player_request =
                    Some((payload, body.counted(MAX_CREDENTIALS_BYTES)?.to_vec()));
            }
            up::REMOVE_PLAYER => {
                let player = player_in_seat(body.u8()?)?;
                let index = member.players.iter().position(|&other| other == player);
                let index = index.filter(|_| member.has_joined);
                member
                    .players
                    .remove(index.ok_or(Violation("a leave is of no player of this client's"))?);
                seats.vacate(player);
                seats.release(player, member.key);
                self.has_removed_player = true;
            }
            up::REPAIR => {
                self.repair_tick = Some(body.varint()?);
                self.repairs_requested = self.repairs_requested.saturating_add(1);
            }
            up::ADDRESS if body.0.len() > MAX_ADDRESS_BYTES => {
                return Err(Violation("an address is too long"));
            }
            up::ADDRESS => self.address = Some(body.0.to_vec()),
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
