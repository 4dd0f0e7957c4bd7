//! The structs that hold pointers, and the callbacks that they name.

use std::ffi::c_void;
use std::mem::zeroed;
use std::ptr::{null, null_mut};

use super::arguments::{Argument, arguments, defaults, growable};
use super::call::Call;
use super::caller::Caller;
use super::header::*;

unsafe fn caller_of<'c>(user: *mut c_void) -> &'c Caller<'c> {
    &*user.cast()
}

unsafe extern "C" fn on_game(user: *mut c_void, sim: *mut LksSim) -> LksStatus {
    let caller = caller_of(user);
    caller.sim.set(sim);
    caller.call_back()
}

/// Each is [`on_game`] with more arguments.
macro_rules! callbacks {
    ($($name:ident($($Type:ty),*);)*) => {
        $(unsafe extern "C" fn $name(
            user: *mut c_void,
            sim: *mut LksSim,
            $(_: $Type),*
        ) -> LksStatus {
            on_game(user, sim)
        })*
    };
}

callbacks! {
    on_life(*const c_void, *mut c_void);
    on_tick(*const c_void, *const c_void, *mut c_void);
    on_trigger(*const c_void, *mut c_void, LksObjectId);
    on_contact(*const c_void, *mut c_void, *const LksContact);
    on_break(*const c_void, *mut c_void, *const LksBrokenJoint);
    on_message(LksPlayerId, *const u8, u32);
    on_player(LksPlayerId);
    on_command(LksPlayerId, *const c_void);
    on_signal(*const c_void, *mut c_void, *const c_void);
    on_migration(LksObjectId);
}

unsafe extern "C" fn on_input(user: *mut c_void, _: LksPlayerId, _: *mut c_void) -> LksStatus {
    caller_of(user).call_back()
}

unsafe extern "C" fn on_sample(
    user: *mut c_void,
    context: *const LksInputContext,
    input: *mut c_void,
) -> LksStatus {
    let (caller, context) = (caller_of(user), &*context);
    caller.shown.set((context.reader, context.space));
    input.cast::<u8>().write_bytes(caller.now_us.get() as u8, context.size as usize);
    caller.call_back()
}

unsafe extern "C" fn on_admit(user: *mut c_void, applicant: *mut LksApplicant) -> LksStatus {
    let caller = caller_of(user);
    match caller.below(16) {
        14 => (*applicant).payload_length = caller.raw(),
        15 => (*applicant).refusal.fill(caller.raw()),
        _ => {}
    }
    caller.call_back()
}

unsafe extern "C" fn on_filter(user: *mut c_void, message: *mut LksPendingMessage) -> LksStatus {
    let caller = caller_of(user);
    match caller.below(16) {
        13 => (*message).length = caller.raw(),
        14 => (*message).info.to.players = caller.raw(),
        15 => (*message).bytes.write_bytes(7, LKS_MAX_MESSAGE_BYTES as usize),
        _ => {}
    }
    on_verified(user, (*message).reader)
}

unsafe extern "C" fn on_verified(user: *mut c_void, reader: *const LksReader) -> LksStatus {
    let caller = caller_of(user);
    caller.shown.set((reader, caller.shown.get().1));
    caller.call_back()
}

impl Call<'_, '_> {
    pub(super) fn handler(&mut self) -> (LksCommandFn, *mut c_void) {
        (if self.below(16) < 15 { Some(on_command) } else { None }, self.caller.user())
    }

    pub(super) fn listener(&mut self) -> (LksSignalFn, *mut c_void) {
        (if self.below(16) < 15 { Some(on_signal) } else { None }, self.caller.user())
    }
}

impl Caller<'_> {
    fn user(&self) -> *mut c_void {
        std::ptr::from_ref(self).cast_mut().cast()
    }

    pub(super) unsafe fn input_def(&self, schema: *const LksSchema) -> LksInputDef {
        LksInputDef {
            schema,
            user: self.user(),
            sanitize_input: Some(on_input),
            modify_extrapolated_input: Some(on_input),
            ..defaults(lks_input_def_default)
        }
    }

    pub(super) unsafe fn behaviour_def(&self) -> LksBehaviourDef {
        LksBehaviourDef {
            user: self.user(),
            on_create: Some(on_life),
            simulate: Some(on_tick),
            late_simulate: Some(on_tick),
            on_trigger_enter: Some(on_trigger),
            on_trigger_exit: Some(on_trigger),
            on_contact_enter: Some(on_contact),
            on_contact_exit: Some(on_contact),
            on_joint_break: Some(on_break),
            on_delete: Some(on_life),
            ..defaults(lks_behaviour_def_default)
        }
    }

    pub(super) unsafe fn rules_def(&self) -> LksRulesDef {
        LksRulesDef {
            user: self.user(),
            on_start: Some(on_game),
            on_level_loaded: Some(on_game),
            on_player_joined: Some(on_message),
            on_player_left: Some(on_player),
            on_player_replaced: Some(on_message),
            on_command: Some(on_message),
            ..defaults(lks_rules_def_default)
        }
    }

    pub(super) unsafe fn session_def(&self, game: *const LksGame, mode: LksMode) -> LksSessionDef {
        LksSessionDef {
            game,
            mode,
            entropy: [1 + self.all::<LksSession>().len() as u8; 16],
            user: self.user(),
            update_input: Some(on_sample),
            get_final_input: Some(on_sample),
            admit: Some(on_admit),
            filter_message: Some(on_filter),
            on_verified_tick: Some(on_verified),
            ..defaults(lks_session_def_default)
        }
    }
}

