// Mistakes are statuses with messages, and change nothing.

#include "check.h"

typedef struct Count {
    int32_t ticks;
} Count;

// What the callbacks are to do.
static enum { BEHAVE, PRY, RETURN_42, PASS_STATUS_ON, OWN_MESSAGE, FAIL_INPUT, FAIL_VERIFIED } mode;
static int pried;
static LksWorld *world;
static LksSession *session;
static LksTickInput *input;
static LksSim *kept_sim;
static const LksReader *kept_reader, *kept_input_reader;
static const LksSpace *kept_space;

static void pry(LksSim *sim) {
    uint64_t hash;
    void *state;
    Count count = {0};
    LksSnapshot *snapshot;
    LksObjectId self = lks_sim_id(sim);
    FAILS(LKS_BUSY, "`world` is in use", lks_world_step(world, input, &error));
    FAILS(LKS_BUSY, "`world` is in use", lks_world_free(world, &error));
    FAILS(LKS_BUSY, "`world` is in use", lks_read_hash(lks_world_reader(world), &hash, &error));
    FAILS(LKS_BUSY, "`tick` is in use", lks_tick_input_free(input, &error));
    FAILS(LKS_WRONG_PHASE, "while it runs",
          lks_snapshot_new(lks_sim_reader(sim), &snapshot, &error));
    FAILS(LKS_WRONG_PHASE, "only queries", lks_space_clear((LksSpace *)lks_sim_space(sim), &error));
    lks_space_free((LksSpace *)lks_sim_space(sim));

    FAILS(LKS_NOT_FOUND, "no object",
          lks_sim_state(sim, self + 1, 1, sizeof count, &state, &error));
    FAILS(LKS_NOT_FOUND, "has no", lks_sim_state(sim, self, 0, sizeof count, &state, &error));
    FAILS(LKS_NOT_FOUND, "has no", lks_sim_state(sim, self, 99, sizeof count, &state, &error));
    FAILS(LKS_INVALID_ARGUMENT, "8 bytes", lks_sim_state(sim, self, 1, 8, &state, &error));
    FAILS(LKS_NOT_FOUND, "character", lks_sim_move_character(sim, self, V(1, 0, 0), NULL, &error));
    FAILS(LKS_NOT_FOUND, "prefab", lks_sim_create(sim, 7, lks_pose_identity(), NULL, &error));
    FAILS(LKS_NOT_FOUND, "event", lks_sim_raise(sim, 0, &count, sizeof count, &error));
    FAILS(LKS_NOT_FOUND, "INPUT", lks_sim_input(sim, 1, 9, &count, sizeof count, &error));
    FAILS(LKS_NOT_FOUND, "level", lks_sim_load_level(sim, 3, &error));
    FAILS(LKS_NOT_FOUND, "not in the world", lks_sim_set_owner(sim, self, 5, &error));
    FAILS(LKS_INVALID_ARGUMENT, "65", lks_sim_set_owner(sim, self, 65, &error));
    FAILS(LKS_INVALID_ARGUMENT, "`stance`", lks_sim_set_stance(sim, self, 3, &error));

    kept_sim = sim;
    kept_reader = lks_sim_reader(sim);
    kept_space = lks_sim_space(sim);
    pried++;
}

static LksStatus simulate(void *user, LksSim *sim, const void *config, const void *held,
                          void *state) {
    (void)user, (void)config, (void)held;
    ((Count *)state)->ticks++;
    if (mode == PRY) pry(sim);
    if (mode == PASS_STATUS_ON) return lks_sim_set_position(sim, 0, V(0, 0, 0), NULL);
    if (mode == OWN_MESSAGE) return lks_sim_fail(sim, "out of cheese");
    return mode == RETURN_42 ? 42 : LKS_OK;
}

static LksStatus on_start(void *user, LksSim *sim) {
    (void)user;
    return lks_sim_create(sim, lks_prefab_named("Clock"), lks_pose_identity(), NULL, NULL);
}

static LksStatus update_input(void *user, const LksInputContext *context, void *held) {
    (void)user, (void)held;
    FAILS(LKS_BUSY, "`session` is in use", lks_session_update(session, 0, &error));
    FAILS(LKS_BUSY, "`session` is in use", lks_session_free(session, &error));
    kept_input_reader = context->reader;
    return mode == FAIL_INPUT ? -3 : LKS_OK;
}

