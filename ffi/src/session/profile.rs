//! Profiling
//!
//! Counters say what each phase of an update and each behaviour has cost, and markers show the same
//! in a profiler of your own. Both are off at first, and no result depends on either. A failure of
//! one of these callbacks is returned once the update has done all its work.

use std::ffi::{CString, c_char, c_void};
use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use lockstride::profile::{Clock, Markers};
use lockstride::session::Session;

use crate::boundary::calling::LksBool;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Buffer, Failure, Shared, borrow, guard, run_callback};
use crate::session::handle::{LksSession, lock};
use crate::world::ids::{LksBehaviourId, from_index};

/// Reads a monotonic clock, in nanoseconds from any start. After a failure, no time has passed.
pub type LksClockFn =
    Option<unsafe extern "C" fn(user: *mut c_void, now_ns: *mut u64) -> LksStatus>;

/// Hears a phase or a callback begin or end. `counter` is its index among the session's counters, and
/// `name` lasts as long as the session.
pub type LksMarkerFn =
    Option<unsafe extern "C" fn(user: *mut c_void, counter: u32, name: *const c_char) -> LksStatus>;

/// What one phase, or the callbacks of one behaviour, have cost since profiling was switched on.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LksCounter {
    /// How often it has run, rollbacks included.
    pub calls: u64,
    /// Its inclusive time.
    pub total_ns: u64,
    /// That time, less the phases and callbacks that ran within it.
    pub self_ns: u64,
    /// How many phases it lies within. Behaviours and "Rules" run in many phases, and have 0.
    pub depth: u32,
    /// 0 for a phase, and for "Rules".
    pub behaviour: LksBehaviourId,
    /// The phase's name, such as "Simulate", or the behaviour's. It lasts as long as the session.
    pub name: *const c_char,
    /// For later releases.
    pub reserved: [*const c_void; 3],
}

/// What a session's handle shares with its clock and its markers.
#[derive(Default)]
pub(crate) struct Profiling {
    names: OnceLock<Vec<CString>>,
    /// The first of this update.
    failure: Mutex<Option<Failure>>,
}

impl Profiling {
    pub(crate) fn take_failure(&self) -> Option<Failure> {
        self.failure.lock().ok()?.take()
    }

    fn names(&self, session: &Session) -> &[CString] {
        let name = |it: &str| CString::new(it.replace('\0', " ")).unwrap_or_default();
        self.names.get_or_init(|| session.counters().iter().map(|it| name(&it.name)).collect())
    }

    /// Returns whether the callback succeeded.
    fn run(&self, name: &str, callback: impl FnOnce() -> LksStatus) -> bool {
        let Some(failure) = run_callback(callback).failure(name) else { return true };
        if let Ok(mut first) = self.failure.lock() {
            first.get_or_insert(failure);
        }
        false
    }
}

/// It reads nothing until it is asked.
pub(crate) fn system_clock() -> impl Clock {
    let start = OnceLock::<Instant>::new();
    move || start.get_or_init(Instant::now).elapsed().as_nanos() as u64
}

struct CallerClock {
    read: Shared<(LksClockFn, *mut c_void)>,
    profiling: Arc<Profiling>,
    last_ns: AtomicU64,
}

impl Clock for CallerClock {
    fn now_ns(&self) -> u64 {
        let mut now_ns = self.last_ns.load(Ordering::Relaxed);
        if let (Some(read), user) = self.read.0
            // SAFETY: the caller gave this function for this pointer.
            && self.profiling.run("clock", || unsafe { read(user, &mut now_ns) })
        {
            self.last_ns.store(now_ns, Ordering::Relaxed);
        }
        self.last_ns.load(Ordering::Relaxed)
    }
}

struct CallerMarkers {
    begin: LksMarkerFn,
    end: LksMarkerFn,
    user: Shared<*mut c_void>,
    profiling: Arc<Profiling>,
}

impl CallerMarkers {
    fn call(&self, which: &str, marker: LksMarkerFn, counter: usize) {
        if let Some((marker, names)) = marker.zip(self.profiling.names.get()) {
            let name = names[counter].as_ptr();
            // SAFETY: the caller gave this function for this pointer.
            self.profiling.run(which, || unsafe { marker(self.user.0, counter as u32, name) });
        }
    }
}

impl Markers for CallerMarkers {
    fn begin(&mut self, counter: usize, _: &str) {
        self.call("begin", self.begin, counter);
    }

    fn end(&mut self, counter: usize) {
        self.call("end", self.end, counter);
    }
}

/// Sets the clock by which the session measures its own work, and which only `lks_session_update`
/// reads. NULL is the system's monotonic clock, which a session starts with. Ticks still follow the
/// times that the update is given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_set_clock(
    session: *mut LksSession,
    clock: LksClockFn,
    user: *mut c_void,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let profiling = borrow(session, "session")?.driver.profiling.clone();
        let (read, last_ns) = (Shared((clock, user)), AtomicU64::new(0));
        match clock {
            Some(_) => lock(session)?.set_clock(CallerClock { read, profiling, last_ns }),
            None => lock(session)?.set_clock(system_clock()),
        }
        Ok(())
    })
}

/// Starts the counters from zero, or stops them where they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_set_profiling(
    session: *mut LksSession,
    is_on: LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.set_profiling(is_on != 0)?))
}

/// Lists the phases of an update, each after the one that it lies within, and then the rules and each
/// behaviour. The list is the same for a session's whole life, and a later release may have other phases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_counters(
    session: *const LksSession,
    counters: *mut LksCounter,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let driver = &borrow(session, "session")?.driver;
        let session = driver.lock()?;
        let named = session.counters().iter().zip(driver.profiling.names(&session));
        Buffer::new(counters, capacity, count, "counters")?.fill(named.map(|(it, name)| {
            LksCounter {
                calls: it.calls,
                total_ns: it.total_ns,
                self_ns: it.self_ns,
                depth: it.depth,
                behaviour: it.behaviour.map_or(0, |id| from_index(id.index())),
                name: name.as_ptr(),
                reserved: [ptr::null(); _],
            }
        }))
    })
}

/// Reports each phase and callback as it begins and ends, in calls that nest. It needs no counters.
/// Either function may be NULL, and two NULLs switch the markers off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_set_markers(
    session: *mut LksSession,
    begin: LksMarkerFn,
    end: LksMarkerFn,
    user: *mut c_void,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let profiling = borrow(session, "session")?.driver.profiling.clone();
        let mut session = lock(session)?;
        profiling.names(&session);
        let markers = CallerMarkers { begin, end, user: Shared(user), profiling };
        session.set_markers(begin.or(end).map(|_| Box::new(markers) as _));
        Ok(())
    })
}
