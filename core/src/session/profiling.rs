//! The calls that measure a session's work.

use super::Session;
use crate::profile::{Clock, HostClock};

impl Session {
    /// Gives the session a clock by which to measure its own work. Ticks still follow the times
    /// that [`update`](Self::update) is given.
    pub fn set_clock(&mut self, clock: impl Clock + 'static) {
        self.endpoint.host_clock = HostClock::new(clock);
    }
}