static LksStatus on_verified_tick(void *user, const LksReader *reader) {
    (void)user, (void)reader;
    return mode == FAIL_VERIFIED ? 9 : LKS_OK;
}

static LksGame *new_game(const char *build_id) {
    LksGameBuilder *builder;
    LksSchema *schema;
    LksField field = LKS_FIELD(Count, ticks, LKS_TYPE_I32);
    OK(lks_schema_new("Count", sizeof(Count), &field, 1, &schema, &error));
    OK(lks_game_builder_new(&builder, &error));
    OK(lks_game_builder_set_build_id(builder, build_id, &error));

    Count count = {0};
    uint32_t id;
    LksInputDef held = {sizeof held, .schema = schema};
    LksBehaviourDef clock = {sizeof clock, 1, .state = schema, .simulate = simulate};
    LksPrefabBehaviour attached = {.state = &count, .state_size = sizeof count, .behaviour = 1};
    LksPrefabDef prefab = {sizeof prefab, 1, "Clock", .behaviours = &attached};
    LksRulesDef rules = {sizeof rules, .on_start = on_start};
    OK(lks_game_builder_add_input(builder, &held, &id, &error));
    FAILS(LKS_NULL_POINTER, "def.name",
          lks_game_builder_add_behaviour(builder, &clock, &id, &error));
    clock.name = "Clock";
    FAILS(LKS_NULL_POINTER, "`id`", lks_game_builder_add_behaviour(builder, &clock, NULL, &error));
    OK(lks_game_builder_add_behaviour(builder, &clock, &id, &error));
    CHECK(id == 1);
    OK(lks_game_builder_add_prefab(builder, &prefab, NULL, &error));
    OK(lks_game_builder_add_rules(builder, &rules, &error));

    LksGame *game, *second = NULL;
    OK(lks_game_builder_build(builder, &game, &error));
    prefab.name = "Stray";
    attached.behaviour = 0;
    OK(lks_game_builder_add_prefab(builder, &prefab, NULL, &error));
    FAILS(LKS_INVALID_ARGUMENT, "`Stray`", lks_game_builder_build(builder, &second, &error));
    CHECK(second == NULL);
    lks_game_builder_free(builder);
    lks_schema_free(schema);
    return game;
}

static void values_and_buffers(void) {
    char text[4] = "old";
    uint32_t length;
    LksFx value = 7;
    FAILS(LKS_SHORT_BUFFER, "needs 5",
          lks_fx_format(LKS_FX(1.25), text, sizeof text, &length, &error));
    CHECK(length == 5 && strcmp(text, "old") == 0);
    FAILS(LKS_NULL_POINTER, "`decimal`", lks_fx_format(0, NULL, 4, &length, &error));
    FAILS(LKS_NULL_POINTER, "count", lks_fx_format(0, text, 4, NULL, &error));
    FAILS(LKS_INVALID_ARGUMENT, "UTF-8", lks_fx_parse("\xff", &value, &error));
    CHECK(lks_fx_parse("1.2.3", &value, NULL) == LKS_INVALID_ARGUMENT && value == 7);
    CHECK(strcmp(lks_status_name(LKS_BUSY), "LKS_BUSY") == 0 &&
          strcmp(lks_status_name(-1), "unknown") == 0);

    LksShape *shape = NULL;
    LksLevel *level;
    LksVec3 corners[] = {V(0, 0, 0), V(1, 0, 0), V(0, 0, 1)};
    uint32_t indices[] = {0, 1, 3};
    FAILS(LKS_INVALID_ARGUMENT, "vertex 3",
          lks_shape_new_mesh(corners, 3, indices, 3, &shape, &error));
    FAILS(LKS_INVALID_ARGUMENT, "multiple of 3",
          lks_shape_new_mesh(corners, 3, indices, 2, &shape, &error));
    FAILS(LKS_NULL_POINTER, "`vertices`", lks_shape_new_mesh(NULL, 3, indices, 3, &shape, &error));
    FAILS(LKS_INVALID_ARGUMENT, "radius", lks_shape_new_sphere(-1, &shape, &error));
    FAILS(LKS_INVALID_ARGUMENT, "long",
          lks_level_from_bytes((uint8_t *)text, UINT64_MAX, &level, &error));
    FAILS(LKS_BAD_DATA, "level",
          lks_level_from_bytes((const uint8_t *)"not one of ours!", 16, &level, &error));
    CHECK(shape == NULL);

    char unaligned[sizeof corners + 1];
    memcpy(unaligned + 1, corners, sizeof corners);
    indices[2] = 2;
    OK(lks_shape_new_mesh((const void *)(unaligned + 1), 3, indices, 3, &shape, &error));
    LksCollider *collider;
    LksSurface high = {.layer = 256}, dirty = {.reserved = {0, 1}};
    FAILS(LKS_INVALID_ARGUMENT, "layer", lks_collider_new(shape, &high, 0, &collider, &error));
    FAILS(LKS_INVALID_ARGUMENT, "reserved", lks_collider_new(shape, &dirty, 0, &collider, &error));
    lks_shape_free(shape);
}

