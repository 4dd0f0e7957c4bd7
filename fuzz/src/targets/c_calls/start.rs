//! Makes one of each handle, correctly, so that the first call of an input already has something
//! to work on.

use std::mem::zeroed;
use std::ptr::{null, null_mut};

use super::arguments::{NAMES, defaults};
use super::call::{Call, STRUCT_BYTES};
use super::caller::Caller;
use super::header::*;

/// Not the default, since each world reserves all of it.
pub(super) const MAX_STATE_BYTES: u32 = 1 << 14;

/// Calls a function that must succeed.
macro_rules! must {
    ($function:ident($($argument:expr),*)) => {
        assert_eq!($function($($argument,)* null_mut()), LKS_OK, stringify!($function))
    };
}

/// The same, for one whose last output is a new handle.
macro_rules! make {
    ($caller:ident, $function:ident($($argument:expr),*)) => {{
        let mut handle = null_mut();
        must!($function($($argument,)* &mut handle));
        $caller.adopt(handle);
        handle
    }};
}

fn metres(x: i32, y: i32, z: i32) -> LksVec3 {
    lks_vec3_make(lks_fx_from_int(x), lks_fx_from_int(y), lks_fx_from_int(z))
}

fn at(x: i32, y: i32, z: i32) -> LksPose {
    lks_pose_at(metres(x, y, z))
}

pub(super) unsafe fn create_handles(caller: &Caller) {
    let slab = make!(caller, lks_shape_new_box(metres(6, 1, 6)));
    let builder = make!(caller, lks_level_builder_new());
    must!(lks_level_builder_add(builder, slab, at(0, -1, 0), null(), null_mut()));
    for (name, x) in NAMES[1..3].iter().zip([3, -1]) {
        let (name, pose) = (name.as_ptr(), at(x, 0, 0));
        must!(lks_level_builder_add_placement(builder, name, pose, null(), 0, null_mut()));
    }
    let level = make!(caller, lks_level_builder_build(builder));
    let collider = make!(caller, lks_collider_new(slab, null(), 0));

    let space = make!(caller, lks_space_new(level));
    must!(lks_space_set_collider(space, 3, collider, at(4, 0, 0)));
    for (id, character) in (0..).zip(&caller.characters[..2]) {
        let settings = defaults(lks_character_settings_default);
        must!(lks_character_init(character.get(), id, &settings, metres(2 * id as i32, 1, 0)));
    }
    must!(lks_motor_init(caller.motor.get(), &defaults(lks_motor_settings_default)));
    make!(caller, lks_link_new(&defaults(lks_link_settings_default), 1));

    let game = game(caller, level, collider);
    let (world, tick) =
        (make!(caller, lks_world_new(game, 1)), make!(caller, lks_tick_input_new(game)));
    must!(lks_tick_input_join(tick, 1, 0, null(), 0));
    must!(lks_world_step(world, tick));
    make!(caller, lks_snapshot_new(lks_world_reader(world)));
    let host = make!(caller, lks_session_new(&caller.session_def(game, LKS_MODE_HOST)));
    must!(lks_session_start_recording(host, null()));
    make!(caller, lks_session_new(&caller.session_def(game, LKS_MODE_CLIENT)));
}

unsafe fn game(caller: &Caller, level: *const LksLevel, solid: *const LksCollider) -> *mut LksGame {
    let (name, size) = (c"bits".as_ptr(), STRUCT_BYTES);
    let field = LksField { name, kind: LKS_TYPE_U64, size, ..zeroed() };
    let schema = make!(caller, lks_schema_new(c"Bits".as_ptr(), size, &field, 1));

    let builder = make!(caller, lks_game_builder_new());
    let (mut input, mut behaviour) = (0, 0);
    must!(lks_game_builder_set_max_state_bytes(builder, MAX_STATE_BYTES));
    must!(lks_game_builder_add_level(builder, level));
    must!(lks_game_builder_add_input(builder, &caller.input_def(schema), &mut input));
    must!(lks_game_builder_add_event(builder, schema, &mut 0));
    let (name, def) = (c"Thing".as_ptr(), caller.behaviour_def());
    let def = LksBehaviourDef { name, input, state: schema, config: schema, ..def };
    must!(lks_game_builder_add_behaviour(builder, &def, &mut behaviour));
    // With no input yet, every choice is the first.
    let ((handler, user), (listener, _)) =
        (Call::new(caller).handler(), Call::new(caller).listener());
    must!(lks_game_builder_add_command(builder, schema, handler, user, &mut 0));
    must!(lks_game_builder_add_signal(builder, schema, &mut 0));
    must!(lks_game_builder_add_listener(builder, 1, behaviour, listener, user));

    let (character, motor) =
        (defaults(lks_character_settings_default), defaults(lks_motor_settings_default));
    let bits = [0; STRUCT_BYTES as usize];
    let (config, state) = (bits.as_ptr().cast(), bits.as_ptr().cast());
    let behaviours = LksPrefabBehaviour {
        config,
        state,
        config_size: size,
        state_size: size,
        behaviour,
        ..zeroed()
    };
    let bare = LksPrefabDef {
        behaviours: &behaviours,
        behaviour_count: 1,
        ..defaults(lks_prefab_def_default)
    };
    let body = LksBodySettings { shape: LKS_BODY_COLLIDER, ..defaults(lks_body_settings_default) };
    // The ball hangs from the world, so that calls on joints have one to find.
    let joints = &LksJoint { kind: LKS_JOINT_BALL, key: 1, object: lks_object_root(), ..zeroed() };
    let head = lks_hitbox_sphere(1, lks_vec3_make(0, 0, 0), lks_fx_from_int(1));
    let prefabs = [
        LksPrefabDef {
            character: &character,
            motor: &motor,
            hitboxes: &head,
            hitbox_count: 1,
            ..bare
        },
        LksPrefabDef { collider: solid, trigger: solid, ..bare },
        LksPrefabDef {
            body: &body,
            collider: solid,
            has_tether: 1,
            joints,
            joint_count: 1,
            ..bare
        },
        bare,
    ];
    for (name, def) in NAMES.iter().zip(prefabs) {
        must!(lks_game_builder_add_prefab(
            builder,
            &LksPrefabDef { name: name.as_ptr(), ..def },
            &mut 0
        ));
    }
    let walker = lks_prefab_named(NAMES[0].as_ptr());
    must!(lks_game_builder_add_player_spawner(builder, walker, 0, null(), 0));
    must!(lks_game_builder_add_rules(builder, &caller.rules_def()));
    make!(caller, lks_game_builder_build(builder))
}
