//! Bodies
//!
//! A dynamic body is a part of a prefab. It moves its object, between `simulate` and
//! `late_simulate`, and is also that object's collider. Any change to a body wakes it.
//!
//! ```c
//! LksVec3 kick = {0, LKS_FX(5), 0};
//! lks_sim_add_force(sim, ball, kick, LKS_FORCE_MODE_IMPULSE, NULL);
//! ```

use bytemuck::{Pod, Zeroable};
use lockstride::body::ForceMode;
use lockstride::world::{Contact, ObjectId, SimError};

use crate::body::settings::{LksBodySettings, read_settings};
use crate::boundary::calling::LksBool;
use crate::boundary::context::guard_sim;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Buffer, Failure, Out, Result, write_growable};
use crate::collision::query::LksHit;
use crate::math::fx::LksFx;
use crate::math::vec3::LksVec3;
use crate::world::ids::LksObjectId;
use crate::world::reader::{LksReader, guard_read, missing_part};
use crate::world::sim::LksSim;

/// One of the `LKS_FORCE_MODE_` constants. They mean what Unity's do.
pub type LksForceMode = u32;

/// Newtons, or newton metres, for the length of one tick.
pub const LKS_FORCE_MODE_FORCE: LksForceMode = 0;
/// The same whatever the mass: metres, or radians, a second squared.
pub const LKS_FORCE_MODE_ACCELERATION: LksForceMode = 1;
/// Newton seconds, or newton metre seconds, at once.
pub const LKS_FORCE_MODE_IMPULSE: LksForceMode = 2;
/// The same whatever the mass: metres, or radians, a second.
pub const LKS_FORCE_MODE_VELOCITY_CHANGE: LksForceMode = 3;

/// How a body moves. Its pose is its object's.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksBodyInfo {
    /// Of its centre of mass.
    pub velocity: LksVec3,
    /// About the world's axes, in radians a second.
    pub angular_velocity: LksVec3,
    /// Whether it has come to rest and is not being simulated.
    pub is_sleeping: LksBool,
    /// For later releases.
    pub reserved: u32,
    /// In the world.
    pub centre_of_mass: LksVec3,
}

/// A touch between a body and something else, as one of the two sees it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksContact {
    /// The other's collider and tag, the middle of where they touch, and the normal toward this
    /// object. The distance is zero.
    pub hit: LksHit,
    /// The other object, or 0 for the level.
    pub other: LksObjectId,
    /// How fast they were closing along the normal when the tick began.
    pub speed: LksFx,
    /// How hard they pressed along the normal during the tick, in newton seconds.
    pub impulse: LksFx,
    /// The tag of this object's own part that touches.
    pub own_tag: u64,
    /// For later releases.
    pub reserved: [u64; 1],
}

impl From<Contact> for LksContact {
    fn from(contact: Contact) -> Self {
        Self {
            hit: LksHit {
                point: contact.point.into(),
                normal: contact.normal.into(),
                collider: contact.collider.into(),
                tag: contact.tag,
                ..Zeroable::zeroed()
            },
            other: contact.other.raw(),
            speed: contact.speed.raw(),
            impulse: contact.impulse.raw(),
            own_tag: contact.own_tag,
            reserved: [0; _],
        }
    }
}

fn read_mode(mode: LksForceMode) -> Result<ForceMode> {
    match mode {
        LKS_FORCE_MODE_FORCE => Ok(ForceMode::Force),
        LKS_FORCE_MODE_ACCELERATION => Ok(ForceMode::Acceleration),
        LKS_FORCE_MODE_IMPULSE => Ok(ForceMode::Impulse),
        LKS_FORCE_MODE_VELOCITY_CHANGE => Ok(ForceMode::VelocityChange),
        other => Err(Failure::bad_constant("mode", other)),
    }
}

/// Gives the velocities and the centre of mass of an object's body, and whether it sleeps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_body(
    reader: *const LksReader,
    object: LksObjectId,
    info: *mut LksBodyInfo,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let (id, out) = (ObjectId::from_raw(object), Out::new(info, "info")?);
        let body = state.body(id).ok_or_else(|| missing_part(state, id, "body"))?;
        out.set(LksBodyInfo {
            velocity: body.velocity().into(),
            angular_velocity: body.angular_velocity().into(),
            is_sleeping: body.is_sleeping().into(),
            reserved: 0,
            centre_of_mass: state.centre_of_mass(id).unwrap_or_default().into(),
        })
    })
}

/// Gives the settings of an object's body. `size` is that of the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_body_settings(
    reader: *const LksReader,
    object: LksObjectId,
    settings: *mut LksBodySettings,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let id = ObjectId::from_raw(object);
        let body = state.body(id).ok_or_else(|| missing_part(state, id, "body"))?;
        write_growable(settings, size, body.settings().into(), "settings")
    })
}

/// Lists all that an object touched in the last step of the bodies, if it or the other is a body.
/// A collider that it touches on several sides comes once for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_contacts(
    reader: *const LksReader,
    object: LksObjectId,
    contacts: *mut LksContact,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let buffer = Buffer::new(contacts, capacity, count, "contacts")?;
        let id = ObjectId::from_raw(object);
        state.pose(id).ok_or(SimError::NoObject(id))?;
        buffer.fill_from(|| state.contacts(id).map(LksContact::from))
    })
}

/// Pushes an object's body at its centre of mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_add_force(
    sim: *mut LksSim,
    object: LksObjectId,
    force: LksVec3,
    mode: LksForceMode,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.add_force(ObjectId::from_raw(object), force.core(), read_mode(mode)?)?)
    })
}

/// Pushes an object's body at a point of the world, which also turns it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_add_force_at(
    sim: *mut LksSim,
    object: LksObjectId,
    force: LksVec3,
    point: LksVec3,
    mode: LksForceMode,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let id = ObjectId::from_raw(object);
        Ok(sim.add_force_at(id, force.core(), point.core(), read_mode(mode)?)?)
    })
}

/// Turns an object's body about the world's axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_add_torque(
    sim: *mut LksSim,
    object: LksObjectId,
    torque: LksVec3,
    mode: LksForceMode,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.add_torque(ObjectId::from_raw(object), torque.core(), read_mode(mode)?)?)
    })
}

/// Replaces the velocity of an object's body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_body_velocity(
    sim: *mut LksSim,
    object: LksObjectId,
    velocity: LksVec3,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.set_body_velocity(ObjectId::from_raw(object), velocity.core())?)
    })
}

/// Replaces the angular velocity of an object's body, in radians a second about the world's axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_body_angular_velocity(
    sim: *mut LksSim,
    object: LksObjectId,
    velocity: LksVec3,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.set_body_angular_velocity(ObjectId::from_raw(object), velocity.core())?)
    })
}

/// Changes the settings of an object's body, but for its shape and surface. Start from
/// `lks_read_body_settings`. A refusal changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_body_settings(
    sim: *mut LksSim,
    object: LksObjectId,
    settings: *const LksBodySettings,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.set_body_settings(ObjectId::from_raw(object), &read_settings(settings)?)?)
    })
}

/// Resizes an object's body about its origin, at once, by changing only the `scale` of its settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_body_scale(
    sim: *mut LksSim,
    object: LksObjectId,
    scale: LksVec3,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| Ok(sim.set_body_scale(ObjectId::from_raw(object), scale.core())?))
}

/// Wakes an object's body, and all that fell asleep with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_wake_body(
    sim: *mut LksSim,
    object: LksObjectId,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| Ok(sim.wake_body(ObjectId::from_raw(object))?))
}
