// The library's lists of constants.
// It is generated from lockstride.h by `cargo xtask generate`; do not edit it.
// clang-format off

#pragma once

#include "lockstride.h"

namespace lks {

/// `LKS_OK` or the kind of failure. Later releases may add kinds.
enum class StatusCode : LksStatus {
    /// Success.
    ok = LKS_OK,
    /// A pointer that is needed is NULL.
    null_pointer = LKS_NULL_POINTER,
    /// An argument or a setting is out of range, or is not one of its constants.
    invalid_argument = LKS_INVALID_ARGUMENT,
    /// An id or a name stands for nothing, or no longer does.
    not_found = LKS_NOT_FOUND,
    /// A buffer is too small. The count that is needed has been set.
    short_buffer = LKS_SHORT_BUFFER,
    /// Bytes are damaged, cut short, of another kind, or from another game or a later release.
    bad_data = LKS_BAD_DATA,
    /// The call is not allowed at this point.
    wrong_phase = LKS_WRONG_PHASE,
    /// The handle is in use by a call that has not returned.
    busy = LKS_BUSY,
    /// One of your callbacks returned a status other than `LKS_OK`.
    callback_failed = LKS_CALLBACK_FAILED,
    /// A limit on how many or how much has been reached.
    limit_reached = LKS_LIMIT_REACHED,
    /// A fault inside the library. Please report it, with the message.
    panic = LKS_PANIC,
    /// The handle met `LKS_PANIC` earlier.
    poisoned = LKS_POISONED,
    /// The sync test found a tick that does not repeat. The message names the field.
    sync_test_failed = LKS_SYNC_TEST_FAILED,
    /// A shape is a point or a line, as under a scale of zero. A baker can skip it.
    no_extent = LKS_NO_EXTENT,
    /// Another socket has the port.
    address_in_use = LKS_ADDRESS_IN_USE,
    /// The operating system refused. The message has its words.
    system_error = LKS_SYSTEM_ERROR,
};

/// How a collider's friction or restitution joins a body's: one of the `LKS_COMBINE_` constants.
enum class CombineMode : LksCombineMode {
    /// The square root of their product.
    geometric_mean = LKS_COMBINE_GEOMETRIC_MEAN,
    /// Half their sum.
    average = LKS_COMBINE_AVERAGE,
    /// The smaller.
    minimum = LKS_COMBINE_MINIMUM,
    /// Their product.
    multiply = LKS_COMBINE_MULTIPLY,
    /// The larger.
    maximum = LKS_COMBINE_MAXIMUM,
};

/// One of the `LKS_COLLIDER_` constants. Later releases may add kinds.
enum class ColliderKind : LksColliderKind {
    /// Nothing.
    none = LKS_COLLIDER_NONE,
    /// One of the level's colliders; the id is its index.
    level = LKS_COLLIDER_LEVEL,
    /// A moving collider or a trigger. In a world, the id is its object.
    moving = LKS_COLLIDER_MOVING,
    /// A character. In a world, the id is its object.
    character = LKS_COLLIDER_CHARACTER,
    /// A hitbox, which only a rewound query finds. The id is its object, and the tag says which.
    hitbox = LKS_COLLIDER_HITBOX,
};

/// One of the `LKS_CHARACTER_` constants.
enum class CharacterShape : LksCharacterShape {
    /// Upright along y, with steps and stances. Its position is its feet.
    capsule = LKS_CHARACTER_CAPSULE,
    /// Any direction can be up. It takes no steps, and rides over whatever it meets at a walkable
    /// angle. Its position is its centre, and the heights and `step_height` do not apply.
    sphere = LKS_CHARACTER_SPHERE,
};

/// A named height: one of the `LKS_STANCE_` constants.
enum class Stance : LksStance {
    /// At `height`.
    standing = LKS_STANCE_STANDING,
    /// At `crouch_height`.
    crouching = LKS_STANCE_CROUCHING,
    /// At `prone_height`. The capsule stays upright.
    prone = LKS_STANCE_PRONE,
};

/// What a character met: any of the `LKS_COLLISION_` bits. The first three are Unity's.
enum class CollisionFlags : LksCollisionFlags {
    /// A wall, or a slope too steep to walk.
    sides = LKS_COLLISION_SIDES,
    /// A ceiling.
    above = LKS_COLLISION_ABOVE,
    /// Walkable ground.
    below = LKS_COLLISION_BELOW,
    /// There is no room, and it overlaps something.
    crushed = LKS_COLLISION_CRUSHED,
    /// It was stopped by the edge of the world.
    world_edge = LKS_COLLISION_WORLD_EDGE,
};

constexpr CollisionFlags operator|(CollisionFlags a, CollisionFlags b) {
    return static_cast<CollisionFlags>(static_cast<LksCollisionFlags>(a) | static_cast<LksCollisionFlags>(b));
}

/// Whether any of the `wanted` bits is set.
constexpr bool has(CollisionFlags bits, CollisionFlags wanted) {
    return (static_cast<LksCollisionFlags>(bits) & static_cast<LksCollisionFlags>(wanted)) != 0;
}

/// What is under a character: one of the `LKS_GROUND_` constants.
enum class Ground : LksGround {
    /// Nothing.
    air = LKS_GROUND_AIR,
    /// Something too steep to stand on, down which it slides.
    steep = LKS_GROUND_STEEP,
    /// Walkable ground, the edge of a step, or steep faces that hold it up between them.
    walkable = LKS_GROUND_WALKABLE,
};

/// One of the `LKS_BODY_` constants.
enum class BodyShape : LksBodyShape {
    /// A ball of `radius`.
    sphere = LKS_BODY_SPHERE,
    /// A capsule of `radius` and `height`, along its own y axis.
    capsule = LKS_BODY_CAPSULE,
    /// A box of `box_size`.
    box = LKS_BODY_BOX,
    /// The shapes of the prefab's `collider`: a convex hull, or a compound of up to 1,024 spheres,
    /// capsules, boxes and hulls.
    collider = LKS_BODY_COLLIDER,
};

/// Any of the `LKS_LOCK_` bits. The axes are the world's.
enum class Locks : LksLocks {
    /// No movement along x.
    move_x = LKS_LOCK_MOVE_X,
    /// No movement along y.
    move_y = LKS_LOCK_MOVE_Y,
    /// No movement along z.
    move_z = LKS_LOCK_MOVE_Z,
    /// No turn about x.
    turn_x = LKS_LOCK_TURN_X,
    /// No turn about y.
    turn_y = LKS_LOCK_TURN_Y,
    /// No turn about z.
    turn_z = LKS_LOCK_TURN_Z,
};

constexpr Locks operator|(Locks a, Locks b) {
    return static_cast<Locks>(static_cast<LksLocks>(a) | static_cast<LksLocks>(b));
}

/// Whether any of the `wanted` bits is set.
constexpr bool has(Locks bits, Locks wanted) {
    return (static_cast<LksLocks>(bits) & static_cast<LksLocks>(wanted)) != 0;
}

/// One of the `LKS_FORCE_MODE_` constants. They mean what Unity's do.
enum class ForceMode : LksForceMode {
    /// Newtons, or newton metres, for the length of one tick.
    force = LKS_FORCE_MODE_FORCE,
    /// The same whatever the mass: metres, or radians, a second squared.
    acceleration = LKS_FORCE_MODE_ACCELERATION,
    /// Newton seconds, or newton metre seconds, at once.
    impulse = LKS_FORCE_MODE_IMPULSE,
    /// The same whatever the mass: metres, or radians, a second.
    velocity_change = LKS_FORCE_MODE_VELOCITY_CHANGE,
};

/// One of the `LKS_JOINT_` constants.
enum class JointKind : LksJointKind {
    /// Allows no motion. With a spring, every motion is sprung.
    fixed = LKS_JOINT_FIXED,
    /// Allows turning about the axis.
    hinge = LKS_JOINT_HINGE,
    /// Allows travel along the axis.
    slider = LKS_JOINT_SLIDER,
    /// Allows twist about the axis, which has the limits and the motor, and swing away from it.
    ball = LKS_JOINT_BALL,
    /// Its limits, motor and spring hold the distance between the two anchors.
    distance = LKS_JOINT_DISTANCE,
    /// Allows spin about the axis, which has the motor, and travel along the suspension, which has
    /// the limits and the spring.
    wheel = LKS_JOINT_WHEEL,
    /// Holds nothing, and only keeps the two objects from colliding.
    filter = LKS_JOINT_FILTER,
};

/// One of the `LKS_HITBOX_` constants.
enum class HitboxShape : LksHitboxShape {
    /// A ball of `radius`.
    sphere = LKS_HITBOX_SPHERE,
    /// A capsule of `radius` and `height`, along its own y axis.
    capsule = LKS_HITBOX_CAPSULE,
    /// A box of `box_size`.
    box = LKS_HITBOX_BOX,
};

/// The time at which a rewound query meets a prefab's objects, which is also the timeline that a
/// view draws them on by default: one of the `LKS_REWIND_` constants.
enum class RewindMode : LksRewindMode {
    /// Verified with hitboxes or a kinematic collider, predicted for other characters, and off for
    /// the rest. A parent and its children share one mode.
    automatic = LKS_REWIND_AUTOMATIC,
    /// Drawn from verified ticks, and hit exactly where they were drawn.
    verified = LKS_REWIND_VERIFIED,
    /// Drawn predicted, and hit where they really were at the time drawn.
    predicted = LKS_REWIND_PREDICTED,
    /// Drawn predicted, and hit where they are now, with no history kept.
    off = LKS_REWIND_OFF,
};

/// One of the `LKS_CHANGE_` constants.
enum class LoadChangeKind : LksLoadChangeKind {
    /// A field, behaviour or part is new, and has the prefab's starting value.
    added = LKS_CHANGE_ADDED,
    /// A field has another type or capacity, which holds every old value.
    widened = LKS_CHANGE_WIDENED,
    /// A field, behaviour or prefab has another name.
    renamed = LKS_CHANGE_RENAMED,
    /// A migration let data go.
    discarded = LKS_CHANGE_DISCARDED,
    /// A migration's callback ran.
    converted = LKS_CHANGE_CONVERTED,
    /// A built-in setting that play had not changed follows the new prefab.
    setting_followed = LKS_CHANGE_SETTING_FOLLOWED,
    /// The active level has been edited, has another index, or has lost a collider that was off.
    level_changed = LKS_CHANGE_LEVEL_CHANGED,
    /// An object was created for a new placement.
    object_added = LKS_CHANGE_OBJECT_ADDED,
    /// An object was left out, since its placement is gone.
    object_removed = LKS_CHANGE_OBJECT_REMOVED,
    /// An object followed its placement, or was moved clear of what it was inside.
    object_moved = LKS_CHANGE_OBJECT_MOVED,
    /// A placed object has another id, and every stored reference to it has followed.
    id_changed = LKS_CHANGE_ID_CHANGED,
};

/// What a tick does when one of its callbacks fails: one of the `LKS_ON_FAILURE_` constants.
enum class OnFailure : LksOnFailure {
    /// The whole tick is undone, and the step gives `LKS_CALLBACK_FAILED`.
    stop = LKS_ON_FAILURE_STOP,
    /// That callback has no effect, and the tick goes on, as it does in a session.
    skip = LKS_ON_FAILURE_SKIP,
};

/// Whether a replay's file is whole: one of the `LKS_ENDING_` constants.
enum class Ending : LksEnding {
    /// The recording was finished.
    whole = LKS_ENDING_WHOLE,
    /// It stops early, as after a crash.
    cut_short = LKS_ENDING_CUT_SHORT,
    /// Some of it is damaged. It plays around the damage, and `lks_replay_gap` tells what that has
    /// cost.
    damaged = LKS_ENDING_DAMAGED,
};

/// One of the `LKS_MODE_` constants.
enum class Mode : LksMode {
    /// A game on this machine alone, with one local player.
    offline = LKS_MODE_OFFLINE,
    /// The same, and clients can join.
    host = LKS_MODE_HOST,
    /// A dedicated server: a host with no player of its own.
    server = LKS_MODE_SERVER,
    /// Connects to an authority, which need not be running yet, and plays.
    client = LKS_MODE_CLIENT,
    /// Connects and only watches.
    spectator = LKS_MODE_SPECTATOR,
    /// Plays `replay`, with the game's code and the recorded levels, CONFIG and tick rate.
    playback = LKS_MODE_PLAYBACK,
};

/// Where a session stands: one of the `LKS_PHASE_` constants.
enum class Phase : LksPhase {
    /// A client is waiting for the authority to answer.
    connecting = LKS_PHASE_CONNECTING,
    /// A client was accepted, and is fetching the world and catching up.
    loading = LKS_PHASE_LOADING,
    /// The match is being played.
    running = LKS_PHASE_RUNNING,
    /// A client lost its connection and is asking for its seats back.
    reconnecting = LKS_PHASE_RECONNECTING,
    /// The authority has sealed the final tick, and waits for its clients to verify it.
    ending = LKS_PHASE_ENDING,
    /// The match was played to its final tick, which is now the verified one.
    ended = LKS_PHASE_ENDED,
    /// The session stopped before the end of the match.
    closed = LKS_PHASE_CLOSED,
};

/// How datagrams reach a peer: one of the `LKS_ROUTE_` constants.
enum class Route : LksRoute {
    /// Straight to the peer's machine.
    direct = LKS_ROUTE_DIRECT,
    /// By way of the relay.
    relayed = LKS_ROUTE_RELAYED,
};

/// What keeps a transport from reaching others through its relay: one of the `LKS_RELAY_`
/// constants.
enum class RelayFault : LksRelayFault {
    /// Nothing does, or the transport has no relay.
    none = LKS_RELAY_NONE,
    /// Nothing comes back from the relay.
    silent = LKS_RELAY_SILENT,
    /// The relay has no such account.
    wrong_account = LKS_RELAY_WRONG_ACCOUNT,
    /// The relay or the account has as many ports as it may.
    full = LKS_RELAY_FULL,
    /// The relay gives no port, for some other reason.
    refused = LKS_RELAY_REFUSED,
    /// The relay gave a port, and nothing can reach that port from its others.
    not_forwarding = LKS_RELAY_NOT_FORWARDING,
    /// The invitation that was dialled last came from a machine with another relay.
    other_relay = LKS_RELAY_OTHER_RELAY,
    /// The invitation that was dialled last has had no answer in 10 s of trying.
    unanswered = LKS_RELAY_UNANSWERED,
};

/// One of the `LKS_NOTICE_` constants. Skip a kind that you do not know.
enum class NoticeKind : LksNoticeKind {
    /// There is no notice.
    none = LKS_NOTICE_NONE,
    /// A connection opened.
    connected = LKS_NOTICE_CONNECTED,
    /// A client came back to seats that were held for it.
    resumed = LKS_NOTICE_RESUMED,
    /// Nothing has come from a peer for `warn_after_us`.
    silent = LKS_NOTICE_SILENT,
    /// A silent peer is back.
    heard = LKS_NOTICE_HEARD,
    /// A connection closed or was refused. A client's phase says whether it is trying again.
    disconnected = LKS_NOTICE_DISCONNECTED,
    /// This client's world differed from the authority's, or this playback's from the recorded one.
    /// The text names the field and both values.
    desync = LKS_NOTICE_DESYNC,
    /// A client found a desync and asked this authority for a snapshot.
    repair_requested = LKS_NOTICE_REPAIR_REQUESTED,
    /// The replay comes from another revision of the simulation, and is exact only at its
    /// keyframes.
    other_revision = LKS_NOTICE_OTHER_REVISION,
    /// A callback failed on a verified tick. It had no effect, and the match goes on. Log the text.
    callback_failed = LKS_NOTICE_CALLBACK_FAILED,
    /// The link to a peer cannot carry the match: ticks or inputs are over 1.5 s late, or the world
    /// will take over a minute to arrive. Both ends are told.
    link_too_slow = LKS_NOTICE_LINK_TOO_SLOW,
    /// A link that was too slow has caught up.
    link_recovered = LKS_NOTICE_LINK_RECOVERED,
    /// The recording has reached its size limit and ended. Start another to keep the rest of the
    /// match.
    recording_full = LKS_NOTICE_RECORDING_FULL,
    /// The replay is damaged, and playback or a seek has gone on to the next keyframe.
    replay_gap = LKS_NOTICE_REPLAY_GAP,
    /// The authority's filter refused a message that this session sent.
    message_refused = LKS_NOTICE_MESSAGE_REFUSED,
    /// A message that this session sent has been given up on, for some of its recipients. The text
    /// says for whom and why. It may have arrived without a word coming back.
    message_undelivered = LKS_NOTICE_MESSAGE_UNDELIVERED,
    /// Messages for this machine were given up on, because it was away or stalled while many came,
    /// or because its game does not poll them. `count` is how many, at most.
    messages_missed = LKS_NOTICE_MESSAGES_MISSED,
    /// Host migration: this session was a client, and is now the host. `tick` is the last that an
    /// earlier host sealed, and `count` is the epoch.
    became_host = LKS_NOTICE_BECAME_HOST,
    /// Host migration: this session has connected to another host, `peer`, whose epoch is `count`.
    /// It may have been the host itself.
    host_changed = LKS_NOTICE_HOST_CHANGED,
    /// This client has loaded a world that undoes ticks which it had verified: the authority has
    /// started again from a save, or a new host never had those ticks.
    reset = LKS_NOTICE_RESET,
    /// A player that this machine has asked for is now among its local players.
    player_admitted = LKS_NOTICE_PLAYER_ADMITTED,
    /// A player that this machine has asked for was turned away. The others play on.
    player_refused = LKS_NOTICE_PLAYER_REFUSED,
};

/// Why a connection closed or was refused: one of the `LKS_CAUSE_` constants.
enum class Cause : LksCause {
    /// A reason that this version does not know.
    other = LKS_CAUSE_OTHER,
    /// The client closed its session.
    left = LKS_CAUSE_LEFT,
    /// The authority closed its session, or another match has taken its place.
    authority_left = LKS_CAUSE_AUTHORITY_LEFT,
    /// The other end was silent for too long.
    timed_out = LKS_CAUSE_TIMED_OUT,
    /// The two ends run different games or versions.
    incompatible = LKS_CAUSE_INCOMPATIBLE,
    /// There is no room.
    full = LKS_CAUSE_FULL,
    /// The game refused the join.
    refused = LKS_CAUSE_REFUSED,
    /// The game removed the client.
    removed = LKS_CAUSE_REMOVED,
    /// The match has ended.
    match_over = LKS_CAUSE_MATCH_OVER,
    /// The client is far behind, or cannot simulate a tick, and needs a new snapshot. It
    /// reconnects.
    fell_behind = LKS_CAUSE_FELL_BEHIND,
    /// A newer connection has the same ticket or peer.
    replaced = LKS_CAUSE_REPLACED,
    /// There were more desyncs than `max_repairs`.
    desynced = LKS_CAUSE_DESYNCED,
    /// The other end holds the keys but broke the protocol.
    violation = LKS_CAUSE_VIOLATION,
    /// A tick could not be simulated, so the match cannot go on. The text says why.
    failed = LKS_CAUSE_FAILED,
    /// The link is too slow to carry the match, or for the world ever to arrive beside the ticks.
    link_too_slow = LKS_CAUSE_LINK_TOO_SLOW,
    /// The authority does not hold the key that the client pinned.
    wrong_key = LKS_CAUSE_WRONG_KEY,
    /// The client plays on from another address, for which an `LKS_NOTICE_RESUMED` follows.
    moved = LKS_CAUSE_MOVED,
    /// Host migration: the client turns to another host, or the host has stepped down.
    host_changed = LKS_CAUSE_HOST_CHANGED,
};

/// How sure an event is: one of the `LKS_EVENT_` constants.
enum class EventStatus : LksEventStatus {
    /// A predicted tick raised it. It will be delivered once more.
    predicted = LKS_EVENT_PREDICTED,
    /// It really happened.
    confirmed = LKS_EVENT_CONFIRMED,
    /// It was predicted and did not happen, or not with that payload.
    cancelled = LKS_EVENT_CANCELLED,
};

/// Which STATE of a drawn object to read: one of the `LKS_DRAWN_` constants.
enum class DrawnState : LksDrawnState {
    /// That of the tick which is drawn.
    current = LKS_DRAWN_CURRENT,
    /// The same, with each fixed-point number, axis, angle, vector, rotation and pose outside a
    /// collection blended as the object's pose is. Angles and rotations turn the short way round.
    blended = LKS_DRAWN_BLENDED,
    /// That of the tick before, for a blend of your own. In the tick of the object's creation or
    /// teleport, it equals the current one.
    previous = LKS_DRAWN_PREVIOUS,
};

/// Which ticks an object is drawn from: one of the `LKS_TIMELINE_` constants.
enum class Timeline : LksTimeline {
    /// The latest, with corrections smoothed. It is where the local player can touch it.
    predicted = LKS_TIMELINE_PREDICTED,
    /// Verified ticks only, a little in the past. It is never wrong, and always late.
    verified = LKS_TIMELINE_VERIFIED,
    /// Predicted if a local player owns it, and verified otherwise.
    predicted_if_owned = LKS_TIMELINE_PREDICTED_IF_OWNED,
    /// The default: whichever makes shots land where they were aimed. A client draws an object from
    /// verified ticks if its prefab rewinds to those, unless a local player owns or rides it. All
    /// else is predicted, as is everything in a game without hitboxes.
    automatic = LKS_TIMELINE_AUTOMATIC,
};

/// When a client predicts the objects of a prefab: one of the `LKS_PREDICT_` constants. In every
/// mode it predicts those that a local player owns, and those that touch or are joined to a
/// predicted object.
enum class PredictionMode : LksPredictionMode {
    /// The default: within the prediction radius, or anywhere if there is none. Targets that rewind
    /// to the predicted time are predicted anywhere, since shots would miss them otherwise.
    near_ = LKS_PREDICT_NEAR,
    /// At any distance: for a ball that all watch, or an object whose place means nothing.
    always = LKS_PREDICT_ALWAYS,
    /// At no distance: for debris, or a crowd that is dear to simulate.
    on_contact = LKS_PREDICT_ON_CONTACT,
};

/// Any of the `LKS_LINE_` bits.
enum class LineKinds : LksLineKinds {
    /// The level's colliders that are switched on. Grey.
    level = LKS_LINE_LEVEL,
    /// Moving colliders that are not bodies. Teal.
    colliders = LKS_LINE_COLLIDERS,
    /// Bodies that are awake. Orange.
    awake_bodies = LKS_LINE_AWAKE_BODIES,
    /// Bodies that sleep. Blue.
    sleeping_bodies = LKS_LINE_SLEEPING_BODIES,
    /// Characters, without their skin. Green.
    characters = LKS_LINE_CHARACTERS,
    /// Triggers that are switched on. Yellow.
    triggers = LKS_LINE_TRIGGERS,
    /// The normal at each point of a body's contacts, and of each character's ground. Red.
    contacts = LKS_LINE_CONTACTS,
    /// The anchors, axes and limits of joints. Magenta.
    joints = LKS_LINE_JOINTS,
    /// A cross at each body's centre of mass. White.
    centres_of_mass = LKS_LINE_CENTRES_OF_MASS,
    /// Hitboxes, where the newest tick has them. Pink.
    hitboxes = LKS_LINE_HITBOXES,
    /// Hitboxes, where a rewound query finds them. Violet. Only a view draws these.
    rewound_hitboxes = LKS_LINE_REWOUND_HITBOXES,
};

constexpr LineKinds operator|(LineKinds a, LineKinds b) {
    return static_cast<LineKinds>(static_cast<LksLineKinds>(a) | static_cast<LksLineKinds>(b));
}

/// Whether any of the `wanted` bits is set.
constexpr bool has(LineKinds bits, LineKinds wanted) {
    return (static_cast<LksLineKinds>(bits) & static_cast<LksLineKinds>(wanted)) != 0;
}

} // namespace lks
