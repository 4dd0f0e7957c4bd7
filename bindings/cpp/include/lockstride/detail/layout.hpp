// Checks each struct's layout against C's.
// It is generated from lockstride.h by `cargo xtask generate`; do not edit it.
// clang-format off

#pragma once

#include "../character.hpp"
#include "../hitbox.hpp"
#include "../rng.hpp"

#define LKS_DETAIL_SIZE(T) static_assert(sizeof(T) == sizeof(Lks##T) && alignof(T) == alignof(Lks##T))
#define LKS_DETAIL_OFFSET(T, field) static_assert(offsetof(T, field) == offsetof(Lks##T, field))

namespace lks {

LKS_DETAIL_SIZE(Vec3);
LKS_DETAIL_OFFSET(Vec3, x);
LKS_DETAIL_OFFSET(Vec3, y);
LKS_DETAIL_OFFSET(Vec3, z);

LKS_DETAIL_SIZE(Quat);
LKS_DETAIL_OFFSET(Quat, x);
LKS_DETAIL_OFFSET(Quat, y);
LKS_DETAIL_OFFSET(Quat, z);
LKS_DETAIL_OFFSET(Quat, w);

LKS_DETAIL_SIZE(Pose);
LKS_DETAIL_OFFSET(Pose, position);
LKS_DETAIL_OFFSET(Pose, rotation);

LKS_DETAIL_SIZE(Rng);
LKS_DETAIL_OFFSET(Rng, state);

LKS_DETAIL_SIZE(Surface);
LKS_DETAIL_OFFSET(Surface, layer);
LKS_DETAIL_OFFSET(Surface, reserved_0);
LKS_DETAIL_OFFSET(Surface, tag);
LKS_DETAIL_OFFSET(Surface, reserved);

LKS_DETAIL_SIZE(LevelSummary);
LKS_DETAIL_OFFSET(LevelSummary, hash);
LKS_DETAIL_OFFSET(LevelSummary, colliders);
LKS_DETAIL_OFFSET(LevelSummary, placements);
LKS_DETAIL_OFFSET(LevelSummary, triangles);
LKS_DETAIL_OFFSET(LevelSummary, degenerate);
LKS_DETAIL_OFFSET(LevelSummary, min);
LKS_DETAIL_OFFSET(LevelSummary, max);
LKS_DETAIL_OFFSET(LevelSummary, reserved);

LKS_DETAIL_SIZE(SurfaceMaterial);
LKS_DETAIL_OFFSET(SurfaceMaterial, size);
LKS_DETAIL_OFFSET(SurfaceMaterial, is_one_sided);
LKS_DETAIL_OFFSET(SurfaceMaterial, friction_combine);
LKS_DETAIL_OFFSET(SurfaceMaterial, restitution_combine);
LKS_DETAIL_OFFSET(SurfaceMaterial, friction);
LKS_DETAIL_OFFSET(SurfaceMaterial, restitution);
LKS_DETAIL_OFFSET(SurfaceMaterial, surface_velocity);

LKS_DETAIL_SIZE(Filter);
LKS_DETAIL_OFFSET(Filter, mask);
LKS_DETAIL_OFFSET(Filter, finds_triggers);
LKS_DETAIL_OFFSET(Filter, ignore);
LKS_DETAIL_OFFSET(Filter, has_ignore);
LKS_DETAIL_OFFSET(Filter, reserved);

LKS_DETAIL_SIZE(QueryShape);

LKS_DETAIL_SIZE(ColliderId);
LKS_DETAIL_OFFSET(ColliderId, kind);
LKS_DETAIL_OFFSET(ColliderId, reserved);
LKS_DETAIL_OFFSET(ColliderId, id);

LKS_DETAIL_SIZE(Hit);
LKS_DETAIL_OFFSET(Hit, point);
LKS_DETAIL_OFFSET(Hit, normal);
LKS_DETAIL_OFFSET(Hit, distance);
LKS_DETAIL_OFFSET(Hit, collider);
LKS_DETAIL_OFFSET(Hit, tag);
LKS_DETAIL_OFFSET(Hit, reserved);

LKS_DETAIL_SIZE(CharacterSettings);
LKS_DETAIL_OFFSET(CharacterSettings, size);
LKS_DETAIL_OFFSET(CharacterSettings, shape);
LKS_DETAIL_OFFSET(CharacterSettings, radius);
LKS_DETAIL_OFFSET(CharacterSettings, height);
LKS_DETAIL_OFFSET(CharacterSettings, crouch_height);
LKS_DETAIL_OFFSET(CharacterSettings, prone_height);
LKS_DETAIL_OFFSET(CharacterSettings, skin);
LKS_DETAIL_OFFSET(CharacterSettings, step_height);
LKS_DETAIL_OFFSET(CharacterSettings, slope_limit);
LKS_DETAIL_OFFSET(CharacterSettings, snap_distance);
LKS_DETAIL_OFFSET(CharacterSettings, surface);
LKS_DETAIL_OFFSET(CharacterSettings, mask);
LKS_DETAIL_OFFSET(CharacterSettings, rides_platforms);
LKS_DETAIL_OFFSET(CharacterSettings, mass);
LKS_DETAIL_OFFSET(CharacterSettings, push_force);

LKS_DETAIL_SIZE(Character);

LKS_DETAIL_SIZE(CharacterInfo);
LKS_DETAIL_OFFSET(CharacterInfo, id);
LKS_DETAIL_OFFSET(CharacterInfo, position);
LKS_DETAIL_OFFSET(CharacterInfo, up);
LKS_DETAIL_OFFSET(CharacterInfo, height);
LKS_DETAIL_OFFSET(CharacterInfo, stance);
LKS_DETAIL_OFFSET(CharacterInfo, flags);
LKS_DETAIL_OFFSET(CharacterInfo, ground);
LKS_DETAIL_OFFSET(CharacterInfo, is_grounded);
LKS_DETAIL_OFFSET(CharacterInfo, ground_normal);
LKS_DETAIL_OFFSET(CharacterInfo, ground_collider);
LKS_DETAIL_OFFSET(CharacterInfo, ground_tag);
LKS_DETAIL_OFFSET(CharacterInfo, carried);
LKS_DETAIL_OFFSET(CharacterInfo, reserved);

LKS_DETAIL_SIZE(Moved);
LKS_DETAIL_OFFSET(Moved, displacement);
LKS_DETAIL_OFFSET(Moved, flags);
LKS_DETAIL_OFFSET(Moved, hit_count);
LKS_DETAIL_OFFSET(Moved, reserved);
LKS_DETAIL_OFFSET(Moved, hits);

LKS_DETAIL_SIZE(MotorSettings);
LKS_DETAIL_OFFSET(MotorSettings, size);
LKS_DETAIL_OFFSET(MotorSettings, air_jumps);
LKS_DETAIL_OFFSET(MotorSettings, inherits_platform_velocity);
LKS_DETAIL_OFFSET(MotorSettings, reserved);
LKS_DETAIL_OFFSET(MotorSettings, speed);
LKS_DETAIL_OFFSET(MotorSettings, crouch_speed);
LKS_DETAIL_OFFSET(MotorSettings, prone_speed);
LKS_DETAIL_OFFSET(MotorSettings, ground_acceleration);
LKS_DETAIL_OFFSET(MotorSettings, ground_braking);
LKS_DETAIL_OFFSET(MotorSettings, air_acceleration);
LKS_DETAIL_OFFSET(MotorSettings, air_braking);
LKS_DETAIL_OFFSET(MotorSettings, gravity);
LKS_DETAIL_OFFSET(MotorSettings, max_fall_speed);
LKS_DETAIL_OFFSET(MotorSettings, slide_speed);
LKS_DETAIL_OFFSET(MotorSettings, jump_height);
LKS_DETAIL_OFFSET(MotorSettings, coyote_time);
LKS_DETAIL_OFFSET(MotorSettings, jump_buffer_time);
LKS_DETAIL_OFFSET(MotorSettings, ground_knockback_braking);
LKS_DETAIL_OFFSET(MotorSettings, air_knockback_braking);

LKS_DETAIL_SIZE(Motor);

LKS_DETAIL_SIZE(MotorInfo);
LKS_DETAIL_OFFSET(MotorInfo, velocity);
LKS_DETAIL_OFFSET(MotorInfo, gravity_scale);
LKS_DETAIL_OFFSET(MotorInfo, has_jumped);
LKS_DETAIL_OFFSET(MotorInfo, reserved);

LKS_DETAIL_SIZE(MotorInput);
LKS_DETAIL_OFFSET(MotorInput, walk);
LKS_DETAIL_OFFSET(MotorInput, jump);
LKS_DETAIL_OFFSET(MotorInput, reserved);

LKS_DETAIL_SIZE(WorldInfo);
LKS_DETAIL_OFFSET(WorldInfo, tick);
LKS_DETAIL_OFFSET(WorldInfo, level);
LKS_DETAIL_OFFSET(WorldInfo, tick_rate);
LKS_DETAIL_OFFSET(WorldInfo, players);
LKS_DETAIL_OFFSET(WorldInfo, bots);
LKS_DETAIL_OFFSET(WorldInfo, reserved);

LKS_DETAIL_SIZE(ObjectInfo);
LKS_DETAIL_OFFSET(ObjectInfo, pose);
LKS_DETAIL_OFFSET(ObjectInfo, prefab);
LKS_DETAIL_OFFSET(ObjectInfo, owner);
LKS_DETAIL_OFFSET(ObjectInfo, is_at_edge);
LKS_DETAIL_OFFSET(ObjectInfo, is_collider_enabled);
LKS_DETAIL_OFFSET(ObjectInfo, is_trigger_enabled);
LKS_DETAIL_OFFSET(ObjectInfo, reserved);

LKS_DETAIL_SIZE(BodySettings);
LKS_DETAIL_OFFSET(BodySettings, size);
LKS_DETAIL_OFFSET(BodySettings, shape);
LKS_DETAIL_OFFSET(BodySettings, locks);
LKS_DETAIL_OFFSET(BodySettings, can_sleep);
LKS_DETAIL_OFFSET(BodySettings, mask);
LKS_DETAIL_OFFSET(BodySettings, reserved);
LKS_DETAIL_OFFSET(BodySettings, surface);
LKS_DETAIL_OFFSET(BodySettings, radius);
LKS_DETAIL_OFFSET(BodySettings, height);
LKS_DETAIL_OFFSET(BodySettings, box_size);
LKS_DETAIL_OFFSET(BodySettings, mass);
LKS_DETAIL_OFFSET(BodySettings, inertia);
LKS_DETAIL_OFFSET(BodySettings, friction);
LKS_DETAIL_OFFSET(BodySettings, restitution);
LKS_DETAIL_OFFSET(BodySettings, drag);
LKS_DETAIL_OFFSET(BodySettings, angular_drag);
LKS_DETAIL_OFFSET(BodySettings, gravity_scale);
LKS_DETAIL_OFFSET(BodySettings, scale);
LKS_DETAIL_OFFSET(BodySettings, centre_of_mass);
LKS_DETAIL_OFFSET(BodySettings, inertia_rotation);
LKS_DETAIL_OFFSET(BodySettings, bounce_threshold);
LKS_DETAIL_OFFSET(BodySettings, rolling_resistance);
LKS_DETAIL_OFFSET(BodySettings, has_centre_of_mass);
LKS_DETAIL_OFFSET(BodySettings, reserved_2);

LKS_DETAIL_SIZE(BodyInfo);
LKS_DETAIL_OFFSET(BodyInfo, velocity);
LKS_DETAIL_OFFSET(BodyInfo, angular_velocity);
LKS_DETAIL_OFFSET(BodyInfo, is_sleeping);
LKS_DETAIL_OFFSET(BodyInfo, reserved);
LKS_DETAIL_OFFSET(BodyInfo, centre_of_mass);

LKS_DETAIL_SIZE(Contact);
LKS_DETAIL_OFFSET(Contact, hit);
LKS_DETAIL_OFFSET(Contact, other);
LKS_DETAIL_OFFSET(Contact, speed);
LKS_DETAIL_OFFSET(Contact, impulse);
LKS_DETAIL_OFFSET(Contact, own_tag);
LKS_DETAIL_OFFSET(Contact, reserved);

LKS_DETAIL_SIZE(ContactPoint);
LKS_DETAIL_OFFSET(ContactPoint, other);
LKS_DETAIL_OFFSET(ContactPoint, collider);
LKS_DETAIL_OFFSET(ContactPoint, point);
LKS_DETAIL_OFFSET(ContactPoint, normal);
LKS_DETAIL_OFFSET(ContactPoint, impulse);
LKS_DETAIL_OFFSET(ContactPoint, reserved);

LKS_DETAIL_SIZE(Joint);
LKS_DETAIL_OFFSET(Joint, kind);
LKS_DETAIL_OFFSET(Joint, collide_connected);
LKS_DETAIL_OFFSET(Joint, object);
LKS_DETAIL_OFFSET(Joint, connected);
LKS_DETAIL_OFFSET(Joint, key);
LKS_DETAIL_OFFSET(Joint, anchor);
LKS_DETAIL_OFFSET(Joint, axis);
LKS_DETAIL_OFFSET(Joint, suspension_axis);
LKS_DETAIL_OFFSET(Joint, connected_anchor);
LKS_DETAIL_OFFSET(Joint, rest_rotation);
LKS_DETAIL_OFFSET(Joint, has_connected_anchor);
LKS_DETAIL_OFFSET(Joint, has_rest_rotation);
LKS_DETAIL_OFFSET(Joint, has_limits);
LKS_DETAIL_OFFSET(Joint, has_swing_limit);
LKS_DETAIL_OFFSET(Joint, min_limit);
LKS_DETAIL_OFFSET(Joint, max_limit);
LKS_DETAIL_OFFSET(Joint, swing_limit);
LKS_DETAIL_OFFSET(Joint, motor_speed);
LKS_DETAIL_OFFSET(Joint, motor_max_force);
LKS_DETAIL_OFFSET(Joint, spring_hertz);
LKS_DETAIL_OFFSET(Joint, spring_damping);
LKS_DETAIL_OFFSET(Joint, spring_target);
LKS_DETAIL_OFFSET(Joint, steering);
LKS_DETAIL_OFFSET(Joint, break_force);
LKS_DETAIL_OFFSET(Joint, break_torque);
LKS_DETAIL_OFFSET(Joint, reserved);

LKS_DETAIL_SIZE(JointInfo);
LKS_DETAIL_OFFSET(JointInfo, position);
LKS_DETAIL_OFFSET(JointInfo, speed);
LKS_DETAIL_OFFSET(JointInfo, force);
LKS_DETAIL_OFFSET(JointInfo, torque);
LKS_DETAIL_OFFSET(JointInfo, frame);
LKS_DETAIL_OFFSET(JointInfo, connected_frame);
LKS_DETAIL_OFFSET(JointInfo, reserved);

LKS_DETAIL_SIZE(BrokenJoint);
LKS_DETAIL_OFFSET(BrokenJoint, id);
LKS_DETAIL_OFFSET(BrokenJoint, key);
LKS_DETAIL_OFFSET(BrokenJoint, other);
LKS_DETAIL_OFFSET(BrokenJoint, force);
LKS_DETAIL_OFFSET(BrokenJoint, torque);
LKS_DETAIL_OFFSET(BrokenJoint, reserved);

LKS_DETAIL_SIZE(Hitbox);
LKS_DETAIL_OFFSET(Hitbox, shape);
LKS_DETAIL_OFFSET(Hitbox, reserved_0);
LKS_DETAIL_OFFSET(Hitbox, pose);
LKS_DETAIL_OFFSET(Hitbox, radius);
LKS_DETAIL_OFFSET(Hitbox, height);
LKS_DETAIL_OFFSET(Hitbox, box_size);
LKS_DETAIL_OFFSET(Hitbox, surface);
LKS_DETAIL_OFFSET(Hitbox, reserved);

LKS_DETAIL_SIZE(TickTime);
LKS_DETAIL_OFFSET(TickTime, tick);
LKS_DETAIL_OFFSET(TickTime, fraction);

LKS_DETAIL_SIZE(SeenObject);
LKS_DETAIL_OFFSET(SeenObject, pose);
LKS_DETAIL_OFFSET(SeenObject, height);
LKS_DETAIL_OFFSET(SeenObject, reserved);

LKS_DETAIL_SIZE(Anchor);
LKS_DETAIL_OFFSET(Anchor, object);
LKS_DETAIL_OFFSET(Anchor, point);

LKS_DETAIL_SIZE(Tether);
LKS_DETAIL_OFFSET(Tether, ends);
LKS_DETAIL_OFFSET(Tether, min_length);
LKS_DETAIL_OFFSET(Tether, max_length);
LKS_DETAIL_OFFSET(Tether, reserved);

LKS_DETAIL_SIZE(LoadReport);
LKS_DETAIL_OFFSET(LoadReport, format_version);
LKS_DETAIL_OFFSET(LoadReport, changes);
LKS_DETAIL_OFFSET(LoadReport, reserved);
LKS_DETAIL_OFFSET(LoadReport, build_id);

LKS_DETAIL_SIZE(LoadChange);
LKS_DETAIL_OFFSET(LoadChange, object);
LKS_DETAIL_OFFSET(LoadChange, prefab);
LKS_DETAIL_OFFSET(LoadChange, kind);
LKS_DETAIL_OFFSET(LoadChange, reserved);
LKS_DETAIL_OFFSET(LoadChange, field);
LKS_DETAIL_OFFSET(LoadChange, text);

LKS_DETAIL_SIZE(ReplayInfo);
LKS_DETAIL_OFFSET(ReplayInfo, first_tick);
LKS_DETAIL_OFFSET(ReplayInfo, last_tick);
LKS_DETAIL_OFFSET(ReplayInfo, last_hash);
LKS_DETAIL_OFFSET(ReplayInfo, keyframes);
LKS_DETAIL_OFFSET(ReplayInfo, jumps);
LKS_DETAIL_OFFSET(ReplayInfo, tick_rate);
LKS_DETAIL_OFFSET(ReplayInfo, levels);
LKS_DETAIL_OFFSET(ReplayInfo, revision);
LKS_DETAIL_OFFSET(ReplayInfo, is_of_other_revision);
LKS_DETAIL_OFFSET(ReplayInfo, ending);
LKS_DETAIL_OFFSET(ReplayInfo, gaps);
LKS_DETAIL_OFFSET(ReplayInfo, has_poses);
LKS_DETAIL_OFFSET(ReplayInfo, reserved);
LKS_DETAIL_OFFSET(ReplayInfo, build_id);

LKS_DETAIL_SIZE(ReplayGap);
LKS_DETAIL_OFFSET(ReplayGap, from_tick);
LKS_DETAIL_OFFSET(ReplayGap, to_tick);

LKS_DETAIL_SIZE(ReplayReport);
LKS_DETAIL_OFFSET(ReplayReport, differs);
LKS_DETAIL_OFFSET(ReplayReport, reserved_0);
LKS_DETAIL_OFFSET(ReplayReport, tick);
LKS_DETAIL_OFFSET(ReplayReport, object);
LKS_DETAIL_OFFSET(ReplayReport, agreed_ticks);
LKS_DETAIL_OFFSET(ReplayReport, reserved);
LKS_DETAIL_OFFSET(ReplayReport, text);

LKS_DETAIL_SIZE(SessionSettings);
LKS_DETAIL_OFFSET(SessionSettings, size);
LKS_DETAIL_OFFSET(SessionSettings, max_packet_bytes);
LKS_DETAIL_OFFSET(SessionSettings, max_players);
LKS_DETAIL_OFFSET(SessionSettings, max_players_per_connection);
LKS_DETAIL_OFFSET(SessionSettings, max_spectators);
LKS_DETAIL_OFFSET(SessionSettings, input_delay_ticks);
LKS_DETAIL_OFFSET(SessionSettings, max_slew_percent);
LKS_DETAIL_OFFSET(SessionSettings, hash_interval_ticks);
LKS_DETAIL_OFFSET(SessionSettings, max_repairs);
LKS_DETAIL_OFFSET(SessionSettings, snapshot_bytes_per_second);
LKS_DETAIL_OFFSET(SessionSettings, max_prediction_us);
LKS_DETAIL_OFFSET(SessionSettings, max_input_delay_us);
LKS_DETAIL_OFFSET(SessionSettings, max_catch_up_us);
LKS_DETAIL_OFFSET(SessionSettings, max_press_lateness_us);
LKS_DETAIL_OFFSET(SessionSettings, warn_after_us);
LKS_DETAIL_OFFSET(SessionSettings, drop_after_us);
LKS_DETAIL_OFFSET(SessionSettings, hold_seat_us);
LKS_DETAIL_OFFSET(SessionSettings, connect_timeout_us);
LKS_DETAIL_OFFSET(SessionSettings, stop_on_failure);
LKS_DETAIL_OFFSET(SessionSettings, keep_seats);
LKS_DETAIL_OFFSET(SessionSettings, host_timeout_us);
LKS_DETAIL_OFFSET(SessionSettings, allow_lone_survivor);
LKS_DETAIL_OFFSET(SessionSettings, reserved);
LKS_DETAIL_OFFSET(SessionSettings, message_bytes_per_second);

LKS_DETAIL_SIZE(Recipients);
LKS_DETAIL_OFFSET(Recipients, players);
LKS_DETAIL_OFFSET(Recipients, spectators);
LKS_DETAIL_OFFSET(Recipients, authority);
LKS_DETAIL_OFFSET(Recipients, reserved);

LKS_DETAIL_SIZE(MessageInfo);
LKS_DETAIL_OFFSET(MessageInfo, from);
LKS_DETAIL_OFFSET(MessageInfo, has_peer);
LKS_DETAIL_OFFSET(MessageInfo, peer);
LKS_DETAIL_OFFSET(MessageInfo, to);
LKS_DETAIL_OFFSET(MessageInfo, reserved);

LKS_DETAIL_SIZE(SessionInfo);
LKS_DETAIL_OFFSET(SessionInfo, phase);
LKS_DETAIL_OFFSET(SessionInfo, is_authority);
LKS_DETAIL_OFFSET(SessionInfo, local_players);
LKS_DETAIL_OFFSET(SessionInfo, local_player);
LKS_DETAIL_OFFSET(SessionInfo, was_reset);
LKS_DETAIL_OFFSET(SessionInfo, tick_fraction);
LKS_DETAIL_OFFSET(SessionInfo, epoch);
LKS_DETAIL_OFFSET(SessionInfo, has_host_migration);
LKS_DETAIL_OFFSET(SessionInfo, waiting_players);
LKS_DETAIL_OFFSET(SessionInfo, reserved);

LKS_DETAIL_SIZE(PeerInfo);
LKS_DETAIL_OFFSET(PeerInfo, peer);
LKS_DETAIL_OFFSET(PeerInfo, players);
LKS_DETAIL_OFFSET(PeerInfo, round_trip_us);
LKS_DETAIL_OFFSET(PeerInfo, incoming_loss_percent);
LKS_DETAIL_OFFSET(PeerInfo, outgoing_loss_percent);
LKS_DETAIL_OFFSET(PeerInfo, is_silent);
LKS_DETAIL_OFFSET(PeerInfo, is_too_slow);
LKS_DETAIL_OFFSET(PeerInfo, reserved);

LKS_DETAIL_SIZE(Notice);
LKS_DETAIL_OFFSET(Notice, kind);
LKS_DETAIL_OFFSET(Notice, cause);
LKS_DETAIL_OFFSET(Notice, peer);
LKS_DETAIL_OFFSET(Notice, tick);
LKS_DETAIL_OFFSET(Notice, object);
LKS_DETAIL_OFFSET(Notice, count);
LKS_DETAIL_OFFSET(Notice, player);
LKS_DETAIL_OFFSET(Notice, request);
LKS_DETAIL_OFFSET(Notice, message_id);
LKS_DETAIL_OFFSET(Notice, players);
LKS_DETAIL_OFFSET(Notice, text);

LKS_DETAIL_SIZE(Stats);
LKS_DETAIL_OFFSET(Stats, rollbacks);
LKS_DETAIL_OFFSET(Stats, resimulated_ticks);
LKS_DETAIL_OFFSET(Stats, stalled_ticks);
LKS_DETAIL_OFFSET(Stats, presses_made);
LKS_DETAIL_OFFSET(Stats, presses_applied);
LKS_DETAIL_OFFSET(Stats, presses_dropped);
LKS_DETAIL_OFFSET(Stats, stand_ins);
LKS_DETAIL_OFFSET(Stats, desyncs);
LKS_DETAIL_OFFSET(Stats, repairs);
LKS_DETAIL_OFFSET(Stats, reconnects);
LKS_DETAIL_OFFSET(Stats, bytes_sent);
LKS_DETAIL_OFFSET(Stats, bytes_received);
LKS_DETAIL_OFFSET(Stats, packets_sent);
LKS_DETAIL_OFFSET(Stats, packets_received);
LKS_DETAIL_OFFSET(Stats, packets_rejected);
LKS_DETAIL_OFFSET(Stats, largest_packet);
LKS_DETAIL_OFFSET(Stats, input_delay_ticks);
LKS_DETAIL_OFFSET(Stats, failed_callbacks);
LKS_DETAIL_OFFSET(Stats, skipped_ticks);
LKS_DETAIL_OFFSET(Stats, commands_dropped);
LKS_DETAIL_OFFSET(Stats, messages_undelivered);
LKS_DETAIL_OFFSET(Stats, messages_missed);
LKS_DETAIL_OFFSET(Stats, culled_objects);
LKS_DETAIL_OFFSET(Stats, reserved);

LKS_DETAIL_SIZE(Shown);
LKS_DETAIL_OFFSET(Shown, id);
LKS_DETAIL_OFFSET(Shown, prefab);
LKS_DETAIL_OFFSET(Shown, pose);
LKS_DETAIL_OFFSET(Shown, owner);
LKS_DETAIL_OFFSET(Shown, is_owner);
LKS_DETAIL_OFFSET(Shown, time);

LKS_DETAIL_SIZE(ViewSettings);
LKS_DETAIL_OFFSET(ViewSettings, size);
LKS_DETAIL_OFFSET(ViewSettings, timeline);
LKS_DETAIL_OFFSET(ViewSettings, snap_distance);
LKS_DETAIL_OFFSET(ViewSettings, snap_degrees);
LKS_DETAIL_OFFSET(ViewSettings, fade_us);
LKS_DETAIL_OFFSET(ViewSettings, max_extrapolation_us);

LKS_DETAIL_SIZE(DebugDrawSettings);
LKS_DETAIL_OFFSET(DebugDrawSettings, size);
LKS_DETAIL_OFFSET(DebugDrawSettings, kinds);
LKS_DETAIL_OFFSET(DebugDrawSettings, centre);
LKS_DETAIL_OFFSET(DebugDrawSettings, half_extents);
LKS_DETAIL_OFFSET(DebugDrawSettings, max_lines);
LKS_DETAIL_OFFSET(DebugDrawSettings, reserved);

LKS_DETAIL_SIZE(DebugLine);
LKS_DETAIL_OFFSET(DebugLine, from);
LKS_DETAIL_OFFSET(DebugLine, to);
LKS_DETAIL_OFFSET(DebugLine, object);
LKS_DETAIL_OFFSET(DebugLine, kind);
LKS_DETAIL_OFFSET(DebugLine, colour);
LKS_DETAIL_OFFSET(DebugLine, reserved);

LKS_DETAIL_SIZE(RecordSettings);
LKS_DETAIL_OFFSET(RecordSettings, size);
LKS_DETAIL_OFFSET(RecordSettings, keyframe_interval_ticks);
LKS_DETAIL_OFFSET(RecordSettings, max_bytes);
LKS_DETAIL_OFFSET(RecordSettings, pose_interval_ticks);
LKS_DETAIL_OFFSET(RecordSettings, reserved);

LKS_DETAIL_SIZE(LinkSettings);
LKS_DETAIL_OFFSET(LinkSettings, size);
LKS_DETAIL_OFFSET(LinkSettings, reserved);
LKS_DETAIL_OFFSET(LinkSettings, delay_us);
LKS_DETAIL_OFFSET(LinkSettings, jitter_us);
LKS_DETAIL_OFFSET(LinkSettings, loss);
LKS_DETAIL_OFFSET(LinkSettings, repeat);
LKS_DETAIL_OFFSET(LinkSettings, reorder);
LKS_DETAIL_OFFSET(LinkSettings, reorder_us);
LKS_DETAIL_OFFSET(LinkSettings, damage);
LKS_DETAIL_OFFSET(LinkSettings, bits_per_second);
LKS_DETAIL_OFFSET(LinkSettings, queue_bytes);

LKS_DETAIL_SIZE(MatchMachine);
LKS_DETAIL_OFFSET(MatchMachine, address);
LKS_DETAIL_OFFSET(MatchMachine, frame_us);
LKS_DETAIL_OFFSET(MatchMachine, next_frame_us);
LKS_DETAIL_OFFSET(MatchMachine, clock_skew_ppm);
LKS_DETAIL_OFFSET(MatchMachine, partition);
LKS_DETAIL_OFFSET(MatchMachine, reserved);

} // namespace lks
