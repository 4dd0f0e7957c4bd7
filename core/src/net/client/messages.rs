//! A client's end of the message stream.

use crate::net::Endpoint;
use crate::net::stream::MessageStream;
use crate::net::wire::Malformed;
use crate::net::wire::messages::{Down, Up};

/// Takes in the messages and receipts that have arrived.
pub(super) fn read(endpoint: &mut Endpoint, stream: &mut MessageStream) -> Result<(), Malformed> {
    while let Some(record) = stream.read(Down::read)? {
        match record {
            Down::Message(key, message) => endpoint.inbox.push(key, message),
            // One of another origin is for the run of the program that had this ticket before.
            Down::Receipt(key, failure) if key.origin == endpoint.outbox.origin() => {
                endpoint.handle_receipt(key.id, failure);
            }
            Down::Missed(count) => endpoint.inbox.note_missed(count),
            Down::Receipt(..) | Down::Unknown => {}
        }
    }
    Ok(())
}

/// Each connection starts with every message that is unconfirmed.
#[derive(Default)]
pub(super) struct MessageWriter {
    /// The id of the last message written.
    written: u64,
}

impl MessageWriter {
    pub(super) fn write(&mut self, endpoint: &Endpoint, stream: &mut MessageStream) {
        if endpoint.outbox.next_after(self.written).is_none() {
            return;
        }
        if self.written == 0 {
            Up::write_secret(stream.tail(), endpoint.outbox.secret());
        }
        for outgoing in endpoint.outbox.within_client_budget() {
            if outgoing.id > self.written {
                Up::write_message(stream.tail(), outgoing);
                self.written = outgoing.id;
            }
        }
    }
}
