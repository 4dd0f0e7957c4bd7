//! What the world and the platforms may ask of a space about bodies that lag behind characters.

use super::Space;
use crate::collision::scene::{BodyLag, BodyPhase, CharacterProxy, Hit};
use crate::collision::shapes::Collider;
use crate::math::Pose;
use crate::math::units::{Point, Unit};

impl Space {
    /// [`set_collider`](Self::set_collider) for a body's collider. `mask` is the body's.
    pub(crate) fn set_body_collider(
        &mut self,
        id: u64,
        collider: &Collider,
        pose: Pose,
        mask: u32,
    ) {
        let mut collider = collider.clone();
        collider.body_mask = Some(mask);
        self.insert_collider(id, collider, pose);
    }

    pub(crate) const fn body_lag(&self) -> &BodyLag {
        &self.scene.body_lag
    }

    pub(crate) const fn body_lag_mut(&mut self) -> &mut BodyLag {
        &mut self.scene.body_lag
    }

    /// Runs `carry`, in which characters' surroundings move them. Bodies that have yet to move are
    /// in nobody's way meanwhile.
    pub(crate) fn with_bodies_hidden(&mut self, carry: impl FnOnce(&mut Self)) {
        let phase = self.scene.body_lag.phase;
        if phase == BodyPhase::Behind {
            self.scene.body_lag.phase = BodyPhase::Hidden;
        }
        carry(self);
        self.scene.body_lag.phase = phase;
    }

    /// For a character that its surroundings have taken `offset` further. It does nothing once the
    /// bodies have moved.
    #[inline]
    pub(crate) fn add_lead(&mut self, character: u64, offset: Point) {
        let lag = &mut self.scene.body_lag;
        if matches!(lag.phase, BodyPhase::Behind | BodyPhase::Hidden) && offset != Point::ZERO {
            let before = lag.lead_of(character);
            self.undo_log.note_lead(character, before);
            lag.set_lead(character, before + offset);
        }
    }

    /// For a character that has been put elsewhere, and so has left what carried it.
    pub(crate) fn drop_lead(&mut self, character: u64) {
        self.add_lead(character, -self.scene.body_lag.lead_of(character));
    }

    /// The first thing other than a body that a character would meet along `direction`, within
    /// `distance`, if it had no skin.
    pub(crate) fn cast_past_bodies(
        &self,
        character: (u64, &CharacterProxy),
        direction: Unit,
        distance: i64,
    ) -> Option<Hit> {
        self.scene.cast_past_bodies(character, direction, distance)
    }
}
