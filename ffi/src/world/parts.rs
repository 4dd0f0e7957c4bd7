//! Characters and colliders in a world
//!
//! Built-in parts change only through functions. The common changes have one here. For any other,
//! read a copy, change it with the functions of the earlier chapters, and set it:
//!
//! ```c
//! LksMotor motor;
//! lks_read_motor(lks_sim_reader(sim), self, &motor, NULL);
//! lks_motor_set_gravity_scale(&motor, 0, NULL);
//! lks_sim_set_motor(sim, self, &motor, NULL);
//! ```

use std::ptr;

use lockstride::world::ObjectId;

use crate::boundary::calling::LksBool;
use crate::boundary::context::{guard_sim, with_sim};
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Failure, Opaque, Out};
use crate::character::controller::{
    LksCharacter, LksCharacterInfo, LksMoved, LksStance, read_stance, write_moved,
};
use crate::character::motor::{LksMotor, LksMotorInput, read_input};
use crate::collision::space::{LksSpace, SpaceOwner};
use crate::math::fx::{LksFx, fx};
use crate::math::vec3::LksVec3;
use crate::world::ids::LksObjectId;
use crate::world::reader::{LksReader, guard_read, missing_part};
use crate::world::sim::LksSim;

/// Gives the position, ground, stance and flags of an object's character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_character_info(
    reader: *const LksReader,
    object: LksObjectId,
    info: *mut LksCharacterInfo,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let id = ObjectId::from_raw(object);
        Out::new(info, "info")?
            .set((&state.character(id).ok_or_else(|| missing_part(state, id, "character"))?).into())
    })
}

/// Copies an object's character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_character(
    reader: *const LksReader,
    object: LksObjectId,
    character: *mut LksCharacter,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let id = ObjectId::from_raw(object);
        let found = state.character(id).ok_or_else(|| missing_part(state, id, "character"))?;
        Out::new(character, "character")?.set(LksCharacter::wrap(&found))
    })
}

/// Copies an object's motor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_motor(
    reader: *const LksReader,
    object: LksObjectId,
    motor: *mut LksMotor,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let id = ObjectId::from_raw(object);
        let found = state.motor(id).ok_or_else(|| missing_part(state, id, "motor"))?;
        Out::new(motor, "motor")?.set(LksMotor::wrap(&found))
    })
}

/// Gives what the surface velocity of an object's collider is multiplied by: one at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_surface_velocity_scale(
    reader: *const LksReader,
    object: LksObjectId,
    scale: *mut LksFx,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let id = ObjectId::from_raw(object);
        let missing = || missing_part(state, id, "collider with a surface velocity");
        Out::new(scale, "scale")?.set(state.surface_velocity_scale(id).ok_or_else(missing)?.raw())
    })
}

/// Gives whether the active level has a collider with this index that is switched on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_level_collider_enabled(
    reader: *const LksReader,
    index: u32,
    is_enabled: *mut LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        Out::new(is_enabled, "is_enabled")?.set(state.is_level_collider_enabled(index).into())
    })
}

/// The world's space, for queries only. Colliders that were moved in this tick get there first.
/// It is the same pointer in every callback.
#[unsafe(no_mangle)]
pub extern "C" fn lks_sim_space(sim: *mut LksSim) -> *const LksSpace {
    static SPACE: LksSpace = LksSpace(SpaceOwner::RunningCallback);
    with_sim(sim, |_| Ok(&raw const SPACE)).unwrap_or(ptr::null())
}

/// As `lks_character_move`, for an object's character. `moved` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_move_character(
    sim: *mut LksSim,
    object: LksObjectId,
    displacement: LksVec3,
    moved: *mut LksMoved,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        write_moved(sim.move_character(ObjectId::from_raw(object), displacement.core())?, moved)
    })
}

/// Has an object's motor move its character through this tick. `moved` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_step_motor(
    sim: *mut LksSim,
    object: LksObjectId,
    input: *const LksMotorInput,
    moved: *mut LksMoved,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        write_moved(sim.step_motor(ObjectId::from_raw(object), &read_input(input)?)?, moved)
    })
}

/// As `lks_character_set_stance`, for an object's character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_stance(
    sim: *mut LksSim,
    object: LksObjectId,
    stance: LksStance,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let stance = read_stance(stance)?;
        Ok(sim.update_character(ObjectId::from_raw(object), |it| it.set_stance(stance))?)
    })
}

/// As `lks_motor_add_impulse`, for an object's motor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_add_motor_impulse(
    sim: *mut LksSim,
    object: LksObjectId,
    velocity: LksVec3,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.update_motor(ObjectId::from_raw(object), |it| it.add_impulse(velocity.core()))?)
    })
}

/// Replaces an object's character with a copy of it that you have changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_character(
    sim: *mut LksSim,
    object: LksObjectId,
    character: *const LksCharacter,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let changed = LksCharacter::load(character, "character")?;
        if changed.id() != object {
            return Err(Failure::invalid("`character` is a copy of another object's"));
        }
        Ok(sim.update_character(ObjectId::from_raw(object), |it| *it = changed)?)
    })
}

/// Replaces an object's motor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_motor(
    sim: *mut LksSim,
    object: LksObjectId,
    motor: *const LksMotor,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let changed = LksMotor::load(motor, "motor")?;
        Ok(sim.update_motor(ObjectId::from_raw(object), |it| *it = changed)?)
    })
}

/// Switches an object's collider on or off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_collider_enabled(
    sim: *mut LksSim,
    object: LksObjectId,
    is_enabled: LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.set_collider_enabled(ObjectId::from_raw(object), is_enabled != 0)?)
    })
}

/// Multiplies the surface velocity of an object's collider from now on, by up to 10 either way. Zero
/// stops the belt and -1 reverses it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_surface_velocity_scale(
    sim: *mut LksSim,
    object: LksObjectId,
    scale: LksFx,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.set_surface_velocity_scale(ObjectId::from_raw(object), fx(scale))?)
    })
}

/// Switches an object's trigger on or off. Characters inside it exit and enter accordingly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_trigger_enabled(
    sim: *mut LksSim,
    object: LksObjectId,
    is_enabled: LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.set_trigger_enabled(ObjectId::from_raw(object), is_enabled != 0)?)
    })
}

/// Switches one of the active level's colliders on or off, until the next level is loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_level_collider_enabled(
    sim: *mut LksSim,
    index: u32,
    is_enabled: LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| Ok(sim.set_level_collider_enabled(index, is_enabled != 0)?))
}
