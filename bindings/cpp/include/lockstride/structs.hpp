// Settings and results, with the bytes of C's.
// It is generated from lockstride.h by `cargo xtask generate`; do not edit it.
// clang-format off

#pragma once

#include "flag.hpp"
#include "ids.hpp"
#include "pose.hpp"

namespace lks {

/// What a collider is to the game.
struct Surface {
    using Raw = LksSurface;

    /// From 0 to 31. Bit `layer` of a mask selects it.
    uint32_t layer{};
    /// Must be 0.
    uint32_t reserved_0{};
    /// Your own number, such as a material, which comes back with every hit.
    uint64_t tag{};
    /// Must be 0.
    uint64_t reserved[2]{};
};

/// A level's size and identity.
struct LevelSummary {
    using Raw = LksLevelSummary;

    /// Identifies the content. Equal on every machine, whether built or loaded.
    uint64_t hash{};
    /// How many colliders were added.
    uint32_t colliders{};
    /// How many placements were added.
    uint32_t placements{};
    /// The triangles of all meshes, boxes, hulls and heightfields that have an area.
    uint32_t triangles{};
    /// The triangles that were dropped for having none.
    uint32_t degenerate{};
    /// The lowest corner of the box around the colliders.
    Vec3 min{};
    /// The highest corner.
    Vec3 max{};
    /// For later releases.
    uint64_t reserved[4]{};
};

/// How a collider acts on what touches it.
struct SurfaceMaterial {
    using Raw = LksSurfaceMaterial;

    /// The defaults.
    SurfaceMaterial() {
        lks_surface_material_default(reinterpret_cast<Raw *>(this), sizeof(Raw), nullptr);
    }

    /// Set by `lks_surface_material_default`.
    uint32_t size{};
    /// Whether it blocks only what comes at its front; false by default. The front of a mesh's
    /// triangle a, b, c faces along the cross product of b - a and c - a, and that of a heightfield
    /// is its top. A box or a hull becomes a jump-through platform, with only the faces toward its
    /// own +y. A sphere or a capsule cannot be one-sided.
    Flag is_one_sided{};
    /// The geometric mean by default.
    CombineMode friction_combine{};
    /// The maximum by default.
    CombineMode restitution_combine{};
    /// From 0 to 10. With -1, the default, each body's own friction holds.
    Fx friction{};
    /// From 0 to 1. With -1, the default, each body's own restitution holds.
    Fx restitution{};
    /// The velocity of a conveyor's belt, in the collider's own axes, up to 100 m/s along each. It
    /// carries characters, and drags bodies by friction.
    Vec3 surface_velocity{};
};

/// Which collider something touched. When all else is equal, results are in order of kind and id.
struct ColliderId {
    using Raw = LksColliderId;

    /// What the id stands for.
    ColliderKind kind{};
    /// For later releases.
    uint32_t reserved{};
    /// An index or your own id, by `kind`.
    uint64_t id{};
};

/// Where something was touched.
struct Hit {
    using Raw = LksHit;

    /// On the collider's surface.
    Vec3 point{};
    /// Of length one, out of the surface toward whatever touched it.
    Vec3 normal{};
    /// For a cast, how far it went. For an overlap or a closest point, the gap, which is negative
    /// inside. For a character's move, zero.
    Fx distance{};
    /// What was touched.
    ColliderId collider{};
    /// That collider's tag.
    uint64_t tag{};
    /// For later releases.
    uint64_t reserved[2]{};
};

/// A character's size and limits.
struct CharacterSettings {
    using Raw = LksCharacterSettings;

    /// The defaults.
    CharacterSettings() {
        lks_character_settings_default(reinterpret_cast<Raw *>(this), sizeof(Raw), nullptr);
    }

    /// Set by `lks_character_settings_default`.
    uint32_t size{};
    /// A capsule by default.
    CharacterShape shape{};
    /// From 0.01 to 5; 0.5 by default. A move is cut into quarters of this, so a small radius at a
    /// high speed costs more.
    Fx radius{};
    /// Standing, caps included. From twice the radius to 20; 2 by default.
    Fx height{};
    /// From twice the radius to `height`. The default, 0, stands for 60% of `height`, or as low as
    /// the radius allows.
    Fx crouch_height{};
    /// From twice the radius to the crouching height. The default, 0, stands for twice the radius.
    Fx prone_height{};
    /// The gap kept to surfaces, from 0 to the radius; 0.02 by default. It is given up before a
    /// character counts as crushed. Too much and the character floats and sticks in doorways.
    Fx skin{};
    /// The highest ledge that it walks onto, inclusive, from 0 to `height`; 0.3 by default. At 0 it
    /// takes no steps, though its round foot still rolls over what it meets at a walkable angle.
    Fx step_height{};
    /// The steepest walkable slope in degrees, inclusive, from 0 to 90; 45 by default. Values over
    /// 85 act as 85.
    Fx slope_limit{};
    /// The longest drop over which it stays on the ground, from 0 to 20; 0.3 by default. Under the
    /// height of a stair it hops down stairs. At 0 it also flies off the crests of slopes.
    Fx snap_distance{};
    /// Its own layer and tag, as queries and other characters see them.
    Surface surface{};
    /// A bit for each layer that blocks it; all by default. Two characters block each other only if
    /// each has the other's layer here.
    uint32_t mask{};
    /// Whether a moving collider carries it when it stands there. True by default.
    Flag rides_platforms{};
    /// In kilograms, from 0.01 to 1,000,000; 80 by default. It weighs down the body that it stands
    /// on, and decides how far a body or a tether moves it.
    Fx mass{};
    /// The most with which it pushes a body or holds against one, in newtons, from 0 to 1,000,000;
    /// 800 by default, which slides a crate of up to 160 kg with the default friction and gravity.
    Fx push_force{};
};

/// A character as it stands.
struct CharacterInfo {
    using Raw = LksCharacterInfo;

