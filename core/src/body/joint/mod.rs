//! Joints: constraints between bodies that a game asks for.
//!
//! Every kind is up to six rows, one for each relative motion. `rows.rs` says which a kind locks, and
//! which have its limits, motor and spring. `general.rs` solves any such rows. The common joints
//! are solved the same way in vector lanes, by `batch`.

mod angle;
mod batch;
mod block;
mod constraint;
mod distance;
mod drives;
mod general;
mod rows;
mod schedule;
mod settings;

pub(super) use batch::Pass as JointPass;
pub(super) use constraint::JointConstraint;
pub(crate) use constraint::{JointDef, JointEnd, JointImpulses, JointResult};
pub(crate) use distance::DistanceJointState;
pub(super) use schedule::JointSchedule;
pub(crate) use settings::JointSettings;
pub use settings::{JointKind, JointMotor, JointSpring};
