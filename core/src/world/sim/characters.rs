//! Moving characters and stepping motors.

use alloc::vec::Vec;

use bytemuck::Pod;

use super::context::Sim;
use crate::character::{
    Character, Crowd, Motor, MotorInput, Moved, advance_bodies, advance_colliders,
};
use crate::collision::{BodyPhase, Hit, Space};
use crate::math::{Pose, Quat, Vec3};
use crate::schema::ObjectId;
use crate::world::game::{ObjectHeader, Parts, SimError};
use crate::world::state::{Entry, Snapshot, sync_object, sync_trigger};

impl Sim<'_> {
    /// Moves an object's character as far as there is room, with no gravity. See
    /// [`Character::move_by`].
    pub fn move_character(
        &mut self,
        id: ObjectId,
        displacement: Vec3,
    ) -> Result<Moved<'_>, SimError> {
        let entry = self.entry(id)?;
        self.flush_collider_moves();
        if self.game.has_physics {
            self.note_move(entry, displacement);
        }
        let character = self.state.character_mut(entry).ok_or(SimError::Lacks(id, "character"))?;
        let moved = keep_hits(character.move_by(self.space, displacement), &mut self.scratch.hits);
        let position = character.position();
        self.state.objects.header_mut(entry).end_move(position, moved.flags);
        let parts = &self.game.prefabs[usize::from(entry.prefab)].parts;
        Ok(self.finish_move(entry, parts, moved))
    }

    /// Has an object's motor move its character through this tick. See [`Motor::step`].
    #[inline(always)]
    pub fn step_motor(&mut self, id: ObjectId, input: &MotorInput) -> Result<Moved<'_>, SimError> {
        let entry = self.entry(id)?;
        let parts = &self.game.prefabs[usize::from(entry.prefab)].parts;
        let (Some(character), Some(motor)) = (parts.character, parts.motor) else {
            return Err(SimError::Lacks(id, "motor"));
        };
        self.flush_collider_moves();
        if self.game.has_physics {
            self.note_steering(entry, motor, input);
        }
        let bytes = self.state.objects.bytes_mut(entry, &(0..motor + size_of::<Motor>()));
        let (header, rest) = bytes.split_at_mut(character);
        let (character, rest) = rest.split_at_mut(motor - character);
        let (header, character, motor): (&mut ObjectHeader, &mut Character, &mut Motor) =
            (leading(header), leading(character), leading(rest));
        let moved = motor.step(character, self.space, input, self.game.delta);
        let moved = keep_hits(moved, &mut self.scratch.hits);
        header.end_move(character.position(), moved.flags);
        Ok(self.finish_move(entry, parts, moved))
    }

    #[inline(always)]
    fn finish_move(&mut self, entry: Entry, parts: &Parts, moved: Moved<'static>) -> Moved<'_> {
        if parts.trigger.is_some() {
            sync_trigger(self.state, entry, self.space);
        }
        self.call.has_moved = true;
        if self.game.has_triggers {
            self.track_move(entry, moved.displacement);
        }
        if self.game.has_physics {
            self.note_progress(moved.displacement);
        }
        Moved { hits: &self.scratch.hits, ..moved }
    }

    /// The hits of this callback's last move. The iterator does not borrow `sim`, so a loop over it
    /// can act on what was hit.
    pub fn hits(&self) -> impl Iterator<Item = Hit> + use<> {
        let hits = if self.call.has_moved { self.scratch.hits.as_slice() } else { &[] };
        let copies: [_; Moved::MAX_HITS] = core::array::from_fn(|index| hits.get(index).copied());
        copies.into_iter().flatten()
    }

    /// Changes an object's character through its functions: stance, height, up direction, settings
    /// or leaving the ground. Returns what `change` does.
    #[inline]
    pub fn update_character<R>(
        &mut self,
        id: ObjectId,
        change: impl FnOnce(&mut Character) -> R,
    ) -> Result<R, SimError> {
        let entry = self.entry(id)?;
        self.flush_collider_moves();
        let character = self.state.character_mut(entry).ok_or(SimError::Lacks(id, "character"))?;
        let before = *character;
        let result = change(character);
        if *character != before {
            *character = character.with_id(id.raw());
            if (character.position(), character.settings())
                != (before.position(), before.settings())
            {
                self.follow_warped_character(entry);
                self.mark_for_depenetration(entry);
            }
            sync_object(self.state, entry, self.space);
        }
        Ok(result)
    }

    /// Changes an object's motor through its functions: impulses, velocity, gravity scale or
    /// settings. Returns what `change` does.
    #[inline]
    pub fn update_motor<R>(
        &mut self,
        id: ObjectId,
        change: impl FnOnce(&mut Motor) -> R,
    ) -> Result<R, SimError> {
        let entry = self.entry(id)?;
        let offset = self.prefab_type(entry).parts.motor.ok_or(SimError::Lacks(id, "motor"))?;
        Ok(change(self.state.objects.part_mut(entry, offset)))
    }

    /// Makes the colliders' pending moves, which carry and push characters.
    #[inline]
    pub(crate) fn flush_collider_moves(&mut self) {
        if self.space.has_pending_moves() {
            self.advance_colliders();
        }
    }

    /// After the physics step: makes the bodies' moves, which carry and push characters.
    pub(crate) fn flush_body_moves(&mut self) {
        if self.space.has_pending_moves() || !self.space.body_lag().catch_ups().is_empty() {
            self.carry_characters(|space, crowd| advance_bodies(space, crowd));
        } else {
            self.space.body_lag_mut().reset(BodyPhase::InStep);
        }
    }

    fn advance_colliders(&mut self) {
        self.carry_characters(|space, crowd| advance_colliders(space, crowd));
    }

    /// Has `carry` move characters, and brings their objects and triggers along.
    pub(super) fn carry_characters(
        &mut self,
        carry: impl FnOnce(&mut Space, &mut CharacterStore<'_>),
    ) {
        let (with_triggers, tracked) =
            (&mut self.scratch.riders_with_triggers, &mut self.scratch.riders);
        carry(self.space, &mut CharacterStore { state: self.state, with_triggers, tracked });
        if self.game.has_triggers {
            self.track_riders();
        }
        for entry in self.scratch.riders_with_triggers.drain(..) {
            sync_trigger(self.state, entry, self.space);
        }
    }
}

/// The part of a record that `bytes` start with.
#[inline(always)]
fn leading<T: Pod>(bytes: &mut [u8]) -> &mut T {
    bytemuck::from_bytes_mut(&mut bytes[..size_of::<T>()])
}

/// Copies the hits out of the space, which frees it to be changed.
#[inline]
fn keep_hits(moved: Moved<'_>, hits: &mut Vec<Hit>) -> Moved<'static> {
    hits.clear();
    if !moved.hits.is_empty() {
        hits.extend_from_slice(moved.hits);
    }
    Moved { hits: &[], displacement: moved.displacement, flags: moved.flags }
}

pub(super) struct CharacterStore<'a> {
    state: &'a mut Snapshot,
    /// Those that have moved and have a trigger, which must follow once the space is free.
    with_triggers: &'a mut Vec<Entry>,
    /// In a game with triggers, all that have moved, and from where.
    tracked: &'a mut Vec<(ObjectId, Pose)>,
}

impl Crowd for CharacterStore<'_> {
    fn character(&mut self, id: u64) -> Option<&mut Character> {
        self.state.character_mut(self.state.find_live(ObjectId::from_raw(id))?)
    }

    fn moved(&mut self, id: u64, turn: Quat) {
        let Some(entry) = self.state.find_live(ObjectId::from_raw(id)) else { return };
        let before = self.state.objects.header(entry).pose;
        self.state.follow_character(entry);
        if turn != Quat::IDENTITY {
            let facing = &mut self.state.objects.header_mut(entry).pose.rotation;
            *facing = (turn * *facing).normalize();
        }
        if self.state.game.0.has_triggers && self.state.objects.header(entry).pose != before {
            self.tracked.push((entry.id, before));
        }
        if self.state.prefab_type(entry).parts.trigger.is_some() {
            self.with_triggers.push(entry);
        }
    }
}
