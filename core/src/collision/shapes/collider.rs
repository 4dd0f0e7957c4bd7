//! Kinematic colliders and triggers: geometry that a game adds, moves and removes while it runs.

use super::error::LevelError;
use super::level::{Level, LevelBuilder, Surface};
use super::material::Material;
use super::shape::Shape;
use crate::collision::broad_phase::QuantizedAabb;
use crate::math::units::metres_of;
use crate::math::{Fx, Pose};

/// A rigid piece of geometry that is ready to move: a lift, a door, a trigger. Cheap to clone, and
/// any number of objects can share one.
#[derive(Clone, Debug)]
#[doc(alias("kinematic body"))]
pub struct Collider {
    pub(crate) parts: Level,
    is_trigger: bool,
    /// Set for the trigger of an object that also has a solid collider. The solid collider has
    /// taken the object's id, so the space holds this one under the id's complement.
    pub(crate) is_second: bool,
    /// Set where a space holds the collider of a body: the layers that the body collides with.
    pub(crate) body_mask: Option<u32>,
}

impl Collider {
    /// One shape, which turns about its own origin.
    pub fn new(shape: &Shape, surface: Surface) -> Result<Self, LevelError> {
        let mut builder = LevelBuilder::new();
        builder.add(shape, Pose::IDENTITY, surface)?;
        Ok(Self::from_level(builder.build()))
    }

    /// All of a level's colliders as one compound, each with its own layer, tag and material.
    pub const fn from_level(parts: Level) -> Self {
        Self { parts, is_trigger: false, is_second: false, body_mask: None }
    }

    /// The same collider with this material on every part.
    pub fn with_material(self, material: Material) -> Result<Self, LevelError> {
        let mut builder = self.parts.0.source.clone();
        for part in 0..self.parts.summary().colliders {
            builder.set_material(part, material)?;
        }
        Ok(Self { parts: builder.build(), ..self })
    }

    /// The same geometry as a trigger, which notices characters and blocks nothing.
    #[must_use]
    #[doc(alias("sensor"))]
    pub fn into_trigger(self) -> Self {
        Self { is_trigger: true, ..self }
    }

    /// Marks this as its owner's second collider. Queries still report and ignore it by the owner's
    /// id.
    pub(crate) fn into_second(self) -> Self {
        Self { is_second: true, ..self }
    }

    /// Whether it came from [`into_trigger`](Self::into_trigger).
    pub const fn is_trigger(&self) -> bool {
        self.is_trigger
    }

    /// Its geometry in its own coordinates, to draw or store.
    pub const fn parts(&self) -> &Level {
        &self.parts
    }

    /// How far its geometry reaches from its origin, at most.
    pub(crate) fn reach(&self) -> Fx {
        let aabb = &self.parts.0.geometry.aabb;
        if *aabb == QuantizedAabb::EMPTY {
            return Fx::ZERO;
        }
        let (min, max) = aabb.corners();
        metres_of(min.zip(max, |low, high| low.abs().max(high.abs())).length())
    }

    /// Identifies the content, on every machine alike.
    pub fn hash(&self) -> u64 {
        self.parts.hash() ^ u64::from(self.is_trigger)
    }
}

/// Which collider something touched. Results are ordered by this when all else is equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ColliderId {
    /// One of the level's, by the index that [`LevelBuilder::add`] returned.
    Level(u32),
    /// A [`Collider`], by the id that it was added under.
    Moving(u64),
    /// A character, by its id.
    Character(u64),
    /// One of an object's hitboxes, by the object's id. The hit's tag says which.
    Hitbox(u64),
}