    /// The id that it was made with.
    uint64_t id{};
    /// A capsule's lowest point, or a sphere's centre.
    Vec3 position{};
    /// The direction against gravity, of length one.
    Vec3 up{};
    /// The height that it has now, which is less than it wants while there is no room.
    Fx height{};
    /// The lowest stance that is as tall as it is now.
    Stance stance{};
    /// What it met in its last move, and whether a collider has crushed it since.
    CollisionFlags flags{};
    /// What is under it.
    Ground ground{};
    /// Whether that is `LKS_GROUND_WALKABLE`.
    Flag is_grounded{};
    /// The normal of the surface under it: on a step's edge, that of the top. Zero in the air.
    Vec3 ground_normal{};
    /// What it stands on or slides down.
    ColliderId ground_collider{};
    /// That collider's tag.
    uint64_t ground_tag{};
    /// How far its platform last carried it. Zero again after each move.
    Vec3 carried{};
    /// For later releases.
    uint64_t reserved[12]{};
};

/// The outcome of a move.
struct Moved {
    using Raw = LksMoved;

    /// How far the character really went.
    Vec3 displacement{};
    /// What it met.
    CollisionFlags flags{};
    /// How many of `hits` are set. The rest are left alone.
    uint32_t hit_count{};
    /// For later releases.
    uint64_t reserved[4]{};
    /// The first walls and ceilings that it met and the ground that it landed on, each once.
    Hit hits[16]{};
};

/// How a motor moves its character.
struct MotorSettings {
    using Raw = LksMotorSettings;

    /// The defaults.
    MotorSettings() {
        lks_motor_settings_default(reinterpret_cast<Raw *>(this), sizeof(Raw), nullptr);
    }

    /// Set by `lks_motor_settings_default`.
    uint32_t size{};
    /// How many more jumps it has before it lands, up to 255; none by default.
    uint32_t air_jumps{};
    /// Whether it keeps a platform's sideways and upward velocity on leaving it; true by default.
    /// Without that, a jump on a train lands further back.
    Flag inherits_platform_velocity{};
    /// Must be 0.
    uint32_t reserved{};
    /// The speed of a `walk` of length one when standing, up to 1,000; 5 by default.
    Fx speed{};
    /// Likewise when crouching; 2.5 by default.
    Fx crouch_speed{};
    /// Likewise when prone; 1 by default.
    Fx prone_speed{};
    /// The rate of reaching the wanted velocity on the ground; 60 by default. Low feels like ice.
    Fx ground_acceleration{};
    /// The same rate when the wanted speed is lower than the present one; 60 by default.
    Fx ground_braking{};
    /// The rate of reaching the wanted velocity in the air; 20 by default. At 0 it cannot steer.
    Fx air_acceleration{};
    /// The same rate when the wanted speed is lower than the present one; 5 by default.
    Fx air_braking{};
    /// Against the character's up direction, up to 10,000; 10 by default.
    Fx gravity{};
    /// The fastest fall, up to 1,000; 55 by default.
    Fx max_fall_speed{};
    /// The fastest slide down steep ground, as a speed of fall, up to 1,000; 55 by default. At 0 a
    /// character clings to any slope, though it cannot climb or jump from it.
    Fx slide_speed{};
    /// How high a jump goes at a gravity scale of one, up to 1,000; 1 by default.
    Fx jump_height{};
    /// For how long after walking off an edge it may still jump, up to 10; 0 by default. About 0.1
    /// forgives a late press.
    Fx coyote_time{};
    /// For how long a press in the air waits for a landing, up to 10; 0 by default. About 0.1
    /// forgives an early press.
    Fx jump_buffer_time{};
    /// The rate at which an impulse fades on the ground; 20 by default.
    Fx ground_knockback_braking{};
    /// The rate at which its sideways part fades in the air; 2 by default.
    Fx air_knockback_braking{};
};

/// A motor as it stands.
struct MotorInfo {
    using Raw = LksMotorInfo;

