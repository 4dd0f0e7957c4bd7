// Objects that act on each other: placements, triggers, commands, events and changing level.

#include "check.h"

typedef struct Prize {
    int32_t points;
    LksObjectId door;
} Prize;

typedef struct Pocket {
    int16_t coins[2];
} Pocket;

typedef struct Score {
    int32_t points;
    Pocket pocket;
    LksFx luck;
} Score;

typedef struct Look {
    LksAngle yaw;
    uint8_t weapon;
} Look;

enum { LOOK = 1, PRIZE = 1, RUNNER = 2, TAKEN = 1 };
enum { COIN_PLACEMENT, DOOR_PLACEMENT };

// Outside the simulation, so only for a test that does not roll back: a letter for each callback.
static char order[64];
static LksSchema *prize_schema;

static LksStatus note(char letter) {
    size_t length = strlen(order);
    CHECK(length + 1 < sizeof order);
    order[length] = letter;
    return LKS_OK;
}

#define UNUSED (void)user, (void)sim, (void)config, (void)state

static LksStatus on_create(void *user, LksSim *sim, const void *config, void *state) {
    UNUSED;
    ((Score *)state)->luck = lks_rng_next_fx(lks_sim_random(sim));
    return note('c');
}

static LksStatus on_delete(void *user, LksSim *sim, const void *config, void *state) {
    UNUSED;
    return note('d');
}

static LksStatus run(void *user, LksSim *sim, const void *config, const void *input, void *state) {
    UNUSED;
    LksCharacterInfo character;
    OK(lks_read_character_info(lks_sim_reader(sim), lks_sim_id(sim), &character, &error));
    CHECK(character.id == lks_sim_id(sim));

    LksQuat facing = lks_quat_from_yaw(lks_angle_radians(((const Look *)input)->yaw));
    LksVec3 step = lks_quat_rotate(facing, lks_vec3_make(0, 0, 6 * lks_sim_delta(sim)));
    OK(lks_sim_set_rotation(sim, lks_sim_id(sim), facing, &error));
    return lks_sim_move_character(sim, lks_sim_id(sim), step, NULL, NULL);
}

// Keeps the distance to the floor, and the weapon that player 1 holds.
static LksStatus late(void *user, LksSim *sim, const void *config, const void *input, void *state) {
    UNUSED, (void)input;
    LksHit hit;
    Look look;
    OK(lks_space_cast_ray(lks_sim_space(sim), V(20, 3, 0), V(0, -1, 0), LKS_FX(9), NULL, &hit,
                          &error));
    OK(lks_sim_input(sim, 1, LOOK, &look, sizeof look, &error));
    ((Score *)state)->pocket = (Pocket){{(int16_t)lks_fx_round_to_int(hit.distance), look.weapon}};
    return LKS_OK;
}

static LksStatus take(void *user, LksSim *sim, const void *config, void *state, LksObjectId other) {
    UNUSED;
    const Prize *prize = config;
    void *score;
    OK(lks_sim_state(sim, other, RUNNER, sizeof(Score), &score, &error));
    // The pointer outlasts any number of creates.
    for (int i = 0; i < 500; i++) {
        LksObjectId spark;
        OK(lks_sim_create(sim, lks_prefab_named("Door"), lks_pose_at(V(0, 50, 0)), &spark, &error));
        OK(lks_sim_delete(sim, spark, &error));
    }
    ((Score *)score)->points += prize->points;
    OK(lks_sim_set_collider_enabled(sim, prize->door, 0, &error));
    OK(lks_sim_raise(sim, TAKEN, prize, sizeof *prize, &error));
    OK(lks_sim_set_trigger_enabled(sim, lks_sim_id(sim), 0, &error));
    return note('e');
}

static LksStatus part(void *user, LksSim *sim, const void *config, void *state, LksObjectId other) {
    UNUSED, (void)other;
    OK(lks_sim_delete(sim, lks_sim_id(sim), &error));
    return note('x');
}

static LksStatus on_start(void *user, LksSim *sim) {
    (void)sim;
    CHECK(user == order);
    return note('S');
}

static LksStatus on_level(void *user, LksSim *sim) {
    (void)user, (void)sim;
    return note('L');
}

static LksStatus on_left(void *user, LksSim *sim, LksPlayerId player) {
    (void)user, (void)sim;
    return note((char)('0' + player));
}

