//! The simulation context
//!
//! Each simulation callback gets an `LksSim`, through which it sees and changes the world. It lasts
//! until the callback returns, as do all pointers that it gives, even across a create or a delete.
//! At any other time, in a later callback too, it answers `LKS_WRONG_PHASE`, or 0 or NULL where
//! there is no status.
//!
//! A callback that returns a status other than `LKS_OK` has no effect: all that it did, and wrote
//! through its pointers, is taken back. A session reports that and plays on. If the status came
//! from a call on the sim, the report has the call's message, so pass NULL for `error`:
//!
//! ```c
//! LksStatus status = lks_sim_create(sim, config->bullet, muzzle, &bullet, NULL);
//! if (status != LKS_OK) return status;
//! ```
//!
//! A callback cannot ask who the local player is or whether the tick is a replay, since a branch on
//! either would desync. Whatever it must remember belongs in STATE.

use std::ffi::{c_char, c_void};
use std::ptr;

use lockstride::world::{ObjectId, PrefabId};

use crate::boundary::{Failure, Out, array, text};
use crate::context::{guard_sim, with_sim};
use crate::fx::LksFx;
use crate::ids::*;
use crate::pose::LksPose;
use crate::quat::LksQuat;
use crate::reader::{LksReader, Source};
use crate::rng::LksRng;
use crate::schema::{check_struct_size, write_struct};
use crate::status::{LKS_CALLBACK_FAILED, LksError, LksStatus};
use crate::vec3::LksVec3;

/// What a callback sees and does.
pub struct LksSim(());

/// The object whose callback this is; 0 in the game's rules.
#[unsafe(no_mangle)]
pub extern "C" fn lks_sim_id(sim: *const LksSim) -> LksObjectId {
    with_sim(sim, |sim| Ok(sim.id().raw())).unwrap_or(0)
}

/// The length of a tick, in seconds.
#[unsafe(no_mangle)]
pub extern "C" fn lks_sim_delta(sim: *const LksSim) -> LksFx {
    with_sim(sim, |sim| Ok(sim.delta().raw())).unwrap_or(0)
}

/// This object's own random stream, so that nobody else's draws change its numbers. The rules share
/// one.
#[unsafe(no_mangle)]
pub extern "C" fn lks_sim_random(sim: *mut LksSim) -> *mut LksRng {
    with_sim(sim, |sim| Ok(ptr::from_mut(sim.random()).cast())).unwrap_or(ptr::null_mut())
}

/// Reads the tick that is being made. It belongs to no object, and is the same pointer in every
/// callback. Outside one it answers `LKS_WRONG_PHASE`.
#[unsafe(no_mangle)]
pub extern "C" fn lks_sim_reader(sim: *const LksSim) -> *const LksReader {
    static READER: LksReader = LksReader(Source::RunningCallback);
    with_sim(sim, |_| Ok(&raw const READER)).unwrap_or(ptr::null())
}

/// Gives the tick's failure a message of your own: `return lks_sim_fail(sim, "no ammo table");`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_fail(sim: *mut LksSim, message: *const c_char) -> LksStatus {
    guard_sim(sim, ptr::null_mut(), |_| {
        Err(Failure::new(LKS_CALLBACK_FAILED, text(message, "message")?))
    })
}

/// Creates an unowned object. It can be used at once, and gets `on_create` and its first `simulate`
/// in the next tick. `object` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_create(
    sim: *mut LksSim,
    prefab: LksPrefabId,
    pose: LksPose,
    object: *mut LksObjectId,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Out::optional(object).set(sim.create(PrefabId::from_raw(prefab), pose.core())?.raw())
    })
}

/// Deletes an object, if it is still there: two hits may end the same target in one tick. From now
/// on its id stands for nothing, except in its own callbacks; `on_delete` runs as the tick ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_delete(
    sim: *mut LksSim,
    object: LksObjectId,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        sim.delete(ObjectId::from_raw(object));
        Ok(())
    })
}

/// Gives the address of the STATE of any object's behaviour, a struct of `size` bytes, to change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_state(
    sim: *mut LksSim,
    object: LksObjectId,
    behaviour: LksBehaviourId,
    size: u32,
    state: *mut *mut c_void,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let bytes = sim.state_pointer(ObjectId::from_raw(object), behaviour_id(behaviour))?;
        check_struct_size(size, bytes.len(), "state")?;
        Out::new(state, "state")?.set(bytes.cast())
    })
}

/// Gives an object to a player, or to nobody with 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_owner(
    sim: *mut LksSim,
    object: LksObjectId,
    owner: LksPlayerId,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.set_owner(ObjectId::from_raw(object), player_or_none(owner)?)?)
    })
}

/// Copies a player's input into a struct of `size` bytes. It is neutral if they are not there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_input(
    sim: *const LksSim,
    player: LksPlayerId,
    kind: LksInputId,
    input: *mut c_void,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let bytes = sim.input_bytes(player_or_none(player)?, input_id(kind));
        write_struct(bytes.ok_or_else(|| no_input_type(kind))?, input, size, "input")
    })
}

/// Moves and turns an object. The view blends from where it was, and a collider carries its riders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_pose(
    sim: *mut LksSim,
    object: LksObjectId,
    pose: LksPose,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| Ok(sim.set_pose(ObjectId::from_raw(object), pose.core())?))
}

/// The same, keeping the rotation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_position(
    sim: *mut LksSim,
    object: LksObjectId,
    position: LksVec3,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| Ok(sim.set_position(ObjectId::from_raw(object), position.core())?))
}

/// The same, keeping the position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_rotation(
    sim: *mut LksSim,
    object: LksObjectId,
    rotation: LksQuat,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| Ok(sim.set_rotation(ObjectId::from_raw(object), rotation.core())?))
}

/// Puts an object somewhere without passing through what lies between. The view snaps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_teleport(
    sim: *mut LksSim,
    object: LksObjectId,
    pose: LksPose,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| Ok(sim.teleport(ObjectId::from_raw(object), pose.core())?))
}

/// Raises an event, a struct of `size` bytes, which reaches the game after the update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_raise(
    sim: *mut LksSim,
    kind: LksEventKind,
    event: *const c_void,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.raise_raw(event_kind(kind), &array(event.cast::<u8>(), size, "event")?)?)
    })
}

/// Changes to the game's level `index`, or reloads it, as the tick ends. The old level's placed
/// objects are deleted and the new one's are created; all other objects stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_load_level(
    sim: *mut LksSim,
    index: u32,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| Ok(sim.load_level(index)?))
}
