//! Lockstride's C ABI. `include/lockstride.h` is generated from this crate and is its reference;
//! Rust programs use the `lockstride` crate.
//!
//! Each public module becomes a chapter of the header, in the order below, and its comments become
//! the header's prose, so they are written for C programmers. [`calling`] has the calling rules.
//! A `.h` file beside a module holds the C macros that end its chapter.
//!
//! To add a function:
//!
//! 1. Write it out in full. The generators for C and C# read source text and expand no macros.
//! 2. Put its body in `guard`, and touch the caller's memory only through `boundary`. Take every
//!    `Out` before doing any work, so that a null output changes nothing.
//! 3. A struct that the caller fills either starts with `size` and implements `Growable`, or has
//!    `reserved` fields that `check_reserved` holds to zero. A struct that the library fills has
//!    `reserved` fields. Deriving `Pod` proves that no padding is hidden.
//! 4. Run `cargo xtask generate`, and call the function from a program in `tests/c`. The tests
//!    there insist on that, pass it nulls, and hold each struct to `layout.txt`.

#![allow(
    clippy::missing_safety_doc,
    unsafe_op_in_unsafe_fn,
    reason = "every export has the same contract, in `calling`, and only passes it on to `boundary`"
)]

#[deny(unsafe_op_in_unsafe_fn)]
mod boundary;
#[deny(unsafe_op_in_unsafe_fn)]
mod context;
#[deny(unsafe_op_in_unsafe_fn)]
mod head;
mod serial;

// The blank lines keep rustfmt from sorting the chapters.

pub mod calling;

pub mod status;

pub mod fx;

pub mod vec3;

pub mod quat;

pub mod pose;

pub mod rng;

pub mod shape;

pub mod level;

pub mod collider;

pub mod space;

pub mod query;

pub mod character_settings;

pub mod character;

pub mod motor_settings;

pub mod motor;

pub mod crowd;

pub mod ids;

pub mod controls;

pub mod schema;

pub mod reader;

pub mod sim;

pub mod parts;

pub mod body_settings;

pub mod body;

pub mod tether;

pub mod input;

pub mod behaviour;

pub mod rules;

pub mod prefab;

pub mod game;

pub mod snapshot;

pub mod tick_input;

pub mod world;

pub mod replay;

pub mod session_settings;

pub mod session_def;

pub mod session;

pub mod network;

pub mod keys;

pub mod notice;

pub mod stats;

pub mod events;

pub mod view;

pub mod recording;

pub mod link;

pub mod fuzz;
