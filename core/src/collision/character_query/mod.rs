//! The queries of the character controller, and the caches that make them fast.
//!
//! [`CharacterQuery`] gathers the primitives near one character, and answers two questions: what a
//! capsule penetrates deepest, and where a dropped sphere lands. No cache is state: each gives the
//! answer that a fresh query would.

mod blocked_move_cache;
mod candidates;
mod level_triangles;
mod move_trace;
mod one_sided;
mod query;
mod query_volume;
mod transformed_triangles;
mod triangle_cache;
pub(crate) use self::blocked_move_cache::{BlockedMoveCache, MoveKey};
pub(crate) use self::candidates::{Candidates, DropRange, Handle, Penetration};
pub(crate) use self::level_triangles::{LevelTriangles, TriangleSource};
pub(crate) use self::move_trace::MoveTrace;
pub(crate) use self::one_sided::Viewpoint;
pub(crate) use self::query::{CharacterFilter, CharacterQuery, ObstacleFilter};
pub(crate) use self::query_volume::QueryVolume;
pub(crate) use self::triangle_cache::{Requester, TriangleCaches};
