//! Whole matches on a virtual clock. Each file is one kind of thing that goes wrong in prediction
//! and rollback, and each test's name says what must hold.

mod bad_packets;
mod ballast;
mod chaos;
mod closing;
mod congestion;
mod desyncs;
mod encryption;
mod failures;
mod forger;
mod game;
mod input;
mod joining;
mod link;
mod memory;
mod migration;
mod modes;
mod raw_peer;
mod table;
mod time;
mod traffic;
