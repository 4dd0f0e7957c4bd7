//! Reads of an object's built-in parts: its character, motor, body, collider and trigger.

use super::objects::Entry;
use super::snapshot::Snapshot;
use crate::body::{Body, PlacedBody, Rotation};
use crate::character::{Character, CollisionFlags, Motor};
use crate::collision::{Collider, ColliderId};
use crate::math::{Fx, Vec3};
use crate::schema::ObjectId;
use crate::world::game::{BodyPart, COLLIDER_OFF, NEEDS_DEPENETRATION, ObjectHeader, TRIGGER_OFF};

impl Snapshot {
    /// A copy of the object's character, which tells its ground, stance and flags.
    // Once it is inlined, only the fields that the caller reads are copied.
    #[inline(always)]
    pub fn character(&self, id: ObjectId) -> Option<Character> {
        self.character_of(self.find(id)?).copied()
    }

    /// A copy of the object's motor, which tells its velocity.
    #[inline]
    pub fn motor(&self, id: ObjectId) -> Option<Motor> {
        let entry = self.find(id)?;
        Some(*self.objects.part(entry, self.prefab_type(entry).parts.motor?))
    }

    #[inline]
    pub(crate) fn character_of(&self, entry: Entry) -> Option<&Character> {
        Some(self.objects.part(entry, self.prefab_type(entry).parts.character?))
    }

    #[inline]
    pub(crate) fn character_mut(&mut self, entry: Entry) -> Option<&mut Character> {
        Some(self.objects.part_mut(entry, self.prefab_type(entry).parts.character?))
    }

    /// Brings the object's pose to where its character now is.
    #[inline]
    pub(crate) fn follow_character(&mut self, entry: Entry) {
        let Some(character) = self.character_of(entry) else { return };
        let (position, flags) = (character.position(), character.flags());
        self.objects.header_mut(entry).follow(position, flags);
    }

    /// A copy of the object's body, which tells its velocities and settings.
    pub fn body(&self, id: ObjectId) -> Option<Body> {
        self.body_of(self.find(id)?).map(|(body, _)| *body)
    }

    #[inline]
    pub(crate) fn body_of(&self, entry: Entry) -> Option<(&Body, &BodyPart)> {
        let part = self.prefab_type(entry).parts.body.as_ref()?;
        Some((self.objects.part(entry, part.offset), part))
    }

    #[inline]
    pub(crate) fn body_mut(&mut self, entry: Entry) -> Option<&mut Body> {
        let offset = self.prefab_type(entry).parts.body.as_ref()?.offset;
        Some(self.objects.part_mut(entry, offset))
    }

    /// The object's body at its pose, and that pose's rotation.
    #[inline]
    pub(crate) fn placed_body(&self, entry: Entry) -> Option<(PlacedBody, Rotation)> {
        let (body, part) = self.body_of(entry)?;
        let geometry = self.geometry_of(entry, (body, part));
        Some(PlacedBody::new(body, geometry, &self.objects.header(entry).pose))
    }

    /// Where the centre of mass of the object's body is in the world.
    pub fn centre_of_mass(&self, id: ObjectId) -> Option<Vec3> {
        Some(self.placed_body(self.find(id)?)?.0.centre.metres())
    }

    /// The object's collider, whether on or off. A body's is at its own scale.
    #[inline]
    pub(crate) fn collider_of(&self, entry: Entry) -> Option<&Collider> {
        match self.body_of(entry) {
            Some(body) => Some(&self.geometry_of(entry, body).collider),
            None => self.prefab_type(entry).parts.collider.as_ref(),
        }
    }

    /// Does nothing unless the id is a body's.
    pub(crate) fn wake(&mut self, id: ObjectId) {
        if let Some(body) = self.find_live(id).and_then(|entry| self.body_mut(entry)) {
            body.wake();
        }
    }

    /// Whether the object has a collider that is switched on.
    pub fn is_collider_enabled(&self, id: ObjectId) -> bool {
        self.find(id).is_some_and(|entry| {
            self.prefab_type(entry).parts.collider.is_some()
                && self.objects.header(entry).part_flags & COLLIDER_OFF == 0
        })
    }

    /// What the surface velocity of the object's collider is multiplied by: one at first. `None` if
    /// it has no surface velocity.
    pub fn surface_velocity_scale(&self, id: ObjectId) -> Option<Fx> {
        let entry = self.find(id)?;
        Some(*self.objects.part(entry, self.prefab_type(entry).parts.conveyor?))
    }

    /// Whether the object has a trigger that is switched on.
    pub fn is_trigger_enabled(&self, id: ObjectId) -> bool {
        self.find(id).is_some_and(|entry| {
            self.prefab_type(entry).parts.trigger.is_some()
                && self.objects.header(entry).part_flags & TRIGGER_OFF == 0
        })
    }

    /// Whether the active level has a collider with this index that is switched on.
    pub fn is_level_collider_enabled(&self, index: u32) -> bool {
        let level = &self.game.0.levels[self.level() as usize].level;
        index < level.summary().colliders && self.colliders_off.binary_search(&index).is_err()
    }

    /// The object that a query has hit. `None` for the level.
    pub fn object_of(&self, collider: ColliderId) -> Option<ObjectId> {
        match collider {
            ColliderId::Moving(id) | ColliderId::Character(id) | ColliderId::Hitbox(id) => {
                Some(self.owner_of_part(id)?.id)
            }
            ColliderId::Level(_) => None,
        }
    }

    pub(crate) fn owner_of_part(&self, id: u64) -> Option<Entry> {
        self.find(ObjectId::from_raw(id)).or_else(|| self.find(ObjectId::from_raw(!id)))
    }

    /// An object's parts go under its own id, except for a trigger beside a solid collider.
    pub(crate) fn trigger_id(&self, entry: Entry) -> u64 {
        if self.prefab_type(entry).parts.collider.is_some() {
            !entry.id.raw()
        } else {
            entry.id.raw()
        }
    }
}

impl ObjectHeader {
    #[inline]
    pub(crate) fn end_move(&mut self, position: Vec3, flags: CollisionFlags) {
        self.part_flags &= !NEEDS_DEPENETRATION;
        self.follow(position, flags);
    }

    #[inline]
    fn follow(&mut self, position: Vec3, flags: CollisionFlags) {
        self.pose.position = position;
        self.is_at_edge = flags.contains(CollisionFlags::WORLD_EDGE).into();
    }
}
