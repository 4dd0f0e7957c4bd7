//! Levels, queries and characters without a world, judged by an oracle in floats.

#![allow(clippy::disallowed_types, reason = "the oracle shares no arithmetic with the core")]

mod crowds;
mod levels;
mod motor;
mod oracle;
mod platforms;
mod queries;
mod random;
mod recovery;
mod settings;
mod sphere;
mod stage;
mod stances;
mod steps;
mod walking;
