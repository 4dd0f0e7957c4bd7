// The walker's game on a server with two clients and a spectator, over bad links.

#include "walker.h"

enum { SERVER, FIRST, SECOND, SPECTATOR, INTRUDER, MISLED, MACHINES };

typedef struct Machine {
    LksSession *session;
    LksLink *up, *down;
    int jumps_heard, jumps_confirmed, jumps_cancelled, jumps_verified, appeared, disappeared;
    LksNotice last[LKS_NOTICE_RECORDING_FULL + 1];
} Machine;

static Machine machines[MACHINES];
static uint64_t frame;
static LksGame *game;
static const uint8_t private_key[32] = {7, 7, 7}, other_key[32] = {0, 9};

static LksStatus update_input(void *user, const LksInputContext *context, void *input) {
    (void)user;
    ((Controls *)input)->jump = !context->is_bot && (frame == 150 || frame == 300);
    return LKS_OK;
}

// The game forbids walking toward -x, so sanitizing leaves only the slow walk on z.
static LksStatus get_final_input(void *user, const LksInputContext *context, void *input) {
    Controls *controls = input;
    (void)user, (void)context;
    controls->walk[0] = -LKS_AXIS_MAX;
    controls->walk[1] = frame % 80 < 40 ? 4000 : -4000;
    return LKS_OK;
}

static LksStatus admit(void *user, LksApplicant *applicant) {
    (void)user;
    if (applicant->credentials_length != 6 || memcmp(applicant->credentials, "sesame", 6) != 0)
        strcpy(applicant->refusal, "wrong password");
    CHECK(applicant->payload_length == 3 && memcmp(applicant->payload, "Ada", 3) == 0);
    return LKS_OK;
}

static void start(int index, LksMode mode, const char *password, const uint8_t *ticket) {
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    def.mode = mode;
    def.authority = SERVER;
    // A real program takes these from the operating system.
    memset(def.entropy, 1 + index + (ticket ? 100 : 0), sizeof def.entropy);
    def.payload = (const uint8_t *)"Ada";
    def.payload_length = 3;
    char pinned[65];
    uint32_t length;
    OK(lks_public_key(index == MISLED ? other_key : private_key, pinned, sizeof pinned, &length,
                      &error));
    if (index == SERVER) {
        def.private_key = private_key;
    } else {
        def.credentials = (const uint8_t *)password;
        def.credentials_length = (uint32_t)strlen(password);
        def.server_key = "not a key";
        FAILS(LKS_INVALID_ARGUMENT, "64 hexadecimal",
              lks_session_new(&def, &machines[index].session, &error));
        def.server_key = index == SPECTATOR ? NULL : pinned;
    }
    def.ticket = ticket;
    def.update_input = update_input;
    def.get_final_input = get_final_input;
    def.admit = admit;
    OK(lks_session_new(&def, &machines[index].session, &error));
}

static void connect_links(void) {
    DEFAULTS(LksLinkSettings, link, lks_link_settings_default);
    for (uint64_t i = FIRST; i < MACHINES; i++) {
        OK(lks_link_new(&link, i, &machines[i].up, &error));
        OK(lks_link_new(&link, i + 100, &machines[i].down, &error));
    }
    link.delay_us = 50000;
    link.jitter_us = 10000;
    link.bits_per_second = 512000;
    link.queue_bytes = 32000;
    link.loss = link.repeat = LKS_FX(0.05);
    for (int i = FIRST; i < MACHINES; i++) {
        OK(lks_link_set_settings(machines[i].up, &link, &error));
        OK(lks_link_set_settings(machines[i].down, &link, &error));
    }
}

static void deliver(LksLink *link, LksSession *to, uint64_t now_us) {
    for (;;) {
        uint8_t bytes[1200];
        uint32_t length;
        LksPeer from;
        // Asking for the length must not lose the datagram.
        if (lks_link_receive(link, now_us, &from, NULL, 0, &length, NULL) == LKS_OK) return;
        OK(lks_link_receive(link, now_us, &from, bytes, sizeof bytes, &length, &error));
        CHECK(length > 0);
        OK(lks_session_handle_datagram(to, now_us, from, bytes, length, &error));
    }
}

