//! Swept triggers, through the public API.

mod crossings;
mod detection;
mod geometry;
mod limits;
mod near_misses;
mod oracle;
mod order;
mod stage;
