//! What both ends of an open connection do alike: streams, pings, feedback and closing.

use alloc::vec::Vec;

use super::arrivals::{Arrivals, Loss};
use super::congestion::{ArrivalMeter, Congestion};
use super::crypto::Cipher;
use super::endpoint::Endpoint;
use super::health::Health;
use super::round_trip::RoundTrip;
use super::stream::{MAX_COPIES, Receiver, Sender};
use super::wire::frames::{Frame, FrameWriter, Lane};
use super::wire::handshake::Terms;
use super::wire::packet::{OVERHEAD_BYTES, PacketCodec, Side};
use super::wire::{Malformed, require};
use super::{Cause, Disconnect, Peer};

/// How many unacknowledged bytes a stream may have in flight.
const DOWN_WINDOW_BYTES: u64 = 256 * 1024;
const UP_WINDOW_BYTES: u64 = 16 * 1024;
/// The time between feedbacks, and the most that it stretches to on a link with no room for them.
const HEARTBEAT_US: u64 = 50_000;
const SLOW_HEARTBEAT_US: u64 = 200_000;
/// A heartbeat has room for this much data even when the rate limit is in debt.
const HEARTBEAT_DATA_BYTES: u64 = 32;
/// A client steers its clock by pings; the authority needs only a rough round trip.
const CLIENT_PING_US: u64 = 100_000;
const AUTHORITY_PING_US: u64 = 500_000;
const MAX_TICK_PACKETS_PER_UPDATE: usize = 8;
const MAX_BULK_PACKETS_PER_UPDATE: usize = 40;
const MIN_COPIES: usize = 3;
/// Bulk data this short, such as a join, is repeated like ticks.
const SHORT_BULK_BYTES: usize = 300;
/// Under this round trip, a request for lost bytes is answered well within the prediction limit.
const SHORT_ROUND_TRIP_US: u64 = 130_000;
/// The accepted odds of losing every copy, on a short link and on a long one.
const LOSS_ODDS: (u64, u64) = (1 << 13, 1 << 22);
/// The same while nobody waits for the ticks.
const LOADING_LOSS_ODDS: u64 = 20;

/// Each lane's bytes from `acked` on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unacked<'a> {
    pub ticks: &'a [u8],
    pub bulk: &'a [u8],
    /// Whether the other end waits for `bulk` before it reads ticks, so that copies gain little.
    pub is_loading: bool,
}

/// What a packet told the caller.
pub(crate) struct Received {
    pub is_newest: bool,
    pub path_response: Option<u64>,
}

pub(crate) struct Connection {
    pub peer: Peer,
    pub round_trip: RoundTrip,
    pub congestion: Congestion,
    pub health: Health,
    codec: PacketCodec,
    /// By lane.
    senders: [Sender; 2],
    receivers: [Receiver; 2],
    arrivals: Arrivals,
    meter: ArrivalMeter,
    /// As the other end reports it.
    outgoing_loss: Loss,
    owes_bulk_receipt: bool,
    owed_path_response: Option<u64>,
    heartbeat_us: u64,
    plaintext: Vec<u8>,
}

impl Connection {
    pub(crate) fn new(peer: Peer, side: Side, cipher: Cipher, terms: Terms, now_us: u64) -> Self {
        let (out, back) = match side {
            Side::Authority => (DOWN_WINDOW_BYTES, UP_WINDOW_BYTES),
            Side::Client => (UP_WINDOW_BYTES, DOWN_WINDOW_BYTES),
        };
        Self {
            peer,
            round_trip: RoundTrip::default(),
            congestion: Congestion::new(now_us),
            health: Health::new(now_us),
            codec: PacketCodec::new(side, cipher, terms),
            senders: [Lane::Ticks, Lane::Bulk].map(|lane| Sender::new(lane, out)),
            receivers: [back; 2].map(Receiver::new),
            arrivals: Arrivals::new(),
            meter: ArrivalMeter::new(now_us),
            outgoing_loss: Arrivals::new().loss(),
            owes_bulk_receipt: false,
            owed_path_response: None,
            heartbeat_us: 0,
            plaintext: Vec::with_capacity(terms.packet_bytes.into()),
        }
    }

