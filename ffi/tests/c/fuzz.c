// Fuzzes the walker's game, and then a game that counts commands outside its STATE.

#include "walker.h"

static LksStatus count_in_a_static(void *user, LksSim *sim, LksPlayerId player, const uint8_t *bytes,
                                   uint32_t length) {
    static uint32_t commands;
    (void)user, (void)player, (void)bytes, (void)length;
    lks_sim_random(sim)->state = ++commands;
    return LKS_OK;
}

static LksStatus refuse(void *user, LksSim *sim, LksPlayerId player, const uint8_t *bytes,
                        uint32_t length) {
    (void)user, (void)player, (void)bytes, (void)length;
    return lks_sim_fail(sim, "no such command");
}

static LksGame *new_game_with(LksMessageFn on_command) {
    LksGameBuilder *builder;
    LksGame *game;
    DEFAULTS(LksRulesDef, rules, lks_rules_def_default);
    rules.on_command = on_command;
    OK(lks_game_builder_new(&builder, &error));
    OK(lks_game_builder_add_rules(builder, &rules, &error));
    OK(lks_game_builder_build(builder, &game, &error));
    lks_game_builder_free(builder);
    return game;
}

int main(void) {
    uint8_t bytes[500];
    LksRng rng = lks_rng_from_stream(1, 0);
    for (uint32_t i = 0; i < COUNT(bytes); i++) bytes[i] = (uint8_t)lks_rng_next_u32(&rng);

    LksGame *games[] = {new_game(), new_game_with(count_in_a_static), new_game_with(refuse)};
    OK(lks_game_fuzz(games[0], bytes, sizeof bytes, 200, 4, &error));
    FAILS(LKS_INVALID_ARGUMENT, "max_players", lks_game_fuzz(games[0], NULL, 0, 200, 65, &error));
    FAILS(LKS_SYNC_TEST_FAILED, "the world's `random",
          lks_game_fuzz(games[1], bytes, sizeof bytes, 200, 4, &error));
    FAILS(LKS_CALLBACK_FAILED, "OnCommand failed: no such command",
          lks_game_fuzz(games[2], bytes, sizeof bytes, 200, 4, &error));
    for (uint32_t i = 0; i < COUNT(games); i++) lks_game_free(games[i]);
    return 0;
}
