//! Persistent contacts. They are state, so warm starting and the contact callbacks roll back.

use alloc::format;
use alloc::string::String;
use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::snapshot::Snapshot;
use crate::body::WarmStartImpulses;
use crate::collision::{ColliderId, Level};
use crate::math::{Fx, Vec3};
use crate::schema::ObjectId;
use crate::world::game::Contact;

/// Which two things a [`PersistentContact`] is between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ContactKey {
    /// Of two bodies, the older.
    pub(crate) body: ObjectId,
    /// None for the level.
    pub(crate) other: ObjectId,
    /// The low half is the index of a collider in the level or in the other's compound, and the high
    /// half that of the body's own part. With a character it is [`Self::CHARACTER`].
    pub(crate) part: u64,
}

impl ContactKey {
    pub(crate) const CHARACTER: u64 = u64::MAX;

    /// For the body's own part and the other's, by their indices.
    pub(crate) const fn new(body: ObjectId, other: ObjectId, [own, theirs]: [u32; 2]) -> Self {
        Self { body, other, part: (own as u64) << 32 | theirs as u64 }
    }

    /// Where its contacts are in a sorted list.
    pub(crate) fn find(self, contacts: &[PersistentContact]) -> Range<usize> {
        let start = contacts.partition_point(|contact| contact.key < self);
        start..start + contacts[start..].iter().take_while(|contact| contact.key == self).count()
    }
}

/// One manifold on which a body touches something, or nearly does. It is stored as it lies in
/// memory, and any bytes are safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PersistentContact {
    pub(crate) key: ContactKey,
    /// Orders the manifolds of one key.
    pub(crate) ordinal: u32,
    pub(crate) is_touching: u16,
    /// Whether the next tick may start from `warm_start`.
    pub(crate) can_warm_start: u16,
    /// As in [`Contact`], and so is the impulse.
    pub(crate) speed: Fx,
    pub(crate) impulse: Fx,
    pub(crate) warm_start: WarmStartImpulses,
}

impl PersistentContact {
    pub(crate) fn partner_of(&self, id: ObjectId) -> Option<ObjectId> {
        let ContactKey { body, other, .. } = self.key;
        if body == id { Some(other) } else { (other == id).then_some(body) }
    }

    /// Adds another of the contacts that stand for one touch on a character.
    pub(crate) fn include(&mut self, part: &Self) {
        self.is_touching |= part.is_touching;
        (self.speed, self.impulse) = (self.speed.max(part.speed), self.impulse + part.impulse);
        if part.can_warm_start != 0 {
            (self.can_warm_start, self.warm_start) = (1, part.warm_start);
        }
    }

    pub(crate) fn describe(&self) -> String {
        let (ContactKey { body, other, .. }, impulse) = (self.key, self.impulse);
        let other = if other.is_none() { "the level".into() } else { format!("{other}") };
        format!("body {body} meets {other} with impulse {impulse}")
    }
}

impl Snapshot {
    /// All that the object touched in the last step of the bodies, if it or the other is a body. A
    /// collider that it touches on several sides comes once for each.
    ///
    /// The time that it takes grows with the number of contacts of awake bodies.
    pub fn contacts(&self, id: ObjectId) -> impl Iterator<Item = Contact> {
        let is_known = self.find(id).is_some();
        let is_wanted = move |contact: &&PersistentContact| is_known && contact.is_touching != 0;
        self.contacts.of(id).filter(is_wanted).map(move |contact| self.contact_of(contact, id))
    }

    pub(crate) fn contact_of(&self, contact: &PersistentContact, listener: ObjectId) -> Contact {
        let ContactKey { body, other, part } = contact.key;
        let is_with_character = part == ContactKey::CHARACTER;
        let (mut point, mut own_part, part) = (Vec3::ZERO, (part >> 32) as u32, part as u32);
        if let Some((placed, _)) = self.find(body).and_then(|entry| self.placed_body(entry)) {
            let middle = placed.centre + contact.warm_start.arm(&placed.shape);
            point = middle.metres();
            if is_with_character {
                own_part = placed.part_at(middle);
            }
        }
        let tag_in = |level: &Level, part: u32| Some(level.0.surfaces.get(part as usize)?.tag);
        let tag_of =
            |id: ObjectId, part: u32| tag_in(self.collider_of(self.find(id)?)?.parts(), part);
        let (collider, tag) = if other.is_none() {
            let level = &self.game.0.levels[self.level() as usize].level;
            (ColliderId::Level(part), tag_in(level, part))
        } else if is_with_character {
            let tag = self.character(other).map(|character| character.settings().surface.tag);
            (ColliderId::Character(other.raw()), tag)
        } else {
            (ColliderId::Moving(other.raw()), tag_of(other, part))
        };
        let (own_tag, tag) = (tag_of(body, own_part).unwrap_or(0), tag.unwrap_or(0));
        let (normal, speed, impulse) =
            (contact.warm_start.normal(), contact.speed, contact.impulse);
        let seen = Contact { other, collider, tag, own_tag, point, normal, speed, impulse };
        if listener == body {
            return seen;
        }
        let collider = ColliderId::Moving(body.raw());
        Contact { other: body, collider, tag: own_tag, own_tag: tag, normal: -normal, ..seen }
    }
}
