// Records the walker's game, plays it back, compares recordings, and runs the sync test.

#include "walker.h"

enum { TICKS = 200, FRAME_US = 16667 };

typedef struct File {
    uint8_t bytes[1 << 16];
    uint32_t length;
} File;

static LksGame *game;
static uint64_t hashes[TICKS + 1];

// Walks along x, and jumps on the tick that `user` points to.
static LksStatus get_final_input(void *user, const LksInputContext *context, void *input) {
    Controls *controls = input;
    controls->walk[0] = LKS_AXIS_MAX;
    controls->jump = tick_of(context->reader) + 1 == *(uint64_t *)user;
    return LKS_OK;
}

static void drain(LksSession *session, File *file) {
    uint32_t length;
    do {
        CHECK(file->length + 100 <= sizeof file->bytes);
        OK(lks_session_poll_recording(session, file->bytes + file->length, 100, &length, &error));
        file->length += length;
    } while (length > 0);
}

static void record(uint64_t jump_tick, File *file) {
    LksSession *session;
    uint32_t is_recording, length;
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    DEFAULTS(LksRecordSettings, settings, lks_record_settings_default);
    def.game = game;
    def.user = &jump_tick;
    def.get_final_input = get_final_input;
    settings.keyframe_interval_ticks = 50;
    settings.pose_interval_ticks = 10;
    OK(lks_session_new(&def, &session, &error));
    OK(lks_session_start_recording(session, &settings, &error));
    OK(lks_session_set_sync_test(session, 2, &error));
    FAILS(LKS_WRONG_PHASE, "stopped", lks_session_start_recording(session, NULL, &error));
    FAILS(LKS_WRONG_PHASE, "replay", lks_session_seek(session, 0, &error));
    FAILS(LKS_INVALID_ARGUMENT, "capacity",
          lks_session_poll_recording(session, file->bytes, 0, &length, &error));
    for (uint64_t tick = 0; tick <= TICKS; tick++) {
        OK(lks_session_update(session, tick * FRAME_US, &error));
        hashes[tick] = hash_of(lks_session_verified(session));
        drain(session, file);
    }
    OK(lks_session_is_recording(session, &is_recording, &error));
    CHECK(is_recording);
    OK(lks_session_stop_recording(session, &error));
    drain(session, file);
    OK(lks_session_free(session, &error));
}

static LksReplay *open_replay(const File *file, uint32_t length, LksReplayInfo *info) {
    LksReplay *replay;
    OK(lks_replay_from_bytes(file->bytes, length, &replay, &error));
    OK(lks_replay_info(replay, info, &error));
    return replay;
}

static void playing(const File *file) {
    LksReplayInfo info;
    LksSession *session;
    LksReplay *replay = open_replay(file, file->length, &info);
    CHECK(info.ending == LKS_ENDING_WHOLE && info.last_tick == TICKS && info.keyframes == 5);
    CHECK(info.last_hash == hashes[TICKS] && info.tick_rate == 60 && !info.is_of_other_revision);
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    def.mode = LKS_MODE_PLAYBACK;
    FAILS(LKS_NULL_POINTER, "def.replay", lks_session_new(&def, &session, &error));
    def.replay = replay;
    OK(lks_session_new(&def, &session, &error));
    lks_replay_free(replay);

    uint32_t jumps = 0, count;
    LksDelivery news[4];
    LksSessionInfo state;
    OK(lks_session_set_playback_speed(session, 200, &error));
    for (uint64_t frame = 0; frame <= TICKS / 2; frame++) {
        OK(lks_session_update(session, frame * FRAME_US, &error));
        CHECK(hash_of(lks_session_verified(session)) == hashes[frame * 2]);
        OK(lks_session_events(session, news, COUNT(news), &count, &error));
        jumps += count;
    }
    OK(lks_session_info(session, &state, &error));
    CHECK(jumps == 1 && state.phase == LKS_PHASE_ENDED);
    OK(lks_session_seek(session, 77, &error));
    CHECK(hash_of(lks_session_verified(session)) == hashes[77]);
    OK(lks_session_free(session, &error));
}

static void skipping_damage(const File *whole) {
    static File file;
    LksReplayInfo info;
    LksReplayGap gap;
    LksReplayReport report;
    LksSession *session;
    LksNotice notice;
    file = *whole;
    // The second section of ticks holds those from 51 to 100.
    uint32_t place = 0;
    for (int found = 0; found < 2; place++) found += memcmp(file.bytes + place, "TICK", 4) == 0;
    file.bytes[place + 30] ^= 1;
    LksReplay *replay = open_replay(&file, file.length, &info);
    CHECK(info.ending == LKS_ENDING_DAMAGED && info.last_tick == TICKS);
    CHECK(info.gaps == 1 && info.has_poses);
    OK(lks_replay_gap(replay, 0, &gap, &error));
    CHECK(gap.from_tick == 50 && gap.to_tick == 100);
    FAILS(LKS_NOT_FOUND, "no gap 1", lks_replay_gap(replay, 1, &gap, &error));
    OK(lks_replay_verify(replay, game, &report, &error));
    CHECK(!report.differs && report.agreed_ticks == TICKS + 1 - 49);
    CHECK(strstr(report.text, "from tick 50 to 100"));

    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    def.mode = LKS_MODE_PLAYBACK;
    def.replay = replay;
    OK(lks_session_new(&def, &session, &error));
    OK(lks_session_seek(session, 77, &error));
    CHECK(hash_of(lks_session_verified(session)) == hashes[100]);
    OK(lks_session_poll_notice(session, &notice, &error));
    CHECK(notice.kind == LKS_NOTICE_REPLAY_GAP && notice.tick == 50 && notice.count == 50);
    OK(lks_session_free(session, &error));
    lks_replay_free(replay);
}

