//! Conveyors: moves the characters that stand on a collider with a surface velocity.

use super::{Crowd, MAX_STACK};
use crate::character::state::Character;
use crate::collision::{ColliderId, Owner, Space};
use crate::math::units::{Point, Unit};
use crate::math::{Fx, Quat, Vec3};

/// Carries every character that stands on a
/// [conveyor](crate::collision::Material::surface_velocity) through `delta` seconds.
///
/// Call it once a tick, before the characters move. A belt moves a character as a walk would: walls
/// stop it, and nothing is crushed. Every character must be [in sync](Character::sync) with the space.
pub fn advance_conveyors(space: &mut Space, crowd: &mut (impl Crowd + ?Sized), delta: Fx) {
    let mut queue = core::mem::take(space.carry_queue());
    space.move_trace().carried.clear();
    for id in space.character_ids() {
        if let Some(character) = crowd.character(id).filter(|it| it.is_conveyed != 0) {
            (character.carried, character.is_conveyed) = (Vec3::ZERO, 0);
        }
        queue.extend(belt_under(space, crowd, id).map(|(_, below)| (id, Some(below))));
    }
    // The bottom of a pile goes first, so that each character finds its ground where it arrives.
    queue.sort_unstable_by_key(|&(id, below)| (below, id));
    for (id, _) in queue.drain(..) {
        if let Some((velocity, _)) = belt_under(space, crowd, id)
            && let Some(character) = crowd.character(id)
        {
            space.with_bodies_hidden(|space| {
                character.convey(space, velocity * delta.max(Fx::ZERO))
            });
            crowd.moved(id, Quat::IDENTITY);
        }
    }
    *space.carry_queue() = queue;
}

/// The velocity along the ground of the belt under a character, or under the pile that it stands on,
/// and how many characters are between.
fn belt_under(
    space: &Space,
    crowd: &mut (impl Crowd + ?Sized),
    mut id: u64,
) -> Option<(Vec3, u64)> {
    for below in 0..MAX_STACK {
        let is_rider =
            |it: &&mut Character| it.id == id && it.is_grounded() && it.rides_platforms != 0;
        let character = crowd.character(id).filter(is_rider)?;
        match character.ground_collider()? {
            ColliderId::Character(next) => id = next,
            ground => {
                let ground = Owner { id: ground, tag: character.ground_tag };
                let velocity = space.surface_velocity_under(id, Unit::of(character.up)?, ground)?;
                let normal = character.ground_normal;
                return Some((velocity - normal * velocity.dot(normal), below.into()));
            }
        }
    }
    None
}

impl Character {
    /// The part of [`carried`](Self::carried) that a platform's carry must keep.
    pub(super) const fn conveyed(&self) -> Vec3 {
        if self.is_conveyed == 0 { Vec3::ZERO } else { self.carried }
    }

    /// Walks by the sideways part of `shift`. Following the ground gives the rest.
    fn convey(&mut self, space: &mut Space, shift: Vec3) {
        let (before, up, belt) = (self.position, self.up, self.ground_collider());
        let (rise, is_squeezed) = (up * shift.dot(up), !self.is_settled());
        self.with_mover(space, |mover, character| {
            let start = mover.centre;
            mover.move_by(character, Point::of(shift - rise));
            mover.keep_trace_as_carry(character.id, start);
        });
        // A step that the character was taken up would launch it, so the belt's own rise counts.
        let moved = self.position - before;
        self.carried += moved - up * moved.dot(up) + rise;
        self.is_conveyed = 1;
        self.take_lead(space, moved, is_squeezed.then_some(shift));
        // A belt that moves has yet to carry the character, which would not inherit that velocity.
        if let (Some(belt @ ColliderId::Moving(_)), None) = (belt, self.ground_collider()) {
            self.set_ground_collider(belt);
        }
    }
}