static void characters(void) {
    LksSpace *space;
    LksCharacter character = {{0}}, before;
    OK(lks_space_new(NULL, &space, &error));
    FAILS(LKS_INVALID_ARGUMENT, "initialised",
          lks_character_move(&character, space, V(1, 0, 0), NULL, &error));

    LksCharacterSettings unfilled = {0};
    FAILS(LKS_INVALID_ARGUMENT, "_default",
          lks_character_init(&character, 1, &unfilled, V(0, 0, 0), &error));
    FAILS(LKS_INVALID_ARGUMENT, "size of 8", lks_character_settings_default(&unfilled, 8, &error));
    DEFAULTS(LksCharacterSettings, settings, lks_character_settings_default);
    OK(lks_character_init(&character, 1, &settings, V(0, 0, 0), &error));
    before = character;
    settings.shape = 2;
    FAILS(LKS_INVALID_ARGUMENT, "`shape` is 2",
          lks_character_set_settings(&character, &settings, &error));
    settings.shape = LKS_CHARACTER_CAPSULE;
    settings.radius = 0;
    FAILS(LKS_INVALID_ARGUMENT, "`radius`",
          lks_character_set_settings(&character, &settings, &error));
    FAILS(LKS_INVALID_ARGUMENT, "`stance` is 7", lks_character_set_stance(&character, 7, &error));
    FAILS(LKS_NULL_POINTER, "`space`",
          lks_character_move(&character, NULL, V(1, 0, 0), NULL, &error));
    LksCharacter *twice[] = {&character, &character}, *holed[] = {&character, NULL};
    FAILS(LKS_INVALID_ARGUMENT, "the id 1",
          lks_space_advance_colliders(space, twice, 2, NULL, &error));
    FAILS(LKS_NULL_POINTER, "characters[]",
          lks_space_advance_colliders(space, holed, 2, NULL, &error));
    FAILS(LKS_NOT_FOUND, "collider 5",
          lks_space_move_collider(space, 5, lks_pose_identity(), &error));
    FAILS(LKS_NOT_FOUND, "character 1", lks_space_remove_character(space, 1, &error));
    CHECK(memcmp(&before, &character, sizeof before) == 0);

    // A program built with a later header, whose struct has grown.
    struct {
        LksMotorSettings known;
        LksFx later;
    } grown;
    LksMotor motor;
    OK(lks_motor_settings_default(&grown.known, sizeof grown, &error));
    OK(lks_motor_init(&motor, &grown.known, &error));
    grown.later = 1;
    FAILS(LKS_INVALID_ARGUMENT, "later release", lks_motor_init(&motor, &grown.known, &error));
    lks_space_free(space);
}

static void schemas(void) {
    typedef struct Bad {
        float speed;
        int32_t narrow;
        void *target;
    } Bad;
    LksField fields[] = {
        LKS_FIELD(Bad, speed, LKS_TYPE_FLOAT), LKS_FIELD(Bad, target, LKS_TYPE_POINTER),
        LKS_FIELD(Bad, narrow, LKS_TYPE_FX),   LKS_FIELD(Bad, narrow, 0),
        LKS_STRUCT_FIELD(Bad, narrow, NULL),   LKS_FIELD(Bad, narrow, LKS_TYPE_I32),
    };
    LksSchema *schema;
    FAILS(LKS_INVALID_ARGUMENT, "`Bad.speed` is a float",
          lks_schema_new("Bad", 16, fields, 1, &schema, &error));
    FAILS(LKS_INVALID_ARGUMENT, "`Bad.target` is a pointer",
          lks_schema_new("Bad", 16, fields + 1, 1, &schema, &error));
    FAILS(LKS_INVALID_ARGUMENT, "`Bad.narrow`: it has 4 bytes",
          lks_schema_new("Bad", 16, fields + 2, 1, &schema, &error));
    FAILS(LKS_INVALID_ARGUMENT, "`kind` is 0",
          lks_schema_new("Bad", 16, fields + 3, 1, &schema, &error));
    FAILS(LKS_NULL_POINTER, "`Bad.narrow`",
          lks_schema_new("Bad", 16, fields + 4, 1, &schema, &error));
    FAILS(LKS_INVALID_ARGUMENT, "does not fit",
          lks_schema_new("Bad", 4, fields + 5, 1, &schema, &error));
}

