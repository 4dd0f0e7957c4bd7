//! What a collider's material makes of a body's contact with it.

use super::awake_body::AwakeBody;
use super::context::StepContext;
use crate::math::Fx;
use crate::math::units::{Point, Unit, length_of, metres_of};
use crate::schema::ObjectId;

/// A belt that moves slower along a contact is still there: 15 micrometres a second, which is more
/// than the rounding in a face that the belt runs straight into.
const STILL: i64 = 1 << 8;

/// In steps of 2^-24, and of 2^-24 m/s.
pub(super) struct ContactMaterial {
    pub(super) friction: i64,
    pub(super) restitution: i64,
    /// The belt's velocity along the contact's plane, if it runs.
    pub(super) surface_velocity: Option<Point>,
}

impl ContactMaterial {
    /// Between a body and one of an obstacle's colliders. No id stands for the level.
    pub(super) fn of(
        step: &StepContext<'_>,
        body: &AwakeBody,
        (id, collider): (ObjectId, u32),
        normal: Unit,
    ) -> Self {
        let (friction, restitution) = (body.friction, body.restitution);
        let colliders = step.static_geometry(id, body.mask).map(|geometry| geometry.colliders);
        let Some((colliders, material)) =
            colliders.and_then(|it| Some((it, it.parts.material(collider)?)))
        else {
            return Self { friction, restitution, surface_velocity: None };
        };
        let scale = step.state.surface_velocity_scale(id).unwrap_or(Fx::ONE);
        let velocity = colliders.surface_velocity(collider, scale);
        let velocity = velocity - normal.times_far(velocity.along_far(normal));
        Self {
            friction: length_of(material.combined_friction(metres_of(friction))),
            restitution: length_of(material.combined_restitution(metres_of(restitution))),
            surface_velocity: (!velocity.is_within(STILL)).then_some(velocity),
        }
    }
}
