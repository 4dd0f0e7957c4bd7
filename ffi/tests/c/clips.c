// A clip of the walker's game is cut at a jump, watched through the jumper's eyes, and saved.

#include "walker.h"

enum { FRAME_US = 16667 };

static LksStatus jump_once(void *user, const LksInputContext *context, void *input) {
    Controls *controls = input;
    (void)user;
    controls->walk[1] = (LksAxis)tick_of(context->reader);
    controls->jump = tick_of(context->reader) == 400;
    return LKS_OK;
}

// Gives the tick of the jump that the update delivered, or 0.
static uint64_t update(LksSession *session, uint64_t frame) {
    LksDelivery delivery;
    uint32_t count;
    OK(lks_session_update(session, frame * FRAME_US, &error));
    OK(lks_session_events(session, &delivery, 1, &count, &error));
    return count ? delivery.event.tick : 0;
}

int main(void) {
    LksGame *game = new_game();
    LksSession *live, *kill_cam;
    LksReplay *clip, *saved;
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    def.get_final_input = jump_once;
    OK(lks_session_new(&def, &live, &error));
    FAILS(LKS_WRONG_PHASE, "replay buffer is off", lks_session_clip(live, 0, 1, &clip, &error));
    FAILS(LKS_INVALID_ARGUMENT, "max_bytes", lks_session_set_replay_buffer(live, 1, 0, &error));
    FAILS(LKS_WRONG_PHASE, "plays a replay", lks_session_follow(live, 1, &error));
    OK(lks_session_set_replay_buffer(live, 3000000, 1 << 20, &error));

    uint64_t frame = 0, jump_tick = 0;
    while (!jump_tick) {
        CHECK(frame < 500);
        jump_tick = update(live, frame++);
    }
    uint64_t hash = hash_of(lks_session_verified(live));
    OK(lks_session_clip(live, jump_tick - 59, jump_tick, &clip, &error));
    def.mode = LKS_MODE_PLAYBACK;
    def.replay = clip;
    OK(lks_session_new(&def, &kill_cam, &error));
    Controls controls;
    FAILS(LKS_WRONG_PHASE, "follows nobody",
          lks_session_followed_input(kill_cam, CONTROLS, &controls, sizeof controls, &error));
    OK(lks_session_follow(kill_cam, 1, &error));
    for (int i = 0; i <= 60; i++, frame++) {
        update(live, frame);
        CHECK(update(kill_cam, frame) == (i == 60 ? jump_tick : 0));
    }
    OK(lks_session_followed_input(kill_cam, CONTROLS, &controls, sizeof controls, &error));
    CHECK(controls.jump && controls.walk[1] == 400);
    FAILS(LKS_INVALID_ARGUMENT, "`size` is 1",
          lks_session_followed_input(kill_cam, CONTROLS, &controls, 1, &error));
    CHECK(hash_of(lks_session_verified(kill_cam)) == hash);

    uint64_t length;
    FAILS(LKS_SHORT_BUFFER, "needs", lks_replay_to_bytes(clip, NULL, 0, &length, &error));
    uint8_t *file = malloc((size_t)length);
    OK(lks_replay_to_bytes(clip, file, length, &length, &error));
    OK(lks_replay_from_bytes(file, length, &saved, &error));
    free(file);
    LksReplayInfo info;
    LksReplayReport report;
    OK(lks_replay_info(saved, &info, &error));
    OK(lks_replay_verify(saved, game, &report, &error));
    CHECK(info.ending == LKS_ENDING_WHOLE && info.last_hash == hash && !report.differs);

    lks_replay_free(clip);
    lks_replay_free(saved);
    OK(lks_session_free(kill_cam, &error));
    OK(lks_session_free(live, &error));
    lks_game_free(game);
    return 0;
}
