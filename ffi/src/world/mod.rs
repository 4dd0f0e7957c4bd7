//! Games, objects, the simulation's callbacks, and worlds that the caller steps.

pub mod behaviour;
pub mod bodies;
pub mod children;
pub mod collections;
pub mod controls;
pub mod distance_joint;
pub mod game;
pub mod handle;
pub mod hitboxes;
pub mod ids;
pub mod input;
pub mod joints;
pub mod load_report;
pub mod messages;
pub mod migration;
pub mod parts;
pub mod prefab;
pub mod reader;
pub mod rules;
pub mod schema;
pub mod sim;
pub mod snapshot;
pub mod tick_input;
pub mod touching;
