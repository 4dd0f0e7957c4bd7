// Messages outside the simulation, and a command of the authority's own.

#include "check.h"

enum { SERVER, FIRST, SECOND, SPECTATOR, MACHINES };

static LksVirtualMatch *match;
static LksSession *sessions[MACHINES];
static uint8_t bytes[LKS_MAX_MESSAGE_BYTES];

static LksStatus filter(void *user, LksPendingMessage *message) {
    (void)user;
    CHECK(message->info.has_peer && tick_of(message->reader) > 0);
    if (message->length != 4) return LKS_OK;
    if (!memcmp(message->bytes, "spam", 4)) message->is_refused = 1;
    if (!memcmp(message->bytes, "fail", 4)) return lks_callback_fail("the filter is broken");
    if (!memcmp(message->bytes, "darn", 4)) {
        memcpy(message->bytes, "(censored)", message->length = 10);
        message->info.to.spectators = 0;
        message->info.from = LKS_PLAYER_AUTHORITY;
    }
    return LKS_OK;
}

static LksStatus on_command(void *user, LksSim *sim, LksPlayerId player, const uint8_t *command,
                            uint32_t length) {
    (void)sim;
    *(int *)user += player == LKS_PLAYER_AUTHORITY && length == 1 && command[0] == 9;
    return LKS_OK;
}

static LksPlayerId player_of(int machine) {
    LksSessionInfo info;
    OK(lks_session_info(sessions[machine], &info, &error));
    return info.local_player;
}

static uint64_t say(int machine, LksRecipients to, const char *text) {
    uint64_t id;
    OK(lks_session_send_message(sessions[machine], 0, &to, (const uint8_t *)text,
                                (uint32_t)strlen(text), &id, &error));
    return id;
}

// With NULL, nothing is waiting.
static void hears(int machine, LksPlayerId from, const char *text) {
    LksMessageInfo info;
    uint32_t length;
    LksStatus status =
        lks_session_poll_message(sessions[machine], &info, bytes, sizeof bytes, &length, &error);
    CHECK(status == (text ? LKS_OK : LKS_NOT_FOUND));
    CHECK(!text || (info.from == from && length == strlen(text) && !memcmp(bytes, text, length)));
}

static LksNotice notice_about(int machine, uint64_t id) {
    LksNotice notice;
    do OK(lks_session_poll_notice(sessions[machine], &notice, &error));
    while (notice.kind != LKS_NOTICE_NONE && notice.message_id != id);
    return notice;
}

static void run(void) { OK(lks_virtual_match_run_for(match, 2000000, &error)); }

int main(void) {
    int sealed = 0;
    LksGameBuilder *builder;
    LksGame *game;
    DEFAULTS(LksRulesDef, rules, lks_rules_def_default);
    rules.user = &sealed;
    rules.on_command = on_command;
    OK(lks_game_builder_new(&builder, &error));
    OK(lks_game_builder_add_rules(builder, &rules, &error));
    OK(lks_game_builder_build(builder, &game, &error));
    lks_game_builder_free(builder);

    OK(lks_virtual_match_new(1, NULL, NULL, &match, &error));
    const LksMode modes[] = {LKS_MODE_SERVER, LKS_MODE_CLIENT, LKS_MODE_CLIENT, LKS_MODE_SPECTATOR};
    for (int i = 0; i < MACHINES; i++) {
        DEFAULTS(LksSessionDef, def, lks_session_def_default);
        def.game = game;
        def.mode = modes[i];
        def.filter_message = filter;
        OK(lks_session_new(&def, &sessions[i], &error));
        OK(lks_virtual_match_add(match, sessions[i], NULL, NULL, &error));
    }
    run();

    LksRecipients all = {.players = UINT64_MAX, .spectators = 1, .authority = 1};
    LksRecipients second = {.players = UINT64_C(1) << (player_of(SECOND) - 1)};
    say(SERVER, second, "a card");
    run();
    say(SPECTATOR, second, "");
    run();
    uint64_t spam = say(FIRST, all, "spam");
    say(FIRST, all, "darn");
    uint64_t astray = say(FIRST, (LksRecipients){.players = 1 << 9}, "anyone?");
    run();
    hears(SECOND, LKS_PLAYER_AUTHORITY, "a card");
    hears(SECOND, 0, "");
    for (int i = 0; i < SPECTATOR; i++) hears(i, player_of(FIRST), "(censored)");
    CHECK(notice_about(FIRST, spam).kind == LKS_NOTICE_MESSAGE_REFUSED);
    LksNotice notice = notice_about(FIRST, astray);
    CHECK(notice.kind == LKS_NOTICE_MESSAGE_UNDELIVERED && notice.players == 1 << 9);
    CHECK(strstr(notice.text, "to player 10") && strstr(notice.text, "not in the match"));
    LksStats stats;
    OK(lks_session_stats(sessions[FIRST], &stats, &error));
    CHECK(stats.messages_undelivered == 2 && stats.messages_missed == 0);

    say(FIRST, all, "fail");
    FAILS(LKS_CALLBACK_FAILED, "broken", lks_virtual_match_run_for(match, 2000000, &error));
    run();
    for (int i = 0; i < MACHINES; i++) hears(i, 0, NULL);

    // A buffer that is too short loses nothing.
    LksMessageInfo info;
    uint32_t length;
    say(FIRST, second, "whisper");
    run();
    FAILS(LKS_SHORT_BUFFER, "needs 7",
          lks_session_poll_message(sessions[SECOND], &info, bytes, 6, &length, &error));
    hears(SECOND, player_of(FIRST), "whisper");

    LksSession *client = sessions[FIRST];
    LksRecipients nobody = {0};
    FAILS(LKS_INVALID_ARGUMENT, "no recipients",
          lks_session_send_message(client, 0, &nobody, NULL, 0, NULL, &error));
    FAILS(LKS_WRONG_PHASE, "only the authority",
          lks_session_send_message(client, LKS_PLAYER_AUTHORITY, &all, NULL, 0, NULL, &error));
    const uint8_t command = 9;
    FAILS(LKS_WRONG_PHASE, "only the authority",
          lks_session_send_command(client, LKS_PLAYER_AUTHORITY, &command, 1, &error));
    OK(lks_session_send_command(sessions[SERVER], LKS_PLAYER_AUTHORITY, &command, 1, &error));
    run();
    CHECK(sealed == MACHINES);

    for (int i = 0; i < 8; i++)
        OK(lks_session_send_message(client, 0, &second, bytes, sizeof bytes, NULL, &error));
    FAILS(LKS_LIMIT_REACHED, "too many",
          lks_session_send_message(client, 0, &second, NULL, 0, NULL, &error));

    OK(lks_virtual_match_free(match, &error));
    for (int i = 0; i < MACHINES; i++) OK(lks_session_free(sessions[i], &error));
    lks_game_free(game);
    return 0;
}