    /// The velocity that it moves with. While it rides, that is relative to its platform.
    Vec3 velocity{};
    /// What gravity is multiplied by.
    Fx gravity_scale{};
    /// Whether the last step began a jump.
    Flag has_jumped{};
    /// For later releases.
    uint32_t reserved[15]{};
};

/// The state as a whole.
struct WorldInfo {
    using Raw = LksWorldInfo;

    /// How many ticks have been simulated. In a callback, the current one counts.
    uint64_t tick{};
    /// The index of the active level.
    uint32_t level{};
    /// Ticks in a second.
    uint32_t tick_rate{};
    /// The players in the world.
    PlayerSet players{};
    /// Those of them whose input the authority supplies.
    PlayerSet bots{};
    /// For later releases.
    uint64_t reserved[4]{};
};

/// What every object has.
struct ObjectInfo {
    using Raw = LksObjectInfo;

    /// Where it is and how it is turned. A character's position is its feet.
    Pose pose{};
    /// What it was made from.
    PrefabId prefab{};
    /// The player who controls it, or 0.
    PlayerId owner{};
    /// Whether its last move was stopped by the edge of the world.
    Flag is_at_edge{};
    /// Whether it has a collider that is switched on.
    Flag is_collider_enabled{};
    /// Whether it has a trigger that is switched on.
    Flag is_trigger_enabled{};
    /// For later releases.
    uint64_t reserved[4]{};
};

/// A body's shape, mass and material.
struct BodySettings {
    using Raw = LksBodySettings;

    /// The defaults.
    BodySettings() {
        lks_body_settings_default(reinterpret_cast<Raw *>(this), sizeof(Raw), nullptr);
    }

    /// Set by `lks_body_settings_default`.
    uint32_t size{};
    /// Around the object's position; a sphere by default. It is the prefab's for good, as are its
    /// measurements and `surface`.
    BodyShape shape{};
    /// None by default.
    Locks locks{};
    /// Whether it stops being simulated while it and all that it touches are still. True by
    /// default.
    Flag can_sleep{};
    /// A bit for each layer that it meets; all by default. It meets another body or a character
    /// only if each has the other's layer in its mask.
    uint32_t mask{};
    /// Must be 0.
    uint32_t reserved{};
    /// Its own layer and tag.
    Surface surface{};
    /// Of a sphere or a capsule, from 0.01 to 20; 0.5 by default.
    Fx radius{};
    /// Of a capsule, caps included, from twice the radius to 40; 2 by default.
    Fx height{};
    /// The full size of a box, from 0.02 to 40 on each axis; 1 by default.
    Vec3 box_size{};
    /// From 0.01 to 1,000,000; 1 by default. A body sinks into one under it that is some hundred
    /// times lighter.
    Fx mass{};
    /// The principal moments about the centre of mass, each above 0. The default, all zeros, stands
    /// for those of its shape at uniform density.
    Vec3 inertia{};
    /// From 0 to 10; 0.5 by default. Two bodies use the geometric mean of theirs.
    Fx friction{};
    /// The share of its speed that a bounce keeps, from 0, the default, to 1. Two bodies use the
    /// greater of theirs.
    Fx restitution{};
    /// The rate at which its velocity fades, per second, from 0, the default, to 1,000.
    Fx drag{};
    /// The same for its spin.
    Fx angular_drag{};
    /// What the game's gravity is multiplied by, from -100 to 100; 1 by default.
    Fx gravity_scale{};
    /// Stretches the shape and `centre_of_mass` along the body's own axes, by 0.001 to 1,000; 1 by
    /// default. A radius grows by the greatest of the scales across it. The mass stays as it is.
    Vec3 scale{};
    /// In its own coordinates, if `has_centre_of_mass`.
    Vec3 centre_of_mass{};
    /// Turns the axes of a given `inertia` away from the body's own. None by default.
    Quat inertia_rotation{};
    /// The least speed that bounces, from 0 to 500; 1 by default. Two bodies use that of the one
    /// with the greater restitution.
    Fx bounce_threshold{};
    /// The force that slows its rolling, as a share of the force that it presses with: from 0, the
    /// default, to 1. Two bodies use the greater of theirs.
    Fx rolling_resistance{};
    /// False, the default, for the centre of mass of its shape at uniform density.
    Flag has_centre_of_mass{};
    /// Must be 0.
    uint32_t reserved_2{};
};

/// How a body moves. Its pose is its object's.
struct BodyInfo {
    using Raw = LksBodyInfo;

    /// Of its centre of mass.
    Vec3 velocity{};
    /// About the world's axes, in radians a second.
    Vec3 angular_velocity{};
    /// Whether it has come to rest and is not being simulated.
    Flag is_sleeping{};
    /// For later releases.
    uint32_t reserved{};
    /// In the world.
    Vec3 centre_of_mass{};
};

/// A touch between a body and something else, as one of the two sees it.
struct Contact {
    using Raw = LksContact;

