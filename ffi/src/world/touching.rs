//! Contact points, and what is in a trigger
//!
//! These list what touches now, for a script that would sooner ask than keep count in callbacks.
//!
//! ```c
//! LksObjectId inside[64];
//! uint32_t count;
//! lks_read_objects_in_trigger(lks_sim_reader(sim), plate, inside, 64, &count, NULL);
//! ```

use bytemuck::{Pod, Zeroable};
use lockstride::world::{ContactPoint, ObjectId, SimError, Snapshot};

use crate::boundary::context::guard_sim;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Buffer, Result};
use crate::collision::query::LksColliderId;
use crate::math::fx::LksFx;
use crate::math::vec3::LksVec3;
use crate::world::ids::LksObjectId;
use crate::world::reader::{LksReader, guard_read};
use crate::world::sim::LksSim;

/// One point of a contact. A crate that lies flat has four, and a ball one. While two things
/// touch, a corner that is on the verge of contact counts too.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksContactPoint {
    /// The other object, or 0 for the level.
    pub other: LksObjectId,
    /// The other's collider.
    pub collider: LksColliderId,
    /// Where they touch.
    pub point: LksVec3,
    /// Of length one, out of the other toward this object.
    pub normal: LksVec3,
    /// Its share of the contact's impulse, in newton seconds.
    pub impulse: LksFx,
    /// For later releases.
    pub reserved: [u64; 2],
}

impl From<ContactPoint> for LksContactPoint {
    fn from(point: ContactPoint) -> Self {
        Self {
            other: point.other.raw(),
            collider: point.collider.into(),
            point: point.point.into(),
            normal: point.normal.into(),
            impulse: point.impulse.raw(),
            reserved: [0; _],
        }
    }
}

fn known(state: &Snapshot, object: LksObjectId) -> Result<ObjectId> {
    let id = ObjectId::from_raw(object);
    Ok(state.pose(id).map(|_| id).ok_or(SimError::NoObject(id))?)
}

/// Lists every point of an object's contacts, in the order of `lks_read_contacts`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_contact_points(
    reader: *const LksReader,
    object: LksObjectId,
    points: *mut LksContactPoint,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let (buffer, id) = (Buffer::new(points, capacity, count, "points")?, known(state, object)?);
        buffer.fill_from(|| state.contact_points_of(id).map(LksContactPoint::from))
    })
}

/// In `on_contact_enter`, lists every point at which the two touch, on all sides. Otherwise none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_contact_points(
    sim: *const LksSim,
    points: *mut LksContactPoint,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let buffer = Buffer::new(points, capacity, count, "points")?;
        buffer.fill(sim.contact_points().iter().map(|&point| point.into()))
    })
}

/// Lists the objects that are in an object's trigger, in order of id: those that have entered and
/// not left. Triggers are tested at the end of each tick, so a move shows then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_objects_in_trigger(
    reader: *const LksReader,
    trigger: LksObjectId,
    objects: *mut LksObjectId,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let (buffer, id) =
            (Buffer::new(objects, capacity, count, "objects")?, known(state, trigger)?);
        buffer.fill_from(|| state.objects_in_trigger(id).map(ObjectId::raw))
    })
}

/// Lists the objects whose triggers an object is in, in order of id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_triggers_containing(
    reader: *const LksReader,
    object: LksObjectId,
    triggers: *mut LksObjectId,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let (buffer, id) =
            (Buffer::new(triggers, capacity, count, "triggers")?, known(state, object)?);
        buffer.fill_from(|| state.triggers_containing(id).map(ObjectId::raw))
    })
}
