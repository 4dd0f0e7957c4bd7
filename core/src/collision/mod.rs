//! Shapes, levels, moving colliders and queries.
//!
//! A [`Level`] holds what never moves. A [`Space`] adds what does, and answers queries.

// Each folder imports only from those before it:
// `broad_phase`, `narrow_phase`, `shapes`, `trigger_sweep`, `scene`, `character_query`, `space`.
mod broad_phase;
mod character_query;
mod narrow_phase;
mod scene;
mod shapes;
mod space;
mod trigger_sweep;

pub use crate::math::units::WORLD_EXTENT;
pub use scene::Hit;
pub use shapes::{
    Collider, ColliderId, CombineMode, Level, LevelBuilder, LevelError, LevelSummary, Material,
    Placement, Shape, StableKey, Surface,
};
pub use space::{Filter, QueryShape, Space};

pub(crate) use broad_phase::{Aabb, QuantizedAabb};
pub(crate) use character_query::{
    Candidates, CharacterFilter, CharacterQuery, DropRange, Handle, MoveKey, MoveTrace,
    ObstacleFilter, Penetration, QueryVolume, TriangleSource, Viewpoint,
};
pub(crate) use narrow_phase::{
    Capsule, ClosestPoints, Contact, DropHit, Primitive, Segment, Triangle, VerticalSegment,
};
pub(crate) use scene::{
    BodyPhase, CachedPose, CatchUp, CharacterProxy, ColliderSet, KinematicCollider,
    MAX_SURFACE_VELOCITY_SCALE, Owner, Substep,
};
pub(crate) use shapes::{Convex, Footing, LevelData, UnpackedTriangles, debug};
pub(crate) use space::{MoveOutput, Overlay, Probe};
pub(crate) use trigger_sweep::{Span, SweptShape, TOUCH_MARGIN, TriggerSweep};

#[cfg(test)]
pub(crate) use broad_phase::Split;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/collision.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/materials.md")]
struct MaterialsManual;
