// A rocket that a script moves 5 m a tick through a gate of 1 cm.

#include "check.h"

static int enters, exits;

static LksStatus fly(void *user, LksSim *sim, const void *config, const void *input, void *state) {
    (void)user, (void)config, (void)input, (void)state;
    return lks_sim_set_position(sim, lks_sim_id(sim), V(0, 0, 3), NULL);
}

static LksStatus on_enter(void *user, LksSim *sim, const void *config, void *state,
                          LksObjectId other) {
    (void)user, (void)sim, (void)config, (void)state, (void)other;
    CHECK(enters++ == exits);
    return LKS_OK;
}

static LksStatus on_leave(void *user, LksSim *sim, const void *config, void *state,
                          LksObjectId other) {
    (void)user, (void)sim, (void)config, (void)state, (void)other;
    CHECK(++exits == enters);
    return LKS_OK;
}

static LksStatus on_start(void *user, LksSim *sim) {
    (void)user;
    LksObjectId id;
    OK(lks_sim_create(sim, lks_prefab_named("Gate"), lks_pose_at(V(0, 0, 0)), &id, &error));
    return lks_sim_create(sim, lks_prefab_named("Rocket"), lks_pose_at(V(0, 0, -2)), &id, NULL);
}

static void play(uint32_t is_detected) {
    LksGameBuilder *builder;
    OK(lks_game_builder_new(&builder, &error));
    LksBehaviourDef def = {sizeof def, .name = "Rocket", .simulate = fly,
                           .on_trigger_enter = on_enter, .on_trigger_exit = on_leave};
    LksPrefabBehaviour flies = {0};
    OK(lks_game_builder_add_behaviour(builder, &def, &flies.behaviour, &error));

    LksCollider *hull = new_box_collider(V(0.1, 0.1, 0.4), 0);
    LksCollider *pane = new_box_collider(V(2, 2, 0.01), 1);
    LksPrefabDef prefabs[] = {
        {sizeof *prefabs, 1, "Rocket", &flies, .collider = hull,
         .is_detected_by_triggers = is_detected},
        {sizeof *prefabs, 0, "Gate", .trigger = pane},
    };
    for (int i = 0; i < 2; i++) OK(lks_game_builder_add_prefab(builder, &prefabs[i], NULL, &error));
    DEFAULTS(LksRulesDef, rules, lks_rules_def_default);
    rules.on_start = on_start;
    OK(lks_game_builder_add_rules(builder, &rules, &error));

    LksGame *game;
    LksWorld *world;
    LksTickInput *input;
    OK(lks_game_builder_build(builder, &game, &error));
    OK(lks_world_new(game, 0, &world, &error));
    OK(lks_tick_input_new(game, &input, &error));
    OK(lks_world_step(world, input, &error));

    OK(lks_tick_input_free(input, &error));
    OK(lks_world_free(world, &error));
    lks_game_free(game);
    lks_collider_free(pane);
    lks_collider_free(hull);
    lks_game_builder_free(builder);
}

int main(void) {
    play(0);
    CHECK(enters == 0 && exits == 0);
    play(1);
    CHECK(enters == 1 && exits == 1);
    return 0;
}
