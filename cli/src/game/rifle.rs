//! A hitscan weapon. Its shots land where the player aimed, whatever their ping.

use lockstride::body::ForceMode;
use lockstride::collision::ColliderId;
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::{Behaviour, Hitbox, ObjectId, Outcome, Sim};

use super::events::{KnockedOut, Shot};
use super::inventory::{Inventory, Item};
use super::player::{Controls, HEIGHT, RADIUS};
use super::range::Stand;
use super::rules::{Score, respawn};

/// The tag of a player's head.
pub const HEAD: u64 = 1;
/// The tag of the rest of a player.
pub const BODY: u64 = 2;
const HEAD_RADIUS: Fx = Fx::from_ratio(15, 100);

lockstride::schema! {
    pub(super) struct Rifle {
        range: Fx,
        reload_ticks: u16,
        /// What a body shot adds to its target's speed.
        knockback: Fx,
        /// What it gives a body, in newton seconds.
        impulse: Fx,
    }

    pub(super) struct RifleState { ticks_until_loaded: u16 }
}

pub(super) fn rifle() -> Rifle {
    Rifle {
        range: Fx::from_int(100),
        reload_ticks: 6,
        knockback: Fx::from_int(3),
        impulse: Fx::from_int(40),
    }
}

/// A standing player's head and body. They sink with a crouch.
pub(super) fn hitboxes() -> [Hitbox; 2] {
    let shoulders = HEIGHT - HEAD_RADIUS * 2;
    [
        Hitbox::sphere(HEAD, eye(Vec3::ZERO, HEIGHT), HEAD_RADIUS),
        Hitbox::capsule(BODY, Pose::at(Vec3::UP * (shoulders / 2)), RADIUS, shoulders),
    ]
}

/// Where the shots of a player of this height start: the middle of the head.
pub fn eye(feet: Vec3, height: Fx) -> Vec3 {
    feet + Vec3::UP * (height - HEAD_RADIUS)
}

impl Behaviour for Rifle {
    type State = RifleState;
    type Input = Controls;

    fn simulate(&self, controls: &Controls, state: &mut RifleState, sim: &mut Sim) -> Outcome {
        state.ticks_until_loaded = state.ticks_until_loaded.saturating_sub(1);
        if !controls.shoot.is_pressed() || state.ticks_until_loaded > 0 {
            return Ok(());
        }
        state.ticks_until_loaded = self.reload_ticks;

        // The world as this player saw it when they pressed the button, their own eye included.
        let (me, others, aim) = (sim.id(), sim.others(), controls.aim());
        let seen = sim.rewind(sim.owner(me));
        let Some((pose, height)) = seen.pose(me).zip(seen.height(me)) else { return Ok(()) };
        let from = eye(pose.position, height);
        let hit = seen.cast_ray(from, aim, self.range, others);

        let object = hit.and_then(|hit| sim.object_of(hit.collider)).unwrap_or(ObjectId::NONE);
        let part = hit.filter(|hit| matches!(hit.collider, ColliderId::Hitbox(_))).map(|it| it.tag);
        let to = hit.map_or(from + aim * self.range, |hit| hit.point);
        let (target, is_head_shot) = (sim.owner(object), part == Some(HEAD));
        sim.raise(&Shot { from, to, aim, target, is_head_shot })?;
        if part.is_some() {
            self.strike(object, is_head_shot, aim, sim)?;
        } else if sim.body(object).is_some() {
            sim.add_force_at(object, aim * self.impulse, to, ForceMode::Impulse)?;
        }
        Ok(())
    }
}

impl Rifle {
    fn strike(&self, target: ObjectId, is_head_shot: bool, aim: Vec3, sim: &mut Sim) -> Outcome {
        let me = sim.id();
        sim.update::<Score>(me, |score| {
            score.hits = score.hits.saturating_add(1);
            score.head_shots = score.head_shots.saturating_add(is_head_shot.into());
        })?;
        // On the shooting range, a hit only scores.
        if sim.all::<Stand>().next().is_some() {
            return Ok(());
        }
        if !is_head_shot {
            return sim.update_motor(target, |motor| motor.add_impulse(aim * self.knockback));
        }
        let mut is_shielded = false;
        sim.update::<Inventory>(target, |it| is_shielded = it.take(Item::Shield, 1))?;
        if !is_shielded {
            sim.raise(&KnockedOut { shooter: sim.owner(me), target: sim.owner(target) })?;
            respawn(target, sim)?;
        }
        Ok(())
    }
}
