//! What a query returns.

use crate::collision::narrow_phase::Contact;
use crate::collision::shapes::ColliderId;
use crate::math::units::metres_of;
use crate::math::{Fx, Transform, Vec3};

/// The collider that a primitive belongs to, and that collider's tag.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Owner {
    pub(crate) id: ColliderId,
    pub(crate) tag: u64,
}

/// Where something was touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// On the collider's surface.
    pub point: Vec3,
    /// Of length one, out of the surface toward whatever touched it.
    pub normal: Vec3,
    /// For a cast, how far it went. For an overlap or a closest point, the gap, which is negative
    /// inside. For a character's move, zero.
    pub distance: Fx,
    /// What was touched.
    pub collider: ColliderId,
    /// That collider's [tag](crate::collision::Surface::tag).
    pub tag: u64,
    /// Breaks ties while a cast collects all its hits. Zero afterward.
    pub(super) feature: u32,
}

impl Hit {
    /// `contact` is in the local coordinates of `transform`. `distance` is in 2^-24 m.
    pub(crate) fn new(
        owner: Owner,
        transform: &Transform,
        contact: &Contact,
        distance: i64,
    ) -> Self {
        let (point, normal) =
            (transform.point_out(contact.point), transform.unit_out(contact.normal));
        Self::in_world(owner, &Contact { point, normal, ..*contact }, distance)
    }

    #[inline(always)]
    pub(crate) fn in_world(owner: Owner, contact: &Contact, distance: i64) -> Self {
        Self {
            point: contact.point.metres(),
            normal: contact.normal.vector(),
            distance: metres_of(distance),
            collider: owner.id,
            tag: owner.tag,
            feature: 0,
        }
    }
}
