//! Whole matches on a virtual clock. Each file is one kind of thing that goes wrong in prediction
//! and rollback, and each test's name says what must hold.

mod bad_packets;
mod chaos;
mod closing;
mod congestion;
mod desyncs;
mod encryption;
mod failures;
mod host_migration;
mod input;
mod joining;
mod large_world;
mod link;
mod memory;
mod messages;
mod migration;
mod mitm;
mod modes;
mod resuming;
mod split_screen;
mod time;
mod traffic;
