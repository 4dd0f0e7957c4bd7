//! Failing a callback
//!
//! Any callback fails by returning a status other than `LKS_OK`. To say why:
//!
//! ```c
//! if (input->weapon > 3) return lks_callback_fail("no such weapon");
//! ```

use std::cell::Cell;
use std::ffi::c_char;
use std::ptr;

use lockstride::world::{Outcome, SimError};

use super::status::{LKS_CALLBACK_FAILED, LKS_OK, LKS_WRONG_PHASE, LksStatus};
use super::{Failure, guard};

/// A struct of callbacks with their user pointer.
#[derive(Clone, Copy)]
pub(crate) struct Shared<T>(pub(crate) T);

// SAFETY: the library never follows a user pointer. It passes it back on whichever thread the
// caller has chosen to make a call on.
unsafe impl<T: Copy> Send for Shared<T> {}
// SAFETY: likewise.
unsafe impl<T: Copy> Sync for Shared<T> {}

thread_local! {
    /// Where the innermost running callback's message goes, or null.
    static MESSAGE: Cell<*const Cell<Option<String>>> = const { Cell::new(ptr::null()) };
}

/// How a C callback ended.
pub(crate) struct Returned {
    pub(crate) status: LksStatus,
    /// From `lks_callback_fail`.
    pub(crate) message: Option<String>,
}

impl Returned {
    /// For the callback `name`, which the core gives no way to fail.
    pub(crate) fn failure(self, name: &str) -> Option<Failure> {
        let message = match (self.message, self.status) {
            (None, LKS_OK) => return None,
            (None, status) => format!("`{name}` returned {status}"),
            (Some(message), _) => format!("`{name}` failed: {message}"),
        };
        Some(Failure::new(LKS_CALLBACK_FAILED, message))
    }

    #[inline]
    pub(crate) fn outcome(self) -> Outcome {
        match (self.message, self.status) {
            (None, LKS_OK) => Ok(()),
            (None, status) => Err(SimError::failed(format!("the callback returned {status}"))),
            (Some(message), _) => Err(SimError::failed(message)),
        }
    }
}

/// Runs a C callback, which cannot unwind. Every callback must be run through this.
#[inline(always)]
pub(crate) fn run_callback(callback: impl FnOnce() -> LksStatus) -> Returned {
    let message = Cell::new(None);
    let status = MESSAGE.with(|innermost| {
        let outer = innermost.replace(&raw const message);
        let status = callback();
        innermost.set(outer);
        status
    });
    Returned { status, message: message.into_inner() }
}

/// Makes the callback that is running on this thread fail with `message`, whatever it goes on to
/// return. Only the first message is kept. Returns `LKS_CALLBACK_FAILED`, or `LKS_WRONG_PHASE` if no
/// callback is running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_callback_fail(message: *const c_char) -> LksStatus {
    let body = || {
        if message.is_null() {
            return Err(Failure::null("message"));
        }
        // SAFETY: the caller gives a string. An exception's text need not be UTF-8.
        let message = unsafe { std::ffi::CStr::from_ptr(message) }.to_string_lossy();
        // SAFETY: if it is not null, `run_callback` is further up this thread's stack and holds it.
        let Some(kept) = (unsafe { MESSAGE.get().as_ref() }) else {
            return Err(Failure::new(LKS_WRONG_PHASE, ""));
        };
        kept.set(kept.take().or_else(|| Some(message.into())));
        Err(Failure::new(LKS_CALLBACK_FAILED, ""))
    };
    // SAFETY: there is no error to write.
    unsafe { guard(ptr::null_mut(), body) }
}
