//! Reliable, ordered streams of bytes over packets that are lost, duplicated and reordered.
//!
//! A retransmission costs a round trip, which would stall a client. So new bytes are sent
//! redundantly, in several packets in a row, and a loss costs only the wait for the next packet.
//! What is lost even so is listed in an ack and retransmitted (selective repeat).

mod buffer;
mod channels;
mod message_stream;
mod receiver;
mod sender;
pub(crate) mod snapshot_transfer;

pub(crate) use buffer::StreamBuffer;
pub(crate) use channels::Channels;
pub(crate) use message_stream::MessageStream;
pub(crate) use receiver::Receiver;
pub(crate) use sender::MAX_COPIES;

/// How many separate holes either end keeps track of.
const MAX_GAPS: usize = 128;
