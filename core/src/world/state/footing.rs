//! How characters and bodies lie in the level. A save notes those that are not in the open, so that
//! a load can tell which of them an edit has buried.

use alloc::vec::Vec;

use super::objects::Entry;
use super::snapshot::Snapshot;
use crate::character::CharacterShape;
use crate::collision::Footing;
use crate::math::Vec3;
use crate::schema::ObjectId;

impl Snapshot {
    /// That of the object's middle, if it were moved by `shift`. `None` unless it is a character or a
    /// body.
    pub(crate) fn footing(&self, entry: Entry, shift: Vec3) -> Option<Footing> {
        let (rise, mask) = match self.character_of(entry) {
            Some(character) => {
                let settings = character.settings();
                let is_capsule = settings.shape == CharacterShape::Capsule;
                (
                    if is_capsule { Vec3::UP * character.height() / 2 } else { Vec3::ZERO },
                    settings.mask,
                )
            }
            None => (Vec3::ZERO, self.body_of(entry)?.0.mask()),
        };
        let middle = self.objects.header(entry).pose.position + rise + shift;
        Some(self.game.0.levels[self.level() as usize].level.footing(
            middle,
            mask,
            &self.colliders_off,
        ))
    }

    /// The characters and bodies whose footing is not clear.
    pub(super) fn adrift(&self) -> Vec<ObjectId> {
        let is_adrift = |&&entry: &&Entry| {
            self.footing(entry, Vec3::ZERO).is_some_and(|it| it != Footing::Clear)
        };
        self.objects.entries.iter().filter(is_adrift).map(|entry| entry.id).collect()
    }
}
