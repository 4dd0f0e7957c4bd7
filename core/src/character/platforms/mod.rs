//! Moving platforms: advances the kinematic colliders, and every character that they carry or push.

mod conveyors;
mod platform_carry;

use alloc::vec::Vec;

pub use self::conveyors::advance_conveyors;
use super::dimensions::PENETRATION_TOLERANCE;
use super::report::CollisionFlags;
use super::state::Character;
use crate::character::controller::Clearance;
use crate::collision::{BodyPhase, CharacterFilter, ColliderId, ObstacleFilter, Space};
use crate::math::units::{METRE, Point};
use crate::math::{Fx, Quat, Vec3};

/// The tallest pile of characters that a platform carries.
const MAX_STACK: u32 = 16;
/// Bounds how long a push is passed on from one character to the next.
const PUSHES_PER_CHARACTER: usize = 32;

/// The characters in a space, wherever their owner keeps them.
#[doc(alias("CharacterStore"))]
pub trait Crowd {
    /// The character with this id. One that is `None` stays as it is.
    fn character(&mut self, id: u64) -> Option<&mut Character>;

    /// Told when a collider has moved or crushed a character, perhaps more than once. `turn` is how
    /// far its platform turned about its up direction: turn its facing by that.
    fn moved(&mut self, id: u64, turn: Quat) {
        let _ = (id, turn);
    }
}

/// Fastest when sorted by id.
impl Crowd for [Character] {
    fn character(&mut self, id: u64) -> Option<&mut Character> {
        let sorted = self.binary_search_by_key(&id, Character::id).ok();
        sorted.or_else(|| self.iter().position(|each| each.id == id)).map(|index| &mut self[index])
    }
}

/// Makes all the moves that [`Space::move_collider`] asked for, at once.
///
/// Riders are carried, and characters in the way are pushed and push each other. One that is left
/// with no room stays clear of the level and says [`CRUSHED`](CollisionFlags::CRUSHED).
/// Every character must be [in sync](Character::sync) with the space.
pub fn advance_colliders(space: &mut Space, crowd: &mut (impl Crowd + ?Sized)) {
    if !space.has_pending_moves() {
        return;
    }
    space.with_bodies_hidden(|space| carry_and_push(space, crowd));
    settle_moved(space, crowd);
}

/// [`advance_colliders`] for the moves of bodies, which also ends their lag behind the characters.
pub(crate) fn advance_bodies(space: &mut Space, crowd: &mut (impl Crowd + ?Sized)) {
    space.body_lag_mut().phase = BodyPhase::CatchingUp;
    carry_and_push(space, crowd);
    space.body_lag_mut().reset(BodyPhase::InStep);
    settle_moved(space, crowd);
}

/// Makes the pending moves, and leaves the characters that they disturbed in the carry queue.
fn carry_and_push(space: &mut Space, crowd: &mut (impl Crowd + ?Sized)) {
    let mut queue = core::mem::take(space.carry_queue());
    space.move_trace().carried.clear();
    space.begin_moves();
    find_affected(space, crowd, &mut queue);
    queue.retain(|&(id, carrier)| {
        let Some(character) = crowd.character(id).filter(|character| character.id == id) else {
            return false;
        };
        let stood_on_kinematic = matches!(character.ground_collider(), Some(ColliderId::Moving(_)));
        let (before, catch_up) = (character.position, space.body_lag().catch_up_of(id));
        let carrier = carrier.filter(|_| catch_up.is_none_or(|it| it.underfoot.is_none()));
        let is_squeezed = carrier.is_some() && !character.is_settled();
        let carry = character.carry(space, carrier, catch_up);
        let offset = character.position - before;
        character.take_lead(space, offset, is_squeezed.then(|| carry.carried.metres()));
        let turn =
            carrier.map_or(Quat::IDENTITY, |carrier| turn_about(space, carrier, character.up));
        crowd.moved(id, turn);
        carry.was_pushed || stood_on_kinematic || carrier.is_some() || offset != Vec3::ZERO
    });
    space.finish_moves();
    if space.body_lag().phase == BodyPhase::CatchingUp {
        space.body_lag_mut().phase = BodyPhase::InStep;
        for &(id, _) in &queue {
            let underfoot = space.body_lag().catch_up_of(id).and_then(|it| it.underfoot);
            if let Some(character) = underfoot.and_then(|_| crowd.character(id)) {
                character.ride_over(space);
            }
        }
    }
    pass_pushes_on(space, crowd, &mut queue);
    *space.carry_queue() = queue;
}

/// Depenetrates the characters in the carry queue, now that everything has moved.
fn settle_moved(space: &mut Space, crowd: &mut (impl Crowd + ?Sized)) {
    let mut queue = core::mem::take(space.carry_queue());
    for (id, _) in queue.drain(..) {
        if let Some(character) = crowd.character(id) {
            character.settle(space);
            character.set_crushed(
                character.was_crushed != 0 || character.flags().contains(CollisionFlags::CRUSHED),
            );
            crowd.moved(id, Quat::IDENTITY);
        }
    }
    *space.carry_queue() = queue;
}

