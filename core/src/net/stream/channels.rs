//! The reliable channels of a connection, in both directions, and their acks.

use super::sender::Sender;
use super::{MessageStream, Receiver};
use crate::net::wire::frames::{Channel, Frame, FrameWriter};
use crate::net::wire::{Malformed, require};

pub(crate) struct Channels {
    /// Both by channel, for ticks and bulk data.
    senders: [Sender; 2],
    receivers: [Receiver; 2],
    /// Bulk data is acked in the next packet, while ticks wait for a heartbeat or a gap.
    owes_bulk_ack: bool,
    pub messages: MessageStream,
}

impl Channels {
    /// Each window is how many unacknowledged bytes a stream may have in flight.
    pub(crate) fn new(send_window: u64, receive_window: u64) -> Self {
        Self {
            senders: [Channel::Ticks, Channel::Bulk].map(|it| Sender::new(it, send_window)),
            receivers: [receive_window; 2].map(Receiver::new),
            owes_bulk_ack: false,
            messages: MessageStream::new(),
        }
    }

    pub(crate) fn sender(&self, channel: Channel) -> &Sender {
        self.senders.get(channel as usize).unwrap_or(&self.messages.sender)
    }

    pub(crate) fn sender_mut(&mut self, channel: Channel) -> &mut Sender {
        self.senders.get_mut(channel as usize).unwrap_or(&mut self.messages.sender)
    }

    pub(crate) fn senders_mut(&mut self) -> impl Iterator<Item = &mut Sender> {
        self.senders.iter_mut().chain([&mut self.messages.sender])
    }

    pub(crate) fn receiver(&self, channel: Channel) -> &Receiver {
        self.receivers.get(channel as usize).unwrap_or(&self.messages.receiver)
    }

    pub(crate) fn receiver_mut(&mut self, channel: Channel) -> &mut Receiver {
        self.receivers.get_mut(channel as usize).unwrap_or(&mut self.messages.receiver)
    }

    /// Refuses data outside the window, and an ack of bytes that were never sent.
    pub(crate) fn validate(&self, frame: Frame) -> Result<(), Malformed> {
        require(match frame {
            Frame::Data { channel, offset, bytes } => self.receiver(channel).accepts(offset, bytes),
            Frame::Ack { channel, missing, .. } => {
                missing.end()? <= self.sender(channel).furthest()
            }
            _ => true,
        })
    }

    pub(crate) fn handle_data(&mut self, channel: Channel, offset: u64, bytes: &[u8]) {
        if channel == Channel::Messages {
            return self.messages.handle_data(offset, bytes);
        }
        self.receiver_mut(channel).handle_data(offset, bytes);
        self.owes_bulk_ack |= channel == Channel::Bulk;
    }

    pub(crate) fn owes_prompt_ack(&self) -> bool {
        self.owes_bulk_ack || self.messages.owes_ack
    }

    /// Writes the acks that the next packet should carry.
    pub(crate) fn write_due_acks(&mut self, packet: &mut FrameWriter, is_heartbeat: bool) {
        if is_heartbeat || self.receiver(Channel::Ticks).missing().next().is_some() {
            self.write_ack(packet, Channel::Ticks);
        }
        if core::mem::take(&mut self.owes_bulk_ack) {
            self.write_ack(packet, Channel::Bulk);
        }
        if core::mem::take(&mut self.messages.owes_ack) {
            self.write_ack(packet, Channel::Messages);
        }
    }

    pub(crate) fn write_ack(&self, packet: &mut FrameWriter, channel: Channel) {
        let receiver = self.receiver(channel);
        packet.ack(channel, receiver.received(), receiver.missing());
    }
}
