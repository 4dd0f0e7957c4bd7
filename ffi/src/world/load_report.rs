//! What a load changed
//!
//! A snapshot from `lks_snapshot_from_bytes` keeps a report of what was done to fit it to the game.

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use lockstride::world::LoadChangeKind;

use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Out, borrow, fixed_text, guard, not_found};
use crate::world::ids::{LksObjectId, LksPrefabId};
use crate::world::snapshot::LksSnapshot;

/// One of the `LKS_CHANGE_` constants.
pub type LksLoadChangeKind = u32;

/// A field, behaviour or part is new, and has the prefab's starting value.
pub const LKS_CHANGE_ADDED: LksLoadChangeKind = 1;
/// A field has another type or capacity, which holds every old value.
pub const LKS_CHANGE_WIDENED: LksLoadChangeKind = 2;
/// A field, behaviour or prefab has another name.
pub const LKS_CHANGE_RENAMED: LksLoadChangeKind = 3;
/// A migration let data go.
pub const LKS_CHANGE_DISCARDED: LksLoadChangeKind = 4;
/// A migration's callback ran.
pub const LKS_CHANGE_CONVERTED: LksLoadChangeKind = 5;
/// A built-in setting that play had not changed follows the new prefab.
pub const LKS_CHANGE_SETTING_FOLLOWED: LksLoadChangeKind = 6;
/// The active level has been edited, has another index, or has lost a collider that was off.
pub const LKS_CHANGE_LEVEL_CHANGED: LksLoadChangeKind = 7;
/// An object was created for a new placement.
pub const LKS_CHANGE_OBJECT_ADDED: LksLoadChangeKind = 8;
/// An object was left out, since its placement is gone.
pub const LKS_CHANGE_OBJECT_REMOVED: LksLoadChangeKind = 9;
/// An object followed its placement, or was moved clear of what it was inside.
pub const LKS_CHANGE_OBJECT_MOVED: LksLoadChangeKind = 10;
/// A placed object has another id, and every stored reference to it has followed.
pub const LKS_CHANGE_ID_CHANGED: LksLoadChangeKind = 11;

/// Where a loaded snapshot came from.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksLoadReport {
    /// The version of the file's format, or 0 if the snapshot was not loaded. Version 1 holds no
    /// names, so store such a save again.
    pub format_version: u32,
    /// How many changes there were: 0 if the state is exactly the one that was stored.
    pub changes: u32,
    /// For later releases.
    pub reserved: [u32; 6],
    /// The build id of the game that wrote it, ending in a zero byte. Empty in version 1.
    pub build_id: [c_char; 256],
}

/// One thing that a load changed: in every object of a prefab, in one object, or in the world.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksLoadChange {
    /// The one object that it is about, or 0.
    pub object: LksObjectId,
    /// The prefab, or 0 for the world.
    pub prefab: LksPrefabId,
    /// What happened.
    pub kind: LksLoadChangeKind,
    /// For later releases.
    pub reserved: [u32; 3],
    /// The path of the field, behaviour or part, ending in a zero byte. It may be empty.
    pub field: [c_char; 256],
    /// All of it as a sentence, ending in a zero byte.
    pub text: [c_char; 512],
}

fn kind_of(kind: LoadChangeKind) -> LksLoadChangeKind {
    match kind {
        LoadChangeKind::Added => LKS_CHANGE_ADDED,
        LoadChangeKind::Widened => LKS_CHANGE_WIDENED,
        LoadChangeKind::Renamed => LKS_CHANGE_RENAMED,
        LoadChangeKind::Discarded => LKS_CHANGE_DISCARDED,
        LoadChangeKind::Converted => LKS_CHANGE_CONVERTED,
        LoadChangeKind::SettingFollowed => LKS_CHANGE_SETTING_FOLLOWED,
        LoadChangeKind::LevelChanged => LKS_CHANGE_LEVEL_CHANGED,
        LoadChangeKind::ObjectAdded => LKS_CHANGE_OBJECT_ADDED,
        LoadChangeKind::ObjectRemoved => LKS_CHANGE_OBJECT_REMOVED,
        LoadChangeKind::ObjectMoved => LKS_CHANGE_OBJECT_MOVED,
        LoadChangeKind::IdChanged => LKS_CHANGE_ID_CHANGED,
        _ => 0,
    }
}

/// Gives the report of the load that made the snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_snapshot_load_report(
    snapshot: *const LksSnapshot,
    report: *mut LksLoadReport,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let core = &borrow(snapshot, "snapshot")?.report;
        Out::new(report, "report")?.set(LksLoadReport {
            format_version: core.format_version,
            changes: core.changes.len() as u32,
            reserved: [0; _],
            build_id: fixed_text(&core.build_id),
        })
    })
}

/// Gives one of that load's changes, counting from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_snapshot_load_change(
    snapshot: *const LksSnapshot,
    index: u32,
    change: *mut LksLoadChange,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let found = borrow(snapshot, "snapshot")?.report.changes.get(index as usize);
        let found = found.ok_or_else(|| not_found!("there is no change {index}", index))?;
        let prefab = lockstride::world::PrefabId::named(&found.prefab).raw();
        Out::new(change, "change")?.set(LksLoadChange {
            object: found.object.raw(),
            prefab: if found.prefab.is_empty() { 0 } else { prefab },
            kind: kind_of(found.kind),
            reserved: [0; _],
            field: fixed_text(&found.field),
            text: fixed_text(found),
        })
    })
}