// What a failed callback wrote through its pointer is taken back.
static void skipping(LksObjectId clock) {
    const LksReader *reader = lks_world_reader(world);
    Count count;
    LksNotice failures[2];
    uint32_t listed;
    mode = RETURN_42;
    FAILS(LKS_INVALID_ARGUMENT, "`on_failure` is 2", lks_world_step_with(world, input, 2, &error));
    OK(lks_world_step_with(world, input, LKS_ON_FAILURE_SKIP, &error));
    OK(lks_read_state(reader, clock, 1, &count, sizeof count, &error));
    CHECK(tick_of(reader) == 3 && count.ticks == 2);
    OK(lks_world_failures(world, failures, COUNT(failures), &listed, &error));
    CHECK(listed == 1 && failures[0].object == clock && strstr(failures[0].text, "returned 42"));
    mode = BEHAVE;
}

static void worlds(LksGame *game, LksGame *other) {
    OK(lks_world_new(game, 1, &world, &error));
    OK(lks_tick_input_new(game, &input, &error));
    const LksReader *reader = lks_world_reader(world);
    mode = PRY;
    OK(lks_world_step(world, input, &error));
    CHECK(pried == 1);

    uint64_t hash = hash_of(reader);
    LksHit hit;
    FAILS(LKS_WRONG_PHASE, "callback", lks_sim_load_level(kept_sim, 0, &error));
    FAILS(LKS_WRONG_PHASE, "callback", lks_read_hash(kept_reader, &hash, &error));
    FAILS(LKS_WRONG_PHASE, "callback",
          lks_space_closest_point(kept_space, V(0, 0, 0), 0, NULL, &hit, &error));
    CHECK(lks_sim_id(kept_sim) == 0 && lks_sim_random(kept_sim) == NULL);

    mode = RETURN_42;
    FAILS(LKS_CALLBACK_FAILED, "returned 42", lks_world_step(world, input, &error));
    CHECK(strstr(error.message, "tick 2") && strstr(error.message, "Clock"));
    mode = PASS_STATUS_ON;
    FAILS(LKS_CALLBACK_FAILED, "there is no object", lks_world_step(world, input, &error));
    mode = OWN_MESSAGE;
    FAILS(LKS_CALLBACK_FAILED, "out of cheese", lks_world_step(world, input, &error));
    CHECK(hash_of(reader) == hash);
    mode = BEHAVE;
    OK(lks_world_step(world, input, &error));

    LksObjectId clock;
    Count count;
    uint32_t needed;
    OK(lks_read_single(reader, 1, &clock, &error));
    OK(lks_read_state(reader, clock, 1, &count, sizeof count, &error));
    CHECK(count.ticks == 2);
    FAILS(LKS_INVALID_ARGUMENT, "2 bytes", lks_read_state(reader, clock, 1, &count, 2, &error));
    FAILS(LKS_NOT_FOUND, "no object", lks_read_state(reader, 0, 1, &count, sizeof count, &error));
    FAILS(LKS_NOT_FOUND, "behaviour 2", lks_read_objects(reader, 2, NULL, 0, &needed, &error));
    FAILS(LKS_NOT_FOUND, "behaviour 0", lks_read_single(reader, 0, &clock, &error));
    FAILS(LKS_SHORT_BUFFER, "needs 1", lks_read_objects(reader, 0, NULL, 0, &needed, &error));
    FAILS(LKS_INVALID_ARGUMENT, "player",
          lks_tick_input_set(input, 0, 1, &count, sizeof count, &error));
    FAILS(LKS_NOT_FOUND, "INPUT type 2",
          lks_tick_input_set(input, 1, 2, &count, sizeof count, &error));

    LksTickInput *foreign;
    LksSnapshot *snapshot;
    OK(lks_tick_input_new(other, &foreign, &error));
    FAILS(LKS_INVALID_ARGUMENT, "another game", lks_world_step(world, foreign, &error));
    FAILS(LKS_BAD_DATA, "",
          lks_snapshot_from_bytes(game, (uint8_t *)&count, sizeof count, &snapshot, &error));
    OK(lks_tick_input_free(foreign, &error));
    skipping(clock);
    OK(lks_tick_input_free(input, &error));
    OK(lks_world_free(world, &error));
}

