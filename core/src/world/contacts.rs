//! What bodies touch. The contacts are state, so they and their callbacks roll back.

use alloc::{format, string::String};
use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::tick::TickOutcome;
use super::{Callback, ObjectId, Sim, Snapshot};
use crate::body::Memory;
use crate::collision::{ColliderId, Level};
use crate::math::{Fx, Vec3};

/// A touch between a body and something else, as one of the two sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contact {
    /// The other object, or none for the level.
    pub other: ObjectId,
    /// The other's collider. A body's is [`ColliderId::Moving`].
    pub collider: ColliderId,
    /// That collider's tag.
    pub tag: u64,
    /// The middle of where they touch.
    pub point: Vec3,
    /// Of length one, out of the other toward this object.
    pub normal: Vec3,
    /// How fast they were closing along the normal when the tick began, in m/s.
    pub speed: Fx,
    /// How hard they pressed along the normal during the tick, in newton seconds.
    pub impulse: Fx,
}

/// Which two things a [`Bond`] is between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pair {
    /// Of two bodies, the older.
    pub(super) body: ObjectId,
    /// None for the level.
    pub(super) other: ObjectId,
    /// The index of a collider in the level or in the other's compound, or [`Self::CHARACTER`].
    pub(super) part: u64,
}

impl Pair {
    pub(super) const CHARACTER: u64 = u64::MAX;

    /// Where its bonds are in a sorted list.
    pub(super) fn find(self, bonds: &[Bond]) -> Range<usize> {
        let start = bonds.partition_point(|bond| bond.pair < self);
        start..start + bonds[start..].iter().take_while(|bond| bond.pair == self).count()
    }
}

/// One patch on which a body touches something, or nearly does. Any bytes are safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Bond {
    pub(super) pair: Pair,
    /// Orders the patches of one pair.
    pub(super) ordinal: u32,
    pub(super) is_touching: u16,
    /// Whether the next tick starts from its memory.
    pub(super) is_remembered: u16,
    pub(super) speed: Fx,
    pub(super) impulse: Fx,
    pub(super) memory: Memory,
}

impl Bond {
    pub(super) fn partner_of(&self, id: ObjectId) -> Option<ObjectId> {
        let Pair { body, other, .. } = self.pair;
        if body == id { Some(other) } else { (other == id).then_some(body) }
    }

    /// Adds another of the contacts that stand for one touch on a character.
    pub(super) fn include(&mut self, part: &Self) {
        self.is_touching |= part.is_touching;
        (self.speed, self.impulse) = (self.speed.max(part.speed), self.impulse + part.impulse);
        if part.is_remembered != 0 {
            (self.is_remembered, self.memory) = (1, part.memory);
        }
    }

    pub(super) fn describe(&self) -> String {
        let (Pair { body, other, .. }, impulse) = (self.pair, self.impulse);
        let other = if other.is_none() { "the level".into() } else { format!("{other}") };
        format!("body {body} meets {other} with impulse {impulse}")
    }
}

impl Snapshot {
    /// All that the object touched in the last step of the bodies, if it or the other is a body. A
    /// collider that it touches on several sides comes once for each.
    ///
    /// The time that it takes grows with the number of contacts in the world.
    pub fn contacts(&self, id: ObjectId) -> impl Iterator<Item = Contact> {
        let is_known = self.find(id).is_some();
        let is_wanted = move |bond: &&Bond| is_known && bond.is_touching != 0;
        let bonds = self.bonds.iter().filter(move |bond| bond.partner_of(id).is_some());
        bonds.filter(is_wanted).map(move |bond| self.contact_of(bond, id))
    }

    fn contact_of(&self, bond: &Bond, listener: ObjectId) -> Contact {
        let Pair { body, other, part } = bond.pair;
        let own = self.find(body).and_then(|entry| Some((entry, self.body_of(entry)?.1)));
        let point = own.map_or(Vec3::ZERO, |(entry, part)| {
            self.objects.head(entry).pose.position + bond.memory.arm(&part.form).metres()
        });
        let (normal, speed, impulse) = (bond.memory.normal(), bond.speed, bond.impulse);
        if listener != body {
            let (collider, tag) = (ColliderId::Moving(body.raw()), own.map(|it| it.1.surface.tag));
            let (tag, normal) = (tag.unwrap_or(0), -normal);
            return Contact { other: body, collider, tag, point, normal, speed, impulse };
        }
        let tag_in = |level: &Level| Some(level.0.surfaces.get(part as u32 as usize)?.tag);
        let (collider, tag) = if other.is_none() {
            let level = &self.game.0.levels[self.level() as usize].level;
            (ColliderId::Level(part as u32), tag_in(level))
        } else if part == Pair::CHARACTER {
            let tag = self.character(other).map(|character| character.settings().surface.tag);
            (ColliderId::Character(other.raw()), tag)
        } else {
            let collider = self.find(other).and_then(|it| self.kind(it).parts.collider.as_ref());
            (ColliderId::Moving(other.raw()), collider.and_then(|it| tag_in(it.parts())))
        };
        Contact { other, collider, tag: tag.unwrap_or(0), point, normal, speed, impulse }
    }
}

impl Sim<'_> {
    /// In a contact callback, its contact.
    pub fn contact(&self) -> Option<Contact> {
        self.scratch.physics.contact
    }

    /// Exits come first, as with triggers.
    pub(super) fn report_contacts(&mut self) -> TickOutcome {
        for callback in [Callback::ContactExit, Callback::ContactEnter] {
            for index in 0..self.scratch.physics.news.len() {
                let (bond, news) = self.scratch.physics.news[index];
                if news == callback {
                    self.tell_of_contact(bond, callback)?;
                }
            }
        }
        self.scratch.physics.contact = None;
        Ok(())
    }

    fn tell_of_contact(&mut self, mut bond: Bond, callback: Callback) -> TickOutcome {
        if callback == Callback::ContactExit {
            (bond.speed, bond.impulse) = (Fx::ZERO, Fx::ZERO);
        }
        self.state.running = None;
        // Both are worked out first, since either callback may move or delete either object.
        let told = [bond.pair.body, bond.pair.other].map(|listener| {
            let index = self.objects.index_of(listener)?;
            let entry = self.objects.entries[index];
            let listens =
                !self.kind(entry).slots.is_empty() && self.objects.head(entry).is_new == 0;
            listens.then(|| (index, self.contact_of(&bond, listener)))
        });
        for (index, contact) in told.into_iter().flatten() {
            self.scratch.physics.contact = Some(contact);
            self.call_object(index, callback)?;
        }
        Ok(())
    }
}
