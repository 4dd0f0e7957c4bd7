//! The caller's memory. Each pointer is null or valid for its use, and may be unaligned.
//!
//! Reads copy and writes come last, so an output may overlap an input.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::ptr::NonNull;

use bytemuck::Pod;

use super::{Failure, Result};
use crate::status::{LKS_NULL_POINTER, LKS_SHORT_BUFFER};

pub(crate) unsafe fn read<T: Copy>(pointer: *const T, name: &str) -> Result<T> {
    // SAFETY: the caller's promise is passed on.
    unsafe { read_optional(pointer) }.ok_or_else(|| Failure::null(name))
}

/// Reads an argument that may be null.
pub(crate) unsafe fn read_optional<T: Copy>(pointer: *const T) -> Option<T> {
    // SAFETY: it is not null, so it is readable.
    (!pointer.is_null()).then(|| unsafe { pointer.read_unaligned() })
}

/// Borrows an array for this call, or copies it if it is unaligned.
pub(crate) unsafe fn array<'a, T: Pod>(
    pointer: *const T,
    count: impl Into<u64>,
    name: &str,
) -> Result<Cow<'a, [T]>> {
    let count = count.into();
    if count == 0 {
        return Ok(Cow::Borrowed(&[]));
    }
    if pointer.is_null() {
        return Err(Failure::null(name));
    }
    let length = count.checked_mul(size_of::<T>() as u64).and_then(|n| isize::try_from(n).ok());
    let length =
        length.ok_or_else(|| Failure::invalid(format!("`{name}` cannot be {count} long")))?;
    // SAFETY: it is not null, so it holds `count` elements, whose length fits an `isize`.
    let bytes = unsafe { std::slice::from_raw_parts(pointer.cast::<u8>(), length as usize) };
    Ok(bytemuck::try_cast_slice(bytes).map_or_else(
        |_| bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect(),
        Cow::Borrowed,
    ))
}

/// Borrows a string for this call.
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(Failure::null(name));
    }
    // SAFETY: it is not null, so it ends in a zero byte.
    let text = unsafe { CStr::from_ptr(pointer) };
    text.to_str().map_err(|_| Failure::invalid(format!("`{name}` is not UTF-8")))
}

/// Reserved fields can gain a meaning later only if no program has ever put anything in them.
pub(crate) fn check_reserved(reserved: &impl Pod, name: &str) -> Result {
    if bytemuck::bytes_of(reserved).iter().any(|&byte| byte != 0) {
        return Err(Failure::invalid(format!("the reserved fields of `{name}` must be 0")));
    }
    Ok(())
}

/// A place for one result.
pub(crate) struct Out<T>(Option<NonNull<T>>);

impl<T> Out<T> {
    pub(crate) unsafe fn new(pointer: *mut T, name: &str) -> Result<Self> {
        Ok(Self(Some(NonNull::new(pointer).ok_or_else(|| Failure::null(name))?)))
    }

    /// For a result that the caller may not want.
    pub(crate) unsafe fn optional(pointer: *mut T) -> Self {
        Self(NonNull::new(pointer))
    }

    /// Returns success, to be an export's last expression.
    pub(crate) fn set(self, value: T) -> Result {
        if let Some(pointer) = self.0 {
            // SAFETY: whoever made this promised that the pointer is writable.
            unsafe { pointer.write_unaligned(value) };
        }
        Ok(())
    }
}

impl<T> Out<*mut T> {
    /// Gives the caller a new handle.
    pub(crate) fn set_new(self, value: T) -> Result {
        self.set(Box::into_raw(Box::new(value)))
    }
}

/// A place for a list of results and its count, an `N`.
pub(crate) struct Buffer<T, N> {
    items: *mut T,
    capacity: u64,
    count: Out<N>,
}

impl<T: Copy, N: Into<u64> + TryFrom<usize>> Buffer<T, N> {
    pub(crate) unsafe fn new(
        items: *mut T,
        capacity: N,
        count: *mut N,
        name: &str,
    ) -> Result<Self> {
        let capacity = capacity.into();
        if items.is_null() && capacity > 0 {
            return Err(Failure::null(name));
        }
        if count.is_null() {
            let message = format_args!("the place for the count of `{name}` is NULL");
            return Err(Failure::new(LKS_NULL_POINTER, message));
        }
        Ok(Self { items, capacity, count: Out(NonNull::new(count)) })
    }

    pub(crate) fn fill(self, items: impl ExactSizeIterator<Item = T>) -> Result {
        let (needed, capacity) = (items.len(), self.capacity);
        self.count.set(N::try_from(needed).map_err(|_| Failure::invalid("too many results"))?)?;
        if needed as u64 > capacity {
            let message = format_args!("the buffer has room for {capacity} and needs {needed}");
            return Err(Failure::new(LKS_SHORT_BUFFER, message));
        }
        for (index, item) in items.take(needed).enumerate() {
            // SAFETY: whoever made this promised room for `capacity` items, and `index` is less.
            unsafe { self.items.add(index).write_unaligned(item) };
        }
        Ok(())
    }
}

impl Buffer<c_char, u32> {
    /// The length counts the zero byte.
    pub(crate) fn fill_text(self, text: &str) -> Result {
        let bytes = text.as_bytes();
        self.fill((0..bytes.len() + 1).map(|i| bytes.get(i).map_or(0, |&byte| byte as c_char)))
    }
}