static LksStatus on_joined(void *user, LksSim *sim, LksPlayerId player, const uint8_t *bytes,
                           uint32_t length) {
    LksObjectId runner;
    CHECK(user == order && length == 1);
    OK(lks_sim_create(sim, lks_prefab_named("Runner"), lks_pose_at(V(0, 0.02, 0)), &runner,
                      &error));
    OK(lks_sim_set_owner(sim, runner, player, &error));
    return note((char)bytes[0]);
}

// Changes each built-in part of the runner, or the level.
static LksStatus on_command(void *user, LksSim *sim, LksPlayerId player, const uint8_t *bytes,
                            uint32_t length) {
    Prize sent;
    LksObjectId runner;
    LksCharacter character;
    LksMotor motor;
    const LksReader *reader = lks_sim_reader(sim);
    CHECK(user == order && player == 1);
    if (lks_schema_unpack(prize_schema, bytes, length, &sent, sizeof sent, NULL) != LKS_OK)
        return lks_sim_load_level(sim, 1, NULL);

    OK(lks_read_single(reader, RUNNER, &runner, &error));
    OK(lks_sim_teleport(sim, runner, lks_pose_at(V(sent.points, 0.02, 0)), &error));
    OK(lks_sim_set_pose(sim, sent.door, lks_pose_at(V(0, 1, 9)), &error));
    OK(lks_sim_set_position(sim, sent.door, V(0, 1, 12), &error));
    OK(lks_sim_set_level_collider_enabled(sim, 0, 0, &error));
    OK(lks_sim_set_stance(sim, runner, LKS_STANCE_PRONE, &error));
    OK(lks_read_character(reader, runner, &character, &error));
    OK(lks_character_teleport(&character, V(sent.points, 4, 0), &error));
    OK(lks_sim_set_character(sim, runner, &character, &error));
    FAILS(LKS_INVALID_ARGUMENT, "another",
          lks_sim_set_character(sim, sent.door, &character, &error));
    OK(lks_read_motor(reader, runner, &motor, &error));
    OK(lks_motor_set_gravity_scale(&motor, LKS_FX(2), &error));
    OK(lks_sim_set_motor(sim, runner, &motor, &error));
    OK(lks_sim_add_motor_impulse(sim, runner, V(1, 0, 0), &error));
    return note('C');
}

static void add_levels(LksGameBuilder *game) {
    Prize prize = {25, lks_object_of_placement(DOOR_PLACEMENT)};
    uint8_t packed[sizeof prize];
    uint32_t length, index;
    OK(lks_schema_pack(prize_schema, &prize, sizeof prize, packed, sizeof packed, &length, &error));
    LksLevelBuilder *builder = new_floor();
    OK(lks_level_builder_add_placement(builder, "Coin", lks_pose_at(V(2, 1, 0)), packed, length,
                                       NULL, &error));
    OK(lks_level_builder_add_placement(builder, "Door", lks_pose_at(V(4, 1, 0)), NULL, 0, &index,
                                       &error));
    LksLevel *levels[] = {finish(builder), finish(new_floor())};

    LksPlacement coin;
    OK(lks_level_placement(levels[0], COIN_PLACEMENT, &coin, &error));
    CHECK(index == DOOR_PLACEMENT && coin.config_length == 12 && coin.prefab_length == 4);
    CHECK(memcmp(coin.prefab, "Coin", 4) == 0 && same(coin.pose.position, V(2, 1, 0)));
    for (int i = 0; i < 2; i++) {
        OK(lks_game_builder_add_level(game, levels[i], &error));
        lks_level_free(levels[i]);
    }
}

static void add_behaviours(LksGameBuilder *game) {
    LksSchema *pocket, *score, *look;
    LksField coins = LKS_ARRAY_FIELD(Pocket, coins, LKS_TYPE_I16);
    OK(lks_schema_new("Pocket", sizeof(Pocket), &coins, 1, &pocket, &error));
    LksField fields[] = {
        LKS_FIELD(Score, points, LKS_TYPE_I32),
        LKS_STRUCT_FIELD(Score, pocket, pocket),
        LKS_FIELD(Score, luck, LKS_TYPE_FX),
        LKS_FIELD(Look, yaw, LKS_TYPE_ANGLE),
        LKS_FIELD_OF(Look, weapon, LKS_TYPE_U8, NULL, 0, LKS_FIELD_KEEP),
    };
    OK(lks_schema_new("Score", sizeof(Score), fields, 3, &score, &error));
    OK(lks_schema_new("Look", sizeof(Look), fields + 3, 2, &look, &error));

    uint32_t id;
    DEFAULTS(LksInputDef, input, lks_input_def_default);
    input.schema = look;
    OK(lks_game_builder_add_input(game, &input, &id, &error));
    OK(lks_game_builder_add_event(game, prize_schema, &id, &error));
    OK(lks_game_builder_set_event_tolerance(game, id, LKS_FX(2), &error));
    FAILS(LKS_NOT_FOUND, "event type 2", lks_game_builder_set_event_tolerance(game, 2, 0, &error));
    LksBehaviourDef behaviours[] = {
        {sizeof *behaviours, .name = "Prize", .config = prize_schema, .on_trigger_enter = take,
         .on_trigger_exit = part, .on_delete = on_delete},
        {sizeof *behaviours, LOOK, "Runner", score, .on_create = on_create, .simulate = run,
         .late_simulate = late},
    };
    for (int i = 0; i < 2; i++)
        OK(lks_game_builder_add_behaviour(game, &behaviours[i], &id, &error));
    lks_schema_free(pocket);
    lks_schema_free(score);
    lks_schema_free(look);
}

