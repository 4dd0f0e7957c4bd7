/* Lockstride: deterministic 3D character movement, prediction and rollback.
 *
 * This header is the C reference. It is C99 and also compiles as C++. Link with lockstride_ffi.
 * Its chapters are:
 *
 *   Calling rules
 *   Statuses and errors
 *   Failing a callback
 *   Numbers
 *   Vectors
 *   Rotations
 *   Poses
 *   Random numbers
 *   Shapes
 *   Levels
 *   Stable keys
 *   Colliders
 *   Surface materials
 *   Spaces
 *   Queries
 *   Character settings
 *   Characters
 *   Motor settings
 *   Motors
 *   Moving platforms
 *   Objects and players
 *   Input fields
 *   Schemas
 *   Collections
 *   Reading state
 *   The simulation context
 *   Characters and colliders in a world
 *   Body settings
 *   Bodies
 *   Contact points, and what is in a trigger
 *   Joints
 *   Children
 *   Hitboxes and rewound queries
 *   Tethers (distance joints)
 *   INPUT types
 *   Behaviours
 *   Rules
 *   Prefabs
 *   Games
 *   Snapshots
 *   Migrations
 *   What a load changed
 *   Tick inputs
 *   Typed commands and signals
 *   Worlds
 *   Replays
 *   Session settings
 *   Starting a session
 *   Sessions
 *   Seats and split screen
 *   The network
 *   The UDP transport
 *   Invitations and the relay
 *   Keys
 *   Host migration
 *   Messages outside the simulation
 *   Notices (session events)
 *   Statistics
 *   Profiling
 *   Events
 *   The view
 *   Large worlds
 *   Debug drawing
 *   Recording, playback and the sync test
 *   Clips and the kill-cam
 *   The link simulator
 *   Virtual matches
 *   Fuzzing your game
 *
 * It is generated from ffi/src by `cargo xtask generate`; do not edit it.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 */

#ifndef LOCKSTRIDE_H
#define LOCKSTRIDE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* =================================================================================================
 * Calling rules
 *
 * These hold for every function, and are not repeated.
 *
 * Statuses. A function that can fail returns an `LksStatus`, 0 for success. Its last argument,
 * `error`, may be NULL; if it is not, a failure puts a message there. Outputs are written only on
 * success.
 *
 * Pointers. NULL where a value is needed is a status, not a crash; the comment says where NULL is
 * allowed. An array may be NULL when its count is 0. Any other pointer must be valid, but need not
 * be aligned. Strings are UTF-8 and end in a zero byte. The library copies what it is given, and
 * keeps no pointer of yours but callbacks and their `user` pointers.
 *
 * Buffers. You own them. A function that fills one takes its `capacity` and sets `count` or
 * `length`. If the buffer is too small it returns `LKS_SHORT_BUFFER`, leaves the buffer alone and
 * sets the count that is needed, so a capacity of 0 asks for the size. Only
 * `lks_space_cast_all` differs: it keeps the nearest hits.
 *
 * Handles. Each is made by a `_new` function or the like, and ended by its `_free`, which accepts
 * NULL. Handles keep what they need of each other, so they can be freed in any order. One that is
 * only ever passed as `const` after it is made never changes, and threads may share it. Any other
 * serves one call at a time, on any thread; a second call, from another thread or from a callback,
 * gets `LKS_BUSY`. The library starts no threads, and no handle affects another through global
 * state.
 *
 * Structs. Integers have fixed widths and all padding is spelled out, so only the width of a
 * pointer differs between targets. A program built with this header runs with any later library
 * of the same `LKS_ABI_VERSION`:
 *
 * - A struct that starts with `size` may gain fields. Fill it with its `_default` function, as in
 *   `lks_motor_settings_default(&settings, sizeof settings, NULL)`, and then change what you
 *   want. Fields that your header lacks keep their defaults.
 * - A struct that is only shown to a callback may gain fields at its end.
 * - Every other struct keeps its size for good. Its `reserved` fields must be 0 when you pass it
 *   in, so start from `{0}`. Do not name them: a later header may rename or shorten them.
 * - A list of constants may grow, so give each `switch` a `default`, and ignore unknown bits.
 *
 * Callbacks. They use the C calling convention, run on the calling thread, and return a status.
 * No exception or `longjmp` may leave one.
 *
 * Faults. A fault inside the library is caught and returned as `LKS_PANIC`. From then on the
 * handle in use answers `LKS_POISONED`, and can only be freed.
 */

// Changes only if programs built with an older header would stop working.
#define LKS_ABI_VERSION 1

// A truth value. The library gives 0 or 1, and takes any number but 0 as true.
typedef uint32_t LksBool;

// The `LKS_ABI_VERSION` of the library that is loaded. Compare the two at start-up.
uint32_t lks_abi_version(void);

// The library's release, such as "0.1.0". The string lasts for good.
const char *lks_version(void);

/* =================================================================================================
 * Statuses and errors
 *
 *     LksError error;
 *     if (lks_level_from_bytes(bytes, length, &level, &error) != LKS_OK)
 *         fprintf(stderr, "%s\n", error.message);
 */

// `LKS_OK` or the kind of failure. Later releases may add kinds.
typedef int32_t LksStatus;

// A failure in words. It need not be initialised, and success leaves it alone.
typedef struct LksError {
    // What the function returned.
    LksStatus status;
    // The cause, in UTF-8 and ending in a zero byte. The wording may change between releases.
    char message[1020];
} LksError;

// Success.
#define LKS_OK 0

// A pointer that is needed is NULL.
#define LKS_NULL_POINTER 1

// An argument or a setting is out of range, or is not one of its constants.
#define LKS_INVALID_ARGUMENT 2

// An id or a name stands for nothing, or no longer does.
#define LKS_NOT_FOUND 3

// A buffer is too small. The count that is needed has been set.
#define LKS_SHORT_BUFFER 4

// Bytes are damaged, cut short, of another kind, or from another game or a later release.
#define LKS_BAD_DATA 5

// The call is not allowed at this point.
#define LKS_WRONG_PHASE 6

// The handle is in use by a call that has not returned.
#define LKS_BUSY 7

// One of your callbacks returned a status other than `LKS_OK`.
#define LKS_CALLBACK_FAILED 8

// A limit on how many or how much has been reached.
#define LKS_LIMIT_REACHED 9

// A fault inside the library. Please report it, with the message.
#define LKS_PANIC 10

// The handle met `LKS_PANIC` earlier.
#define LKS_POISONED 11

// The sync test found a tick that does not repeat. The message names the field.
#define LKS_SYNC_TEST_FAILED 12

// A shape is a point or a line, as under a scale of zero. A baker can skip it.
#define LKS_NO_EXTENT 13

// Another socket has the port.
#define LKS_ADDRESS_IN_USE 14

// The operating system refused. The message has its words.
#define LKS_SYSTEM_ERROR 15

// A status's name, such as "LKS_BUSY", or "unknown". The string lasts for good.
const char *lks_status_name(LksStatus status);

/* =================================================================================================
 * Failing a callback
 *
 * Any callback fails by returning a status other than `LKS_OK`. To say why:
 *
 *     if (input->weapon > 3) return lks_callback_fail("no such weapon");
 */

// Makes the callback that is running on this thread fail with `message`, whatever it goes on to
// return. Only the first message is kept. Returns `LKS_CALLBACK_FAILED`, or `LKS_WRONG_PHASE` if no
// callback is running.
LksStatus lks_callback_fail(const char *message);

/* =================================================================================================
 * Numbers
 *
 * The simulation's only kind of fraction is `LksFx`, a count of 2^-32. Units are metres, seconds
 * and radians, except where a name says degrees. Write constants as `LKS_FX(1.5)`.
 *
 * Compare two numbers with C's operators. `+` and `-` work too, as does `*` by a plain integer,
 * if they cannot overflow. The product or quotient of two numbers needs a function.
 *
 * The functions give the same bits on every machine and cannot fail. They round to the nearest
 * value, ties away from zero. Overflow and division by zero saturate, and 0 / 0 is 0.
 */

// Room for any text that `lks_fx_format` writes.
#define LKS_FX_TEXT_CAPACITY 32

// A Q32.32 fixed-point number, from about -2.1e9 to 2.1e9.
typedef int64_t LksFx;

// The number nearest a float; NaN gives 0. Convert stored data and device input, never a float
// that was computed during a tick, since that can differ between machines.
LksFx lks_fx_from_double(double value);

// The nearest float, for drawing.
double lks_fx_to_double(LksFx value);

// Reads decimal text such as "-12.5" or "1e-3", exactly and whatever the locale.
LksStatus lks_fx_parse(const char *decimal, LksFx *value, LksError *error);

// Writes the shortest decimal that reads back as `value`. The `length` counts the zero byte.
LksStatus lks_fx_format(LksFx value,
                        char *decimal,
                        uint32_t capacity,
                        uint32_t *length,
                        LksError *error);

// A whole number, exactly.
LksFx lks_fx_from_int(int32_t value);

// The number nearest `numerator / denominator`.
LksFx lks_fx_from_ratio(int32_t numerator, int32_t denominator);

// The whole part, rounded toward zero.
int32_t lks_fx_to_int(LksFx value);

// The nearest whole number.
int32_t lks_fx_round_to_int(LksFx value);

// `a + b`, saturating.
LksFx lks_fx_add(LksFx a, LksFx b);

// `a - b`, saturating.
LksFx lks_fx_sub(LksFx a, LksFx b);

// The product.
LksFx lks_fx_mul(LksFx a, LksFx b);

// The quotient.
LksFx lks_fx_div(LksFx a, LksFx b);

// `value * multiplier / divisor`, with one rounding and no overflow on the way.
LksFx lks_fx_mul_div(LksFx value, LksFx multiplier, LksFx divisor);

// The remainder, with the sign of `value`.
LksFx lks_fx_rem(LksFx value, LksFx divisor);

// The remainder from 0 up to the magnitude of `divisor`, as for wrapping an angle.
LksFx lks_fx_rem_euclid(LksFx value, LksFx divisor);

// The magnitude.
LksFx lks_fx_abs(LksFx value);

// -1, 0 or 1.
LksFx lks_fx_signum(LksFx value);

// The greatest whole number that is not greater.
LksFx lks_fx_floor(LksFx value);

// The least whole number that is not less.
LksFx lks_fx_ceil(LksFx value);

// The nearest whole number.
LksFx lks_fx_round(LksFx value);

// The whole part, rounded toward zero.
LksFx lks_fx_trunc(LksFx value);

// What `lks_fx_trunc` leaves over.
LksFx lks_fx_fract(LksFx value);

// The nearest value from `min` to `max`; `min` if they are the wrong way round.
LksFx lks_fx_clamp(LksFx value, LksFx min, LksFx max);

// The value a fraction `t` of the way, with `t` held within 0 to 1.
LksFx lks_fx_lerp(LksFx from, LksFx to, LksFx t);

// Like `lks_fx_lerp`, but a `t` outside 0 to 1 extrapolates.
LksFx lks_fx_lerp_unclamped(LksFx from, LksFx to, LksFx t);

// Moves by at most `max_step`, and lands exactly on `to`.
LksFx lks_fx_move_towards(LksFx from, LksFx to, LksFx max_step);

// The square root; 0 for a negative number.
LksFx lks_fx_sqrt(LksFx value);

// e to this power.
LksFx lks_fx_exp(LksFx value);

// The natural logarithm; the least number for 0 or less.
LksFx lks_fx_ln(LksFx value);

// The base-2 logarithm; the least number for 0 or less.
LksFx lks_fx_log2(LksFx value);

// A power. A negative base to a power that is not whole gives 0.
LksFx lks_fx_pow(LksFx base, LksFx exponent);

// Converts degrees to radians.
LksFx lks_fx_to_radians(LksFx degrees);

// Converts radians to degrees.
LksFx lks_fx_to_degrees(LksFx radians);

// The sine.
LksFx lks_fx_sin(LksFx radians);

// The cosine.
LksFx lks_fx_cos(LksFx radians);

// The tangent. It saturates at the poles.
LksFx lks_fx_tan(LksFx radians);

// The sine, exact at every multiple of 90.
LksFx lks_fx_sin_degrees(LksFx degrees);

// The cosine, exact at every multiple of 90.
LksFx lks_fx_cos_degrees(LksFx degrees);

// The tangent. It saturates at the poles.
LksFx lks_fx_tan_degrees(LksFx degrees);

// The arcsine of a value held within -1 to 1.
LksFx lks_fx_asin(LksFx value);

// The arccosine of a value held within -1 to 1.
LksFx lks_fx_acos(LksFx value);

// The arctangent.
LksFx lks_fx_atan(LksFx value);

// The angle of the point (x, y), from -pi to pi; 0 for the origin.
LksFx lks_fx_atan2(LksFx y, LksFx x);

// The angle of the point (x, y), exact at every multiple of 45.
LksFx lks_fx_atan2_degrees(LksFx y, LksFx x);

// The `LksFx` nearest a literal number, as in `LKS_FX(0.3)`. For a variable, use
// `lks_fx_from_int` or `lks_fx_from_double`.
#define LKS_FX(literal) ((LksFx)((literal) * 4294967296.0 + ((literal) < 0 ? -0.5 : 0.5)))

// Pi, as an `LksFx`.
#define LKS_PI LKS_FX(3.14159265358979323846)

/* =================================================================================================
 * Vectors
 *
 * The axes are Unity's: x is right, y is up and z is forward. Products and lengths are summed in
 * 128 bits and rounded once, so they are as right for a micrometre as for the width of the world.
 */

// A point or a direction.
typedef struct LksVec3 {
    LksFx x;
    LksFx y;
    LksFx z;
} LksVec3;

// A vector from its components, for languages without compound literals.
LksVec3 lks_vec3_make(LksFx x, LksFx y, LksFx z);

// The sum.
LksVec3 lks_vec3_add(LksVec3 a, LksVec3 b);

// `a - b`.
LksVec3 lks_vec3_sub(LksVec3 a, LksVec3 b);

// The opposite vector.
LksVec3 lks_vec3_neg(LksVec3 vector);

// Each component times `factor`.
LksVec3 lks_vec3_mul(LksVec3 vector, LksFx factor);

// Each component over `divisor`.
LksVec3 lks_vec3_div(LksVec3 vector, LksFx divisor);

// The product on each axis.
LksVec3 lks_vec3_scale(LksVec3 vector, LksVec3 factors);

// The magnitude of each component.
LksVec3 lks_vec3_abs(LksVec3 vector);

// The lesser value on each axis.
LksVec3 lks_vec3_min(LksVec3 a, LksVec3 b);

// The greater value on each axis.
LksVec3 lks_vec3_max(LksVec3 a, LksVec3 b);

// The dot product.
LksFx lks_vec3_dot(LksVec3 a, LksVec3 b);

// The cross product: right crossed with up is forward.
LksVec3 lks_vec3_cross(LksVec3 a, LksVec3 b);

// The length.
LksFx lks_vec3_length(LksVec3 vector);

// The square of the length. It is 0 below 11 micrometres and saturates above 46 km.
LksFx lks_vec3_length_squared(LksVec3 vector);

// The distance between two points.
LksFx lks_vec3_distance(LksVec3 a, LksVec3 b);

// The same direction with a length of 1. Zero stays zero.
LksVec3 lks_vec3_normalize(LksVec3 vector);

// The same direction with another length. Zero stays zero.
LksVec3 lks_vec3_with_length(LksVec3 vector, LksFx length);

// Shortens the vector if it is longer than `max_length`.
LksVec3 lks_vec3_clamp_magnitude(LksVec3 vector, LksFx max_length);

// The part that lies along `direction`, which may have any length.
LksVec3 lks_vec3_project(LksVec3 vector, LksVec3 direction);

// The part that lies in the plane with this normal, which may have any length.
LksVec3 lks_vec3_project_on_plane(LksVec3 vector, LksVec3 normal);

// The vector after a bounce off the plane with this normal, which may have any length.
LksVec3 lks_vec3_reflect(LksVec3 vector, LksVec3 normal);

// The angle between two directions, from 0 to pi; 0 if either is zero.
LksFx lks_vec3_angle_to(LksVec3 from, LksVec3 to);

// The angle between two directions, from 0 to 180; 0 if either is zero.
LksFx lks_vec3_angle_to_degrees(LksVec3 from, LksVec3 to);

// The point a fraction `t` of the way, with `t` held within 0 to 1.
LksVec3 lks_vec3_lerp(LksVec3 from, LksVec3 to, LksFx t);

// Like `lks_vec3_lerp`, but a `t` outside 0 to 1 extrapolates.
LksVec3 lks_vec3_lerp_unclamped(LksVec3 from, LksVec3 to, LksFx t);

// Moves by `max_distance` in a straight line, or exactly to `to` if that is nearer.
LksVec3 lks_vec3_move_towards(LksVec3 from, LksVec3 to, LksFx max_distance);

// Turns by at most `max_radians` toward the direction of `to`, keeping its length.
LksVec3 lks_vec3_rotate_towards(LksVec3 from, LksVec3 to, LksFx max_radians);

/* =================================================================================================
 * Rotations
 *
 * A positive turn about x takes +y toward +z, about y takes +z toward +x, and about z takes +x
 * toward +y, as in Unity. Quarter turns about the axes are exact. Other products drift from length
 * 1 by up to 2^-32 each, so normalize a rotation that is multiplied on every tick.
 */

// A rotation, as a quaternion of length 1.
typedef struct LksQuat {
    LksFx x;
    LksFx y;
    LksFx z;
    LksFx w;
} LksQuat;

// No rotation.
LksQuat lks_quat_identity(void);

// A turn about an axis of any length. A zero axis gives no rotation.
LksQuat lks_quat_from_axis_angle(LksVec3 axis, LksFx radians);

// The same in degrees.
LksQuat lks_quat_from_axis_angle_degrees(LksVec3 axis, LksFx degrees);

// A turn about the y axis.
LksQuat lks_quat_from_yaw(LksFx radians);

// The same in degrees.
LksQuat lks_quat_from_yaw_degrees(LksFx degrees);

// Turns about z, then x, then y.
LksQuat lks_quat_from_euler(LksVec3 radians);

// The same in degrees, like Unity's `Quaternion.Euler`.
LksQuat lks_quat_from_euler_degrees(LksVec3 degrees);

// The shortest turn from one direction to another, each of any length.
LksQuat lks_quat_from_to_rotation(LksVec3 from, LksVec3 to);

// The rotation that points +z along `forward`, with +y as near to `up` as that allows.
LksQuat lks_quat_look_rotation(LksVec3 forward, LksVec3 up);

// Turns by `b` and then by `a`.
LksQuat lks_quat_mul(LksQuat a, LksQuat b);

// Turns a vector.
LksVec3 lks_quat_rotate(LksQuat rotation, LksVec3 vector);

// The opposite turn.
LksQuat lks_quat_inverse(LksQuat rotation);

// The same rotation with a length of 1. Zero becomes no rotation.
LksQuat lks_quat_normalize(LksQuat rotation);

// The cosine of half the angle between two rotations, or its negative.
LksFx lks_quat_dot(LksQuat a, LksQuat b);

// The heading, from -pi to pi: 0 faces +z and a quarter turn faces +x.
LksFx lks_quat_yaw(LksQuat rotation);

// The heading, from -180 to 180.
LksFx lks_quat_yaw_degrees(LksQuat rotation);

// The angles that `lks_quat_from_euler_degrees` turns into this rotation.
LksVec3 lks_quat_to_euler_degrees(LksQuat rotation);

// The angle of the shortest turn between two rotations, from 0 to pi.
LksFx lks_quat_angle_to(LksQuat from, LksQuat to);

// The same, from 0 to 180.
LksFx lks_quat_angle_to_degrees(LksQuat from, LksQuat to);

// A cheap blend the short way round, with `t` held within 0 to 1.
LksQuat lks_quat_lerp(LksQuat from, LksQuat to, LksFx t);

// The rotation a fraction `t` of the short way, with `t` held within 0 to 1.
LksQuat lks_quat_slerp(LksQuat from, LksQuat to, LksFx t);

// Turns by `max_radians`, or exactly to `to` if that is nearer.
LksQuat lks_quat_rotate_towards(LksQuat from, LksQuat to, LksFx max_radians);

/* =================================================================================================
 * Poses
 */

// Where something is and which way it faces. It takes local points into the world: first the
// rotation, then the position.
typedef struct LksPose {
    // Where the local origin is.
    LksVec3 position;
    // The turn from local directions to the world's.
    LksQuat rotation;
} LksPose;

// At the origin, with no rotation.
LksPose lks_pose_identity(void);

// A pose with no rotation.
LksPose lks_pose_at(LksVec3 position);

// The child's pose in the world.
LksPose lks_pose_mul(LksPose parent, LksPose child);

// The pose that undoes this one.
LksPose lks_pose_inverse(LksPose pose);

// Takes a local point into the world.
LksVec3 lks_pose_transform_point(LksPose pose, LksVec3 local);

// Takes a point of the world into the local frame.
LksVec3 lks_pose_inverse_transform_point(LksPose pose, LksVec3 world);

// The pose a fraction `t` of the way, with `t` held within 0 to 1.
LksPose lks_pose_lerp(LksPose from, LksPose to, LksFx t);

/* =================================================================================================
 * Random numbers
 *
 * A stream is eight bytes of plain state, so it rolls back with whatever holds it. Its output is
 * predictable, so it is no source of secrets. A draw from a NULL stream gives zero.
 */

// A stream of random numbers.
typedef struct LksRng {
    // Starts as the seed. Every value is valid.
    uint64_t state;
} LksRng;

// One of many unrelated streams of a seed, such as one for each entity.
LksRng lks_rng_from_stream(uint64_t seed, uint64_t stream);

// 64 random bits.
uint64_t lks_rng_next_u64(LksRng *rng);

// 32 random bits.
uint32_t lks_rng_next_u32(LksRng *rng);

// A number from 0 up to but not including 1.
LksFx lks_rng_next_fx(LksRng *rng);

// A whole number from 0 up to but not including `bound`; 0 if `bound` is 0.
uint64_t lks_rng_below(LksRng *rng, uint64_t bound);

// A whole number from `min` up to but not including `max`; `min` if there is none.
int32_t lks_rng_range(LksRng *rng, int32_t min, int32_t max);

// A number from `min` up to but not including `max`; `min` if there is none.
LksFx lks_rng_range_fx(LksRng *rng, LksFx min, LksFx max);

// 1 with this probability, and otherwise 0.
LksBool lks_rng_chance(LksRng *rng, LksFx probability);

// A direction of length 1, all equally likely.
LksVec3 lks_rng_direction(LksRng *rng);

/* =================================================================================================
 * Shapes
 *
 * A shape is checked geometry in its own coordinates, to put in a level or a collider. Boxes,
 * spheres, capsules and hulls are solid. Meshes and heightfields are shells that block from both
 * sides. Vertices and heights snap to 2^-16 m. A shape that would be a point or a line gives
 * `LKS_NO_EXTENT`.
 */

// Geometry. It never changes.
typedef struct LksShape LksShape;

// A triangle mesh, from three `indices` for each triangle. Winding does not matter, and triangles
// with no area are dropped.
LksStatus lks_shape_new_mesh(const LksVec3 *vertices,
                             uint32_t vertex_count,
                             const uint32_t *indices,
                             uint32_t index_count,
                             LksShape **shape,
                             LksError *error);

// A box around the origin, by its full size. One side may be zero.
LksStatus lks_shape_new_box(LksVec3 size, LksShape **shape, LksError *error);

// A sphere around the origin, of any size that fits in the world.
LksStatus lks_shape_new_sphere(LksFx radius, LksShape **shape, LksError *error);

// A capsule around the origin, along y. `height` includes the caps.
LksStatus lks_shape_new_capsule(LksFx radius,
                                LksFx height,
                                LksShape **shape,
                                LksError *error);

// The smallest convex solid that holds all the points, however many. A hull with more than 256
// vertices is reduced to 256. Points in one plane give a flat polygon.
LksStatus lks_shape_new_convex_hull(const LksVec3 *points,
                                    uint32_t point_count,
                                    LksShape **shape,
                                    LksError *error);

// Terrain that starts at the origin and extends toward +x and +z. `heights` holds `rows` rows of
// `columns` samples; x grows along a row and z from row to row. `holes` lists the cells to leave
// out, numbered `row * (columns - 1) + column`. It can have up to 2^27 samples, and a large one
// takes under 5 bytes for each.
LksStatus lks_shape_new_heightfield(const LksFx *heights,
                                    uint32_t columns,
                                    uint32_t rows,
                                    LksFx spacing_x,
                                    LksFx spacing_z,
                                    const uint32_t *holes,
                                    uint32_t hole_count,
                                    LksShape **shape,
                                    LksError *error);

// Frees a shape.
void lks_shape_free(LksShape *shape);

/* =================================================================================================
 * Levels
 *
 * A level holds the colliders that never move, within 32,000 m of the origin along each axis. Load
 * one that `lockstride bake` wrote, or build one from shapes.
 */

// Static colliders and placements. It never changes.
typedef struct LksLevel LksLevel;

// Collects what a level is to hold.
typedef struct LksLevelBuilder LksLevelBuilder;

// What a collider is to the game.
typedef struct LksSurface {
    // From 0 to 31. Bit `layer` of a mask selects it.
    uint32_t layer;
    // Must be 0.
    uint32_t reserved_0;
    // Your own number, such as a material, which comes back with every hit.
    uint64_t tag;
    // Must be 0.
    uint64_t reserved[2];
} LksSurface;

// A level's size and identity.
typedef struct LksLevelSummary {
    // Identifies the content. Equal on every machine, whether built or loaded.
    uint64_t hash;
    // How many colliders were added.
    uint32_t colliders;
    // How many placements were added.
    uint32_t placements;
    // The triangles of all meshes, boxes, hulls and heightfields that have an area.
    uint32_t triangles;
    // The triangles that were dropped for having none.
    uint32_t degenerate;
    // The lowest corner of the box around the colliders.
    LksVec3 min;
    // The highest corner.
    LksVec3 max;
    // For later releases.
    uint64_t reserved[4];
} LksLevelSummary;

// An object that a world creates when it enters the level. The pointers last as long as the level.
typedef struct LksPlacement {
    // Where it starts.
    LksPose pose;
    // The name of its prefab, which does not end in a zero byte.
    const char *prefab;
    // Its packed CONFIG.
    const uint8_t *config;
    // In bytes.
    uint32_t prefab_length;
    // In bytes.
    uint32_t config_length;
    // For later releases.
    uint64_t reserved[2];
} LksPlacement;

// A builder with nothing in it.
LksStatus lks_level_builder_new(LksLevelBuilder **builder, LksError *error);

// Adds a collider. `index`, which may be NULL, gets its number, counted from 0. A NULL `surface`
// is layer 0 and tag 0. A refusal changes nothing.
LksStatus lks_level_builder_add(LksLevelBuilder *builder,
                                const LksShape *shape,
                                LksPose pose,
                                const LksSurface *surface,
                                uint32_t *index,
                                LksError *error);

// Adds an object of the prefab with this name, for a world to create when it enters the level.
// `config` is empty for the prefab's own CONFIG, or else holds that of each of its behaviours in
// turn, from `lks_schema_pack`. `index`, which may be NULL, gets the placement's number.
LksStatus lks_level_builder_add_placement(LksLevelBuilder *builder,
                                          const char *prefab,
                                          LksPose pose,
                                          const uint8_t *config,
                                          uint32_t config_length,
                                          uint32_t *index,
                                          LksError *error);

