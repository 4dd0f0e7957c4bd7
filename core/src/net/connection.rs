//! What both ends of an open connection do alike: tags, streams, pings, pacing and silence.

use super::arrivals::{Arrivals, Loss};
use super::endpoint::Endpoint;
use super::round_trip::RoundTrip;
use super::secrets::Secret;
use super::stream::{MAX_COPIES, Receiver, Sender};
use super::wire::packet::{Frame, Lane, Packet, PacketWriter, Side};
use super::wire::{Malformed, require};
use super::{Cause, Disconnect, Notice, Peer};

/// How many unacknowledged bytes a stream may have in flight.
const DOWN_WINDOW_BYTES: u64 = 256 * 1024;
const UP_WINDOW_BYTES: u64 = 16 * 1024;
/// The longest pause between packets.
const HEARTBEAT_US: u64 = 50_000;
/// A client steers its clock by pings; the authority needs only a rough round trip.
const CLIENT_PING_US: u64 = 100_000;
const AUTHORITY_PING_US: u64 = 500_000;
const MAX_PACKETS_PER_UPDATE: usize = 48;
/// Of those, how many may be sent for the tick stream alone.
const MAX_TICK_PACKETS_PER_UPDATE: usize = 8;
/// Unused snapshot bandwidth is saved up for this long.
const MAX_BURST_US: u64 = 50_000;
const MIN_COPIES: usize = 3;
/// Under this round trip, a request for lost bytes is answered well within the prediction limit.
const SHORT_ROUND_TRIP_US: u64 = 130_000;
/// The accepted odds of losing every copy, on a short link and on a long one.
const LOSS_ODDS: (u64, u64) = (1 << 13, 1 << 22);

pub(crate) struct Connection {
    pub peer: Peer,
    pub round_trip: RoundTrip,
    side: Side,
    token: Secret,
    packet_bytes: usize,
    /// By lane.
    senders: [Sender; 2],
    receivers: [Receiver; 2],
    arrivals: Arrivals,
    /// As the other end reports it.
    outgoing_loss: Loss,
    packets_sent: u64,
    owes_snapshot_receipt: bool,
    /// The time up to which snapshot bandwidth has been spent.
    paced_us: u64,
    sent_us: u64,
    heard_us: u64,
    is_silent: bool,
}

impl Connection {
    pub(crate) fn new(
        peer: Peer,
        side: Side,
        token: Secret,
        packet_bytes: u16,
        now_us: u64,
    ) -> Self {
        let down = [DOWN_WINDOW_BYTES; 2];
        let up = [UP_WINDOW_BYTES, 0];
        let (out, back) = if side == Side::Authority { (down, up) } else { (up, down) };
        Self {
            peer,
            round_trip: RoundTrip::default(),
            side,
            token,
            packet_bytes: packet_bytes.into(),
            senders: [Sender::new(Lane::Ticks, out[0]), Sender::new(Lane::Snapshots, out[1])],
            receivers: back.map(Receiver::new),
            arrivals: Arrivals::new(),
            outgoing_loss: Arrivals::new().loss(),
            packets_sent: 0,
            owes_snapshot_receipt: false,
            paced_us: 0,
            sent_us: 0,
            heard_us: now_us,
            is_silent: false,
        }
    }

    pub(crate) fn receiver(&mut self, lane: Lane) -> &mut Receiver {
        &mut self.receivers[lane as usize]
    }

    pub(crate) fn acked(&self, lane: Lane) -> u64 {
        self.senders[lane as usize].acked()
    }

    /// Whether the other end has shown that it holds the token.
    pub(crate) fn is_established(&self) -> bool {
        self.arrivals.newest() > 0
    }

    pub(crate) fn is_silent(&self) -> bool {
        self.is_silent
    }

    pub(crate) fn incoming_loss(&self) -> Loss {
        self.arrivals.loss()
    }

    pub(crate) fn outgoing_loss(&self) -> Loss {
        self.outgoing_loss
    }

    /// How many packets in a row carry each new byte, on a link with this loss.
    pub(crate) fn copies(&self, loss: Loss) -> usize {
        let is_short = self.round_trip.mean_us() < SHORT_ROUND_TRIP_US;
        let odds = if is_short { LOSS_ODDS.0 } else { LOSS_ODDS.1 };
        loss.packets_for(odds, MAX_COPIES).max(MIN_COPIES)
    }

