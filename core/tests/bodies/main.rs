//! Dynamic bodies, through the public API.

#![allow(clippy::disallowed_types, reason = "the textbook answers are in floats")]

mod characters;
mod contact_points;
mod contacts;
mod debug_draw;
mod energy;
mod families;
mod forces;
mod impacts;
mod joint_batches;
mod joints;
mod large_shapes;
mod limits;
mod materials;
mod near_misses;
mod parts;
mod platforms;
mod random_scenes;
mod resting;
mod rollback;
mod shapes;
mod snapping;
mod speed;
mod stage;
mod stiffness;
mod tethers;
