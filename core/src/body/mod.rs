//! Dynamic rigid bodies: spheres, capsules, boxes, hulls and compounds that fall, tumble and stack.
//!
//! A body is a part of a [prefab](crate::world::Prefab::body), and callbacks act on it through
//! [`Sim`](crate::world::Sim). This module has its settings and state, and the mechanics that the
//! world's tick puts together.

// Each folder imports only from those before it: contact, motion, joint, solver.
mod arithmetic;
mod contact;
pub(crate) mod geometry;
mod hull;
mod inertia;
pub(crate) mod joint;
mod mass;
mod motion;
mod placed_body;
mod planes;
mod polytope;
mod rotation;
mod settings;
mod shape;
mod snapping;
mod solver;
mod state;

pub use settings::{BodySettings, BodyShape, Locks};
pub use state::{Body, ForceMode};

pub(crate) use contact::{
    ContactManifold, ContactPoint, RelativeSweep, SPECULATIVE_DISTANCE, StaticContactFinder,
    StaticGeometry, collide_bodies,
};
pub(crate) use geometry::BodyGeometry;
pub(crate) use joint::{
    DistanceJointState, JointDef, JointEnd, JointImpulses, JointKind, JointMotor, JointSettings,
    JointSpring,
};
pub(crate) use motion::{Displacement, Extent, SolverBody, StepTiming};
pub(crate) use placed_body::PlacedBody;
pub(crate) use rotation::Rotation;
pub(crate) use shape::PlacedShape;
pub(crate) use snapping::{Snap, SnappedManifold};
pub(crate) use solver::{ContactConstraintDef, Solver, UnionFind, WarmStartImpulses};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bodies.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/joints.md")]
struct JointsManual;
