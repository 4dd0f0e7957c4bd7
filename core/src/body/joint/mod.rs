//! Joints: constraints between bodies that a game asks for.
//!
//! Every kind is up to six rows, one for each relative motion. `rows.rs` says which a kind locks, and
//! which have its limits, motor and spring. `constraint.rs` solves any such rows.

mod angle;
mod block;
mod constraint;
mod distance;
mod drives;
mod rows;
mod settings;

pub(super) use constraint::JointConstraint;
pub(crate) use constraint::{JointDef, JointEnd, JointImpulses, JointResult};
pub(crate) use distance::DistanceJointState;
pub(crate) use settings::JointSettings;
pub use settings::{JointKind, JointMotor, JointSpring};
