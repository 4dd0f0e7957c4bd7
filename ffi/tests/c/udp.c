// The walker's game over real sockets on this machine, with no socket, clock or randomness code.

#include "walker.h"

enum { HOST, CLIENT, SPECTATOR, MACHINES, FRAME_US = 4000, MAX_FRAMES = 10000 };

static LksUdpTransport *udp[MACHINES];
static LksSession *sessions[MACHINES];
static char applicant_address[64];

static LksStatus admit(void *user, LksApplicant *applicant) {
    uint32_t length;
    (void)user;
    FAILS(LKS_BUSY, "session", lks_udp_update(udp[HOST], sessions[HOST], &error));
    if (applicant->players == 0) return LKS_OK;
    return lks_udp_address_of(udp[HOST], applicant->peer, applicant_address, 64, &length, NULL);
}

static LksStatus jump(void *user, const LksInputContext *context, void *input) {
    (void)user;
    ((Controls *)input)->jump = tick_of(context->reader) % 20 == 0;
    return LKS_OK;
}

static const char *address_of(const LksUdpTransport *transport) {
    static char text[64];
    uint32_t length;
    OK(lks_udp_local_address(transport, text, sizeof text, &length, &error));
    return text;
}

static void run_until(LksPhase phase, uint64_t tick) {
    for (int frame = 0, ready = 0; ready < MACHINES; frame++) {
        CHECK(frame < MAX_FRAMES);
        OK(lks_udp_wait_for_frame(udp[HOST], FRAME_US, &error));
        ready = 0;
        for (int i = 0; i < MACHINES; i++) {
            LksSessionInfo info;
            OK(lks_udp_update(udp[i], sessions[i], &error));
            OK(lks_session_info(sessions[i], &info, &error));
            ready += info.phase == phase && tick_of(lks_session_verified(sessions[i])) >= tick;
        }
    }
}

static void a_match_agrees(LksGame *game) {
    char by_name[64];
    OK(lks_udp_listen("127.0.0.1:0", &udp[HOST], &error));
    sprintf(by_name, "localhost%s", strchr(address_of(udp[HOST]), ':'));
    OK(lks_udp_connect(by_name, &udp[CLIENT], &error));
    OK(lks_udp_listen("0", &udp[SPECTATOR], &error));

    const LksMode modes[] = {LKS_MODE_HOST, LKS_MODE_CLIENT, LKS_MODE_SPECTATOR};
    for (int i = 0; i < MACHINES; i++) {
        DEFAULTS(LksSessionDef, def, lks_session_def_default);
        def.game = game;
        def.mode = modes[i];
        def.get_final_input = jump;
        def.admit = admit;
        if (i == SPECTATOR) OK(lks_udp_dial(udp[i], by_name, &def.authority, &error));
        OK(lks_session_new(&def, &sessions[i], &error));
    }
    run_until(LKS_PHASE_RUNNING, 60);
    CHECK(strcmp(applicant_address, address_of(udp[CLIENT])) == 0);
    OK(lks_session_end_match(sessions[HOST], &error));
    run_until(LKS_PHASE_ENDED, 0);
    uint64_t hash = hash_of(lks_session_verified(sessions[HOST]));
    for (int i = 0; i < MACHINES; i++) {
        CHECK(hash_of(lks_session_verified(sessions[i])) == hash);
        OK(lks_session_free(sessions[i], &error));
        lks_udp_free(udp[i]);
    }
}