// Multiplies the scale of a placement's body, by 0.001 to 1,000 on each axis.
LksStatus lks_level_builder_set_placement_scale(LksLevelBuilder *builder,
                                                uint32_t index,
                                                LksVec3 scale,
                                                LksError *error);

// Makes a level of what has been added so far. The builder can go on being used.
LksStatus lks_level_builder_build(LksLevelBuilder *builder,
                                  LksLevel **level,
                                  LksError *error);

// Frees a builder.
void lks_level_builder_free(LksLevelBuilder *builder);

// Loads a level file of this release or an earlier one. Any bytes are safe.
LksStatus lks_level_from_bytes(const uint8_t *bytes,
                               uint64_t length,
                               LksLevel **level,
                               LksError *error);

// Writes the level as a file.
LksStatus lks_level_to_bytes(const LksLevel *level,
                             uint8_t *bytes,
                             uint64_t capacity,
                             uint64_t *length,
                             LksError *error);

// Gives the level's hash, counts and bounds.
LksStatus lks_level_summary(const LksLevel *level,
                            LksLevelSummary *summary,
                            LksError *error);

// Lists three corners for each triangle, for drawing. Spheres and capsules have none.
// Heightfields that have over 4,194,304 triangles in all come at a lower resolution.
LksStatus lks_level_triangles(const LksLevel *level,
                              LksVec3 *corners,
                              uint32_t capacity,
                              uint32_t *count,
                              LksError *error);

// Gives one of the level's placements.
LksStatus lks_level_placement(const LksLevel *level,
                              uint32_t index,
                              LksPlacement *placement,
                              LksError *error);

// Gives what the scale of a placement's body is multiplied by.
LksStatus lks_level_placement_scale(const LksLevel *level,
                                    uint32_t index,
                                    LksVec3 *scale,
                                    LksError *error);

// Frees a level.
void lks_level_free(LksLevel *level);

/* =================================================================================================
 * Stable keys
 *
 * A key names a level, or a placement or a collider within its level, so that a save finds it again
 * after an edit. Without one, a thing is known by its index. A key is any text, such as a name or a
 * GUID, and the level keeps a hash of it. Things that share a key are told apart by their order.
 */

// Gives the level a key, so that saves find it when other levels are put before it.
LksStatus lks_level_builder_set_key(LksLevelBuilder *builder, const char *key, LksError *error);

// Gives a placement a key, from which its object's id then derives.
LksStatus lks_level_builder_set_placement_key(LksLevelBuilder *builder,
                                              uint32_t index,
                                              const char *key,
                                              LksError *error);

// Gives a collider a key, so that a save in which it is switched off finds it after an edit.
LksStatus lks_level_builder_set_collider_key(LksLevelBuilder *builder,
                                             uint32_t index,
                                             const char *key,
                                             LksError *error);

// Gives the index of the first placement with this key, or `LKS_NOT_FOUND`.
LksStatus lks_level_find_placement(const LksLevel *level,
                                   const char *key,
                                   uint32_t *index,
                                   LksError *error);

// Gives the index of the first collider with this key, or `LKS_NOT_FOUND`.
LksStatus lks_level_find_collider(const LksLevel *level,
                                  const char *key,
                                  uint32_t *index,
                                  LksError *error);

/* =================================================================================================
 * Colliders
 *
 * A collider is rigid geometry that is ready to move: a lift, a door or a trigger. It turns about
 * its own origin. Any number of entities or prefabs can share one. A trigger notices characters
 * and blocks nothing.
 */

// Geometry that can move. It never changes; a space or a world holds its pose.
typedef struct LksCollider LksCollider;

// A collider of one shape. A NULL `surface` is layer 0 and tag 0.
LksStatus lks_collider_new(const LksShape *shape,
                           const LksSurface *surface,
                           LksBool is_trigger,
                           LksCollider **collider,
                           LksError *error);

// All of a level's colliders as one compound, each with its own layer, tag and material.
LksStatus lks_collider_from_level(const LksLevel *parts,
                                  LksBool is_trigger,
                                  LksCollider **collider,
                                  LksError *error);

// A new handle to the collider's geometry in its own coordinates, to draw, hash or store.
LksStatus lks_collider_parts(const LksCollider *collider, LksLevel **parts, LksError *error);

// Frees a collider.
void lks_collider_free(LksCollider *collider);

/* =================================================================================================
 * Surface materials
 *
 * A material gives a collider of a level, or a moving one, its friction and restitution, a
 * conveyor's velocity, or one side. A setting that is out of range is refused by name.
 */

// How a collider's friction or restitution joins a body's: one of the `LKS_COMBINE_` constants.
typedef uint32_t LksCombineMode;

// How a collider acts on what touches it.
typedef struct LksSurfaceMaterial {
    // Set by `lks_surface_material_default`.
    uint32_t size;
    // Whether it blocks only what comes at its front; false by default. The front of a mesh's
    // triangle a, b, c faces along the cross product of b - a and c - a, and that of a heightfield
    // is its top. A box or a hull becomes a jump-through platform, with only the faces toward its
    // own +y. A sphere or a capsule cannot be one-sided.
    LksBool is_one_sided;
    // The geometric mean by default.
    LksCombineMode friction_combine;
    // The maximum by default.
    LksCombineMode restitution_combine;
    // From 0 to 10. With -1, the default, each body's own friction holds.
    LksFx friction;
    // From 0 to 1. With -1, the default, each body's own restitution holds.
    LksFx restitution;
    // The velocity of a conveyor's belt, in the collider's own axes, up to 100 m/s along each. It
    // carries characters, and drags bodies by friction.
    LksVec3 surface_velocity;
} LksSurfaceMaterial;

// The square root of their product.
#define LKS_COMBINE_GEOMETRIC_MEAN 0

// Half their sum.
#define LKS_COMBINE_AVERAGE 1

// The smaller.
#define LKS_COMBINE_MINIMUM 2

// Their product.
#define LKS_COMBINE_MULTIPLY 3

// The larger.
#define LKS_COMBINE_MAXIMUM 4

// Fills a struct of `size` bytes with the material that every collider has at first.
LksStatus lks_surface_material_default(LksSurfaceMaterial *material,
                                       uint32_t size,
                                       LksError *error);

// Sets the material of the collider with this index. A refusal changes nothing.
LksStatus lks_level_builder_set_material(LksLevelBuilder *builder,
                                         uint32_t index,
                                         const LksSurfaceMaterial *material,
                                         LksError *error);

// Fills a struct of `size` bytes with the material of one of the level's colliders.
LksStatus lks_level_material(const LksLevel *level,
                             uint32_t index,
                             LksSurfaceMaterial *material,
                             uint32_t size,
                             LksError *error);

// A new collider like `source`, with this material on every part.
LksStatus lks_collider_with_material(const LksCollider *source,
                                     const LksSurfaceMaterial *material,
                                     LksCollider **collider,
                                     LksError *error);

/* =================================================================================================
 * Spaces
 *
 * A space is for an engine that has its own entities and netcode: a level, with moving colliders,
 * triggers and characters under ids of your choice. A world has a space of its own.
 *
 * A space only mirrors your state, and is never saved. After a rollback, tell it again where
 * things are: `lks_space_clear`, then `lks_space_set_collider` and `lks_character_sync` for each.
 * No result depends on what it held before, or on the order in which things were added.
 */

// What characters move in and queries look at.
typedef struct LksSpace LksSpace;

// A space that holds only `level`, which may be NULL for none.
LksStatus lks_space_new(const LksLevel *level, LksSpace **space, LksError *error);

// Changes the level, which may be NULL, and switches all its colliders on. Everything else stays.
LksStatus lks_space_set_level(LksSpace *space, const LksLevel *level, LksError *error);

// Switches one of the level's colliders on or off.
LksStatus lks_space_set_level_collider_enabled(LksSpace *space,
                                               uint32_t index,
                                               LksBool is_enabled,
                                               LksError *error);

// Adds a collider, switched on, or replaces the one with that id. It appears at `pose` without
// carrying or sweeping anything, and a pending move is dropped.
LksStatus lks_space_set_collider(LksSpace *space,
                                 uint64_t id,
                                 const LksCollider *collider,
                                 LksPose pose,
                                 LksError *error);

// Asks for a collider to move, in a straight line and by the shortest turn. It stays where it is
// until `lks_space_advance_colliders` moves all at once.
LksStatus lks_space_move_collider(LksSpace *space, uint64_t id, LksPose to, LksError *error);

// Gives where a collider is now, whatever move is pending.
LksStatus lks_space_collider_pose(const LksSpace *space,
                                  uint64_t id,
                                  LksPose *pose,
                                  LksError *error);

// Switches a collider on or off.
LksStatus lks_space_set_collider_enabled(LksSpace *space,
                                         uint64_t id,
                                         LksBool is_enabled,
                                         LksError *error);

// Multiplies a collider's surface velocity by `scale`, which is clamped to 10 either way, until the
// collider is next set. Zero stops a belt and -1 reverses it.
LksStatus lks_space_set_surface_velocity_scale(LksSpace *space,
                                               uint64_t id,
                                               LksFx scale,
                                               LksError *error);

// Takes a collider out.
LksStatus lks_space_remove_collider(LksSpace *space, uint64_t id, LksError *error);

// Takes a character out until it next moves or syncs.
LksStatus lks_space_remove_character(LksSpace *space, uint64_t id, LksError *error);

// Removes every moving collider and character and switches all the level's colliders on, keeping
// the memory.
LksStatus lks_space_clear(LksSpace *space, LksError *error);

// Frees a space.
void lks_space_free(LksSpace *space);

/* =================================================================================================
 * Queries
 *
 * A query looks at a space: your own, or that of a world, a session or the running tick.
 * A NULL `filter` finds everything but triggers. A direction may have any length; zero hits
 * nothing. Finding nothing is a success, with a hit that is all zeros:
 *
 *     LksHit hit;
 *     LksFilter others = lks_filter_ignoring(my_id);
 *     lks_space_cast_ray(space, eye, forward, LKS_FX(50), &others, &hit, NULL);
 *     if (hit.collider.kind == LKS_COLLIDER_CHARACTER) damage(hit.collider.id);
 */

// What a query may find. Start from `lks_filter_all` or `lks_filter_ignoring`.
typedef struct LksFilter {
    // Bit n admits layer n.
    uint32_t mask;
    // Whether triggers are found.
    LksBool finds_triggers;
    // The id of a character and a moving collider to pass through, if `has_ignore`.
    uint64_t ignore;
    // Whether `ignore` counts.
    LksBool has_ignore;
    // Must be 0.
    uint32_t reserved[7];
} LksFilter;

// A shape and where it is, to cast or to test for overlap. A negative size counts as zero. Make
// it with `lks_query_shape_box` or its like.
typedef struct LksQueryShape {
    // Do not read or write it.
    uint64_t opaque[16];
} LksQueryShape;

// One of the `LKS_COLLIDER_` constants. Later releases may add kinds.
typedef uint32_t LksColliderKind;

// Which collider something touched. When all else is equal, results are in order of kind and id.
typedef struct LksColliderId {
    // What the id stands for.
    LksColliderKind kind;
    // For later releases.
    uint32_t reserved;
    // An index or your own id, by `kind`.
    uint64_t id;
} LksColliderId;

// Where something was touched.
typedef struct LksHit {
    // On the collider's surface.
    LksVec3 point;
    // Of length one, out of the surface toward whatever touched it.
    LksVec3 normal;
    // For a cast, how far it went. For an overlap or a closest point, the gap, which is negative
    // inside. For a character's move, zero.
    LksFx distance;
    // What was touched.
    LksColliderId collider;
    // That collider's tag.
    uint64_t tag;
    // For later releases.
    uint64_t reserved[2];
} LksHit;

// Nothing.
#define LKS_COLLIDER_NONE 0

// One of the level's colliders; the id is its index.
#define LKS_COLLIDER_LEVEL 1

// A moving collider or a trigger. In a world, the id is its object.
#define LKS_COLLIDER_MOVING 2

// A character. In a world, the id is its object.
#define LKS_COLLIDER_CHARACTER 3

// A hitbox, which only a rewound query finds. The id is its object, and the tag says which.
#define LKS_COLLIDER_HITBOX 4

// Everything on every layer, except triggers.
LksFilter lks_filter_all(void);

// The same, without the character and the moving collider that have this id.
LksFilter lks_filter_ignoring(uint64_t id);

// A point. Its cast is a ray.
LksQueryShape lks_query_shape_point(LksVec3 position);

// A sphere.
LksQueryShape lks_query_shape_sphere(LksVec3 centre, LksFx radius);

// A capsule. `a` and `b` are the centres of its caps.
LksQueryShape lks_query_shape_capsule(LksVec3 a, LksVec3 b, LksFx radius);

// A box around the origin of `pose`, by its full size.
LksQueryShape lks_query_shape_box(LksPose pose, LksVec3 size);

// Finds the first thing that a shape touches as it moves, without turning. A shape that starts
// inside something hits it at distance zero. A shape that starts only touching may move away, or
// along.
LksStatus lks_space_cast(const LksSpace *space,
                         const LksQueryShape *shape,
                         LksVec3 direction,
                         LksFx max_distance,
                         const LksFilter *filter,
                         LksHit *hit,
                         LksError *error);

// Lists the first touch of every collider on a shape's way, nearest first. Unlike other lists, a
// buffer that is too short is no failure: it gets the nearest, and `count` is its capacity.
LksStatus lks_space_cast_all(const LksSpace *space,
                             const LksQueryShape *shape,
                             LksVec3 direction,
                             LksFx max_distance,
                             const LksFilter *filter,
                             LksHit *hits,
                             uint32_t capacity,
                             uint32_t *count,
                             LksError *error);

// Lists the deepest point of each collider that a shape overlaps, in order of collider.
LksStatus lks_space_overlap(const LksSpace *space,
                            const LksQueryShape *shape,
                            const LksFilter *filter,
                            LksHit *hits,
                            uint32_t capacity,
                            uint32_t *count,
                            LksError *error);

// Finds the first thing on a ray. A cast that starts inside something hits it at distance zero.
LksStatus lks_space_cast_ray(const LksSpace *space,
                             LksVec3 origin,
                             LksVec3 direction,
                             LksFx max_distance,
                             const LksFilter *filter,
                             LksHit *hit,
                             LksError *error);

// Finds the first thing that a moving sphere touches.
LksStatus lks_space_cast_sphere(const LksSpace *space,
                                LksVec3 centre,
                                LksFx radius,
                                LksVec3 direction,
                                LksFx max_distance,
                                const LksFilter *filter,
                                LksHit *hit,
                                LksError *error);

// Finds the first thing that a moving capsule touches. `a` and `b` are the centres of its caps.
LksStatus lks_space_cast_capsule(const LksSpace *space,
                                 LksVec3 a,
                                 LksVec3 b,
                                 LksFx radius,
                                 LksVec3 direction,
                                 LksFx max_distance,
                                 const LksFilter *filter,
                                 LksHit *hit,
                                 LksError *error);

// Finds the nearest surface within `max_distance`. For a point inside solids, that is the way out
// of the one that it is deepest in.
LksStatus lks_space_closest_point(const LksSpace *space,
                                  LksVec3 point,
                                  LksFx max_distance,
                                  const LksFilter *filter,
                                  LksHit *hit,
                                  LksError *error);

// Lists the deepest point of each collider that a sphere overlaps.
LksStatus lks_space_overlap_sphere(const LksSpace *space,
                                   LksVec3 centre,
                                   LksFx radius,
                                   const LksFilter *filter,
                                   LksHit *hits,
                                   uint32_t capacity,
                                   uint32_t *count,
                                   LksError *error);

// The same for a capsule. `a` and `b` are the centres of its caps.
LksStatus lks_space_overlap_capsule(const LksSpace *space,
                                    LksVec3 a,
                                    LksVec3 b,
                                    LksFx radius,
                                    const LksFilter *filter,
                                    LksHit *hits,
                                    uint32_t capacity,
                                    uint32_t *count,
                                    LksError *error);

/* =================================================================================================
 * Character settings
 *
 * Lengths are in metres. A setting that is out of range is refused by name.
 */

// One of the `LKS_CHARACTER_` constants.
typedef uint32_t LksCharacterShape;

// A character's size and limits.
typedef struct LksCharacterSettings {
    // Set by `lks_character_settings_default`.
    uint32_t size;
    // A capsule by default.
    LksCharacterShape shape;
    // From 0.01 to 5; 0.5 by default. A move is cut into quarters of this, so a small radius at a
    // high speed costs more.
    LksFx radius;
    // Standing, caps included. From twice the radius to 20; 2 by default.
    LksFx height;
    // From twice the radius to `height`. The default, 0, stands for 60% of `height`, or as low as
    // the radius allows.
    LksFx crouch_height;
    // From twice the radius to the crouching height. The default, 0, stands for twice the radius.
    LksFx prone_height;
    // The gap kept to surfaces, from 0 to the radius; 0.02 by default. It is given up before a
    // character counts as crushed. Too much and the character floats and sticks in doorways.
    LksFx skin;
    // The highest ledge that it walks onto, inclusive, from 0 to `height`; 0.3 by default. At 0 it
    // takes no steps, though its round foot still rolls over what it meets at a walkable angle.
    LksFx step_height;
    // The steepest walkable slope in degrees, inclusive, from 0 to 90; 45 by default. Values over
    // 85 act as 85.
    LksFx slope_limit;
    // The longest drop over which it stays on the ground, from 0 to 20; 0.3 by default. Under the
    // height of a stair it hops down stairs. At 0 it also flies off the crests of slopes.
    LksFx snap_distance;
    // Its own layer and tag, as queries and other characters see them.
    LksSurface surface;
    // A bit for each layer that blocks it; all by default. Two characters block each other only if
    // each has the other's layer here.
    uint32_t mask;
    // Whether a moving collider carries it when it stands there. True by default.
    LksBool rides_platforms;
    // In kilograms, from 0.01 to 1,000,000; 80 by default. It weighs down the body that it stands
    // on, and decides how far a body or a tether moves it.
    LksFx mass;
    // The most with which it pushes a body or holds against one, in newtons, from 0 to 1,000,000;
    // 800 by default, which slides a crate of up to 160 kg with the default friction and gravity.
    LksFx push_force;
} LksCharacterSettings;

// Upright along y, with steps and stances. Its position is its feet.
#define LKS_CHARACTER_CAPSULE 0

// Any direction can be up. It takes no steps, and rides over whatever it meets at a walkable
// angle. Its position is its centre, and the heights and `step_height` do not apply.
#define LKS_CHARACTER_SPHERE 1

// A capsule 2 m tall and 1 m wide, with the limits of Unity's controller.
LksStatus lks_character_settings_default(LksCharacterSettings *settings,
                                         uint32_t size,
                                         LksError *error);

/* =================================================================================================
 * Characters
 *
 * A character is a kinematic character controller: it knows where a capsule or a sphere can go.
 * Without a world, keep an `LksCharacter` in each entity and move it through a space:
 *
 *     lks_character_init(&entity->character, entity->id, NULL, spawn, &error);
 *     lks_character_move(&entity->character, space, displacement, NULL, &error);
 *
 * To save it, `memcpy` it. To roll back, copy it back and call `lks_character_sync`.
 */

// All of a controller's state, settings included. It has no pointers or padding, so it can be
// copied, compared, hashed and sent as bytes. Its size never changes: it has room to spare.
typedef struct LksCharacter {
    // Read it with `lks_character_info`.
    uint64_t opaque[48];
} LksCharacter;

// A named height: one of the `LKS_STANCE_` constants.
typedef uint32_t LksStance;

// What a character met: any of the `LKS_COLLISION_` bits. The first three are Unity's.
typedef uint32_t LksCollisionFlags;

// What is under a character: one of the `LKS_GROUND_` constants.
typedef uint32_t LksGround;

// A character as it stands.
typedef struct LksCharacterInfo {
    // The id that it was made with.
    uint64_t id;
    // A capsule's lowest point, or a sphere's centre.
    LksVec3 position;
    // The direction against gravity, of length one.
    LksVec3 up;
    // The height that it has now, which is less than it wants while there is no room.
    LksFx height;
    // The lowest stance that is as tall as it is now.
    LksStance stance;
    // What it met in its last move, and whether a collider has crushed it since.
    LksCollisionFlags flags;
    // What is under it.
    LksGround ground;
    // Whether that is `LKS_GROUND_WALKABLE`.
    LksBool is_grounded;
    // The normal of the surface under it: on a step's edge, that of the top. Zero in the air.
    LksVec3 ground_normal;
    // What it stands on or slides down.
    LksColliderId ground_collider;
    // That collider's tag.
    uint64_t ground_tag;
    // How far its platform last carried it. Zero again after each move.
    LksVec3 carried;
    // For later releases.
    uint64_t reserved[12];
} LksCharacterInfo;

// The outcome of a move.
typedef struct LksMoved {
    // How far the character really went.
    LksVec3 displacement;
    // What it met.
    LksCollisionFlags flags;
    // How many of `hits` are set. The rest are left alone.
    uint32_t hit_count;
    // For later releases.
    uint64_t reserved[4];
    // The first walls and ceilings that it met and the ground that it landed on, each once.
    LksHit hits[16];
} LksMoved;

// Nothing.
#define LKS_GROUND_AIR 0

// Something too steep to stand on, down which it slides.
#define LKS_GROUND_STEEP 1

// Walkable ground, the edge of a step, or steep faces that hold it up between them.
#define LKS_GROUND_WALKABLE 2

// At `height`.
#define LKS_STANCE_STANDING 0

// At `crouch_height`.
#define LKS_STANCE_CROUCHING 1

// At `prone_height`. The capsule stays upright.
#define LKS_STANCE_PRONE 2

// A wall, or a slope too steep to walk.
#define LKS_COLLISION_SIDES 1

// A ceiling.
#define LKS_COLLISION_ABOVE 2

// Walkable ground.
#define LKS_COLLISION_BELOW 4

// There is no room, and it overlaps something.
#define LKS_COLLISION_CRUSHED 8

// It was stopped by the edge of the world.
#define LKS_COLLISION_WORLD_EDGE 16

// Makes a standing character in the air. `id` names it to the space and in hits. NULL `settings`
// are the defaults. If it overlaps something, its first move pushes it clear.
LksStatus lks_character_init(LksCharacter *character,
                             uint64_t id,
                             const LksCharacterSettings *settings,
                             LksVec3 position,
                             LksError *error);

// Gives its position, ground, stance and flags.
LksStatus lks_character_info(const LksCharacter *character,
                             LksCharacterInfo *info,
                             LksError *error);

// Moves by `displacement` as far as the space allows, like Unity's `Move`. It adds no gravity.
//
// The character slides along walls, follows walkable ground without losing horizontal speed, takes
// steps, and never ends inside anything unless it says `LKS_COLLISION_CRUSHED`. Any upward part
// leaves the ground. `moved` may be NULL.
LksStatus lks_character_move(LksCharacter *character,
                             LksSpace *space,
                             LksVec3 displacement,
                             LksMoved *moved,
                             LksError *error);

// Depenetration: pushes the character clear of whatever it overlaps and finds its ground again,
// without a move. Use it when something has appeared on a character that will not move in this
// tick.
LksStatus lks_character_settle(LksCharacter *character, LksSpace *space, LksError *error);

// Tells the space where it is, and changes nothing else. Call it after making a character or
// copying one back, so that other characters, colliders and queries meet it.
LksStatus lks_character_sync(const LksCharacter *character,
                             LksSpace *space,
                             LksError *error);

// Lists the ids of the triggers that it overlaps, in order. A trigger notices a character whose
// mask has the trigger's layer.
LksStatus lks_character_triggers(const LksCharacter *character,
                                 const LksSpace *space,
                                 uint64_t *triggers,
                                 uint32_t capacity,
                                 uint32_t *count,
                                 LksError *error);

// Puts it somewhere else, in the air, without touching anything on the way. Others see the change
// at its next move or settle.
LksStatus lks_character_teleport(LksCharacter *character, LksVec3 position, LksError *error);

// Asks for any height. The feet stay put. The next move shrinks it at once, and each move tries to
// grow it until there is room.
LksStatus lks_character_set_height(LksCharacter *character, LksFx height, LksError *error);

// Asks for a stance's height, in the same way.
LksStatus lks_character_set_stance(LksCharacter *character,
                                   LksStance stance,
                                   LksError *error);

// Turns a sphere's up direction, which may have any length but zero. A capsule's is always +y.
LksStatus lks_character_set_up(LksCharacter *character, LksVec3 up, LksError *error);

// Lets go of the ground, so that the next move neither snaps down nor steps, and no platform
// carries it.
LksStatus lks_character_leave_ground(LksCharacter *character, LksError *error);

// Lets it fall through the one-sided floor that it stands on, or is about to land on. On other
// ground, this does nothing.
LksStatus lks_character_drop_through(LksCharacter *character, LksError *error);

// Fills a struct of `size` bytes with its settings.
LksStatus lks_character_settings(const LksCharacter *character,
                                 LksCharacterSettings *settings,
                                 uint32_t size,
                                 LksError *error);

// Changes its settings, keeping the position and the wanted stance.
LksStatus lks_character_set_settings(LksCharacter *character,
                                     const LksCharacterSettings *settings,
                                     LksError *error);

/* =================================================================================================
 * Motor settings
 *
 * Metres and seconds; nothing may be negative. A rate of `LKS_INSTANT` makes its change at once,
 * and a rate of zero never does.
 */

// How a motor moves its character.
typedef struct LksMotorSettings {
    // Set by `lks_motor_settings_default`.
    uint32_t size;
    // How many more jumps it has before it lands, up to 255; none by default.
    uint32_t air_jumps;
    // Whether it keeps a platform's sideways and upward velocity on leaving it; true by default.
    // Without that, a jump on a train lands further back.
    LksBool inherits_platform_velocity;
    // Must be 0.
    uint32_t reserved;
    // The speed of a `walk` of length one when standing, up to 1,000; 5 by default.
    LksFx speed;
    // Likewise when crouching; 2.5 by default.
    LksFx crouch_speed;
    // Likewise when prone; 1 by default.
    LksFx prone_speed;
    // The rate of reaching the wanted velocity on the ground; 60 by default. Low feels like ice.
    LksFx ground_acceleration;
    // The same rate when the wanted speed is lower than the present one; 60 by default.
    LksFx ground_braking;
    // The rate of reaching the wanted velocity in the air; 20 by default. At 0 it cannot steer.
    LksFx air_acceleration;
    // The same rate when the wanted speed is lower than the present one; 5 by default.
    LksFx air_braking;
    // Against the character's up direction, up to 10,000; 10 by default.
    LksFx gravity;
    // The fastest fall, up to 1,000; 55 by default.
    LksFx max_fall_speed;
    // The fastest slide down steep ground, as a speed of fall, up to 1,000; 55 by default. At 0 a
    // character clings to any slope, though it cannot climb or jump from it.
    LksFx slide_speed;
    // How high a jump goes at a gravity scale of one, up to 1,000; 1 by default.
    LksFx jump_height;
    // For how long after walking off an edge it may still jump, up to 10; 0 by default. About 0.1
    // forgives a late press.
    LksFx coyote_time;
    // For how long a press in the air waits for a landing, up to 10; 0 by default. About 0.1
    // forgives an early press.
    LksFx jump_buffer_time;
    // The rate at which an impulse fades on the ground; 20 by default.
    LksFx ground_knockback_braking;
    // The rate at which its sideways part fades in the air; 2 by default.
    LksFx air_knockback_braking;
} LksMotorSettings;

// The rate of a change that takes no time.
#define LKS_INSTANT 9223372036854775807

