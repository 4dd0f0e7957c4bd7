//! Children
//!
//! A prefab may list children, which are objects of other prefabs. They are created, teleported,
//! given an owner and deleted with their parent. Otherwise they move by themselves, unless joints
//! hold them.

use std::ffi::c_char;

use lockstride::world::{ObjectId, SimError};

use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Buffer, Out, text};
use crate::math::pose::LksPose;
use crate::world::ids::{LksObjectId, LksPrefabId};
use crate::world::reader::{LksReader, guard_read};

/// One child of a prefab.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LksPrefabChild {
    /// In its parent's coordinates.
    pub pose: LksPose,
    /// What it is made from.
    pub prefab: LksPrefabId,
    /// For `lks_object_child`.
    pub name: *const c_char,
    /// Must be NULL.
    pub reserved_0: *const c_char,
    /// Must be 0.
    pub reserved: [u64; 2],
}

/// In a prefab's joint, stands for the object that is created from the prefab.
#[unsafe(no_mangle)]
pub extern "C" fn lks_object_root() -> LksObjectId {
    ObjectId::ROOT.raw()
}

/// The id of an object's child with this name, whether or not there is one; 0 for NULL. It also
/// applies to `lks_object_root` and `lks_object_of_placement`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_object_child(parent: LksObjectId, name: *const c_char) -> LksObjectId {
    text(name, "name").map_or(ObjectId::NONE, |name| ObjectId::from_raw(parent).child(name)).raw()
}

/// Gives the object that this one is a child of, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_parent(
    reader: *const LksReader,
    object: LksObjectId,
    parent: *mut LksObjectId,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let (id, out) = (ObjectId::from_raw(object), Out::new(parent, "parent")?);
        state.pose(id).ok_or(SimError::NoObject(id))?;
        out.set(state.parent(id).raw())
    })
}

/// Lists an object's children that have not been deleted, in its prefab's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_children(
    reader: *const LksReader,
    object: LksObjectId,
    children: *mut LksObjectId,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let buffer = Buffer::new(children, capacity, count, "children")?;
        let id = ObjectId::from_raw(object);
        state.pose(id).ok_or(SimError::NoObject(id))?;
        buffer.fill_from(|| state.children(id).map(ObjectId::raw))
    })
}
