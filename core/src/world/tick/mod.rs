//! Runs ticks: the order of their phases, the dispatch of callbacks, and [`World`].

mod contact_callbacks;
mod dispatcher;
mod failures;
mod joint_callbacks;
mod levels;
mod object_callbacks;
mod order;
mod players;
mod signals;
mod trigger_callbacks;
mod world;

pub use failures::Failure;
pub use world::World;

pub(crate) use failures::Fault;
