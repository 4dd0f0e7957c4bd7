// Nothing that a callback is given or writes lasts, unless it is a listed member of STATE.

#include "check.h"

// `unlisted` lies where padding would.
typedef struct Count {
    uint8_t is_on;
    uint8_t unlisted;
    int32_t ticks;
} Count;

static LksSim *kept_sim;
static LksInputContext kept_context;
static const LksReader *kept_verified;
static int simulated, sampled, verified;
// Updated from inside a callback of the first session.
static LksSession *inner;
static const LksReader *outer_reader;
static uint64_t outer_hash;

static void refuse_kept(void) {
    uint64_t hash;
    LksHit hit;
    LksSnapshot *snapshot;
    if (kept_sim) {
        FAILS(LKS_WRONG_PHASE, "only for that callback", lks_sim_load_level(kept_sim, 0, &error));
        CHECK(lks_sim_id(kept_sim) == 0 && lks_sim_random(kept_sim) == NULL);
    }
    if (kept_context.reader) {
        FAILS(LKS_WRONG_PHASE, "callback", lks_read_hash(kept_context.reader, &hash, &error));
        FAILS(LKS_WRONG_PHASE, "callback",
              lks_space_closest_point(kept_context.space, V(0, 0, 0), 0, NULL, &hit, &error));
        lks_space_free((LksSpace *)kept_context.space);
    }
    if (kept_verified)
        FAILS(LKS_WRONG_PHASE, "callback", lks_snapshot_new(kept_verified, &snapshot, &error));
}

static LksStatus simulate(void *user, LksSim *sim, const void *config, const void *input,
                          void *state) {
    (void)user, (void)config, (void)input;
    refuse_kept();
    LksObjectId all[2];
    uint32_t count;
    OK(lks_read_objects(lks_sim_reader(sim), 1, all, 2, &count, &error));
    void *other;
    OK(lks_sim_state(sim, all[all[0] == lks_sim_id(sim)], 1, sizeof(Count), &other, &error));
    CHECK(other != state);
    CHECK(((Count *)state)->unlisted++ == 0 && ((Count *)other)->unlisted++ == 0);
    ((Count *)state)->ticks++;
    kept_sim = sim;
    simulated++;
    return LKS_OK;
}

static LksStatus on_start(void *user, LksSim *sim) {
    (void)user;
    for (int i = 0; i < 2; i++) {
        LksObjectId id;
        void *state;
        OK(lks_sim_create(sim, lks_prefab_named("Clock"), lks_pose_identity(), &id, &error));
        OK(lks_sim_state(sim, id, 1, sizeof(Count), &state, &error));
        ((Count *)state)->unlisted = 9;
    }
    return LKS_OK;
}

static LksStatus update_input(void *user, const LksInputContext *context, void *input) {
    (void)user, (void)input;
    LksHit hit;
    refuse_kept();
    OK(lks_space_closest_point(context->space, V(0, 0, 0), 0, NULL, &hit, &error));
    outer_reader = context->reader;
    outer_hash = hash_of(outer_reader);
    OK(lks_session_update(inner, 0, &error));
    kept_context = *context;
    return LKS_OK;
}

static LksStatus update_inner_input(void *user, const LksInputContext *context, void *input) {
    (void)user, (void)input;
    CHECK(hash_of(outer_reader) == outer_hash && hash_of(context->reader) != outer_hash);
    sampled++;
    return LKS_OK;
}

static LksStatus on_verified_tick(void *user, const LksReader *reader) {
    (void)user;
    LksSnapshot *snapshot;
    refuse_kept();
    OK(lks_snapshot_new(reader, &snapshot, &error));
    lks_snapshot_free(snapshot);
    kept_verified = reader;
    verified++;
    return LKS_OK;
}

static LksGame *new_game(void) {
    LksGameBuilder *builder;
    LksSchema *schema;
    LksField fields[] = {LKS_FIELD(Count, is_on, LKS_TYPE_BOOL),
                         LKS_FIELD(Count, ticks, LKS_TYPE_I32)};
    OK(lks_schema_new("Count", sizeof(Count), fields, 2, &schema, &error));
    OK(lks_game_builder_new(&builder, &error));
    Count count = {.unlisted = 7};
    uint32_t id;
    LksInputDef held = {sizeof held, .schema = schema};
    LksBehaviourDef clock = {sizeof clock, 1, "Clock", .state = schema, .simulate = simulate};
    LksPrefabBehaviour attached = {.state = &count, .state_size = sizeof count, .behaviour = 1};
    LksPrefabDef prefab = {sizeof prefab, 1, "Clock", .behaviours = &attached};
    LksRulesDef rules = {sizeof rules, .on_start = on_start};
    OK(lks_game_builder_add_input(builder, &held, &id, &error));
    OK(lks_game_builder_add_behaviour(builder, &clock, &id, &error));
    OK(lks_game_builder_add_prefab(builder, &prefab, NULL, &error));
    OK(lks_game_builder_add_rules(builder, &rules, &error));
    LksGame *game;
    OK(lks_game_builder_build(builder, &game, &error));
    lks_game_builder_free(builder);
    lks_schema_free(schema);
    return game;
}

static void tables(void) {
    typedef struct Car {
        int32_t fuel, gear;
        LksFx speed;
        uint16_t laps, spare;
        int32_t score;
    } Car;
    LksField fuel = LKS_FIELD(Car, fuel, LKS_TYPE_I32), gear = LKS_FIELD(Car, gear, LKS_TYPE_I32),
             speed = LKS_FIELD(Car, speed, LKS_TYPE_FX), laps = LKS_FIELD(Car, laps, LKS_TYPE_U16),
             score = LKS_FIELD(Car, score, LKS_TYPE_I32);
    LksSchema *schema;
    LksField no_speed[] = {fuel, gear, laps, score}, no_fuel[] = {gear, speed, laps, score};
    FAILS(LKS_INVALID_ARGUMENT, "`Car` has bytes 8 to 15, after `gear`, in no row",
          lks_schema_new("Car", sizeof(Car), no_speed, 4, &schema, &error));
    FAILS(LKS_INVALID_ARGUMENT, "`Car` has bytes 0 to 3 in no row",
          lks_schema_new("Car", sizeof(Car), no_fuel, 4, &schema, &error));

    LksField marked[] = {fuel, gear, laps, score, LKS_FIELD(Car, speed, LKS_TYPE_PADDING)};
    Car car = {0};
    uint8_t packed[sizeof car];
    uint32_t length;
    OK(lks_schema_new("Car", sizeof(Car), marked, 5, &schema, &error));
    OK(lks_schema_pack(schema, &car, sizeof car, packed, sizeof packed, &length, &error));
    CHECK(length == 14);
    lks_schema_free(schema);
}

int main(void) {
    tables();
    LksGame *game = new_game();
    LksSession *session;
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    def.update_input = update_input;
    def.on_verified_tick = on_verified_tick;
    OK(lks_session_new(&def, &session, &error));
    def.seed = 5;
    def.update_input = update_inner_input;
    def.on_verified_tick = NULL;
    OK(lks_session_new(&def, &inner, &error));
    for (uint64_t now_us = 0; now_us < 500000; now_us += 20000)
        OK(lks_session_update(session, now_us, &error));
    CHECK(simulated > 40 && sampled > 20 && verified > 20);
    OK(lks_session_free(session, &error));
    OK(lks_session_free(inner, &error));
    lks_game_free(game);
    return 0;
}
