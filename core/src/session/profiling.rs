//! The calls that measure a session's work.

use alloc::boxed::Box;

use super::Session;
use crate::net::SessionError;
use crate::profile::{Clock, Counter, HostClock, Markers};

impl Session {
    /// Gives the session a clock by which to measure its own work. Ticks still follow the times
    /// that [`update`](Self::update) is given.
    pub fn set_clock(&mut self, clock: impl Clock + 'static) {
        self.endpoint.host_clock = HostClock::new(clock);
        self.observers.profiler.replace_clock(&self.endpoint.host_clock);
    }

    /// Starts the [`counters`](Self::counters) from zero, which needs a [clock](Self::set_clock), or
    /// stops them where they are. No result depends on it.
    pub fn set_profiling(&mut self, is_on: bool) -> Result<(), SessionError> {
        match is_on {
            true if !self.endpoint.host_clock.is_given() => return Err(SessionError::NoClock),
            true => self.observers.profiler.start_counting(&self.endpoint.host_clock),
            false => self.observers.profiler.stop_counting(),
        }
        Ok(())
    }

    /// The phases of an update, each after the one that it lies within, and then the rules and each
    /// behaviour. The list is the same for a session's whole life.
    #[doc(alias("profile", "timings"))]
    pub fn counters(&self) -> &[Counter] {
        self.observers.profiler.counters()
    }

    /// Reports each phase and callback as it begins and ends, or stops with `None`. It needs neither a
    /// clock nor the counters.
    pub fn set_markers(&mut self, markers: Option<Box<dyn Markers>>) {
        self.observers.profiler.set_markers(markers);
    }
}
