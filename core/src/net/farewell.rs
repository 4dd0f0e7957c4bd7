//! A connection that has been closed, and goes on saying so in case packets get lost.

use super::Disconnect;
use super::connection::Connection;
use super::endpoint::Endpoint;

/// Sent at once, for a program that exits without another update.
const FIRST_COPIES: u32 = 3;
const LATER_COPIES: u32 = 10;
const INTERVAL_US: u64 = 100_000;

pub(crate) struct Farewell {
    pub connection: Connection,
    reason: Disconnect,
    copies_left: u32,
    sent_us: u64,
}

impl Farewell {
    pub(crate) fn begin(
        endpoint: &mut Endpoint,
        mut connection: Connection,
        reason: Disconnect,
    ) -> Self {
        for _ in 0..FIRST_COPIES {
            connection.send_close(endpoint, &reason);
        }
        Self { connection, reason, copies_left: LATER_COPIES, sent_us: endpoint.now_us }
    }

    /// Returns whether there is more to send.
    pub(crate) fn transmit(&mut self, endpoint: &mut Endpoint) -> bool {
        if self.copies_left > 0 && endpoint.now_us - self.sent_us >= INTERVAL_US {
            self.connection.send_close(endpoint, &self.reason);
            self.copies_left -= 1;
            self.sent_us = endpoint.now_us;
        }
        self.copies_left > 0
    }
}
