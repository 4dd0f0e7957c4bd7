// The character controller alone, in an engine that has its own entities and its own rollback.
//
// One entity climbs a flight of stairs, and another rides a lift. The engine then goes back a
// second, simulates it again, and checks that it reaches the same bytes.

#include <lockstride.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CLIMBER, RIDER, ENTITIES };
enum { LIFT_ID = 100, TICK_RATE = 60 };

typedef struct Entity {
    LksCharacter character;
    LksMotor motor;
} Entity;

// All that changes. It is plain bytes, so saving it is an assignment.
typedef struct State {
    Entity entities[ENTITIES];
    int64_t tick;
} State;

// What never needs saving.
typedef struct Engine {
    LksSpace *space;
    LksCollider *lift;
} Engine;

static LksError error;

static void must(LksStatus status) {
    if (status == LKS_OK) return;
    fprintf(stderr, "%s: %s\n", lks_status_name(status), error.message);
    exit(EXIT_FAILURE);
}

static void add_box(LksLevelBuilder *builder, LksVec3 size, LksVec3 centre) {
    LksShape *box;
    must(lks_shape_new_box(size, &box, &error));
    must(lks_level_builder_add(builder, box, lks_pose_at(centre), NULL, NULL, &error));
    lks_shape_free(box);
}

// A floor, then four steps of 0.25 m from x = 2, then a wall at x = 8.
static LksLevel *new_level(void) {
    LksLevelBuilder *builder;
    LksLevel *level;
    must(lks_level_builder_new(&builder, &error));
    add_box(builder, (LksVec3){LKS_FX(40), LKS_FX(1), LKS_FX(40)}, (LksVec3){0, LKS_FX(-0.5), 0});
    for (int step = 0; step < 4; step++) {
        LksVec3 size = {LKS_FX(6) - step * LKS_FX(1), LKS_FX(0.25), LKS_FX(4)};
        add_box(builder, size, (LksVec3){LKS_FX(8) - size.x / 2, step * size.y + size.y / 2, 0});
    }
    add_box(builder, (LksVec3){LKS_FX(1), LKS_FX(8), LKS_FX(4)}, (LksVec3){LKS_FX(8.5), 0, 0});
    must(lks_level_builder_build(builder, &level, &error));
    lks_level_builder_free(builder);
    return level;
}

static Engine new_engine(void) {
    Engine engine;
    LksLevel *level = new_level();
    must(lks_space_new(level, &engine.space, &error));
    lks_level_free(level);

    LksShape *deck;
    must(lks_shape_new_box((LksVec3){LKS_FX(3), LKS_FX(0.2), LKS_FX(3)}, &deck, &error));
    must(lks_collider_new(deck, NULL, 0, &engine.lift, &error));
    lks_shape_free(deck);
    return engine;
}

// Its top starts 0.2 m up, and rises a metre each second.
static LksPose lift_pose(int64_t tick) {
    LksFx risen = lks_fx_from_ratio((int32_t)tick, TICK_RATE);
    return lks_pose_at((LksVec3){LKS_FX(-6), LKS_FX(0.1) + risen, 0});
}

static void spawn(State *state, int index, LksVec3 feet) {
    Entity *entity = &state->entities[index];
    must(lks_character_init(&entity->character, (uint64_t)index + 1, NULL, feet, &error));
    must(lks_motor_init(&entity->motor, NULL, &error));
}

// The space only mirrors the state. Tell it where things are at the start and after a rollback.
static void mirror(const Engine *engine, const State *state) {
    must(lks_space_clear(engine->space, &error));
    must(lks_space_set_collider(engine->space, LIFT_ID, engine->lift, lift_pose(state->tick),
                                &error));
    for (int i = 0; i < ENTITIES; i++)
        must(lks_character_sync(&state->entities[i].character, engine->space, &error));
}

// Platforms move first and carry their riders; then each character moves itself.
static void step(const Engine *engine, State *state) {
    LksCharacter *characters[ENTITIES];
    for (int i = 0; i < ENTITIES; i++) characters[i] = &state->entities[i].character;
    state->tick++;
    must(lks_space_move_collider(engine->space, LIFT_ID, lift_pose(state->tick), &error));
    must(lks_space_advance_colliders(engine->space, characters, ENTITIES, NULL, &error));

    for (int i = 0; i < ENTITIES; i++) {
        LksMotorInput input = {.walk = {i == CLIMBER ? LKS_FX(1) : 0, 0, 0}};
        must(lks_motor_step(&state->entities[i].motor, characters[i], engine->space, &input,
                            lks_fx_from_ratio(1, TICK_RATE), NULL, &error));
    }
}

// Prints where an entity is, and gives whether it stands within 5 cm of (x, y).
static int stands_at(const char *name, const Entity *entity, LksFx x, LksFx y) {
    LksCharacterInfo info;
    must(lks_character_info(&entity->character, &info, &error));
    printf("the %s is at x = %.2f, y = %.2f\n", name, lks_fx_to_double(info.position.x),
           lks_fx_to_double(info.position.y));
    return info.is_grounded && lks_vec3_distance(info.position, (LksVec3){x, y, 0}) < LKS_FX(0.05);
}

int main(void) {
    if (lks_abi_version() != LKS_ABI_VERSION) {
        fprintf(stderr, "Lockstride %s does not suit this program\n", lks_version());
        return EXIT_FAILURE;
    }
    Engine engine = new_engine();
    State state = {0};
    spawn(&state, CLIMBER, (LksVec3){0, LKS_FX(0.02), 0});
    spawn(&state, RIDER, (LksVec3){LKS_FX(-6), LKS_FX(0.22), 0});
    mirror(&engine, &state);

    while (state.tick < TICK_RATE) step(&engine, &state);
    State saved = state;
    while (state.tick < 2 * TICK_RATE) step(&engine, &state);
    State first_time = state;

    state = saved;
    mirror(&engine, &state);
    while (state.tick < 2 * TICK_RATE) step(&engine, &state);

    int is_right = memcmp(&state, &first_time, sizeof state) == 0;
    printf("after a rollback, the bytes %s\n", is_right ? "are the same" : "differ");
    is_right &= stands_at("climber", &state.entities[CLIMBER], LKS_FX(7.5), LKS_FX(1));
    is_right &= stands_at("rider", &state.entities[RIDER], LKS_FX(-6), LKS_FX(2.2));

    lks_collider_free(engine.lift);
    lks_space_free(engine.space);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