static void sessions(LksGame *game) {
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    FAILS(LKS_NULL_POINTER, "def.game", lks_session_new(&def, &session, &error));
    def.game = game;
    def.mode = 99;
    FAILS(LKS_INVALID_ARGUMENT, "`def.mode` is 99", lks_session_new(&def, &session, &error));
    DEFAULTS(LksSessionSettings, settings, lks_session_settings_default);
    settings.max_players = 65;
    def.mode = LKS_MODE_OFFLINE;
    def.settings = &settings;
    FAILS(LKS_INVALID_ARGUMENT, "max_players", lks_session_new(&def, &session, &error));
    settings.max_players = 1;
    def.update_input = update_input;
    def.on_verified_tick = on_verified_tick;
    OK(lks_session_new(&def, &session, &error));

    const LksReader *reader = lks_session_predicted(session);
    OK(lks_session_update(session, 0, &error));
    OK(lks_session_update(session, 20000, &error));
    uint64_t hash = hash_of(reader);
    FAILS(LKS_WRONG_PHASE, "callback", lks_read_hash(kept_input_reader, &hash, &error));
    mode = FAIL_INPUT;
    FAILS(LKS_CALLBACK_FAILED, "returned -3", lks_session_update(session, 40000, &error));
    mode = OWN_MESSAGE;
    OK(lks_session_update(session, 60000, &error));
    LksNotice notice;
    LksStats stats;
    OK(lks_session_poll_notice(session, &notice, &error));
    OK(lks_session_stats(session, &stats, &error));
    CHECK(notice.kind == LKS_NOTICE_CALLBACK_FAILED && strstr(notice.text, "out of cheese"));
    CHECK(notice.tick == 3 && tick_of(reader) == 3 && notice.object != 0);
    CHECK(notice.count == 1 && stats.failed_callbacks == 1);
    mode = FAIL_VERIFIED;
    FAILS(LKS_CALLBACK_FAILED, "`on_verified_tick` returned 9",
          lks_session_update(session, 80000, &error));
    CHECK(hash_of(reader) != hash);

    uint8_t bytes[LKS_MAX_COMMAND_BYTES + 1] = {0};
    uint32_t count;
    LksPeer peer;
    FAILS(LKS_LIMIT_REACHED, "seat", lks_session_add_player(session, 1, NULL, 0, NULL, &error));
    FAILS(LKS_NOT_FOUND, "absent", lks_session_send_command(session, 2, bytes, 1, &error));
    FAILS(LKS_INVALID_ARGUMENT, "257",
          lks_session_send_command(session, 1, bytes, sizeof bytes, &error));
    FAILS(LKS_SHORT_BUFFER, "1200",
          lks_session_poll_transmit(session, &peer, bytes, sizeof bytes, &count, &error));
    FAILS(LKS_INVALID_ARGUMENT, "`list` is 4", lks_view_list(session, 4, NULL, 0, &count, &error));
    FAILS(LKS_NOT_FOUND, "ticket", lks_session_ticket(session, bytes, &error));
    OK(lks_session_close(session, &error));
    FAILS(LKS_WRONG_PHASE, "over", lks_session_send_command(session, 1, bytes, 1, &error));
    OK(lks_session_free(session, &error));

    settings.stop_on_failure = 1;
    mode = OWN_MESSAGE;
    OK(lks_session_new(&def, &session, &error));
    OK(lks_session_update(session, 0, &error));
    FAILS(LKS_CALLBACK_FAILED, "out of cheese", lks_session_update(session, 20000, &error));
    OK(lks_session_close_reason(session, &notice, &error));
    CHECK(notice.cause == LKS_CAUSE_FAILED && strstr(notice.text, "out of cheese"));
    OK(lks_session_free(session, &error));
}

int main(void) {
    values_and_buffers();
    characters();
    schemas();
    LksGame *game = new_game("one"), *other = new_game("another");
    worlds(game, other);
    sessions(game);
    lks_game_free(game);
    lks_game_free(other);
    return 0;
}
