//! The world, through the public API.

mod allocation;
mod characters;
mod collections;
mod failures;
mod fuzzing;
mod ggrs_sync_test;
mod idle_objects;
mod levels;
mod objects;
mod patches;
mod players;
mod random_calls;
mod raw;
mod schemas;
mod signals;
mod snapshots;
mod undoing;
