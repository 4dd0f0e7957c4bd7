//! Shapes, levels, colliders, and the spaces that queries look at.

pub(crate) mod character_copies;
pub mod collider;
pub mod level;
pub mod material;
pub mod query;
pub mod shape;
pub mod space;
pub mod stable_keys;
