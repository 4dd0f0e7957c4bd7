//! An instrumenting profiler: a stack of open zones, which adds to their counters as they close.
//!
//! The simulation reaches it only through a [`Probe`], which returns no time, so no result can
//! depend on a clock.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::clock::HostClock;
use super::counter::{self, Counter, Zone};
use crate::schema::BehaviourId;

/// Hears each phase and callback of an update begin and end, for a profiler such as Tracy. The calls
/// nest, and `counter` is an index into [`Session::counters`](crate::session::Session::counters).
pub trait Markers: Send + Sync {
    /// It is about to run.
    fn begin(&mut self, counter: usize, name: &str);

    /// It has run, or failed.
    fn end(&mut self, counter: usize);
}

struct OpenZone {
    counter: usize,
    start_ns: u64,
    /// The time of the zones that have closed within it.
    inner_ns: u64,
}

pub(crate) struct Profiler {
    counters: Vec<Counter>,
    /// `None` unless the counters are on.
    clock: Option<HostClock>,
    markers: Option<Box<dyn Markers>>,
    /// Outermost first. Only a panic leaves any open between updates.
    open: Vec<OpenZone>,
}

impl Profiler {
    pub(crate) fn new<'a>(behaviours: impl Iterator<Item = &'a str>) -> Self {
        Self { counters: counter::list(behaviours), clock: None, markers: None, open: Vec::new() }
    }

    pub(crate) fn counters(&self) -> &[Counter] {
        &self.counters
    }

    pub(crate) fn start_counting(&mut self, clock: &HostClock) {
        self.close_to(0, None);
        self.clock = Some(clock.clone());
        for counter in &mut self.counters {
            (counter.calls, counter.total_ns, counter.self_ns) = (0, 0, 0);
        }
    }

    pub(crate) fn stop_counting(&mut self) {
        self.clock = None;
    }

    /// Counters that are on go on with this clock.
    pub(crate) fn replace_clock(&mut self, clock: &HostClock) {
        self.clock.iter_mut().for_each(|own| own.clone_from(clock));
    }

    pub(crate) fn set_markers(&mut self, markers: Option<Box<dyn Markers>>) {
        self.close_to(0, None);
        self.markers = markers;
    }

    #[inline]
    pub(crate) fn probe(&mut self) -> Probe<'_> {
        Probe((self.clock.is_some() || self.markers.is_some()).then_some(self))
    }

    /// Closes all but `depth` zones, and then opens `next`, on one reading of the clock.
    #[cold]
    #[inline(never)]
    fn switch(&mut self, depth: usize, next: Option<usize>) {
        let now_ns = self.clock.as_ref().and_then(HostClock::read_ns);
        self.close_to(depth, now_ns);
        if let Some(counter) = next {
            self.open.push(OpenZone { counter, start_ns: now_ns.unwrap_or(0), inner_ns: 0 });
            if let Some(markers) = &mut self.markers {
                markers.begin(counter, &self.counters[counter].name);
            }
        }
    }

    /// Without a time, the zones are not counted.
    fn close_to(&mut self, depth: usize, now_ns: Option<u64>) {
        while self.open.len() > depth
            && let Some(zone) = self.open.pop()
        {
            if let Some(now_ns) = now_ns {
                // A clock that has gone back must not make a zone shorter than those within it.
                let total_ns = now_ns.saturating_sub(zone.start_ns).max(zone.inner_ns);
                let counter = &mut self.counters[zone.counter];
                counter.calls += 1;
                counter.total_ns = counter.total_ns.saturating_add(total_ns);
                counter.self_ns = counter.self_ns.saturating_add(total_ns - zone.inner_ns);
                if let Some(outer) = self.open.last_mut() {
                    outer.inner_ns = outer.inner_ns.saturating_add(total_ns);
                }
            }
            if let Some(markers) = &mut self.markers {
                markers.end(zone.counter);
            }
        }
    }
}

/// Marks where zones begin and end. While nothing listens, each mark is one branch.
pub(crate) struct Probe<'a>(Option<&'a mut Profiler>);

impl Probe<'_> {
    pub(crate) const OFF: Self = Self(None);

    #[inline(always)]
    pub(crate) fn is_on(&self) -> bool {
        self.0.is_some()
    }

    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> Probe<'_> {
        Probe(self.0.as_deref_mut())
    }

    /// Begins a phase, which first ends those that are as deep or deeper.
    #[inline(always)]
    pub(crate) fn enter(&mut self, zone: Zone) {
        if let Some(profiler) = &mut self.0 {
            profiler.switch(zone.depth(), Some(zone as usize));
        }
    }

    /// Ends a phase, and any that an error has left open within it.
    #[inline(always)]
    pub(crate) fn leave(&mut self, zone: Zone) {
        if let Some(profiler) = &mut self.0 {
            profiler.switch(zone.depth(), None);
        }
    }

    /// Begins a callback of a behaviour, or else of the rules, within whichever phase is open.
    pub(crate) fn enter_callback(&mut self, behaviour: Option<BehaviourId>) {
        if let Some(profiler) = &mut self.0 {
            profiler.switch(profiler.open.len(), Some(counter::index_of(behaviour)));
        }
    }

    pub(crate) fn leave_callback(&mut self) {
        if let Some(profiler) = &mut self.0 {
            profiler.switch(profiler.open.len() - 1, None);
        }
    }
}