static void a_client_takes_over_only_if_the_transports_allow(LksGame *game, LksBool allow) {
    OK(lks_udp_listen("0", &udp[HOST], &error));
    for (int i = 0; i < MACHINES; i++) {
        DEFAULTS(LksSessionDef, def, lks_session_def_default);
        def.game = game;
        def.mode = i == HOST ? LKS_MODE_HOST : LKS_MODE_CLIENT;
        if (i != HOST) OK(lks_udp_connect(address_of(udp[HOST]), &udp[i], &error));
        if (allow) OK(lks_udp_set_host_migration(udp[i], allow, &error));
        OK(lks_session_new(&def, &sessions[i], &error));
        OK(lks_udp_exchange_addresses(udp[i], sessions[i], &error));
    }
    run_until(LKS_PHASE_RUNNING, 45);
    OK(lks_session_close(sessions[HOST], &error));
    for (int frame = 0, ready = 0; ready < 2; frame++) {
        CHECK(frame < MAX_FRAMES);
        OK(lks_udp_wait_for_frame(udp[HOST], FRAME_US, &error));
        ready = 0;
        for (int i = 0; i < MACHINES; i++) {
            LksSessionInfo info;
            OK(lks_udp_update(udp[i], sessions[i], &error));
            OK(lks_session_info(sessions[i], &info, &error));
            if (i == HOST) continue;
            ready += allow ? info.phase == LKS_PHASE_RUNNING && info.epoch == 1
                           : info.phase == LKS_PHASE_CLOSED;
        }
    }
    for (int i = 0; i < MACHINES; i++) {
        OK(lks_session_free(sessions[i], &error));
        lks_udp_free(udp[i]);
    }
}

static void a_datagram_that_does_not_fit_is_dropped(void) {
    LksUdpTransport *server, *client;
    OK(lks_udp_listen("0", &server, &error));
    OK(lks_udp_connect(address_of(server), &client, &error));
    OK(lks_udp_send(client, 0, (const uint8_t *)"too long", 8, &error));
    OK(lks_udp_send(client, 99, (const uint8_t *)"lost", 4, &error));
    OK(lks_udp_send(client, 0, (const uint8_t *)"fits", 4, &error));
    uint8_t bytes[4];
    uint32_t length = 0;
    LksPeer peer;
    for (int frame = 0; length == 0; frame++) {
        CHECK(frame < MAX_FRAMES);
        OK(lks_udp_wait_for_frame(server, FRAME_US, &error));
        OK(lks_udp_receive(server, &peer, bytes, sizeof bytes, &length, &error));
    }
    CHECK(length == 4 && memcmp(bytes, "fits", 4) == 0);
    OK(lks_udp_receive(server, &peer, bytes, sizeof bytes, &length, &error));
    CHECK(length == 0);

    LksUdpTransport *other;
    char text[64];
    FAILS(LKS_ADDRESS_IN_USE, address_of(server),
          lks_udp_listen(address_of(server), &other, &error));
    FAILS(LKS_INVALID_ARGUMENT, "`http`", lks_udp_listen("127.0.0.1:http", &other, &error));
    FAILS(LKS_INVALID_ARGUMENT, "port 0", lks_udp_connect("127.0.0.1:0", &other, &error));
    FAILS(LKS_NOT_FOUND, "peer 99", lks_udp_address_of(client, 99, text, 64, &length, &error));
    lks_udp_free(server);
    lks_udp_free(client);
}

static LksStatus free_transport(void *user, const LksInputContext *context, void *input) {
    (void)user, (void)context, (void)input;
    lks_udp_free(udp[HOST]);
    return LKS_OK;
}

static void each_session_draws_its_own_keys(LksGame *game) {
    char keys[2][65];
    uint32_t length;
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    def.mode = LKS_MODE_HOST;
    def.update_input = free_transport;
    for (int i = 0; i < 2; i++) {
        OK(lks_session_new(&def, &sessions[HOST], &error));
        OK(lks_session_server_key(sessions[HOST], keys[i], 65, &length, &error));
        // A transport that is freed in a callback lasts until the frame has ended.
        OK(lks_udp_listen("0", &udp[HOST], &error));
        OK(lks_udp_update(udp[HOST], sessions[HOST], &error));
        OK(lks_session_free(sessions[HOST], &error));
    }
    CHECK(strcmp(keys[0], keys[1]) != 0);

    uint8_t secrets[2][32];
    for (int i = 0; i < 2; i++) OK(lks_random_bytes(secrets[i], 32, &error));
    CHECK(memcmp(secrets[0], secrets[1], 32) != 0);
}

int main(void) {
    LksGame *game = new_game();
    a_match_agrees(game);
    a_client_takes_over_only_if_the_transports_allow(game, 0);
    a_client_takes_over_only_if_the_transports_allow(game, 1);
    a_datagram_that_does_not_fit_is_dropped();
    each_session_draws_its_own_keys(game);
    lks_game_free(game);
    return 0;
}
