// A small game: players walk and jump in a level with a step, a ledge and a wall. twin.rs has the
// same game in Rust.

#ifndef WALKER_H
#define WALKER_H

#include "check.h"

typedef struct Controls {
    LksAxis walk[2];
    LksPress jump;
} Controls;

typedef struct Walker {
    LksFx pace;
} Walker;

// It has padding, which must not reach the hash.
typedef struct Tally {
    uint8_t jumps;
    LksFx highest;
} Tally;

typedef struct Jumped {
    LksVec3 from;
} Jumped;

// Ids count from 1 in the order added.
enum { CONTROLS = 1, WALKER = 1, JUMPED = 1 };

static LksStatus simulate(void *user, LksSim *sim, const void *config, const void *input,
                          void *state) {
    const Walker *walker = config;
    const Controls *controls = input;
    Tally *tally = state;
    LksObjectId self = lks_sim_id(sim);
    (void)user;

    LksVec3 stick = {lks_axis_to_fx(controls->walk[0]), 0, lks_axis_to_fx(controls->walk[1])};
    LksMotorInput wish = {.walk = lks_vec3_mul(stick, walker->pace), .jump = controls->jump};
    OK(lks_sim_step_motor(sim, self, &wish, NULL, &error));

    LksCharacterInfo character;
    LksMotor motor;
    LksMotorInfo motion;
    OK(lks_read_character_info(lks_sim_reader(sim), self, &character, &error));
    OK(lks_read_motor(lks_sim_reader(sim), self, &motor, &error));
    OK(lks_motor_info(&motor, &motion, &error));
    if (character.position.y > tally->highest) tally->highest = character.position.y;
    if (!motion.has_jumped) return LKS_OK;

    tally->jumps++;
    Jumped jumped = {character.position};
    return lks_sim_raise(sim, JUMPED, &jumped, sizeof jumped, NULL);
}

static LksStatus sanitize(void *user, LksPlayerId player, void *input) {
    Controls *controls = input;
    (void)user, (void)player;
    if (controls->walk[0] < 0) controls->walk[0] = 0;
    return LKS_OK;
}

static LksLevel *new_course(void) {
    LksLevelBuilder *builder = new_floor();
    add(builder, new_box(V(10, 0.25, 20)), V(7, 0.125, 0), 0); // a step at x = 2
    add(builder, new_box(V(6, 1, 20)), V(9, 0.5, 0), 0);       // a ledge at x = 6
    add(builder, new_box(V(2, 8, 20)), V(11, 4, 0), 0);        // a wall at x = 10
    return finish(builder);
}

static LksGame *new_game(void) {
    LksField fields[] = {
        LKS_ARRAY_FIELD(Controls, walk, LKS_TYPE_AXIS), LKS_FIELD(Controls, jump, LKS_TYPE_PRESS),
        LKS_FIELD(Walker, pace, LKS_TYPE_FX),           LKS_FIELD(Tally, jumps, LKS_TYPE_U8),
        LKS_FIELD(Tally, highest, LKS_TYPE_FX),         LKS_FIELD(Jumped, from, LKS_TYPE_VEC3),
    };
    LksSchema *schemas[4];
    OK(lks_schema_new("Controls", sizeof(Controls), fields, 2, &schemas[0], &error));
    OK(lks_schema_new("Walker", sizeof(Walker), fields + 2, 1, &schemas[1], &error));
    OK(lks_schema_new("Tally", sizeof(Tally), fields + 3, 2, &schemas[2], &error));
    OK(lks_schema_new("Jumped", sizeof(Jumped), fields + 5, 1, &schemas[3], &error));

    LksGameBuilder *builder;
    LksLevel *level = new_course();
    OK(lks_game_builder_new(&builder, &error));
    OK(lks_game_builder_add_level(builder, level, &error));
    lks_level_free(level);

    DEFAULTS(LksInputDef, input, lks_input_def_default);
    input.schema = schemas[0];
    input.sanitize_input = sanitize;
    DEFAULTS(LksBehaviourDef, behaviour, lks_behaviour_def_default);
    behaviour.name = "Walker";
    behaviour.config = schemas[1];
    behaviour.state = schemas[2];
    behaviour.simulate = simulate;
    LksBehaviourId walker_id;
    LksEventKind jumped_kind;
    OK(lks_game_builder_add_input(builder, &input, &behaviour.input, &error));
    OK(lks_game_builder_add_behaviour(builder, &behaviour, &walker_id, &error));
    OK(lks_game_builder_add_event(builder, schemas[3], &jumped_kind, &error));
    CHECK(behaviour.input == CONTROLS && walker_id == WALKER && jumped_kind == JUMPED);
    for (int i = 0; i < 4; i++) lks_schema_free(schemas[i]);

    Walker walker = {LKS_FX(0.8)};
    Tally tally;
    memset(&tally, 0xAB, sizeof tally);
    tally.jumps = 0;
    tally.highest = 0;
    LksPrefabBehaviour attached = {&walker, &tally, sizeof walker, sizeof tally, WALKER, {0}};
    DEFAULTS(LksCharacterSettings, character, lks_character_settings_default);
    DEFAULTS(LksMotorSettings, motor, lks_motor_settings_default);
    motor.jump_height = LKS_FX(1.2);
    DEFAULTS(LksPrefabDef, prefab, lks_prefab_def_default);
    prefab.name = "Player";
    prefab.behaviours = &attached;
    prefab.behaviour_count = 1;
    prefab.character = &character;
    prefab.motor = &motor;
    LksPrefabId player;
    LksPose spawns[] = {lks_pose_at(V(0, 0.02, 0)), lks_pose_at(V(0, 0.02, 4))};
    OK(lks_game_builder_add_prefab(builder, &prefab, &player, &error));
    OK(lks_game_builder_add_player_spawner(builder, player, 0, spawns, COUNT(spawns), &error));

    LksGame *game;
    OK(lks_game_builder_build(builder, &game, &error));
    lks_game_builder_free(builder);
    return game;
}

#endif
