//! The world, the ledger and the view, through the public API.

mod common;
mod ledger;
mod objects;
mod players;
mod raw;
mod schemas;
mod snapshots;
mod view;