    /// The other's collider and tag, the middle of where they touch, and the normal toward this
    /// object. The distance is zero.
    Hit hit{};
    /// The other object, or 0 for the level.
    ObjectId other{};
    /// How fast they were closing along the normal when the tick began.
    Fx speed{};
    /// How hard they pressed along the normal during the tick, in newton seconds.
    Fx impulse{};
    /// The tag of this object's own part that touches.
    uint64_t own_tag{};
    /// For later releases.
    uint64_t reserved[1]{};
};

/// One point of a contact. A crate that lies flat has four, and a ball one. While two things touch,
/// a corner that is on the verge of contact counts too.
struct ContactPoint {
    using Raw = LksContactPoint;

    /// The other object, or 0 for the level.
    ObjectId other{};
    /// The other's collider.
    ColliderId collider{};
    /// Where they touch.
    Vec3 point{};
    /// Of length one, out of the other toward this object.
    Vec3 normal{};
    /// Its share of the contact's impulse, in newton seconds.
    Fx impulse{};
    /// For later releases.
    uint64_t reserved[2]{};
};

/// Describes a joint. Zero is each field's default. Limits, motor and spring measure `object`
/// against `connected`, along or about `axis`.
struct Joint {
    using Raw = LksJoint;

    /// Which motion it leaves free.
    JointKind kind{};
    /// Whether the two objects still collide.
    Flag collide_connected{};
    /// A body or a character, which the joint moves, or any other object, which it follows.
    ObjectId object{};
    /// Likewise, or none for the world.
    ObjectId connected{};
    /// Your own number for this joint among those of `object`, which then gives its id. With 0 the
    /// joint gets an id of its own.
    uint64_t key{};
    /// Where it holds `object`, in that object's coordinates.
    Vec3 anchor{};
    /// In the coordinates of `object`, of any length. Zero stands for +y, or +x for a wheel.
    Vec3 axis{};
    /// The direction of a wheel's suspension, in the coordinates of `object`. Zero stands for +y.
    Vec3 suspension_axis{};
    /// Where it holds `connected`, in that object's coordinates.
    Vec3 connected_anchor{};
    /// The rotation of `object`, in the coordinates of `connected`, at which its angles are zero.
    Quat rest_rotation{};
    /// If false, `connected_anchor` is wherever `anchor` is when the joint is made.
    Flag has_connected_anchor{};
    /// If false, `rest_rotation` is the one that `object` has when the joint is made.
    Flag has_rest_rotation{};
    /// Whether `min_limit` and `max_limit` hold.
    Flag has_limits{};
    /// Whether `swing_limit` holds.
    Flag has_swing_limit{};
    /// The least angle, travel or length.
    Fx min_limit{};
    /// The greatest. Angles may span up to a whole turn, and lengths reach 10,000 m.
    Fx max_limit{};
    /// A ball joint's greatest angle from its axis, from 0 to pi.
    Fx swing_limit{};
    /// The speed that its motor drives it at, up to 500. At 0 the motor is a brake.
    Fx motor_speed{};
    /// The most that its motor gives, in newtons or newton metres.
    Fx motor_max_force{};
    /// How often the two bodies alone would swing on its spring in a second: from 0.01 to 1,000, or
    /// 0 for no spring.
    Fx spring_hertz{};
    /// The damping ratio, from 0 to 100. 1 is the least that does not overshoot.
    Fx spring_damping{};
    /// The position that its spring pulls toward.
    Fx spring_target{};
    /// How far a wheel is turned about its suspension, from -pi to pi.
    Fx steering{};
    /// It breaks once it needs more than this many newtons; 0 for never.
    Fx break_force{};
    /// The same in newton metres.
    Fx break_torque{};
    /// Must be 0.
    uint64_t reserved[8]{};
};

/// Where a joint is, and what it did in the last step that solved it.
struct JointInfo {
    using Raw = LksJointInfo;

    /// Its angle, travel or length: what its limits measure.
    Fx position{};
    /// How fast that changes.
    Fx speed{};
    /// On its object, along the world's axes, in newtons.
    Vec3 force{};
    /// Likewise, in newton metres.
    Vec3 torque{};
    /// Its anchor on its object, in the world. The axis is the frame's +x.
    Pose frame{};
    /// The same on the connected object. A wheel's suspension is along this frame's +y.
    Pose connected_frame{};
    /// For later releases.
    uint64_t reserved[4]{};
};

/// A joint that has broken, as the object at one end sees it.
struct BrokenJoint {
    using Raw = LksBrokenJoint;

    /// The joint, which is gone.
    JointId id{};
    /// Its key.
    uint64_t key{};
    /// The object at the other end, or none for the world.
    ObjectId other{};
    /// The size of its last force, in newtons.
    Fx force{};
    /// The size of its last torque, in newton metres.
    Fx torque{};
    /// For later releases.
    uint64_t reserved[4]{};
};

/// A moment in a match. Poses are blended from those after `tick - 1` to those after `tick`, and
/// all else is `tick`'s throughout.
struct TickTime {
    using Raw = LksTickTime;

    /// The tick that is under way.
    uint64_t tick{};
    /// How much of it has passed, from 0 to 1. It is over 1 for an object that is extrapolated.
    Fx fraction{};
};

/// An object as a player saw it.
struct SeenObject {
    using Raw = LksSeenObject;

