//! Behaviours
//!
//! A behaviour is what an object does. Its callbacks get its structs by address: CONFIG, the
//! designer's read-only numbers; its owner's INPUT, all zeros if it has no owner; and STATE.
//!
//! A tick runs the rules' `on_player_left`, `on_player_joined`, `on_player_replaced` and
//! `on_command`; `on_create` for
//! new objects; `simulate`, by object in creation order and then by place in the prefab; the
//! bodies' step and contact callbacks; `late_simulate`; the carrying and pushing of characters;
//! trigger callbacks; and deletions.

use std::ffi::{c_char, c_void};
use std::mem::offset_of;

use lockstride::world::{Callback, Outcome, RawBehaviour, Sim};

use crate::boundary::status::{LKS_OK, LksError, LksStatus};
use crate::boundary::{Growable, Shared, guard, write_default};
use crate::world::bodies::LksContact;
use crate::world::ids::{LksInputId, LksObjectId};
use crate::world::joints::LksBrokenJoint;
use crate::world::schema::LksSchema;
use crate::world::sim::{LksSim, lend};

/// Runs on each tick.
pub type LksSimulateFn = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *mut LksSim,
        config: *const c_void,
        input: *const c_void,
        state: *mut c_void,
    ) -> LksStatus,
>;

/// Runs at the start or the end of an object's life.
pub type LksLifeFn = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *mut LksSim,
        config: *const c_void,
        state: *mut c_void,
    ) -> LksStatus,
>;

/// Runs when a trigger meets or parts from a visitor: a character, a body or an object that asks to
/// be detected. `other` is whichever this object is not.
pub type LksTriggerFn = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *mut LksSim,
        config: *const c_void,
        state: *mut c_void,
        other: LksObjectId,
    ) -> LksStatus,
>;

/// Runs when a body and something else meet or part. `contact` lasts until it returns.
pub type LksContactFn = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *mut LksSim,
        config: *const c_void,
        state: *mut c_void,
        contact: *const LksContact,
    ) -> LksStatus,
>;

/// Runs when a joint breaks. `joint` lasts until it returns.
pub type LksJointBreakFn = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *mut LksSim,
        config: *const c_void,
        state: *mut c_void,
        joint: *const LksBrokenJoint,
    ) -> LksStatus,
>;

/// Describes a behaviour. Any callback may be NULL.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LksBehaviourDef {
    /// Set by `lks_behaviour_def_default`.
    pub size: u32,
    /// The INPUT type that it reads, or 0.
    pub input: LksInputId,
    /// For messages. It must be the same on every machine.
    pub name: *const c_char,
    /// What changes from tick to tick, or NULL.
    pub state: *const LksSchema,
    /// What never does, or NULL.
    pub config: *const LksSchema,
    /// Passed to each callback. What it points to is not rolled back, so keep that constant.
    pub user: *mut c_void,
    /// Runs once, in the tick after the object was created.
    pub on_create: LksLifeFn,
    /// Runs on each tick.
    pub simulate: LksSimulateFn,
    /// Runs on each tick, after every `simulate`.
    pub late_simulate: LksSimulateFn,
    /// A visitor has begun to touch a trigger. Both are told, the trigger first.
    pub on_trigger_enter: LksTriggerFn,
    /// A visitor has stopped touching a trigger. `other` may have been deleted.
    pub on_trigger_exit: LksTriggerFn,
    /// Runs at the end of the tick that deleted the object, if `on_create` has run.
    pub on_delete: LksLifeFn,
    /// A body has begun to touch something. Both objects are told, right after the bodies' step.
    pub on_contact_enter: LksContactFn,
    /// A body has stopped touching something, which may have been deleted.
    pub on_contact_exit: LksContactFn,
    /// A joint with an end on this object has broken. The objects at both ends are told, after the
    /// contact callbacks.
    pub on_joint_break: LksJointBreakFn,
}

// SAFETY: it holds integers and nullable pointers.
unsafe impl Growable for LksBehaviourDef {
    const FIRST_SIZE: usize = offset_of!(Self, on_contact_exit) + size_of::<LksContactFn>();
}

impl RawBehaviour for Shared<LksBehaviourDef> {
    fn call(&self, callback: Callback, sim: &mut Sim) -> Outcome {
        let (def, user) = (&self.0, self.0.user);
        let at = sim.pointers()?;
        let (config, input, state) = (at.config.cast(), at.input.cast(), at.state.cast());
        let contact = match callback {
            Callback::ContactEnter | Callback::ContactExit => sim.contact().map(LksContact::from),
            Callback::Create
            | Callback::Simulate
            | Callback::LateSimulate
            | Callback::TriggerEnter(_)
            | Callback::TriggerExit(_)
            | Callback::JointBreak
            | Callback::Delete => None,
        };
        let is_break = callback == Callback::JointBreak;
        let broken = if is_break { sim.broken_joint().map(LksBrokenJoint::from) } else { None };
        lend(sim, |sim| {
            // SAFETY: the caller gave these functions for exactly these arguments.
            let status = unsafe {
                let on_contact =
                    |f: LksContactFn| Some(f?(user, sim, config, state, contact.as_ref()?));
                match callback {
                    Callback::Create => def.on_create.map(|f| f(user, sim, config, state)),
                    Callback::Simulate => def.simulate.map(|f| f(user, sim, config, input, state)),
                    Callback::LateSimulate => {
                        def.late_simulate.map(|f| f(user, sim, config, input, state))
                    }
                    Callback::TriggerEnter(other) => {
                        def.on_trigger_enter.map(|f| f(user, sim, config, state, other.raw()))
                    }
                    Callback::TriggerExit(other) => {
                        def.on_trigger_exit.map(|f| f(user, sim, config, state, other.raw()))
                    }
                    Callback::Delete => def.on_delete.map(|f| f(user, sim, config, state)),
                    Callback::ContactEnter => on_contact(def.on_contact_enter),
                    Callback::ContactExit => on_contact(def.on_contact_exit),
                    Callback::JointBreak => (def.on_joint_break.zip(broken.as_ref()))
                        .map(|(f, joint)| f(user, sim, config, state, joint)),
                }
            };
            status.unwrap_or(LKS_OK)
        })
    }

    fn handles(&self, callback: Callback) -> bool {
        match callback {
            Callback::Create => self.0.on_create.is_some(),
            Callback::Simulate => self.0.simulate.is_some(),
            Callback::LateSimulate => self.0.late_simulate.is_some(),
            Callback::TriggerEnter(_) => self.0.on_trigger_enter.is_some(),
            Callback::TriggerExit(_) => self.0.on_trigger_exit.is_some(),
            Callback::Delete => self.0.on_delete.is_some(),
            Callback::ContactEnter => self.0.on_contact_enter.is_some(),
            Callback::ContactExit => self.0.on_contact_exit.is_some(),
            Callback::JointBreak => self.0.on_joint_break.is_some(),
        }
    }
}

/// A behaviour with no name, structs or callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_behaviour_def_default(
    def: *mut LksBehaviourDef,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || write_default(def, size, "def"))
}