static void listen_to(Machine *machine) {
    LksDelivery news[16];
    LksShown shown[8];
    LksNotice notice;
    uint32_t count;
    OK(lks_session_events(machine->session, news, COUNT(news), &count, &error));
    for (uint32_t i = 0; i < count; i++) {
        machine->jumps_heard += news[i].is_first != 0;
        machine->jumps_confirmed += news[i].status == LKS_EVENT_CONFIRMED;
        machine->jumps_cancelled += news[i].status == LKS_EVENT_CANCELLED;
    }
    OK(lks_session_verified_events(machine->session, news, COUNT(news), &count, &error));
    machine->jumps_verified += (int)count;
    OK(lks_view_list(machine->session, LKS_VIEW_APPEARED, shown, COUNT(shown), &count, &error));
    machine->appeared += (int)count;
    uint32_t changed;
    OK(lks_view_list(machine->session, LKS_VIEW_CHANGED, shown, COUNT(shown), &changed, &error));
    CHECK(changed >= count);
    OK(lks_view_list(machine->session, LKS_VIEW_DISAPPEARED, shown, COUNT(shown), &count, &error));
    machine->disappeared += (int)count;
    do {
        OK(lks_session_poll_notice(machine->session, &notice, &error));
        machine->last[notice.kind] = notice;
    } while (notice.kind != LKS_NOTICE_NONE);
}

static void run_until(uint64_t last_frame) {
    for (; frame < last_frame; frame++) {
        uint64_t now_us = frame * 16667;
        for (LksPeer i = 0; i < MACHINES; i++) {
            Machine *machine = &machines[i];
            if (i != SERVER) {
                deliver(machine->up, machines[SERVER].session, now_us);
                deliver(machine->down, machine->session, now_us);
            }
            OK(lks_session_update(machine->session, now_us, &error));
            listen_to(machine);
            for (;;) {
                uint8_t bytes[1200];
                uint32_t length;
                LksPeer to;
                OK(lks_session_poll_transmit(machine->session, &to, bytes, sizeof bytes, &length,
                                             &error));
                if (length == 0) break;
                LksLink *link = i == SERVER ? machines[to].down : machine->up;
                OK(lks_link_send(link, now_us, i, bytes, length, &error));
            }
        }
    }
}

static LksSessionInfo info_of(int index) {
    LksSessionInfo info;
    OK(lks_session_info(machines[index].session, &info, &error));
    return info;
}

static LksObjectId own_object(int index) {
    LksShown shown[8];
    uint32_t count;
    OK(lks_view_list(machines[index].session, LKS_VIEW_SHOWN, shown, COUNT(shown), &count, &error));
    while (count-- > 0)
        if (shown[count].is_owner) return shown[count].id;
    return 0;
}

static void joining(void) {
    CHECK(info_of(FIRST).phase == LKS_PHASE_CONNECTING && info_of(SERVER).is_authority);
    run_until(120);
    CHECK(info_of(FIRST).phase == LKS_PHASE_RUNNING && info_of(FIRST).local_player != 0);
    CHECK(info_of(SPECTATOR).phase == LKS_PHASE_RUNNING && info_of(SPECTATOR).local_players == 0);
    CHECK(machines[SPECTATOR].appeared == 2 && own_object(FIRST) != own_object(SECOND));

    LksNotice notice;
    OK(lks_session_close_reason(machines[INTRUDER].session, &notice, &error));
    CHECK(notice.cause == LKS_CAUSE_REFUSED && strstr(notice.text, "wrong password"));
    OK(lks_session_close_reason(machines[MISLED].session, &notice, &error));
    CHECK(notice.cause == LKS_CAUSE_WRONG_KEY);
    char own[65], proved[65];
    uint32_t count;
    OK(lks_session_server_key(machines[SERVER].session, own, sizeof own, &count, &error));
    OK(lks_session_server_key(machines[SPECTATOR].session, proved, sizeof proved, &count, &error));
    CHECK(count == 65 && strcmp(own, proved) == 0 && strstr(notice.text, own));
    LksPeerInfo peers[MACHINES];
    OK(lks_session_peers(machines[SERVER].session, peers, MACHINES, &count, &error));
    CHECK(count == 3 && peers[0].round_trip_us > 80000 && peers[0].round_trip_us < 200000);
    FAILS(LKS_WRONG_PHASE, "authority", lks_session_end_match(machines[FIRST].session, &error));
}