    /// Where it was drawn.
    Pose pose{};
    /// The height of its character, or 0.
    Fx height{};
    /// For later releases.
    uint64_t reserved[4]{};
};

/// Where one end of a tether is tied.
struct Anchor {
    using Raw = LksAnchor;

    /// A body or a character, which the tether moves; any other object, which it follows; or 0.
    ObjectId object{};
    /// In the object's own coordinates, or in the world's if there is none. On a body, no further
    /// from the centre than the body's longest diagonal.
    Vec3 point{};
};

/// A distance joint: a rope or a rod.
struct Tether {
    using Raw = LksTether;

    /// What it joins.
    Anchor ends[2]{};
    /// From 0 to `max_length`.
    Fx min_length{};
    /// From 0 to 10,000 m.
    Fx max_length{};
    /// Must be 0.
    uint64_t reserved[4]{};
};

/// Where a loaded snapshot came from.
struct LoadReport {
    using Raw = LksLoadReport;

    /// The version of the file's format, or 0 if the snapshot was not loaded. Version 1 holds no
    /// names, so store such a save again.
    uint32_t format_version{};
    /// How many changes there were: 0 if the state is exactly the one that was stored.
    uint32_t changes{};
    /// For later releases.
    uint32_t reserved[6]{};
    /// The build id of the game that wrote it, ending in a zero byte. Empty in version 1.
    char build_id[256]{};
};

/// One thing that a load changed: in every object of a prefab, in one object, or in the world.
struct LoadChange {
    using Raw = LksLoadChange;

    /// The one object that it is about, or 0.
    ObjectId object{};
    /// The prefab, or 0 for the world.
    PrefabId prefab{};
    /// What happened.
    LoadChangeKind kind{};
    /// For later releases.
    uint32_t reserved[3]{};
    /// The path of the field, behaviour or part, ending in a zero byte. It may be empty.
    char field[256]{};
    /// All of it as a sentence, ending in a zero byte.
    char text[512]{};
};

/// What a replay holds.
struct ReplayInfo {
    using Raw = LksReplayInfo;

    /// The tick of its first state.
    uint64_t first_tick{};
    /// The last tick that can be played.
    uint64_t last_tick{};
    /// The recorded hash of that tick, or 0 if only its checksum is stored, as in a clip that ends
    /// before the tick on which it was cut.
    uint64_t last_hash{};
    /// How many keyframes it holds.
    uint64_t keyframes{};
    /// How often after the start the recording machine's world was replaced: repairs and
    /// reconnects.
    uint64_t jumps{};
    /// Ticks in a second.
    uint32_t tick_rate{};
    /// How many levels it holds.
    uint32_t levels{};
    /// The revision of the simulation that recorded it.
    uint32_t revision{};
    /// Whether that is not this library's. If so, playback is exact only at the keyframes.
    Flag is_of_other_revision{};
    /// Whether its file is whole.
    Ending ending{};
    /// How many runs of ticks damage has cost it.
    uint32_t gaps{};
    /// Whether it was recorded with `pose_interval_ticks`.
    Flag has_poses{};
    /// For later releases.
    uint32_t reserved[7]{};
    /// The game's build id, ending in a zero byte.
    char build_id[256]{};
};

/// Ticks that damage has cost a replay: those between these two.
struct ReplayGap {
    using Raw = LksReplayGap;

    /// The last tick that can be played before it.
    uint64_t from_tick{};
    /// The tick of the keyframe from which playback goes on.
    uint64_t to_tick{};
};

/// What verifying or comparing found.
struct ReplayReport {
    using Raw = LksReplayReport;

    /// Whether some tick differs. If none does, `tick` and `object` are 0.
    Flag differs{};
    /// For later releases.
    uint32_t reserved_0{};
    /// The first tick that differs.
    uint64_t tick{};
    /// The first object that differs, if one is known.
    ObjectId object{};
    /// How many ticks were found to agree before that. Two replays may have none in common.
    uint64_t agreed_ticks{};
    /// For later releases.
    uint64_t reserved[4]{};
    /// The finding in words, with fields and values, ending in a zero byte.
    char text[2048]{};
};

/// How a session behaves.
struct SessionSettings {
    using Raw = LksSessionSettings;

    /// The defaults.
    SessionSettings() {
        lks_session_settings_default(reinterpret_cast<Raw *>(this), sizeof(Raw), nullptr);
    }

