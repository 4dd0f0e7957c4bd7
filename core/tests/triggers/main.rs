//! Swept triggers, through the public API.

#![allow(clippy::disallowed_types, clippy::float_arithmetic, reason = "floats set up and judge")]

mod contents;
mod crossings;
mod detection;
mod geometry;
mod large_shapes;
mod limits;
mod near_misses;
mod oracle;
mod order;
mod stage;