// A person who runs at 5 m/s and jumps 1 m.
LksStatus lks_motor_settings_default(LksMotorSettings *settings,
                                     uint32_t size,
                                     LksError *error);

/* =================================================================================================
 * Motors
 *
 * A motor turns input into a character's moves, with acceleration, gravity, jumps and knockback.
 * It is optional: a game with physics of its own calls `lks_character_move` instead.
 */

// All of a motor's state, settings included, on the same terms as an `LksCharacter`.
typedef struct LksMotor {
    // Read it with `lks_motor_info`.
    uint64_t opaque[48];
} LksMotor;

// A motor as it stands.
typedef struct LksMotorInfo {
    // The velocity that it moves with. While it rides, that is relative to its platform.
    LksVec3 velocity;
    // What gravity is multiplied by.
    LksFx gravity_scale;
    // Whether the last step began a jump.
    LksBool has_jumped;
    // For later releases.
    uint32_t reserved[15];
} LksMotorInfo;

// What a player or a bot asks of a motor for one step. All zeros is neutral.
typedef struct LksMotorInput {
    // The wanted velocity in the world, as a multiple of the stance's speed. Its part along the up
    // direction is ignored. It is not clamped, so a length over one is a sprint.
    LksVec3 walk;
    // Set for the one step in which jump was pressed.
    LksBool jump;
    // Must be 0.
    uint32_t reserved[9];
} LksMotorInput;

// Makes a motor at rest. NULL `settings` are the defaults.
LksStatus lks_motor_init(LksMotor *motor, const LksMotorSettings *settings, LksError *error);

// Gives its velocity and more.
LksStatus lks_motor_info(const LksMotor *motor, LksMotorInfo *info, LksError *error);

// Moves the character through `delta` seconds. `moved` may be NULL.
LksStatus lks_motor_step(LksMotor *motor,
                         LksCharacter *character,
                         LksSpace *space,
                         const LksMotorInput *input,
                         LksFx delta,
                         LksMoved *moved,
                         LksError *error);

// Changes the velocity at the next step. Input does not cancel it: it fades at the knockback
// rates, or ends against a wall. An upward part leaves the ground.
LksStatus lks_motor_add_impulse(LksMotor *motor, LksVec3 velocity, LksError *error);

// Replaces all velocity, as an impulse on a motor at rest would. Use zero after a teleport.
LksStatus lks_motor_set_velocity(LksMotor *motor, LksVec3 velocity, LksError *error);

// Multiplies gravity from now on: zero on a ladder, more than one to cut a jump short.
LksStatus lks_motor_set_gravity_scale(LksMotor *motor, LksFx scale, LksError *error);

// Fills a struct of `size` bytes with its settings.
LksStatus lks_motor_settings(const LksMotor *motor,
                             LksMotorSettings *settings,
                             uint32_t size,
                             LksError *error);

// Changes its settings, keeping the velocity.
LksStatus lks_motor_set_settings(LksMotor *motor,
                                 const LksMotorSettings *settings,
                                 LksError *error);

/* =================================================================================================
 * Moving platforms
 *
 * A tick without a world goes: `lks_space_advance_conveyors` if there are belts, then
 * `lks_space_move_collider` for each platform, then `lks_space_advance_colliders`, then each
 * character's move.
 */

// Makes all pending collider moves at once. Riders are carried, and characters in the way are
// pushed and push each other. One that is left with no room says `LKS_COLLISION_CRUSHED`.
//
// `characters` points to each character in the space, in any order; they must be in sync with it.
// `turns`, which may be NULL, gets for each how far its platform turned: turn its facing by that.
LksStatus lks_space_advance_colliders(LksSpace *space,
                                      LksCharacter *const *characters,
                                      uint32_t count,
                                      LksQuat *turns,
                                      LksError *error);

// Carries every character that stands on a collider with a surface velocity through `delta`
// seconds. `characters` is as for `lks_space_advance_colliders`.
LksStatus lks_space_advance_conveyors(LksSpace *space,
                                      LksCharacter *const *characters,
                                      uint32_t count,
                                      LksFx delta,
                                      LksError *error);

/* =================================================================================================
 * Objects and players
 *
 * The chapters from here on describe worlds. A game registers behaviours, which have a STATE
 * struct, a read-only CONFIG struct, perhaps an INPUT struct, and callbacks. A prefab is a list of
 * behaviours with built-in parts, and an object is made from a prefab. The world owns all state,
 * so it can save, restore, hash and send it.
 *
 * Every id is a small value that is the same on every machine, and 0 means none.
 */

// The number of seats in a world.
#define LKS_MAX_PLAYERS 64

// The host or the server itself, as the sender of a command or a message. It has no seat, and no
// client can send as it.
#define LKS_PLAYER_AUTHORITY 4294967295

// Names a prefab. It is a hash of the name, so it can be kept in CONFIG.
typedef uint64_t LksPrefabId;

// Names an object for its whole life. It can be kept in STATE; once the object is deleted it gives
// `LKS_NOT_FOUND`.
typedef uint64_t LksObjectId;

// Names a player: their seat (player slot) plus one. A seat is free for somebody else once its
// player has left.
typedef uint32_t LksPlayerId;

// A set of players. Bit `id - 1` is set for each.
typedef uint64_t LksPlayerSet;

// Names a behaviour. They count from 1 in the order added.
typedef uint32_t LksBehaviourId;

// Names an INPUT type. They count from 1 in the order added.
typedef uint32_t LksInputId;

// Names an event type. They count from 1 in the order added.
typedef uint32_t LksEventKind;

// Names a type of command. They count from 1 in the order added.
typedef uint32_t LksCommandKind;

// Names a type of signal. They count from 1 in the order added.
typedef uint32_t LksSignalKind;

// The id of the prefab with this name, whether or not a game has one; 0 for NULL.
LksPrefabId lks_prefab_named(const char *name);

// In a placement's CONFIG, stands for the object at placement `index` of the same level.
LksObjectId lks_object_of_placement(uint32_t index);

// Raised by every release that alters a simulated bit. Machines play together only if it matches.
uint32_t lks_simulation_revision(void);

/* =================================================================================================
 * Input fields
 *
 * These three types are made for INPUT structs: small on the wire, and the way from a device's
 * float into the simulation, as in `input->x = lks_axis_from_fx(lks_fx_from_double(stick_x))`.
 */

// A value from -1 to 1, in steps of 1/32767.
typedef int16_t LksAxis;

// A direction that wraps, in 65,536 steps to the turn. It keeps its value when extrapolation ends.
typedef uint16_t LksAngle;

// A one-shot button, pressed if not 0. Each press is applied in exactly one tick and is never
// extrapolated. Every other kind of field is held.
typedef uint8_t LksPress;

// An axis at 1. Its negative is an axis at -1.
#define LKS_AXIS_MAX 32767

// The nearest step to `value`, held within -1 to 1.
LksAxis lks_axis_from_fx(LksFx value);

// The value, from -1 to 1.
LksFx lks_axis_to_fx(LksAxis axis);

// The nearest step to `degrees`, wrapped.
LksAngle lks_angle_from_degrees(LksFx degrees);

// The nearest step to `radians`, wrapped.
LksAngle lks_angle_from_radians(LksFx radians);

// From -180 up to 180, exactly.
LksFx lks_angle_degrees(LksAngle angle);

// From -pi up to pi.
LksFx lks_angle_radians(LksAngle angle);

/* =================================================================================================
 * Schemas
 *
 * A schema names and types the fields of one of your structs. From it the library hashes, sends
 * and compares the struct, so you write no serializer. List every member: a table with a gap that
 * alignment does not explain is refused. Padding is neither hashed nor sent, and is zeroed after
 * each callback, so a member that is small enough to pass for it keeps nothing.
 *
 *     typedef struct Controls { LksAxis walk[2]; LksPress jump; } Controls;
 *     LksField fields[] = {
 *         LKS_ARRAY_FIELD(Controls, walk, LKS_TYPE_AXIS),
 *         LKS_FIELD(Controls, jump, LKS_TYPE_PRESS),
 *     };
 *     lks_schema_new("Controls", sizeof(Controls), fields, 2, &schema, &error);
 */

// A flag for a field of an INPUT type: it keeps its value when extrapolation ends.
#define LKS_FIELD_KEEP 1

// The fields of a struct. It never changes.
typedef struct LksSchema LksSchema;

// One of the `LKS_TYPE_` constants.
typedef uint32_t LksType;

// One row of a struct's table. The macros at the end of this chapter fill one.
typedef struct LksField {
    // For messages. It must be the same on every machine, as must the order of the rows.
    const char *name;
    // For `LKS_TYPE_STRUCT`; otherwise NULL.
    const LksSchema *schema;
    // Its type, or that of its elements.
    LksType kind;
    // Bytes from the start of the struct. It may differ between machines.
    uint32_t offset;
    // The bytes of the whole field, to catch a wrong `kind`.
    uint32_t size;
    // The length of an array, the capacity of a collection, or 0 for a single value.
    uint32_t count;
    // 0 or `LKS_FIELD_KEEP`.
    uint32_t flags;
    // Must be 0.
    uint32_t reserved[3];
} LksField;

// One byte, true if not 0.
#define LKS_TYPE_BOOL 1

// An `LksPress`.
#define LKS_TYPE_PRESS 2

// An `LksAxis`.
#define LKS_TYPE_AXIS 3

// An `LksAngle`.
#define LKS_TYPE_ANGLE 4

// A `uint8_t`.
#define LKS_TYPE_U8 5

// An `int8_t`.
#define LKS_TYPE_I8 6

// A `uint16_t`.
#define LKS_TYPE_U16 7

// An `int16_t`.
#define LKS_TYPE_I16 8

// A `uint32_t`.
#define LKS_TYPE_U32 9

// An `int32_t`.
#define LKS_TYPE_I32 10

// A `uint64_t`.
#define LKS_TYPE_U64 11

// An `int64_t`.
#define LKS_TYPE_I64 12

// An `LksFx`.
#define LKS_TYPE_FX 13

// An `LksObjectId`.
#define LKS_TYPE_OBJECT 14

// An `LksPlayerId`.
#define LKS_TYPE_PLAYER 15

// An `LksPrefabId`.
#define LKS_TYPE_PREFAB 16

// An `LksVec3`.
#define LKS_TYPE_VEC3 17

// An `LksQuat`.
#define LKS_TYPE_QUAT 18

// An `LksPose`.
#define LKS_TYPE_POSE 19

// An `LksRng`.
#define LKS_TYPE_RNG 20

// A struct that the field's `schema` describes.
#define LKS_TYPE_STRUCT 21

// Always refused, by the field's name. For tables made by reflection.
#define LKS_TYPE_FLOAT 22

// Always refused, likewise.
#define LKS_TYPE_POINTER 23

// Unused bytes, such as a spare member or those of a raised alignment. The row may span fields,
// and changes no hash or stored byte.
#define LKS_TYPE_PADDING 24

// An `LKS_TEXT`, whose capacity is `count`.
#define LKS_TYPE_TEXT 25

// An `LKS_LIST`, whose capacity is `count`. The next row is for its first item.
#define LKS_TYPE_LIST 26

// An `LKS_SET`, likewise.
#define LKS_TYPE_SET 27

// An `LKS_MAP`, likewise. The next rows are for its first key and its first value.
#define LKS_TYPE_MAP 28

// An `LKS_OPTIONAL`, with a `count` of 1. The next row is for its value.
#define LKS_TYPE_OPTIONAL 29

// An array of `count` collections. The next row is for the first.
#define LKS_TYPE_ARRAY 30

// Checks the table of a struct of `size` bytes. A refusal names the field.
LksStatus lks_schema_new(const char *name,
                         uint32_t size,
                         const LksField *fields,
                         uint32_t field_count,
                         LksSchema **schema,
                         LksError *error);

// Writes a struct's fields end to end, which is the same on every machine: for a command, a join's
// payload or a placement's CONFIG.
LksStatus lks_schema_pack(const LksSchema *schema,
                          const void *value,
                          uint32_t size,
                          uint8_t *packed,
                          uint32_t capacity,
                          uint32_t *length,
                          LksError *error);

// Reads what `lks_schema_pack` wrote. Any bytes are safe: others are `LKS_BAD_DATA`.
LksStatus lks_schema_unpack(const LksSchema *schema,
                            const uint8_t *packed,
                            uint32_t length,
                            void *value,
                            uint32_t size,
                            LksError *error);

// Frees a schema.
void lks_schema_free(LksSchema *schema);

// The row for one member of a struct.
#define LKS_FIELD(Struct, member, kind) LKS_FIELD_OF(Struct, member, kind, NULL, 0, 0)

// The row for a member that is a fixed array.
#define LKS_ARRAY_FIELD(Struct, member, kind)                                                      \
    LKS_FIELD_OF(Struct, member, kind, NULL,                                                       \
                 sizeof(((Struct *)0)->member) / sizeof(((Struct *)0)->member[0]), 0)

// The row for a member that is a struct with a schema of its own.
#define LKS_STRUCT_FIELD(Struct, member, schema)                                                   \
    LKS_FIELD_OF(Struct, member, LKS_TYPE_STRUCT, schema, 0, 0)

// A row with every choice, such as an array of structs or a field with flags.
#define LKS_FIELD_OF(Struct, member, kind, schema, count, flags)                                   \
    {#member, (schema), (kind), offsetof(Struct, member), sizeof(((Struct *)0)->member),           \
     (count), (flags), {0, 0, 0}}

/* =================================================================================================
 * Collections
 *
 * STATE, CONFIG, events, commands and signals may hold lists, text, maps, sets and optional values,
 * which nest. Declare them with the macros at the end of this chapter. Each is a plain struct that
 * starts with its length, and all zeros is empty.
 *
 *     typedef struct Bag { LKS_TEXT(24) owner; LKS_LIST(LksObjectId, 16) items; } Bag;
 *     LksField fields[] = {
 *         LKS_TEXT_FIELD(Bag, owner),
 *         LKS_LIST_FIELD(Bag, items), LKS_FIELD(Bag, items.items[0], LKS_TYPE_OBJECT),
 *     };
 *     status = lks_list_push(LKS_MEMBER(bag_schema, bag, items), &id, sizeof id, NULL);
 *
 * You may read and write the members directly. After each callback the library zeroes what lies
 * past each length, and sorts the keys of maps and sets. It fails the callback, and names the field,
 * if a length is past its capacity, text is not UTF-8 or a key is there twice.
 *
 * The functions find `member` in `whole`, a struct of `size` bytes, through its schema. They take
 * an element, a key or a value that is text as its bytes and their count, with no terminator. With
 * no room they give `LKS_LIMIT_REACHED`, name the field, and change nothing. A simulation callback
 * that returns their status is reported with their message.
 */

// Adds an item at the end of a list.
LksStatus lks_list_push(const LksSchema *schema,
                        void *whole,
                        uint32_t size,
                        const void *member,
                        const void *item,
                        uint32_t item_size,
                        LksError *error);

// Adds an item at `index`, and moves those after it.
LksStatus lks_list_insert(const LksSchema *schema,
                          void *whole,
                          uint32_t size,
                          const void *member,
                          uint32_t index,
                          const void *item,
                          uint32_t item_size,
                          LksError *error);

// Sets the value of a key in a map, or adds a key to a set, which takes no value. Keys ascend:
// numbers and ids by value, text by code point, and structs and lists part by part.
LksStatus lks_map_insert(const LksSchema *schema,
                         void *whole,
                         uint32_t size,
                         const void *member,
                         const void *key,
                         uint32_t key_size,
                         const void *value,
                         uint32_t value_size,
                         LksError *error);

// Gives the index of a key in a map or a set, or `LKS_NOT_FOUND`. `index` may be NULL.
LksStatus lks_map_find(const LksSchema *schema,
                       const void *whole,
                       uint32_t size,
                       const void *member,
                       const void *key,
                       uint32_t key_size,
                       uint32_t *index,
                       LksError *error);

// Removes what a list, a map or a set has at `index`, and keeps the order.
LksStatus lks_collection_remove(const LksSchema *schema,
                                void *whole,
                                uint32_t size,
                                const void *member,
                                uint32_t index,
                                LksError *error);

// Replaces text with `length` bytes of UTF-8. With `may_truncate`, it keeps as many whole
// characters as fit.
LksStatus lks_text_set(const LksSchema *schema,
                       void *whole,
                       uint32_t size,
                       const void *member,
                       const void *text,
                       uint32_t length,
                       LksBool may_truncate,
                       LksError *error);

// In a simulation callback, writes the path of the collection at `member`, such as
// `Bag.items[3].tags`, for a message of your own. The `length` counts the zero byte. It gives
// `LKS_NOT_FOUND` unless the collection is in a STATE that the callback has been given.
LksStatus lks_collection_name(const void *member,
                              char *name,
                              uint32_t capacity,
                              uint32_t *length,
                              LksError *error);

// The types. Each is a struct of its own, so give one a name with `typedef` to use it twice.
#define LKS_LIST(Item, capacity) struct { uint32_t length; Item items[capacity]; }
#define LKS_SET(Key, capacity) struct { uint32_t length; Key keys[capacity]; }
#define LKS_MAP(Key, Value, capacity)                                                              \
    struct { uint32_t length; Key keys[capacity]; Value values[capacity]; }
#define LKS_OPTIONAL(Value) struct { uint32_t has_value; Value value; }

// Up to `capacity` bytes of UTF-8, and a zero byte after them.
#define LKS_TEXT(capacity) struct { uint32_t length; char bytes[(capacity) + 1]; }

// Initializes an `LKS_TEXT` from a string literal.
#define LKS_TEXT_OF(literal) {sizeof("" literal) - 1, literal}

// The row for a member that is text.
#define LKS_TEXT_FIELD(Struct, member)                                                             \
    LKS_FIELD_OF(Struct, member, LKS_TYPE_TEXT, NULL, sizeof(((Struct *)0)->member.bytes) - 1, 0)

// The row for a list. The row for `member.items[0]` must follow it.
#define LKS_LIST_FIELD(Struct, member)                                                             \
    LKS_FIELD_OF(Struct, member, LKS_TYPE_LIST, NULL, LKS_COUNT(((Struct *)0)->member.items), 0)

// The row for a set. The row for `member.keys[0]` must follow it.
#define LKS_SET_FIELD(Struct, member)                                                              \
    LKS_FIELD_OF(Struct, member, LKS_TYPE_SET, NULL, LKS_COUNT(((Struct *)0)->member.keys), 0)

// The row for a map. The rows for `member.keys[0]` and `member.values[0]` must follow it.
#define LKS_MAP_FIELD(Struct, member)                                                              \
    LKS_FIELD_OF(Struct, member, LKS_TYPE_MAP, NULL, LKS_COUNT(((Struct *)0)->member.keys), 0)

// The row for an optional value. The row for `member.value` must follow it.
#define LKS_OPTIONAL_FIELD(Struct, member)                                                         \
    LKS_FIELD_OF(Struct, member, LKS_TYPE_OPTIONAL, NULL, 1, 0)

// The row for a fixed array of collections. The row for `member[0]` must follow it.
#define LKS_COLLECTIONS_FIELD(Struct, member)                                                      \
    LKS_FIELD_OF(Struct, member, LKS_TYPE_ARRAY, NULL, LKS_COUNT(((Struct *)0)->member), 0)

// The length of an array, which for `items` or `keys` is the capacity.
#define LKS_COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

// The first four arguments of this chapter's functions. `whole` points to the struct.
#define LKS_MEMBER(schema, whole, member) (schema), (whole), sizeof *(whole), &(whole)->member

/* =================================================================================================
 * Reading state
 *
 * A reader shows the state of a world, a session, a snapshot or the running tick, so the same
 * functions read them all. It belongs to what it shows and is never freed. Reads are copies:
 * outside the simulation there is no way to write. A simulation callback uses `lks_sim_reader`,
 * since the reader of its world or session answers `LKS_BUSY` meanwhile. The reader that a session
 * gives to a callback answers `LKS_WRONG_PHASE` once that callback has returned.
 * To keep a state, copy it with `lks_snapshot_new`.
 */

// Something whose state can be read.
typedef struct LksReader LksReader;

// The state as a whole.
typedef struct LksWorldInfo {
    // How many ticks have been simulated. In a callback, the current one counts.
    uint64_t tick;
    // The index of the active level.
    uint32_t level;
    // Ticks in a second.
    uint32_t tick_rate;
    // The players in the world.
    LksPlayerSet players;
    // Those of them whose input the authority supplies.
    LksPlayerSet bots;
    // For later releases.
    uint64_t reserved[4];
} LksWorldInfo;

// What every object has.
typedef struct LksObjectInfo {
    // Where it is and how it is turned. A character's position is its feet.
    LksPose pose;
    // What it was made from.
    LksPrefabId prefab;
    // The player who controls it, or 0.
    LksPlayerId owner;
    // Whether its last move was stopped by the edge of the world.
    LksBool is_at_edge;
    // Whether it has a collider that is switched on.
    LksBool is_collider_enabled;
    // Whether it has a trigger that is switched on.
    LksBool is_trigger_enabled;
    // For later releases.
    uint64_t reserved[4];
} LksObjectInfo;

// Gives the tick, the level and the players.
LksStatus lks_read_world(const LksReader *reader,
                         LksWorldInfo *info,
                         LksError *error);

// Gives a hash of the whole state, the same on every machine.
LksStatus lks_read_hash(const LksReader *reader, uint64_t *hash, LksError *error);

// Lists the objects that have `behaviour`, or all objects if it is 0, in creation order.
LksStatus lks_read_objects(const LksReader *reader,
                           LksBehaviourId behaviour,
                           LksObjectId *objects,
                           uint32_t capacity,
                           uint32_t *count,
                           LksError *error);

// Gives the object that has `behaviour`; `LKS_NOT_FOUND` unless there is exactly one.
LksStatus lks_read_single(const LksReader *reader,
                          LksBehaviourId behaviour,
                          LksObjectId *object,
                          LksError *error);

// Gives an object's pose, prefab and owner. With a NULL `info`, it only checks that there is one.
LksStatus lks_read_object(const LksReader *reader,
                          LksObjectId object,
                          LksObjectInfo *info,
                          LksError *error);

// Copies the STATE of an object's behaviour into a struct of `size` bytes.
LksStatus lks_read_state(const LksReader *reader,
                         LksObjectId object,
                         LksBehaviourId behaviour,
                         void *state,
                         uint32_t size,
                         LksError *error);

// Copies the CONFIG of an object's behaviour into a struct of `size` bytes.
LksStatus lks_read_config(const LksReader *reader,
                          LksObjectId object,
                          LksBehaviourId behaviour,
                          void *config,
                          uint32_t size,
                          LksError *error);

// Writes the state as a file or a message, for `lks_snapshot_from_bytes` on any machine.
LksStatus lks_read_bytes(const LksReader *reader,
                         uint8_t *bytes,
                         uint64_t capacity,
                         uint64_t *length,
                         LksError *error);

// Describes up to `limit` fields that differ between two states, one on each line, with object,
// name and both values. The text is empty if the hashes are equal; `length` counts its zero byte.
LksStatus lks_read_differences(const LksReader *reader,
                               const LksReader *other,
                               uint32_t limit,
                               char *text,
                               uint32_t capacity,
                               uint32_t *length,
                               LksError *error);

/* =================================================================================================
 * The simulation context
 *
 * Each simulation callback gets an `LksSim`, through which it sees and changes the world. It lasts
 * until the callback returns, as do all pointers that it gives, even across a create or a delete.
 * At any other time, in a later callback too, it answers `LKS_WRONG_PHASE`, or 0 or NULL where
 * there is no status.
 *
 * A callback that returns a status other than `LKS_OK` has no effect: all that it did, and wrote
 * through its pointers, is taken back. A session reports that and plays on. If the status came
 * from a call on the sim, the report has the call's message, so pass NULL for `error`:
 *
 *     LksStatus status = lks_sim_create(sim, config->bullet, muzzle, &bullet, NULL);
 *     if (status != LKS_OK) return status;
 *
 * A callback cannot ask who the local player is or whether the tick is a replay, since a branch on
 * either would desync. Whatever it must remember belongs in STATE.
 */

// What a callback sees and does.
typedef struct LksSim LksSim;

// The object whose callback this is; 0 in the game's rules.
LksObjectId lks_sim_id(const LksSim *sim);

// The length of a tick, in seconds.
LksFx lks_sim_delta(const LksSim *sim);

// This object's own random stream, so that nobody else's draws change its numbers. The rules share
// one.
LksRng *lks_sim_random(LksSim *sim);

// Reads the tick that is being made. It belongs to no object, and is the same pointer in every
// callback. Outside one it answers `LKS_WRONG_PHASE`.
const LksReader *lks_sim_reader(const LksSim *sim);

// Gives the tick's failure a message of your own: `return lks_sim_fail(sim, "no ammo table");`.
LksStatus lks_sim_fail(LksSim *sim, const char *message);

// Creates an unowned object. It can be used at once, and gets `on_create` and its first `simulate`
// in the next tick. `object` may be NULL.
LksStatus lks_sim_create(LksSim *sim,
                         LksPrefabId prefab,
                         LksPose pose,
                         LksObjectId *object,
                         LksError *error);

// Deletes an object, if it is still there: two hits may end the same target in one tick. From now
// on its id stands for nothing, except in its own callbacks; `on_delete` runs as the tick ends.
LksStatus lks_sim_delete(LksSim *sim, LksObjectId object, LksError *error);

// Gives the address of the STATE of any object's behaviour, a struct of `size` bytes, to change.
LksStatus lks_sim_state(LksSim *sim,
                        LksObjectId object,
                        LksBehaviourId behaviour,
                        uint32_t size,
                        void **state,
                        LksError *error);

// Gives an object to a player, or to nobody with 0.
LksStatus lks_sim_set_owner(LksSim *sim,
                            LksObjectId object,
                            LksPlayerId owner,
                            LksError *error);

// Copies a player's input into a struct of `size` bytes. It is neutral if they are not there.
LksStatus lks_sim_input(const LksSim *sim,
                        LksPlayerId player,
                        LksInputId kind,
                        void *input,
                        uint32_t size,
                        LksError *error);

// Moves and turns an object. The view blends from where it was, and a collider carries its riders.
LksStatus lks_sim_set_pose(LksSim *sim, LksObjectId object, LksPose pose, LksError *error);

// The same, keeping the rotation.
LksStatus lks_sim_set_position(LksSim *sim,
                               LksObjectId object,
                               LksVec3 position,
                               LksError *error);

// The same, keeping the position.
LksStatus lks_sim_set_rotation(LksSim *sim,
                               LksObjectId object,
                               LksQuat rotation,
                               LksError *error);

// Puts an object somewhere without passing through what lies between. The view snaps.
LksStatus lks_sim_teleport(LksSim *sim, LksObjectId object, LksPose pose, LksError *error);

// Raises an event, a struct of `size` bytes, which reaches the game after the update.
LksStatus lks_sim_raise(LksSim *sim,
                        LksEventKind kind,
                        const void *event,
                        uint32_t size,
                        LksError *error);

// Changes to the game's level `index`, or reloads it, as the tick ends. The old level's placed
// objects are deleted and the new one's are created; all other objects stay.
LksStatus lks_sim_load_level(LksSim *sim, uint32_t index, LksError *error);

/* =================================================================================================
 * Characters and colliders in a world
 *
 * Built-in parts change only through functions. The common changes have one here. For any other,
 * read a copy, change it with the functions of the earlier chapters, and set it:
 *
 *     LksMotor motor;
 *     lks_read_motor(lks_sim_reader(sim), self, &motor, NULL);
 *     lks_motor_set_gravity_scale(&motor, 0, NULL);
 *     lks_sim_set_motor(sim, self, &motor, NULL);
 */

