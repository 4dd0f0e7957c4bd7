//! A clock that reads anything, and markers that call back into the library.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use super::arguments::{Argument, arguments};
use super::call::Call;
use super::caller::Caller;
use super::header::*;

arguments! { call:
    LksClockFn => (call.below(2) == 0).then_some(read_clock as _);
    LksMarkerFn => (call.below(2) == 0).then_some(mark as _);
}

impl Call<'_, '_> {
    /// The `user` of these callbacks.
    pub(super) fn own(&mut self) -> *mut c_void {
        ptr::from_ref::<Caller>(self.caller).cast_mut().cast()
    }
}

unsafe extern "C" fn read_clock(user: *mut c_void, now_ns: *mut u64) -> LksStatus {
    let caller: &Caller = &*user.cast();
    *now_ns = caller.raw();
    LKS_OK
}

unsafe extern "C" fn mark(user: *mut c_void, counter: u32, name: *const c_char) -> LksStatus {
    let caller: &Caller = &*user.cast();
    std::hint::black_box(CStr::from_ptr(name).to_bytes());
    // Only for the update and its first phases, or markers would use up the input.
    if counter < 4 { caller.call_back() } else { LKS_OK }
}