    /// Set by `lks_session_settings_default`.
    uint32_t size{};
    /// The largest datagram, from 400 to 16,384 bytes; a connection uses the smaller of its two
    /// ends' values. Above the path's MTU, datagrams are split or lost.
    uint32_t max_packet_bytes{};
    /// Seats (player slots) in the match, bots and local players included; at most 64.
    uint32_t max_players{};
    /// How many seats one connection may ask for, as for a split screen.
    uint32_t max_players_per_connection{};
    /// Connections without a seat. Each costs as much bandwidth as a player.
    uint32_t max_spectators{};
    /// Ticks from sampling a local player's input to simulating it. Each hides a tick of round trip
    /// from prediction, and makes the controls that much slower.
    uint32_t input_delay_ticks{};
    /// How much faster or slower than real time a client runs to follow the authority, from 1 to
    /// 50. More is noticed as a change of speed; less recovers slowly from a change in latency.
    uint32_t max_slew_percent{};
    /// Ticks between the authority's hashes. Each costs a pass over the world and 10 bytes.
    uint32_t hash_interval_ticks{};
    /// How many desyncs are repaired. The next one ends the connection with its report.
    uint32_t max_repairs{};
    /// The fastest that a snapshot goes to one client. It goes slower wherever the link needs that.
    uint32_t snapshot_bytes_per_second{};
    /// How far a client runs past its last verified tick before it stalls; at most 2 s. More means
    /// longer rollbacks; less means input delay on shorter links.
    uint64_t max_prediction_us{};
    /// How far input delay rises by itself to cover a round trip that prediction does not; at most
    /// 2 s. A client on a still longer link stalls.
    uint64_t max_input_delay_us{};
    /// The most time that one update simulates. After a longer pause an authority lets the rest go,
    /// and a client catches up over several updates or skips ahead. Below a frame's length, the
    /// game slows.
    uint64_t max_catch_up_us{};
    /// A press that reaches the authority later than this is dropped rather than applied.
    uint64_t max_press_lateness_us{};
    /// Silence before `LKS_NOTICE_SILENT`.
    uint64_t warn_after_us{};
    /// Silence before a connection is dropped. The client then tries to reconnect.
    uint64_t drop_after_us{};
    /// How long a dropped client's players stay in the world, waiting for it.
    uint64_t hold_seat_us{};
    /// How long a client tries to connect or reconnect.
    uint64_t connect_timeout_us{};
    /// Whether the first callback that fails on a verified tick closes the session and fails its
    /// update, as a test may want. Otherwise the callback has no effect, and the match goes on.
    Flag stop_on_failure{};
    /// For an authority: whether a client that leaves, or is gone for longer than `hold_seat_us`,
    /// keeps its players in the world until it comes back or the game frees their seats.
    Flag keep_seats{};
    /// With host migration, how long the host must be silent before its clients elect another. Too
    /// low, and a host loses the match to one slow frame; too high, and all wait that much longer.
    uint64_t host_timeout_us{};
    /// With host migration, whether a client that is left alone goes on as the host. It cannot tell
    /// a dead host from a broken link, so the match may split in two until the link is back.
    Flag allow_lone_survivor{};
    /// For later releases.
    uint32_t reserved{};
    /// The fastest that an authority passes on one client's messages, each of which counts as at
    /// least 1,024 bytes. The rest wait their turn. More lets one client fill the others' links.
    uint64_t message_bytes_per_second{};
};

/// Whom a message is for. Each machine that is addressed gets it once, the sender's included.
struct Recipients {
    using Raw = LksRecipients;

    /// With all 64, whoever is in the match. A bot's messages go to the authority.
    PlayerSet players{};
    /// Whether the spectators that are connected are addressed.
    Flag spectators{};
    /// Whether the host or the server is addressed.
    Flag authority{};
    /// Must be 0.
    uint64_t reserved{};
};

/// Whom a message is from, and whom it is for.
struct MessageInfo {
    using Raw = LksMessageInfo;

    /// The sender, as the authority vouches: a player, `LKS_PLAYER_AUTHORITY`, or 0 for a
    /// spectator.
    PlayerId from{};
    /// Whether this machine is the authority and a client sent the message.
    Flag has_peer{};
    /// That client. It tells spectators apart.
    Peer peer{};
    /// Everyone who is addressed.
    Recipients to{};
    /// For later releases.
    uint64_t reserved[3]{};
};

/// A session as of its last update.
struct SessionInfo {
    using Raw = LksSessionInfo;

    /// Where it stands.
    Phase phase{};
    /// Whether it seals (confirms) ticks: offline, as a host or as a server.
    Flag is_authority{};
    /// The people who play on this machine.
    PlayerSet local_players{};
    /// The first of them, or 0. A client learns of its players when it is accepted.
    PlayerId local_player{};
    /// Whether the update loaded a snapshot. The events of the ticks that it skipped are lost, so
    /// rebuild from state whatever you have built from events.
    Flag was_reset{};
    /// How much of a tick has passed since the predicted one, from 0 to 1.
    Fx tick_fraction{};
    /// The epoch of the host that it follows or is. It starts at 0, and rises with each takeover.
    uint32_t epoch{};
    /// Whether the authority is a player's host, and both its transport and this machine's have
    /// given an address.
    Flag has_host_migration{};
    /// On an authority, the players whose seats wait for their owners.
    PlayerSet waiting_players{};
    /// For later releases.
    uint64_t reserved[2]{};
};

/// One connection, as this end sees it.
struct PeerInfo {
    using Raw = LksPeerInfo;

