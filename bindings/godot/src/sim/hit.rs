//! What a query, a move or a contact has touched.

use godot::prelude::*;
use lockstride::collision::Hit;
use lockstride::world::{Contact, Snapshot};

use super::id_to_int;
use crate::fixed::{narrow, narrow_vector};
use crate::script::Library;

/// What a query, a move or a contact has touched. All numbers are fixed-point.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub(crate) struct LockstrideHit {
    /// The id of the object that was touched, or 0 for the level.
    #[var(no_set)]
    object: i64,
    /// The name of the hitbox, the shape or the level's node that was touched.
    #[var(no_set)]
    name: StringName,
    /// Where it was touched.
    #[var(no_set)]
    position: Vector3i,
    /// Of length one, out of what was touched.
    #[var(no_set)]
    normal: Vector3i,
    /// For a query, how far it went.
    #[var(no_set)]
    distance: i64,
    /// For a contact, how fast the two were closing, in meters a second.
    #[var(no_set)]
    speed: i64,
    /// For a contact, how hard the two pressed, in newton seconds.
    #[var(no_set)]
    impulse: i64,
}

impl LockstrideHit {
    pub(super) fn of_query(hit: &Hit, world: &Snapshot) -> Gd<Self> {
        Gd::from_object(Self {
            object: world.object_of(hit.collider).map_or(0, id_to_int),
            name: Library::current().name_of(hit.tag),
            position: narrow_vector(hit.point),
            normal: narrow_vector(hit.normal),
            distance: narrow(hit.distance),
            speed: 0,
            impulse: 0,
        })
    }

    pub(crate) fn of_contact(contact: &Contact) -> Gd<Self> {
        Gd::from_object(Self {
            object: id_to_int(contact.other),
            name: Library::current().name_of(contact.tag),
            position: narrow_vector(contact.point),
            normal: narrow_vector(contact.normal),
            distance: 0,
            speed: narrow(contact.speed),
            impulse: narrow(contact.impulse),
        })
    }
}
