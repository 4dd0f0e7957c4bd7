//! Calling rules
//!
//! These hold for every function, and are not repeated.
//!
//! Statuses. A function that can fail returns an `LksStatus`, 0 for success. Its last argument,
//! `error`, may be NULL; if it is not, a failure puts a message there. Outputs are written only on
//! success.
//!
//! Pointers. NULL where a value is needed is a status, not a crash; the comment says where NULL is
//! allowed. An array may be NULL when its count is 0. Any other pointer must be valid, but need not
//! be aligned. Strings are UTF-8 and end in a zero byte. The library copies what it is given, and
//! keeps no pointer of yours but callbacks and their `user` pointers.
//!
//! Buffers. You own them. A function that fills one takes its `capacity` and sets `count` or
//! `length`. If the buffer is too small it returns `LKS_SHORT_BUFFER`, leaves the buffer alone and
//! sets the count that is needed, so a capacity of 0 asks for the size. Only
//! `lks_space_cast_all` differs: it keeps the nearest hits.
//!
//! Handles. Each is made by a `_new` function or the like, and ended by its `_free`, which accepts
//! NULL. Handles keep what they need of each other, so they can be freed in any order. One that is
//! only ever passed as `const` after it is made never changes, and threads may share it. Any other
//! serves one call at a time, on any thread; a second call, from another thread or from a callback,
//! gets `LKS_BUSY`. The library starts no threads, and no handle affects another through global
//! state.
//!
//! Structs. Integers have fixed widths and all padding is spelled out, so only the width of a
//! pointer differs between targets. A program built with this header runs with any later library
//! of the same `LKS_ABI_VERSION`:
//!
//! - A struct that starts with `size` may gain fields. Fill it with its `_default` function, as in
//!   `lks_motor_settings_default(&settings, sizeof settings, NULL)`, and then change what you
//!   want. Fields that your header lacks keep their defaults.
//! - A struct that is only shown to a callback may gain fields at its end.
//! - Every other struct keeps its size for good. Its `reserved` fields must be 0 when you pass it
//!   in, so start from `{0}`. Do not name them: a later header may rename or shorten them.
//! - A list of constants may grow, so give each `switch` a `default`, and ignore unknown bits.
//!
//! Callbacks. They use the C calling convention, run on the calling thread, and return a status.
//! No exception or `longjmp` may leave one.
//!
//! Faults. A fault inside the library is caught and returned as `LKS_PANIC`. From then on the
//! handle in use answers `LKS_POISONED`, and can only be freed.

/// A truth value. The library gives 0 or 1, and takes any number but 0 as true.
pub type LksBool = u32;

/// Changes only if programs built with an older header would stop working.
pub const LKS_ABI_VERSION: u32 = 1;

/// The `LKS_ABI_VERSION` of the library that is loaded. Compare the two at start-up.
#[unsafe(no_mangle)]
pub extern "C" fn lks_abi_version() -> u32 {
    LKS_ABI_VERSION
}

/// The library's release, such as "0.1.0". The string lasts for good.
#[unsafe(no_mangle)]
pub extern "C" fn lks_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
