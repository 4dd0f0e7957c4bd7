/* Lockstride: deterministic 3D character movement, prediction and rollback.
 *
 * This header is the C reference. It is C99 and also compiles as C++. Link with lockstride_ffi.
 * Its chapters are:
 *
 *   Calling rules
 *   Statuses and errors
 *   Numbers
 *   Vectors
 *   Rotations
 *   Poses
 *   Random numbers
 *
 * It is generated from ffi/src by `cargo xtask generate`; do not edit it.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 */

#ifndef LOCKSTRIDE_H
#define LOCKSTRIDE_H

#include <stdint.h>

// The `LksFx` nearest a literal number, as in `LKS_FX(0.3)`. For a variable, use
// `lks_fx_from_int` or `lks_fx_from_double`.
#define LKS_FX(literal) ((int64_t)((literal) * 4294967296.0 + ((literal) < 0 ? -0.5 : 0.5)))

// Pi, as an `LksFx`.
#define LKS_PI LKS_FX(3.14159265358979323846)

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
 * sets the count that is needed, so a capacity of 0 asks for the size.
 *
 * Handles. Each is made by a `_new` function or the like, and ended by its `_free`, which accepts
 * NULL. Handles keep what they need of each other, so they can be freed in any order. One that is
 * only ever passed as `const` after it is made never changes, and threads may share it. Any other
 * serves one call at a time, on any thread; a second call, from another thread or from a callback,
 * gets `LKS_BUSY`. The library has no global state and starts no threads.
 *
 * Structs. Integers have fixed widths and all padding is spelled out, so a struct has the same
 * layout on every target. A truth value is 0 or 1; any other number passed in counts as 1.
 * A program built with this header runs with any later library of the same `LKS_ABI_VERSION`:
 *
 * - A struct that starts with `size` may gain fields. Fill it with its `_default` function, as in
 *   `lks_motor_settings_default(&settings, sizeof settings)`, and then change what you want.
 *   Fields that your header lacks keep their defaults.
 * - Every other struct keeps its size for good. Its `reserved` fields must be 0 when you pass it
 *   in, so start from `{0}`.
 *
 * Callbacks. They use the C calling convention, run on the calling thread, and return a status.
 * No exception or `longjmp` may leave one.
 *
 * Faults. A fault inside the library is caught and returned as `LKS_PANIC`. From then on the
 * handle in use answers `LKS_POISONED`, and can only be freed.
 */

// Changes only if programs built with an older header would stop working.
#define LKS_ABI_VERSION 1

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

// A status's name, such as "LKS_BUSY", or "unknown". The string lasts for good.
const char *lks_status_name(LksStatus status);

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
struct LksVec3 lks_vec3_make(LksFx x, LksFx y, LksFx z);

// The sum.
struct LksVec3 lks_vec3_add(struct LksVec3 a, struct LksVec3 b);

// `a - b`.
struct LksVec3 lks_vec3_sub(struct LksVec3 a, struct LksVec3 b);

// The opposite vector.
struct LksVec3 lks_vec3_neg(struct LksVec3 vector);

// Each component times `factor`.
struct LksVec3 lks_vec3_mul(struct LksVec3 vector, LksFx factor);

// Each component over `divisor`.
struct LksVec3 lks_vec3_div(struct LksVec3 vector, LksFx divisor);

// The product on each axis.
struct LksVec3 lks_vec3_scale(struct LksVec3 vector, struct LksVec3 factors);

// The magnitude of each component.
struct LksVec3 lks_vec3_abs(struct LksVec3 vector);

// The lesser value on each axis.
struct LksVec3 lks_vec3_min(struct LksVec3 a, struct LksVec3 b);

// The greater value on each axis.
struct LksVec3 lks_vec3_max(struct LksVec3 a, struct LksVec3 b);

// The dot product.
LksFx lks_vec3_dot(struct LksVec3 a, struct LksVec3 b);

// The cross product: right crossed with up is forward.
struct LksVec3 lks_vec3_cross(struct LksVec3 a, struct LksVec3 b);

// The length.
LksFx lks_vec3_length(struct LksVec3 vector);

// The square of the length. It is 0 below 11 micrometres and saturates above 46 km.
LksFx lks_vec3_length_squared(struct LksVec3 vector);

// The distance between two points.
LksFx lks_vec3_distance(struct LksVec3 a, struct LksVec3 b);

// The same direction with a length of 1. Zero stays zero.
struct LksVec3 lks_vec3_normalize(struct LksVec3 vector);

// The same direction with another length. Zero stays zero.
struct LksVec3 lks_vec3_with_length(struct LksVec3 vector, LksFx length);

// Shortens the vector if it is longer than `max_length`.
struct LksVec3 lks_vec3_clamp_magnitude(struct LksVec3 vector, LksFx max_length);

// The part that lies along `direction`, which may have any length.
struct LksVec3 lks_vec3_project(struct LksVec3 vector, struct LksVec3 direction);

// The part that lies in the plane with this normal, which may have any length.
struct LksVec3 lks_vec3_project_on_plane(struct LksVec3 vector, struct LksVec3 normal);

// The vector after a bounce off the plane with this normal, which may have any length.
struct LksVec3 lks_vec3_reflect(struct LksVec3 vector, struct LksVec3 normal);

// The angle between two directions, from 0 to pi; 0 if either is zero.
LksFx lks_vec3_angle_to(struct LksVec3 from, struct LksVec3 to);

// The angle between two directions, from 0 to 180; 0 if either is zero.
LksFx lks_vec3_angle_to_degrees(struct LksVec3 from, struct LksVec3 to);

