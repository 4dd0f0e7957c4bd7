// A target that moves a metre a tick is shot where the player saw it.

#include "check.h"

enum { HEAD = 1, BODY, SHIELD };

static const LksPlayerId player = 1;
static LksObjectId target;
static int looks;

static LksStatus on_start(void *user, LksSim *sim) {
    (void)user;
    return lks_sim_create(sim, lks_prefab_named("Target"), lks_pose_at(V(0, 0, 15)), &target, NULL);
}

static uint64_t tag_at(LksSim *sim, LksPlayerId who, double x, double y) {
    LksHit hit;
    OK(lks_sim_rewind_cast_ray(sim, who, V(x, y, 0), V(0, 0, 1), LKS_FX(50), NULL, &hit, &error));
    CHECK(hit.collider.kind == (hit.tag ? LKS_COLLIDER_HITBOX : LKS_COLLIDER_NONE));
    return hit.tag;
}

// At tick 20, for a player whose lag is 4.5 ticks.
static void look(LksSim *sim) {
    LksTickTime time;
    LksSeenObject seen;
    OK(lks_sim_rewind_time(sim, player, &time, &error));
    CHECK(time.tick == 16 && time.fraction == LKS_FX(0.5));
    OK(lks_sim_rewind_object(sim, player, target, &seen, &error));
    CHECK(same(seen.pose.position, V(15.5, 0, 15)) && seen.height == 0);
    FAILS(LKS_NOT_FOUND, "no object", lks_sim_rewind_object(sim, player, 7, &seen, &error));
    CHECK(tag_at(sim, player, 15.5, 2) == HEAD && tag_at(sim, player, 20, 2) == 0);
    CHECK(tag_at(sim, 0, 20, 2) == HEAD);

    LksHit hits[2];
    uint32_t count;
    LksQueryShape ball = lks_query_shape_sphere(V(15.5, 1, 0), LKS_FX(0.1));
    OK(lks_sim_rewind_cast(sim, player, &ball, V(0, 0, 1), LKS_FX(50), NULL, hits, &error));
    CHECK(hits[0].collider.id == target && within(hits[0].distance, 14.6, 1e-4));
    OK(lks_sim_rewind_cast_all(sim, player, &ball, V(0, 0, 1), LKS_FX(50), NULL, hits, 2, &count,
                               &error));
    CHECK(count == 1 && hits[0].tag == BODY);
    ball = lks_query_shape_sphere(V(15.5, 4, 15), LKS_FX(0.1));
    OK(lks_sim_rewind_overlap(sim, player, &ball, NULL, hits, 2, &count, &error));
    CHECK(count == 1 && hits[0].tag == SHIELD);

    LksHitbox boxes[3];
    LksDebugLine lines[12];
    OK(lks_sim_rewind_hitboxes(sim, player, target, boxes, 3, &count, &error));
    CHECK(count == 3 && boxes[2].shape == LKS_HITBOX_BOX && boxes[2].surface.layer == 4);
    OK(lks_hitbox_debug_draw(&boxes[2], 1, lines, 12, &count, &error));
    CHECK(count == 12 && lines[0].kind == LKS_LINE_REWOUND_HITBOXES);
    CHECK(same(lines[0].from, V(15, 3.5, 14.5)));

    LksPose lean = lks_pose_at(V(1, 2, 0));
    OK(lks_sim_set_hitbox_pose(sim, target, 0, &lean, &error));
    OK(lks_sim_set_hitbox_enabled(sim, target, 1, 0, &error));
    OK(lks_read_hitboxes(lks_sim_reader(sim), target, boxes, 3, &count, &error));
    CHECK(count == 2 && same(boxes[0].pose.position, V(21, 2, 15)));
    OK(lks_sim_set_hitbox_pose(sim, target, 0, NULL, &error));
    CHECK(tag_at(sim, 0, 20, 2) == HEAD);
    FAILS(LKS_NOT_FOUND, "no hitbox 3", lks_sim_set_hitbox_enabled(sim, target, 3, 0, &error));
    OK(lks_sim_set_hitboxes_enabled(sim, target, 0, &error));
    CHECK(tag_at(sim, player, 15.5, 2) == 0);
    looks++;
}