// Gives the position, ground, stance and flags of an object's character.
LksStatus lks_read_character_info(const LksReader *reader,
                                  LksObjectId object,
                                  LksCharacterInfo *info,
                                  LksError *error);

// Copies an object's character.
LksStatus lks_read_character(const LksReader *reader,
                             LksObjectId object,
                             LksCharacter *character,
                             LksError *error);

// Copies an object's motor.
LksStatus lks_read_motor(const LksReader *reader,
                         LksObjectId object,
                         LksMotor *motor,
                         LksError *error);

// Gives what the surface velocity of an object's collider is multiplied by: one at first.
LksStatus lks_read_surface_velocity_scale(const LksReader *reader,
                                          LksObjectId object,
                                          LksFx *scale,
                                          LksError *error);

// Gives whether the active level has a collider with this index that is switched on.
LksStatus lks_read_level_collider_enabled(const LksReader *reader,
                                          uint32_t index,
                                          LksBool *is_enabled,
                                          LksError *error);

// The world's space, for queries only. Colliders that were moved in this tick get there first.
// It is the same pointer in every callback.
const LksSpace *lks_sim_space(LksSim *sim);

// As `lks_character_move`, for an object's character. `moved` may be NULL.
LksStatus lks_sim_move_character(LksSim *sim,
                                 LksObjectId object,
                                 LksVec3 displacement,
                                 LksMoved *moved,
                                 LksError *error);

// Has an object's motor move its character through this tick. `moved` may be NULL.
LksStatus lks_sim_step_motor(LksSim *sim,
                             LksObjectId object,
                             const LksMotorInput *input,
                             LksMoved *moved,
                             LksError *error);

// As `lks_character_set_stance`, for an object's character.
LksStatus lks_sim_set_stance(LksSim *sim, LksObjectId object, LksStance stance, LksError *error);

// As `lks_motor_add_impulse`, for an object's motor.
LksStatus lks_sim_add_motor_impulse(LksSim *sim,
                                    LksObjectId object,
                                    LksVec3 velocity,
                                    LksError *error);

// Replaces an object's character with a copy of it that you have changed.
LksStatus lks_sim_set_character(LksSim *sim,
                                LksObjectId object,
                                const LksCharacter *character,
                                LksError *error);

// Replaces an object's motor.
LksStatus lks_sim_set_motor(LksSim *sim,
                            LksObjectId object,
                            const LksMotor *motor,
                            LksError *error);

// Switches an object's collider on or off.
LksStatus lks_sim_set_collider_enabled(LksSim *sim,
                                       LksObjectId object,
                                       LksBool is_enabled,
                                       LksError *error);

// Multiplies the surface velocity of an object's collider from now on, by up to 10 either way. Zero
// stops the belt and -1 reverses it.
LksStatus lks_sim_set_surface_velocity_scale(LksSim *sim,
                                             LksObjectId object,
                                             LksFx scale,
                                             LksError *error);

// Switches an object's trigger on or off. Characters inside it exit and enter accordingly.
LksStatus lks_sim_set_trigger_enabled(LksSim *sim,
                                      LksObjectId object,
                                      LksBool is_enabled,
                                      LksError *error);

// Switches one of the active level's colliders on or off, until the next level is loaded.
LksStatus lks_sim_set_level_collider_enabled(LksSim *sim,
                                             uint32_t index,
                                             LksBool is_enabled,
                                             LksError *error);

/* =================================================================================================
 * Body settings
 *
 * Metres, kilograms and seconds. A setting that is out of range is refused by name.
 */

// One of the `LKS_BODY_` constants.
typedef uint32_t LksBodyShape;

// Any of the `LKS_LOCK_` bits. The axes are the world's.
typedef uint32_t LksLocks;

// A body's shape, mass and material.
typedef struct LksBodySettings {
    // Set by `lks_body_settings_default`.
    uint32_t size;
    // Around the object's position; a sphere by default. It is the prefab's for good, as are its
    // measurements and `surface`.
    LksBodyShape shape;
    // None by default.
    LksLocks locks;
    // Whether it stops being simulated while it and all that it touches are still. True by default.
    LksBool can_sleep;
    // A bit for each layer that it meets; all by default. It meets another body or a character
    // only if each has the other's layer in its mask.
    uint32_t mask;
    // Must be 0.
    uint32_t reserved;
    // Its own layer and tag.
    LksSurface surface;
    // Of a sphere or a capsule, from 0.01 to 20; 0.5 by default.
    LksFx radius;
    // Of a capsule, caps included, from twice the radius to 40; 2 by default.
    LksFx height;
    // The full size of a box, from 0.02 to 40 on each axis; 1 by default.
    LksVec3 box_size;
    // From 0.01 to 1,000,000; 1 by default. A body sinks into one under it that is some hundred
    // times lighter.
    LksFx mass;
    // The principal moments about the centre of mass, each above 0. The default, all zeros, stands
    // for those of its shape at uniform density.
    LksVec3 inertia;
    // From 0 to 10; 0.5 by default. Two bodies use the geometric mean of theirs.
    LksFx friction;
    // The share of its speed that a bounce keeps, from 0, the default, to 1. Two bodies use the
    // greater of theirs.
    LksFx restitution;
    // The rate at which its velocity fades, per second, from 0, the default, to 1,000.
    LksFx drag;
    // The same for its spin.
    LksFx angular_drag;
    // What the game's gravity is multiplied by, from -100 to 100; 1 by default.
    LksFx gravity_scale;
    // Stretches the shape and `centre_of_mass` along the body's own axes, by 0.001 to 1,000; 1 by
    // default. A radius grows by the greatest of the scales across it. The mass stays as it is.
    LksVec3 scale;
    // In its own coordinates, if `has_centre_of_mass`.
    LksVec3 centre_of_mass;
    // Turns the axes of a given `inertia` away from the body's own. None by default.
    LksQuat inertia_rotation;
    // The least speed that bounces, from 0 to 500; 1 by default. Two bodies use that of the one with
    // the greater restitution.
    LksFx bounce_threshold;
    // The force that slows its rolling, as a share of the force that it presses with: from 0, the
    // default, to 1. Two bodies use the greater of theirs.
    LksFx rolling_resistance;
    // False, the default, for the centre of mass of its shape at uniform density.
    LksBool has_centre_of_mass;
    // Must be 0.
    uint32_t reserved_2;
} LksBodySettings;

// A ball of `radius`.
#define LKS_BODY_SPHERE 0

// A capsule of `radius` and `height`, along its own y axis.
#define LKS_BODY_CAPSULE 1

// A box of `box_size`.
#define LKS_BODY_BOX 2

// The shapes of the prefab's `collider`: a convex hull, or a compound of up to 1,024 spheres,
// capsules, boxes and hulls.
#define LKS_BODY_COLLIDER 3

// No movement along x.
#define LKS_LOCK_MOVE_X 1

// No movement along y.
#define LKS_LOCK_MOVE_Y 2

// No movement along z.
#define LKS_LOCK_MOVE_Z 4

// No turn about x.
#define LKS_LOCK_TURN_X 8

// No turn about y.
#define LKS_LOCK_TURN_Y 16

// No turn about z.
#define LKS_LOCK_TURN_Z 32

// A ball of 1 kg, 1 m across.
LksStatus lks_body_settings_default(LksBodySettings *settings,
                                    uint32_t size,
                                    LksError *error);

/* =================================================================================================
 * Bodies
 *
 * A dynamic body is a part of a prefab. It moves its object, between `simulate` and
 * `late_simulate`, and is also that object's collider. Any change to a body wakes it.
 *
 *     LksVec3 kick = {0, LKS_FX(5), 0};
 *     lks_sim_add_force(sim, ball, kick, LKS_FORCE_MODE_IMPULSE, NULL);
 */

// How a body moves. Its pose is its object's.
typedef struct LksBodyInfo {
    // Of its centre of mass.
    LksVec3 velocity;
    // About the world's axes, in radians a second.
    LksVec3 angular_velocity;
    // Whether it has come to rest and is not being simulated.
    LksBool is_sleeping;
    // For later releases.
    uint32_t reserved;
    // In the world.
    LksVec3 centre_of_mass;
} LksBodyInfo;

// A touch between a body and something else, as one of the two sees it.
typedef struct LksContact {
    // The other's collider and tag, the middle of where they touch, and the normal toward this
    // object. The distance is zero.
    LksHit hit;
    // The other object, or 0 for the level.
    LksObjectId other;
    // How fast they were closing along the normal when the tick began.
    LksFx speed;
    // How hard they pressed along the normal during the tick, in newton seconds.
    LksFx impulse;
    // The tag of this object's own part that touches.
    uint64_t own_tag;
    // For later releases.
    uint64_t reserved[1];
} LksContact;

// One of the `LKS_FORCE_MODE_` constants. They mean what Unity's do.
typedef uint32_t LksForceMode;

// Newtons, or newton metres, for the length of one tick.
#define LKS_FORCE_MODE_FORCE 0

// The same whatever the mass: metres, or radians, a second squared.
#define LKS_FORCE_MODE_ACCELERATION 1

// Newton seconds, or newton metre seconds, at once.
#define LKS_FORCE_MODE_IMPULSE 2

// The same whatever the mass: metres, or radians, a second.
#define LKS_FORCE_MODE_VELOCITY_CHANGE 3

// Gives the velocities and the centre of mass of an object's body, and whether it sleeps.
LksStatus lks_read_body(const LksReader *reader,
                        LksObjectId object,
                        LksBodyInfo *info,
                        LksError *error);

// Gives the settings of an object's body. `size` is that of the struct.
LksStatus lks_read_body_settings(const LksReader *reader,
                                 LksObjectId object,
                                 LksBodySettings *settings,
                                 uint32_t size,
                                 LksError *error);

// Lists all that an object touched in the last step of the bodies, if it or the other is a body.
// A collider that it touches on several sides comes once for each.
LksStatus lks_read_contacts(const LksReader *reader,
                            LksObjectId object,
                            LksContact *contacts,
                            uint32_t capacity,
                            uint32_t *count,
                            LksError *error);

// Pushes an object's body at its centre of mass.
LksStatus lks_sim_add_force(LksSim *sim,
                            LksObjectId object,
                            LksVec3 force,
                            LksForceMode mode,
                            LksError *error);

// Pushes an object's body at a point of the world, which also turns it.
LksStatus lks_sim_add_force_at(LksSim *sim,
                               LksObjectId object,
                               LksVec3 force,
                               LksVec3 point,
                               LksForceMode mode,
                               LksError *error);

// Turns an object's body about the world's axes.
LksStatus lks_sim_add_torque(LksSim *sim,
                             LksObjectId object,
                             LksVec3 torque,
                             LksForceMode mode,
                             LksError *error);

// Replaces the velocity of an object's body.
LksStatus lks_sim_set_body_velocity(LksSim *sim,
                                    LksObjectId object,
                                    LksVec3 velocity,
                                    LksError *error);

// Replaces the angular velocity of an object's body, in radians a second about the world's axes.
LksStatus lks_sim_set_body_angular_velocity(LksSim *sim,
                                            LksObjectId object,
                                            LksVec3 velocity,
                                            LksError *error);

// Changes the settings of an object's body, but for its shape and surface. Start from
// `lks_read_body_settings`. A refusal changes nothing.
LksStatus lks_sim_set_body_settings(LksSim *sim,
                                    LksObjectId object,
                                    const LksBodySettings *settings,
                                    LksError *error);

// Resizes an object's body about its origin, at once, by changing only the `scale` of its settings.
LksStatus lks_sim_set_body_scale(LksSim *sim, LksObjectId object, LksVec3 scale, LksError *error);

// Wakes an object's body, and all that fell asleep with it.
LksStatus lks_sim_wake_body(LksSim *sim, LksObjectId object, LksError *error);

/* =================================================================================================
 * Contact points, and what is in a trigger
 *
 * These list what touches now, for a script that would sooner ask than keep count in callbacks.
 *
 *     LksObjectId inside[64];
 *     uint32_t count;
 *     lks_read_objects_in_trigger(lks_sim_reader(sim), plate, inside, 64, &count, NULL);
 */

// One point of a contact. A crate that lies flat has four, and a ball one. While two things
// touch, a corner that is on the verge of contact counts too.
typedef struct LksContactPoint {
    // The other object, or 0 for the level.
    LksObjectId other;
    // The other's collider.
    LksColliderId collider;
    // Where they touch.
    LksVec3 point;
    // Of length one, out of the other toward this object.
    LksVec3 normal;
    // Its share of the contact's impulse, in newton seconds.
    LksFx impulse;
    // For later releases.
    uint64_t reserved[2];
} LksContactPoint;

// Lists every point of an object's contacts, in the order of `lks_read_contacts`.
LksStatus lks_read_contact_points(const LksReader *reader,
                                  LksObjectId object,
                                  LksContactPoint *points,
                                  uint32_t capacity,
                                  uint32_t *count,
                                  LksError *error);

// In `on_contact_enter`, lists every point at which the two touch, on all sides. Otherwise none.
LksStatus lks_sim_contact_points(const LksSim *sim,
                                 LksContactPoint *points,
                                 uint32_t capacity,
                                 uint32_t *count,
                                 LksError *error);

// Lists the objects that are in an object's trigger, in order of id: those that have entered and
// not left. Triggers are tested at the end of each tick, so a move shows then.
LksStatus lks_read_objects_in_trigger(const LksReader *reader,
                                      LksObjectId trigger,
                                      LksObjectId *objects,
                                      uint32_t capacity,
                                      uint32_t *count,
                                      LksError *error);

// Lists the objects whose triggers an object is in, in order of id.
LksStatus lks_read_triggers_containing(const LksReader *reader,
                                       LksObjectId object,
                                       LksObjectId *triggers,
                                       uint32_t capacity,
                                       uint32_t *count,
                                       LksError *error);

/* =================================================================================================
 * Joints
 *
 * A joint ties an object to another, or to the world. One struct describes it, whether it is part
 * of a prefab or of a level, or is made during a tick. Metres, radians and seconds. A setting that
 * is out of range, or does not suit the kind, is refused by name.
 *
 *     LksJoint hinge = {.kind = LKS_JOINT_HINGE, .object = door, .anchor = {LKS_FX(-0.5), 0, 0}};
 *     lks_sim_create_joint(sim, &hinge, NULL, NULL);
 */

// Names a joint for its whole life. It can be kept in STATE, as an `LKS_TYPE_U64`.
typedef uint64_t LksJointId;

// One of the `LKS_JOINT_` constants.
typedef uint32_t LksJointKind;

// Describes a joint. Zero is each field's default. Limits, motor and spring measure `object`
// against `connected`, along or about `axis`.
typedef struct LksJoint {
    // Which motion it leaves free.
    LksJointKind kind;
    // Whether the two objects still collide.
    LksBool collide_connected;
    // A body or a character, which the joint moves, or any other object, which it follows.
    LksObjectId object;
    // Likewise, or none for the world.
    LksObjectId connected;
    // Your own number for this joint among those of `object`, which then gives its id. With 0 the
    // joint gets an id of its own.
    uint64_t key;
    // Where it holds `object`, in that object's coordinates.
    LksVec3 anchor;
    // In the coordinates of `object`, of any length. Zero stands for +y, or +x for a wheel.
    LksVec3 axis;
    // The direction of a wheel's suspension, in the coordinates of `object`. Zero stands for +y.
    LksVec3 suspension_axis;
    // Where it holds `connected`, in that object's coordinates.
    LksVec3 connected_anchor;
    // The rotation of `object`, in the coordinates of `connected`, at which its angles are zero.
    LksQuat rest_rotation;
    // If false, `connected_anchor` is wherever `anchor` is when the joint is made.
    LksBool has_connected_anchor;
    // If false, `rest_rotation` is the one that `object` has when the joint is made.
    LksBool has_rest_rotation;
    // Whether `min_limit` and `max_limit` hold.
    LksBool has_limits;
    // Whether `swing_limit` holds.
    LksBool has_swing_limit;
    // The least angle, travel or length.
    LksFx min_limit;
    // The greatest. Angles may span up to a whole turn, and lengths reach 10,000 m.
    LksFx max_limit;
    // A ball joint's greatest angle from its axis, from 0 to pi.
    LksFx swing_limit;
    // The speed that its motor drives it at, up to 500. At 0 the motor is a brake.
    LksFx motor_speed;
    // The most that its motor gives, in newtons or newton metres.
    LksFx motor_max_force;
    // How often the two bodies alone would swing on its spring in a second: from 0.01 to 1,000, or
    // 0 for no spring.
    LksFx spring_hertz;
    // The damping ratio, from 0 to 100. 1 is the least that does not overshoot.
    LksFx spring_damping;
    // The position that its spring pulls toward.
    LksFx spring_target;
    // How far a wheel is turned about its suspension, from -pi to pi.
    LksFx steering;
    // It breaks once it needs more than this many newtons; 0 for never.
    LksFx break_force;
    // The same in newton metres.
    LksFx break_torque;
    // Must be 0.
    uint64_t reserved[8];
} LksJoint;

// Where a joint is, and what it did in the last step that solved it.
typedef struct LksJointInfo {
    // Its angle, travel or length: what its limits measure.
    LksFx position;
    // How fast that changes.
    LksFx speed;
    // On its object, along the world's axes, in newtons.
    LksVec3 force;
    // Likewise, in newton metres.
    LksVec3 torque;
    // Its anchor on its object, in the world. The axis is the frame's +x.
    LksPose frame;
    // The same on the connected object. A wheel's suspension is along this frame's +y.
    LksPose connected_frame;
    // For later releases.
    uint64_t reserved[4];
} LksJointInfo;

// A joint that has broken, as the object at one end sees it.
typedef struct LksBrokenJoint {
    // The joint, which is gone.
    LksJointId id;
    // Its key.
    uint64_t key;
    // The object at the other end, or none for the world.
    LksObjectId other;
    // The size of its last force, in newtons.
    LksFx force;
    // The size of its last torque, in newton metres.
    LksFx torque;
    // For later releases.
    uint64_t reserved[4];
} LksBrokenJoint;

// Allows no motion. With a spring, every motion is sprung.
#define LKS_JOINT_FIXED 0

// Allows turning about the axis.
#define LKS_JOINT_HINGE 1

// Allows travel along the axis.
#define LKS_JOINT_SLIDER 2

// Allows twist about the axis, which has the limits and the motor, and swing away from it.
#define LKS_JOINT_BALL 3

// Its limits, motor and spring hold the distance between the two anchors.
#define LKS_JOINT_DISTANCE 4

// Allows spin about the axis, which has the motor, and travel along the suspension, which has the
// limits and the spring.
#define LKS_JOINT_WHEEL 5

// Holds nothing, and only keeps the two objects from colliding.
#define LKS_JOINT_FILTER 6

// The id of the joint that has this `object` and `key`, whether or not there is one.
LksJointId lks_joint_of(LksObjectId object, uint64_t key);

// Adds a joint between placed objects, or from one to the world. Name the objects with
// `lks_object_of_placement`. `index` may be NULL. A refusal changes nothing.
LksStatus lks_level_builder_add_joint(LksLevelBuilder *builder,
                                      const LksJoint *joint,
                                      uint32_t *index,
                                      LksError *error);

// Gives a joint's description, with its connected anchor and rest rotation filled in, and what it
// is doing. Either output may be NULL. One that has broken is `LKS_NOT_FOUND`.
LksStatus lks_read_joint(const LksReader *reader,
                         LksJointId id,
                         LksJoint *joint,
                         LksJointInfo *info,
                         LksError *error);

// Lists the joints that have an end on `object`, or all joints if it is 0, in creation order.
LksStatus lks_read_joints(const LksReader *reader,
                          LksObjectId object,
                          LksJointId *joints,
                          uint32_t capacity,
                          uint32_t *count,
                          LksError *error);

// Gives whether a joint, or `lks_sim_ignore_collision`, keeps two objects from colliding.
LksStatus lks_read_collision_ignored(const LksReader *reader,
                                     LksObjectId a,
                                     LksObjectId b,
                                     LksBool *is_ignored,
                                     LksError *error);

// Creates a joint, which lasts until it breaks or is deleted, or the object at an end is. `id` may
// be NULL.
LksStatus lks_sim_create_joint(LksSim *sim,
                               const LksJoint *joint,
                               LksJointId *id,
                               LksError *error);

// Changes anything of a joint but its kind, its objects and its key. Start from `lks_read_joint`.
// A refusal changes nothing.
LksStatus lks_sim_set_joint(LksSim *sim,
                            LksJointId id,
                            const LksJoint *joint,
                            LksError *error);

// Deletes a joint, if it is still there, with no callback.
LksStatus lks_sim_delete_joint(LksSim *sim, LksJointId id, LksError *error);

// Stops two objects from colliding with each other, or lets them again. It holds for bodies,
// characters and moving colliders, and not for queries or triggers. It makes or deletes a filter
// joint, so the pair's other joints still have their say.
LksStatus lks_sim_ignore_collision(LksSim *sim,
                                   LksObjectId a,
                                   LksObjectId b,
                                   LksBool is_ignored,
                                   LksError *error);

/* =================================================================================================
 * Children
 *
 * A prefab may list children, which are objects of other prefabs. They are created, teleported,
 * given an owner and deleted with their parent. Otherwise they move by themselves, unless joints
 * hold them.
 */

// One child of a prefab.
typedef struct LksPrefabChild {
    // In its parent's coordinates.
    LksPose pose;
    // What it is made from.
    LksPrefabId prefab;
    // For `lks_object_child`.
    const char *name;
    // Must be NULL.
    const char *reserved_0;
    // Must be 0.
    uint64_t reserved[2];
} LksPrefabChild;

// In a prefab's joint, stands for the object that is created from the prefab.
LksObjectId lks_object_root(void);

// The id of an object's child with this name, whether or not there is one; 0 for NULL. It also
// applies to `lks_object_root` and `lks_object_of_placement`.
LksObjectId lks_object_child(LksObjectId parent, const char *name);

// Gives the object that this one is a child of, or 0.
LksStatus lks_read_parent(const LksReader *reader,
                          LksObjectId object,
                          LksObjectId *parent,
                          LksError *error);

// Lists an object's children that have not been deleted, in its prefab's order.
LksStatus lks_read_children(const LksReader *reader,
                            LksObjectId object,
                            LksObjectId *children,
                            uint32_t capacity,
                            uint32_t *count,
                            LksError *error);

/* =================================================================================================
 * Hitboxes and rewound queries
 *
 * A prefab's hitboxes follow its object and its stance, and block nothing. In a game that has any,
 * each input carries the time that its player's view was drawing, and the `lks_sim_rewind_`
 * functions query the world as that player saw it. For player 0, they query the present.
 *
 *     LksSeenObject me;
 *     LksHit hit;
 *     LksFilter others = lks_filter_ignoring(self);
 *     lks_sim_rewind_object(sim, owner, self, &me, NULL);
 *     LksVec3 eye = lks_vec3_add(me.pose.position, lks_vec3_make(0, me.height - LKS_FX(0.15), 0));
 *     lks_sim_rewind_cast_ray(sim, owner, eye, aim, LKS_FX(100), &others, &hit, NULL);
 *     if (hit.collider.kind == LKS_COLLIDER_HITBOX) damage(hit.collider.id, hit.tag);
 *
 * They find what a space's queries do, and hitboxes, which stand in for their object's character.
 * What the player owns or rides is met in the present. A target that has been deleted, teleported
 * or switched off since the player saw it is not hit.
 */

// One of the `LKS_HITBOX_` constants.
typedef uint32_t LksHitboxShape;

// A shape that rewound queries can hit. Make it with `lks_hitbox_sphere` or its like.
typedef struct LksHitbox {
    // What it is. The measurements of the other shapes must be 0.
    LksHitboxShape shape;
    // Must be 0.
    uint32_t reserved_0;
    // In a prefab, relative to the object as it stands. When read from a world, in the world.
    LksPose pose;
    // Of a sphere or a capsule.
    LksFx radius;
    // Of a capsule, caps included.
    LksFx height;
    // The full size of a box.
    LksVec3 box_size;
    // Its layer, for filters, and the tag that its hits report.
    LksSurface surface;
    // Must be 0.
    uint64_t reserved[2];
} LksHitbox;

// A moment in a match. Poses are blended from those after `tick - 1` to those after `tick`, and
// all else is `tick`'s throughout.
typedef struct LksTickTime {
    // The tick that is under way.
    uint64_t tick;
    // How much of it has passed, from 0 to 1. It is over 1 for an object that is extrapolated.
    LksFx fraction;
} LksTickTime;

// An object as a player saw it.
typedef struct LksSeenObject {
    // Where it was drawn.
    LksPose pose;
    // The height of its character, or 0.
    LksFx height;
    // For later releases.
    uint64_t reserved[4];
} LksSeenObject;

// The time at which a rewound query meets a prefab's objects, which is also the timeline that a
// view draws them on by default: one of the `LKS_REWIND_` constants.
typedef uint32_t LksRewindMode;

// A ball of `radius`.
#define LKS_HITBOX_SPHERE 0

// A capsule of `radius` and `height`, along its own y axis.
#define LKS_HITBOX_CAPSULE 1

// A box of `box_size`.
#define LKS_HITBOX_BOX 2

// Verified with hitboxes or a kinematic collider, predicted for other characters, and off for the
// rest. A parent and its children share one mode.
#define LKS_REWIND_AUTOMATIC 0

// Drawn from verified ticks, and hit exactly where they were drawn.
#define LKS_REWIND_VERIFIED 1

// Drawn predicted, and hit where they really were at the time drawn.
#define LKS_REWIND_PREDICTED 2

// Drawn predicted, and hit where they are now, with no history kept.
#define LKS_REWIND_OFF 3

// A sphere on layer 0.
LksHitbox lks_hitbox_sphere(uint64_t tag, LksVec3 centre, LksFx radius);

// A capsule on layer 0, along the y of `pose`. `height` includes the caps.
LksHitbox lks_hitbox_capsule(uint64_t tag, LksPose pose, LksFx radius, LksFx height);

// A box on layer 0, by its full size.
LksHitbox lks_hitbox_box(uint64_t tag, LksPose pose, LksVec3 size);

// Lists an object's hitboxes that are switched on, in the world's coordinates and in its prefab's
// order.
LksStatus lks_read_hitboxes(const LksReader *reader,
                            LksObjectId object,
                            LksHitbox *hitboxes,
                            uint32_t capacity,
                            uint32_t *count,
                            LksError *error);

// Puts the hitbox with this index in the prefab at a pose relative to its object, within 1,000 m.
// It then has its standing shape and ignores the stance, until it is given NULL.
LksStatus lks_sim_set_hitbox_pose(LksSim *sim,
                                  LksObjectId object,
                                  uint32_t index,
                                  const LksPose *pose,
                                  LksError *error);

// Switches one hitbox on or off.
LksStatus lks_sim_set_hitbox_enabled(LksSim *sim,
                                     LksObjectId object,
                                     uint32_t index,
                                     LksBool is_enabled,
                                     LksError *error);

// Switches an object's hitboxes on or off as a whole, as when it dies and respawns. Each also
// keeps its own switch.
LksStatus lks_sim_set_hitboxes_enabled(LksSim *sim,
                                       LksObjectId object,
                                       LksBool is_enabled,
                                       LksError *error);

// Gives the time at which a player saw what is drawn from verified ticks, within the game's bound.
LksStatus lks_sim_rewind_time(LksSim *sim,
                              LksPlayerId player,
                              LksTickTime *time,
                              LksError *error);

