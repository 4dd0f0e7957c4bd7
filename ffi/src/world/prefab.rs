//! Prefabs
//!
//! A prefab is a kind of object: its behaviours in the order in which they run, and its built-in
//! parts. Every object also has a pose, an owner and a random stream.

use std::ffi::{c_char, c_void};
use std::mem::offset_of;

use lockstride::world::{Prefab, PrefabId};

use crate::body::settings::{self as body_settings, LksBodySettings};
use crate::boundary::calling::LksBool;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{
    Growable, Result, array, borrow, check_reserved, guard, items, read_growable, text,
    write_default,
};
use crate::character::motor_settings::{self, LksMotorSettings};
use crate::character::settings::{self as character_settings, LksCharacterSettings};
use crate::collision::collider::LksCollider;
use crate::world::children::LksPrefabChild;
use crate::world::hitboxes::{LksHitbox, LksRewindMode, read_rewind_mode};
use crate::world::ids::{LksBehaviourId, behaviour_id};
use crate::world::joints::LksJoint;

/// One behaviour of a prefab.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LksPrefabBehaviour {
    /// Its CONFIG struct.
    pub config: *const c_void,
    /// Its starting STATE struct.
    pub state: *const c_void,
    /// The bytes of `config`; 0 if it has none.
    pub config_size: u32,
    /// The bytes of `state`; 0 if it has none.
    pub state_size: u32,
    /// Which behaviour.
    pub behaviour: LksBehaviourId,
    /// Must be 0.
    pub reserved: [u32; 3],
}

/// Describes a prefab. A part that is NULL is left out.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LksPrefabDef {
    /// Set by `lks_prefab_def_default`.
    pub size: u32,
    /// The length of `behaviours`.
    pub behaviour_count: u32,
    /// Its id is made from this.
    pub name: *const c_char,
    /// In the order in which they run.
    pub behaviours: *const LksPrefabBehaviour,
    /// A character, for `lks_sim_move_character`. The object's position is the character's.
    pub character: *const LksCharacterSettings,
    /// A motor for that character, for `lks_sim_step_motor`.
    pub motor: *const LksMotorSettings,
    /// A collider, which follows the object's pose and carries and pushes characters.
    pub collider: *const LksCollider,
    /// A trigger, which follows the object's pose and notices characters, bodies and the objects
    /// that ask to be detected. It is swept, so nothing passes through it unnoticed.
    pub trigger: *const LksCollider,
    /// A dynamic body, which moves the object and is also its collider. With `LKS_BODY_COLLIDER` it
    /// takes its shape from `collider`.
    pub body: *const LksBodySettings,
    /// Whether it has a tether, for `lks_sim_set_tether`.
    pub has_tether: LksBool,
    /// Whether triggers on every layer notice it, as they do a kinematic body in Unity or Jolt: by
    /// its collider, or by its trigger if it has no collider. Characters and bodies need not ask.
    pub is_detected_by_triggers: LksBool,
    /// Objects that are created and deleted with it.
    pub children: *const LksPrefabChild,
    /// Their objects are `lks_object_root`, a child of that, or the world. A point of the world is in
    /// the coordinates of the root as it is created.
    pub joints: *const LksJoint,
    /// The length of `children`.
    pub child_count: u32,
    /// The length of `joints`.
    pub joint_count: u32,
    /// Shapes for rewound queries, which follow the object and its stance. A game with any rewinds.
    pub hitboxes: *const LksHitbox,
    /// The length of `hitboxes`.
    pub hitbox_count: u32,
    /// How its objects rewind. Verified and predicted each make the game rewind.
    pub rewind: LksRewindMode,
}

// SAFETY: it holds integers and nullable pointers.
unsafe impl Growable for LksPrefabDef {
    const FIRST_SIZE: usize = offset_of!(Self, is_detected_by_triggers) + size_of::<u32>();
}

pub(crate) unsafe fn read_prefab(def: *const LksPrefabDef) -> Result<(PrefabId, Prefab)> {
    let def = read_growable(def, "def")?;
    let name = text(def.name, "def.name")?;
    let mut prefab = Prefab::new(name);
    for each in items(def.behaviours, def.behaviour_count, "def.behaviours")? {
        check_reserved(&each.reserved, "def.behaviours[]")?;
        let config = array(each.config.cast::<u8>(), each.config_size, "def.behaviours[].config")?;
        let state = array(each.state.cast::<u8>(), each.state_size, "def.behaviours[].state")?;
        prefab = prefab.with_raw(behaviour_id(each.behaviour), &config, &state);
    }
    if !def.character.is_null() {
        prefab = prefab.character(character_settings::read_settings(def.character)?);
    }
    if !def.motor.is_null() {
        prefab = prefab.motor(motor_settings::read_settings(def.motor)?);
    }
    if let Ok(collider) = borrow(def.collider, "def.collider") {
        prefab = prefab.collider(collider.0.clone());
    }
    if let Ok(trigger) = borrow(def.trigger, "def.trigger") {
        prefab = prefab.trigger(trigger.0.clone());
    }
    if !def.body.is_null() {
        prefab = prefab.body(body_settings::read_settings(def.body)?);
    }
    if def.has_tether != 0 {
        prefab = prefab.tether();
    }
    if def.is_detected_by_triggers != 0 {
        prefab = prefab.detected_by_triggers();
    }
    for child in items(def.children, def.child_count, "def.children")? {
        let [first, second] = child.reserved;
        check_reserved(&[child.reserved_0.addr() as u64, first, second], "def.children[]")?;
        let name = text(child.name, "def.children[].name")?;
        prefab = prefab.child(name, PrefabId::from_raw(child.prefab), child.pose.core());
    }
    for joint in items(def.joints, def.joint_count, "def.joints")? {
        prefab = prefab.joint(joint.core()?);
    }
    for hitbox in items(def.hitboxes, def.hitbox_count, "def.hitboxes")? {
        prefab = prefab.hitbox(hitbox.core()?);
    }
    if let Some(mode) = read_rewind_mode(def.rewind)? {
        prefab = prefab.rewind(mode);
    }
    Ok((PrefabId::named(name), prefab))
}

/// A prefab with no name, behaviours or parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_prefab_def_default(
    def: *mut LksPrefabDef,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || write_default(def, size, "def"))
}