static void examining(File *file, const File *other) {
    LksReplayInfo info;
    LksReplayReport report;
    LksLevel *level;
    LksReplay *here = open_replay(file, file->length, &info);
    LksReplay *there = open_replay(other, other->length, &info);
    OK(lks_replay_verify(here, game, &report, &error));
    CHECK(!report.differs && report.agreed_ticks == TICKS + 1);
    OK(lks_replay_compare(here, there, &report, &error));
    CHECK(report.differs && report.tick == 40 && report.object != 0);
    CHECK(strstr(report.text, "Controls.jump") && strstr(report.text, "At tick 50"));
    OK(lks_replay_level(here, 0, &level, &error));
    lks_level_free(level);
    FAILS(LKS_NOT_FOUND, "no level 1", lks_replay_level(here, 1, &level, &error));
    lks_replay_free(here);
    lks_replay_free(there);

    lks_replay_free(open_replay(file, file->length - 30, &info));
    CHECK(info.ending == LKS_ENDING_CUT_SHORT);
    file->bytes[file->length - 40] ^= 1;
    lks_replay_free(open_replay(file, file->length, &info));
    CHECK(info.ending == LKS_ENDING_DAMAGED);
    FAILS(LKS_BAD_DATA, "cut short", lks_replay_from_bytes(file->bytes, 100, &here, &error));
}

// The mistake: a count that lives outside STATE.
static LksStatus count_outside(void *user, LksSim *sim, const void *config, const void *input,
                               void *state) {
    (void)sim, (void)config, (void)input;
    ((Tally *)state)->highest = ++*(LksFx *)user;
    return LKS_OK;
}

static LksGame *new_leaky_game(LksFx *count) {
    LksField fields[] = {LKS_FIELD(Tally, jumps, LKS_TYPE_U8),
                         LKS_FIELD(Tally, highest, LKS_TYPE_FX)};
    LksSchema *schema;
    LksGameBuilder *builder;
    LksPrefabId id;
    LksGame *leaky;
    LksPose spawn = lks_pose_at(V(0, 0, 0));
    LksPrefabBehaviour attached = {0};
    Tally tally = {0, 0};
    OK(lks_schema_new("Tally", sizeof(Tally), fields, 2, &schema, &error));
    OK(lks_game_builder_new(&builder, &error));
    DEFAULTS(LksBehaviourDef, behaviour, lks_behaviour_def_default);
    behaviour.name = "Leaky";
    behaviour.state = schema;
    behaviour.user = count;
    behaviour.simulate = count_outside;
    OK(lks_game_builder_add_behaviour(builder, &behaviour, &attached.behaviour, &error));
    attached.state = &tally;
    attached.state_size = sizeof tally;
    DEFAULTS(LksPrefabDef, prefab, lks_prefab_def_default);
    prefab.name = "Player";
    prefab.behaviours = &attached;
    prefab.behaviour_count = 1;
    OK(lks_game_builder_add_prefab(builder, &prefab, &id, &error));
    OK(lks_game_builder_add_player_spawner(builder, id, 0, &spawn, 1, &error));
    OK(lks_game_builder_build(builder, &leaky, &error));
    lks_game_builder_free(builder);
    lks_schema_free(schema);
    return leaky;
}

static void hunting(void) {
    static File file;
    LksFx count = 0;
    LksSession *session;
    LksReplayInfo info;
    LksReplayReport report;
    LksGame *leaky = new_leaky_game(&count);
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = leaky;
    OK(lks_session_new(&def, &session, &error));
    OK(lks_session_start_recording(session, NULL, &error));
    OK(lks_session_set_sync_test(session, 8, &error));
    OK(lks_session_update(session, 0, &error));
    FAILS(LKS_SYNC_TEST_FAILED, "Leaky.highest", lks_session_update(session, 100000, &error));
    OK(lks_session_update(session, 200000, &error));
    OK(lks_session_stop_recording(session, &error));
    drain(session, &file);
    OK(lks_session_free(session, &error));

    LksReplay *replay = open_replay(&file, file.length, &info);
    OK(lks_replay_verify(replay, leaky, &report, &error));
    CHECK(report.differs && report.tick == 2 && strstr(report.text, "Leaky.highest"));
    FAILS(LKS_BAD_DATA, "another game", lks_replay_verify(replay, game, &report, &error));
    lks_replay_free(replay);
    lks_game_free(leaky);
}

int main(void) {
    static File early, late;
    game = new_game();
    record(60, &late);
    record(40, &early);
    playing(&early);
    skipping_damage(&early);
    examining(&early, &late);
    hunting();
    lks_game_free(game);
    return 0;
}
