// Box queries, all hits, contact points, a trigger's contents and debug drawing, on a crate that
// lands in a trigger.

#include "check.h"

static uint32_t landings;

static LksStatus on_land(void *user, LksSim *sim, const void *config, void *state,
                         const LksContact *contact) {
    (void)user, (void)config, (void)state;
    LksContactPoint points[4];
    uint32_t count;
    LksFx sum = 0;
    OK(lks_sim_contact_points(sim, points, COUNT(points), &count, &error));
    CHECK(count == 4);
    for (uint32_t i = 0; i < count; i++) sum += points[i].impulse;
    CHECK(within(sum, lks_fx_to_double(contact->impulse), 1e-6));
    landings++;
    return LKS_OK;
}

static LksGame *new_game(void) {
    LksLevelBuilder *parts = new_floor();
    for (uint32_t wall = 1; wall <= 3; wall++)
        add(parts, new_box(V(1, 4, 4)), V(5.0 * wall, 2, 0), wall);
    OK(lks_level_builder_add_placement(parts, "Crate", lks_pose_at(V(0, 1, 0)), NULL, 0, NULL,
                                       &error));
    OK(lks_level_builder_add_placement(parts, "Zone", lks_pose_at(V(0, 0, 0)), NULL, 0, NULL,
                                       &error));
    LksLevel *level = finish(parts);
    LksGameBuilder *builder;
    OK(lks_game_builder_new(&builder, &error));
    OK(lks_game_builder_add_level(builder, level, &error));

    LksBehaviourDef def = {sizeof def, .name = "Lander", .on_contact_enter = on_land};
    LksPrefabBehaviour lands = {0};
    OK(lks_game_builder_add_behaviour(builder, &def, &lands.behaviour, &error));
    DEFAULTS(LksBodySettings, body, lks_body_settings_default);
    body.shape = LKS_BODY_BOX;
    body.box_size = V(1, 1, 1);
    LksCollider *zone = new_box_collider(V(3, 3, 3), 1);
    LksPrefabDef prefabs[] = {
        {sizeof *prefabs, 1, "Crate", &lands, .body = &body},
        {sizeof *prefabs, 0, "Zone", .trigger = zone},
    };
    for (int i = 0; i < 2; i++) OK(lks_game_builder_add_prefab(builder, &prefabs[i], NULL, &error));
    LksGame *game;
    OK(lks_game_builder_build(builder, &game, &error));
    lks_collider_free(zone);
    lks_level_free(level);
    lks_game_builder_free(builder);
    return game;
}

static void query(const LksSpace *space) {
    LksHit hit, hits[8];
    uint32_t count;
    LksPose turned = {V(0, 3, 0), lks_quat_from_yaw_degrees(LKS_FX(45))};
    LksQueryShape shapes[] = {
        lks_query_shape_point(V(0, 3, 0)),
        lks_query_shape_sphere(V(0, 3, 0), LKS_FX(1)),
        lks_query_shape_capsule(V(0, 3, 0), V(1, 3, 0), LKS_FX(1)),
        lks_query_shape_box(turned, V(2, 1, 2)),
    };
    const double reaches[] = {0, 1, 2, 1.41421};
    for (uint32_t i = 0; i < COUNT(shapes); i++) {
        OK(lks_space_cast(space, &shapes[i], V(1, 0, 0), LKS_FX(99), NULL, &hit, &error));
        CHECK(hit.tag == 1 && within(hit.distance, 4.5 - reaches[i], 1e-4));
        OK(lks_space_cast_all(space, &shapes[i], V(1, 0, 0), LKS_FX(99), NULL, hits, 8, &count,
                              &error));
        CHECK(count == 3 && memcmp(hits, &hit, sizeof hit) == 0 && hits[2].tag == 3);
    }
    // A short buffer gets the nearest.
    LksQueryShape beyond = lks_query_shape_point(V(20, 3, 0));
    OK(lks_space_cast_all(space, &beyond, V(-1, 0, 0), LKS_FX(99), NULL, hits, 2, &count, &error));
    CHECK(count == 2 && hits[0].tag == 3 && hits[1].tag == 2);

    LksQueryShape bar = lks_query_shape_box(lks_pose_at(V(7.5, 3, 0)), V(4.5, 1, 1));
    OK(lks_space_overlap(space, &bar, NULL, hits, 8, &count, &error));
    CHECK(count == 2 && hits[1].tag == 2 && within(hits[1].distance, -0.25, 1e-5));
    FAILS(LKS_SHORT_BUFFER, "needs 2",
          lks_space_overlap(space, &bar, NULL, hits, 1, &count, &error));
    memset(&bar, 0xff, sizeof bar);
    FAILS(LKS_INVALID_ARGUMENT, "`shape`",
          lks_space_overlap(space, &bar, NULL, hits, 8, &count, &error));
}

static void list(const LksReader *reader, LksObjectId crate, LksObjectId zone) {
    LksObjectId found;
    LksContactPoint points[4];
    uint32_t count;
    OK(lks_read_objects_in_trigger(reader, zone, &found, 1, &count, &error));
    CHECK(count == 1 && found == crate);
    OK(lks_read_triggers_containing(reader, crate, &found, 1, &count, &error));
    CHECK(count == 1 && found == zone);
    FAILS(LKS_NOT_FOUND, "object",
          lks_read_objects_in_trigger(reader, 9, &found, 1, &count, &error));
    OK(lks_read_contact_points(reader, crate, points, COUNT(points), &count, &error));
    CHECK(count == 4 && points[0].collider.kind == LKS_COLLIDER_LEVEL);
    CHECK(within(lks_fx_abs(points[0].point.x), 0.5, 0.01) && same(points[0].normal, V(0, 1, 0)));
}

static void draw(LksSession *session, LksObjectId zone) {
    LksDebugLine lines[100];
    uint32_t count;
    // Six boxes, four contact points and a centre of mass.
    OK(lks_view_debug_draw(session, NULL, lines, COUNT(lines), &count, &error));
    CHECK(count == 6 * 12 + 4 + 3 && lines[0].kind == LKS_LINE_LEVEL);
    OK(lks_space_debug_draw(lks_session_space(session), NULL, lines, COUNT(lines), &count, &error));
    CHECK(count == 6 * 12);
    DEFAULTS(LksDebugDrawSettings, settings, lks_debug_draw_settings_default);
    settings.kinds = LKS_LINE_TRIGGERS;
    settings.centre = V(0, 1.5, 0);
    settings.half_extents = V(9, 0.1, 9);
    OK(lks_read_debug_draw(lks_session_verified(session), &settings, lines, 8, &count, &error));
    CHECK(count == 8 && lines[0].object == zone && lines[0].colour == 0xffe02e);
}

int main(void) {
    LksGame *game = new_game();
    LksSession *session;
    LksObjectId crate, zone;
    OK(lks_game_placed_object(game, 0, 0, &crate, &error));
    OK(lks_game_placed_object(game, 0, 1, &zone, &error));
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    OK(lks_session_new(&def, &session, &error));
    for (uint64_t frame = 0; frame < 60; frame++)
        OK(lks_session_update(session, frame * 17000, &error));
    CHECK(landings == 1);

    query(lks_session_space(session));
    list(lks_session_predicted(session), crate, zone);
    draw(session, zone);
    OK(lks_session_free(session, &error));
    lks_game_free(game);
    return 0;
}
