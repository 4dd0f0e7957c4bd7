//! The third reliable stream of a connection, for messages outside the simulation. In either of the
//! others, a long message would cause head-of-line blocking.

use alloc::vec::Vec;

use super::sender::Sender;
use super::{Receiver, StreamBuffer};
use crate::net::wire::Malformed;
use crate::net::wire::bytes::{Reader, first_item};
use crate::net::wire::frames::{Channel, FrameWriter};
use crate::net::wire::messages::MAX_RECORD_BYTES;

/// How many unacknowledged bytes may be in flight.
const WINDOW_BYTES: u64 = 128 << 10;
/// Flow control: past this much that has not been read, data is dropped as if it were lost. A
/// connection that is half open is never read.
const MAX_UNREAD_BYTES: usize = WINDOW_BYTES as usize;

pub(crate) struct MessageStream {
    pub(super) sender: Sender,
    pub(super) receiver: Receiver,
    outgoing: StreamBuffer,
    pub(super) owes_ack: bool,
    /// The RTT when nothing of this stream was last in flight.
    pub(crate) idle_rtt_us: u64,
    /// Where the other end's stream ends, if it has said so as it closes.
    final_size: u64,
}

impl MessageStream {
    pub(super) fn new() -> Self {
        Self {
            sender: Sender::new(Channel::Messages, WINDOW_BYTES),
            receiver: Receiver::unused(WINDOW_BYTES),
            outgoing: StreamBuffer::default(),
            owes_ack: false,
            idle_rtt_us: 0,
            final_size: 0,
        }
    }

    /// The bytes to send, for appending only.
    pub(crate) fn tail(&mut self) -> &mut Vec<u8> {
        self.outgoing.forget_before(self.sender.acked());
        self.outgoing.tail()
    }

    pub(crate) fn end(&self) -> u64 {
        self.outgoing.end()
    }

    pub(crate) fn acked(&self) -> u64 {
        self.sender.acked()
    }

    pub(crate) fn has_unacked(&self) -> bool {
        self.acked() < self.end()
    }

    /// Whether more could be in flight than has been written.
    pub(crate) fn wants_more(&self) -> bool {
        self.end() - self.acked() < WINDOW_BYTES
    }

    pub(crate) fn has_unsent(&self) -> bool {
        self.sender.has_unsent(self.outgoing.since(self.acked()))
    }

    /// Fills the packet. With nothing unsent, it writes the empty frame that reveals tail loss.
    pub(crate) fn write(&mut self, packet: &mut FrameWriter, now_us: u64) {
        self.sender.write(packet, self.outgoing.since(self.sender.acked()), 1, 0, now_us);
    }

    /// The congestion window: lets no more than `bytes` be in flight.
    pub(crate) fn limit_flight(&mut self, bytes: u64) {
        self.sender.set_window(bytes.min(WINDOW_BYTES));
    }

    /// Whether some bytes have never been sent.
    pub(crate) fn has_new(&self) -> bool {
        self.sender.furthest() < self.end()
    }

    /// Treats all that is unacknowledged as lost, and lifts the congestion window.
    pub(crate) fn rewind(&mut self) {
        self.sender.set_window(WINDOW_BYTES);
        self.sender.rewind();
    }

    pub(super) fn handle_data(&mut self, offset: u64, bytes: &[u8]) {
        if self.receiver.unread().len() <= MAX_UNREAD_BYTES {
            self.receiver.handle_data(offset, bytes);
            self.owes_ack = true;
        }
    }

    pub(crate) fn handle_final_size(&mut self, size: u64) {
        self.final_size = self.final_size.max(size);
    }

    /// Whether a closing peer has more to deliver.
    pub(crate) fn awaits_more(&self) -> bool {
        self.receiver.received() < self.final_size
    }

    /// The next whole record. Read them all before the next packet is sent, since its ack counts as
    /// their delivery.
    pub(crate) fn read<T>(
        &mut self,
        parse: fn(u8, Reader) -> Result<T, Malformed>,
    ) -> Result<Option<T>, Malformed> {
        let Some(item) = first_item(self.receiver.unread(), MAX_RECORD_BYTES)? else {
            return Ok(None);
        };
        let record = parse(item.kind, item.body)?;
        self.receiver.consume(item.size);
        Ok(Some(record))
    }
}
