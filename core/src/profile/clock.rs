//! The host's clock, by which a session measures its own work.

use alloc::sync::Arc;

/// A monotonic clock, such as `move || start.elapsed().as_nanos() as u64`. No simulation callback can
/// read it.
pub trait Clock: Send + Sync {
    /// Nanoseconds from any start. A reading that goes back counts as no time.
    fn now_ns(&self) -> u64;
}

impl<F: Fn() -> u64 + Send + Sync> Clock for F {
    fn now_ns(&self) -> u64 {
        self()
    }
}

/// The clock that the host has given, if it has.
#[derive(Clone, Default)]
pub(crate) struct HostClock(Option<Arc<dyn Clock>>);

impl HostClock {
    pub(crate) fn new(clock: impl Clock + 'static) -> Self {
        Self(Some(Arc::new(clock)))
    }

    pub(crate) fn is_given(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn read_ns(&self) -> Option<u64> {
        self.0.as_ref().map(|clock| clock.now_ns())
    }
}