// The point a fraction `t` of the way, with `t` held within 0 to 1.
struct LksVec3 lks_vec3_lerp(struct LksVec3 from, struct LksVec3 to, LksFx t);

// Like `lks_vec3_lerp`, but a `t` outside 0 to 1 extrapolates.
struct LksVec3 lks_vec3_lerp_unclamped(struct LksVec3 from, struct LksVec3 to, LksFx t);

// Moves by `max_distance` in a straight line, or exactly to `to` if that is nearer.
struct LksVec3 lks_vec3_move_towards(struct LksVec3 from, struct LksVec3 to, LksFx max_distance);

// Turns by at most `max_radians` toward the direction of `to`, keeping its length.
struct LksVec3 lks_vec3_rotate_towards(struct LksVec3 from, struct LksVec3 to, LksFx max_radians);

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
struct LksQuat lks_quat_identity(void);

// A turn about an axis of any length. A zero axis gives no rotation.
struct LksQuat lks_quat_from_axis_angle(LksVec3 axis, LksFx radians);

// The same in degrees.
struct LksQuat lks_quat_from_axis_angle_degrees(LksVec3 axis, LksFx degrees);

// A turn about the y axis.
struct LksQuat lks_quat_from_yaw(LksFx radians);

// The same in degrees.
struct LksQuat lks_quat_from_yaw_degrees(LksFx degrees);

// Turns about z, then x, then y.
struct LksQuat lks_quat_from_euler(LksVec3 radians);

// The same in degrees, like Unity's `Quaternion.Euler`.
struct LksQuat lks_quat_from_euler_degrees(LksVec3 degrees);

// The shortest turn from one direction to another, each of any length.
struct LksQuat lks_quat_from_to_rotation(LksVec3 from, LksVec3 to);

// The rotation that points +z along `forward`, with +y as near to `up` as that allows.
struct LksQuat lks_quat_look_rotation(LksVec3 forward, LksVec3 up);

// Turns by `b` and then by `a`.
struct LksQuat lks_quat_mul(struct LksQuat a, struct LksQuat b);

// Turns a vector.
LksVec3 lks_quat_rotate(struct LksQuat rotation, LksVec3 vector);

// The opposite turn.
struct LksQuat lks_quat_inverse(struct LksQuat rotation);

// The same rotation with a length of 1. Zero becomes no rotation.
struct LksQuat lks_quat_normalize(struct LksQuat rotation);

// The cosine of half the angle between two rotations, or its negative.
LksFx lks_quat_dot(struct LksQuat a, struct LksQuat b);

// The heading, from -pi to pi: 0 faces +z and a quarter turn faces +x.
LksFx lks_quat_yaw(struct LksQuat rotation);

// The heading, from -180 to 180.
LksFx lks_quat_yaw_degrees(struct LksQuat rotation);

// The angles that `lks_quat_from_euler_degrees` turns into this rotation.
LksVec3 lks_quat_to_euler_degrees(struct LksQuat rotation);

// The angle of the shortest turn between two rotations, from 0 to pi.
LksFx lks_quat_angle_to(struct LksQuat from, struct LksQuat to);

// The same, from 0 to 180.
LksFx lks_quat_angle_to_degrees(struct LksQuat from, struct LksQuat to);

// A cheap blend the short way round, with `t` held within 0 to 1.
struct LksQuat lks_quat_lerp(struct LksQuat from, struct LksQuat to, LksFx t);

// The rotation a fraction `t` of the short way, with `t` held within 0 to 1.
struct LksQuat lks_quat_slerp(struct LksQuat from, struct LksQuat to, LksFx t);

// Turns by `max_radians`, or exactly to `to` if that is nearer.
struct LksQuat lks_quat_rotate_towards(struct LksQuat from, struct LksQuat to, LksFx max_radians);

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
struct LksPose lks_pose_identity(void);

// A pose with no rotation.
struct LksPose lks_pose_at(LksVec3 position);

// The child's pose in the world.
struct LksPose lks_pose_mul(struct LksPose parent, struct LksPose child);

// The pose that undoes this one.
struct LksPose lks_pose_inverse(struct LksPose pose);

// Takes a local point into the world.
LksVec3 lks_pose_transform_point(struct LksPose pose, LksVec3 local);

// Takes a point of the world into the local frame.
LksVec3 lks_pose_inverse_transform_point(struct LksPose pose, LksVec3 world);

// The pose a fraction `t` of the way, with `t` held within 0 to 1.
struct LksPose lks_pose_lerp(struct LksPose from, struct LksPose to, LksFx t);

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
struct LksRng lks_rng_from_stream(uint64_t seed, uint64_t stream);

// 64 random bits.
uint64_t lks_rng_next_u64(struct LksRng *rng);

// 32 random bits.
uint32_t lks_rng_next_u32(struct LksRng *rng);

// A number from 0 up to but not including 1.
LksFx lks_rng_next_fx(struct LksRng *rng);

// A whole number from 0 up to but not including `bound`; 0 if `bound` is 0.
uint64_t lks_rng_below(struct LksRng *rng, uint64_t bound);

// A whole number from `min` up to but not including `max`; `min` if there is none.
int32_t lks_rng_range(struct LksRng *rng, int32_t min, int32_t max);

// A number from `min` up to but not including `max`; `min` if there is none.
LksFx lks_rng_range_fx(struct LksRng *rng, LksFx min, LksFx max);

// 1 with this probability, and otherwise 0.
uint32_t lks_rng_chance(struct LksRng *rng, LksFx probability);

// A direction of length 1, all equally likely.
LksVec3 lks_rng_direction(struct LksRng *rng);

#ifdef __cplusplus
}
#endif

#endif
