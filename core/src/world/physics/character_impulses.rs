//! Passes on to characters what the solver did to their point masses.

use alloc::vec::Vec;

use super::character_motion::with_motor;
use super::context::StepContext;
use crate::math::units::Point;
use crate::schema::ObjectId;
use crate::world::sim::MoveKind;
use crate::world::state::{Entry, sync_trigger};

/// `body` is the index of a solver body. Speeds are in steps of 2^-24 m/s.
#[derive(Clone, Copy, Debug)]
pub(super) enum CharacterImpulse {
    /// The character's point mass, which began with `velocity`, has a joint.
    Joint { entry: Entry, body: u32, velocity: Point },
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
        self.0.iter().find_map(|&impulse| match impulse {
            CharacterImpulse::Joint { entry, body, velocity } if entry.id == id => {
                Some((body, velocity))
            }
            _ => None,
        })
    }

    pub(super) fn apply(&self, step: &mut StepContext<'_>) {
        for &impulse in &self.0 {
            let (bodies, timing) = (&step.solver.bodies, step.timing);
            match impulse {
                CharacterImpulse::Joint { entry, body, velocity } => {
                    let body = &bodies[body as usize];
                    let change = timing.limited(body.velocity()) - velocity;
                    let shift = body.displacement().shift - timing.travel(velocity);
                    with_motor(step.state, entry, |motor| motor.absorb(change.metres()));
                    drag(step, entry, shift);
                }
            }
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
