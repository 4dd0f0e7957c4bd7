//! Dynamic rigid bodies: spheres, capsules and boxes that fall, tumble, stack and are pushed about.
//!
//! A body is a part of a [prefab](crate::world::Prefab::body), and callbacks act on it through
//! [`Sim`](crate::world::Sim). This module has its settings and state, and the mechanics that the
//! world's tick puts together.

// Each folder imports only from those before it: contact, motion, joint, solver.
mod arithmetic;
mod contact;
mod inertia;
mod joint;
mod motion;
mod rotation;
mod settings;
mod shape;
mod solver;
mod state;

pub use joint::{JointKind, JointMotor, JointSpring};
pub use settings::{BodySettings, BodyShape, Locks};
pub use state::{Body, ForceMode};

pub(crate) use contact::{
    ContactManifold, ContactPoint, RelativeSweep, SPECULATIVE_DISTANCE, StaticContactFinder,
    StaticGeometry, collide,
};
pub(crate) use joint::{DistanceJointState, JointDef, JointEnd, JointImpulses, JointSettings};
pub(crate) use motion::{Displacement, Extent, SolverBody, StepTiming};
pub(crate) use rotation::Rotation;
pub(crate) use shape::{ConvexShape, PlacedShape};
pub(crate) use solver::{ContactConstraintDef, Solver, UnionFind, WarmStartImpulses};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bodies.md")]
struct Manual;
