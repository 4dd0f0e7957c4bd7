//! Timeouts and warnings: whether a connection is silent, too slow, or closed by its other end.

use crate::net::Endpoint;
use crate::net::{Disconnect, Notice, Peer};

/// The longest that a closing end goes on sending what it has left.
pub(crate) const MAX_CLOSING_US: u64 = 5_000_000;
/// A closing peer that is silent for this long has exited, so the rest of its stream will not come.
const CLOSING_SILENCE_US: u64 = 1_000_000;

struct Close {
    reason: Disconnect,
    /// Where the tick stream ends.
    end: u64,
    since_us: u64,
}

pub(crate) struct Health {
    /// When the last valid packet arrived.
    pub heard_us: u64,
    /// Whether the link cannot carry what this end has for it.
    pub is_sending_too_slowly: bool,
    /// Whether the other end says the same.
    pub is_receiving_too_slowly: bool,
    /// These two are what the game was last told.
    is_silent: bool,
    is_too_slow: bool,
    close: Option<Close>,
}

impl Health {
    pub(crate) fn new(now_us: u64) -> Self {
        Self {
            heard_us: now_us,
            is_sending_too_slowly: false,
            is_receiving_too_slowly: false,
            is_silent: false,
            is_too_slow: false,
            close: None,
        }
    }

    pub(crate) fn is_silent(&self) -> bool {
        self.is_silent
    }

    pub(crate) fn is_too_slow(&self) -> bool {
        self.is_too_slow
    }

    pub(crate) fn has_timed_out(&self, endpoint: &Endpoint) -> bool {
        endpoint.now_us - self.heard_us >= endpoint.settings.drop_after_us
    }

    /// Gives the game a notice for each change. Call it once an update.
    pub(crate) fn report(&mut self, endpoint: &mut Endpoint, peer: Peer) {
        let is_silent = endpoint.now_us - self.heard_us >= endpoint.settings.warn_after_us;
        if core::mem::replace(&mut self.is_silent, is_silent) != is_silent {
            endpoint.notify(if is_silent {
                Notice::Silent { peer }
            } else {
                Notice::Heard { peer }
            });
        }
        let is_too_slow = self.is_sending_too_slowly || self.is_receiving_too_slowly;
        if core::mem::replace(&mut self.is_too_slow, is_too_slow) != is_too_slow {
            endpoint.notify(match is_too_slow {
                true => Notice::LinkTooSlow { peer },
                false => Notice::LinkRecovered { peer },
            });
        }
    }

    pub(crate) fn handle_close(&mut self, now_us: u64, reason: Disconnect, end: u64) {
        let close = self.close.get_or_insert(Close { reason, end, since_us: now_us });
        close.end = close.end.min(end);
    }

    /// Why the other end is closing, even if it has more to send first.
    pub(crate) fn announced_close(&self) -> Option<&Disconnect> {
        self.close.as_ref().map(|close| &close.reason)
    }

    /// Why the other end closed, once its last bytes are here or will not come. `received` is how
    /// much of the tick stream has arrived.
    pub(super) fn close_reason(
        &self,
        now_us: u64,
        received: u64,
        awaits_messages: bool,
    ) -> Option<&Disconnect> {
        let close = self.close.as_ref()?;
        let is_over = received >= close.end && !awaits_messages
            || now_us - self.heard_us >= CLOSING_SILENCE_US
            || now_us - close.since_us >= MAX_CLOSING_US;
        is_over.then_some(&close.reason)
    }
}