static void jumping_and_watching(void) {
    LksSession *first = machines[FIRST].session;
    LksObjectId self = own_object(FIRST);
    DEFAULTS(LksViewSettings, late, lks_view_settings_default);
    DEFAULTS(LksViewSettings, prompt, lks_view_settings_default);
    late.timeline = LKS_TIMELINE_VERIFIED;
    OK(lks_view_set_settings(first, &late, &error));
    OK(lks_view_set_prefab_settings(first, lks_prefab_named("Player"), &late, &error));
    OK(lks_view_set_object_settings(first, self, &prompt, &error));
    OK(lks_view_set_verified_delay(first, 200000, &error));
    OK(lks_view_set_enabled(machines[SERVER].session, 1, &error));
    OK(lks_session_set_input_delay(machines[SECOND].session, 2, &error));

    // Both have jumped. This player is drawn in the air at once, and the other only later.
    run_until(160);
    LksShown own, other;
    OK(lks_view_get(first, self, &own, &error));
    OK(lks_view_get(first, own_object(SECOND), &other, &error));
    CHECK(own.pose.position.y > LKS_FX(0.4) && other.pose.position.y < LKS_FX(0.1));
    CHECK(own.pose.position.x == 0 && machines[SERVER].appeared == 2);
    CHECK(tick_of(lks_session_predicted(first)) > tick_of(lks_session_verified(first)));

    // Each one's STATE and parts are those of the time at which it is drawn.
    LksTickTime now, rewind;
    OK(lks_view_predicted_time(first, &now, &error));
    OK(lks_view_rewind_time(first, &rewind, &error));
    CHECK(own.time.tick == now.tick && own.time.fraction == now.fraction);
    CHECK(other.time.tick == rewind.tick && rewind.tick + 12 < now.tick);
    Tally before, drawn, blended;
    OK(lks_view_state(first, other.id, WALKER, LKS_DRAWN_CURRENT, &drawn, sizeof drawn, &error));
    CHECK(drawn.jumps == 0);
    OK(lks_view_state(first, self, WALKER, LKS_DRAWN_PREVIOUS, &before, sizeof before, &error));
    OK(lks_view_state(first, self, WALKER, LKS_DRAWN_CURRENT, &drawn, sizeof drawn, &error));
    OK(lks_view_state(first, self, WALKER, LKS_DRAWN_BLENDED, &blended, sizeof blended, &error));
    CHECK(blended.jumps == 1 && before.highest < drawn.highest);
    CHECK(blended.highest == own.pose.position.y);
    FAILS(LKS_NOT_FOUND, "not drawn",
          lks_view_state(first, 1, WALKER, LKS_DRAWN_CURRENT, &drawn, sizeof drawn, &error));
    FAILS(LKS_INVALID_ARGUMENT, "which",
          lks_view_state(first, self, WALKER, 9, &drawn, sizeof drawn, &error));
    LksCharacter character;
    LksCharacterInfo standing;
    OK(lks_view_character(first, other.id, &character, &error));
    OK(lks_character_info(&character, &standing, &error));
    LksMotor motor;
    LksMotorInfo rising;
    OK(lks_view_motor(first, self, &motor, &error));
    LksVec3 scale;
    OK(lks_view_scale(first, self, &scale, &error));
    CHECK(scale.x == LKS_FX(1) && scale.y == scale.x && scale.z == scale.x);
    FAILS(LKS_NOT_FOUND, "not drawn", lks_view_scale(first, 0, &scale, &error));
    OK(lks_motor_info(&motor, &rising, &error));
    CHECK(standing.position.y < LKS_FX(0.1) && rising.velocity.y > 0);

    run_until(400);
    for (int i = SERVER; i <= SPECTATOR; i++) {
        CHECK(machines[i].jumps_confirmed == 4 && machines[i].jumps_verified == 4);
        CHECK(machines[i].jumps_heard == 4 + machines[i].jumps_cancelled);
    }
}

