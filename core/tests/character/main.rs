//! The character controller and its motor without a world, judged by an oracle in floats.

#![allow(clippy::disallowed_types, reason = "the oracle shares no arithmetic with the core")]

mod conveyors;
mod crowds;
mod motor;
mod one_sided;
mod platforms;
mod random;
mod recovery;
mod settings;
mod sphere;
mod stances;
mod steps;
mod walking;