    pub(crate) fn id(&self) -> u32 {
        self.codec.terms.connection_id
    }

    pub(crate) fn cipher(&self) -> &Cipher {
        &self.codec.cipher
    }

    pub(crate) fn receiver(&mut self, lane: Lane) -> &mut Receiver {
        &mut self.receivers[lane as usize]
    }

    pub(crate) fn acked(&self, lane: Lane) -> u64 {
        self.senders[lane as usize].acked()
    }

    /// How much of the lane has been sent at least once.
    pub(crate) fn sent(&self, lane: Lane) -> u64 {
        self.senders[lane as usize].furthest()
    }

    /// Whether the other end has shown that it holds the keys.
    pub(crate) fn is_established(&self) -> bool {
        self.arrivals.newest() > 0
    }

    pub(crate) fn incoming_loss(&self) -> Loss {
        self.arrivals.loss()
    }

    pub(crate) fn outgoing_loss(&self) -> Loss {
        self.outgoing_loss
    }

    /// How many packets in a row carry each new byte, on a link with this loss and room for them.
    pub(crate) fn copies(&self, loss: Loss) -> usize {
        let is_short = self.round_trip.mean_us() < SHORT_ROUND_TRIP_US;
        let odds = if is_short { LOSS_ODDS.0 } else { LOSS_ODDS.1 };
        loss.packets_for(odds, MAX_COPIES).max(MIN_COPIES)
    }

    /// Why the other end has closed, once all that it sent first is here or will not come.
    pub(crate) fn close_reason(&self, now_us: u64) -> Option<&Disconnect> {
        self.health.close_reason(now_us, self.receivers[Lane::Ticks as usize].received())
    }

    /// Sends to another address from now on. What went to the old one is lost.
    pub(crate) fn migrate(&mut self, peer: Peer, now_us: u64) {
        self.peer = peer;
        self.congestion.change_path(now_us);
        self.senders.iter_mut().for_each(Sender::rewind);
    }

    /// Takes in a packet whole or not at all. `position` is the authority's place on its timeline.
    pub(crate) fn handle_packet(
        &mut self,
        now_us: u64,
        datagram: &[u8],
        position: u32,
    ) -> Result<Received, Malformed> {
        let mut plaintext = core::mem::take(&mut self.plaintext);
        let received = self.read_packet(now_us, datagram, position, &mut plaintext);
        self.plaintext = plaintext;
        received
    }

    fn read_packet(
        &mut self,
        now_us: u64,
        datagram: &[u8],
        position: u32,
        plaintext: &mut Vec<u8>,
    ) -> Result<Received, Malformed> {
        let packet = self.codec.open(datagram, self.arrivals.newest(), plaintext)?;
        require(self.arrivals.is_new(packet.number))?;
        packet.frames.clone().try_for_each(|frame| self.check(frame?))?;

        let advance = packet.number.saturating_sub(self.arrivals.newest());
        let mut received = Received { is_newest: advance > 0, path_response: None };
        self.arrivals.record(packet.number);
        self.meter.record(now_us, packet.sent_ms, datagram.len(), advance);
        self.health.heard_us = now_us;
        if received.is_newest {
            self.outgoing_loss = Loss(packet.loss_code);
        }
        for frame in packet.frames {
            match frame? {
                Frame::Data { lane, offset, bytes } => {
                    self.receiver(lane).handle_data(offset, bytes);
                    self.owes_bulk_receipt |= lane == Lane::Bulk;
                }
                Frame::Receipt { lane, received: offset, missing } if received.is_newest => {
                    self.senders[lane as usize].handle_receipt(offset, missing);
                }
                Frame::Feedback(feedback) if received.is_newest => {
                    // A heartbeat that still has this to say does so in its next frame.
                    self.health.is_receiving_too_slowly = false;
                    self.congestion.handle_feedback(now_us, feedback, self.round_trip.mean_us());
                }
                Frame::TooSlow if received.is_newest => self.health.is_receiving_too_slowly = true,
                Frame::Ping { sent_us } => self.round_trip.handle_ping(now_us, sent_us, position),
                Frame::Pong(pong) => self.round_trip.handle_pong(now_us, pong),
                Frame::PathChallenge(token) => self.owed_path_response = Some(token),
                Frame::PathResponse(token) => received.path_response = Some(token),
                Frame::Close { cause, end, detail } => {
                    let reason = Disconnect::new(Cause::from_code(cause), detail.text());
                    self.health.handle_close(now_us, reason, end);
                }
                Frame::Receipt { .. } | Frame::Feedback(_) | Frame::TooSlow | Frame::Unknown => {}
            }
        }
        Ok(received)
    }