static void add_prefabs(LksGameBuilder *game) {
    Prize prize = {1, 0};
    Score score = {.points = 100};
    LksPrefabBehaviour coin = {.config = &prize, .config_size = sizeof prize, .behaviour = PRIZE};
    LksPrefabBehaviour runner = {.state = &score, .state_size = sizeof score, .behaviour = RUNNER};
    LksCollider *box = new_box_collider(V(1, 2, 4), 0);
    DEFAULTS(LksCharacterSettings, character, lks_character_settings_default);
    DEFAULTS(LksMotorSettings, motor, lks_motor_settings_default);
    LksPrefabDef prefabs[] = {
        {sizeof *prefabs, 1, "Coin", &coin, .trigger = box},
        {sizeof *prefabs, 0, "Door", .collider = box},
        {sizeof *prefabs, 1, "Runner", &runner, .character = &character, .motor = &motor},
    };
    for (int i = 0; i < 3; i++) OK(lks_game_builder_add_prefab(game, &prefabs[i], NULL, &error));
    lks_collider_free(box);
}

static LksGame *new_game(void) {
    LksGameBuilder *builder;
    LksGame *game;
    OK(lks_game_builder_new(&builder, &error));
    OK(lks_game_builder_set_tick_rate(builder, 30, &error));
    OK(lks_game_builder_set_build_id(builder, "objects 1", &error));
    OK(lks_game_builder_set_max_state_bytes(builder, 1 << 20, &error));
    add_levels(builder);
    add_behaviours(builder);
    add_prefabs(builder);
    DEFAULTS(LksRulesDef, rules, lks_rules_def_default);
    rules.user = order;
    rules.on_start = on_start;
    rules.on_level_loaded = on_level;
    rules.on_player_joined = on_joined;
    rules.on_player_left = on_left;
    rules.on_command = on_command;
    OK(lks_game_builder_add_rules(builder, &rules, &error));
    OK(lks_game_builder_build(builder, &game, &error));
    lks_game_builder_free(builder);
    return game;
}

static LksGame *game;
static LksWorld *world;
static LksTickInput *input;
static const LksReader *reader;
static LksObjectId runner, door;

static void step(void) {
    Look look = {lks_angle_from_degrees(LKS_FX(90)), 3};
    OK(lks_tick_input_set(input, 1, LOOK, &look, sizeof look, &error));
    OK(lks_world_step(world, input, &error));
    OK(lks_tick_input_clear(input, &error));
}

static void a_coin_opens_a_door(void) {
    LksObjectId coin;
    Prize prize;
    OK(lks_game_placed_object(game, 0, COIN_PLACEMENT, &coin, &error));
    OK(lks_game_placed_object(game, 0, DOOR_PLACEMENT, &door, &error));
    OK(lks_read_config(reader, coin, PRIZE, &prize, sizeof prize, &error));
    CHECK(prize.points == 25 && prize.door == door);

    uint32_t taken = 0, count;
    OK(lks_tick_input_join(input, 1, 1, (const uint8_t *)"J", 1, &error));
    while (tick_of(reader) < 31) {
        LksEvent event;
        step();
        OK(lks_world_events(world, &event, 1, &count, &error));
        if (count) CHECK(event.object == coin && ((const Prize *)event.payload)->points == 25);
        taken += count;
    }
    CHECK(taken == 1 && strcmp(order, "SLJcexd") == 0);
    FAILS(LKS_NOT_FOUND, "no object", lks_read_object(reader, coin, NULL, &error));

    Score score;
    LksObjectInfo info;
    LksObjectId all[4];
    char name[8];
    OK(lks_read_objects(reader, 0, all, COUNT(all), &count, &error));
    CHECK(count == 2 && all[0] == door);
    OK(lks_read_objects(reader, RUNNER, &runner, 1, &count, &error));
    OK(lks_read_state(reader, runner, RUNNER, &score, sizeof score, &error));
    CHECK(score.points == 125 && score.luck > 0 && score.pocket.coins[0] == 3 &&
          score.pocket.coins[1] == 3);
    OK(lks_read_object(reader, runner, &info, &error));
    OK(lks_game_prefab_name(game, info.prefab, name, sizeof name, &count, &error));
    CHECK(strcmp(name, "Runner") == 0 && info.owner == 1 && within(info.pose.position.x, 6, 0.01));
    CHECK(within(lks_quat_yaw_degrees(info.pose.rotation), 90, 1e-4));
}