static void faults(void) {
    LksObjectId self = own_object(FIRST);
    OK(lks_session_corrupt_verified(machines[FIRST].session, self, "Walker.jumps", &error));
    uint8_t ticket[16];
    LksPlayerId second = info_of(SECOND).local_player, bot;
    OK(lks_session_ticket(machines[SECOND].session, ticket, &error));
    OK(lks_session_free(machines[SECOND].session, &error));
    start(SECOND, LKS_MODE_CLIENT, "sesame", ticket);
    OK(lks_session_add_player(machines[SERVER].session, 1, NULL, 0, &bot, &error));
    run_until(560);

    LksNotice *desync = &machines[FIRST].last[LKS_NOTICE_DESYNC];
    CHECK(desync->object == self && strstr(desync->text, "Walker.jumps"));
    CHECK(machines[SERVER].last[LKS_NOTICE_REPAIR_REQUESTED].peer == FIRST);
    CHECK(machines[SERVER].last[LKS_NOTICE_RESUMED].peer == SECOND);
    CHECK(info_of(SECOND).local_player == second);
    LksStats stats;
    OK(lks_session_stats(machines[FIRST].session, &stats, &error));
    CHECK(stats.repairs == 1 && stats.rollbacks > 0 && stats.presses_applied == 2);

    OK(lks_session_remove_player(machines[SERVER].session, bot, &error));
    OK(lks_session_remove_peer(machines[SERVER].session, SPECTATOR, "closing time", &error));
    run_until(620);
    CHECK(machines[FIRST].appeared == 3 && machines[FIRST].disappeared == 1);
    CHECK(strstr(machines[SPECTATOR].last[LKS_NOTICE_DISCONNECTED].text, "closing time"));
}

static void a_link_that_is_too_slow(void) {
    DEFAULTS(LksLinkSettings, link, lks_link_settings_default);
    link.bits_per_second = 6000;
    OK(lks_link_set_settings(machines[FIRST].down, &link, &error));
    run_until(980);
    uint64_t delay_us;
    OK(lks_link_queue_delay(machines[FIRST].down, frame * 16667, &delay_us, &error));
    CHECK(delay_us > 1000000 && machines[SERVER].last[LKS_NOTICE_LINK_TOO_SLOW].peer == FIRST);
    link.bits_per_second = 0;
    OK(lks_link_set_settings(machines[FIRST].down, &link, &error));
    run_until(1500);
    CHECK(machines[SERVER].last[LKS_NOTICE_LINK_RECOVERED].peer == FIRST);
}

static void closing(void) {
    uint32_t is_closing;
    LksStats stats;
    OK(lks_session_free(machines[INTRUDER].session, &error));
    start(INTRUDER, LKS_MODE_CLIENT, "sesame", (const uint8_t *)"a stale ticket..");
    run_until(1600);
    LksSession *leaver = machines[INTRUDER].session;
    OK(lks_session_send_command(leaver, info_of(INTRUDER).local_player, NULL, 0, &error));
    OK(lks_session_close(leaver, &error));
    OK(lks_session_is_closing(leaver, &is_closing, &error));
    CHECK(is_closing);
    run_until(1640);
    OK(lks_session_is_closing(leaver, &is_closing, &error));
    OK(lks_session_stats(leaver, &stats, &error));
    CHECK(!is_closing && stats.commands_dropped == 0);
}

static void ending_and_resuming(void) {
    OK(lks_session_end_match(machines[SERVER].session, &error));
    run_until(1740);
    const LksReader *final = lks_session_verified(machines[SERVER].session);
    for (int i = SERVER; i <= SECOND; i++) {
        CHECK(info_of(i).phase == LKS_PHASE_ENDED);
        CHECK(hash_of(lks_session_verified(machines[i].session)) == hash_of(final));
    }

    LksSnapshot *save;
    LksSession *offline;
    OK(lks_snapshot_new(final, &save, &error));
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    def.snapshot = save;
    OK(lks_session_new(&def, &offline, &error));
    CHECK(hash_of(lks_session_predicted(offline)) == hash_of(final));
    lks_snapshot_free(save);
    OK(lks_session_free(offline, &error));
}

int main(void) {
    game = new_game();
    start(SERVER, LKS_MODE_SERVER, "", NULL);
    start(FIRST, LKS_MODE_CLIENT, "sesame", NULL);
    start(SECOND, LKS_MODE_CLIENT, "sesame", NULL);
    start(SPECTATOR, LKS_MODE_SPECTATOR, "sesame", NULL);
    start(INTRUDER, LKS_MODE_CLIENT, "barley", NULL);
    start(MISLED, LKS_MODE_CLIENT, "sesame", NULL);
    connect_links();

    joining();
    jumping_and_watching();
    faults();
    a_link_that_is_too_slow();
    closing();
    ending_and_resuming();

    lks_game_free(game);
    for (int i = 0; i < MACHINES; i++) {
        OK(lks_session_free(machines[i].session, &error));
        lks_link_free(machines[i].up);
        lks_link_free(machines[i].down);
    }
    return 0;
}
