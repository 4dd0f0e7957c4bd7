// A compound body: its centre of mass, its parts' tags, and its scale in a level and during play.

#include "check.h"

enum { HANDLE = 1, HEAD = 2 };

static LksStatus on_command(void *user, LksSim *sim, LksPlayerId player, const uint8_t *bytes,
                            uint32_t length) {
    (void)player, (void)bytes, (void)length;
    LksObjectId mallet = *(const LksObjectId *)user;
    FAILS(LKS_INVALID_ARGUMENT, "scale", lks_sim_set_body_scale(sim, mallet, V(99, 1, 1), &error));
    return lks_sim_set_body_scale(sim, mallet, V(1, 1, 1), NULL);
}

// Two cubes of 1 m that lie on y = 0, at x = 0 and x = 3.
static void add_mallet(LksGameBuilder *builder) {
    LksLevelBuilder *parts;
    LksCollider *collider;
    OK(lks_level_builder_new(&parts, &error));
    add(parts, new_box(V(1, 1, 1)), V(0, 0.5, 0), HANDLE);
    add(parts, new_box(V(1, 1, 1)), V(3, 0.5, 0), HEAD);
    LksLevel *level = finish(parts);
    OK(lks_collider_from_level(level, 0, &collider, &error));

    DEFAULTS(LksBodySettings, body, lks_body_settings_default);
    CHECK(same(body.scale, V(1, 1, 1)) && body.bounce_threshold == LKS_FX(1));
    body.shape = LKS_BODY_COLLIDER;
    DEFAULTS(LksPrefabDef, prefab, lks_prefab_def_default);
    prefab.name = "Mallet";
    prefab.body = &body;
    prefab.collider = collider;
    OK(lks_game_builder_add_prefab(builder, &prefab, NULL, &error));
    lks_collider_free(collider);
    lks_level_free(level);
}

static LksGame *new_game(LksObjectId *mallet) {
    LksGameBuilder *builder;
    LksGame *game;
    uint32_t index;
    LksVec3 scale;
    LksLevelBuilder *floor = new_floor();
    OK(lks_level_builder_add_placement(floor, "Mallet", lks_pose_at(V(0, 1, 0)), NULL, 0, &index,
                                       &error));
    OK(lks_level_builder_set_placement_scale(floor, index, V(2, 1, 1), &error));
    FAILS(LKS_INVALID_ARGUMENT, "scale",
          lks_level_builder_set_placement_scale(floor, index, V(0, 1, 1), &error));
    LksLevel *level = finish(floor);
    OK(lks_level_placement_scale(level, index, &scale, &error));
    CHECK(same(scale, V(2, 1, 1)));

    OK(lks_game_builder_new(&builder, &error));
    OK(lks_game_builder_add_level(builder, level, &error));
    add_mallet(builder);
    DEFAULTS(LksRulesDef, rules, lks_rules_def_default);
    rules.user = mallet;
    rules.on_command = on_command;
    OK(lks_game_builder_add_rules(builder, &rules, &error));
    OK(lks_game_builder_build(builder, &game, &error));
    OK(lks_game_placed_object(game, 0, index, mallet, &error));
    lks_game_builder_free(builder);
    lks_level_free(level);
    return game;
}

int main(void) {
    LksObjectId mallet;
    LksGame *game = new_game(&mallet);
    LksWorld *world;
    LksTickInput *input;
    OK(lks_world_new(game, 0, &world, &error));
    OK(lks_tick_input_new(game, &input, &error));
    const LksReader *reader = lks_world_reader(world);
    for (int tick = 0; tick < 90; tick++) OK(lks_world_step(world, input, &error));

    LksBodyInfo body;
    LksContact contacts[4];
    uint32_t count;
    OK(lks_read_body(reader, mallet, &body, &error));
    CHECK(within(body.centre_of_mass.x, 3, 0.01) && within(body.centre_of_mass.y, 0.5, 0.01));
    OK(lks_read_contacts(reader, mallet, contacts, COUNT(contacts), &count, &error));
    CHECK(count == 2 && contacts[0].own_tag == HANDLE && contacts[1].own_tag == HEAD);

    OK(lks_tick_input_join(input, 1, 0, NULL, 0, &error));
    OK(lks_tick_input_command(input, 1, NULL, 0, &error));
    OK(lks_world_step(world, input, &error));
    OK(lks_read_body(reader, mallet, &body, &error));
    CHECK(within(body.centre_of_mass.x, 1.5, 0.01));

    OK(lks_tick_input_free(input, &error));
    OK(lks_world_free(world, &error));
    lks_game_free(game);
    return 0;
}
