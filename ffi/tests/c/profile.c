// The walker's game is measured by a clock that moves 1 ns a reading, and by markers.

#include "walker.h"

enum { FRAME_US = 16667, MOST = 64 };

static LksSession *session;
static uint32_t stack[8], depth, walks;
static int is_broken;

static LksStatus read_clock(void *user, uint64_t *now_ns) {
    *now_ns = ++*(uint64_t *)user;
    return is_broken ? lks_callback_fail("no crystal") : LKS_OK;
}

static LksStatus begin(void *user, uint32_t counter, const char *name) {
    CHECK(user == stack && depth < COUNT(stack));
    FAILS(LKS_BUSY, "in use", lks_session_set_markers(session, NULL, NULL, NULL, &error));
    stack[depth++] = counter;
    walks += strcmp(name, "Walker") == 0;
    return LKS_OK;
}

static LksStatus end(void *user, uint32_t counter, const char *name) {
    CHECK(user == stack && name[0] && stack[--depth] == counter);
    return is_broken ? 42 : LKS_OK;
}

static LksCounter find(const char *name) {
    LksCounter counters[MOST];
    uint32_t count, index = 0;
    OK(lks_session_counters(session, counters, MOST, &count, &error));
    while (index < count && strcmp(counters[index].name, name) != 0) index++;
    CHECK(index < count);
    return counters[index];
}

int main(void) {
    LksGame *game = new_game();
    LksSession *plain;
    uint64_t readings = 0, frame = 0;
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    OK(lks_session_new(&def, &session, &error));
    OK(lks_session_new(&def, &plain, &error));
    OK(lks_session_set_clock(session, read_clock, &readings, &error));
    while (frame < 10) OK(lks_session_update(session, frame++ * FRAME_US, &error));
    CHECK(readings == 0 && find("Tick").calls == 0);

    OK(lks_session_set_profiling(session, 1, &error));
    OK(lks_session_set_markers(session, begin, end, stack, &error));
    while (frame < 30) OK(lks_session_update(session, frame++ * FRAME_US, &error));
    LksCounter walker = find("Walker"), phase = find("Simulate");
    CHECK(walker.behaviour == WALKER && walker.calls == walks && walker.total_ns == walks);
    CHECK(phase.calls == 20 && phase.depth == 2 && phase.total_ns == phase.self_ns + 20);
    CHECK(depth == 0 && find("Update").total_ns == readings - 20);

    is_broken = 1;
    FAILS(LKS_CALLBACK_FAILED, "`clock` failed: no crystal",
          lks_session_update(session, frame++ * FRAME_US, &error));
    OK(lks_session_set_clock(session, NULL, NULL, &error));
    FAILS(LKS_CALLBACK_FAILED, "`end` returned 42",
          lks_session_update(session, frame++ * FRAME_US, &error));
    OK(lks_session_set_markers(session, NULL, NULL, NULL, &error));
    OK(lks_session_set_profiling(session, 1, &error));
    while (frame < 60) OK(lks_session_update(session, frame++ * FRAME_US, &error));
    CHECK(find("Tick").calls == 28 && find("Update").total_ns > 0);

    for (frame = 0; frame < 60; frame++) OK(lks_session_update(plain, frame * FRAME_US, &error));
    CHECK(hash_of(lks_session_verified(plain)) == hash_of(lks_session_verified(session)));
    OK(lks_session_free(plain, &error));
    OK(lks_session_free(session, &error));
    lks_game_free(game);
    return 0;
}
