//! [`Sim`], the API that callbacks act through. Each file has the calls of one subject.

mod bodies;
mod busy_joints;
mod change;
mod characters;
mod children;
mod colliders;
mod context;
mod conveyors;
mod depenetration;
mod events;
mod handlers;
mod hitboxes;
mod intents;
mod joint_breaks;
mod joints;
mod objects;
mod paths;
mod pointers;
mod signals;
mod spawner;
mod tethers;
mod tracking;
mod transform;

pub use context::Sim;
pub use pointers::Pointers;
pub use spawner::PlayerSpawner;

pub(crate) use busy_joints::BusyJoints;
pub(crate) use context::{Call, Scratch};
pub(crate) use intents::CharacterIntent;
pub(crate) use joint_breaks::moved_along;
pub(crate) use paths::{MotionPaths, MoveKind, PATH_TOLERANCE, PathPose, Waypoint, path_pose};
pub(crate) use signals::Delivery;
