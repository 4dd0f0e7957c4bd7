//! `LockstrideMatch`, which runs a session and shows it in the tree.

mod calls;
mod connection;
mod debug_lines;
mod inputs;
mod lifecycle;
mod methods;
mod multiplayer;
mod node;
mod opening;
mod replays;
mod running;
mod saves;
mod termination;
mod views;
