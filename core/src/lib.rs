//! Deterministic 3D character movement, prediction and rollback, in integer arithmetic only.

#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::float_arithmetic, clippy::disallowed_types)]

#[cfg(not(target_endian = "little"))]
compile_error!("Lockstride's state is little-endian bytes; this target is not supported");

extern crate alloc;

mod file;

pub use file::FileError;

pub mod body;
pub mod character;
pub mod collision;
pub mod fuzz;
pub mod math;
pub mod net;
pub mod replay;
pub mod session;
pub mod view;
pub mod world;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
