//! The narrow phase: exact tests against one triangle, capsule or convex solid.
//!
//! Positions and lengths are in 2^-24 m, and directions and ratios in 2^-30: see
//! [`units`](crate::math::units).

mod closest_points;
mod convex_solid;
mod large_capsule;
mod one_sided;
mod oriented_box;
mod packed_triangle;
mod primitive;
mod shape_cast;
mod sphere_drop;
mod vertical_segment;
pub(crate) use self::convex_solid::ConvexSolid;
pub(crate) use self::oriented_box::{OrientedBox, Separation};
pub(crate) use self::packed_triangle::PackedTriangle;
pub(crate) use self::primitive::{
    Capsule, ClosestPoints, Contact, LONGEST_EDGE, Primitive, Segment, Triangle, normal_of,
};
pub(crate) use self::shape_cast::TOUCHING;
pub(crate) use self::sphere_drop::DropHit;
pub(crate) use self::vertical_segment::{LazyClosestPoints, VerticalSegment};
