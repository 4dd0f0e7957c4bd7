//! The functions, with a word for each argument: `_` is drawn by its type, `[name]` by that method
//! of [`Call`], and a bare name is the method that draws a pointer together with its length.

use super::call::Call;
use super::call_sequences::CALL_SEQUENCES;
use super::collections::COLLECTIONS;
use super::header::*;
use super::network::NETWORK_SEQUENCES;

pub(super) type Function = unsafe fn(&mut Call);

/// Call sequences come twice, since they are what moves a match on.
pub(super) const GROUPS: [&[Function]; 16] = [
    SIM,
    READS,
    LEVELS,
    SPACES,
    CHARACTERS,
    GAMES,
    WORLDS,
    SESSIONS,
    REPLAYS,
    VIEWS,
    NETWORKS,
    NETWORK_SEQUENCES,
    COLLECTIONS,
    TOTAL,
    CALL_SEQUENCES,
    CALL_SEQUENCES,
];
/// How many of the groups a callback mostly keeps to.
pub(super) const IN_CALLBACKS: usize = 2;

/// Draws the arguments one by one, and hands them to the macro `$then`.
macro_rules! draw {
    ($then:ident $call:ident $name:ident [$($drawn:ident)*]) => {
        $then!(@with $call $name $($drawn)*)
    };
    ($then:ident $call:ident $name:ident [$($drawn:ident)*] _ $($rest:tt)*) => {
        draw!($then $call $name [$($drawn)*] [any] $($rest)*)
    };
    ($then:ident $call:ident $name:ident [$($drawn:ident)*] [$one:ident] $($rest:tt)*) => {{
        let value = $call.$one();
        draw!($then $call $name [$($drawn)* value] $($rest)*)
    }};
    ($then:ident $call:ident $name:ident [$($drawn:ident)*] $pair:ident $($rest:tt)*) => {{
        let (pointer, length) = $call.$pair();
        draw!($then $call $name [$($drawn)* pointer length] $($rest)*)
    }};
}

macro_rules! fallible {
    (@with $call:ident $name:ident $($drawn:ident)*) => {
        $call.check(stringify!($name), &mut |error| $name($($drawn,)* error))
    };
    ($($name:ident($($word:tt)*))*) => {
        &[$(|call| unsafe { draw!(fallible call $name [] $($word)*) }),*]
    };
}