    /// Its other end.
    Peer peer{};
    /// The client's players.
    PlayerSet players{};
    /// The mean round trip (RTT), including the wait for each end's next frame.
    uint64_t round_trip_us{};
    /// The share of packets lost on the way here.
    uint16_t incoming_loss_percent{};
    /// The same on the way there.
    uint16_t outgoing_loss_percent{};
    /// Whether it has been silent for `warn_after_us`.
    Flag is_silent{};
    /// Whether the link cannot carry the match, in either direction.
    Flag is_too_slow{};
    /// For later releases.
    uint32_t reserved[7]{};
};

/// Something that happened, on the network or to a callback. Fields that do not apply are 0.
struct Notice {
    using Raw = LksNotice;

    /// What happened.
    NoticeKind kind{};
    /// For a disconnection or a refused player.
    Cause cause{};
    /// The other end.
    Peer peer{};
    /// For a desync or a repair, the first tick whose hash differed. For a failure, its tick. For a
    /// gap in a replay, the last tick before it. For a reset, the tick that the match goes on from.
    uint64_t tick{};
    /// For a desync, the first object that differed. For a failure, the object whose callback it
    /// was.
    ObjectId object{};
    /// For a failure, how many it stands for. Repeats are folded together, and the rest of the
    /// notice is about the first. For a gap, how many ticks later playback goes on. For a reset,
    /// how many ticks were undone.
    uint64_t count{};
    /// For an admitted player, who that is.
    PlayerId player{};
    /// For an admitted or a refused player, the number that `lks_session_request_player` gave.
    uint32_t request{};
    /// For a message that was refused or given up on, the number that its sending gave.
    uint64_t message_id{};
    /// For such a message, the players who may not have it.
    PlayerSet players{};
    /// The report in words, if there is more to say than the kind, ending in a zero byte.
    char text[1024]{};
};

/// What a session has done since it was made.
struct Stats {
    using Raw = LksStats;

    /// Times that a client went back to its verified tick and simulated forward again.
    uint64_t rollbacks{};
    /// Ticks that a client predicted again after rollbacks.
    uint64_t resimulated_ticks{};
    /// Ticks that came due while a client waited at its prediction limit.
    uint64_t stalled_ticks{};
    /// Presses that this machine's players and bots made.
    uint64_t presses_made{};
    /// Those of them that are in verified ticks.
    uint64_t presses_applied{};
    /// Presses that overflowed a queue here, or that reached this authority too late.
    uint64_t presses_dropped{};
    /// Extrapolated inputs: those that this authority made up because they had not arrived.
    uint64_t stand_ins{};
    /// Hash mismatches that this client found.
    uint64_t desyncs{};
    /// Those of them that a snapshot has mended.
    uint64_t repairs{};
    /// Times that this client connected again.
    uint64_t reconnects{};
    /// Bytes of the datagrams polled, without the transport's headers.
    uint64_t bytes_sent{};
    /// Bytes of the datagrams handled, rejected ones included.
    uint64_t bytes_received{};
    /// Datagrams polled.
    uint64_t packets_sent{};
    /// Datagrams handled.
    uint64_t packets_received{};
    /// Datagrams dropped as damaged, forged, repeated, stale or far in the future.
    uint64_t packets_rejected{};
    /// The length of the longest datagram polled.
    uint64_t largest_packet{};
    /// The input delay in force, automatic part included.
    uint64_t input_delay_ticks{};
    /// Simulation callbacks that failed on verified ticks.
    uint64_t failed_callbacks{};
    /// Ticks that this client passed over by loading a snapshot, since it could not catch up.
    uint64_t skipped_ticks{};
    /// Commands that were accepted here and never reached the authority, as far as is known: the
    /// seat was lost or the connection ended first.
    uint64_t commands_dropped{};
    /// Messages that were sent from here and given up on, for at least one recipient.
    uint64_t messages_undelivered{};
    /// Messages for this machine that were given up on.
    uint64_t messages_missed{};
    /// How many objects of the verified tick this client leaves out of its prediction.
    uint64_t culled_objects{};
    /// For later releases.
    uint64_t reserved[9]{};
};

/// An object as it is drawn: its render state.
struct Shown {
    using Raw = LksShown;

    /// The object.
    ObjectId id{};
    /// What to draw for it.
    PrefabId prefab{};
    /// Where to draw it.
    Pose pose{};
    /// The player who controls it, or 0.
    PlayerId owner{};
    /// Whether that player is on this machine.
    Flag is_owner{};
    /// The time at which it is drawn, or zero if it has disappeared.
    TickTime time{};
};

/// How an object is shown. Machines may differ.
struct ViewSettings {
    using Raw = LksViewSettings;

    /// The defaults.
    ViewSettings() {
        lks_view_settings_default(reinterpret_cast<Raw *>(this), sizeof(Raw), nullptr);
    }

