//! The built-in structs as version 1 stores them. The live ones may since have changed.

use alloc::{vec, vec::Vec};

use crate::math::{Fx, Pose, Quat, Rng, Vec3};
use crate::schema::{Data, Field, FieldType, ObjectId, PlayerId, Schema};

/// A schema whose fields lie end to end.
fn packed(name: &str, fields: Vec<(&str, FieldType)>) -> Schema {
    let mut size = 0;
    let fields = fields.into_iter().map(|(name, kind)| {
        size += kind.size();
        Field::new(name, size - kind.size(), kind)
    });
    let fields = fields.collect();
    Schema::from_checked_fields(name, size, fields)
}

macro_rules! frozen {
    ($($function:ident = $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        pub(crate) fn $function() -> Schema {
            packed(stringify!($name), vec![$((stringify!($field), <$type>::field_type())),*])
        }
    )*};
}

frozen! {
    globals = Globals {
        tick: u64, seed: u64, random: Rng, players: u64, bots: u64, spawns: u64, level: u32,
        next_level: u32, player_spawns: [u32; 64],
    }
    object = Object {
        pose: Pose, random: Rng, owner: PlayerId, spawns: u32, placement: u32, teleports: u8,
        is_new: u8, is_at_edge: u8, part_flags: u8,
    }
    character = Character {
        id: u64, position: Vec3, height: Fx, wanted_height: Fx, up: Vec3, ground_normal: Vec3,
        ground_id: u64, ground_tag: u64, foothold: Fx, carried: Vec3, settled_in: u64, radius: Fx,
        standing_height: Fx, crouch_height: Fx, prone_height: Fx, skin: Fx, step_height: Fx,
        slope_limit: Fx, snap_distance: Fx, mass: Fx, push_force: Fx, tag: u64, mask: u32,
        slope_cosine: u32, slope_tangent: u32, layer: u8, is_sphere: u8, rides_platforms: u8,
        ground: u8, ground_kind: u8, is_on_face: u8, flags: u8, was_crushed: u8, has_turned: u8,
        reserved: u8, reserved_pair: u16,
    }
    motor = Motor {
        walk: Vec3, momentum: Vec3, inherited: Vec3, impulse: Vec3, gravity_scale: Fx, air_time: Fx,
        buffered_time: Fx, speed: Fx, crouch_speed: Fx, prone_speed: Fx, ground_acceleration: Fx,
        ground_braking: Fx, air_acceleration: Fx, air_braking: Fx, gravity: Fx, max_fall_speed: Fx,
        slide_speed: Fx, jump_height: Fx, coyote_time: Fx, jump_buffer_time: Fx,
        ground_knockback_braking: Fx, air_knockback_braking: Fx, air_jumps: u8, air_jumps_used: u8,
        inherits_platform_velocity: u8, has_jumped: u8, reserved: u32,
    }
    body = Body {
        velocity: Vec3, angular_velocity: Vec3, acceleration: Vec3, angular_acceleration: Vec3,
        island: u64, crept: Vec3, crept_round: Vec3, size: Vec3, mass: Fx, inertia: Vec3,
        agility: Vec3, friction: Fx, restitution: Fx, drag: Fx, angular_drag: Fx, gravity_scale: Fx,
        gravity: Vec3, tag: u64, mask: u32, still_ticks: u32, shape: u8, layer: u8, locks: u8,
        can_sleep: u8, is_sleeping: u8, reserved: u8, reserved_pair: u16,
    }
    tether = Tether {
        objects: [ObjectId; 2], points: [Vec3; 2], min_length: Fx, max_length: Fx,
        last_points: [Vec3; 2], tension: Fx, impulses: [i32; 2], teleports: [u8; 2], is_tied: u16,
        reserved: u32,
    }
    trail = Trail { position: Vec3, rotation: Quat }
}

/// Every built-in part, in the order of a record. A part's label is its schema's name.
pub(crate) fn parts() -> [Schema; 6] {
    [object(), body(), character(), motor(), tether(), trail()]
}
