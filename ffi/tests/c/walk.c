// Plays the walker's game offline, then again in a world that rolls back on every tick. Prints the
// game's fingerprint and the final hash, for its Rust twin to compare.

#include "walker.h"

enum { TICKS = 240, DEPTH = 7, SEED = 5 };

static Controls script(uint64_t tick) {
    Controls controls = {{tick >= 10 ? LKS_AXIS_MAX : 0, tick >= 200 ? -9000 : 0}, tick == 110};
    return controls;
}

// A camera behind the wall looks back along the course.
static void check_wall(const LksSpace *space) {
    LksHit hit;
    OK(lks_space_cast_ray(space, V(20, 2, 0), V(-1, 0, 0), LKS_FX(30), NULL, &hit, &error));
    CHECK(within(hit.distance, 8, 1e-3));
}

static LksStatus update_input(void *user, const LksInputContext *context, void *input) {
    CHECK(context->kind == CONTROLS && context->size == sizeof(Controls) && context->player == 1);
    check_wall(context->space);
    ++*(int *)user;
    *(Controls *)input = script(tick_of(context->reader) + 1);
    return LKS_OK;
}

static void check_outcome(const LksReader *reader) {
    LksObjectId player;
    LksCharacterInfo character;
    Tally tally;
    OK(lks_read_single(reader, WALKER, &player, &error));
    OK(lks_read_character_info(reader, player, &character, &error));
    OK(lks_read_state(reader, player, WALKER, &tally, sizeof tally, &error));
    // It walked up the step, jumped once onto the ledge, and stands against the wall.
    CHECK(within(character.position.x, 9.48, 0.01) && within(character.position.y, 1.02, 0.01));
    CHECK(character.is_grounded && (character.flags & LKS_COLLISION_SIDES));
    CHECK(tally.jumps == 1 && within(tally.highest, 0.27 + 1.2, 0.05));
}

static uint64_t play_offline(const LksGame *game) {
    int samples = 0, frames = 0, jumps = 0;
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    def.seed = SEED;
    def.user = &samples;
    def.update_input = update_input;
    LksSession *session;
    OK(lks_session_new(&def, &session, &error));

    const LksReader *reader = lks_session_predicted(session);
    for (uint64_t now_us = 0; tick_of(reader) < TICKS; now_us += 16667, frames++) {
        LksDelivery news[4];
        uint32_t count;
        OK(lks_session_update(session, now_us, &error));
        OK(lks_session_events(session, news, COUNT(news), &count, &error));
        for (uint32_t i = 0; i < count; i++, jumps++) {
            const Jumped *jumped = news[i].event.payload;
            CHECK(news[i].status == LKS_EVENT_CONFIRMED && news[i].is_first);
            CHECK(news[i].event.tick == 110 && within(jumped->from.x, 5.5, 0.1));
        }
    }
    CHECK(samples == frames && jumps == 1);
    check_wall(lks_session_space(session));
    check_outcome(reader);
    uint64_t hash = hash_of(reader);
    OK(lks_session_free(session, &error));
    return hash;
}

static void step(LksWorld *world, LksTickInput *input) {
    uint64_t tick = tick_of(lks_world_reader(world)) + 1;
    Controls controls = script(tick);
    OK(lks_tick_input_clear(input, &error));
    if (tick == 1) OK(lks_tick_input_join(input, 1, 0, NULL, 0, &error));
    OK(lks_tick_input_set(input, 1, CONTROLS, &controls, sizeof controls, &error));
    OK(lks_world_step(world, input, &error));
}

static uint64_t play_with_rollback(const LksGame *game) {
    LksWorld *world;
    LksTickInput *input;
    LksSnapshot *ring[DEPTH];
    OK(lks_world_new(game, SEED, &world, &error));
    OK(lks_tick_input_new(game, &input, &error));
    const LksReader *reader = lks_world_reader(world);
    for (int i = 0; i < DEPTH; i++) OK(lks_snapshot_new(reader, &ring[i], &error));

    for (uint64_t tick = 1; tick <= TICKS; tick++) {
        step(world, input);
        uint64_t straight = hash_of(reader);
        OK(lks_world_restore(world, ring[tick % DEPTH], &error));
        CHECK(tick_of(reader) == (tick > DEPTH ? tick - DEPTH : 0));
        while (tick_of(reader) < tick) step(world, input);
        CHECK(hash_of(reader) == straight);
        OK(lks_snapshot_save(ring[tick % DEPTH], reader, &error));
    }
    check_wall(lks_world_space(world));
    check_outcome(reader);
    uint64_t hash = hash_of(reader);
    for (int i = 0; i < DEPTH; i++) lks_snapshot_free(ring[i]);
    OK(lks_tick_input_free(input, &error));
    OK(lks_world_free(world, &error));
    return hash;
}

int main(void) {
    LksGame *game = new_game();
    uint64_t fingerprint, hash = play_offline(game);
    CHECK(play_with_rollback(game) == hash);
    OK(lks_game_fingerprint(game, &fingerprint, &error));
    printf("%016" PRIx64 " %016" PRIx64 "\n", fingerprint, hash);
    lks_game_free(game);
    return 0;
}