// Gives where a player saw an object, their own included. Shoot from here: a moving shooter is
// drawn a tick or two behind the simulation. An object that was not yet there is not found.
LksStatus lks_sim_rewind_object(LksSim *sim,
                                LksPlayerId player,
                                LksObjectId object,
                                LksSeenObject *seen,
                                LksError *error);

// Lists those of an object's hitboxes that a player's queries can find, in the world's coordinates.
LksStatus lks_sim_rewind_hitboxes(LksSim *sim,
                                  LksPlayerId player,
                                  LksObjectId object,
                                  LksHitbox *hitboxes,
                                  uint32_t capacity,
                                  uint32_t *count,
                                  LksError *error);

// `lks_space_cast_ray` in the world as a player saw it.
LksStatus lks_sim_rewind_cast_ray(LksSim *sim,
                                  LksPlayerId player,
                                  LksVec3 origin,
                                  LksVec3 direction,
                                  LksFx max_distance,
                                  const LksFilter *filter,
                                  LksHit *hit,
                                  LksError *error);

// `lks_space_cast` in the world as a player saw it.
LksStatus lks_sim_rewind_cast(LksSim *sim,
                              LksPlayerId player,
                              const LksQueryShape *shape,
                              LksVec3 direction,
                              LksFx max_distance,
                              const LksFilter *filter,
                              LksHit *hit,
                              LksError *error);

// `lks_space_cast_all` in the world as a player saw it. All of an object's hitboxes give one hit,
// which is the first.
LksStatus lks_sim_rewind_cast_all(LksSim *sim,
                                  LksPlayerId player,
                                  const LksQueryShape *shape,
                                  LksVec3 direction,
                                  LksFx max_distance,
                                  const LksFilter *filter,
                                  LksHit *hits,
                                  uint32_t capacity,
                                  uint32_t *count,
                                  LksError *error);

// `lks_space_overlap` in the world as a player saw it. All of an object's hitboxes give one hit,
// which is the deepest.
LksStatus lks_sim_rewind_overlap(LksSim *sim,
                                 LksPlayerId player,
                                 const LksQueryShape *shape,
                                 const LksFilter *filter,
                                 LksHit *hits,
                                 uint32_t capacity,
                                 uint32_t *count,
                                 LksError *error);

/* =================================================================================================
 * Tethers (distance joints)
 *
 * A tether keeps two points between a least and a greatest distance: a rope if the least is zero,
 * and a rod if they are equal. It has no mass and touches nothing. It is a part of an object whose
 * prefab has `has_tether`, though its ends need not be on that object.
 */

// Where one end of a tether is tied.
typedef struct LksAnchor {
    // A body or a character, which the tether moves; any other object, which it follows; or 0.
    LksObjectId object;
    // In the object's own coordinates, or in the world's if there is none. On a body, no further
    // from the centre than the body's longest diagonal.
    LksVec3 point;
} LksAnchor;

// A distance joint: a rope or a rod.
typedef struct LksTether {
    // What it joins.
    LksAnchor ends[2];
    // From 0 to `max_length`.
    LksFx min_length;
    // From 0 to 10,000 m.
    LksFx max_length;
    // Must be 0.
    uint64_t reserved[4];
} LksTether;

// Gives an object's tether, and the force with which it last pulled, in newtons, which is negative
// if it pushed. `tension` may be NULL. An untied tether is `LKS_NOT_FOUND`.
LksStatus lks_read_tether(const LksReader *reader,
                          LksObjectId object,
                          LksTether *tether,
                          LksFx *tension,
                          LksError *error);

// Ties or changes an object's tether, or unties it if `tether` is NULL. It unties itself when the
// object at either end is deleted.
LksStatus lks_sim_set_tether(LksSim *sim,
                             LksObjectId object,
                             const LksTether *tether,
                             LksError *error);

/* =================================================================================================
 * INPUT types
 *
 * Each player has one value of each INPUT type on each tick. The callbacks here must do the same
 * on every machine; those that sample devices belong to a session.
 */

// Fills or changes one player's INPUT struct.
typedef LksStatus (*LksInputFn)(void *user, LksPlayerId player, void *input);

// Describes an INPUT type. Either callback may be NULL.
typedef struct LksInputDef {
    // Set by `lks_input_def_default`.
    uint32_t size;
    // Whether the last input is repeated when one is missing. On by default.
    LksBool extrapolate;
    // It is repeated for at most ceil(factor x tick rate / 6) ticks. The default, 0.8, gives 8
    // ticks at 60 Hz. Lower, and other players stutter on a slow link; higher, and they overshoot
    // when they stop.
    LksFx repeat_factor;
    // Its fields. The schema's name becomes the type's.
    const LksSchema *schema;
    // Passed to each callback.
    void *user;
    // Clamps what was sent, on the sender and on the authority, so that a modified client gains
    // nothing.
    LksInputFn sanitize_input;
    // Changes a copy of the last input that stands in for a missing one: switch off here whatever
    // must not repeat. Presses are already off.
    LksInputFn modify_extrapolated_input;
} LksInputDef;

// An INPUT type with no schema or callbacks.
LksStatus lks_input_def_default(LksInputDef *def, uint32_t size, LksError *error);

/* =================================================================================================
 * Behaviours
 *
 * A behaviour is what an object does. Its callbacks get its structs by address: CONFIG, the
 * designer's read-only numbers; its owner's INPUT, all zeros if it has no owner; and STATE.
 *
 * A tick runs the rules' `on_player_left`, `on_player_joined`, `on_player_replaced` and
 * `on_command`; `on_create` for
 * new objects; `simulate`, by object in creation order and then by place in the prefab; the
 * bodies' step and contact callbacks; `late_simulate`; the carrying and pushing of characters;
 * trigger callbacks; and deletions.
 */

// Runs at the start or the end of an object's life.
typedef LksStatus (*LksLifeFn)(void *user, LksSim *sim, const void *config, void *state);

// Runs on each tick.
typedef LksStatus (*LksSimulateFn)(void *user,
                                   LksSim *sim,
                                   const void *config,
                                   const void *input,
                                   void *state);

// Runs when a trigger meets or parts from a visitor: a character, a body or an object that asks to
// be detected. `other` is whichever this object is not.
typedef LksStatus (*LksTriggerFn)(void *user,
                                  LksSim *sim,
                                  const void *config,
                                  void *state,
                                  LksObjectId other);

// Runs when a body and something else meet or part. `contact` lasts until it returns.
typedef LksStatus (*LksContactFn)(void *user,
                                  LksSim *sim,
                                  const void *config,
                                  void *state,
                                  const LksContact *contact);

// Runs when a joint breaks. `joint` lasts until it returns.
typedef LksStatus (*LksJointBreakFn)(void *user,
                                     LksSim *sim,
                                     const void *config,
                                     void *state,
                                     const LksBrokenJoint *joint);

// Describes a behaviour. Any callback may be NULL.
typedef struct LksBehaviourDef {
    // Set by `lks_behaviour_def_default`.
    uint32_t size;
    // The INPUT type that it reads, or 0.
    LksInputId input;
    // For messages. It must be the same on every machine.
    const char *name;
    // What changes from tick to tick, or NULL.
    const LksSchema *state;
    // What never does, or NULL.
    const LksSchema *config;
    // Passed to each callback. What it points to is not rolled back, so keep that constant.
    void *user;
    // Runs once, in the tick after the object was created.
    LksLifeFn on_create;
    // Runs on each tick.
    LksSimulateFn simulate;
    // Runs on each tick, after every `simulate`.
    LksSimulateFn late_simulate;
    // A visitor has begun to touch a trigger. Both are told, the trigger first.
    LksTriggerFn on_trigger_enter;
    // A visitor has stopped touching a trigger. `other` may have been deleted.
    LksTriggerFn on_trigger_exit;
    // Runs at the end of the tick that deleted the object, if `on_create` has run.
    LksLifeFn on_delete;
    // A body has begun to touch something. Both objects are told, right after the bodies' step.
    LksContactFn on_contact_enter;
    // A body has stopped touching something, which may have been deleted.
    LksContactFn on_contact_exit;
    // A joint with an end on this object has broken. The objects at both ends are told, after the
    // contact callbacks.
    LksJointBreakFn on_joint_break;
} LksBehaviourDef;

// A behaviour with no name, structs or callbacks.
LksStatus lks_behaviour_def_default(LksBehaviourDef *def, uint32_t size, LksError *error);

/* =================================================================================================
 * Rules
 *
 * These callbacks belong to the game as a whole. They keep what they must remember in an object,
 * which `lks_read_single` finds.
 */

// Runs when something happens to the game.
typedef LksStatus (*LksGameFn)(void *user, LksSim *sim);

// Runs with bytes from a player. Do not trust them.
typedef LksStatus (*LksMessageFn)(void *user,
                                  LksSim *sim,
                                  LksPlayerId player,
                                  const uint8_t *bytes,
                                  uint32_t length);

// Runs when something happens to a player.
typedef LksStatus (*LksPlayerFn)(void *user, LksSim *sim, LksPlayerId player);

// Describes a set of rules. Any callback may be NULL.
typedef struct LksRulesDef {
    // Set by `lks_rules_def_default`.
    uint32_t size;
    // Must be 0.
    uint32_t reserved;
    // Passed to each callback. What it points to is not rolled back, so keep that constant.
    void *user;
    // Runs once, in tick 0, after the first level's placements have been created.
    LksGameFn on_start;
    // Runs after `on_start`, and at the end of each tick that changed the level.
    LksGameFn on_level_loaded;
    // A player has joined, with this payload.
    LksMessageFn on_player_joined;
    // A player has left. Whatever they still own afterwards becomes unowned.
    LksPlayerFn on_player_left;
    // A player has sent a command.
    LksMessageFn on_command;
    // A seat has passed to a newcomer or a bot, or from a bot back to its owner, with its id and
    // its objects. The payload is the new player's, and is empty for an owner who has come back.
    LksMessageFn on_player_replaced;
} LksRulesDef;

// Rules with no callbacks.
LksStatus lks_rules_def_default(LksRulesDef *def, uint32_t size, LksError *error);

/* =================================================================================================
 * Prefabs
 *
 * A prefab is a kind of object: its behaviours in the order in which they run, and its built-in
 * parts. Every object also has a pose, an owner and a random stream.
 */

// One behaviour of a prefab.
typedef struct LksPrefabBehaviour {
    // Its CONFIG struct.
    const void *config;
    // Its starting STATE struct.
    const void *state;
    // The bytes of `config`; 0 if it has none.
    uint32_t config_size;
    // The bytes of `state`; 0 if it has none.
    uint32_t state_size;
    // Which behaviour.
    LksBehaviourId behaviour;
    // Must be 0.
    uint32_t reserved[3];
} LksPrefabBehaviour;

// Describes a prefab. A part that is NULL is left out.
typedef struct LksPrefabDef {
    // Set by `lks_prefab_def_default`.
    uint32_t size;
    // The length of `behaviours`.
    uint32_t behaviour_count;
    // Its id is made from this.
    const char *name;
    // In the order in which they run.
    const LksPrefabBehaviour *behaviours;
    // A character, for `lks_sim_move_character`. The object's position is the character's.
    const LksCharacterSettings *character;
    // A motor for that character, for `lks_sim_step_motor`.
    const LksMotorSettings *motor;
    // A collider, which follows the object's pose and carries and pushes characters.
    const LksCollider *collider;
    // A trigger, which follows the object's pose and notices characters, bodies and the objects
    // that ask to be detected. It is swept, so nothing passes through it unnoticed.
    const LksCollider *trigger;
    // A dynamic body, which moves the object and is also its collider. With `LKS_BODY_COLLIDER` it
    // takes its shape from `collider`.
    const LksBodySettings *body;
    // Whether it has a tether, for `lks_sim_set_tether`.
    LksBool has_tether;
    // Whether triggers on every layer notice it, as they do a kinematic body in Unity or Jolt: by
    // its collider, or by its trigger if it has no collider. Characters and bodies need not ask.
    LksBool is_detected_by_triggers;
    // Objects that are created and deleted with it.
    const LksPrefabChild *children;
    // Their objects are `lks_object_root`, a child of that, or the world. A point of the world is in
    // the coordinates of the root as it is created.
    const LksJoint *joints;
    // The length of `children`.
    uint32_t child_count;
    // The length of `joints`.
    uint32_t joint_count;
    // Shapes for rewound queries, which follow the object and its stance. A game with any rewinds.
    const LksHitbox *hitboxes;
    // The length of `hitboxes`.
    uint32_t hitbox_count;
    // How its objects rewind. Verified and predicted each make the game rewind.
    LksRewindMode rewind;
} LksPrefabDef;

// A prefab with no name, behaviours or parts.
LksStatus lks_prefab_def_default(LksPrefabDef *def, uint32_t size, LksError *error);

/* =================================================================================================
 * Games
 *
 * A game is the definition that all its worlds share. Every machine must add the same things in
 * the same order. Mistakes that involve several pieces show at `lks_game_builder_build`.
 */

// Behaviours, prefabs, levels and rules. It never changes. Its callbacks can run for as long as
// any world, session or snapshot of it lives, on the threads that step them.
typedef struct LksGame LksGame;

// Collects the pieces of a game.
typedef struct LksGameBuilder LksGameBuilder;

// An empty game at 60 ticks a second.
LksStatus lks_game_builder_new(LksGameBuilder **builder, LksError *error);

// Sets the ticks in a second, from 1 to 1,000. Higher answers input sooner, and makes rollback
// dearer.
LksStatus lks_game_builder_set_tick_rate(LksGameBuilder *builder,
                                         uint32_t ticks_per_second,
                                         LksError *error);

// Sets the acceleration of falling bodies: up to 10,000 on each axis, and 10 downward by default.
// A motor has its own.
LksStatus lks_game_builder_set_gravity(LksGameBuilder *builder,
                                       LksVec3 gravity,
                                       LksError *error);

// Names this version of your code, which the library cannot compare for itself.
LksStatus lks_game_builder_set_build_id(LksGameBuilder *builder,
                                        const char *id,
                                        LksError *error);

// Sets the most that all objects may hold, up to 512 MiB; 16 MiB by default. Past it, a create
// fails. Each world reserves this much address space, so that STATE never moves during a tick.
LksStatus lks_game_builder_set_max_state_bytes(LksGameBuilder *builder,
                                               uint32_t bytes,
                                               LksError *error);

// Sets how far back a rewound query reaches, up to 2,000,000; 500,000 by default. Too low, and
// players with a high ping must lead their targets; too high, and their targets are hit long after
// they took cover. With 0, hitboxes are met in the present.
LksStatus lks_game_builder_set_max_rewind(LksGameBuilder *builder,
                                          uint32_t duration_us,
                                          LksError *error);

// Adds a level. They count from 0, and a world starts in the first.
LksStatus lks_game_builder_add_level(LksGameBuilder *builder,
                                     const LksLevel *level,
                                     LksError *error);

// Adds an INPUT type.
LksStatus lks_game_builder_add_input(LksGameBuilder *builder,
                                     const LksInputDef *def,
                                     LksInputId *id,
                                     LksError *error);

// Adds an event type, which takes its name from the schema.
LksStatus lks_game_builder_add_event(LksGameBuilder *builder,
                                     const LksSchema *schema,
                                     LksEventKind *kind,
                                     LksError *error);

// Sets how far a correction may move each `LksFx`, `LksAxis` or `LksAngle` (in radians) of a
// predicted event before it counts as another event; 0.01 by default. Other fields must be equal.
// Too low, and a sound plays twice; too high, and a wrong amount is never cancelled.
LksStatus lks_game_builder_set_event_tolerance(LksGameBuilder *builder,
                                               LksEventKind kind,
                                               LksFx tolerance,
                                               LksError *error);

// Adds a behaviour, for prefabs to use.
LksStatus lks_game_builder_add_behaviour(LksGameBuilder *builder,
                                         const LksBehaviourDef *def,
                                         LksBehaviourId *id,
                                         LksError *error);

// Adds a prefab. `id`, which may be NULL, gets `lks_prefab_named` of its name.
LksStatus lks_game_builder_add_prefab(LksGameBuilder *builder,
                                      const LksPrefabDef *def,
                                      LksPrefabId *id,
                                      LksError *error);

// Adds a set of rules. Several sets run in the order added.
LksStatus lks_game_builder_add_rules(LksGameBuilder *builder,
                                     const LksRulesDef *def,
                                     LksError *error);

// Adds ready-made rules that create an object of `prefab` for each player who joins, and delete it
// when they leave. Seats take the spawn points in turn. These are the objects of the prefab
// `marker`, if that is not 0 and the level has any, or else `points`, or else the origin.
LksStatus lks_game_builder_add_player_spawner(LksGameBuilder *builder,
                                              LksPrefabId prefab,
                                              LksPrefabId marker,
                                              const LksPose *points,
                                              uint32_t point_count,
                                              LksError *error);

// Checks the pieces and makes the game.
LksStatus lks_game_builder_build(LksGameBuilder *builder,
                                 LksGame **game,
                                 LksError *error);

// Frees a builder.
void lks_game_builder_free(LksGameBuilder *builder);

// Gives one number for all that must match between machines: the simulation's revision, the tick
// rate, schemas, prefabs, CONFIG, levels and the build id. Sessions compare these by themselves.
LksStatus lks_game_fingerprint(const LksGame *game, uint64_t *hash, LksError *error);

// Writes a prefab's name. The `length` counts the zero byte.
LksStatus lks_game_prefab_name(const LksGame *game,
                               LksPrefabId prefab,
                               char *name,
                               uint32_t capacity,
                               uint32_t *length,
                               LksError *error);

// Gives the id that a placement's object has while its level is active.
LksStatus lks_game_placed_object(const LksGame *game,
                                 uint32_t level,
                                 uint32_t placement,
                                 LksObjectId *object,
                                 LksError *error);

// Frees a game.
void lks_game_free(LksGame *game);

/* =================================================================================================
 * Snapshots
 *
 * A snapshot is a copy of a world's whole state. Keep a ring of them for rollback: saving into one
 * again reuses its memory.
 */

// A saved state.
typedef struct LksSnapshot LksSnapshot;

// A snapshot of what `from` shows.
LksStatus lks_snapshot_new(const LksReader *from, LksSnapshot **snapshot, LksError *error);

// Loads what `lks_read_bytes` wrote, in this version of the game or an earlier one. Fields are
// matched by name, and the game's migrations run. What would lose data is `LKS_BAD_DATA`. Any bytes
// are safe, to load and then to simulate.
LksStatus lks_snapshot_from_bytes(const LksGame *game,
                                  const uint8_t *bytes,
                                  uint64_t length,
                                  LksSnapshot **snapshot,
                                  LksError *error);

// Replaces the snapshot with what `from` shows.
LksStatus lks_snapshot_save(LksSnapshot *snapshot, const LksReader *from, LksError *error);

// Reads the snapshot. NULL gives NULL.
const LksReader *lks_snapshot_reader(const LksSnapshot *snapshot);

// Frees a snapshot.
void lks_snapshot_free(LksSnapshot *snapshot);

/* =================================================================================================
 * Migrations
 *
 * Saves and replays load by name into later versions of a game. What would lose data is refused,
 * unless the game has a migration for it. A migration does nothing to a file that does not need it.
 *
 *     static LksStatus keys_to_bag(void *user, LksSim *sim, LksObjectId object) {
 *         uint8_t keys;
 *         void *bag;
 *         LksStatus status = lks_sim_read_old(sim, "Hero.keys", LKS_TYPE_U8, NULL, &keys, 1, NULL);
 *         if (status == LKS_OK) status = lks_sim_state(sim, object, bag_id, sizeof(Bag), &bag, NULL);
 *         if (status == LKS_OK) ((Bag *)bag)->keys = keys;
 *         return status;
 *     }
 *     lks_game_builder_add_migration(builder, LKS_MIGRATION_CONVERT, "Hero.keys", NULL,
 *                                    keys_to_bag, NULL, &error);
 */

// One of the `LKS_MIGRATION_` constants.
typedef uint32_t LksMigrationKind;

// Runs for one stored object, when all have been loaded. `object` is its id, which names nothing if
// its prefab is gone. A failure refuses the file.
typedef LksStatus (*LksMigrationFn)(void *user, LksSim *sim, LksObjectId object);

// The behaviour, INPUT type or field at `path` is now called `new_name`.
#define LKS_MIGRATION_RENAME 1

// A load may lose what `path` held. A narrowed number takes the nearest value, and a shortened
// array or collection keeps its first elements.
#define LKS_MIGRATION_DISCARD 2

// The same, and then `convert` runs for each object in which `path` was removed, narrowed or added.
#define LKS_MIGRATION_CONVERT 3

// The prefab called `path` is now called `new_name`.
#define LKS_MIGRATION_RENAME_PREFAB 4

// A load may leave out the objects of the removed prefab called `path`.
#define LKS_MIGRATION_DISCARD_PREFAB 5

// The same, and then `convert` runs for each of them.
#define LKS_MIGRATION_CONVERT_PREFAB 6

// The prefab called `path` was made for its one placement. Later versions know it by that
// placement's key, and may rename or remove it freely.
#define LKS_MIGRATION_TIE_PREFAB 7

// Adds a migration. `path` names a behaviour and then fields, as in `Bag.items.count`. `new_name`,
// `convert` and `user` are for the kinds that mention them, and are otherwise NULL.
LksStatus lks_game_builder_add_migration(LksGameBuilder *builder,
                                         LksMigrationKind kind,
                                         const char *path,
                                         const char *new_name,
                                         LksMigrationFn convert,
                                         void *user,
                                         LksError *error);

// In a migration, reads the value that the file holds at `path`, such as `Bag.items[3].count` or
// `Object.pose`. It gives `LKS_NOT_FOUND` if there is none, and `LKS_BAD_DATA` unless `kind` is the
// stored type or a wider one.
//
// `schema` is for `LKS_TYPE_STRUCT`. A struct is read by name, and may leave fields out. To read an
// array or a collection, give a struct that has it as its one field, called `value`.
LksStatus lks_sim_read_old(const LksSim *sim,
                           const char *path,
                           LksType kind,
                           const LksSchema *schema,
                           void *value,
                           uint32_t size,
                           LksError *error);

// In a migration, gives how many elements the stored array or collection at `path` has.
LksStatus lks_sim_count_old(const LksSim *sim, const char *path, uint32_t *count, LksError *error);

/* =================================================================================================
 * What a load changed
 *
 * A snapshot from `lks_snapshot_from_bytes` keeps a report of what was done to fit it to the game.
 */

// Where a loaded snapshot came from.
typedef struct LksLoadReport {
    // The version of the file's format, or 0 if the snapshot was not loaded. Version 1 holds no
    // names, so store such a save again.
    uint32_t format_version;
    // How many changes there were: 0 if the state is exactly the one that was stored.
    uint32_t changes;
    // For later releases.
    uint32_t reserved[6];
    // The build id of the game that wrote it, ending in a zero byte. Empty in version 1.
    char build_id[256];
} LksLoadReport;

// One of the `LKS_CHANGE_` constants.
typedef uint32_t LksLoadChangeKind;

// One thing that a load changed: in every object of a prefab, in one object, or in the world.
typedef struct LksLoadChange {
    // The one object that it is about, or 0.
    LksObjectId object;
    // The prefab, or 0 for the world.
    LksPrefabId prefab;
    // What happened.
    LksLoadChangeKind kind;
    // For later releases.
    uint32_t reserved[3];
    // The path of the field, behaviour or part, ending in a zero byte. It may be empty.
    char field[256];
    // All of it as a sentence, ending in a zero byte.
    char text[512];
} LksLoadChange;

// A field, behaviour or part is new, and has the prefab's starting value.
#define LKS_CHANGE_ADDED 1

// A field has another type or capacity, which holds every old value.
#define LKS_CHANGE_WIDENED 2

// A field, behaviour or prefab has another name.
#define LKS_CHANGE_RENAMED 3

// A migration let data go.
#define LKS_CHANGE_DISCARDED 4

// A migration's callback ran.
#define LKS_CHANGE_CONVERTED 5

// A built-in setting that play had not changed follows the new prefab.
#define LKS_CHANGE_SETTING_FOLLOWED 6

// The active level has been edited, has another index, or has lost a collider that was off.
#define LKS_CHANGE_LEVEL_CHANGED 7

// An object was created for a new placement.
#define LKS_CHANGE_OBJECT_ADDED 8

// An object was left out, since its placement is gone.
#define LKS_CHANGE_OBJECT_REMOVED 9

// An object followed its placement, or was moved clear of what it was inside.
#define LKS_CHANGE_OBJECT_MOVED 10

// A placed object has another id, and every stored reference to it has followed.
#define LKS_CHANGE_ID_CHANGED 11

// Gives the report of the load that made the snapshot.
LksStatus lks_snapshot_load_report(const LksSnapshot *snapshot,
                                   LksLoadReport *report,
                                   LksError *error);

// Gives one of that load's changes, counting from 0.
LksStatus lks_snapshot_load_change(const LksSnapshot *snapshot,
                                   uint32_t index,
                                   LksLoadChange *change,
                                   LksError *error);

/* =================================================================================================
 * Tick inputs
 *
 * A tick input holds everything from outside that one tick depends on: each player's input, and
 * who joins, leaves or sends a command. You need one only to step a world yourself. The tick
 * ignores the join of a player who is present, and anything else from one who is not.
 */

// The input of one tick.
typedef struct LksTickInput LksTickInput;

// Neutral input for everybody, and no joins, leaves or commands.
LksStatus lks_tick_input_new(const LksGame *game, LksTickInput **tick, LksError *error);

// Makes it as new, and keeps its memory.
LksStatus lks_tick_input_clear(LksTickInput *tick, LksError *error);

// Sets a player's value of one INPUT type from a struct of `size` bytes. No callback runs, so
// sanitize what came from another machine first.
LksStatus lks_tick_input_set(LksTickInput *tick,
                             LksPlayerId player,
                             LksInputId kind,
                             const void *input,
                             uint32_t size,
                             LksError *error);

// Says what a player's view was drawing, for rewound queries: how many ticks before the end of
// this one it drew its predicted objects, and its verified ones. Both are 0 until set. A session
// sets them by itself.
LksStatus lks_tick_input_set_view_lag(LksTickInput *tick,
                                      LksPlayerId player,
                                      LksFx predicted_ticks,
                                      LksFx verified_ticks,
                                      LksError *error);

// Adds a player's arrival, with the payload that `on_player_joined` gets.
LksStatus lks_tick_input_join(LksTickInput *tick,
                              LksPlayerId player,
                              LksBool is_bot,
                              const uint8_t *payload,
                              uint32_t length,
                              LksError *error);

// Adds a player's departure. Leaves come before joins, so a seat can change hands in one tick.
LksStatus lks_tick_input_leave(LksTickInput *tick, LksPlayerId player, LksError *error);

// Adds a command from a player.
LksStatus lks_tick_input_command(LksTickInput *tick,
                                 LksPlayerId player,
                                 const uint8_t *command,
                                 uint32_t length,
                                 LksError *error);

// Frees a tick input. While a world is stepping with it, it gives `LKS_BUSY` and frees nothing.
LksStatus lks_tick_input_free(LksTickInput *tick, LksError *error);

/* =================================================================================================
 * Typed commands and signals
 *
 * A typed command is a struct that a player sends now and then, such as a purchase or a
 * change of team. It arrives once and in order, at the function that its type was added with.
 *
 * A signal is a struct that a callback sends to the behaviours that listen for its type, with no
 * knowledge of which those are. Listeners run as soon as the callback has succeeded, in the order
 * sent, and those of their own signals run after all that are already waiting. A callback that fails
 * sends nothing. Sending fails in a chain of more than 1,000 signals, or past 1,048,576 calls of
 * listeners in a tick.
 */

