//! What the running simulation callback has been lent, as C reaches it.
//!
//! It lives on the stack, and a thread-local points to it while the callback runs. A caller's
//! handle is a [`Serial`] that is only compared with the callback's, so one that was kept too long
//! or passed to another thread gets a status.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::ptr;

use lockstride::world::{Outcome, Sim, SimError};

use crate::boundary::head::{Head, WriteMoved};
use crate::boundary::serial::{Serial, Serials};
use crate::boundary::status::*;
use crate::boundary::{Failure, Message, Result, catch, guard, run_callback};

#[repr(C)]
struct Context<'a, 'b> {
    /// First, since C# finds it at the context's address.
    head: Head,
    sim: RefCell<&'a mut Sim<'b>>,
    /// Explains the status that the callback may pass on.
    last_failure: Cell<Option<Failure>>,
}

struct Running {
    /// Null between callbacks.
    context: Cell<*const c_void>,
    serials: Serials,
}

thread_local! {
    static RUNNING: Running = const {
        Running {
            context: Cell::new(ptr::null()),
            serials: Serials::new(),
        }
    };
}

/// Where this thread keeps the address of its running callback's [`Head`]. For the C# binding
/// alone, and so not in the header.
#[unsafe(no_mangle)]
extern "C" fn lks_private_running_head() -> *const *const c_void {
    RUNNING.with(|running| running.context.as_ptr().cast_const())
}

/// Runs a C callback, which cannot unwind, with `sim` as this thread's context.
/// `write_moved` must be able to write to `moved`.
#[inline(always)]
pub(crate) unsafe fn lend(
    sim: &mut Sim,
    moved: *mut c_void,
    write_moved: WriteMoved,
    callback: impl FnOnce(Serial) -> LksStatus,
) -> Outcome {
    let serial = next_serial();
    // SAFETY: the caller's promise is passed on.
    let head = unsafe { Head::new(sim, serial, moved, write_moved) };
    let mut context = Context { head, sim: RefCell::new(sim), last_failure: Cell::new(None) };
    // A callback may step another world.
    let outer = RUNNING.with(|running| running.context.replace((&raw const context).cast()));
    let returned = run_callback(|| callback(serial));
    RUNNING.with(|running| running.context.set(outer));

    match context.last_failure.take() {
        // Carrying on the unwinding, now that no C frame is in the way, poisons the world.
        Some(fault) if fault.status == LKS_PANIC => {
            std::panic::resume_unwind(Box::new(fault.message.to_string()))
        }
        Some(failure) if failure.status == returned.status && returned.message.is_none() => {
            Err(SimError::failed(failure.message.to_string()))
        }
        _ => returned
            .outcome()
            .and_then(|()| context.head.make_move(context.sim.get_mut()).map(drop)),
    }
}

/// Runs `body` on the context, if `handle` is the running callback's.
pub(crate) fn with_sim<H, T>(
    handle: *const H,
    body: impl FnOnce(&mut Sim) -> Result<T>,
) -> Result<T> {
    if handle.is_null() {
        return Err(Failure::null("sim"));
    }
    with_context(|serial| Serial::of(handle) == Some(serial), body)
}

/// Runs `body` on the running callback's context, whichever that is.
pub(crate) fn with_current<T>(body: impl FnOnce(&mut Sim) -> Result<T>) -> Result<T> {
    with_context(|_| true, body)
}

fn with_context<T>(
    is_wanted: impl FnOnce(Serial) -> bool,
    body: impl FnOnce(&mut Sim) -> Result<T>,
) -> Result<T> {
    // SAFETY: if it is not null, `lend` is further up this thread's stack and holds the context.
    // `body` is generic over its lifetimes, so nothing borrowed from it can escape.
    let context =
        unsafe { RUNNING.with(|running| running.context.get()).cast::<Context>().as_ref() };
    let context = context.filter(|it| is_wanted(it.head.serial)).ok_or_else(outside_callback)?;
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

/// The body of an export that takes an `LksSim`.
pub(crate) unsafe fn guard_sim<H>(
    sim: *const H,
    error: *mut LksError,
    body: impl FnOnce(&mut Sim) -> Result,
) -> LksStatus {
    // SAFETY: the caller's promise about `error` is passed on.
    unsafe { guard(error, || with_sim(sim, body)) }
}

pub(super) fn next_serial() -> Serial {
    RUNNING.with(|running| running.serials.take())
}

pub(crate) fn outside_callback() -> Failure {
    Failure::new(
        LKS_WRONG_PHASE,
        "what a callback is given lasts only for that callback, on its thread",
    )
}

impl From<SimError> for Failure {
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other error is a bad argument")]
    fn from(error: SimError) -> Self {
        let status = match error {
            SimError::NoObject(_)
            | SimError::NoJoint(_)
            | SimError::NoHitbox(..)
            | SimError::NoPlayer(_)
            | SimError::NoPrefab(_)
            | SimError::NoLevel(_)
            | SimError::Lacks(..)
            | SimError::UnregisteredCommand(_)
            | SimError::UnregisteredSignal(_)
            | SimError::UnregisteredEvent(_) => LKS_NOT_FOUND,
            SimError::Full(_) | SimError::Capacity(_) | SimError::TooManySignals(_) => {
                LKS_LIMIT_REACHED
            }
            SimError::Failed(_) => LKS_CALLBACK_FAILED,
            _ => LKS_INVALID_ARGUMENT,
        };
        Self { status, message: Message::Sim(error) }
    }
}
