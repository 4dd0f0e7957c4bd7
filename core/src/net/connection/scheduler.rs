//! The packet scheduler: when a connection sends, and what goes in each packet. Control frames come
//! first, then ticks with their redundant copies, and bulk data and messages only when no tick waits.

use super::Connection;
use super::packet_codec::OVERHEAD_BYTES;
use super::receive_window::Loss;
use crate::net::Endpoint;
use crate::net::stream::MAX_COPIES;
use crate::net::wire::frames::Channel;

/// A heartbeat has room for this much data even when the rate limit is in debt.
const HEARTBEAT_DATA_BYTES: u64 = 32;
const MAX_TICK_PACKETS_PER_UPDATE: usize = 8;
const MAX_BULK_PACKETS_PER_UPDATE: usize = 40;
/// Messages in flight may fill the round trip and this much more.
const MESSAGE_QUEUE_US: u64 = 50_000;
/// The packets of messages that a close sends at once.
const FLUSHED_MESSAGE_PACKETS: usize = 4;
const MIN_COPIES: usize = 3;
/// Bulk data this short, such as a join, is sent redundantly like ticks.
const SHORT_BULK_BYTES: usize = 300;
/// Under this RTT, a retransmission arrives well within the prediction limit.
const SHORT_RTT_US: u64 = 130_000;
/// The accepted odds against losing every copy, on a short link and on a long one.
const LOSS_ODDS: (u64, u64) = (1 << 13, 1 << 22);
/// The same while the other end is loading, and so does not wait for ticks.
const LOADING_LOSS_ODDS: u64 = 20;

/// Each channel's bytes from `acked` on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unacked<'a> {
    pub ticks: &'a [u8],
    pub bulk: &'a [u8],
    /// Whether the other end waits for `bulk` before it reads ticks, so that copies gain little.
    pub is_loading: bool,
}

/// The redundancy: how many packets in a row carry each new byte, if the link has room for them.
pub(crate) fn copies(rtt_us: u64, loss: Loss) -> usize {
    let odds = if rtt_us < SHORT_RTT_US { LOSS_ODDS.0 } else { LOSS_ODDS.1 };
    loss.packets_for(odds, MAX_COPIES).max(MIN_COPIES)
}

/// Sends one update's packets of one connection.
pub(crate) struct Scheduler<'a> {
    pub(super) connection: &'a mut Connection,
    pub(super) endpoint: &'a mut Endpoint,
    pub(super) unacked: Unacked<'a>,
}

