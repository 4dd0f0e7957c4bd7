//! Levels and queries without a world, judged by an oracle in floats.

#![allow(clippy::disallowed_types, reason = "the oracle shares no arithmetic with the core")]

mod boxes;
mod hulls;
mod large_meshes;
mod large_spheres;
mod levels;
mod materials;
mod queries;
mod terrain;