static void commands_change_parts(void) {
    Prize sent = {-8, door};
    uint8_t packed[sizeof sent];
    uint32_t length, is_enabled;
    OK(lks_schema_pack(prize_schema, &sent, sizeof sent, packed, sizeof packed, &length, &error));
    OK(lks_tick_input_command(input, 1, packed, length, &error));
    step();

    LksCharacterInfo character;
    LksObjectInfo info;
    LksMotor motor;
    LksMotorInfo motion;
    OK(lks_read_character_info(reader, runner, &character, &error));
    CHECK(character.stance == LKS_STANCE_PRONE && within(character.position.x, -7.8, 0.01));
    CHECK(within(character.position.y, 4, 0.01));
    OK(lks_read_motor(reader, runner, &motor, &error));
    OK(lks_motor_info(&motor, &motion, &error));
    OK(lks_read_object(reader, door, &info, &error));
    OK(lks_read_level_collider_enabled(reader, 0, &is_enabled, &error));
    CHECK(motion.gravity_scale == LKS_FX(2) && same(info.pose.position, V(0, 1, 12)));
    CHECK(!info.is_collider_enabled && !is_enabled);
}

static void a_save_outlives_a_change_of_level(void) {
    static uint8_t bytes[1 << 16];
    uint64_t length, hash = hash_of(reader);
    OK(lks_read_bytes(reader, bytes, sizeof bytes, &length, &error));
    OK(lks_tick_input_command(input, 1, NULL, 0, &error));
    step();
    OK(lks_tick_input_leave(input, 1, &error));
    step();
    LksWorldInfo info;
    OK(lks_read_world(reader, &info, &error));
    CHECK(info.level == 1 && info.players == 0 && strcmp(order, "SLJcexdCL1") == 0);

    LksSnapshot *save;
    LksWorld *resumed;
    char text[4096];
    uint32_t text_length;
    OK(lks_snapshot_from_bytes(game, bytes, length, &save, &error));
    OK(lks_world_from_snapshot(save, &resumed, &error));
    OK(lks_read_world(lks_world_reader(resumed), &info, &error));
    CHECK(hash_of(lks_world_reader(resumed)) == hash && info.bots == 1 && info.tick_rate == 30);
    OK(lks_read_differences(reader, lks_snapshot_reader(save), 30, text, sizeof text, &text_length,
                            &error));
    CHECK(strstr(text, "Runner.pocket.coins[0]"));
    OK(lks_read_differences(reader, reader, 30, text, sizeof text, &text_length, &error));
    CHECK(text_length == 1);
    lks_snapshot_free(save);
    OK(lks_world_free(resumed, &error));
}

int main(void) {
    CHECK(lks_simulation_revision() >= 1 && lks_axis_from_fx(LKS_FX(-2)) == -LKS_AXIS_MAX);
    CHECK(lks_angle_degrees(lks_angle_from_radians(LKS_PI / 2)) == LKS_FX(90));
    LksField fields[] = {LKS_FIELD(Prize, points, LKS_TYPE_I32),
                         LKS_FIELD(Prize, door, LKS_TYPE_OBJECT)};
    OK(lks_schema_new("Prize", sizeof(Prize), fields, COUNT(fields), &prize_schema, &error));
    game = new_game();
    OK(lks_world_new(game, 1, &world, &error));
    OK(lks_tick_input_new(game, &input, &error));
    reader = lks_world_reader(world);

    a_coin_opens_a_door();
    commands_change_parts();
    a_save_outlives_a_change_of_level();

    lks_game_free(game);
    lks_schema_free(prize_schema);
    OK(lks_tick_input_free(input, &error));
    OK(lks_world_free(world, &error));
    return 0;
}
