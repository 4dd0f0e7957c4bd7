//! Passes on to characters what the solver did to their point masses.

use alloc::vec::Vec;

use super::context::StepContext;
use crate::character::Motor;
use crate::math::units::{Point, Unit, metres_of};
use crate::schema::ObjectId;
use crate::world::sim::MoveKind;
use crate::world::state::{Entry, Snapshot, sync_trigger};

/// `body` is the index of a solver body. Speeds are in steps of 2^-24 m/s.
#[derive(Clone, Copy, Debug)]
pub(super) enum CharacterImpulse {
    /// The character's point mass, which began with `velocity`, has a contact.
    Contact { entry: Entry, body: u32, velocity: Point },
    /// The same for a joint, which must also move the character.
    Joint { entry: Entry, body: u32, velocity: Point },
    /// The character walks into `body` along `direction`, on ground that has the speed `base`.
    Push { entry: Entry, body: u32, direction: Unit, base: i64, wanted: i64 },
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
                CharacterImpulse::Contact { entry, body, velocity } => {
                    let change = timing.limited(bodies[body as usize].velocity()) - velocity;
                    with_motor(step.state, entry, |motor| motor.absorb(change.metres()));
                }
                CharacterImpulse::Joint { entry, body, velocity } => {
                    let body = &bodies[body as usize];
                    let change = timing.limited(body.velocity()) - velocity;
                    let shift = body.displacement().shift - timing.travel(velocity);
                    with_motor(step.state, entry, |motor| motor.absorb(change.metres()));
                    drag(step, entry, shift);
                }
                CharacterImpulse::Push { entry, body, direction, base, wanted } => {
                    let speed = (bodies[body as usize].speed_along(direction) - base).min(wanted);
                    with_motor(step.state, entry, |motor| {
                        motor.keep_up(direction.vector(), metres_of(speed));
                    });
                }
            }
        }
    }
}

fn with_motor(state: &mut Snapshot, entry: Entry, change: impl FnOnce(&mut Motor)) {
    if let Some(offset) = state.prefab_type(entry).parts.motor {
        change(state.objects.part_mut(entry, offset));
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
