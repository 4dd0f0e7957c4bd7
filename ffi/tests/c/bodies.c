// Bodies: falling, contacts, forces, settings, a tether, a push by a character, and rollback.

#include "check.h"

typedef struct Bumps {
    int32_t entered, left;
    LksFx speed;
    uint64_t tag;
} Bumps;

enum { BUMPS = 1, PUSHER = 2, FLOOR_TAG = 7 };
enum { KICK, TIE, UNTIE, MISUSE };

// Outside the simulation, but the same on every run of tick 0.
static LksObjectId ball, crate, pusher;

static LksStatus on_enter(void *user, LksSim *sim, const void *config, void *state,
                          const LksContact *contact) {
    (void)user, (void)sim, (void)config;
    Bumps *bumps = state;
    if (bumps->entered++ == 0) {
        CHECK(contact->other == 0 && contact->hit.collider.kind == LKS_COLLIDER_LEVEL);
        CHECK(same(contact->hit.normal, V(0, 1, 0)) && contact->impulse > 0);
        bumps->speed = contact->speed;
        bumps->tag = contact->hit.tag;
    }
    return LKS_OK;
}

static LksStatus on_exit_contact(void *user, LksSim *sim, const void *config, void *state,
                                 const LksContact *contact) {
    (void)user, (void)sim, (void)config;
    CHECK(contact->impulse == 0);
    ((Bumps *)state)->left++;
    return LKS_OK;
}

static LksStatus push(void *user, LksSim *sim, const void *config, const void *input, void *state) {
    (void)user, (void)config, (void)input, (void)state;
    return lks_sim_move_character(sim, lks_sim_id(sim), V(0.02, -0.01, 0), NULL, NULL);
}

static LksStatus on_start(void *user, LksSim *sim) {
    (void)user;
    OK(lks_sim_create(sim, lks_prefab_named("Ball"), lks_pose_at(V(0, 10.5, 0)), &ball, &error));
    OK(lks_sim_create(sim, lks_prefab_named("Crate"), lks_pose_at(V(2, 0.5, 9)), &crate, &error));
    return lks_sim_create(sim, lks_prefab_named("Pusher"), lks_pose_at(V(0, 0.02, 9)), &pusher, NULL);
}

static void kick(LksSim *sim) {
    LksBodyInfo body;
    LksBodySettings settings;
    OK(lks_read_body_settings(lks_sim_reader(sim), ball, &settings, sizeof settings, &error));
    CHECK(settings.shape == LKS_BODY_SPHERE && settings.mass == LKS_FX(2));
    settings.mass = LKS_FX(4);
    settings.locks = LKS_LOCK_MOVE_Z | LKS_LOCK_TURN_X;
    OK(lks_sim_set_body_settings(sim, ball, &settings, &error));
    OK(lks_sim_wake_body(sim, ball, &error));
    OK(lks_sim_set_body_velocity(sim, ball, V(0, 1, 5), &error));
    OK(lks_sim_set_body_angular_velocity(sim, ball, V(5, 1, 0), &error));
    OK(lks_sim_add_force(sim, ball, V(0, 8, 0), LKS_FORCE_MODE_IMPULSE, &error));
    OK(lks_sim_add_force_at(sim, ball, V(0, 2, 0), V(0.5, 0.5, 0), LKS_FORCE_MODE_VELOCITY_CHANGE,
                            &error));
    OK(lks_sim_add_torque(sim, ball, V(0, 0.4, 0), LKS_FORCE_MODE_IMPULSE, &error));
    OK(lks_read_body(lks_sim_reader(sim), ball, &body, &error));
    CHECK(same(body.velocity, V(0, 5, 0)) && !body.is_sleeping && body.angular_velocity.x == 0);
    CHECK(within(body.angular_velocity.y, 2, 0.001) && within(body.angular_velocity.z, 10, 0.001));
}

