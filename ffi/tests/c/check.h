// What the test programs share. Each exits with 1 at its first failed check.

#ifndef CHECK_H
#define CHECK_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lockstride.h"

// Pass `&error` to the call inside OK or FAILS.
static LksError error;

static inline void check_that(int holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nlast error: %s: %s\n", file, line, what,
                lks_status_name(error.status), error.message);
        exit(1);
    }
}

#define CHECK(condition) check_that((condition) != 0, #condition, __FILE__, __LINE__)
#define OK(call) check_that((call) == LKS_OK, #call, __FILE__, __LINE__)

// The call returns `wanted`, with a message that contains `words`.
#define FAILS(wanted, words, call)                                                                 \
    (memset(&error, 0, sizeof error),                                                              \
     check_that((call) == (wanted) && error.status == (wanted) && strstr(error.message, (words)),  \
                #call " should give " #wanted " and say " #words, __FILE__, __LINE__))

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

static inline LksVec3 V(double x, double y, double z) {
    return lks_vec3_make(lks_fx_from_double(x), lks_fx_from_double(y), lks_fx_from_double(z));
}

static inline int within(LksFx value, double wanted, double tolerance) {
    double difference = lks_fx_to_double(value) - wanted;
    if (difference <= tolerance && -difference <= tolerance) return 1;
    fprintf(stderr, "%.6f is not %.6f\n", lks_fx_to_double(value), wanted);
    return 0;
}

static inline int same(LksVec3 a, LksVec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

// Declares a struct that starts with its size, and fills it with its defaults.
#define DEFAULTS(Type, name, fill)                                                                 \
    Type name;                                                                                     \
    OK(fill(&name, sizeof name, &error))

static inline LksShape *new_box(LksVec3 size) {
    LksShape *shape;
    OK(lks_shape_new_box(size, &shape, &error));
    return shape;
}

// Adds a shape to a level, and frees it.
static inline void add(LksLevelBuilder *builder, LksShape *shape, LksVec3 at, uint64_t tag) {
    LksSurface surface = {.tag = tag};
    OK(lks_level_builder_add(builder, shape, lks_pose_at(at), &surface, NULL, &error));
    lks_shape_free(shape);
}

// A builder that holds a floor 60 m wide, whose top is at y = 0.
static inline LksLevelBuilder *new_floor(void) {
    LksLevelBuilder *builder;
    OK(lks_level_builder_new(&builder, &error));
    add(builder, new_box(V(60, 1, 60)), V(0, -0.5, 0), 0);
    return builder;
}

// Builds the level, and frees the builder.
static inline LksLevel *finish(LksLevelBuilder *builder) {
    LksLevel *level;
    OK(lks_level_builder_build(builder, &level, &error));
    lks_level_builder_free(builder);
    return level;
}

static inline LksCollider *new_box_collider(LksVec3 size, uint32_t is_trigger) {
    LksShape *shape = new_box(size);
    LksCollider *collider;
    OK(lks_collider_new(shape, NULL, is_trigger, &collider, &error));
    lks_shape_free(shape);
    return collider;
}

static inline uint64_t hash_of(const LksReader *reader) {
    uint64_t hash;
    OK(lks_read_hash(reader, &hash, &error));
    return hash;
}

static inline uint64_t tick_of(const LksReader *reader) {
    LksWorldInfo info;
    OK(lks_read_world(reader, &info, &error));
    return info.tick;
}

#endif
