//! What a contact callback is told.

use crate::collision::ColliderId;
use crate::math::{Fx, Vec3};
use crate::schema::ObjectId;

/// A touch between a body and something else, as one of the two sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contact {
    /// The other object, or none for the level.
    pub other: ObjectId,
    /// The other's collider. A body's is [`ColliderId::Moving`].
    pub collider: ColliderId,
    /// That collider's tag, or that of the part which is touched.
    pub tag: u64,
    /// The same for this object: the tag of its own part that touches.
    pub own_tag: u64,
    /// The middle of where they touch.
    pub point: Vec3,
    /// Of length one, out of the other toward this object.
    pub normal: Vec3,
    /// How fast they were closing along the normal when the tick began, in m/s.
    pub speed: Fx,
    /// How hard they pressed along the normal during the tick, in newton seconds.
    pub impulse: Fx,
}

/// One point of a [`Contact`]. A crate that lies flat has four, and a ball one. While two things
/// touch, a corner that is on the verge of contact counts too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// The other object, or none for the level.
    pub other: ObjectId,
    /// The other's collider.
    pub collider: ColliderId,
    /// Where they touch.
    pub point: Vec3,
    /// Of length one, out of the other toward this object.
    pub normal: Vec3,
    /// Its share of the contact's impulse, in newton seconds, by how the load lay when the tick
    /// ended.
    pub impulse: Fx,
}