// Runs for a typed command, which lasts until it returns. The struct is well formed, but its numbers
// and ids are whatever the player chose: check them.
typedef LksStatus (*LksCommandFn)(void *user, LksSim *sim, LksPlayerId player, const void *command);

// Runs for a signal, which lasts until it returns.
typedef LksStatus (*LksSignalFn)(void *user,
                                 LksSim *sim,
                                 const void *config,
                                 void *state,
                                 const void *signal);

// Adds a type of command, which takes its name from the schema. Its fields, with each collection
// full, may take 4,096 bytes. `user` is passed to `execute`, and is not rolled back.
LksStatus lks_game_builder_add_command(LksGameBuilder *builder,
                                       const LksSchema *schema,
                                       LksCommandFn execute,
                                       void *user,
                                       LksCommandKind *kind,
                                       LksError *error);

// Adds a typed command from a player, a struct of `size` bytes.
LksStatus lks_tick_input_send(LksTickInput *tick,
                              LksPlayerId player,
                              LksCommandKind kind,
                              const void *command,
                              uint32_t size,
                              LksError *error);

// Adds a type of signal, which takes its name from the schema.
LksStatus lks_game_builder_add_signal(LksGameBuilder *builder,
                                      const LksSchema *schema,
                                      LksSignalKind *kind,
                                      LksError *error);

// Has a behaviour listen for a type of signal. `user` is passed to `listener`, and is not rolled
// back.
LksStatus lks_game_builder_add_listener(LksGameBuilder *builder,
                                        LksSignalKind kind,
                                        LksBehaviourId behaviour,
                                        LksSignalFn listener,
                                        void *user,
                                        LksError *error);

// Sends a signal, a struct of `size` bytes, to those behaviours of one object that listen for it,
// in the prefab's order. If there are none, or the object is gone, nothing happens.
LksStatus lks_sim_signal(LksSim *sim,
                         LksObjectId object,
                         LksSignalKind kind,
                         const void *signal,
                         uint32_t size,
                         LksError *error);

// Sends a signal to every object that listens for it now, in creation order.
LksStatus lks_sim_broadcast(LksSim *sim,
                            LksSignalKind kind,
                            const void *signal,
                            uint32_t size,
                            LksError *error);

// In a listener, the object that sent the signal, which may since have been deleted. It is 0 if the
// rules or a command sent it, and in other callbacks.
LksObjectId lks_sim_sender(const LksSim *sim);

/* =================================================================================================
 * Worlds
 *
 * A world is a running simulation that you step yourself, as under a rollback library of your own.
 * Step, save with `lks_snapshot_save`, restore, and compare with `lks_read_hash`. Most games use a
 * session instead, which does all this for them.
 */

// A running simulation.
typedef struct LksWorld LksWorld;

// What a tick does when one of its callbacks fails: one of the `LKS_ON_FAILURE_` constants.
typedef uint32_t LksOnFailure;

// Something that happened in a tick.
typedef struct LksEvent {
    // The tick that raised it.
    uint64_t tick;
    // The object whose callback raised it; 0 if the rules did.
    LksObjectId object;
    // Its type.
    LksEventKind kind;
    // The bytes of its struct.
    uint32_t payload_size;
    // Its struct, which lasts until the world or session is next changed.
    const void *payload;
    // For later releases.
    const void *reserved[3];
} LksEvent;

// The whole tick is undone, and the step gives `LKS_CALLBACK_FAILED`.
#define LKS_ON_FAILURE_STOP 0

// That callback has no effect, and the tick goes on, as it does in a session.
#define LKS_ON_FAILURE_SKIP 1

// Runs tick 0, which creates the first level's placements and calls `on_start`. All random streams
// derive from `seed`.
LksStatus lks_world_new(const LksGame *game,
                        uint64_t seed,
                        LksWorld **world,
                        LksError *error);

// A world that goes on from a snapshot.
LksStatus lks_world_from_snapshot(const LksSnapshot *snapshot,
                                  LksWorld **world,
                                  LksError *error);

// Simulates one tick. If a callback fails, the world stays at the tick before.
LksStatus lks_world_step(LksWorld *world, const LksTickInput *tick, LksError *error);

// Simulates one tick, with a choice of what a failed callback does. `lks_world_failures` lists
// those that were skipped.
LksStatus lks_world_step_with(LksWorld *world,
                              const LksTickInput *tick,
                              LksOnFailure on_failure,
                              LksError *error);

// Goes to the state in a snapshot, which may come from another world of the same game.
LksStatus lks_world_restore(LksWorld *world, const LksSnapshot *snapshot, LksError *error);

// Reads the latest tick that succeeded, whichever that is at the time. NULL gives NULL.
const LksReader *lks_world_reader(const LksWorld *world);

// That tick's space, for queries such as a camera's. NULL gives NULL.
const LksSpace *lks_world_space(const LksWorld *world);

// Lists the events of the last step. There are none after a failed step or a restore.
LksStatus lks_world_events(const LksWorld *world,
                           LksEvent *events,
                           uint32_t capacity,
                           uint32_t *count,
                           LksError *error);

// Frees a world. From inside one of its own callbacks, it gives `LKS_BUSY` and frees nothing.
LksStatus lks_world_free(LksWorld *world, LksError *error);

/* =================================================================================================
 * Replays
 *
 * A replay is a recording, opened. To watch it, start a session in `LKS_MODE_PLAYBACK`. It never
 * changes, so threads may share it.
 */

// A recording, opened.
typedef struct LksReplay LksReplay;

// Whether a replay's file is whole: one of the `LKS_ENDING_` constants.
typedef uint32_t LksEnding;

// What a replay holds.
typedef struct LksReplayInfo {
    // The tick of its first state.
    uint64_t first_tick;
    // The last tick that can be played.
    uint64_t last_tick;
    // The recorded hash of that tick, or 0 if only its checksum is stored, as in a clip that ends
    // before the tick on which it was cut.
    uint64_t last_hash;
    // How many keyframes it holds.
    uint64_t keyframes;
    // How often after the start the recording machine's world was replaced: repairs and reconnects.
    uint64_t jumps;
    // Ticks in a second.
    uint32_t tick_rate;
    // How many levels it holds.
    uint32_t levels;
    // The revision of the simulation that recorded it.
    uint32_t revision;
    // Whether that is not this library's. If so, playback is exact only at the keyframes.
    LksBool is_of_other_revision;
    // Whether its file is whole.
    LksEnding ending;
    // How many runs of ticks damage has cost it.
    uint32_t gaps;
    // Whether it was recorded with `pose_interval_ticks`.
    LksBool has_poses;
    // For later releases.
    uint32_t reserved[7];
    // The game's build id, ending in a zero byte.
    char build_id[256];
} LksReplayInfo;

// Ticks that damage has cost a replay: those between these two.
typedef struct LksReplayGap {
    // The last tick that can be played before it.
    uint64_t from_tick;
    // The tick of the keyframe from which playback goes on.
    uint64_t to_tick;
} LksReplayGap;

// What verifying or comparing found.
typedef struct LksReplayReport {
    // Whether some tick differs. If none does, `tick` and `object` are 0.
    LksBool differs;
    // For later releases.
    uint32_t reserved_0;
    // The first tick that differs.
    uint64_t tick;
    // The first object that differs, if one is known.
    LksObjectId object;
    // How many ticks were found to agree before that. Two replays may have none in common.
    uint64_t agreed_ticks;
    // For later releases.
    uint64_t reserved[4];
    // The finding in words, with fields and values, ending in a zero byte.
    char text[2048];
} LksReplayReport;

// The recording was finished.
#define LKS_ENDING_WHOLE 0

// It stops early, as after a crash.
#define LKS_ENDING_CUT_SHORT 1

// Some of it is damaged. It plays around the damage, and `lks_replay_gap` tells what that has cost.
#define LKS_ENDING_DAMAGED 2

// Opens a recording of any game, of up to 1 GiB, and copies it. Any bytes are safe. A file that is
// cut opens up to the cut, and one that is damaged opens with gaps. Its info says so.
LksStatus lks_replay_from_bytes(const uint8_t *bytes,
                                uint64_t length,
                                LksReplay **replay,
                                LksError *error);

// Describes a replay.
LksStatus lks_replay_info(const LksReplay *replay,
                          LksReplayInfo *info,
                          LksError *error);

// Gives one of a replay's gaps, counting from 0 in order of time.
LksStatus lks_replay_gap(const LksReplay *replay,
                         uint32_t index,
                         LksReplayGap *gap,
                         LksError *error);

// Loads one of a replay's levels, counting from 0. Free it with `lks_level_free`.
LksStatus lks_replay_level(const LksReplay *replay,
                           uint32_t index,
                           LksLevel **level,
                           LksError *error);

// Simulates every tick with the game's code and the recorded levels and CONFIG, and compares every
// hash. A mismatch is not a failure: the report tells of it.
LksStatus lks_replay_verify(const LksReplay *replay,
                            const LksGame *game,
                            LksReplayReport *report,
                            LksError *error);

// Finds the first divergence of two recordings of a match, without the game. The text calls them
// "here" and "there".
LksStatus lks_replay_compare(const LksReplay *here,
                             const LksReplay *there,
                             LksReplayReport *report,
                             LksError *error);

// Frees a replay. Sessions that play it go on.
void lks_replay_free(LksReplay *replay);

// Writes the replay as a file, which is how a clip is saved.
LksStatus lks_replay_to_bytes(const LksReplay *replay,
                              uint8_t *bytes,
                              uint64_t capacity,
                              uint64_t *length,
                              LksError *error);

/* =================================================================================================
 * Session settings
 *
 * None of these changes the simulation, so machines may differ. Times are in microseconds.
 */

// The longest join payload.
#define LKS_MAX_PAYLOAD_BYTES 512

// The longest credentials.
#define LKS_MAX_CREDENTIALS_BYTES 8192

// The longest command.
#define LKS_MAX_COMMAND_BYTES 256

// How a session behaves.
typedef struct LksSessionSettings {
    // Set by `lks_session_settings_default`.
    uint32_t size;
    // The largest datagram, from 400 to 16,384 bytes; a connection uses the smaller of its two
    // ends' values. Above the path's MTU, datagrams are split or lost.
    uint32_t max_packet_bytes;
    // Seats (player slots) in the match, bots and local players included; at most 64.
    uint32_t max_players;
    // How many seats one connection may ask for, as for a split screen.
    uint32_t max_players_per_connection;
    // Connections without a seat. Each costs as much bandwidth as a player.
    uint32_t max_spectators;
    // Ticks from sampling a local player's input to simulating it. Each hides a tick of round
    // trip from prediction, and makes the controls that much slower.
    uint32_t input_delay_ticks;
    // How much faster or slower than real time a client runs to follow the authority, from 1 to
    // 50. More is noticed as a change of speed; less recovers slowly from a change in latency.
    uint32_t max_slew_percent;
    // Ticks between the authority's hashes. Each costs a pass over the world and 10 bytes.
    uint32_t hash_interval_ticks;
    // How many desyncs are repaired. The next one ends the connection with its report.
    uint32_t max_repairs;
    // The fastest that a snapshot goes to one client. It goes slower wherever the link needs that.
    uint32_t snapshot_bytes_per_second;
    // How far a client runs past its last verified tick before it stalls; at most 2 s. More means
    // longer rollbacks; less means input delay on shorter links.
    uint64_t max_prediction_us;
    // How far input delay rises by itself to cover a round trip that prediction does not; at most
    // 2 s. A client on a still longer link stalls.
    uint64_t max_input_delay_us;
    // The most time that one update simulates. After a longer pause an authority lets the rest
    // go, and a client catches up over several updates or skips ahead. Below a frame's length, the
    // game slows.
    uint64_t max_catch_up_us;
    // A press that reaches the authority later than this is dropped rather than applied.
    uint64_t max_press_lateness_us;
    // Silence before `LKS_NOTICE_SILENT`.
    uint64_t warn_after_us;
    // Silence before a connection is dropped. The client then tries to reconnect.
    uint64_t drop_after_us;
    // How long a dropped client's players stay in the world, waiting for it.
    uint64_t hold_seat_us;
    // How long a client tries to connect or reconnect.
    uint64_t connect_timeout_us;
    // Whether the first callback that fails on a verified tick closes the session and fails its
    // update, as a test may want. Otherwise the callback has no effect, and the match goes on.
    LksBool stop_on_failure;
    // For an authority: whether a client that leaves, or is gone for longer than `hold_seat_us`,
    // keeps its players in the world until it comes back or the game frees their seats.
    LksBool keep_seats;
    // With host migration, how long the host must be silent before its clients elect another. Too
    // low, and a host loses the match to one slow frame; too high, and all wait that much longer.
    uint64_t host_timeout_us;
    // With host migration, whether a client that is left alone goes on as the host. It cannot tell
    // a dead host from a broken link, so the match may split in two until the link is back.
    LksBool allow_lone_survivor;
    // For later releases.
    uint32_t reserved;
    // The fastest that an authority passes on one client's messages, each of which counts as at
    // least 1,024 bytes. The rest wait their turn. More lets one client fill the others' links.
    uint64_t message_bytes_per_second;
} LksSessionSettings;

// Settings that suit a match over the internet.
LksStatus lks_session_settings_default(LksSessionSettings *settings,
                                       uint32_t size,
                                       LksError *error);

/* =================================================================================================
 * Starting a session
 *
 * A session is one machine's part in a match. The authority seals each tick, which confirms its
 * input, and never rolls back. A client predicts ahead, and rolls back when a sealed tick
 * (confirmed input) differs from its prediction. The game's code is the same in every mode.
 *
 * The callbacks here live outside the simulation, so they may read devices, use floats and keep
 * state. They all run inside `lks_session_update`.
 */

// One of the `LKS_MODE_` constants.
typedef uint32_t LksMode;

// Your transport's name for another machine: an index into a table of addresses, a Steam id, or
// anything else that stays the same while that machine is connected.
typedef uint64_t LksPeer;

// Whose input is wanted. It lasts until the callback returns, and later releases may add fields.
typedef struct LksInputContext {
    // The newest tick on this machine, predicted or not.
    const LksReader *reader;
    // That tick's space, for queries such as a bot's line of sight or a cursor's ray.
    const LksSpace *space;
    // A local player or a bot.
    LksPlayerId player;
    // Which of the two.
    LksBool is_bot;
    // The INPUT type to fill. The callback runs once for each of the game's.
    LksInputId kind;
    // The bytes of its struct.
    uint32_t size;
} LksInputContext;

// Fills an INPUT struct. Held fields keep their last values; presses are 0 on entry.
typedef LksStatus (*LksSampleFn)(void *user, const LksInputContext *context, void *input);

// A connection request: a client that wants to join, or one more player at a machine that has. It
// lasts until the callback returns, and later releases may add fields.
typedef struct LksApplicant {
    // Where it is; 0 for a local player.
    LksPeer peer;
    // How many seats it wants; 0 for a spectator.
    uint32_t players;
    // The bytes of `payload` that count. You may change it.
    uint32_t payload_length;
    // Its join payload. What you leave here reaches every machine and every replay.
    uint8_t payload[512];
    // Empty on entry. To turn the client away, write here what it is to be told.
    char refusal[256];
    // The bytes of `credentials` that count.
    uint32_t credentials_length;
    // Whether the player is at the authority's own machine.
    LksBool is_local;
    // Its password or sign-in token, which goes no further.
    uint8_t credentials[8192];
    // The seats whose owners are away, whether or not a bot stands in.
    LksPlayerSet waiting;
    // The seats that its players take over, objects and all; the rest get new ones. On entry these
    // are the open seats. You may put any waiting seat or any bot here.
    LksPlayerSet seats;
    // On a host that has taken over, and that joined with credentials: whether this is a newcomer
    // with other ones. A session with no `admit` refuses it.
    LksBool has_other_password;
    // Zero.
    uint32_t reserved;
} LksApplicant;

// Decides on a client. A failure turns it away too.
typedef LksStatus (*LksAdmitFn)(void *user, LksApplicant *applicant);

// Looks at a tick. A failure is reported by the update, but cannot undo the tick.
typedef LksStatus (*LksTickFn)(void *user, const LksReader *reader);

// Whom a message is for. Each machine that is addressed gets it once, the sender's included.
typedef struct LksRecipients {
    // With all 64, whoever is in the match. A bot's messages go to the authority.
    LksPlayerSet players;
    // Whether the spectators that are connected are addressed.
    LksBool spectators;
    // Whether the host or the server is addressed.
    LksBool authority;
    // Must be 0.
    uint64_t reserved;
} LksRecipients;

// Whom a message is from, and whom it is for.
typedef struct LksMessageInfo {
    // The sender, as the authority vouches: a player, `LKS_PLAYER_AUTHORITY`, or 0 for a spectator.
    LksPlayerId from;
    // Whether this machine is the authority and a client sent the message.
    LksBool has_peer;
    // That client. It tells spectators apart.
    LksPeer peer;
    // Everyone who is addressed.
    LksRecipients to;
    // For later releases.
    uint64_t reserved[3];
} LksMessageInfo;

// A message that the authority is about to pass on. It lasts until the callback returns, and later
// releases may add fields.
typedef struct LksPendingMessage {
    // You may change `to`. The sender is not told of a change.
    LksMessageInfo info;
    // The authority's world, as for the sender's team.
    const LksReader *reader;
    // You may change them. There is room for `LKS_MAX_MESSAGE_BYTES`.
    uint8_t *bytes;
    // How many of them count.
    uint32_t length;
    // Set it to drop the message, and tell the sender.
    LksBool is_refused;
} LksPendingMessage;

// Decides on a player's or a spectator's message. A failure refuses it too.
typedef LksStatus (*LksMessageFilterFn)(void *user, LksPendingMessage *message);

// Describes a session. Only `game` is always needed. A key or credentials that the mode has no use
// for are refused, since they would protect nothing.
typedef struct LksSessionDef {
    // Set by `lks_session_def_default`.
    uint32_t size;
    // Offline by default.
    LksMode mode;
    // For an authority: what the world's random streams derive from.
    uint64_t seed;
    // For a client or a spectator: whom to connect to.
    LksPeer authority;
    // What a networked session's keys and tickets derive from. Leave it all zeros, and the library
    // takes it from the operating system. Any other value must be secret, and used only once.
    uint8_t entropy[16];
    // For a client: how many seats it wants. 1 by default; more for a split screen.
    uint32_t players;
    // At most `LKS_MAX_PAYLOAD_BYTES`.
    uint32_t payload_length;
    // What this machine's players join with, for `admit` and `on_player_joined`. Everyone sees it.
    const uint8_t *payload;
    // What is played.
    const LksGame *game;
    // NULL for the defaults.
    const LksSessionSettings *settings;
    // For an authority: a save to go on from, or NULL. Others' seats wait for their owners.
    const LksSnapshot *snapshot;
    // This player's 16 secret bytes, random or from an old `lks_session_ticket`, to get their seats
    // back. With NULL, a host or an offline game plays the seats of the machine that made the save.
    const uint8_t *ticket;
    // Passed to each callback.
    void *user;
    // `UpdateInput`: once a frame for each local player and bot. Sample devices here.
    LksSampleFn update_input;
    // `GetFinalInput`: once a tick for each of them, just before the input is sent.
    LksSampleFn get_final_input;
    // On an authority, for each new client or requested player for which there may be room.
    LksAdmitFn admit;
    // Once for each tick that becomes final here, except those skipped by loading a snapshot.
    LksTickFn on_verified_tick;
    // For playback: what to play. It may be freed once the session has started.
    const LksReplay *replay;
    // For a host or a server: 32 secret, random bytes that last from one session to the next, so
    // that clients can pin their `lks_public_key`. With NULL, each session makes its own.
    const uint8_t *private_key;
    // For a client: the public key that the authority must prove it holds, before it is sent
    // anything. With NULL any key is taken at first, and the same one is required on a reconnect.
    const char *server_key;
    // For a client: a password or a sign-in token, which only `admit` sees.
    const uint8_t *credentials;
    // At most `LKS_MAX_CREDENTIALS_BYTES`.
    uint32_t credentials_length;
    // Must be 0.
    uint32_t reserved;
    // On an authority, for each message of a player or a spectator, before it is passed on.
    LksMessageFilterFn filter_message;
    // Must be NULL.
    const void *reserved_2;
} LksSessionDef;

// A game on this machine alone, with one local player.
#define LKS_MODE_OFFLINE 0

// The same, and clients can join.
#define LKS_MODE_HOST 1

// A dedicated server: a host with no player of its own.
#define LKS_MODE_SERVER 2

// Connects to an authority, which need not be running yet, and plays.
#define LKS_MODE_CLIENT 3

// Connects and only watches.
#define LKS_MODE_SPECTATOR 4

// Plays `replay`, with the game's code and the recorded levels, CONFIG and tick rate.
#define LKS_MODE_PLAYBACK 5

// An offline session with no game and no callbacks.
LksStatus lks_session_def_default(LksSessionDef *def, uint32_t size, LksError *error);

/* =================================================================================================
 * Sessions
 *
 * A session has no clock or thread: call `lks_session_update` once a frame. Times are microseconds
 * from any start. A clock that goes back, as when it restarts, counts on from its new reading.
 *
 * The session's own callbacks may call `lks_session_info`, `lks_session_stats`,
 * `lks_session_is_closing` and `lks_session_is_recording`, which answer as of the start of the
 * update. Its input callbacks may also use its readers and its space, `lks_view_list`,
 * `lks_view_get` and the two that send a command, as for aiming. Any other call on it from a
 * callback, and every call from a simulation callback, gives `LKS_BUSY`.
 */

// One machine's part in a match.
typedef struct LksSession LksSession;

// Where a session stands: one of the `LKS_PHASE_` constants.
typedef uint32_t LksPhase;

// A session as of its last update.
typedef struct LksSessionInfo {
    // Where it stands.
    LksPhase phase;
    // Whether it seals (confirms) ticks: offline, as a host or as a server.
    LksBool is_authority;
    // The people who play on this machine.
    LksPlayerSet local_players;
    // The first of them, or 0. A client learns of its players when it is accepted.
    LksPlayerId local_player;
    // Whether the update loaded a snapshot. The events of the ticks that it skipped are lost, so
    // rebuild from state whatever you have built from events.
    LksBool was_reset;
    // How much of a tick has passed since the predicted one, from 0 to 1.
    LksFx tick_fraction;
    // The epoch of the host that it follows or is. It starts at 0, and rises with each takeover.
    uint32_t epoch;
    // Whether the authority is a player's host, and both its transport and this machine's have given
    // an address.
    LksBool has_host_migration;
    // On an authority, the players whose seats wait for their owners.
    LksPlayerSet waiting_players;
    // For later releases.
    uint64_t reserved[2];
} LksSessionInfo;

// A client is waiting for the authority to answer.
#define LKS_PHASE_CONNECTING 1

// A client was accepted, and is fetching the world and catching up.
#define LKS_PHASE_LOADING 2

// The match is being played.
#define LKS_PHASE_RUNNING 3

// A client lost its connection and is asking for its seats back.
#define LKS_PHASE_RECONNECTING 4

// The authority has sealed the final tick, and waits for its clients to verify it.
#define LKS_PHASE_ENDING 5

// The match was played to its final tick, which is now the verified one.
#define LKS_PHASE_ENDED 6

// The session stopped before the end of the match.
#define LKS_PHASE_CLOSED 7

// A phase's name, such as "LKS_PHASE_RUNNING", or "unknown". The string lasts for good.
const char *lks_phase_name(LksPhase phase);

// Starts a session. Unless it goes on from a snapshot, this runs tick 0.
LksStatus lks_session_new(const LksSessionDef *def, LksSession **session, LksError *error);

// Runs one frame: samples input, runs the ticks that are due, rolls back if need be, works out
// events and the view, and queues datagrams. The first call starts the clock. A simulation
// callback that fails gives `LKS_NOTICE_CALLBACK_FAILED`. The failure of any other is returned
// once the update has done all its work.
LksStatus lks_session_update(LksSession *session, uint64_t now_us, LksError *error);

// Reads the newest tick on this machine. On a client it may yet be corrected. NULL gives NULL.
const LksReader *lks_session_predicted(const LksSession *session);

// Reads the newest tick that is final. On an authority it is the predicted one. NULL gives NULL.
const LksReader *lks_session_verified(const LksSession *session);

// The predicted tick's space, for queries such as a camera's. NULL gives NULL.
const LksSpace *lks_session_space(const LksSession *session);

// Gives the phase and the local players.
LksStatus lks_session_info(const LksSession *session,
                           LksSessionInfo *info,
                           LksError *error);

// On an authority, adds a person or a bot who joins in the next tick. A bot's input comes from
// this machine's input callbacks. `player` may be NULL.
LksStatus lks_session_add_player(LksSession *session,
                                 LksBool is_bot,
                                 const uint8_t *payload,
                                 uint32_t length,
                                 LksPlayerId *player,
                                 LksError *error);

// Makes a local player leave, after the commands that they have sent. A client whose last player
// leaves stays to watch. An authority can also remove a bot, or free a waiting player's seat.
LksStatus lks_session_remove_player(LksSession *session,
                                    LksPlayerId player,
                                    LksError *error);

// Sends a command from a local player or a bot, for `on_command`. Commands are sealed once each,
// in order, and are not predicted. The authority can also send as `LKS_PLAYER_AUTHORITY`.
LksStatus lks_session_send_command(LksSession *session,
                                   LksPlayerId player,
                                   const uint8_t *command,
                                   uint32_t length,
                                   LksError *error);

// Sends a typed command, a struct of `size` bytes, on the same terms and in one order with those.
LksStatus lks_session_send(LksSession *session,
                           LksPlayerId player,
                           LksCommandKind kind,
                           const void *command,
                           uint32_t size,
                           LksError *error);

// Changes `input_delay_ticks`. No press is lost or doubled.
LksStatus lks_session_set_input_delay(LksSession *session, uint32_t ticks, LksError *error);

// On an authority, makes the present tick the final one, or else the tick that seals the last of this
// machine's waiting commands. Keep updating until the phase is `LKS_PHASE_ENDED`, so that each
// client can verify that tick.
LksStatus lks_session_end_match(LksSession *session,
                                LksError *error);

// Leaves: a client gives up its seats, and an authority stops the match or, with host migration, hands
// it over. Commands that were accepted before are still delivered. Send what
// `lks_session_poll_transmit` then gives, and go on with frames while `lks_session_is_closing`.
LksStatus lks_session_close(LksSession *session,
                            LksError *error);

// Frees a session. From inside one of its own callbacks, it gives `LKS_BUSY` and frees nothing.
LksStatus lks_session_free(LksSession *session, LksError *error);

/* =================================================================================================
 * Seats and split screen
 *
 * A session that starts from a save plays only its own seats (player slots) and the bots. The rest
 * are in `LksSessionInfo.waiting_players` until their owners come back with their tickets. The
 * game can give such a seat away here or in `admit`, or free it with `lks_session_remove_player`.
 */

// On an authority, gives a waiting player's seat, or a bot's, to the next person who joins, with
// its objects. Until someone does, its owner can still come back.
LksStatus lks_session_open_seat(LksSession *session, LksPlayerId player, LksError *error);

// On an authority, has a bot play a waiting player's seat until its owner comes back. `payload`
// goes to `on_player_replaced`.
LksStatus lks_session_give_to_bot(LksSession *session,
                                  LksPlayerId player,
                                  const uint8_t *payload,
                                  uint32_t length,
                                  LksError *error);