    fn check(&self, frame: Frame) -> Result<(), Malformed> {
        require(match frame {
            Frame::Data { lane, offset, bytes } => {
                self.receivers[lane as usize].accepts(offset, bytes)
            }
            Frame::Receipt { lane, missing, .. } => missing.end()? <= self.sent(lane),
            _ => true,
        })
    }

    /// Sends the ticks that the link has room for, and a heartbeat if one is due. Call it once an
    /// update, and before [`transmit_bulk`](Self::transmit_bulk).
    pub(crate) fn transmit_ticks(&mut self, endpoint: &mut Endpoint, unacked: Unacked) {
        let (now_us, elapsed_us) = (endpoint.now_us, endpoint.since_update_us());
        let round_trip_us = self.round_trip.mean_us() + self.round_trip.spread_us();
        self.congestion.update(
            now_us,
            elapsed_us,
            round_trip_us,
            self.acked(Lane::Ticks),
            unacked.ticks.len(),
        );
        let has_room = self.congestion.ticks.has_room();
        for sender in &mut self.senders {
            sender.expire_answers(now_us, round_trip_us, has_room);
        }
        for _ in 0..MAX_TICK_PACKETS_PER_UPDATE {
            let is_due = self.is_heartbeat_due(now_us) || self.owed_path_response.is_some();
            let has_news = self.owes_bulk_receipt || self.senders[0].has_news(unacked.ticks);
            if !(is_due || has_news && self.congestion.ticks.is_open()) {
                break;
            }
            self.send_ticks(endpoint, unacked);
        }
        if self.senders[0].has_news(unacked.ticks) {
            self.congestion.ticks.note_news_held_back();
        }
    }

    /// Sends bulk data at its own pace, unless ticks are waiting.
    pub(crate) fn transmit_bulk(&mut self, endpoint: &mut Endpoint, unacked: Unacked) {
        let now_us = endpoint.now_us;
        let is_heard = self.congestion.has_feedback(now_us, self.round_trip.mean_us());
        let may_send = is_heard || unacked.bulk.len() <= SHORT_BULK_BYTES;
        let are_ticks_waiting =
            self.senders[0].has_news(unacked.ticks) || self.congestion.backlog.is_too_slow();
        if !may_send || are_ticks_waiting {
            return;
        }
        for _ in 0..MAX_BULK_PACKETS_PER_UPDATE {
            if !self.senders[1].has_news(unacked.bulk) {
                return;
            }
            if !self.congestion.bulk.is_open() {
                return self.congestion.bulk.note_news_held_back();
            }
            let bytes = self.send(endpoint, self.peer, |this, packet| {
                this.senders[1].write(packet, unacked.bulk, 1, 0, now_us);
            });
            self.congestion.bulk.spend(bytes);
        }
    }

    /// Sends all of `ticks` now, whatever the rate limit and whatever was sent before.
    pub(crate) fn flush(&mut self, endpoint: &mut Endpoint, ticks: &[u8]) {
        let now_us = endpoint.now_us;
        self.senders[0].rewind();
        while self.senders[0].has_news(ticks) {
            self.send(endpoint, self.peer, |this, packet| {
                this.senders[0].write(packet, ticks, 1, 0, now_us);
            });
        }
    }

