// Loads a save of one version of a game into the next.

#include "check.h"

typedef struct Before {
    uint16_t gold;
    uint8_t keys[2];
} Before;

typedef struct After {
    uint32_t lives, coins, key_count;
} After;

static LksBehaviourId hero_id;

static LksStatus count_keys(void *user, LksSim *sim, LksObjectId object) {
    uint32_t count, key;
    uint8_t narrow;
    ++*(int *)user;
    FAILS(LKS_NOT_FOUND, "Hero.hat", lks_sim_count_old(sim, "Hero.hat", &count, &error));
    FAILS(LKS_BAD_DATA, "stored as u16",
          lks_sim_read_old(sim, "Hero.gold", LKS_TYPE_U8, NULL, &narrow, 1, &error));
    OK(lks_sim_count_old(sim, "Hero.keys", &count, &error));
    OK(lks_sim_read_old(sim, "Hero.keys[1]", LKS_TYPE_U32, NULL, &key, sizeof key, &error));
    void *hero;
    OK(lks_sim_state(sim, object, hero_id, sizeof(After), &hero, &error));
    ((After *)hero)->key_count = count * key;
    return LKS_OK;
}

static LksStatus no_old_values(void *user, LksSim *sim) {
    uint32_t count;
    (void)user;
    FAILS(LKS_WRONG_PHASE, "migration", lks_sim_count_old(sim, "Hero.keys", &count, &error));
    return LKS_OK;
}

// The last placement is the first hero.
static LksGameBuilder *new_version(LksSchema *schema, const void *start, uint32_t size,
                                   uint32_t heroes) {
    LksLevelBuilder *plan = new_floor();
    uint32_t index;
    OK(lks_level_builder_set_key(plan, "hall", &error));
    OK(lks_level_builder_set_collider_key(plan, 0, "floor", &error));
    FAILS(LKS_INVALID_ARGUMENT, "index", lks_level_builder_set_placement_key(plan, 0, "a", &error));
    for (uint32_t left = heroes; left > 0; left--) {
        OK(lks_level_builder_add_placement(plan, "hero", lks_pose_at(V(left, 0, 0)), NULL, 0,
                                           &index, &error));
        OK(lks_level_builder_set_placement_key(plan, index, left == 1 ? "first" : "new", &error));
    }
    LksLevel *level = finish(plan);
    OK(lks_level_find_placement(level, "first", &index, &error));
    CHECK(index == heroes - 1);
    OK(lks_level_find_collider(level, "floor", &index, &error));
    FAILS(LKS_NOT_FOUND, "roof", lks_level_find_collider(level, "roof", &index, &error));

    LksGameBuilder *builder;
    DEFAULTS(LksBehaviourDef, hero, lks_behaviour_def_default);
    DEFAULTS(LksPrefabDef, prefab, lks_prefab_def_default);
    DEFAULTS(LksRulesDef, rules, lks_rules_def_default);
    OK(lks_game_builder_new(&builder, &error));
    OK(lks_game_builder_set_build_id(builder, heroes == 1 ? "1.0" : "1.1", &error));
    OK(lks_game_builder_add_level(builder, level, &error));
    hero.name = "Hero";
    hero.state = schema;
    OK(lks_game_builder_add_behaviour(builder, &hero, &hero_id, &error));
    LksPrefabBehaviour attached = {.behaviour = hero_id, .state = start, .state_size = size};
    prefab.name = "hero";
    prefab.behaviours = &attached;
    prefab.behaviour_count = 1;
    OK(lks_game_builder_add_prefab(builder, &prefab, NULL, &error));
    rules.on_start = no_old_values;
    OK(lks_game_builder_add_rules(builder, &rules, &error));
    lks_level_free(level);
    lks_schema_free(schema);
    return builder;
}

static LksGame *build(LksGameBuilder *builder) {
    LksGame *game;
    OK(lks_game_builder_build(builder, &game, &error));
    return game;
}

int main(void) {
    static uint8_t save[1 << 14];
    uint64_t length;
    LksSchema *schema;
    LksWorld *world;
    LksObjectId first;
    LksField before[] = {LKS_FIELD(Before, gold, LKS_TYPE_U16),
                         LKS_ARRAY_FIELD(Before, keys, LKS_TYPE_U8)};
    OK(lks_schema_new("Before", sizeof(Before), before, COUNT(before), &schema, &error));
    LksGameBuilder *builder = new_version(schema, &(Before){700, {1, 4}}, sizeof(Before), 1);
    LksGame *game = build(builder);
    OK(lks_game_placed_object(game, 0, 0, &first, &error));
    OK(lks_world_new(game, 1, &world, &error));
    OK(lks_read_bytes(lks_world_reader(world), save, sizeof save, &length, &error));
    OK(lks_world_free(world, &error));
    lks_game_free(game);
    lks_game_builder_free(builder);

    LksSnapshot *loaded;
    LksField after[] = {LKS_FIELD(After, lives, LKS_TYPE_U32),
                        LKS_FIELD(After, coins, LKS_TYPE_U32),
                        LKS_FIELD(After, key_count, LKS_TYPE_U32)};
    OK(lks_schema_new("After", sizeof(After), after, COUNT(after), &schema, &error));
    builder = new_version(schema, &(After){3, 0, 0}, sizeof(After), 2);
    game = build(builder);
    FAILS(LKS_BAD_DATA, "`Hero.gold`",
          lks_snapshot_from_bytes(game, save, length, &loaded, &error));
    lks_game_free(game);

    int calls = 0;
    FAILS(LKS_NULL_POINTER, "convert",
          lks_game_builder_add_migration(builder, LKS_MIGRATION_CONVERT, "a", NULL, NULL, NULL,
                                         &error));
    OK(lks_game_builder_add_migration(builder, LKS_MIGRATION_RENAME, "Hero.gold", "coins", NULL,
                                      NULL, &error));
    OK(lks_game_builder_add_migration(builder, LKS_MIGRATION_CONVERT, "Hero.keys", NULL, count_keys,
                                      &calls, &error));
    game = build(builder);
    OK(lks_snapshot_from_bytes(game, save, length, &loaded, &error));
    After hero;
    OK(lks_read_state(lks_snapshot_reader(loaded), first, hero_id, &hero, sizeof hero, &error));
    CHECK(hero.lives == 3 && hero.coins == 700 && hero.key_count == 8 && calls == 1);

    LksLoadReport report;
    LksLoadChange change;
    OK(lks_snapshot_load_report(loaded, &report, &error));
    CHECK(report.format_version == 2 && strcmp(report.build_id, "1.0") == 0);
    OK(lks_snapshot_load_change(loaded, 0, &change, &error));
    CHECK(change.kind == LKS_CHANGE_ADDED && strcmp(change.field, "Hero.lives") == 0);
    OK(lks_snapshot_load_change(loaded, report.changes - 1, &change, &error));
    CHECK(change.kind == LKS_CHANGE_OBJECT_ADDED && change.prefab == lks_prefab_named("hero"));
    CHECK(change.object != first && strstr(change.text, "is new"));
    FAILS(LKS_NOT_FOUND, "change",
          lks_snapshot_load_change(loaded, report.changes, &change, &error));
    lks_snapshot_free(loaded);
    lks_game_free(game);
    lks_game_builder_free(builder);
    return 0;
}