    /// Set by `lks_view_settings_default`.
    uint32_t size{};
    /// Which ticks it is drawn from.
    Timeline timeline{};
    /// In metres; 5 by default. A larger correction snaps. Too low, and the object pops; too high,
    /// and it glides through walls.
    Fx snap_distance{};
    /// The same for a correction of its rotation; 50 by default.
    Fx snap_degrees{};
    /// How long a correction takes to fade; 150,000 by default, and 0 for no smoothing. Too short,
    /// and the object jerks; too long, and it is drawn where it cannot be hit.
    uint32_t fade_us{};
    /// On the verified timeline, how long it coasts when ticks stop coming; 0 by default. More
    /// hides longer gaps, and overshoots further.
    uint32_t max_extrapolation_us{};
};

/// What to draw, and where.
struct DebugDrawSettings {
    using Raw = LksDebugDrawSettings;

    /// The defaults.
    DebugDrawSettings() {
        lks_debug_draw_settings_default(reinterpret_cast<Raw *>(this), sizeof(Raw), nullptr);
    }

    /// Set by `lks_debug_draw_settings_default`.
    uint32_t size{};
    /// What to draw; everything by default.
    LineKinds kinds{};
    /// The centre of the region to draw, which is an axis-aligned box.
    Vec3 centre{};
    /// How far the region reaches from its centre on each axis; over the whole world by default.
    Vec3 half_extents{};
    /// The most lines to give; 100,000 by default. Objects come first, and a level that does not
    /// fit in the rest is drawn only around the centre.
    uint32_t max_lines{};
    /// Must be 0.
    uint32_t reserved{};
};

/// A line in the world's coordinates.
struct DebugLine {
    using Raw = LksDebugLine;

    /// Where it starts. For a contact, the point of touch.
    Vec3 from{};
    /// Where it ends.
    Vec3 to{};
    /// The object that it belongs to, or 0 for the level. From a space, the collider's or the
    /// character's id.
    ObjectId object{};
    /// The one kind of thing that it shows.
    LineKinds kind{};
    /// A colour for that kind, as 0xRRGGBB.
    uint32_t colour{};
    /// For later releases.
    uint64_t reserved{};
};

/// How a session records.
struct RecordSettings {
    using Raw = LksRecordSettings;

    /// The defaults.
    RecordSettings() {
        lks_record_settings_default(reinterpret_cast<Raw *>(this), sizeof(Raw), nullptr);
    }

    /// Set by `lks_record_settings_default`.
    uint32_t size{};
    /// Ticks between keyframes; at least 1, and 120 by default. Fewer make a larger file; more make
    /// seeking slower, and a desync's field is named further from its cause.
    uint32_t keyframe_interval_ticks{};
    /// The recording ends itself, whole, rather than grow past this. The default is also the most:
    /// 1 GiB.
    uint64_t max_bytes{};
    /// Ticks between stored poses of the objects that move, with which `lockstride view` shows
    /// smooth motion without the game's code. The default of 0 stores none, and 3 suits 60 Hz.
    uint32_t pose_interval_ticks{};
    /// For later releases.
    uint32_t reserved{};
};

/// What a link does to datagrams. Chances run from 0 to 1.
struct LinkSettings {
    using Raw = LksLinkSettings;

    /// The defaults.
    LinkSettings() {
        lks_link_settings_default(reinterpret_cast<Raw *>(this), sizeof(Raw), nullptr);
    }

    /// Set by `lks_link_settings_default`.
    uint32_t size{};
    /// Must be 0.
    uint32_t reserved{};
    /// The mean time that a datagram takes, one way.
    uint64_t delay_us{};
    /// Each takes up to this much more or less, and so may overtake another.
    uint64_t jitter_us{};
    /// The chance that a datagram is lost.
    Fx loss{};
    /// The chance that it arrives twice.
    Fx repeat{};
    /// The chance that it is held back for up to `reorder_us` more.
    Fx reorder{};
    /// See `reorder`.
    uint64_t reorder_us{};
    /// The chance that it arrives with a bit flipped, cut short or lengthened.
    Fx damage{};
    /// The bandwidth, or 0 for no limit. Each datagram counts 28 bytes more, for UDP and IP.
    uint64_t bits_per_second{};
    /// How many bytes can wait for that bandwidth, or 0 for no limit. A datagram that does not fit
    /// is dropped. A home router holds tens of thousands.
    uint64_t queue_bytes{};
};

/// What can be changed about one machine of a virtual match, besides its links.
struct MatchMachine {
    using Raw = LksMatchMachine;

    /// The peer that the authority knows it by; its index at first. Change it to move a client to
    /// another network.
    Peer address{};
    /// The time between its frames; a tick's length at first.
    uint64_t frame_us{};
    /// When its next frame runs. Put that off to freeze the machine; datagrams wait for it. With
    /// `UINT64_MAX` the machine is dead.
    uint64_t next_frame_us{};
    /// How many microseconds its clock gains in a second.
    int32_t clock_skew_ppm{};
    /// Datagrams pass only between machines that have the same number here; 0 at first.
    uint32_t partition{};
    /// Must be 0.
    uint32_t reserved[4]{};
};

} // namespace lks
