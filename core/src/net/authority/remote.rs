//! The authority's end of one client's connection.

use alloc::vec;
use alloc::vec::Vec;

use super::feed::Feed;
use super::gate::Candidate;
use super::member::Member;
use super::seats::Seats;
use crate::net::connection::Connection;
use crate::net::input::InputRing;
use crate::net::secrets::Secret;
use crate::net::settings::{MAX_COMMAND_BYTES, MAX_WAITING_COMMANDS};
use crate::net::transfer::Parcel;
use crate::net::wire::bits::BitReader;
use crate::net::wire::bytes::{Reader, first_item};
use crate::net::wire::handshake::Welcome;
use crate::net::wire::packet::{Lane, Side};
use crate::net::wire::records::up;
use crate::net::wire::{Malformed, TICK_LIMIT, rows};
use crate::net::{Cause, Disconnect, Endpoint, Notice};
use crate::world::Snapshot;

/// A client that leaves this much of the tick stream unacknowledged starts over from a snapshot.
const MAX_BACKLOG_BYTES: u64 = 4 << 20;
/// Room for a command, and for records that later versions may add.
const MAX_OTHER_RECORD_BYTES: usize = 1024;

/// How a client broke the protocol.
pub(super) struct Violation(pub &'static str);

impl From<Malformed> for Violation {
    fn from(_: Malformed) -> Self {
        Self("a record is malformed")
    }
}

pub(super) struct Remote {
    pub member: Member,
    pub connection: Connection,
    pub nonce: u64,
    welcome: Welcome,
    /// Where in the feed this client's tick stream starts. None until it has answered the welcome.
    origin: Option<u64>,
    /// The snapshot on its way, and where in the snapshot stream it starts.
    parcel: Option<(Parcel, u64)>,
    reader: UplinkReader,
}

impl Remote {
    pub(super) fn new(
        endpoint: &Endpoint,
        world: &Snapshot,
        member: Member,
        candidate: &Candidate,
        token: Secret,
        match_id: u64,
    ) -> Self {
        let &Candidate { peer, nonce, packet_bytes, .. } = candidate;
        Self {
            connection: Connection::new(
                peer,
                Side::Authority,
                token,
                packet_bytes,
                endpoint.now_us,
            ),
            nonce,
            welcome: Welcome {
                token,
                ticket: member.ticket,
                match_id,
                tick: world.tick(),
                packet_bytes,
                commands_taken: member.commands_taken,
                players: member.players.clone(),
            },
            origin: None,
            parcel: None,
            reader: UplinkReader {
                rows: vec![vec![0; world.game().input_schema().size()]; member.players.len()],
                ..UplinkReader::default()
            },
            member: Member { stamp_us: candidate.stamp_us, ..member },
        }
    }

    pub(super) fn send_welcome(&self, endpoint: &mut Endpoint) {
        if !self.connection.is_established() {
            endpoint.send(self.connection.peer, |out| self.welcome.write(out, self.nonce));
        }
    }

    /// Acts on every whole record that has arrived, so that what is acknowledged has been taken.
    pub(super) fn read_uplink(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
    ) -> Result<(), Violation> {
        let row_bytes = rows::max_bytes(world.game().input_schema().leaves());
        let limit = MAX_OTHER_RECORD_BYTES.max(row_bytes * self.member.players.len());
        let receiver = self.connection.receiver(Lane::Ticks);
        let too_long = |Malformed| Violation("a record is too long");
        while let Some(item) = first_item(receiver.unread(), limit).map_err(too_long)? {
            self.reader.read(endpoint, seats, world, &mut self.member, item.kind, item.body)?;
            receiver.consume(item.size);
        }
        Ok(())
    }

    /// Why this connection should close now, if it should.
    pub(super) fn poll_close(
        &mut self,
        endpoint: &mut Endpoint,
        feed: &Feed,
    ) -> Option<Disconnect> {
        let backlog = self.needed_offset().map_or(0, |offset| feed.log.end() - offset);
        let cause = if self.reader.is_done {
            Cause::MatchOver
        } else if self.connection.poll_timeout(endpoint) {
            Cause::TimedOut
        } else if backlog > MAX_BACKLOG_BYTES {
            Cause::FellBehind
        } else if self.reader.repairs_requested > endpoint.settings.max_repairs + 1 {
            // The one over the limit is served, so that the client can name the field as it leaves.
            Cause::Desynced
        } else {
            return None;
        };
        Some(cause.into())
    }

    /// The first byte of the feed that this client may still need.
    pub(super) fn needed_offset(&self) -> Option<u64> {
        Some(self.origin? + self.connection.acked(Lane::Ticks))
    }

    pub(super) fn transmit(&mut self, endpoint: &mut Endpoint, feed: &mut Feed, world: &Snapshot) {
        self.connection.round_trip.poll_echo();
        let acked = self.connection.acked(Lane::Snapshots);
        self.parcel.take_if(|(parcel, start)| acked == *start + parcel.len() as u64);
        if self.origin.is_none() && self.connection.is_established() {
            self.origin = Some(feed.next_offset());
            self.parcel = Some((feed.present(world), acked));
        }
        let Some(offset) = self.needed_offset() else { return };
        if self.parcel.is_none()
            && let Some(tick) = self.reader.repair_tick.take()
        {
            endpoint.notify(Notice::RepairRequested { peer: self.connection.peer, tick });
            self.parcel = Some((feed.at_or_after(tick, world), acked));
        }
        let snapshot =
            self.parcel.as_ref().map(|(parcel, start)| &parcel[(acked - start) as usize..]);
        self.connection.transmit(endpoint, feed.log.since(offset), snapshot.unwrap_or_default());
    }
}

/// Reads what a client sends.
#[derive(Default)]
struct UplinkReader {
    /// Each player's last raw input.
    rows: Vec<Vec<u8>>,
    next_tick: u64,
    repair_tick: Option<u64>,
    repairs_requested: u32,
    is_done: bool,
}

impl UplinkReader {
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
                let is_in_reach = self.next_tick <= world.tick() + InputRing::reach(endpoint.rate);
                endpoint.stats.packets_rejected += u64::from(!is_in_reach);
                for (&player, row) in member.players.iter().zip(&mut self.rows) {
                    rows::read(&mut bits, world.game().input_schema().leaves(), row)?;
                    if let Some(seat) = seats.get_mut(player).filter(|_| is_in_reach) {
                        seat.queue.handle_row(endpoint, world, self.next_tick, row);
                    }
                }
                self.next_tick += 1;
            }
            up::SEEK => self.next_tick = body.varint()?.min(TICK_LIMIT),
            up::COMMAND => {
                let player = member.players.get(usize::from(body.u8()?));
                let seat = player.and_then(|&player| seats.get_mut(player));
                let seat = seat.ok_or(Violation("a command is from no player of this client's"))?;
                if body.0.len() > MAX_COMMAND_BYTES {
                    return Err(Violation("a command is too long"));
                }
                // An honest client sends one with each input, however far ahead that is, and its
                // whole queue again after a reconnect.
                let limit = InputRing::reach(endpoint.rate) as usize + MAX_WAITING_COMMANDS;
                if seat.commands.len() >= limit {
                    return Err(Violation("too many commands are waiting"));
                }
                seat.commands.push_back(body.0.to_vec());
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
            up::DONE => self.is_done = true,
            _ => {}
        }
        Ok(())
    }
}
