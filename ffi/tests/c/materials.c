// A belt that a script reverses, and a jump-through platform.

#include "check.h"

enum { BELT = 5 };

static LksCollider *new_belt(void) {
    DEFAULTS(LksSurfaceMaterial, material, lks_surface_material_default);
    material.surface_velocity = V(2, 0, 0);
    LksCollider *plain = new_box_collider(V(20, 1, 4), 0), *belt;
    OK(lks_collider_with_material(plain, &material, &belt, &error));
    lks_collider_free(plain);
    return belt;
}

static LksLevel *new_level(void) {
    LksLevelBuilder *builder = new_floor();
    add(builder, new_box(V(4, 1, 4)), V(0, 2.5, 10), 0);
    DEFAULTS(LksSurfaceMaterial, material, lks_surface_material_default);
    material.is_one_sided = 1;
    material.friction = lks_fx_from_int(11);
    FAILS(LKS_INVALID_ARGUMENT, "friction",
          lks_level_builder_set_material(builder, 1, &material, &error));
    material.friction = 0;
    material.friction_combine = 5;
    FAILS(LKS_INVALID_ARGUMENT, "friction_combine",
          lks_level_builder_set_material(builder, 1, &material, &error));
    material.friction_combine = LKS_COMBINE_MINIMUM;
    FAILS(LKS_INVALID_ARGUMENT, "collider",
          lks_level_builder_set_material(builder, 2, &material, &error));
    OK(lks_level_builder_set_material(builder, 1, &material, &error));

    LksLevel *level = finish(builder);
    LksSurfaceMaterial read;
    OK(lks_level_material(level, 1, &read, sizeof read, &error));
    CHECK(memcmp(&read, &material, sizeof read) == 0);
    FAILS(LKS_NOT_FOUND, "collider 2", lks_level_material(level, 2, &read, sizeof read, &error));
    return level;
}

static LksVec3 after_move(LksCharacter *character, LksSpace *space, LksVec3 displacement) {
    LksCharacterInfo info;
    OK(lks_character_move(character, space, displacement, NULL, &error));
    OK(lks_character_info(character, &info, &error));
    return info.position;
}

static void without_a_world(void) {
    LksLevel *level = new_level();
    LksCollider *belt = new_belt();
    LksSpace *space;
    OK(lks_space_new(level, &space, &error));
    OK(lks_space_set_collider(space, BELT, belt, lks_pose_identity(), &error));
    DEFAULTS(LksCharacterSettings, settings, lks_character_settings_default);
    LksCharacter rider, *crowd[] = {&rider};
    OK(lks_character_init(&rider, 1, &settings, V(0, 1, 0), &error));
    after_move(&rider, space, V(0, -1, 0));
    OK(lks_space_set_surface_velocity_scale(space, BELT, lks_fx_from_int(-3), &error));
    OK(lks_space_advance_conveyors(space, crowd, 1, lks_fx_from_ratio(1, 6), &error));
    CHECK(within(after_move(&rider, space, V(0, 0, 0)).x, -1, 0.001));
    FAILS(LKS_NOT_FOUND, "6", lks_space_set_surface_velocity_scale(space, 6, 0, &error));

    after_move(&rider, space, V(0, 0, 10));
    CHECK(within(after_move(&rider, space, V(0, -1, 0)).y, 0.02, 0.001));
    CHECK(within(after_move(&rider, space, V(0, 5, 0)).y, 5.02, 0.001));
    CHECK(within(after_move(&rider, space, V(0, -9, 0)).y, 3.02, 0.001));
    OK(lks_character_drop_through(&rider, &error));
    CHECK(within(after_move(&rider, space, V(0, -9, 0)).y, 0.02, 0.001));
    lks_space_free(space);
    lks_collider_free(belt);
    lks_level_free(level);
}

static LksObjectId belt_id;

static LksStatus on_start(void *user, LksSim *sim) {
    (void)user;
    OK(lks_sim_create(sim, lks_prefab_named("Belt"), lks_pose_identity(), &belt_id, &error));
    return lks_sim_set_surface_velocity_scale(sim, belt_id, lks_fx_from_int(-1), NULL);
}

static void in_a_world(void) {
    LksGameBuilder *builder;
    OK(lks_game_builder_new(&builder, &error));
    LksCollider *belt = new_belt();
    LksPrefabDef prefab = {sizeof prefab, 0, "Belt", .collider = belt};
    OK(lks_game_builder_add_prefab(builder, &prefab, NULL, &error));
    DEFAULTS(LksRulesDef, rules, lks_rules_def_default);
    rules.on_start = on_start;
    OK(lks_game_builder_add_rules(builder, &rules, &error));
    LksGame *game;
    LksWorld *world;
    OK(lks_game_builder_build(builder, &game, &error));
    OK(lks_world_new(game, 0, &world, &error));

    LksFx scale;
    OK(lks_read_surface_velocity_scale(lks_world_reader(world), belt_id, &scale, &error));
    CHECK(scale == lks_fx_from_int(-1));
    OK(lks_world_free(world, &error));
    lks_game_free(game);
    lks_collider_free(belt);
    lks_game_builder_free(builder);
}

int main(void) {
    without_a_world();
    in_a_world();
    return 0;
}
