//! What characters tried to do in this tick, which tells how they push the bodies that they meet.

use alloc::vec::Vec;

use super::change::Change;
use super::context::Sim;
use crate::character::{Character, Motor, MotorInput, MotorIntent};
use crate::collision::ColliderId;
use crate::math::units::{METRE, Point, length_of};
use crate::math::{Fx, Vec3};
use crate::schema::ObjectId;
use crate::world::state::Entry;

/// Keeps sums of velocities inside the bit budget of [`Point::along`].
const MAX_SPEED: i64 = 200 * METRE;

/// A character's moves in this tick. Velocities are in steps of 2^-24 m/s, and those that
/// [`MotorIntent`] also has mean the same.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CharacterIntent {
    pub(crate) id: ObjectId,
    /// The object that it stood on before the moves, if any.
    pub(crate) ground: ObjectId,
    pub(crate) walk: Point,
    pub(crate) free: Point,
    pub(crate) momentum: Point,
    pub(crate) lift: i64,
    /// The velocity of what it stood on, or in the air the velocity that it has inherited.
    pub(crate) drift: Point,
    /// The velocity of the moves as they were made.
    pub(crate) achieved: Point,
    /// Among the tick's intents, while they are sorted.
    place: u32,
}

fn limited(velocity: Point) -> Point {
    velocity.map(|each| each.clamp(-MAX_SPEED, MAX_SPEED))
}

fn velocity_of(vector: Vec3) -> Point {
    if vector == Vec3::ZERO { Point::ZERO } else { limited(Point::of(vector)) }
}

impl CharacterIntent {
    /// For a character that has made no move.
    pub(crate) fn standing(id: ObjectId, ground: ObjectId) -> Self {
        Self { id, ground, ..Self::default() }
    }

    fn new(character: &Character, id: ObjectId, motor: &MotorIntent, tick_rate: u32) -> Self {
        let ground = match character.ground_collider() {
            Some(ColliderId::Moving(id)) if character.is_grounded() => ObjectId::from_raw(id),
            _ => ObjectId::NONE,
        };
        let carried = character.carried();
        let drift =
            if carried == Vec3::ZERO { motor.inherited } else { carried * tick_rate as i32 };
        Self {
            id,
            ground,
            walk: velocity_of(motor.walk),
            free: velocity_of(motor.free),
            momentum: velocity_of(motor.momentum),
            lift: length_of(motor.lift).min(MAX_SPEED),
            drift: velocity_of(drift),
            achieved: Point::ZERO,
            place: 0,
        }
    }
}

impl Sim<'_> {
    /// Before a motor's step.
    #[inline(never)]
    pub(super) fn note_steering(&mut self, entry: Entry, motor: usize, input: &MotorInput) {
        let motor: &Motor = self.objects.part(entry, motor);
        if let Some(character) = self.character_of(entry) {
            let motor = motor.intent(character, input, self.game.delta);
            self.note_intent(CharacterIntent::new(
                character,
                entry.id,
                &motor,
                self.game.tick_rate,
            ));
        }
    }

    /// Before a move with no motor. Its sideways part counts as a walk, and the rest as a jump or a
    /// fall.
    #[inline(never)]
    pub(crate) fn note_move(&mut self, entry: Entry, displacement: Vec3) {
        if let Some(character) = self.character_of(entry) {
            let (up, velocity) = (character.up(), displacement / self.game.delta);
            let rise = velocity.dot(up);
            let free = up * if character.is_grounded() { rise.max(Fx::ZERO) } else { rise };
            let motor = MotorIntent { walk: velocity - up * rise, free, ..MotorIntent::default() };
            self.note_intent(CharacterIntent::new(
                character,
                entry.id,
                &motor,
                self.game.tick_rate,
            ));
        }
    }

    fn note_intent(&mut self, intent: CharacterIntent) {
        self.scratch.intents.0.push(intent);
        self.scratch.changes.push(Change::NotedIntent);
    }

    /// After either.
    #[inline(never)]
    pub(super) fn note_progress(&mut self, displacement: Vec3) {
        if let Some(intent) = self.scratch.intents.0.last_mut() {
            intent.achieved = velocity_of(displacement * self.game.tick_rate as i32);
        }
    }
}

/// The intents of this tick, in the order noted.
#[derive(Debug, Default)]
pub(crate) struct CharacterIntents(Vec<CharacterIntent>);

impl CharacterIntents {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn pop(&mut self) -> Option<CharacterIntent> {
        self.0.pop()
    }

    /// Leaves one intent for each character that has moved or tried to, in order of id.
    pub(crate) fn sum(&mut self) -> &[CharacterIntent] {
        let intents = &mut self.0;
        intents.retain(|it| [it.walk, it.free, it.achieved] != [Point::ZERO; 3]);
        if intents.is_sorted_by(|a, b| a.id < b.id) {
            return intents;
        }
        // Each intent's place keeps a character's first move first. A stable sort would allocate.
        for (place, intent) in intents.iter_mut().enumerate() {
            intent.place = place as u32;
        }
        intents.sort_unstable_by_key(|intent| (intent.id, intent.place));
        intents.dedup_by(|next, sum| {
            if next.id == sum.id {
                sum.walk = limited(sum.walk + next.walk);
                sum.free = limited(sum.free + next.free);
                sum.momentum = limited(sum.momentum + next.momentum);
                sum.achieved = limited(sum.achieved + next.achieved);
            }
            next.id == sum.id
        });
        intents
    }
}
