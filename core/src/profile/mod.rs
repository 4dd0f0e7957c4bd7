//! Measures what a session's frames cost, by a clock that the host passes in.
//!
//! [`Session::set_profiling`](crate::session::Session::set_profiling) fills a [`Counter`] for each
//! phase of a frame and for each behaviour. [`Markers`] show the same in an engine's own profiler.

mod clock;
mod counter;
mod profiler;

pub use clock::Clock;
pub(crate) use clock::HostClock;
pub use counter::Counter;
pub(crate) use counter::Zone;
pub use profiler::Markers;
pub(crate) use profiler::{Probe, Profiler};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/profiling.md")]
struct Manual;