    /// Takes in a packet whole or not at all, and returns the other end's reason if it is closing.
    /// `position` is the authority's place on its timeline.
    pub(crate) fn handle_packet(
        &mut self,
        now_us: u64,
        datagram: &[u8],
        position: u32,
    ) -> Result<Option<Disconnect>, Malformed> {
        let writer = if self.side == Side::Client { Side::Authority } else { Side::Client };
        require(datagram.len() <= self.packet_bytes)?;
        let packet = Packet::open(datagram, &self.token, writer, self.arrivals.newest())?;
        require(self.arrivals.is_new(packet.number))?;
        packet.frames().try_for_each(|frame| self.check(frame?))?;

        let is_newest = packet.number > self.arrivals.newest();
        self.arrivals.record(packet.number);
        self.heard_us = now_us;
        if is_newest {
            self.outgoing_loss = Loss(packet.loss_code);
        }
        for frame in packet.frames() {
            match frame? {
                Frame::Data { lane, offset, bytes } => {
                    self.receiver(lane).handle_data(offset, bytes);
                    self.owes_snapshot_receipt |= lane == Lane::Snapshots;
                }
                Frame::Receipt { lane, received, missing } if is_newest => {
                    self.senders[lane as usize].handle_receipt(received, missing);
                }
                Frame::Ping { sent_us } => self.round_trip.handle_ping(now_us, sent_us, position),
                Frame::Pong(pong) => self.round_trip.handle_pong(now_us, pong),
                Frame::Close { cause, detail } => {
                    return Ok(Some(Disconnect::new(Cause::from_code(cause), detail.text())));
                }
                Frame::Receipt { .. } | Frame::Unknown => {}
            }
        }
        Ok(None)
    }

    fn check(&self, frame: Frame) -> Result<(), Malformed> {
        require(match frame {
            Frame::Data { lane, offset, bytes } => {
                self.receivers[lane as usize].accepts(offset, bytes)
            }
            Frame::Receipt { lane, missing, .. } => {
                missing.end()? <= self.senders[lane as usize].sent()
            }
            _ => true,
        })
    }

    /// Reports silence and its end. Returns whether the other end has been silent for too long.
    pub(crate) fn poll_timeout(&mut self, endpoint: &mut Endpoint) -> bool {
        let silence_us = endpoint.now_us - self.heard_us;
        if self.is_silent != (silence_us >= endpoint.settings.warn_after_us) {
            self.is_silent = !self.is_silent;
            let peer = self.peer;
            endpoint.notify(if self.is_silent {
                Notice::Silent { peer }
            } else {
                Notice::Heard { peer }
            });
        }
        silence_us >= endpoint.settings.drop_after_us
    }

    /// Sends what is due. `ticks` and `snapshot` are each lane's bytes from `acked` on.
    pub(crate) fn transmit(&mut self, endpoint: &mut Endpoint, ticks: &[u8], snapshot: &[u8]) {
        let now_us = endpoint.now_us;
        let round_trip_us = self.round_trip.mean_us() + self.round_trip.spread_us();
        self.senders.iter_mut().for_each(|sender| sender.expire_answers(now_us, round_trip_us));
        self.paced_us = self.paced_us.max(now_us.saturating_sub(MAX_BURST_US));
        let packet_us = self.packet_bytes as u64 * 1_000_000
            / u64::from(endpoint.settings.snapshot_bytes_per_second);

        for count in 0..MAX_PACKETS_PER_UPDATE {
            let is_due = now_us - self.sent_us >= HEARTBEAT_US || self.owes_snapshot_receipt;
            let has_ticks = count < MAX_TICK_PACKETS_PER_UPDATE && self.senders[0].has_news(ticks);
            let has_snapshot = self.senders[1].has_news(snapshot);
            let sends_snapshot = has_snapshot && self.paced_us <= now_us;
            if !(is_due || has_ticks || sends_snapshot) {
                break;
            }
            self.paced_us += if sends_snapshot { packet_us } else { 0 };
            // A sender with no news still says how far it has got, or a lost tail would go unseen.
            let snapshot = (sends_snapshot || !has_snapshot).then_some(snapshot);
            self.send(endpoint, (is_due || has_ticks).then_some(ticks), snapshot);
        }
    }

    fn send(&mut self, endpoint: &mut Endpoint, ticks: Option<&[u8]>, snapshot: Option<&[u8]>) {
        let now_us = endpoint.now_us;
        let copies = self.copies(self.outgoing_loss);
        let ping_us = if self.side == Side::Client { CLIENT_PING_US } else { AUTHORITY_PING_US };
        self.send_packet(endpoint, |this, packet| {
            let [tick_receiver, snapshot_receiver] = &this.receivers;
            packet.receipt(Lane::Ticks, tick_receiver.received(), tick_receiver.missing());
            if core::mem::take(&mut this.owes_snapshot_receipt) {
                let received = snapshot_receiver.received();
                packet.receipt(Lane::Snapshots, received, snapshot_receiver.missing());
            }
            this.round_trip.write(packet, now_us, ping_us);
            if let Some(ticks) = ticks {
                this.sent_us = now_us;
                this.senders[0].write(packet, ticks, copies, now_us);
            }
            if let Some(snapshot) = snapshot {
                this.senders[1].write(packet, snapshot, 1, now_us);
            }
        });
    }

    pub(crate) fn send_close(&mut self, endpoint: &mut Endpoint, reason: &Disconnect) {
        self.send_packet(endpoint, |_, packet| packet.close(reason.cause as u8, &reason.detail));
    }

    fn send_packet(
        &mut self,
        endpoint: &mut Endpoint,
        fill: impl FnOnce(&mut Self, &mut PacketWriter),
    ) {
        self.packets_sent += 1;
        endpoint.send(self.peer, |buffer| {
            let loss_code = self.arrivals.loss().0;
            let mut packet =
                PacketWriter::new(buffer, self.packet_bytes, self.packets_sent, loss_code);
            fill(self, &mut packet);
            packet.finish(&self.token, self.side);
        });
    }
}
