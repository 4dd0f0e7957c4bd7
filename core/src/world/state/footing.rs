//! How characters and bodies lie in the level. A save notes those that are not in the open, so that
//! a load can tell which of them an edit has buried.

use alloc::vec::Vec;

use super::objects::Entry;
use super::snapshot::Snapshot;
use crate::character::CharacterShape;
use crate::collision::Footing;
use crate::math::{Fx, Vec3};
use crate::schema::ObjectId;

impl Snapshot {
    /// That of the object's middle, if it were moved by `shift`. `None` unless it is a character or a
    /// body.
    pub(crate) fn footing(&self, entry: Entry, shift: Vec3) -> Option<Footing> {
        let (middle, mask) = match self.character_of(entry) {
            Some(character) => {
                let settings = character.settings();
                let is_capsule = settings.shape == CharacterShape::Capsule;
                let rise = if is_capsule { character.height() / 2 } else { Fx::ZERO };
                (character.position() + Vec3::UP * rise, settings.mask)
            }
            None => (self.centre_of_mass(entry.id)?, self.body_of(entry)?.0.mask()),
        };
        let level = &self.game.0.levels[self.level() as usize].level;
        Some(level.footing(middle + shift, mask, &self.colliders_off))
    }

    /// The characters and bodies whose footing is not clear.
    pub(super) fn adrift(&self) -> Vec<ObjectId> {
        let is_adrift = |&&entry: &&Entry| {
            self.footing(entry, Vec3::ZERO).is_some_and(|it| it != Footing::Clear)
        };
        self.objects.entries.iter().filter(is_adrift).map(|entry| entry.id).collect()
    }
}
