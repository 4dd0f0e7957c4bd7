//! Static shapes, the levels and colliders that are built from them, and the level file.

mod box_penetration;
mod collider;
mod convex_hull;
pub(crate) mod debug;
mod enclosure;
mod error;
mod geometry;
mod heightfield;
mod keys;
mod level;
mod level_file;
mod material;
mod pieces;
mod quickhull;
mod shape;
mod solid_edges;
mod stats;
mod terrain;
pub use self::collider::{Collider, ColliderId};
pub(crate) use self::enclosure::Footing;
pub use self::error::LevelError;
pub(crate) use self::geometry::{Geometry, TriangleBuffer};
pub use self::keys::StableKey;
pub(crate) use self::level::LevelData;
pub use self::level::{Level, LevelBuilder, LevelSummary, Placement, Surface};
pub use self::material::{CombineMode, Material};
pub use self::shape::Shape;