// Asks for one more player at this machine, who goes through the authority's `admit` as a join
// does. `request`, which may be NULL, gets a number that comes back in an
// `LKS_NOTICE_PLAYER_ADMITTED` or an `LKS_NOTICE_PLAYER_REFUSED`.
LksStatus lks_session_request_player(LksSession *session,
                                     const uint8_t *payload,
                                     uint32_t payload_length,
                                     const uint8_t *credentials,
                                     uint32_t credentials_length,
                                     uint32_t *request,
                                     LksError *error);

/* =================================================================================================
 * The network
 *
 * A session has no socket. Each frame, hand it the datagrams that came, update it, and send what
 * it gives you, over UDP or anything else. Datagrams may be lost, repeated or reordered.
 * The session encrypts them, and sends no faster than the link carries.
 *
 *     while (receive(&peer, bytes, &length))
 *         lks_session_handle_datagram(session, now_us, peer, bytes, length, NULL);
 *     lks_session_update(session, now_us, &error);
 *     while (!lks_session_poll_transmit(session, &peer, bytes, 1200, &length, NULL) && length)
 *         send(peer, bytes, length);
 */

// One connection, as this end sees it.
typedef struct LksPeerInfo {
    // Its other end.
    LksPeer peer;
    // The client's players.
    LksPlayerSet players;
    // The mean round trip (RTT), including the wait for each end's next frame.
    uint64_t round_trip_us;
    // The share of packets lost on the way here.
    uint16_t incoming_loss_percent;
    // The same on the way there.
    uint16_t outgoing_loss_percent;
    // Whether it has been silent for `warn_after_us`.
    LksBool is_silent;
    // Whether the link cannot carry the match, in either direction.
    LksBool is_too_slow;
    // For later releases.
    uint32_t reserved[7];
} LksPeerInfo;

// Takes in a datagram. Any bytes are safe: what is not wanted is counted and dropped.
LksStatus lks_session_handle_datagram(LksSession *session,
                                      uint64_t now_us,
                                      LksPeer peer,
                                      const uint8_t *bytes,
                                      uint32_t length,
                                      LksError *error);

// Gives the next datagram to send, or a `length` of 0 when there are no more. `capacity` must be
// at least `max_packet_bytes`, which is 1,200 by default.
LksStatus lks_session_poll_transmit(LksSession *session,
                                    LksPeer *peer,
                                    uint8_t *bytes,
                                    uint32_t capacity,
                                    uint32_t *length,
                                    LksError *error);

// Whether a session that has closed or ended still has something to deliver, or waits to hear that it
// has arrived. Go on with frames until it has not: about a round trip, and at most 5 s.
LksStatus lks_session_is_closing(const LksSession *session,
                                 LksBool *is_closing,
                                 LksError *error);

// Lists the open connections: an authority's clients, or a client's authority.
LksStatus lks_session_peers(const LksSession *session,
                            LksPeerInfo *peers,
                            uint32_t capacity,
                            uint32_t *count,
                            LksError *error);

// On an authority, disconnects a client and tells it why. Its players leave.
LksStatus lks_session_remove_peer(LksSession *session,
                                  LksPeer peer,
                                  const char *reason,
                                  LksError *error);

// Writes the 16 bytes of this machine's claim on its seats. Keep them, privately, to come back after
// the program restarts; within one run a session reconnects by itself.
LksStatus lks_session_ticket(const LksSession *session,
                             uint8_t *ticket,
                             LksError *error);

// Causes a desync, to show or test its repair: flips one bit of a field, named as in
// "Score.points", in a client's verified world.
LksStatus lks_session_corrupt_verified(LksSession *session,
                                       LksObjectId object,
                                       const char *field,
                                       LksError *error);

/* =================================================================================================
 * The UDP transport
 *
 * A transport is a socket and a clock. With one, a networked frame is a single call:
 *
 *     lks_udp_listen("[::]:7777", &udp, &error);         // on a host or a server
 *     lks_udp_connect("example.com:7777", &udp, &error); // on a client
 *     ...
 *     lks_udp_update(udp, session, &error);              // on each frame
 *
 * An address is "HOST:PORT", or either alone with 127.0.0.1 or 7777 for the other. The host is an
 * IPv4 address, an IPv6 address in brackets, or a name. Looking up a name blocks, and prefers
 * IPv4. Every transport both listens and dials. The first address that it dials is peer 0, and
 * every other peer number is opaque.
 */

// A UDP socket that never blocks, its peers, and a clock.
typedef struct LksUdpTransport LksUdpTransport;

// For a host or a server. `[::]` takes IPv6 and IPv4 clients on every network, or IPv4 alone on a
// machine with no IPv6. "0.0.0.0" takes IPv4 alone. Port 0 takes any free port.
LksStatus lks_udp_listen(const char *address, LksUdpTransport **udp, LksError *error);

// For a client or a spectator: takes any free port, and dials the authority as peer 0, which is a
// session's default `authority`. The authority need not be running yet.
LksStatus lks_udp_connect(const char *address, LksUdpTransport **udp, LksError *error);

// Gives the peer number of an address, and keeps it for good. Nothing is sent.
LksStatus lks_udp_dial(LksUdpTransport *udp,
                       const char *address,
                       LksPeer *peer,
                       LksError *error);

// Runs one frame of a session on the transport's clock: receives, calls `lks_session_update`, and
// sends. The datagrams are sent even if the update fails. The session's callbacks may use the
// transport, as to look up an applicant's address.
LksStatus lks_udp_update(LksUdpTransport *udp, LksSession *session, LksError *error);

// Lets a client take over when a player's host leaves. Set it on the host and on each client,
// before a session's first frame. It starts as on with a relay, and as off without.
LksStatus lks_udp_set_host_migration(LksUdpTransport *udp, LksBool is_on, LksError *error);

// Gives a session the addresses for host migration, and dials those that it asks for.
// `lks_udp_update` does this, so it is only for a frame of your own, after `lks_session_update`.
LksStatus lks_udp_exchange_addresses(LksUdpTransport *udp,
                                     LksSession *session,
                                     LksError *error);

// Sleeps until `frame_us` after the last call was due to return, for a loop that no display paces.
// After a slow frame it returns at once, and does not hurry to catch up.
LksStatus lks_udp_wait_for_frame(LksUdpTransport *udp, uint32_t frame_us, LksError *error);

// Writes where the socket is bound, which tells the port if 0 was asked for. It takes at most 64
// bytes.
LksStatus lks_udp_local_address(const LksUdpTransport *udp,
                                char *text,
                                uint32_t capacity,
                                uint32_t *length,
                                LksError *error);

// Writes the address of a peer that was dialled, is connected, or has been heard from lately. It
// takes at most 64 bytes. A relayed peer's is its port on the relay.
LksStatus lks_udp_address_of(const LksUdpTransport *udp,
                             LksPeer peer,
                             char *text,
                             uint32_t capacity,
                             uint32_t *length,
                             LksError *error);

// Sends one datagram, for a frame of your own, as with a link in front of the socket. If that
// fails, or the peer is unknown, the datagram is lost and the call succeeds.
LksStatus lks_udp_send(LksUdpTransport *udp,
                       LksPeer peer,
                       const uint8_t *bytes,
                       uint32_t length,
                       LksError *error);

// Gives the next datagram that has arrived, or a `length` of 0 when there are no more. Anyone can
// send any length, so a datagram that is longer than `capacity` is dropped, and is no failure.
LksStatus lks_udp_receive(LksUdpTransport *udp,
                          LksPeer *peer,
                          uint8_t *bytes,
                          uint32_t capacity,
                          uint32_t *length,
                          LksError *error);

// Closes the socket, and frees the transport.
void lks_udp_free(LksUdpTransport *udp);

// Fills `bytes` from the operating system's random source, for a `private_key` or a `seed`.
LksStatus lks_random_bytes(uint8_t *bytes, uint32_t length, LksError *error);

/* =================================================================================================
 * Invitations and the relay
 *
 * Players behind home routers reach each other by an invitation, with the help of a TURN server
 * that the game names. The relay carries the match until a direct route is found, and cannot read
 * it. Such a transport hears only machines that hold its invitation.
 *
 *     const char *relay = "game:PASSWORD@relay.example.com";
 *     lks_udp_listen_with_relay(relay, &udp, &error);               // on a host
 *     lks_udp_invitation(udp, text, sizeof text, &length, &error);  // some frames later
 *     lks_udp_connect_with_relay(relay, pasted, &udp, &error);      // on a friend's machine
 *
 * A relay is "USER:PASSWORD@HOST:PORT", where a missing port is 3478. Looking up a name blocks.
 * An invitation may be pasted in any case, with spaces, line breaks, quotes or words around it.
 */

// How datagrams reach a peer: one of the `LKS_ROUTE_` constants.
typedef uint32_t LksRoute;

// What keeps a transport from reaching others through its relay: one of the `LKS_RELAY_`
// constants.
typedef uint32_t LksRelayFault;

// Straight to the peer's machine.
#define LKS_ROUTE_DIRECT 0

// By way of the relay.
#define LKS_ROUTE_RELAYED 1

// Nothing does, or the transport has no relay.
#define LKS_RELAY_NONE 0

// Nothing comes back from the relay.
#define LKS_RELAY_SILENT 1

// The relay has no such account.
#define LKS_RELAY_WRONG_ACCOUNT 2

// The relay or the account has as many ports as it may.
#define LKS_RELAY_FULL 3

// The relay gives no port, for some other reason.
#define LKS_RELAY_REFUSED 4

// The relay gave a port, and nothing can reach that port from its others.
#define LKS_RELAY_NOT_FORWARDING 5

// The invitation that was dialled last came from a machine with another relay.
#define LKS_RELAY_OTHER_RELAY 6

// The invitation that was dialled last has had no answer in 10 s of trying.
#define LKS_RELAY_UNANSWERED 7

// For a host or a server behind a router: takes any free port, and asks the relay for an
// invitation.
LksStatus lks_udp_listen_with_relay(const char *relay, LksUdpTransport **udp, LksError *error);

// For a client or a spectator: the same, and dials the machine that gave `invitation` as peer 0.
LksStatus lks_udp_connect_with_relay(const char *relay,
                                     const char *invitation,
                                     LksUdpTransport **udp,
                                     LksError *error);

// Gives the peer number of the machine that gave `invitation`. Nothing is sent.
LksStatus lks_udp_dial_invitation(LksUdpTransport *udp,
                                  const char *invitation,
                                  LksPeer *peer,
                                  LksError *error);

// Writes what a friend needs to reach this machine, in at most 32 bytes. The text is empty until
// the relay has answered. It changes if the relay restarts or this machine's address does.
LksStatus lks_udp_invitation(const LksUdpTransport *udp,
                             char *text,
                             uint32_t capacity,
                             uint32_t *length,
                             LksError *error);

// Gives how datagrams reach a peer at present. With a relay, each peer starts as relayed.
LksStatus lks_udp_route_of(const LksUdpTransport *udp,
                           LksPeer peer,
                           LksRoute *route,
                           LksError *error);

// Gives what keeps the transport from reaching others through its relay. The transport goes on
// trying, and its direct routes go on working.
LksStatus lks_udp_relay_fault(const LksUdpTransport *udp, LksRelayFault *fault, LksError *error);

// Writes a fault in English, for a player, in at most 128 bytes. `LKS_RELAY_NONE` has no text.
LksStatus lks_relay_fault_text(LksRelayFault fault,
                               char *text,
                               uint32_t capacity,
                               uint32_t *length,
                               LksError *error);

/* =================================================================================================
 * Keys
 *
 * Every connection is encrypted, with no setup. To rule out an impostor too, give a server a
 * lasting `private_key`, and give its clients the public key to pin as `server_key`. A public key
 * is text: 64 hexadecimal digits.
 */

// Writes the public key of the 32 bytes at `private_key`. It takes 65 bytes.
LksStatus lks_public_key(const uint8_t *private_key,
                         char *text,
                         uint32_t capacity,
                         uint32_t *length,
                         LksError *error);

// Writes a host's or a server's public key, or the one that a client's authority has proved it holds.
LksStatus lks_session_server_key(const LksSession *session,
                                 char *text,
                                 uint32_t capacity,
                                 uint32_t *length,
                                 LksError *error);

/* =================================================================================================
 * Host migration
 *
 * When a player's host leaves or goes silent, one of its clients takes over. That happens only
 * where the transport gives each machine an address that the others can dial: any bytes, such as a
 * Steam id. Lockstride's own transport makes these calls itself.
 *
 *     lks_session_set_local_address(session, own_id, sizeof own_id, &error); // once, on every machine
 *     // After each update:
 *     while (!lks_session_poll_dial(session, address, sizeof address, &length, NULL) && length)
 *         lks_session_handle_dial(session, address, length, dial(address, length), NULL);
 */

// The longest address for host migration.
#define LKS_MAX_ADDRESS_BYTES 256

// Switches host migration on for this machine: its transport can dial addresses, and the others can
// dial it at this one. With a `length` of 0, they get the address at which the host sees it. Call
// it on the host and on each client, and again whenever the address changes.
LksStatus lks_session_set_local_address(LksSession *session,
                                        const uint8_t *address,
                                        uint32_t length,
                                        LksError *error);

// Says where the transport sees a connected peer, for a client that does not know its own address.
// Any client may become the host, so call it in every mode. It does nothing for a peer that is not
// this session's client.
LksStatus lks_session_set_peer_address(LksSession *session,
                                       LksPeer peer,
                                       const uint8_t *address,
                                       uint32_t length,
                                       LksError *error);

// Gives the next address for the transport to dial, or a `length` of 0 when there are no more.
// `capacity` must be at least `LKS_MAX_ADDRESS_BYTES`. The bytes are another player's, so check them.
LksStatus lks_session_poll_dial(LksSession *session,
                                uint8_t *address,
                                uint32_t capacity,
                                uint32_t *length,
                                LksError *error);

// Says which peer an address from `lks_session_poll_dial` has, at once or frames later.
LksStatus lks_session_handle_dial(LksSession *session,
                                  const uint8_t *address,
                                  uint32_t length,
                                  LksPeer peer,
                                  LksError *error);

/* =================================================================================================
 * Messages outside the simulation
 *
 * A message is up to 64 KiB for the authority, some players, the spectators or all. It never enters
 * the simulation or a replay, and only those who are addressed get it. Each gets a sender's messages
 * once and in order, even across a reconnect or a host migration, or else the sender gets a notice.
 *
 *     LksRecipients everyone = {.players = UINT64_MAX, .spectators = 1, .authority = 1};
 *     lks_session_send_message(session, 0, &everyone, text, text_length, NULL, &error);
 *     while (lks_session_poll_message(session, &message, bytes, sizeof bytes, &length, NULL) == LKS_OK)
 *         show(message.from, bytes, length);
 */

// The longest message.
#define LKS_MAX_MESSAGE_BYTES 65536

// Sends a message. `from` is a local player, a bot, or `LKS_PLAYER_AUTHORITY` on the authority. 0
// stands for this machine: its first player, or else the spectator or the server that it is. `id`,
// which may be NULL, gets the number by which a notice would name the message. While too many wait
// to be delivered, it gives `LKS_LIMIT_REACHED`.
LksStatus lks_session_send_message(LksSession *session,
                                   LksPlayerId from,
                                   const LksRecipients *to,
                                   const uint8_t *bytes,
                                   uint32_t length,
                                   uint64_t *id,
                                   LksError *error);

// Takes the next message for this machine, or gives `LKS_NOT_FOUND` when there are no more. One that
// does not fit stays, with `LKS_SHORT_BUFFER`. The newest 16 MiB are kept.
LksStatus lks_session_poll_message(LksSession *session,
                                   LksMessageInfo *info,
                                   uint8_t *bytes,
                                   uint32_t capacity,
                                   uint32_t *length,
                                   LksError *error);

/* =================================================================================================
 * Notices (session events)
 *
 * Trouble on the network is not a status but a notice, and so is a simulation callback that
 * failed. Poll them after each update.
 */

// One of the `LKS_NOTICE_` constants. Skip a kind that you do not know.
typedef uint32_t LksNoticeKind;

// Why a connection closed or was refused: one of the `LKS_CAUSE_` constants.
typedef uint32_t LksCause;

// Something that happened, on the network or to a callback. Fields that do not apply are 0.
typedef struct LksNotice {
    // What happened.
    LksNoticeKind kind;
    // For a disconnection or a refused player.
    LksCause cause;
    // The other end.
    LksPeer peer;
    // For a desync or a repair, the first tick whose hash differed. For a failure, its tick. For a
    // gap in a replay, the last tick before it. For a reset, the tick that the match goes on from.
    uint64_t tick;
    // For a desync, the first object that differed. For a failure, the object whose callback it was.
    LksObjectId object;
    // For a failure, how many it stands for. Repeats are folded together, and the rest of the notice
    // is about the first. For a gap, how many ticks later playback goes on. For a reset, how many
    // ticks were undone.
    uint64_t count;
    // For an admitted player, who that is.
    LksPlayerId player;
    // For an admitted or a refused player, the number that `lks_session_request_player` gave.
    uint32_t request;
    // For a message that was refused or given up on, the number that its sending gave.
    uint64_t message_id;
    // For such a message, the players who may not have it.
    LksPlayerSet players;
    // The report in words, if there is more to say than the kind, ending in a zero byte.
    char text[1024];
} LksNotice;

// A reason that this version does not know.
#define LKS_CAUSE_OTHER 0

// The client closed its session.
#define LKS_CAUSE_LEFT 1

// The authority closed its session, or another match has taken its place.
#define LKS_CAUSE_AUTHORITY_LEFT 2

// The other end was silent for too long.
#define LKS_CAUSE_TIMED_OUT 3

// The two ends run different games or versions.
#define LKS_CAUSE_INCOMPATIBLE 4

// There is no room.
#define LKS_CAUSE_FULL 5

// The game refused the join.
#define LKS_CAUSE_REFUSED 6

// The game removed the client.
#define LKS_CAUSE_REMOVED 7

// The match has ended.
#define LKS_CAUSE_MATCH_OVER 8

// The client is far behind, or cannot simulate a tick, and needs a new snapshot. It reconnects.
#define LKS_CAUSE_FELL_BEHIND 9

// A newer connection has the same ticket or peer.
#define LKS_CAUSE_REPLACED 10

// There were more desyncs than `max_repairs`.
#define LKS_CAUSE_DESYNCED 11

// The other end holds the keys but broke the protocol.
#define LKS_CAUSE_VIOLATION 12

// A tick could not be simulated, so the match cannot go on. The text says why.
#define LKS_CAUSE_FAILED 13

// The link is too slow to carry the match, or for the world ever to arrive beside the ticks.
#define LKS_CAUSE_LINK_TOO_SLOW 14

// The authority does not hold the key that the client pinned.
#define LKS_CAUSE_WRONG_KEY 15

// The client plays on from another address, for which an `LKS_NOTICE_RESUMED` follows.
#define LKS_CAUSE_MOVED 16

// Host migration: the client turns to another host, or the host has stepped down.
#define LKS_CAUSE_HOST_CHANGED 17

// There is no notice.
#define LKS_NOTICE_NONE 0

// A connection opened.
#define LKS_NOTICE_CONNECTED 1

// A client came back to seats that were held for it.
#define LKS_NOTICE_RESUMED 2

// Nothing has come from a peer for `warn_after_us`.
#define LKS_NOTICE_SILENT 3

// A silent peer is back.
#define LKS_NOTICE_HEARD 4

// A connection closed or was refused. A client's phase says whether it is trying again.
#define LKS_NOTICE_DISCONNECTED 5

// This client's world differed from the authority's, or this playback's from the recorded one. The
// text names the field and both values.
#define LKS_NOTICE_DESYNC 6

// A client found a desync and asked this authority for a snapshot.
#define LKS_NOTICE_REPAIR_REQUESTED 7

// The replay comes from another revision of the simulation, and is exact only at its keyframes.
#define LKS_NOTICE_OTHER_REVISION 8

// A callback failed on a verified tick. It had no effect, and the match goes on. Log the text.
#define LKS_NOTICE_CALLBACK_FAILED 9

// The link to a peer cannot carry the match: ticks or inputs are over 1.5 s late, or the world will
// take over a minute to arrive. Both ends are told.
#define LKS_NOTICE_LINK_TOO_SLOW 10

// A link that was too slow has caught up.
#define LKS_NOTICE_LINK_RECOVERED 11

// The recording has reached its size limit and ended. Start another to keep the rest of the match.
#define LKS_NOTICE_RECORDING_FULL 12

// The replay is damaged, and playback or a seek has gone on to the next keyframe.
#define LKS_NOTICE_REPLAY_GAP 13

// The authority's filter refused a message that this session sent.
#define LKS_NOTICE_MESSAGE_REFUSED 14

// A message that this session sent has been given up on, for some of its recipients. The text says
// for whom and why. It may have arrived without a word coming back.
#define LKS_NOTICE_MESSAGE_UNDELIVERED 15

// Messages for this machine were given up on, because it was away or stalled while many came, or
// because its game does not poll them. `count` is how many, at most.
#define LKS_NOTICE_MESSAGES_MISSED 16

// Host migration: this session was a client, and is now the host. `tick` is the last that an earlier
// host sealed, and `count` is the epoch.
#define LKS_NOTICE_BECAME_HOST 17

// Host migration: this session has connected to another host, `peer`, whose epoch is `count`. It may
// have been the host itself.
#define LKS_NOTICE_HOST_CHANGED 18

// This client has loaded a world that undoes ticks which it had verified: the authority has started
// again from a save, or a new host never had those ticks.
#define LKS_NOTICE_RESET 20

// A player that this machine has asked for is now among its local players.
#define LKS_NOTICE_PLAYER_ADMITTED 21

// A player that this machine has asked for was turned away. The others play on.
#define LKS_NOTICE_PLAYER_REFUSED 22

// A kind's name, such as "LKS_NOTICE_DESYNC", or "unknown". The string lasts for good.
const char *lks_notice_kind_name(LksNoticeKind kind);

// A cause's name, such as "LKS_CAUSE_FULL", or "unknown". The string lasts for good.
const char *lks_cause_name(LksCause cause);

// Gives the next notice, or one of the kind `LKS_NOTICE_NONE`. The newest 1,024 are kept.
LksStatus lks_session_poll_notice(LksSession *session, LksNotice *notice, LksError *error);

// Gives why the phase is `LKS_PHASE_CLOSED`, as a disconnection; otherwise `LKS_NOTICE_NONE`.
LksStatus lks_session_close_reason(const LksSession *session,
                                   LksNotice *notice,
                                   LksError *error);

// Lists what a world's last step skipped, as notices of the kind `LKS_NOTICE_CALLBACK_FAILED`. Failures
// of one callback for a like cause are folded together, into at most four.
LksStatus lks_world_failures(const LksWorld *world,
                             LksNotice *failures,
                             uint32_t capacity,
                             uint32_t *count,
                             LksError *error);

/* =================================================================================================
 * Statistics
 */

// What a session has done since it was made.
typedef struct LksStats {
    // Times that a client went back to its verified tick and simulated forward again.
    uint64_t rollbacks;
    // Ticks that a client predicted again after rollbacks.
    uint64_t resimulated_ticks;
    // Ticks that came due while a client waited at its prediction limit.
    uint64_t stalled_ticks;
    // Presses that this machine's players and bots made.
    uint64_t presses_made;
    // Those of them that are in verified ticks.
    uint64_t presses_applied;
    // Presses that overflowed a queue here, or that reached this authority too late.
    uint64_t presses_dropped;
    // Extrapolated inputs: those that this authority made up because they had not arrived.
    uint64_t stand_ins;
    // Hash mismatches that this client found.
    uint64_t desyncs;
    // Those of them that a snapshot has mended.
    uint64_t repairs;
    // Times that this client connected again.
    uint64_t reconnects;
    // Bytes of the datagrams polled, without the transport's headers.
    uint64_t bytes_sent;
    // Bytes of the datagrams handled, rejected ones included.
    uint64_t bytes_received;
    // Datagrams polled.
    uint64_t packets_sent;
    // Datagrams handled.
    uint64_t packets_received;
    // Datagrams dropped as damaged, forged, repeated, stale or far in the future.
    uint64_t packets_rejected;
    // The length of the longest datagram polled.
    uint64_t largest_packet;
    // The input delay in force, automatic part included.
    uint64_t input_delay_ticks;
    // Simulation callbacks that failed on verified ticks.
    uint64_t failed_callbacks;
    // Ticks that this client passed over by loading a snapshot, since it could not catch up.
    uint64_t skipped_ticks;
    // Commands that were accepted here and never reached the authority, as far as is known: the
    // seat was lost or the connection ended first.
    uint64_t commands_dropped;
    // Messages that were sent from here and given up on, for at least one recipient.
    uint64_t messages_undelivered;
    // Messages for this machine that were given up on.
    uint64_t messages_missed;
    // How many objects of the verified tick this client leaves out of its prediction.
    uint64_t culled_objects;
    // For later releases.
    uint64_t reserved[9];
} LksStats;

// Gives the session's counters.
LksStatus lks_session_stats(const LksSession *session, LksStats *stats, LksError *error);

/* =================================================================================================
 * Profiling
 *
 * Counters say what each phase of an update and each behaviour has cost, and markers show the same
 * in a profiler of your own. Both are off at first, and no result depends on either. A failure of
 * one of these callbacks is returned once the update has done all its work.
 */

// Reads a monotonic clock, in nanoseconds from any start. After a failure, no time has passed.
typedef LksStatus (*LksClockFn)(void *user, uint64_t *now_ns);

// What one phase, or the callbacks of one behaviour, have cost since profiling was switched on.
typedef struct LksCounter {
    // How often it has run, rollbacks included.
    uint64_t calls;
    // Its inclusive time.
    uint64_t total_ns;
    // That time, less the phases and callbacks that ran within it.
    uint64_t self_ns;
    // How many phases it lies within. Behaviours and "Rules" run in many phases, and have 0.
    uint32_t depth;
    // 0 for a phase, and for "Rules".
    LksBehaviourId behaviour;
    // The phase's name, such as "Simulate", or the behaviour's. It lasts as long as the session.
    const char *name;
    // For later releases.
    const void *reserved[3];
} LksCounter;

// Hears a phase or a callback begin or end. `counter` is its index among the session's counters, and
// `name` lasts as long as the session.
typedef LksStatus (*LksMarkerFn)(void *user, uint32_t counter, const char *name);

// Sets the clock by which the session measures its own work, and which only `lks_session_update`
// reads. NULL is the system's monotonic clock, which a session starts with. Ticks still follow the
// times that the update is given.
LksStatus lks_session_set_clock(LksSession *session, LksClockFn clock, void *user, LksError *error);

// Starts the counters from zero, or stops them where they are.
LksStatus lks_session_set_profiling(LksSession *session, LksBool is_on, LksError *error);

// Lists the phases of an update, each after the one that it lies within, and then the rules and each
// behaviour. The list is the same for a session's whole life, and a later release may have other phases.
LksStatus lks_session_counters(const LksSession *session,
                               LksCounter *counters,
                               uint32_t capacity,
                               uint32_t *count,
                               LksError *error);

// Reports each phase and callback as it begins and ends, in calls that nest. It needs no counters.
// Either function may be NULL, and two NULLs switch the markers off.
LksStatus lks_session_set_markers(LksSession *session,
                                  LksMarkerFn begin,
                                  LksMarkerFn end,
                                  void *user,
                                  LksError *error);

