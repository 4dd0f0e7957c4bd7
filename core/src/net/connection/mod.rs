//! An open connection, which is the same at both ends. This file holds its parts together and hands
//! each received frame to one of them, and `scheduler` decides what is sent.

mod closing;
mod control;
mod ewma;
mod health;
mod packet_codec;
mod packet_layer;
mod receive_window;
mod rtt;
mod scheduler;

pub(crate) use closing::{ClosingConnection, FIRST_COPIES};
pub(crate) use ewma::Ewma;
pub(crate) use packet_codec::{Side, connection_id, is_packet};
pub(crate) use receive_window::Loss;
pub(crate) use rtt::{JITTER_TOLERANCE_US, RttSample};
pub(crate) use scheduler::{Unacked, copies};

use self::control::ControlFrames;
use self::health::Health;
use self::packet_codec::PacketCodec;
use self::packet_layer::PacketLayer;
use self::rtt::RttEstimator;
use self::scheduler::Scheduler;
use super::congestion::Congestion;
use super::crypto::Cipher;
use super::stream::{Channels, MessageStream, Receiver};
use super::wire::Malformed;
use super::wire::frames::{Channel, Frame};
use super::wire::handshake::TransportParameters;
use super::{Cause, Disconnect, Endpoint, Peer, PeerInfo};
use crate::world::PlayerId;

/// How many unacknowledged bytes a stream may have in flight, from the authority and to it.
const DOWN_WINDOW_BYTES: u64 = 256 * 1024;
const UP_WINDOW_BYTES: u64 = 16 * 1024;
/// A client syncs its clock by pings, while the authority needs only a rough RTT.
const CLIENT_PING_US: u64 = 100_000;
const AUTHORITY_PING_US: u64 = 500_000;

/// What path validation needs to know of a received packet.
pub(crate) struct Received {
    pub is_newest: bool,
    pub path_response: Option<u64>,
}

pub(crate) struct Connection {
    pub peer: Peer,
    pub rtt: RttEstimator,
    pub congestion: Congestion,
    pub health: Health,
    packets: PacketLayer,
    channels: Channels,
    control: ControlFrames,
}

impl Connection {
    pub(crate) fn new(
        peer: Peer,
        side: Side,
        cipher: Cipher,
        parameters: TransportParameters,
        now_us: u64,
    ) -> Self {
        let (channels, ping_us) = match side {
            Side::Authority => {
                (Channels::new(DOWN_WINDOW_BYTES, UP_WINDOW_BYTES), AUTHORITY_PING_US)
            }
            Side::Client => (Channels::new(UP_WINDOW_BYTES, DOWN_WINDOW_BYTES), CLIENT_PING_US),
        };
        Self {
            peer,
            rtt: RttEstimator::new(ping_us),
            congestion: Congestion::new(now_us),
            health: Health::new(now_us),
            packets: PacketLayer::new(PacketCodec::new(side, cipher, parameters)),
            channels,
            control: ControlFrames::new(now_us),
        }
    }

    pub(crate) fn id(&self) -> u32 {
        self.packets.codec.parameters.connection_id
    }

    pub(crate) fn cipher(&self) -> &Cipher {
        &self.packets.codec.cipher
    }

    pub(crate) fn receiver(&mut self, channel: Channel) -> &mut Receiver {
        self.channels.receiver_mut(channel)
    }

    pub(crate) fn messages(&mut self) -> &mut MessageStream {
        &mut self.channels.messages
    }

    /// Whether a close for this reason first delivers messages. After any other, they go again on
    /// the next connection or are reported as undelivered.
    fn has_last_messages(&self, reason: &Disconnect) -> bool {
        let is_orderly = reason.cause.ends_match()
            || matches!(reason.cause, Cause::Left | Cause::MatchOver | Cause::Removed);
        is_orderly
            && self.channels.messages.has_unacked()
            && self.health.announced_close().is_none()
    }

    pub(crate) fn acked(&self, channel: Channel) -> u64 {
        self.channels.sender(channel).acked()
    }

    /// How much of the channel has been sent at least once.
    pub(crate) fn sent(&self, channel: Channel) -> u64 {
        self.channels.sender(channel).furthest()
    }

    /// Whether the other end has shown that it holds the keys.
    pub(crate) fn is_established(&self) -> bool {
        self.packets.window.newest() > 0
    }

    pub(crate) fn incoming_loss(&self) -> Loss {
        self.packets.window.loss()
    }

