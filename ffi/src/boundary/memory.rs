//! The caller's memory. Each pointer is null or valid for its use, and may be unaligned.
//!
//! Reads copy and writes come last, so an output may overlap an input.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::io::Write;
use std::ptr::NonNull;

use bytemuck::Pod;

use super::{Failure, Result};
use crate::boundary::status::{LKS_NULL_POINTER, LKS_SHORT_BUFFER};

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

/// Borrows bytes that [`array`] has accepted, to change. Nothing else may refer to them meanwhile.
pub(crate) unsafe fn bytes_mut<'a>(pointer: *mut u8, length: usize) -> &'a mut [u8] {
    // SAFETY: the caller's promise is passed on.
    unsafe { std::slice::from_raw_parts_mut(pointer, length) }
}

/// Reads an array of structs that hold pointers, one by one.
pub(crate) unsafe fn items<T: Copy>(
    pointer: *const T,
    count: u32,
    name: &str,
) -> Result<impl Iterator<Item = T> + use<T>> {
    if pointer.is_null() && count > 0 {
        return Err(Failure::null(name));
    }
    // SAFETY: if there are any, it is not null, so it holds `count` elements.
    Ok((0..count as usize).map(move |index| unsafe { pointer.add(index).read_unaligned() }))
}

/// Copies `bytes` to a place that has room for them.
pub(crate) unsafe fn write_bytes(to: *mut u8, bytes: &[u8], name: &str) -> Result {
    if to.is_null() && !bytes.is_empty() {
        return Err(Failure::null(name));
    }
    // SAFETY: if there are any, it is not null, so it has the room. The copy allows overlap.
    unsafe { to.copy_from(bytes.as_ptr(), bytes.len()) };
    Ok(())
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

/// Text for an array in a struct: cut between characters if need be, and ending in a zero byte.
pub(crate) fn fixed_text<const N: usize>(text: impl Display) -> [c_char; N] {
    let mut bytes = [0; N];
    // Text that does not fit is cut, perhaps inside a character.
    if write!(&mut bytes[..N - 1], "{text}").is_err() {
        let whole = bytes.utf8_chunks().next().map_or(0, |chunk| chunk.valid().len());
        bytes[whole..].fill(0);
    }
    bytes.map(|byte| byte as c_char)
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
        self.write(items.len(), items)
    }

    /// For a list of unknown length, which is gone through twice so that nothing is allocated.
    pub(crate) fn fill_from<I: Iterator<Item = T>>(self, items: impl Fn() -> I) -> Result {
        self.write(items().count(), items())
    }

    /// Refuses the buffer, and tells the caller what is needed, if it is too small.
    pub(crate) fn with_room(self, needed: usize) -> Result<Self> {
        let capacity = self.capacity;
        if needed as u64 <= capacity {
            return Ok(self);
        }
        self.set_count(needed)?;
        Err(Failure::lazy(LKS_SHORT_BUFFER, [capacity, needed as u64], |f, [capacity, needed]| {
            write!(f, "the buffer has room for {capacity} and needs {needed}")
        }))
    }

    fn write(self, count: usize, items: impl Iterator<Item = T>) -> Result {
        let buffer = self.with_room(count)?;
        for (index, item) in items.take(count).enumerate() {
            // SAFETY: whoever made this promised room for `capacity` items, and `index` is less.
            unsafe { buffer.items.add(index).write_unaligned(item) };
        }
        buffer.set_count(count)
    }

    fn set_count(self, count: usize) -> Result {
        self.count.set(N::try_from(count).map_err(|_| Failure::invalid("too many results"))?)
    }
}

impl Buffer<c_char, u32> {
    /// The length counts the zero byte.
    pub(crate) fn fill_text(self, text: &str) -> Result {
        let bytes = text.as_bytes();
        self.fill((0..bytes.len() + 1).map(|i| bytes.get(i).map_or(0, |&byte| byte as c_char)))
    }
}
