// The walker's game goes on from a save, and players drop in and out.

#include "walker.h"

enum { SECOND_US = 1000000, MAX_MACHINES = 4 };

static LksGame *game;
static LksVirtualMatch *match;
static LksSession *sessions[MAX_MACHINES];
static uint32_t machines;
static const uint8_t tickets[3][16] = {{1}, {2}, {3}};

// A player named "heir" takes every waiting seat that they can, and one named "thief" is refused.
static LksStatus admit(void *user, LksApplicant *applicant) {
    *(LksBool *)user = applicant->is_local;
    if (applicant->payload[0] == 'h') applicant->seats = applicant->waiting;
    if (applicant->payload[0] == 't') strcpy(applicant->refusal, "no thieves");
    return LKS_OK;
}

static LksBool was_local;

static LksSession *new_session(LksMode mode, const uint8_t *ticket, const LksSnapshot *save) {
    LksSession *session;
    DEFAULTS(LksSessionSettings, settings, lks_session_settings_default);
    settings.keep_seats = 1;
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    def.mode = mode;
    def.settings = &settings;
    def.ticket = ticket;
    def.snapshot = save;
    def.user = &was_local;
    def.admit = admit;
    OK(lks_session_new(&def, &session, &error));
    return session;
}

static void run(void) { OK(lks_virtual_match_run_for(match, SECOND_US, &error)); }

static LksSession *start(LksMode mode, const uint8_t *ticket, const LksSnapshot *save) {
    if (machines == 0) OK(lks_virtual_match_new(1, NULL, NULL, &match, &error));
    sessions[machines] = new_session(mode, ticket, save);
    OK(lks_virtual_match_add(match, sessions[machines], NULL, NULL, &error));
    run();
    return sessions[machines++];
}

static void finish_and_free(void) {
    LksBool all_agree;
    OK(lks_virtual_match_finish(match, &all_agree, &error));
    CHECK(all_agree);
    OK(lks_virtual_match_free(match, &error));
    while (machines > 0) OK(lks_session_free(sessions[--machines], &error));
}

static LksSessionInfo info_of(const LksSession *session) {
    LksSessionInfo info;
    OK(lks_session_info(session, &info, &error));
    return info;
}

static LksNotice next(LksSession *session, LksNoticeKind kind) {
    LksNotice notice;
    do OK(lks_session_poll_notice(session, &notice, &error));
    while (notice.kind != kind && notice.kind != LKS_NOTICE_NONE);
    CHECK(notice.kind == kind);
    return notice;
}

static LksSnapshot *first_evening(void) {
    LksSnapshot *save;
    LksSession *host = start(LKS_MODE_HOST, tickets[0], NULL);
    LksSession *second = start(LKS_MODE_CLIENT, tickets[1], NULL);
    OK(lks_session_close(start(LKS_MODE_CLIENT, tickets[2], NULL), &error));
    run();
    CHECK(info_of(host).waiting_players == 4);
    OK(lks_snapshot_new(lks_session_verified(second), &save, &error));
    finish_and_free();
    return save;
}

static void another_friend_hosts(const LksSnapshot *save) {
    LksSession *host = start(LKS_MODE_HOST, tickets[2], save);
    uint8_t ticket[16];
    OK(lks_session_ticket(host, ticket, &error));
    CHECK(info_of(host).local_players == 4 && info_of(host).waiting_players == 3 && ticket[0] == 3);

    LksWorldInfo world;
    OK(lks_session_give_to_bot(host, 2, NULL, 0, &error));
    OK(lks_session_open_seat(host, 1, &error));
    FAILS(LKS_NOT_FOUND, "not waiting", lks_session_open_seat(host, 3, &error));
    CHECK(info_of(start(LKS_MODE_CLIENT, NULL, NULL)).local_player == 1);
    OK(lks_read_world(lks_session_verified(host), &world, &error));
    CHECK(world.bots == 2);
    CHECK(info_of(start(LKS_MODE_CLIENT, tickets[1], NULL)).local_player == 2);
    OK(lks_read_world(lks_session_verified(host), &world, &error));
    CHECK(world.bots == 0 && world.players == 7);
    finish_and_free();
}

static void players_drop_in(const LksSnapshot *save) {
    LksSession *server = start(LKS_MODE_SERVER, NULL, save);
    LksSession *client = start(LKS_MODE_CLIENT, tickets[0], NULL);
    uint32_t heir, thief;
    OK(lks_session_request_player(client, (const uint8_t *)"heir", 4, NULL, 0, &heir, &error));
    OK(lks_session_request_player(client, (const uint8_t *)"thief", 5, NULL, 0, &thief, &error));
    run();
    LksNotice admitted = next(client, LKS_NOTICE_PLAYER_ADMITTED);
    LksNotice refused = next(client, LKS_NOTICE_PLAYER_REFUSED);
    CHECK(admitted.request == heir && admitted.player == 2 && !was_local);
    CHECK(refused.request == thief && strstr(refused.text, "no thieves"));
    CHECK(refused.cause == LKS_CAUSE_REFUSED && info_of(client).local_players == 3);

    OK(lks_session_remove_player(client, 1, &error));
    OK(lks_session_remove_player(server, 3, &error));
    run();
    OK(lks_session_request_player(server, NULL, 0, NULL, 0, NULL, &error));
    run();
    CHECK(was_local && next(server, LKS_NOTICE_PLAYER_ADMITTED).player == 1);
    CHECK(info_of(client).local_players == 2 && info_of(server).waiting_players == 0);
    finish_and_free();
}

static void pass(LksSession *from, LksSession *to, uint64_t now_us) {
    uint8_t bytes[1200];
    uint32_t length;
    LksPeer peer;
    OK(lks_session_update(from, now_us, &error));
    while (!lks_session_poll_transmit(from, &peer, bytes, sizeof bytes, &length, NULL) && length)
        OK(lks_session_handle_datagram(to, now_us, 0, bytes, length, &error));
}

static void a_server_starts_again(const LksSnapshot *save) {
    LksSession *client = new_session(LKS_MODE_CLIENT, tickets[1], NULL);
    uint64_t now_us = 0;
    for (int seconds = 10; seconds >= 6; seconds -= 4) {
        LksSession *server = new_session(LKS_MODE_SERVER, NULL, save);
        for (int frame = 0; frame < seconds * 50; frame++, now_us += 20000) {
            pass(client, server, now_us);
            pass(server, client, now_us);
        }
        OK(lks_session_free(server, &error));
    }
    LksNotice reset = next(client, LKS_NOTICE_RESET);
    CHECK(reset.count > 250 && reset.count < 350 && reset.tick > 0 && strstr(reset.text, "reset"));
    CHECK(info_of(client).phase == LKS_PHASE_RUNNING && info_of(client).local_player == 2);
    OK(lks_session_free(client, &error));
}

int main(void) {
    game = new_game();
    LksSnapshot *save = first_evening();
    another_friend_hosts(save);
    players_drop_in(save);
    a_server_starts_again(save);
    lks_snapshot_free(save);
    lks_game_free(game);
    return 0;
}