impl Call<'_, '_> {
    pub(super) fn migration(&mut self) -> (LksMigrationFn, *mut c_void) {
        (if self.below(8) < 7 { Some(on_migration) } else { None }, self.caller.user())
    }
}

fn optional<T>(call: &mut Call) -> *const T
where
    *const T: Argument,
{
    if call.below(2) == 0 { null() } else { call.any() }
}

arguments! { call:
    LksField => {
        let (element, count) = (call.caller.pick(&[8, 1, 2, 4, 24, 56]), call.below(3) as u32);
        LksField {
            name: call.any(),
            schema: optional(call),
            kind: call.below(32) as u32,
            offset: call.any::<u32>().wrapping_mul(element),
            size: element * count.max(1),
            count: if call.below(16) < 15 { count } else { call.any() },
            flags: call.below(17) as u32 / 8,
            ..zeroed()
        }
    };
    LksPrefabBehaviour => {
        let ((config, config_size), (state, state_size)) = (call.value(), call.value());
        let behaviour = call.any();
        LksPrefabBehaviour { config, state, config_size, state_size, behaviour, ..zeroed() }
    };
    LksPrefabChild => {
        LksPrefabChild { name: call.any(), prefab: call.any(), pose: call.any(), ..zeroed() }
    };
    *const LksInputDef => {
        let def = call.caller.input_def(call.any());
        let def = LksInputDef { extrapolate: call.any(), repeat_factor: call.any(), ..def };
        growable(call, def)
    };
    *const LksBehaviourDef => {
        let (name, state, config) = (call.any(), optional(call), optional(call));
        let def = call.caller.behaviour_def();
        let def = LksBehaviourDef { name, state, config, input: call.any(), ..def };
        growable(call, def)
    };
    *const LksRulesDef => growable(call, call.caller.rules_def());
    *const LksPrefabDef => {
        let behaviours: Vec<LksPrefabBehaviour> = (0..call.below(3)).map(|_| call.any()).collect();
        let children: Vec<LksPrefabChild> = (0..call.below(4) / 2).map(|_| call.any()).collect();
        let joints: Vec<LksJoint> = (0..call.below(4) / 2).map(|_| call.any()).collect();
        let hitboxes: Vec<LksHitbox> = (0..call.below(5) / 2).map(|_| call.any()).collect();
        let def = LksPrefabDef {
            hitboxes: call.copy(&hitboxes),
            hitbox_count: hitboxes.len() as u32,
            rewind: call.any(),
            children: call.copy(&children),
            child_count: children.len() as u32,
            joints: call.copy(&joints),
            joint_count: joints.len() as u32,
            name: call.any(),
            behaviours: call.copy(&behaviours),
            behaviour_count: behaviours.len() as u32,
            character: optional(call),
            motor: optional(call),
            collider: optional(call),
            trigger: optional(call),
            body: optional(call),
            has_tether: call.any(),
            is_detected_by_triggers: call.any(),
            ..defaults(lks_prefab_def_default)
        };
        growable(call, def)
    };
    *const LksSessionDef => {
        let def = call.caller.session_def(call.any(), call.below(7) as u32);
        let (payload, payload_length) = call.array();
        let mut ticket = [0; 16];
        lks_session_ticket(call.any(), ticket.as_mut_ptr(), null_mut());
        // Credentials in any other mode are refused, and then no session is tried.
        let joins = matches!(def.mode, LKS_MODE_CLIENT | LKS_MODE_SPECTATOR);
        let def = LksSessionDef {
            payload,
            payload_length,
            players: call.any(),
            settings: optional(call),
            snapshot: optional(call),
            replay: call.any(),
            ticket: call.copy(&ticket),
            credentials: payload,
            credentials_length: if joins || call.below(16) == 0 { payload_length } else { 0 },
            server_key: if call.below(8) == 0 { call.any() } else { null() },
            ..def
        };
        growable(call, def)
    };
}
