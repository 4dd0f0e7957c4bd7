//! Measures what a session's frames cost, by a clock that the host passes in.

mod clock;

pub use clock::Clock;
pub(crate) use clock::HostClock;