    pub(crate) fn outgoing_loss(&self) -> Loss {
        self.packets.outgoing_loss
    }

    pub(crate) fn info<'a>(&self, players: &'a [PlayerId]) -> PeerInfo<'a> {
        PeerInfo {
            peer: self.peer,
            players,
            round_trip_us: self.rtt.mean_us(),
            incoming_loss_percent: self.incoming_loss().percent(),
            outgoing_loss_percent: self.outgoing_loss().percent(),
            is_silent: self.health.is_silent(),
            is_too_slow: self.health.is_too_slow(),
        }
    }

    /// Why the other end has closed, once all that it sent first is here or will not come.
    pub(crate) fn close_reason(&self, now_us: u64) -> Option<&Disconnect> {
        let received = self.channels.receiver(Channel::Ticks).received();
        self.health.close_reason(now_us, received, self.channels.messages.awaits_more())
    }

    /// Connection migration: sends to `peer` from now on. What went to the old address is lost.
    pub(crate) fn migrate(&mut self, peer: Peer, now_us: u64) {
        self.peer = peer;
        self.congestion.change_path(now_us);
        self.channels.senders_mut().for_each(|sender| sender.rewind());
    }

    /// Takes in a packet whole or not at all. `position` is the authority's place on its timeline.
    pub(crate) fn handle_packet(
        &mut self,
        now_us: u64,
        datagram: &[u8],
        position: u32,
    ) -> Result<Received, Malformed> {
        let Self { rtt, congestion, health, packets, channels, control, .. } = self;
        let (packet, advance) = packets.receive(datagram, |frame| channels.validate(frame))?;
        let mut received = Received { is_newest: advance > 0, path_response: None };
        control.meter.record(now_us, packet.sent_ms, datagram.len(), advance);
        health.heard_us = now_us;
        for frame in packet.frames {
            match frame? {
                Frame::Data { channel, offset, bytes } => {
                    channels.handle_data(channel, offset, bytes)
                }
                Frame::Ack { channel, received: offset, missing } if received.is_newest => {
                    channels.sender_mut(channel).handle_ack(offset, missing);
                }
                Frame::Feedback(feedback) if received.is_newest => {
                    // While the link is still too slow, a `TooSlow` frame follows in this packet.
                    health.is_receiving_too_slowly = false;
                    congestion.handle_feedback(now_us, feedback, rtt.mean_us());
                }
                Frame::TooSlow if received.is_newest => health.is_receiving_too_slowly = true,
                Frame::Ping { sent_us } => rtt.handle_ping(now_us, sent_us, position),
                Frame::Pong(pong) => rtt.handle_pong(now_us, pong),
                Frame::PathChallenge(token) => control.path_response = Some(token),
                Frame::PathResponse(token) => received.path_response = Some(token),
                Frame::Close { cause, end, detail } => {
                    let reason = Disconnect::new(Cause::from_code(cause), detail.text());
                    health.handle_close(now_us, reason, end);
                }
                Frame::MessagesEnd(end) => channels.messages.handle_final_size(end),
                // A reordered packet's reports are out of date.
                Frame::Ack { .. } | Frame::Feedback(_) | Frame::TooSlow | Frame::Unknown => {}
            }
        }
        Ok(received)
    }

    /// Prepares to send from `unacked`.
    pub(crate) fn scheduler<'a>(
        &'a mut self,
        endpoint: &'a mut Endpoint,
        unacked: Unacked<'a>,
    ) -> Scheduler<'a> {
        Scheduler { connection: self, endpoint, unacked }
    }

    /// Tells the other end to close once it has the tick stream up to `end`.
    pub(crate) fn send_close(&mut self, endpoint: &mut Endpoint, reason: &Disconnect, end: u64) {
        let has_last_messages = self.has_last_messages(reason);
        self.packets.send(endpoint, self.peer, |packet| {
            self.channels.write_ack(packet, Channel::Ticks);
            if self.channels.receiver(Channel::Messages).received() > 0 {
                self.channels.write_ack(packet, Channel::Messages);
            }
            if has_last_messages {
                packet.messages_end(self.channels.messages.end());
            }
            packet.close(reason.cause as u8, end, &reason.detail);
        });
    }

    pub(crate) fn send_path_challenge(&mut self, endpoint: &mut Endpoint, to: Peer, token: u64) {
        self.packets.send(endpoint, to, |packet| packet.path_challenge(token));
    }
}
