//! Passes on to characters what joints did to their point masses.

use alloc::vec::Vec;

use super::character_motion::with_motor;
use super::context::StepContext;
use crate::math::units::Point;
use crate::schema::ObjectId;
use crate::world::sim::MoveKind;
use crate::world::state::{Entry, sync_trigger};

/// The point mass of a character that has a joint.
#[derive(Clone, Copy, Debug)]
pub(super) struct CharacterImpulse {
    pub(super) entry: Entry,
    /// The index of its solver body.
    pub(super) body: u32,
    /// What it began with, in steps of 2^-24 m/s.
    pub(super) velocity: Point,
}

#[derive(Default)]
pub(super) struct CharacterImpulses(Vec<CharacterImpulse>);

impl CharacterImpulses {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn push(&mut self, impulse: CharacterImpulse) {
        self.0.push(impulse);
    }

    /// The point mass that a character's joints share, and its starting velocity.
    pub(super) fn joint_body_of(&self, id: ObjectId) -> Option<(u32, Point)> {
        self.0.iter().find(|it| it.entry.id == id).map(|it| (it.body, it.velocity))
    }

    pub(super) fn apply(&self, step: &mut StepContext<'_>) {
        for &CharacterImpulse { entry, body, velocity } in &self.0 {
            let (body, timing) = (&step.solver.bodies[body as usize], step.timing);
            let change = timing.limited(body.velocity()) - velocity;
            let shift = body.displacement().shift - timing.travel(velocity);
            with_motor(step.state, entry, |motor| motor.absorb(change.metres()));
            drag(step, entry, shift);
        }
    }
}

fn drag(step: &mut StepContext<'_>, entry: Entry, shift: Point) {
    let from = step.state.objects.header(entry).pose;
    // A slack joint leaves a trace of rounding, which is no reason to move.
    if let Some(character) = step.state.character_mut(entry).filter(|_| !shift.is_within(2)) {
        character.move_by(step.space, shift.metres());
        step.state.follow_character(entry);
        sync_trigger(step.state, entry, step.space);
        if step.game.has_triggers {
            let ends = [&from, &step.state.objects.header(entry).pose];
            step.paths.add_move(entry.id, MoveKind::Carried, ends, step.space.move_trace());
        }
    }
}
