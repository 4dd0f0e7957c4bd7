//! Core state that the caller keeps in a struct of its own, with room to grow.

use bytemuck::Pod;

use super::{Failure, Result};

/// A C struct of words: `MARK`, then the core's bytes, then zeros.
pub(crate) trait Opaque: Pod {
    type Core: Pod;
    /// Tells initialised state from garbage. A release that changes the layout takes a new mark,
    /// and converts state that has the old one.
    const MARK: [u8; 8];

    fn wrap(core: &Self::Core) -> Self {
        const { assert!(8 + size_of::<Self::Core>() <= size_of::<Self>()) };
        let mut wrapped = Self::zeroed();
        let (mark, rest) = bytemuck::bytes_of_mut(&mut wrapped).split_at_mut(8);
        mark.copy_from_slice(&Self::MARK);
        rest[..size_of::<Self::Core>()].copy_from_slice(bytemuck::bytes_of(core));
        wrapped
    }

    /// `pointer` is null or readable.
    unsafe fn load(pointer: *const Self, name: &str) -> Result<Self::Core> {
        // SAFETY: the mark and the core both lie inside the struct, as `wrap` asserts.
        unsafe {
            if super::read(pointer.cast::<[u8; 8]>(), name)? != Self::MARK {
                return Err(Failure::invalid(format!("`{name}` has not been initialised")));
            }
            Ok(pointer.byte_add(8).cast::<Self::Core>().read_unaligned())
        }
    }

    /// Changes a copy, and keeps it only on success. `pointer` is null or writable.
    unsafe fn change<T>(
        pointer: *mut Self,
        name: &str,
        change: impl FnOnce(&mut Self::Core) -> Result<T>,
    ) -> Result<T> {
        // SAFETY: the caller's promise is passed on.
        let mut core = unsafe { Self::load(pointer, name) }?;
        let result = change(&mut core)?;
        // SAFETY: `load` has shown that it is not null.
        unsafe { pointer.byte_add(8).cast::<Self::Core>().write_unaligned(core) };
        Ok(result)
    }
}
