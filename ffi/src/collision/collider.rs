//! Colliders
//!
//! A collider is rigid geometry that is ready to move: a lift, a door or a trigger. It turns about
//! its own origin. Any number of entities or prefabs can share one. A trigger notices characters
//! and blocks nothing.

use lockstride::collision::Collider;

use crate::boundary::calling::LksBool;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Out, Result, borrow, free, guard};
use crate::collision::level::{LksLevel, LksSurface, read_surface};
use crate::collision::shape::LksShape;

/// Geometry that can move. It never changes; a space or a world holds its pose.
pub struct LksCollider(pub(crate) Collider);

unsafe fn hand_out(collider: *mut *mut LksCollider, made: Collider, is_trigger: LksBool) -> Result {
    let made = if is_trigger == 0 { made } else { made.into_trigger() };
    Out::new(collider, "collider")?.set_new(LksCollider(made))
}

/// A collider of one shape. A NULL `surface` is layer 0 and tag 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_collider_new(
    shape: *const LksShape,
    surface: *const LksSurface,
    is_trigger: LksBool,
    collider: *mut *mut LksCollider,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        hand_out(
            collider,
            Collider::new(&borrow(shape, "shape")?.0, read_surface(surface)?)?,
            is_trigger,
        )
    })
}

/// All of a level's colliders as one compound, each with its own layer, tag and material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_collider_from_level(
    parts: *const LksLevel,
    is_trigger: LksBool,
    collider: *mut *mut LksCollider,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        hand_out(collider, Collider::from_level(borrow(parts, "parts")?.0.clone()), is_trigger)
    })
}

/// A new handle to the collider's geometry in its own coordinates, to draw, hash or store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_collider_parts(
    collider: *const LksCollider,
    parts: *mut *mut LksLevel,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        Out::new(parts, "parts")?.set_new(LksLevel(borrow(collider, "collider")?.0.parts().clone()))
    })
}

/// Frees a collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_collider_free(collider: *mut LksCollider) {
    free(collider);
}