static LksStatus run(void *user, LksSim *sim, const void *config, const void *input, void *state) {
    (void)user, (void)config, (void)input, (void)state;
    uint64_t tick = tick_of(lks_sim_reader(sim));
    OK(lks_sim_set_position(sim, target, V((double)tick, 0, 15), &error));
    if (tick == 19) {
        // A lag of 15 ticks is cut to the bound, which is 6.
        CHECK(tag_at(sim, player, 13, 2) == HEAD && tag_at(sim, player, 4, 2) == 0);
        looks++;
    }
    if (tick == 20) look(sim);
    return LKS_OK;
}

// A view has the hitboxes between two ticks, where it draws their object.
static void draw(LksGame *game) {
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    LksSession *session;
    OK(lks_session_new(&def, &session, &error));
    for (uint64_t now_us = 0; now_us < 100000; now_us += 7000)
        OK(lks_session_update(session, now_us, &error));
    LksShown shown;
    LksHitbox boxes[3];
    uint32_t count;
    OK(lks_view_get(session, target, &shown, &error));
    OK(lks_view_hitboxes(session, target, boxes, 3, &count, &error));
    CHECK(count == 3 && boxes[0].surface.tag == HEAD && shown.pose.position.x % LKS_FX(1) != 0);
    CHECK(same(boxes[0].pose.position, lks_vec3_add(shown.pose.position, V(0, 2, 0))));
    FAILS(LKS_NOT_FOUND, "not drawn", lks_view_hitboxes(session, 7, boxes, 3, &count, &error));
    OK(lks_session_free(session, &error));
}

int main(void) {
    LksGameBuilder *builder;
    OK(lks_game_builder_new(&builder, &error));
    OK(lks_game_builder_set_max_rewind(builder, 100000, &error));
    LksBehaviourDef def = {sizeof def, .name = "Runner", .simulate = run};
    LksPrefabBehaviour runs = {0};
    OK(lks_game_builder_add_behaviour(builder, &def, &runs.behaviour, &error));

    LksHitbox hitboxes[] = {
        lks_hitbox_sphere(HEAD, V(0, 2, 0), LKS_FX(0.15)),
        lks_hitbox_capsule(BODY, lks_pose_at(V(0, 1, 0)), LKS_FX(0.3), LKS_FX(1.5)),
        lks_hitbox_box(SHIELD, lks_pose_at(V(0, 4, 0)), V(1, 1, 1)),
    };
    hitboxes[2].surface.layer = 4;
    LksPrefabDef prefab = {
        sizeof prefab, 1, "Target", &runs, .hitboxes = hitboxes, .hitbox_count = COUNT(hitboxes),
        .rewind = 9};
    FAILS(LKS_INVALID_ARGUMENT, "rewind mode",
          lks_game_builder_add_prefab(builder, &prefab, NULL, &error));
    prefab.rewind = LKS_REWIND_VERIFIED;
    hitboxes[0].height = LKS_FX(1);
    FAILS(LKS_INVALID_ARGUMENT, "no `height`",
          lks_game_builder_add_prefab(builder, &prefab, NULL, &error));
    hitboxes[0].height = 0;
    OK(lks_game_builder_add_prefab(builder, &prefab, NULL, &error));
    DEFAULTS(LksRulesDef, rules, lks_rules_def_default);
    rules.on_start = on_start;
    OK(lks_game_builder_add_rules(builder, &rules, &error));

    LksGame *game;
    LksWorld *world;
    LksTickInput *input;
    OK(lks_game_builder_build(builder, &game, &error));
    OK(lks_world_new(game, 0, &world, &error));
    OK(lks_tick_input_new(game, &input, &error));
    OK(lks_tick_input_join(input, player, 0, NULL, 0, &error));
    for (int tick = 1; tick <= 20; tick++) {
        LksFx lag = tick == 19 ? LKS_FX(15) : LKS_FX(4.5);
        OK(lks_tick_input_set_view_lag(input, player, LKS_FX(1), lag, &error));
        OK(lks_world_step(world, input, &error));
    }
    CHECK(looks == 2);
    draw(game);

    OK(lks_tick_input_free(input, &error));
    OK(lks_world_free(world, &error));
    lks_game_free(game);
    lks_game_builder_free(builder);
    return 0;
}