static void misuse(LksSim *sim) {
    LksTether tether = {.max_length = -1};
    DEFAULTS(LksBodySettings, settings, lks_body_settings_default);
    FAILS(LKS_NOT_FOUND, "no body", lks_sim_wake_body(sim, pusher, &error));
    FAILS(LKS_INVALID_ARGUMENT, "mode", lks_sim_add_force(sim, ball, V(0, 0, 0), 4, &error));
    FAILS(LKS_INVALID_ARGUMENT, "shape", lks_sim_set_body_settings(sim, crate, &settings, &error));
    settings.mass = 0;
    FAILS(LKS_INVALID_ARGUMENT, "mass", lks_sim_set_body_settings(sim, ball, &settings, &error));
    settings.locks = 64;
    FAILS(LKS_INVALID_ARGUMENT, "locks", lks_sim_set_body_settings(sim, ball, &settings, &error));
    FAILS(LKS_INVALID_ARGUMENT, "max_length", lks_sim_set_tether(sim, ball, &tether, &error));
    FAILS(LKS_NOT_FOUND, "no tether", lks_sim_set_tether(sim, crate, NULL, &error));
}

static LksStatus on_command(void *user, LksSim *sim, LksPlayerId player, const uint8_t *bytes,
                            uint32_t length) {
    (void)user, (void)player, (void)length;
    LksTether rope = {.ends = {{ball, V(0, 0, 0)}, {0, V(0, 6, 0)}}, .max_length = LKS_FX(3)};
    if (bytes[0] == KICK) kick(sim);
    if (bytes[0] == TIE) OK(lks_sim_set_tether(sim, ball, &rope, &error));
    if (bytes[0] == UNTIE) OK(lks_sim_set_tether(sim, ball, NULL, &error));
    if (bytes[0] == MISUSE) misuse(sim);
    return LKS_OK;
}

static void add_prefabs(LksGameBuilder *game) {
    LksSchema *schema;
    LksField fields[] = {
        LKS_FIELD(Bumps, entered, LKS_TYPE_I32),
        LKS_FIELD(Bumps, left, LKS_TYPE_I32),
        LKS_FIELD(Bumps, speed, LKS_TYPE_FX),
        LKS_FIELD(Bumps, tag, LKS_TYPE_U64),
    };
    OK(lks_schema_new("Bumps", sizeof(Bumps), fields, COUNT(fields), &schema, &error));
    LksBehaviourDef behaviours[] = {
        {sizeof *behaviours, .name = "Bumps", .state = schema, .on_contact_enter = on_enter,
         .on_contact_exit = on_exit_contact},
        {sizeof *behaviours, .name = "Pusher", .simulate = push},
    };
    LksBehaviourId id;
    for (int i = 0; i < 2; i++)
        OK(lks_game_builder_add_behaviour(game, &behaviours[i], &id, &error));
    lks_schema_free(schema);

    Bumps none = {0};
    LksPrefabBehaviour counts = {.state = &none, .state_size = sizeof none, .behaviour = BUMPS};
    LksPrefabBehaviour pushes = {.behaviour = PUSHER};
    DEFAULTS(LksBodySettings, round, lks_body_settings_default);
    DEFAULTS(LksBodySettings, square, lks_body_settings_default);
    DEFAULTS(LksCharacterSettings, character, lks_character_settings_default);
    round.mass = LKS_FX(2);
    square.shape = LKS_BODY_BOX;
    square.mass = LKS_FX(100);
    // The default would not move this crate in this gravity.
    CHECK(character.mass == LKS_FX(80) && character.push_force == LKS_FX(800));
    character.push_force = LKS_FX(2000);
    LksPrefabDef prefabs[] = {
        {sizeof *prefabs, 1, "Ball", &counts, .body = &round, .has_tether = 1},
        {sizeof *prefabs, 0, "Crate", .body = &square},
        {sizeof *prefabs, 1, "Pusher", &pushes, .character = &character},
    };
    for (int i = 0; i < 3; i++) OK(lks_game_builder_add_prefab(game, &prefabs[i], NULL, &error));
}

