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

#define V(x, y, z) lks_vec3_make(LKS_FX(x), LKS_FX(y), LKS_FX(z))
#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

static inline int within(LksFx value, double wanted, double tolerance) {
    double difference = lks_fx_to_double(value) - wanted;
    if (difference <= tolerance && -difference <= tolerance) return 1;
    fprintf(stderr, "%.6f is not %.6f\n", lks_fx_to_double(value), wanted);
    return 0;
}

static inline int same(LksVec3 a, LksVec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

#endif
