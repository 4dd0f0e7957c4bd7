//! The physics step, which moves bodies. A game with no body and no joint never enters it.
//!
//! `step.rs` runs the phases in order, and each phase has a file and owns its buffers.

mod active_set;
mod awake_body;
mod character_backing;
mod character_contacts;
mod character_coupling;
mod character_impulses;
mod character_motion;
mod character_support;
mod contact_builder;
mod contact_cache;
mod contact_directory;
mod context;
mod continuous;
mod find_contacts;
mod islands;
mod joint_ends;
mod joints;
mod kinematic;
mod manifold_cache;
mod materials;
mod missed_contacts;
mod pairs;
mod roles;
mod step;
mod tethers;
mod write_back;

pub(crate) use contact_cache::ContactEvent;
pub(crate) use step::Physics;