static LksGame *new_game(void) {
    LksGameBuilder *builder;
    LksLevelBuilder *floor;
    LksGame *game;
    OK(lks_game_builder_new(&builder, &error));
    OK(lks_game_builder_set_gravity(builder, V(0, -20, 0), &error));
    OK(lks_level_builder_new(&floor, &error));
    add(floor, new_box(V(60, 1, 60)), V(0, -0.5, 0), FLOOR_TAG);
    LksLevel *level = finish(floor);
    OK(lks_game_builder_add_level(builder, level, &error));
    lks_level_free(level);
    add_prefabs(builder);
    DEFAULTS(LksRulesDef, rules, lks_rules_def_default);
    rules.on_start = on_start;
    rules.on_command = on_command;
    OK(lks_game_builder_add_rules(builder, &rules, &error));
    OK(lks_game_builder_build(builder, &game, &error));
    lks_game_builder_free(builder);
    return game;
}

static LksWorld *world;
static LksTickInput *input;
static const LksReader *reader;

static void run(int ticks) {
    for (int i = 0; i < ticks; i++) {
        OK(lks_world_step(world, input, &error));
        OK(lks_tick_input_clear(input, &error));
    }
}

static void command(uint8_t which, int ticks) {
    OK(lks_tick_input_command(input, 1, &which, 1, &error));
    run(ticks);
}

static LksVec3 position_of(LksObjectId object) {
    LksObjectInfo info;
    OK(lks_read_object(reader, object, &info, &error));
    return info.pose.position;
}

static void the_ball_lands_and_the_crate_is_pushed(void) {
    Bumps bumps;
    LksBodyInfo body;
    LksContact contact;
    uint32_t count;
    run(180);
    OK(lks_read_state(reader, ball, BUMPS, &bumps, sizeof bumps, &error));
    CHECK(bumps.entered == 1 && bumps.left == 0 && bumps.tag == FLOOR_TAG);
    CHECK(within(bumps.speed, 20, 0.4) && within(position_of(ball).y, 0.5, 0.002));
    OK(lks_read_body(reader, ball, &body, &error));
    OK(lks_read_contacts(reader, ball, &contact, 1, &count, &error));
    CHECK(body.is_sleeping && count == 1 && within(contact.impulse * 60, 40, 0.1));
    FAILS(LKS_SHORT_BUFFER, "needs", lks_read_contacts(reader, crate, &contact, 1, &count, &error));
    CHECK(within(position_of(crate).x, 4.55, 0.15));
}

static uint64_t kick_tie_and_untie(void) {
    Bumps bumps;
    LksTether tether;
    LksFx tension;
    command(KICK, 5);
    OK(lks_read_state(reader, ball, BUMPS, &bumps, sizeof bumps, &error));
    CHECK(bumps.left == 1);
    command(TIE, 180);
    OK(lks_read_tether(reader, ball, &tether, &tension, &error));
    CHECK(tether.ends[0].object == ball && tether.max_length == LKS_FX(3));
    CHECK(within(tension, 80, 1) && within(position_of(ball).y, 3, 0.01));
    command(UNTIE, 40);
    FAILS(LKS_NOT_FOUND, "tied", lks_read_tether(reader, ball, &tether, NULL, &error));
    return hash_of(reader);
}

int main(void) {
    LksGame *game = new_game();
    LksSnapshot *saved;
    OK(lks_world_new(game, 0, &world, &error));
    OK(lks_tick_input_new(game, &input, &error));
    reader = lks_world_reader(world);
    OK(lks_tick_input_join(input, 1, 0, NULL, 0, &error));
    the_ball_lands_and_the_crate_is_pushed();
    command(MISUSE, 1);

    OK(lks_snapshot_new(reader, &saved, &error));
    uint64_t hash = kick_tie_and_untie();
    OK(lks_world_restore(world, saved, &error));
    CHECK(kick_tie_and_untie() == hash);

    lks_snapshot_free(saved);
    OK(lks_tick_input_free(input, &error));
    OK(lks_world_free(world, &error));
    lks_game_free(game);
    return 0;
}