/* =================================================================================================
 * Events
 *
 * An event that a tick raises reaches you after the update: as predicted and later as confirmed or
 * cancelled, or as confirmed alone. However often its tick is simulated again, it never fires
 * twice. Play a sound when `is_first` is set. An object's event waits until the view draws that
 * object at the event's tick.
 *
 * If a predicted payload turns out otherwise, as with another victim, it is cancelled, and the
 * true one is confirmed as a new event. See `lks_game_builder_set_event_tolerance`.
 */

// How sure an event is: one of the `LKS_EVENT_` constants.
typedef uint32_t LksEventStatus;

// News of one event.
typedef struct LksDelivery {
    // A cancellation repeats the prediction. A confirmation has what happened, whose tick may have
    // shifted and whose fractional fields may have moved within the type's tolerance.
    LksEvent event;
    // The same in both deliveries of one event, and never 0. Local to this machine.
    uint64_t serial;
    // How sure the event now is.
    LksEventStatus status;
    // Whether you hear of it for the first time.
    LksBool is_first;
    // For later releases.
    uint64_t reserved[2];
} LksDelivery;

// A predicted tick raised it. It will be delivered once more.
#define LKS_EVENT_PREDICTED 1

// It really happened.
#define LKS_EVENT_CONFIRMED 2

// It was predicted and did not happen, or not with that payload.
#define LKS_EVENT_CANCELLED 3

// Lists what the last update delivered: cancellations first, then the rest in the order raised.
LksStatus lks_session_events(const LksSession *session,
                             LksDelivery *deliveries,
                             uint32_t capacity,
                             uint32_t *count,
                             LksError *error);

// The same for a listener who wants verified events only: each is confirmed, and the first.
LksStatus lks_session_verified_events(const LksSession *session,
                                      LksDelivery *deliveries,
                                      uint32_t capacity,
                                      uint32_t *count,
                                      LksError *error);

/* =================================================================================================
 * The view
 *
 * After each update the view says what to draw and where: interpolated between ticks, with
 * corrections smoothed. It never feeds the simulation. `UpdateView` is a loop over
 * `LKS_VIEW_SHOWN`, reading STATE with `lks_view_state`. An object's pose, STATE, events,
 * appearance and disappearance all belong to the `time` at which it is drawn.
 */

// One of the `LKS_VIEW_` constants.
typedef uint32_t LksViewList;

// An object as it is drawn: its render state.
typedef struct LksShown {
    // The object.
    LksObjectId id;
    // What to draw for it.
    LksPrefabId prefab;
    // Where to draw it.
    LksPose pose;
    // The player who controls it, or 0.
    LksPlayerId owner;
    // Whether that player is on this machine.
    LksBool is_owner;
    // The time at which it is drawn, or zero if it has disappeared.
    LksTickTime time;
} LksShown;

// Which STATE of a drawn object to read: one of the `LKS_DRAWN_` constants.
typedef uint32_t LksDrawnState;

// Which ticks an object is drawn from: one of the `LKS_TIMELINE_` constants.
typedef uint32_t LksTimeline;

// How an object is shown. Machines may differ.
typedef struct LksViewSettings {
    // Set by `lks_view_settings_default`.
    uint32_t size;
    // Which ticks it is drawn from.
    LksTimeline timeline;
    // In metres; 5 by default. A larger correction snaps. Too low, and the object pops; too high,
    // and it glides through walls.
    LksFx snap_distance;
    // The same for a correction of its rotation; 50 by default.
    LksFx snap_degrees;
    // How long a correction takes to fade; 150,000 by default, and 0 for no smoothing. Too short,
    // and the object jerks; too long, and it is drawn where it cannot be hit.
    uint32_t fade_us;
    // On the verified timeline, how long it coasts when ticks stop coming; 0 by default. More
    // hides longer gaps, and overshoots further.
    uint32_t max_extrapolation_us;
} LksViewSettings;

// Everything to draw on this frame.
#define LKS_VIEW_SHOWN 0

// What is drawn on this frame and was not on the last.
#define LKS_VIEW_APPEARED 1

// What was drawn on the last frame, as it was then, and is not on this one.
#define LKS_VIEW_DISAPPEARED 2

// Those of `LKS_VIEW_SHOWN` that have appeared, or whose pose, scale, owner or STATE may not be as
// on the last frame. It leaves out what has been at rest for half a second.
#define LKS_VIEW_CHANGED 3

// The latest, with corrections smoothed. It is where the local player can touch it.
#define LKS_TIMELINE_PREDICTED 0

// Verified ticks only, a little in the past. It is never wrong, and always late.
#define LKS_TIMELINE_VERIFIED 1

// Predicted if a local player owns it, and verified otherwise.
#define LKS_TIMELINE_PREDICTED_IF_OWNED 2

// The default: whichever makes shots land where they were aimed. A client draws an object from
// verified ticks if its prefab rewinds to those, unless a local player owns or rides it. All else
// is predicted, as is everything in a game without hitboxes.
#define LKS_TIMELINE_AUTOMATIC 3

// That of the tick which is drawn.
#define LKS_DRAWN_CURRENT 0

// The same, with each fixed-point number, axis, angle, vector, rotation and pose outside a
// collection blended as the object's pose is. Angles and rotations turn the short way round.
#define LKS_DRAWN_BLENDED 1

// That of the tick before, for a blend of your own. In the tick of the object's creation or
// teleport, it equals the current one.
#define LKS_DRAWN_PREVIOUS 2

// Lists objects of the view.
LksStatus lks_view_list(const LksSession *session,
                        LksViewList list,
                        LksShown *objects,
                        uint32_t capacity,
                        uint32_t *count,
                        LksError *error);

// Gives one object; `LKS_NOT_FOUND` if it is not drawn on this frame.
LksStatus lks_view_get(const LksSession *session,
                       LksObjectId object,
                       LksShown *shown,
                       LksError *error);

// Copies the STATE of an object's behaviour, at the time at which the object is drawn, into a
// struct of `size` bytes.
LksStatus lks_view_state(const LksSession *session,
                         LksObjectId object,
                         LksBehaviourId behaviour,
                         LksDrawnState which,
                         void *state,
                         uint32_t size,
                         LksError *error);

// Copies an object's character in the tick that is drawn, for its stance, height and ground.
LksStatus lks_view_character(const LksSession *session,
                             LksObjectId object,
                             LksCharacter *character,
                             LksError *error);

// Copies an object's motor in the tick that is drawn, for its velocity.
LksStatus lks_view_motor(const LksSession *session,
                         LksObjectId object,
                         LksMotor *motor,
                         LksError *error);

// Gives the scale of an object's body in the tick that is drawn, or 1 if it has no body.
LksStatus lks_view_scale(const LksSession *session,
                         LksObjectId object,
                         LksVec3 *scale,
                         LksError *error);

// Lists an object's hitboxes as they are drawn, in the world's coordinates. That is where a rewound
// query finds them for input that is made now.
LksStatus lks_view_hitboxes(const LksSession *session,
                            LksObjectId object,
                            LksHitbox *hitboxes,
                            uint32_t capacity,
                            uint32_t *count,
                            LksError *error);

// Gives the time at which the last frame drew the predicted objects; `LKS_NOT_FOUND` until a frame
// has been drawn.
LksStatus lks_view_predicted_time(const LksSession *session, LksTickTime *time, LksError *error);

// The same for the objects that rewind. A rewound query goes back to it for input that is made now.
LksStatus lks_view_rewind_time(const LksSession *session, LksTickTime *time, LksError *error);

// The automatic timeline, with smoothing.
LksStatus lks_view_settings_default(LksViewSettings *settings,
                                    uint32_t size,
                                    LksError *error);

// Sets how objects are shown unless their prefab or they themselves have settings.
LksStatus lks_view_set_settings(LksSession *session,
                                const LksViewSettings *settings,
                                LksError *error);

// Sets how the objects of one prefab are shown.
LksStatus lks_view_set_prefab_settings(LksSession *session,
                                       LksPrefabId prefab,
                                       const LksViewSettings *settings,
                                       LksError *error);

// Sets how one object is shown, for as long as it exists.
LksStatus lks_view_set_object_settings(LksSession *session,
                                       LksObjectId object,
                                       const LksViewSettings *settings,
                                       LksError *error);

// Sets how far the verified timeline runs behind the newest verified tick: 100,000 by default, and
// at most 2,000,000. Too little, and objects pause whenever a packet is late.
LksStatus lks_view_set_verified_delay(LksSession *session, uint32_t delay_us, LksError *error);

// Switches the view off or on. It is on at first, except on a dedicated server.
LksStatus lks_view_set_enabled(LksSession *session, LksBool is_enabled, LksError *error);

/* =================================================================================================
 * Large worlds
 *
 * A client simulates each tick about ten times. It can limit that to what is near its players, and
 * keep within a budget of time. Neither can cause a desync, so machines may differ.
 *
 *     lks_session_set_prediction_radius(session, LKS_FX(30), &error);
 *     lks_session_set_prefab_prediction(session, ball, LKS_PREDICT_ALWAYS, &error);
 *     lks_session_set_frame_budget(session, 8000, &error);
 */

// When a client predicts the objects of a prefab: one of the `LKS_PREDICT_` constants. In every mode
// it predicts those that a local player owns, and those that touch or are joined to a predicted object.
typedef uint32_t LksPredictionMode;

// The default: within the prediction radius, or anywhere if there is none. Targets that rewind to
// the predicted time are predicted anywhere, since shots would miss them otherwise.
#define LKS_PREDICT_NEAR 0

// At any distance: for a ball that all watch, or an object whose place means nothing.
#define LKS_PREDICT_ALWAYS 1

// At no distance: for debris, or a crowd that is dear to simulate.
#define LKS_PREDICT_ON_CONTACT 2

// Has a client predict only what is within this many metres of its players, or everything with 0.
// The rest is culled: simulated only on verified ticks, and drawn from those. Too small, and players
// run into objects that are drawn late.
LksStatus lks_session_set_prediction_radius(LksSession *session,
                                            LksFx radius,
                                            LksError *error);

// Says when a client predicts the objects of one prefab.
LksStatus lks_session_set_prefab_prediction(LksSession *session,
                                            LksPrefabId prefab,
                                            LksPredictionMode mode,
                                            LksError *error);

// Gives whether the predicted ticks have skipped the object, so that it is still as the verified tick
// left it.
LksStatus lks_session_is_culled(const LksSession *session,
                                LksObjectId object,
                                LksBool *is_culled,
                                LksError *error);

// Has a client keep each update within this time, or stops with 0. While its rollbacks would take
// longer, it adds input delay, up to `max_input_delay_us`, and beyond that shrinks its prediction
// radius.
LksStatus lks_session_set_frame_budget(LksSession *session, uint32_t budget_us, LksError *error);

/* =================================================================================================
 * Debug drawing
 *
 * One call gives what the simulation collides with, as coloured lines in order of kind. NULL
 * `settings` are the defaults. A buffer of `max_lines` is never too short.
 *
 *     lks_view_debug_draw(session, &settings, lines, settings.max_lines, &count, NULL);
 *     for (uint32_t i = 0; i < count; i++) draw_line(lines[i].from, lines[i].to, lines[i].colour);
 */

// Any of the `LKS_LINE_` bits.
typedef uint32_t LksLineKinds;

// What to draw, and where.
typedef struct LksDebugDrawSettings {
    // Set by `lks_debug_draw_settings_default`.
    uint32_t size;
    // What to draw; everything by default.
    LksLineKinds kinds;
    // The centre of the region to draw, which is an axis-aligned box.
    LksVec3 centre;
    // How far the region reaches from its centre on each axis; over the whole world by default.
    LksVec3 half_extents;
    // The most lines to give; 100,000 by default. Objects come first, and a level that does not
    // fit in the rest is drawn only around the centre.
    uint32_t max_lines;
    // Must be 0.
    uint32_t reserved;
} LksDebugDrawSettings;

// A line in the world's coordinates.
typedef struct LksDebugLine {
    // Where it starts. For a contact, the point of touch.
    LksVec3 from;
    // Where it ends.
    LksVec3 to;
    // The object that it belongs to, or 0 for the level. From a space, the collider's or the
    // character's id.
    LksObjectId object;
    // The one kind of thing that it shows.
    LksLineKinds kind;
    // A colour for that kind, as 0xRRGGBB.
    uint32_t colour;
    // For later releases.
    uint64_t reserved;
} LksDebugLine;

// The level's colliders that are switched on. Grey.
#define LKS_LINE_LEVEL 1

// Moving colliders that are not bodies. Teal.
#define LKS_LINE_COLLIDERS 2

// Bodies that are awake. Orange.
#define LKS_LINE_AWAKE_BODIES 4

// Bodies that sleep. Blue.
#define LKS_LINE_SLEEPING_BODIES 8

// Characters, without their skin. Green.
#define LKS_LINE_CHARACTERS 16

// Triggers that are switched on. Yellow.
#define LKS_LINE_TRIGGERS 32

// The normal at each point of a body's contacts, and of each character's ground. Red.
#define LKS_LINE_CONTACTS 64

// The anchors, axes and limits of joints. Magenta.
#define LKS_LINE_JOINTS 128

// A cross at each body's centre of mass. White.
#define LKS_LINE_CENTRES_OF_MASS 256

// Hitboxes, where the newest tick has them. Pink.
#define LKS_LINE_HITBOXES 512

// Hitboxes, where a rewound query finds them. Violet. Only a view draws these.
#define LKS_LINE_REWOUND_HITBOXES 1024

// Everything, in the whole world.
LksStatus lks_debug_draw_settings_default(LksDebugDrawSettings *settings,
                                          uint32_t size,
                                          LksError *error);

// Lists the lines of a session's predicted tick, with each object where the view shows it.
LksStatus lks_view_debug_draw(const LksSession *session,
                              const LksDebugDrawSettings *settings,
                              LksDebugLine *lines,
                              uint32_t capacity,
                              uint32_t *count,
                              LksError *error);

// Lists the lines of a state, exactly as at its tick.
LksStatus lks_read_debug_draw(const LksReader *reader,
                              const LksDebugDrawSettings *settings,
                              LksDebugLine *lines,
                              uint32_t capacity,
                              uint32_t *count,
                              LksError *error);

// Lists the lines of a space, which knows nothing of contacts or joints, and takes a body for a
// collider.
LksStatus lks_space_debug_draw(const LksSpace *space,
                               const LksDebugDrawSettings *settings,
                               LksDebugLine *lines,
                               uint32_t capacity,
                               uint32_t *count,
                               LksError *error);

// Lists the lines of one hitbox, such as one that a shot has hit.
LksStatus lks_hitbox_debug_draw(const LksHitbox *hitbox,
                                LksBool is_rewound,
                                LksDebugLine *lines,
                                uint32_t capacity,
                                uint32_t *count,
                                LksError *error);

/* =================================================================================================
 * Recording, playback and the sync test
 *
 * Any session can record its verified ticks. It has no file: append what it gives you to one. A
 * file that a crash cuts short lacks about its last second.
 *
 *     lks_session_update(session, now_us, &error);
 *     while (!lks_session_poll_recording(session, bytes, sizeof bytes, &length, NULL) && length)
 *         fwrite(bytes, 1, length, file);
 *     fflush(file);
 */

// How a session records.
typedef struct LksRecordSettings {
    // Set by `lks_record_settings_default`.
    uint32_t size;
    // Ticks between keyframes; at least 1, and 120 by default. Fewer make a larger
    // file; more make seeking slower, and a desync's field is named further from its cause.
    uint32_t keyframe_interval_ticks;
    // The recording ends itself, whole, rather than grow past this. The default is also the most:
    // 1 GiB.
    uint64_t max_bytes;
    // Ticks between stored poses of the objects that move, with which `lockstride view` shows smooth
    // motion without the game's code. The default of 0 stores none, and 3 suits 60 Hz.
    uint32_t pose_interval_ticks;
    // For later releases.
    uint32_t reserved;
} LksRecordSettings;

// A keyframe every 120 ticks, and the highest size limit.
LksStatus lks_record_settings_default(LksRecordSettings *settings,
                                      uint32_t size,
                                      LksError *error);

// Starts to record, from the present tick or from when the world arrives. `settings` may be NULL.
LksStatus lks_session_start_recording(LksSession *session,
                                      const LksRecordSettings *settings,
                                      LksError *error);

// Takes the next bytes of the recording, as many as fit. Call it until `length` is 0.
LksStatus lks_session_poll_recording(LksSession *session,
                                     uint8_t *bytes,
                                     uint32_t capacity,
                                     uint32_t *length,
                                     LksError *error);

// Ends the recording, if there is one. Poll once more for its last bytes. It also ends by itself:
// with the match, at its size limit, or when playback goes back.
LksStatus lks_session_stop_recording(LksSession *session, LksError *error);

// Gives whether a recording has started and not ended.
LksStatus lks_session_is_recording(const LksSession *session,
                                   LksBool *is_recording,
                                   LksError *error);

// In playback, goes to `tick` at once, or to the last before it that the replay holds, or else to
// its first. The ticks on the way raise no events, and the next update reports a reset. If
// damage has cost that tick, it goes to the next keyframe, with an `LKS_NOTICE_REPLAY_GAP`.
LksStatus lks_session_seek(LksSession *session, uint64_t tick, LksError *error);

// In playback, sets the speed: 100 is as recorded, 0 pauses, and 100,000 is the most.
LksStatus lks_session_set_playback_speed(LksSession *session, uint32_t percent, LksError *error);

// Switches the sync test on, in any mode, or off with 0. Each tick that becomes final is then run
// again in a fresh world, and again after a rewind by `rewind_ticks`, of at most 120. The first one
// whose state or events change makes `lks_session_update` return `LKS_SYNC_TEST_FAILED`, and the
// test switches itself off. It is for development: a tick costs `rewind_ticks` + 2 ticks.
LksStatus lks_session_set_sync_test(LksSession *session, uint32_t rewind_ticks, LksError *error);

/* =================================================================================================
 * Clips and the kill-cam
 *
 * A session can keep its last seconds in memory. A clip of them is a replay, which a second session
 * plays at once while the match goes on. Neither copies the level.
 *
 *     lks_session_set_replay_buffer(session, 5000000, 32 << 20, &error);
 *     // On hearing of a death:
 *     lks_session_clip(session, death_tick > 180 ? death_tick - 180 : 0, death_tick, &clip, &error);
 *     def.mode = LKS_MODE_PLAYBACK, def.replay = clip;
 *     lks_session_new(&def, &kill_cam, &error);
 *     lks_session_follow(kill_cam, killer, &error);
 */

// Keeps the last `duration_us` of the match in memory, or stops with 0. It keeps less where that
// would take over `max_bytes`, but always the last half second. It costs a hash on each tick.
LksStatus lks_session_set_replay_buffer(LksSession *session,
                                        uint64_t duration_us,
                                        uint64_t max_bytes,
                                        LksError *error);

// Cuts the ticks from `from_tick` to `to_tick` out of the replay buffer, as far as it has them. On a
// client it reaches to the predicted tick, so it holds every event that the game has heard of. Free
// it with `lks_replay_free`.
LksStatus lks_session_clip(const LksSession *session,
                           uint64_t from_tick,
                           uint64_t to_tick,
                           LksReplay **clip,
                           LksError *error);

// In playback, shows the match as `player` saw it, or stops with 0. The view calls their objects
// owned, and draws the others as far in the past as their own view did.
LksStatus lks_session_follow(LksSession *session, LksPlayerId player, LksError *error);

// Gives the followed player's value of one INPUT type, as they made it while they saw what the last
// update drew. Aim the camera by it. `size` is the struct's.
LksStatus lks_session_followed_input(const LksSession *session,
                                     LksInputId kind,
                                     void *input,
                                     uint32_t size,
                                     LksError *error);

/* =================================================================================================
 * The link simulator
 *
 * A link is one direction of a bad network, to test your game with. The same seed and traffic give
 * the same faults. It works on a virtual clock, or on a real one in front of a socket.
 */

// Queues, delays, loses, repeats, reorders and damages datagrams.
typedef struct LksLink LksLink;

// What a link does to datagrams. Chances run from 0 to 1.
typedef struct LksLinkSettings {
    // Set by `lks_link_settings_default`.
    uint32_t size;
    // Must be 0.
    uint32_t reserved;
    // The mean time that a datagram takes, one way.
    uint64_t delay_us;
    // Each takes up to this much more or less, and so may overtake another.
    uint64_t jitter_us;
    // The chance that a datagram is lost.
    LksFx loss;
    // The chance that it arrives twice.
    LksFx repeat;
    // The chance that it is held back for up to `reorder_us` more.
    LksFx reorder;
    // See `reorder`.
    uint64_t reorder_us;
    // The chance that it arrives with a bit flipped, cut short or lengthened.
    LksFx damage;
    // The bandwidth, or 0 for no limit. Each datagram counts 28 bytes more, for UDP and IP.
    uint64_t bits_per_second;
    // How many bytes can wait for that bandwidth, or 0 for no limit. A datagram that does not fit
    // is dropped. A home router holds tens of thousands.
    uint64_t queue_bytes;
} LksLinkSettings;

// A perfect link.
LksStatus lks_link_settings_default(LksLinkSettings *settings,
                                    uint32_t size,
                                    LksError *error);

// An empty link.
LksStatus lks_link_new(const LksLinkSettings *settings,
                       uint64_t seed,
                       LksLink **link,
                       LksError *error);

// Changes what happens to the datagrams sent from now on.
LksStatus lks_link_set_settings(LksLink *link,
                                const LksLinkSettings *settings,
                                LksError *error);

// Puts a datagram on the link. Its `peer` comes out unchanged.
LksStatus lks_link_send(LksLink *link,
                        uint64_t now_us,
                        LksPeer peer,
                        const uint8_t *bytes,
                        uint32_t length,
                        LksError *error);

// Gives the next datagram that has arrived by `now_us`, or a `length` of 0 when there are no more.
// One that does not fit stays until it does.
LksStatus lks_link_receive(LksLink *link,
                           uint64_t now_us,
                           LksPeer *peer,
                           uint8_t *bytes,
                           uint32_t capacity,
                           uint32_t *length,
                           LksError *error);

// Gives how long a datagram sent at `now_us` would wait for the bandwidth.
LksStatus lks_link_queue_delay(const LksLink *link,
                               uint64_t now_us,
                               uint64_t *delay_us,
                               LksError *error);

// Frees a link.
void lks_link_free(LksLink *link);

/* =================================================================================================
 * Virtual matches
 *
 * A virtual match runs an authority and its clients in one thread, over simulated links and on a
 * virtual clock. It runs as fast as the processor allows, and the same seed gives the same match.
 * Each machine has a clock and a frame rate of its own. For host migration, give each session an
 * empty address with `lks_session_set_local_address`.
 *
 *     lks_virtual_match_new(42, NULL, NULL, &match, &error);
 *     lks_virtual_match_add(match, server, NULL, NULL, &error);
 *     lks_virtual_match_add(match, client, &bad_link, NULL, &error);
 *     lks_virtual_match_run_for(match, 10000000, &error);
 *     lks_virtual_match_finish(match, &all_agree, &error);
 */

// An authority and its clients, joined by simulated links.
typedef struct LksVirtualMatch LksVirtualMatch;

// Runs one machine's frame in place of the library. It must call `lks_session_update` with
// `now_us`, which is that machine's clock, and may then look at the session's events and view.
typedef LksStatus (*LksFrameFn)(void *user, uint32_t machine, uint64_t now_us);

// What can be changed about one machine of a virtual match, besides its links.
typedef struct LksMatchMachine {
    // The peer that the authority knows it by; its index at first. Change it to move a client to
    // another network.
    LksPeer address;
    // The time between its frames; a tick's length at first.
    uint64_t frame_us;
    // When its next frame runs. Put that off to freeze the machine; datagrams wait for it. With
    // `UINT64_MAX` the machine is dead.
    uint64_t next_frame_us;
    // How many microseconds its clock gains in a second.
    int32_t clock_skew_ppm;
    // Datagrams pass only between machines that have the same number here; 0 at first.
    uint32_t partition;
    // Must be 0.
    uint32_t reserved[4];
} LksMatchMachine;

// A match with no machines. `frame` may be NULL, and `user` is passed to it.
LksStatus lks_virtual_match_new(uint64_t seed,
                                LksFrameFn frame,
                                void *user,
                                LksVirtualMatch **made,
                                LksError *error);

// Adds a machine, and gives its index. The first is a host or a server. The rest are clients and
// spectators whose `authority` is 0, or a later host's address, and `link` is each direction of their
// connection. The session stays yours, and freeing it is a crash of its machine. `link` and
// `machine` may be NULL.
LksStatus lks_virtual_match_add(LksVirtualMatch *virtual_match,
                                LksSession *session,
                                const LksLinkSettings *link,
                                uint32_t *machine,
                                LksError *error);

// Changes a client's links, to the authority and from it. NULL leaves that one as it is. For the
// authority, `uplink` is what all its datagrams cross first, as on a player's home connection, and
// `downlink` must be NULL.
LksStatus lks_virtual_match_set_links(LksVirtualMatch *virtual_match,
                                      uint32_t machine,
                                      const LksLinkSettings *uplink,
                                      const LksLinkSettings *downlink,
                                      LksError *error);

// Gives a machine's address and timing.
LksStatus lks_virtual_match_machine(const LksVirtualMatch *virtual_match,
                                    uint32_t machine,
                                    LksMatchMachine *state,
                                    LksError *error);

// Changes them. Start from what `lks_virtual_match_machine` gives.
LksStatus lks_virtual_match_set_machine(LksVirtualMatch *virtual_match,
                                        uint32_t machine,
                                        const LksMatchMachine *state,
                                        LksError *error);

// Gives which machine is the authority: 0, or after a host migration the living host of the highest
// epoch.
LksStatus lks_virtual_match_authority(const LksVirtualMatch *virtual_match,
                                      uint32_t *machine,
                                      LksError *error);

// Gives the virtual time since the match was made.
LksStatus lks_virtual_match_now(const LksVirtualMatch *virtual_match,
                                uint64_t *now_us,
                                LksError *error);

// Runs every frame in the next `duration_us`. A frame that fails ends the call there, and the match
// can go on afterwards.
LksStatus lks_virtual_match_run_for(LksVirtualMatch *virtual_match,
                                    uint64_t duration_us,
                                    LksError *error);

// Ends the match, and runs until the authority has stopped waiting for its clients. Gives whether
// every client that was still in the match verified the final tick, with the authority's hash.
LksStatus lks_virtual_match_finish(LksVirtualMatch *virtual_match,
                                   LksBool *all_agree,
                                   LksError *error);

// Frees a match, and none of its sessions. While it runs, this gives `LKS_BUSY` and frees nothing.
LksStatus lks_virtual_match_free(LksVirtualMatch *virtual_match, LksError *error);

/* =================================================================================================
 * Fuzzing your game
 *
 *     int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
 *         if (lks_game_fuzz(game, data, size, 300, 4, &error) == LKS_OK) return 0;
 *         fprintf(stderr, "%s\n", error.message);
 *         abort();
 *     }
 */

// Reads any bytes as joins, leaves, commands and inputs, for up to `max_ticks` and from 1 to 64
// players. Plays them straight, with rollbacks, through snapshots' bytes and from a recording.
// Returns `LKS_SYNC_TEST_FAILED` if the runs part, and `LKS_CALLBACK_FAILED` if a tick fails in
// the straight one. The message names the tick, and the field or the callback.
LksStatus lks_game_fuzz(const LksGame *game,
                        const uint8_t *bytes,
                        uint64_t length,
                        uint32_t max_ticks,
                        uint32_t max_players,
                        LksError *error);

#ifdef __cplusplus
}
#endif

#endif
