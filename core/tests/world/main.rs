//! The world, the ledger and the view, through the public API.

mod allocation;
mod characters;
mod common;
mod endings;
mod failures;
mod fuzzing;
mod ggrs_sync_test;
mod ledger;
mod levels;
mod matches;
mod meddling;
mod objects;
mod players;
mod raw;
mod schemas;
mod snapshots;
mod undoing;
mod view;