/// Fills `queue` with the characters that the moves could reach, by id, each with its carrier.
fn find_affected(
    space: &Space,
    crowd: &mut (impl Crowd + ?Sized),
    queue: &mut Vec<(u64, Option<u64>)>,
) {
    let (broad_phase, margin) = (space.broad_phase(), METRE / 64);
    for &id in space.moving_colliders() {
        if broad_phase.kinematic(id).is_some_and(|kinematic| kinematic.blocks(u32::MAX))
            && let Some(aabb) = broad_phase.collider_aabb(id)
        {
            let region = aabb.grown(Point::splat(margin));
            broad_phase.characters_in(&region, u32::MAX, |id, _| queue.push((id, None)));
        }
    }
    queue.extend(space.body_lag().catch_ups().iter().map(|&(id, _)| (id, None)));
    queue.sort_unstable();
    queue.dedup();
    // A character on a rider's head may be outside every collider's AABB, so stacks are followed
    // upward.
    let (reached, mut next) = (queue.len(), 0);
    while let Some(&(id, _)) = queue.get(next) {
        let carrier = carrier_of(space, crowd, id);
        queue[next].1 = carrier;
        next += 1;
        let Some(rider) = broad_phase.character(id).filter(|_| carrier.is_some()) else { continue };
        broad_phase.characters_in(&rider.aabb(margin), rider.mask, |other, _| {
            let stands_on_it =
                |each: &mut Character| each.ground_collider() == Some(ColliderId::Character(id));
            if other != id
                && crowd.character(other).is_some_and(stands_on_it)
                && queue[..reached].binary_search_by_key(&other, |each| each.0).is_err()
                && queue[reached..].iter().all(|each| each.0 != other)
            {
                queue.push((other, None));
            }
        });
    }
    queue.sort_unstable();
}

/// The moving collider under a character, or under the pile that it stands on.
fn carrier_of(space: &Space, crowd: &mut (impl Crowd + ?Sized), mut id: u64) -> Option<u64> {
    for _ in 0..MAX_STACK {
        let character = crowd.character(id).filter(|each| each.rides_platforms != 0)?;
        match character.ridden_collider()? {
            ColliderId::Character(below) => id = below,
            ColliderId::Moving(id) => {
                let kinematic = space.broad_phase().kinematic(id)?;
                return (kinematic.next.is_some() && kinematic.blocks(character.mask))
                    .then_some(id);
            }
            ColliderId::Level(_) | ColliderId::Hitbox(_) => return None,
        }
    }
    None
}

/// The part of a collider's pending turn that is about `up`.
fn turn_about(space: &Space, collider: u64, up: Vec3) -> Quat {
    let ends = space
        .broad_phase()
        .kinematic(collider)
        .and_then(|kinematic| Some((kinematic.now.pose.rotation, kinematic.next?.pose.rotation)));
    let Some((from, to)) = ends.filter(|(from, to)| from != to) else { return Quat::IDENTITY };
    let turn = to.normalize() * from.normalize().inverse();
    let about_up = up * Vec3::new(turn.x, turn.y, turn.z).dot(up);
    if about_up == Vec3::ZERO && turn.w == Fx::ZERO {
        return Quat::IDENTITY;
    }
    Quat::new(about_up.x, about_up.y, about_up.z, turn.w).normalize()
}

/// Has each character in `queue` push away those that it was moved into, and queues them too.
fn pass_pushes_on(
    space: &mut Space,
    crowd: &mut (impl Crowd + ?Sized),
    queue: &mut Vec<(u64, Option<u64>)>,
) {
    let most = queue.len() * PUSHES_PER_CHARACTER;
    let mut next = 0;
    while let Some(&(pusher, pushed_by)) = queue.get(next).filter(|_| queue.len() < most) {
        let is_first = next * PUSHES_PER_CHARACTER < most;
        next += 1;
        let (broad_phase, first_new) = (space.broad_phase(), queue.len());
        let Some(proxy) = broad_phase.character(pusher) else { continue };
        broad_phase.characters_in(&proxy.aabb(0), proxy.mask, |id, other| {
            let is_inside =
                || other.gap_to(proxy) < proxy.skin.max(other.skin) - 2 * PENETRATION_TOLERANCE;
            if id != pusher
                && (is_first || pushed_by != Some(id))
                && proxy.collides_with(other)
                && !space.ignores(pusher, id)
                && is_inside()
            {
                queue.push((id, Some(pusher)));
            }
        });
        queue[first_new..].sort_unstable();
        for &(id, _) in &queue[first_new..] {
            if let Some(character) = crowd.character(id) {
                let before = character.position;
                character.yield_to(space, pusher);
                space.add_lead(id, Point::of(character.position - before));
            }
        }
    }
    queue.sort_unstable();
    queue.dedup_by_key(|each| each.0);
}

impl Character {
    /// After its surroundings have moved the character by `offset`. A rider with a load on its head
    /// wins its skin back while bodies are hidden. As a lead, that would toss the load or let it sink,
    /// so such a rider gives its `ride`, and leads by the height of that.
    fn take_lead(&self, space: &mut Space, offset: Vec3, ride: Option<Vec3>) {
        let lead = ride.map_or(offset, |ride| offset + self.up * (ride - offset).dot(self.up));
        space.add_lead(self.id, Point::of(lead));
    }

    /// Goes straight up or down onto ground that has moved under the foot, if it can. Depenetration
    /// would let a rolling pebble shove the character aside.
    fn ride_over(&mut self, space: &mut Space) {
        self.with_mover(space, |mover, character| {
            let before = (mover.centre, mover.support);
            mover.find_ground();
            if !character.is_grounded()
                || mover.centre.with_y(0) != before.0.with_y(0)
                || mover.support.is_none()
            {
                (mover.centre, mover.support) = before;
            }
        });
    }

    /// Depenetrates from `pusher` alone, ignoring other characters, if the colliders leave room.
    fn yield_to(&mut self, space: &mut Space, pusher: u64) {
        self.with_mover(space, |mover, _| {
            let before = (mover.centre, mover.support);
            mover.query.set_filter(ObstacleFilter {
                characters: CharacterFilter::Only(pusher),
                ..ObstacleFilter::ALL
            });
            if mover.depenetrate() != Clearance::Clear {
                (mover.centre, mover.support) = before;
            }
        });
    }
}