impl Scheduler<'_> {
    /// Sends the ticks that the link has room for, and a heartbeat if one is due. Call it once an
    /// update, and before [`send_bulk`](Self::send_bulk).
    pub(crate) fn send_ticks(&mut self) {
        let (now_us, elapsed_us) = (self.endpoint.now_us, self.endpoint.since_update_us());
        let Connection { rtt, congestion, channels, .. } = self.connection;
        let rtt_us = rtt.mean_us() + rtt.spread_us();
        let acked = channels.sender(Channel::Ticks).acked();
        congestion.update(now_us, elapsed_us, rtt_us, acked, self.unacked.ticks.len());
        for sender in channels.senders_mut() {
            sender.expire_retransmissions(now_us, rtt_us, congestion.ticks.has_room());
        }
        for _ in 0..MAX_TICK_PACKETS_PER_UPDATE {
            let Connection { control, congestion, channels, .. } = &self.connection;
            let has_data = channels.owes_prompt_ack() || self.has_unsent_ticks();
            if !(control.is_due(now_us, &congestion.ticks)
                || has_data && congestion.ticks.is_open())
            {
                break;
            }
            self.send_tick_packet();
        }
        if self.has_unsent_ticks() {
            self.connection.congestion.ticks.note_data_held_back();
        }
    }

    /// Sends bulk data at its own pace, unless ticks are waiting.
    pub(crate) fn send_bulk(&mut self) {
        let (now_us, bulk) = (self.endpoint.now_us, self.unacked.bulk);
        let Connection { rtt, congestion, .. } = &self.connection;
        let may_send =
            congestion.has_feedback(now_us, rtt.mean_us()) || bulk.len() <= SHORT_BULK_BYTES;
        if !may_send || self.has_unsent_ticks() || congestion.backlog.is_too_slow() {
            return;
        }
        let Connection { peer, packets, congestion, channels, .. } = self.connection;
        let sender = channels.sender_mut(Channel::Bulk);
        for _ in 0..MAX_BULK_PACKETS_PER_UPDATE {
            if !sender.has_unsent(bulk) {
                return;
            }
            if !congestion.bulk.is_open() {
                return congestion.bulk.note_data_held_back();
            }
            let bytes = packets.send(self.endpoint, *peer, |packet| {
                sender.write(packet, bulk, 1, 0, now_us);
            });
            congestion.bulk.spend(bytes);
        }
    }

    /// Sends messages at their own pace, unless ticks are waiting or held up in a queue. On a narrow
    /// link the packets are small, so that a tick is never long behind one.
    pub(crate) fn send_messages(&mut self) {
        let now_us = self.endpoint.now_us;
        if !self.connection.channels.messages.has_unacked() {
            self.connection.channels.messages.idle_rtt_us = self.connection.rtt.mean_us();
            return;
        }
        let Connection { rtt, congestion, .. } = &self.connection;
        if !congestion.has_feedback(now_us, rtt.mean_us())
            || self.has_unsent_ticks()
            || congestion.ticks.is_recovering()
            || congestion.backlog.is_too_slow()
        {
            return;
        }
        let Connection { peer, rtt, packets, congestion, channels, .. } = self.connection;
        let (limit, stream) = (&mut congestion.messages, &mut channels.messages);
        // Ack clocking. A queue delays the feedback that reports it, so pacing alone would overshoot.
        // The present RTT includes that queue, and would widen the window as the queue grew.
        let rtt_us = stream.idle_rtt_us.clamp(rtt.mean_us() / 2, rtt.mean_us());
        stream.limit_flight(limit.bytes_in(rtt_us + MESSAGE_QUEUE_US));
        for _ in 0..MAX_BULK_PACKETS_PER_UPDATE {
            if !stream.has_unsent() || !limit.is_open() {
                break;
            }
            let bytes = packets.send(self.endpoint, *peer, |packet| {
                packet.limit_room(limit.burst_bytes());
                stream.write(packet, now_us);
            });
            limit.spend(bytes);
        }
        if stream.has_new() {
            limit.note_data_held_back();
        }
    }

    /// Sends the first unacknowledged messages now, for a program that exits without another update.
    pub(super) fn flush_messages(&mut self) {
        let Connection { peer, packets, channels, .. } = self.connection;
        let (now_us, stream) = (self.endpoint.now_us, &mut channels.messages);
        stream.rewind();
        for _ in 0..FLUSHED_MESSAGE_PACKETS {
            if stream.has_unsent() {
                packets.send(self.endpoint, *peer, |packet| stream.write(packet, now_us));
            }
        }
    }

    /// Sends all the ticks now, whatever the rate limit and whatever was sent before.
    pub(crate) fn flush_ticks(&mut self) {
        self.flush(Channel::Ticks, self.unacked.ticks);
    }

    /// The same for bulk data. A host migration waits for a join and a welcome, and a lost one would
    /// cost a round trip, so each is sent whole several times.
    pub(crate) fn flush_bulk(&mut self) {
        self.flush(Channel::Bulk, self.unacked.bulk);
    }

    fn flush(&mut self, channel: Channel, unacked: &[u8]) {
        let Connection { peer, packets, channels, .. } = self.connection;
        let (sender, now_us) = (channels.sender_mut(channel), self.endpoint.now_us);
        sender.rewind();
        while sender.has_unsent(unacked) {
            packets.send(self.endpoint, *peer, |packet| {
                sender.write(packet, unacked, 1, 0, now_us);
            });
        }
    }

    fn has_unsent_ticks(&self) -> bool {
        self.connection.channels.sender(Channel::Ticks).has_unsent(self.unacked.ticks)
    }

    fn send_tick_packet(&mut self) {
        let (now_us, Unacked { ticks, bulk, is_loading }) = (self.endpoint.now_us, self.unacked);
        let Connection { peer, rtt, congestion, health, packets, channels, control } =
            self.connection;
        let copies = match is_loading {
            true => packets.outgoing_loss.packets_for(LOADING_LOSS_ODDS, MAX_COPIES),
            false => copies(rtt.mean_us(), packets.outgoing_loss),
        };
        let limit = &mut congestion.ticks;
        let bytes = packets.send(self.endpoint, *peer, |packet| {
            let first_room = packet.room();
            control.write(packet, now_us, limit, channels, rtt, health.is_sending_too_slowly);
            // Tail loss would go unseen, so a channel that has sent everything still gives its end.
            let sender = channels.sender_mut(Channel::Bulk);
            if !bulk.is_empty() && !sender.has_unsent(bulk) {
                let copies = if bulk.len() <= SHORT_BULK_BYTES { MIN_COPIES } else { 1 };
                sender.write(packet, bulk, copies, u64::MAX, now_us);
            }
            if channels.messages.has_unacked() && !channels.messages.has_unsent() {
                channels.messages.write(packet, now_us);
            }
            let spare_bytes = limit.spare_bytes(OVERHEAD_BYTES as u64 + first_room - packet.room());
            packet.limit_room(limit.burst_bytes().max(HEARTBEAT_DATA_BYTES));
            if channels.sender_mut(Channel::Ticks).write(packet, ticks, copies, spare_bytes, now_us)
            {
                limit.note_copies_left_out();
            }
        });
        limit.spend(bytes);
    }
}
