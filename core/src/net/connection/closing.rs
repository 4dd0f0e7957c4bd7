//! The closing state of a connection that this end has closed.
//!
//! If the close frame were lost, the other end would wait for a timeout and miss the last ticks. So
//! the rest of the ticks and messages is still delivered, and the frame is repeated until it is answered.

use alloc::vec::Vec;

use super::health::MAX_CLOSING_US;
use super::{Connection, Unacked};
use crate::net::Disconnect;
use crate::net::Endpoint;
use crate::net::wire::Malformed;
use crate::net::wire::frames::Channel;

/// Copies of the close frame that are sent at once, for a program that exits without another
/// update.
pub(crate) const FIRST_COPIES: u32 = 3;
const LATER_COPIES: u32 = 10;
const INTERVAL_US: u64 = 100_000;

pub(crate) struct ClosingConnection {
    pub connection: Connection,
    reason: Disconnect,
    /// The last bytes of the tick stream, and where they end; 0 if there are none to wait for.
    rest: Vec<u8>,
    end: u64,
    copies_left: u32,
    began_us: u64,
    sent_us: u64,
}

impl ClosingConnection {
    /// `rest` is the tick stream from `acked` on, if the other end is to have it.
    pub(crate) fn begin(
        endpoint: &mut Endpoint,
        mut connection: Connection,
        reason: Disconnect,
        rest: &[u8],
    ) -> Self {
        let end =
            if rest.is_empty() { 0 } else { connection.acked(Channel::Ticks) + rest.len() as u64 };
        for _ in 0..FIRST_COPIES {
            if connection.has_last_messages(&reason) {
                connection.scheduler(endpoint, Unacked::default()).flush_messages();
            }
            connection.send_close(endpoint, &reason, end);
        }
        let (rest, now_us) = (rest.to_vec(), endpoint.now_us);
        let copies_left = LATER_COPIES;
        Self { connection, reason, rest, end, copies_left, began_us: now_us, sent_us: now_us }
    }

    pub(crate) fn handle_packet(&mut self, now_us: u64, datagram: &[u8]) -> Result<(), Malformed> {
        self.connection.handle_packet(now_us, datagram, 0).map(drop)
    }

    pub(crate) fn is_finished(&self, now_us: u64) -> bool {
        self.connection.close_reason(now_us).is_some()
            || self.copies_left == 0
            || now_us - self.began_us >= MAX_CLOSING_US
    }

    /// Returns whether there is more to send.
    pub(crate) fn transmit(&mut self, endpoint: &mut Endpoint) -> bool {
        if self.is_finished(endpoint.now_us) {
            return false;
        }
        let left = self.end.saturating_sub(self.connection.acked(Channel::Ticks)) as usize;
        let has_more = left > 0 || self.connection.has_last_messages(&self.reason);
        if has_more {
            if left == 0 {
                // Ticks that were sent and are no longer owed.
                self.connection.channels.sender_mut(Channel::Ticks).rewind();
            }
            let ticks = &self.rest[self.rest.len() - left..];
            let mut scheduler =
                self.connection.scheduler(endpoint, Unacked { ticks, ..Unacked::default() });
            scheduler.send_ticks();
            scheduler.send_messages();
        }
        if endpoint.now_us - self.sent_us >= INTERVAL_US {
            self.connection.send_close(endpoint, &self.reason, self.end);
            self.copies_left -= u32::from(!has_more);
            self.sent_us = endpoint.now_us;
        }
        true
    }
}
