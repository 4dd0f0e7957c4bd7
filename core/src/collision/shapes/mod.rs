//! Static shapes, the levels and colliders that are built from them, and the level file.

mod box_penetration;
mod collider;
mod convex_hull;
pub(crate) mod debug;
mod error;
mod geometry;
mod heightfield;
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
pub use self::error::LevelError;
pub(crate) use self::geometry::{Geometry, TriangleBuffer};
pub(crate) use self::level::LevelData;
pub use self::level::{Level, LevelBuilder, LevelSummary, Placement, Surface};
pub use self::material::{CombineMode, Material};
pub use self::shape::Shape;
