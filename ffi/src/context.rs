//! The running callback's `Sim`, as C reaches it.
//!
//! The context lives on the stack, and a thread-local points to it while the callback runs. A
//! caller's `LksSim` pointer is only compared with that and never followed, so one that was kept
//! too long or passed to another thread gets a status. Between calls the thread-local is null: no
//! state outlives a call.

use std::cell::{Cell, RefCell};
use std::mem::MaybeUninit;
use std::ptr;

use lockstride::collision::Space;
use lockstride::world::{Outcome, Sim, SimError, Snapshot};

use crate::boundary::{Failure, Result, catch, guard, outcome};
use crate::head::Head;
use crate::reader::{LksReader, Source};
use crate::sim::LksSim;
use crate::space::{Keeper, LksSpace};
use crate::status::*;

#[repr(C)]
struct Context<'a, 'b> {
    /// First, since C# finds it at the handle's address.
    head: Head<'a>,
    sim: RefCell<&'a mut Sim<'b>>,
    /// Explains the status that the callback may pass on.
    last_failure: Cell<Option<Failure>>,
}

thread_local! {
    static CURRENT: Cell<*mut LksSim> = const { Cell::new(ptr::null_mut()) };
    static SHOWN: Cell<*const Snapshot> = const { Cell::new(ptr::null()) };
    static SHOWN_SPACE: Cell<*const Space> = const { Cell::new(ptr::null()) };
}

/// Runs a C callback, which cannot unwind, with `sim` as this thread's context.
pub(crate) fn lend(sim: &mut Sim, callback: impl FnOnce(*mut LksSim) -> LksStatus) -> Outcome {
    let mut moved = MaybeUninit::uninit();
    let head = Head::new(sim, &mut moved);
    let mut context = Context { head, sim: RefCell::new(sim), last_failure: Cell::new(None) };
    let handle = (&raw const context).cast_mut().cast();
    // A callback may step another world.
    let outer = CURRENT.replace(handle);
    let status = callback(handle);
    CURRENT.set(outer);

    match context.last_failure.take() {
        // Carrying on the unwinding, now that no C frame is in the way, poisons the world.
        Some(fault) if fault.status == LKS_PANIC => {
            std::panic::resume_unwind(Box::new(fault.message))
        }
        Some(failure) if failure.status == status => Err(SimError::failed(failure.message)),
        _ => outcome(status).and_then(|()| context.head.make_move(context.sim.get_mut()).map(drop)),
    }
}

/// The running callback's handle, or null.
pub(crate) fn current() -> *mut LksSim {
    CURRENT.get()
}

/// Runs `body` on the context, if `handle` is the running callback's.
pub(crate) fn with_sim<T>(
    handle: *const LksSim,
    body: impl FnOnce(&mut Sim) -> Result<T>,
) -> Result<T> {
    if handle.is_null() {
        return Err(Failure::null("sim"));
    }
    if handle != current() {
        return Err(outside_callback());
    }
    // SAFETY: `lend` is further up this thread's stack and holds the context. `body` is generic
    // over its lifetimes, so nothing borrowed from it can escape.
    let context = unsafe { &*current().cast::<Context>() };
    let earlier = context.last_failure.take();
    let result = match &earlier {
        Some(fault) if fault.status == LKS_PANIC => Err(fault.clone()),
        _ => catch(|| {
            let sim = &mut context.sim.borrow_mut();
            context.head.catch_up(sim)?;
            body(sim)
        }),
    };
    context.last_failure.set(result.as_ref().err().cloned().or(earlier));
    result
}

/// Runs `body` on the running callback's context, whichever that is.
pub(crate) fn with_current<T>(body: impl FnOnce(&mut Sim) -> Result<T>) -> Result<T> {
    if current().is_null() { Err(outside_callback()) } else { with_sim(current(), body) }
}

/// The body of an export that takes an `LksSim`.
pub(crate) unsafe fn guard_sim(
    sim: *const LksSim,
    error: *mut LksError,
    body: impl FnOnce(&mut Sim) -> Result,
) -> LksStatus {
    // SAFETY: the caller's promise about `error` is passed on.
    unsafe { guard(error, || with_sim(sim, body)) }
}

/// Runs a session's C callback, which cannot unwind, with a reader of `state`.
pub(crate) fn show(
    state: &Snapshot,
    callback: impl FnOnce(*const LksReader) -> LksStatus,
) -> LksStatus {
    static READER: LksReader = LksReader(Source::SessionCallback);
    let outer = SHOWN.replace(state);
    let status = callback(&READER);
    SHOWN.set(outer);
    status
}

pub(crate) fn with_shown<T>(look: impl FnOnce(&Snapshot) -> Result<T>) -> Result<T> {
    // SAFETY: if it is not null, `show` is further up this thread's stack and borrows the state.
    look(unsafe { SHOWN.get().as_ref() }.ok_or_else(outside_callback)?)
}

/// As [`show`], with a space to query.
pub(crate) fn show_space(
    space: &Space,
    callback: impl FnOnce(*const LksSpace) -> LksStatus,
) -> LksStatus {
    static SPACE: LksSpace = LksSpace(Keeper::InputCallback);
    let outer = SHOWN_SPACE.replace(space);
    let status = callback(&SPACE);
    SHOWN_SPACE.set(outer);
    status
}

pub(crate) fn with_shown_space<T>(look: impl FnOnce(&Space) -> Result<T>) -> Result<T> {
    // SAFETY: if it is not null, `show_space` is further up this thread's stack and borrows it.
    look(unsafe { SHOWN_SPACE.get().as_ref() }.ok_or_else(outside_callback)?)
}

fn outside_callback() -> Failure {
    Failure::new(
        LKS_WRONG_PHASE,
        "what a callback is given lasts only for that callback, on its thread",
    )
}

impl From<SimError> for Failure {
    fn from(error: SimError) -> Self {
        let status = match error {
            SimError::NoObject(_)
            | SimError::NoPlayer(_)
            | SimError::NoPrefab(_)
            | SimError::NoLevel(_)
            | SimError::Lacks(..)
            | SimError::UnregisteredEvent(_) => LKS_NOT_FOUND,
            SimError::Full(_) => LKS_LIMIT_REACHED,
            SimError::Failed(_) => LKS_CALLBACK_FAILED,
            _ => LKS_INVALID_ARGUMENT,
        };
        Self::new(status, error)
    }
}

#[cfg(test)]
mod tests {
    use lockstride::world::{GameBuilder, Rules, World};

    use super::*;

    /// Stands for a C callback that meets a fault in the library and ignores the status.
    struct Careless;

    impl Rules for Careless {
        fn on_start(&self, sim: &mut Sim) -> Outcome {
            lend(sim, |sim| {
                let fault = with_sim(sim, |_| -> Result { panic!("planted") });
                assert_eq!(fault.unwrap_err().status, LKS_PANIC);
                assert_eq!(with_sim(sim, |_| Ok(())).unwrap_err().status, LKS_PANIC);
                LKS_OK
            })
        }
    }

    #[test]
    fn a_panic_under_a_callback_stops_at_the_boundary_and_resumes_past_it() {
        let game = GameBuilder::new().rules(Careless).build().unwrap();
        let failure = catch(|| Ok(World::new(&game, 0)?)).unwrap_err();
        assert_eq!(failure.status, LKS_PANIC);
        assert!(failure.message.ends_with("planted"), "{}", failure.message);
        assert!(current().is_null());
    }
}