    fn is_heartbeat_due(&self, now_us: u64) -> bool {
        let has_credit = self.congestion.ticks.is_open();
        now_us - self.heartbeat_us >= if has_credit { HEARTBEAT_US } else { SLOW_HEARTBEAT_US }
    }

    fn send_ticks(&mut self, endpoint: &mut Endpoint, unacked: Unacked) {
        let now_us = endpoint.now_us;
        let copies = match unacked.is_loading {
            true => self.outgoing_loss.packets_for(LOADING_LOSS_ODDS, MAX_COPIES),
            false => self.copies(self.outgoing_loss),
        };
        let bytes = self.send(endpoint, self.peer, |this, packet| {
            let first_room = packet.room();
            this.write_control(packet, now_us);
            // A lane with no news still says how far it has got, or a lost tail would go unseen.
            if !unacked.bulk.is_empty() && !this.senders[1].has_news(unacked.bulk) {
                let copies = if unacked.bulk.len() <= SHORT_BULK_BYTES { MIN_COPIES } else { 1 };
                this.senders[1].write(packet, unacked.bulk, copies, u64::MAX, now_us);
            }
            let limit = &mut this.congestion.ticks;
            let spare_bytes = limit.spare_bytes(OVERHEAD_BYTES as u64 + first_room - packet.room());
            packet.limit_room(limit.burst_bytes().max(HEARTBEAT_DATA_BYTES));
            if this.senders[0].write(packet, unacked.ticks, copies, spare_bytes, now_us) {
                limit.note_copies_left_out();
            }
        });
        self.congestion.ticks.spend(bytes);
    }

    fn write_control(&mut self, packet: &mut FrameWriter, now_us: u64) {
        let is_heartbeat = self.is_heartbeat_due(now_us);
        if is_heartbeat || self.receivers[0].missing().next().is_some() {
            self.write_receipt(packet, Lane::Ticks);
        }
        if core::mem::take(&mut self.owes_bulk_receipt) {
            self.write_receipt(packet, Lane::Bulk);
        }
        if is_heartbeat {
            self.heartbeat_us = now_us;
            self.meter.poll_feedback(now_us).into_iter().for_each(|it| packet.feedback(it));
            if self.health.is_sending_too_slowly {
                packet.too_slow();
            }
        }
        if let Some(token) = self.owed_path_response.take() {
            packet.path_response(token);
        }
        let is_client = self.codec.side() == Side::Client;
        let ping_us = if is_client { CLIENT_PING_US } else { AUTHORITY_PING_US };
        self.round_trip.write(packet, now_us, ping_us);
    }

    fn write_receipt(&self, packet: &mut FrameWriter, lane: Lane) {
        let receiver = &self.receivers[lane as usize];
        packet.receipt(lane, receiver.received(), receiver.missing());
    }

    /// The other end is to close once it has the tick stream up to `end`.
    pub(crate) fn send_close(&mut self, endpoint: &mut Endpoint, reason: &Disconnect, end: u64) {
        self.send(endpoint, self.peer, |this, packet| {
            this.write_receipt(packet, Lane::Ticks);
            packet.close(reason.cause as u8, end, &reason.detail);
        });
    }

    pub(crate) fn send_path_challenge(&mut self, endpoint: &mut Endpoint, to: Peer, token: u64) {
        self.send(endpoint, to, |_, packet| packet.path_challenge(token));
    }

    /// Returns the datagram's length.
    fn send(
        &mut self,
        endpoint: &mut Endpoint,
        to: Peer,
        fill: impl FnOnce(&mut Self, &mut FrameWriter),
    ) -> usize {
        let mut plaintext = core::mem::take(&mut self.plaintext);
        fill(self, &mut self.codec.begin(endpoint.now_us, &mut plaintext));
        let loss_code = self.arrivals.loss().0;
        let bytes = endpoint.send(to, |out| self.codec.seal(loss_code, &plaintext, out));
        self.plaintext = plaintext;
        bytes
    }
}
