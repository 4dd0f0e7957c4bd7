//! What every export is built from: the panic guard, handles, and access to the caller's memory.

#![deny(unsafe_op_in_unsafe_fn)]

pub mod callback;
pub mod calling;
pub(crate) mod context;
mod failure;
mod growable;
mod handle;
pub(crate) mod head;
pub(crate) mod lent;
mod memory;
mod opaque;
pub(crate) mod scratch;
pub(crate) mod serial;
pub mod status;

pub(crate) use callback::{Returned, Shared, run_callback};
pub(crate) use failure::{Failure, Message, Result, catch, guard, not_found};
pub(crate) use growable::{Growable, read_growable, write_default, write_growable};
pub(crate) use handle::{Exclusive, borrow, free, free_if_idle};
pub(crate) use memory::{
    Buffer, Out, array, bytes_mut, check_reserved, fixed_text, items, read, read_optional, text,
    write_bytes,
};
pub(crate) use opaque::Opaque;

/// Converts both ways between a C struct and the core type that has the same bytes.
macro_rules! same_bytes {
    ($C:ty, $Core:ty) => {
        impl From<$Core> for $C {
            fn from(value: $Core) -> Self {
                bytemuck::must_cast(value)
            }
        }

        impl $C {
            pub(crate) fn core(self) -> $Core {
                bytemuck::must_cast(self)
            }
        }
    };
}
pub(crate) use same_bytes;

/// The name of whichever of the constants equals the value, as a C string that lasts for good.
macro_rules! constant_name {
    ($value:expr, $($constant:ident),* $(,)?) => {
        match $value {
            $($constant => concat!(stringify!($constant), "\0"),)*
            _ => "unknown\0",
        }
        .as_ptr()
        .cast()
    };
}
pub(crate) use constant_name;
