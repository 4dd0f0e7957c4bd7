// Host migration, over a transport of the game's own and in a virtual match.

#include "walker.h"

enum { MACHINES = 3, FIRST_ID = 70, FRAME_US = 16667, SECOND_US = 1000000 };

static LksGame *game;
static LksSession *sessions[MACHINES];

static LksSession *new_session(LksMode mode, LksPeer authority) {
    LksSession *session;
    DEFAULTS(LksSessionSettings, settings, lks_session_settings_default);
    CHECK(settings.host_timeout_us == SECOND_US && !settings.allow_lone_survivor);
    settings.host_timeout_us = SECOND_US / 2;
    settings.allow_lone_survivor = 1;
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    def.mode = mode;
    def.authority = authority;
    def.settings = &settings;
    OK(lks_session_new(&def, &session, &error));
    return session;
}

static LksSessionInfo info_of(int machine) {
    LksSessionInfo info;
    OK(lks_session_info(sessions[machine], &info, &error));
    return info;
}

static LksNotice find_notice(int machine, LksNoticeKind kind) {
    LksNotice notice;
    do OK(lks_session_poll_notice(sessions[machine], &notice, &error));
    while (notice.kind != kind && notice.kind != LKS_NOTICE_NONE);
    CHECK(notice.kind == kind);
    return notice;
}

// The transport: a machine's peer is its id, and its address is that id as one byte.
static void run_frames(int count) {
    static uint64_t now_us;
    uint8_t bytes[1200];
    uint32_t length;
    LksPeer to;
    for (int step = 0; step < count * MACHINES; step++) {
        LksSession *session = sessions[step % MACHINES];
        now_us += FRAME_US / MACHINES;
        if (!session) continue;
        OK(lks_session_update(session, now_us, &error));
        for (uint8_t id = FIRST_ID; id < FIRST_ID + MACHINES; id++)
            OK(lks_session_set_peer_address(session, id, &id, 1, &error));
        while (!lks_session_poll_dial(session, bytes, sizeof bytes, &length, NULL) && length)
            OK(lks_session_handle_dial(session, bytes, length, bytes[0], &error));
        while (!lks_session_poll_transmit(session, &to, bytes, sizeof bytes, &length, NULL) &&
               length) {
            LksSession *other = sessions[to - FIRST_ID];
            LksPeer from = (LksPeer)(FIRST_ID + step % MACHINES);
            if (other) OK(lks_session_handle_datagram(other, now_us, from, bytes, length, &error));
        }
    }
}

static void crash(int machine) {
    OK(lks_session_free(sessions[machine], &error));
    sessions[machine] = NULL;
}

static void a_games_own_transport_outlives_two_hosts(void) {
    for (int i = 0; i < MACHINES; i++) {
        // The last machine does not know its own address.
        uint8_t id = (uint8_t)(FIRST_ID + i);
        sessions[i] = new_session(i ? LKS_MODE_CLIENT : LKS_MODE_HOST, i ? FIRST_ID : 0);
        OK(lks_session_set_local_address(sessions[i], &id, i < 2, &error));
    }
    run_frames(60);
    LksPlayerId player = info_of(2).local_player;
    CHECK(info_of(2).has_host_migration && info_of(2).epoch == 0);
    crash(0);
    run_frames(60);
    CHECK(info_of(1).is_authority && info_of(2).phase == LKS_PHASE_RUNNING);
    LksNotice became = find_notice(1, LKS_NOTICE_BECAME_HOST);
    CHECK(became.count == 1 && became.tick > 50 && strstr(became.text, "now the host"));
    CHECK(find_notice(2, LKS_NOTICE_DISCONNECTED).cause == LKS_CAUSE_HOST_CHANGED);
    CHECK(find_notice(2, LKS_NOTICE_HOST_CHANGED).peer == FIRST_ID + 1);
    crash(1);
    run_frames(60);
    CHECK(info_of(2).is_authority && info_of(2).epoch == 2 && info_of(2).local_player == player);

    uint8_t address[LKS_MAX_ADDRESS_BYTES + 1] = {0};
    uint32_t length;
    FAILS(LKS_INVALID_ARGUMENT, "address",
          lks_session_set_local_address(sessions[2], address, sizeof address, &error));
    FAILS(LKS_SHORT_BUFFER, "needs 256",
          lks_session_poll_dial(sessions[2], address, 8, &length, &error));
    crash(2);
}

static void a_virtual_host_that_is_cut_off_comes_back_as_a_client(void) {
    LksVirtualMatch *match;
    LksMatchMachine host;
    LksBool all_agree;
    uint32_t authority;
    OK(lks_virtual_match_new(1, NULL, NULL, &match, &error));
    for (int i = 0; i < MACHINES; i++) {
        sessions[i] = new_session(i ? LKS_MODE_CLIENT : LKS_MODE_HOST, 0);
        OK(lks_session_set_local_address(sessions[i], NULL, 0, &error));
        OK(lks_virtual_match_add(match, sessions[i], NULL, NULL, &error));
    }
    for (uint32_t phase = 0; phase < 3; phase++) {
        OK(lks_virtual_match_machine(match, 0, &host, &error));
        host.partition = phase % 2;
        OK(lks_virtual_match_set_machine(match, 0, &host, &error));
        OK(lks_virtual_match_run_for(match, 2 * SECOND_US, &error));
    }
    OK(lks_virtual_match_authority(match, &authority, &error));
    CHECK(authority > 0 && info_of((int)authority).is_authority && !info_of(0).is_authority);
    OK(lks_virtual_match_finish(match, &all_agree, &error));
    CHECK(all_agree && info_of(0).phase == LKS_PHASE_ENDED);
    OK(lks_virtual_match_free(match, &error));
    for (int i = 0; i < MACHINES; i++) crash(i);
}

int main(void) {
    game = new_game();
    a_games_own_transport_outlives_two_hosts();
    a_virtual_host_that_is_cut_off_comes_back_as_a_client();
    lks_game_free(game);
    return 0;
}
