// A client of the walker's game predicts only what is near, and keeps within a budget.

#include "walker.h"

enum { SECOND_US = 1000000 };

static LksVirtualMatch *match;
static LksSession *host, *client;

// The other machine cannot predict this.
static LksStatus fidget(void *user, const LksInputContext *context, void *input) {
    (void)user;
    ((Controls *)input)->walk[1] = tick_of(context->reader) % 2 ? 100 : -100;
    return LKS_OK;
}

static LksSession *add_session(LksGame *game, LksMode mode) {
    LksSession *session;
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    def.mode = mode;
    def.get_final_input = fidget;
    OK(lks_session_new(&def, &session, &error));
    DEFAULTS(LksLinkSettings, link, lks_link_settings_default);
    link.delay_us = 75000;
    OK(lks_virtual_match_add(match, session, mode == LKS_MODE_HOST ? NULL : &link, NULL, &error));
    return session;
}

static LksStats play(void) {
    LksStats stats;
    OK(lks_virtual_match_run_for(match, 3 * SECOND_US, &error));
    OK(lks_session_stats(client, &stats, &error));
    return stats;
}

int main(void) {
    LksGame *game = new_game();
    LksPrefabId player = lks_prefab_named("Player");
    OK(lks_virtual_match_new(1, NULL, NULL, &match, &error));
    host = add_session(game, LKS_MODE_HOST);
    client = add_session(game, LKS_MODE_CLIENT);
    FAILS(LKS_INVALID_ARGUMENT, "radius", lks_session_set_prediction_radius(client, -1, &error));
    FAILS(LKS_NOT_FOUND, "no prefab", lks_session_set_prefab_prediction(client, 1, 0, &error));
    FAILS(LKS_INVALID_ARGUMENT, "3 is not",
          lks_session_set_prefab_prediction(client, player, 3, &error));

    // The two stand 4 m apart.
    OK(lks_session_set_prediction_radius(client, LKS_FX(2), &error));
    CHECK(play().culled_objects == 1);
    LksShown shown[2];
    uint32_t count;
    OK(lks_view_list(client, LKS_VIEW_SHOWN, shown, 2, &count, &error));
    CHECK(count == 2);
    for (uint32_t i = 0; i < count; i++) {
        LksBool is_culled;
        OK(lks_session_is_culled(client, shown[i].id, &is_culled, &error));
        CHECK(is_culled == !shown[i].is_owner);
    }
    OK(lks_session_set_prefab_prediction(client, player, LKS_PREDICT_ALWAYS, &error));
    CHECK(play().culled_objects == 0 && play().input_delay_ticks == 0);

    // No processor makes a rollback in a microsecond.
    OK(lks_session_set_frame_budget(client, 1, &error));
    CHECK(play().input_delay_ticks >= 5);

    LksBool all_agree;
    OK(lks_virtual_match_finish(match, &all_agree, &error));
    CHECK(all_agree);
    OK(lks_virtual_match_free(match, &error));
    OK(lks_session_free(client, &error));
    OK(lks_session_free(host, &error));
    lks_game_free(game);
    return 0;
}