macro_rules! total {
    (@with $call:ident $name:ident $($drawn:ident)*) => {
        _ = std::hint::black_box($name($($drawn),*))
    };
    ($($name:ident($($word:tt)*))*) => {
        &[$(#[allow(unused_unsafe, unused_variables)] |call| unsafe { draw!(total call $name [] $($word)*) }),*]
    };
}

const SIM: &[Function] = fallible! {
    lks_sim_contact_points(_ buffer _)
    lks_sim_signal(_ _ _ value) lks_sim_broadcast(_ _ value)
    lks_sim_create(_ _ _ _) lks_sim_delete(_ _) lks_sim_set_owner(_ _ _) lks_sim_input(_ _ _ place)
    lks_sim_set_pose(_ _ _) lks_sim_set_position(_ _ _) lks_sim_set_rotation(_ _ _)
    lks_sim_teleport(_ _ _) lks_sim_raise(_ _ value) lks_sim_load_level(_ _)
    lks_sim_move_character(_ _ _ _) lks_sim_step_motor(_ _ _ _) lks_sim_set_stance(_ _ _)
    lks_sim_add_motor_impulse(_ _ _) lks_sim_set_character(_ _ _) lks_sim_set_motor(_ _ _)
    lks_sim_set_collider_enabled(_ _ _) lks_sim_set_trigger_enabled(_ _ _)
    lks_sim_set_level_collider_enabled(_ _ _) lks_sim_add_force(_ _ _ _)
    lks_sim_add_force_at(_ _ _ _ _) lks_sim_add_torque(_ _ _ _) lks_sim_set_body_velocity(_ _ _)
    lks_sim_set_body_angular_velocity(_ _ _) lks_sim_set_body_settings(_ _ _) lks_sim_wake_body(_ _)
    lks_sim_read_old(_ _ _ _ place) lks_sim_count_old(_ _ _)
    lks_sim_set_body_scale(_ _ _) lks_sim_set_hitbox_pose(_ _ _ _)
    lks_sim_set_hitbox_enabled(_ _ _ _) lks_sim_set_hitboxes_enabled(_ _ _)
    lks_sim_rewind_time(_ _ _) lks_sim_rewind_object(_ _ _ _)
    lks_sim_rewind_hitboxes(_ _ _ buffer _) lks_sim_rewind_cast_ray(_ _ _ _ _ _ _)
    lks_sim_rewind_cast(_ _ _ _ _ _ _) lks_sim_rewind_cast_all(_ _ _ _ _ _ buffer _)
    lks_sim_rewind_overlap(_ _ _ _ buffer _)
    lks_sim_set_tether(_ _ _) lks_sim_create_joint(_ _ _) lks_sim_set_joint(_ _ _)
    lks_sim_delete_joint(_ _) lks_sim_ignore_collision(_ _ _ _)
};

const READS: &[Function] = fallible! {
    lks_read_contact_points(_ _ buffer _) lks_read_objects_in_trigger(_ _ buffer _)
    lks_read_triggers_containing(_ _ buffer _) lks_read_debug_draw(_ _ buffer _)
    lks_read_world(_ _) lks_read_hash(_ _) lks_read_objects(_ _ buffer _) lks_read_single(_ _ _)
    lks_read_object(_ _ _) lks_read_state(_ _ _ place) lks_read_config(_ _ _ place)
    lks_read_bytes(_ buffer _) lks_read_differences(_ _ _ buffer _) lks_read_character_info(_ _ _)
    lks_read_character(_ _ _) lks_read_motor(_ _ _) lks_read_level_collider_enabled(_ _ _)
    lks_snapshot_load_report(_ _) lks_snapshot_load_change(_ _ _)
    lks_snapshot_new(_ _) lks_snapshot_from_bytes(_ file _) lks_snapshot_save(_ _)
    lks_read_body(_ _ _) lks_read_body_settings(_ _ sized) lks_read_contacts(_ _ buffer _)
    lks_read_tether(_ _ _ _) lks_read_joint(_ _ _ _) lks_read_joints(_ _ buffer _)
    lks_read_collision_ignored(_ _ _ _) lks_read_parent(_ _ _) lks_read_children(_ _ buffer _)
    lks_read_hitboxes(_ _ buffer _) lks_hitbox_debug_draw(_ _ buffer _)
};

const LEVELS: &[Function] = fallible! {
    lks_shape_new_mesh(array array _) lks_shape_new_box(_ _) lks_shape_new_sphere(_ _)
    lks_shape_new_capsule(_ _ _) lks_shape_new_convex_hull(array _) lks_level_builder_new(_)
    lks_level_builder_add(_ _ _ _ _) lks_level_builder_add_placement(_ _ _ array _)
    lks_level_builder_add_joint(_ _ _)
    lks_level_builder_build(_ _) lks_level_from_bytes(file _) lks_level_to_bytes(_ buffer _)
    lks_level_builder_set_key(_ _) lks_level_builder_set_placement_key(_ _ _)
    lks_level_builder_set_collider_key(_ _ _) lks_level_find_placement(_ _ _)
    lks_level_find_collider(_ _ _)
    lks_level_summary(_ _) lks_level_triangles(_ buffer _) lks_level_placement(_ _ _)
    lks_level_builder_set_placement_scale(_ _ _) lks_level_placement_scale(_ _ _)
    lks_surface_material_default(sized) lks_level_builder_set_material(_ _ _)
    lks_level_material(_ _ sized) lks_collider_with_material(_ _ _) lks_character_drop_through(_)
    lks_space_set_surface_velocity_scale(_ _ _) lks_sim_set_surface_velocity_scale(_ _ _)
    lks_read_surface_velocity_scale(_ _ _)
    lks_collider_new(_ _ _ _) lks_collider_from_level(_ _ _) lks_collider_parts(_ _)
};

const SPACES: &[Function] = fallible! {
    lks_space_new(_ _) lks_space_set_level(_ _) lks_space_set_level_collider_enabled(_ _ _)
    lks_space_set_collider(_ _ _ _) lks_space_move_collider(_ _ _) lks_space_collider_pose(_ _ _)
    lks_space_set_collider_enabled(_ _ _) lks_space_remove_collider(_ _)
    lks_space_remove_character(_ _) lks_space_clear(_) lks_space_cast_ray(_ _ _ _ _ _)
    lks_space_cast_sphere(_ _ _ _ _ _ _) lks_space_cast_capsule(_ _ _ _ _ _ _ _)
    lks_space_closest_point(_ _ _ _ _) lks_space_overlap_sphere(_ _ _ _ buffer _)
    lks_space_overlap_capsule(_ _ _ _ _ buffer _) lks_space_cast(_ _ _ _ _ _)
    lks_space_cast_all(_ _ _ _ _ buffer _) lks_space_overlap(_ _ _ buffer _)
    lks_space_debug_draw(_ _ buffer _)
};

const CHARACTERS: &[Function] = fallible! {
    lks_character_settings_default(sized) lks_character_init(_ _ _ _) lks_character_info(_ _)
    lks_character_move(_ _ _ _) lks_character_settle(_ _) lks_character_sync(_ _)
    lks_character_triggers(_ _ buffer _) lks_character_teleport(_ _) lks_character_set_height(_ _)
    lks_character_set_stance(_ _) lks_character_set_up(_ _) lks_character_leave_ground(_)
    lks_character_settings(_ sized) lks_character_set_settings(_ _)
    lks_motor_settings_default(sized) lks_motor_init(_ _) lks_motor_info(_ _)
    lks_motor_step(_ _ _ _ _ _) lks_motor_add_impulse(_ _) lks_motor_set_velocity(_ _)
    lks_motor_set_gravity_scale(_ _) lks_motor_settings(_ sized) lks_motor_set_settings(_ _)
};

const GAMES: &[Function] = fallible! {
    lks_game_builder_add_migration(_ [few] _ _ migration)
    lks_schema_new(_ _ array _) lks_schema_pack(_ value buffer _) lks_schema_unpack(_ array place)
    lks_input_def_default(sized) lks_behaviour_def_default(sized) lks_rules_def_default(sized)
    lks_prefab_def_default(sized) lks_game_builder_new(_) lks_game_builder_set_tick_rate(_ _)
    lks_game_builder_set_build_id(_ _) lks_game_builder_add_level(_ _)
    lks_game_builder_add_input(_ _ _) lks_game_builder_add_event(_ _ _)
    lks_game_builder_set_event_tolerance(_ _ _) lks_game_builder_add_signal(_ _ _)
    lks_game_builder_add_command(_ _ handler _) lks_game_builder_add_listener(_ _ _ listener)
    lks_game_builder_add_behaviour(_ _ _) lks_game_builder_add_prefab(_ _ _)
    lks_game_builder_add_rules(_ _) lks_game_builder_add_player_spawner(_ _ _ array)
    lks_game_builder_build(_ _) lks_game_fingerprint(_ _) lks_game_prefab_name(_ _ buffer _)
    lks_game_placed_object(_ _ _ _) lks_game_builder_set_gravity(_ _)
    lks_body_settings_default(sized) lks_game_builder_set_max_rewind(_ _)
};

const WORLDS: &[Function] = fallible! {
    lks_tick_input_new(_ _) lks_tick_input_clear(_) lks_tick_input_set(_ _ _ value)
    lks_tick_input_join(_ _ _ array) lks_tick_input_leave(_ _) lks_tick_input_command(_ _ array)
    lks_tick_input_send(_ _ _ value) lks_tick_input_set_view_lag(_ _ _ _)
    lks_world_new(_ _ _) lks_world_from_snapshot(_ _) lks_world_step(_ _) lks_world_restore(_ _)
    lks_world_step_with(_ _ _) lks_world_failures(_ buffer _)
    lks_world_events(_ buffer _) lks_game_fuzz(_ case [few] _)
};

const SESSIONS: &[Function] = fallible! {
    lks_session_settings_default(sized) lks_session_def_default(sized) lks_session_new(_ _)
    lks_session_update(_ [now_us]) lks_session_info(_ _) lks_session_add_player(_ _ array _)
    lks_session_open_seat(_ _) lks_session_give_to_bot(_ _ array)
    lks_session_request_player(_ array array _)
    lks_session_remove_player(_ _) lks_session_send_command(_ _ array)
    lks_session_send(_ _ _ value) lks_session_send_message(_ _ _ array _)
    lks_session_poll_message(_ _ buffer _)
    lks_session_set_prediction_radius(_ _) lks_session_set_prefab_prediction(_ _ _)
    lks_session_is_culled(_ _ _) lks_session_set_frame_budget(_ _)
    lks_session_set_input_delay(_ _) lks_session_end_match(_) lks_session_close(_)
    lks_session_handle_datagram(_ [now_us] _ array) lks_session_poll_transmit(_ _ buffer _)
    lks_session_poll_notice(_ _) lks_session_close_reason(_ _) lks_session_peers(_ buffer _)
    lks_session_remove_peer(_ _ _) lks_session_stats(_ _) lks_session_corrupt_verified(_ _ _)
    lks_session_set_profiling(_ _) lks_session_counters(_ buffer _)
    lks_session_set_clock(_ _ [own]) lks_session_set_markers(_ _ _ [own])
    lks_session_events(_ buffer _) lks_session_verified_events(_ buffer _)
};

const REPLAYS: &[Function] = fallible! {
    lks_record_settings_default(sized) lks_session_start_recording(_ _)
    lks_session_poll_recording(_ buffer _) lks_session_stop_recording(_)
    lks_session_is_recording(_ _) lks_session_seek(_ _) lks_session_set_playback_speed(_ _)
    lks_session_set_sync_test(_ _) lks_replay_from_bytes(file _) lks_replay_info(_ _)
    lks_session_set_replay_buffer(_ _ _) lks_session_clip(_ _ _ _) lks_session_follow(_ _)
    lks_session_followed_input(_ _ place) lks_replay_to_bytes(_ buffer _)
    lks_replay_gap(_ _ _) lks_replay_level(_ _ _) lks_replay_verify(_ _ _) lks_replay_compare(_ _ _)
};

const VIEWS: &[Function] = fallible! {
    lks_fx_parse(_ _) lks_fx_format(_ buffer _) lks_view_list(_ _ buffer _) lks_view_get(_ _ _)
    lks_view_state(_ _ _ _ place) lks_view_character(_ _ _) lks_view_motor(_ _ _)
    lks_view_scale(_ _ _)
    lks_view_predicted_time(_ _) lks_view_rewind_time(_ _) lks_view_hitboxes(_ _ buffer _)
    lks_view_settings_default(sized) lks_view_set_settings(_ _) lks_view_set_prefab_settings(_ _ _)
    lks_view_set_object_settings(_ _ _) lks_view_set_verified_delay(_ _) lks_view_set_enabled(_ _)
    lks_link_settings_default(sized) lks_link_new(_ _ _) lks_link_set_settings(_ _)
    lks_link_send(_ [now_us] _ array) lks_link_receive(_ [now_us] _ buffer _)
    lks_link_queue_delay(_ [now_us] _) lks_session_is_closing(_ _) lks_session_server_key(_ buffer _)
    lks_debug_draw_settings_default(sized) lks_view_debug_draw(_ _ buffer _)
};

/// The functions that take an address to dial or a relay are left out, as is the switch that dials
/// other players' addresses, so that nothing is ever sent.
const NETWORKS: &[Function] = fallible! {
    lks_udp_update(_ _) lks_udp_wait_for_frame(_ [few]) lks_udp_local_address(_ buffer _)
    lks_udp_address_of(_ _ buffer _) lks_udp_send(_ _ array) lks_udp_receive(_ _ buffer _)
    lks_random_bytes(buffer) lks_virtual_match_add(_ _ _ _) lks_virtual_match_set_links(_ _ _ _)
    lks_virtual_match_machine(_ _ _) lks_virtual_match_now(_ _) lks_virtual_match_finish(_ _)
    lks_session_set_local_address(_ array) lks_session_set_peer_address(_ _ array)
    lks_session_poll_dial(_ buffer _) lks_session_handle_dial(_ array _)
    lks_virtual_match_authority(_ _) lks_virtual_match_run_for(_ [now_us])
    lks_udp_invitation(_ buffer _) lks_udp_route_of(_ _ _)
    lks_udp_relay_fault(_ _) lks_relay_fault_text(_ buffer _) lks_udp_dial_invitation(_ _ _)
    lks_udp_exchange_addresses(_ _)
};

/// These have no guard, so a panic in one would end the program.
const TOTAL: &[Function] = total! {
    lks_status_name(_) lks_fx_from_double(_) lks_fx_to_double(_) lks_fx_from_int(_)
    lks_fx_from_ratio(_ _) lks_fx_to_int(_) lks_fx_round_to_int(_) lks_fx_add(_ _) lks_fx_sub(_ _)
    lks_fx_mul(_ _) lks_fx_div(_ _) lks_fx_mul_div(_ _ _) lks_fx_rem(_ _) lks_fx_rem_euclid(_ _)
    lks_fx_abs(_) lks_fx_signum(_) lks_fx_floor(_) lks_fx_ceil(_) lks_fx_round(_) lks_fx_trunc(_)
    lks_fx_fract(_) lks_fx_clamp(_ _ _) lks_fx_lerp(_ _ _) lks_fx_lerp_unclamped(_ _ _)
    lks_fx_move_towards(_ _ _) lks_fx_sqrt(_) lks_fx_exp(_) lks_fx_ln(_) lks_fx_log2(_)
    lks_fx_pow(_ _) lks_fx_to_radians(_) lks_fx_to_degrees(_) lks_fx_sin(_) lks_fx_cos(_)
    lks_fx_tan(_) lks_fx_sin_degrees(_) lks_fx_cos_degrees(_) lks_fx_tan_degrees(_) lks_fx_asin(_)
    lks_fx_acos(_) lks_fx_atan(_) lks_fx_atan2(_ _) lks_fx_atan2_degrees(_ _) lks_vec3_make(_ _ _)
    lks_vec3_add(_ _) lks_vec3_sub(_ _) lks_vec3_neg(_) lks_vec3_mul(_ _) lks_vec3_div(_ _)
    lks_vec3_scale(_ _) lks_vec3_abs(_) lks_vec3_min(_ _) lks_vec3_max(_ _) lks_vec3_dot(_ _)
    lks_vec3_cross(_ _) lks_vec3_length(_) lks_vec3_length_squared(_) lks_vec3_distance(_ _)
    lks_vec3_normalize(_) lks_vec3_with_length(_ _) lks_vec3_clamp_magnitude(_ _)
    lks_vec3_project(_ _) lks_vec3_project_on_plane(_ _) lks_vec3_reflect(_ _)
    lks_vec3_angle_to(_ _) lks_vec3_angle_to_degrees(_ _) lks_vec3_lerp(_ _ _)
    lks_vec3_lerp_unclamped(_ _ _) lks_vec3_move_towards(_ _ _) lks_vec3_rotate_towards(_ _ _)
    lks_quat_from_axis_angle(_ _) lks_quat_from_axis_angle_degrees(_ _) lks_quat_from_yaw(_)
    lks_quat_from_yaw_degrees(_) lks_quat_from_euler(_) lks_quat_from_euler_degrees(_)
    lks_quat_from_to_rotation(_ _) lks_quat_look_rotation(_ _) lks_quat_mul(_ _)
    lks_quat_rotate(_ _) lks_quat_inverse(_) lks_quat_normalize(_) lks_quat_dot(_ _) lks_quat_yaw(_)
    lks_quat_yaw_degrees(_) lks_quat_to_euler_degrees(_) lks_quat_angle_to(_ _)
    lks_quat_angle_to_degrees(_ _) lks_quat_lerp(_ _ _) lks_quat_slerp(_ _ _)
    lks_quat_rotate_towards(_ _ _) lks_pose_at(_) lks_pose_mul(_ _) lks_pose_inverse(_)
    lks_pose_transform_point(_ _) lks_pose_inverse_transform_point(_ _) lks_pose_lerp(_ _ _)
    lks_rng_from_stream(_ _) lks_rng_next_u64(_) lks_rng_next_u32(_) lks_rng_next_fx(_)
    lks_rng_below(_ _) lks_rng_range(_ _ _) lks_rng_range_fx(_ _ _) lks_rng_chance(_ _)
    lks_rng_direction(_) lks_filter_ignoring(_) lks_prefab_named(_) lks_object_of_placement(_)
    lks_object_root() lks_object_child(_ _) lks_joint_of(_ _)
    lks_axis_from_fx(_) lks_axis_to_fx(_) lks_angle_from_degrees(_) lks_angle_from_radians(_)
    lks_angle_degrees(_) lks_angle_radians(_) lks_sim_id(_) lks_sim_delta(_) lks_sim_random(_)
    lks_sim_fail(_ _) lks_callback_fail(_) lks_notice_kind_name(_) lks_cause_name(_)
    lks_phase_name(_) lks_sim_sender(_) lks_query_shape_point(_) lks_query_shape_sphere(_ _)
    lks_query_shape_capsule(_ _ _) lks_query_shape_box(_ _) lks_hitbox_sphere(_ _ _)
    lks_hitbox_capsule(_ _ _ _) lks_hitbox_box(_ _ _)
};
