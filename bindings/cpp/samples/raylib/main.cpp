// The coins game in a raylib window: alone against a bot, or with others over UDP.

#include <cstdio>
#include <random>
#include <raylib.h>
#include <rlgl.h>

#include "scene.hpp"
#include "udp.hpp"

namespace {

constexpr const char *usage =
    R"(usage: coins [--host ADDRESS:PORT | --join ADDRESS:PORT] [--demo FILE]

  --host   let others join; 0.0.0.0:7777 listens on every network
  --join   play in somebody's match
  --demo   let a bot play until it has three coins, then save a picture and leave)";

struct Arguments {
    lks::Mode mode = lks::Mode::offline;
    lks::Peer address = 0;
    const char *picture = nullptr;
};

lks::Result<Arguments> read_arguments(int count, char **words) {
    Arguments arguments;
    for (int i = 1; i < count; i += 2) {
        std::string flag = i + 1 < count ? words[i] : "";
        if (flag == "--host" || flag == "--join") {
            arguments.mode = flag == "--host" ? lks::Mode::host : lks::Mode::client;
            LKS_TRY_ASSIGN(arguments.address, Udp::parse(words[i + 1]));
        } else if (flag == "--demo") {
            arguments.picture = words[i + 1];
        } else {
            return lks::Outcome(lks::StatusCode::invalid_argument, usage);
        }
    }
    return arguments;
}

void read_keyboard(coins::Controls &controls) {
    controls.x = lks::Axis::from_fx(IsKeyDown(KEY_D) - IsKeyDown(KEY_A));
    controls.z = lks::Axis::from_fx(IsKeyDown(KEY_W) - IsKeyDown(KEY_S));
    controls.jump = IsKeyPressed(KEY_SPACE);
}

lks::Result<lks::Session> start(const lks::Level &level, const Arguments &arguments) {
    lks::SessionOptions options;
    options.mode = arguments.mode;
    options.authority = arguments.address;
    std::random_device system;
    for (std::uint8_t &byte : options.entropy) byte = static_cast<std::uint8_t>(system());
    options.seed = arguments.picture ? 0 : system();

    LKS_TRY_ASSIGN(lks::Game game, coins::build_game(level));
    LKS_TRY_ASSIGN(lks::Session session, lks::Session::create(game, options));
    LKS_TRY(session.on_update_input<coins::Controls>(
        [is_demo = arguments.picture != nullptr](auto &controls, const lks::InputContext &context) {
            if (context.is_bot || is_demo)
                coins::play_as_bot(controls, context);
            else
                read_keyboard(controls);
        }));
    if (arguments.mode == lks::Mode::offline) LKS_TRY(session.add_bot());
    return session;
}

std::uint32_t own_coins(lks::Session &session) {
    for (const lks::Shown &object : session.view().shown())
        if (object.is_owner)
            return session.verified().state<coins::Runner>(object.id).value_or({}).coins;
    return 0;
}

lks::Outcome save_picture(const char *path) {
    Image screen = LoadImageFromScreen();
    bool is_saved = ExportImage(screen, path);
    UnloadImage(screen);
    if (is_saved) return {};
    return {lks::StatusCode::invalid_argument, std::string("cannot save ") + path};
}

lks::Outcome run_frames(lks::Session &session, Udp &udp, Scene &scene, const Arguments &arguments) {
    const char *picture = arguments.picture;
    // Counting frames in place of time makes a demo the same on every run.
    bool counts_frames = picture && arguments.mode == lks::Mode::offline;
    for (std::uint64_t frame = 0; !WindowShouldClose(); frame++) {
        auto now_us = counts_frames ? frame * 16'667 : static_cast<std::uint64_t>(GetTime() * 1e6);
        while (auto datagram = udp.receive())
            LKS_TRY(session.handle_datagram(now_us, datagram->peer, datagram->bytes));
        LKS_TRY(session.update(now_us));
        while (auto datagram = session.poll_transmit()) udp.send(*datagram);
        while (auto notice = session.poll_notice())
            if (notice->text[0]) std::fprintf(stderr, "%s\n", notice->text);

        BeginDrawing();
        scene.draw(session);
        if (picture && own_coins(session) >= 3) {
            rlDrawRenderBatchActive();
            return save_picture(picture);
        }
        EndDrawing();
        if (auto reason = session.close_reason(); reason && picture)
            return {lks::StatusCode::wrong_phase, reason->text};
    }
    return {};
}

lks::Outcome play(int count, char **words) {
    LKS_TRY_ASSIGN(Arguments arguments, read_arguments(count, words));
    LKS_TRY_ASSIGN(lks::Level level, coins::build_level());
    LKS_TRY_ASSIGN(lks::Session session, start(level, arguments));
    Udp udp;
    if (arguments.mode != lks::Mode::offline)
        LKS_TRY(udp.open(arguments.mode == lks::Mode::host ? arguments.address : 0));

    SetTraceLogLevel(LOG_WARNING);
    InitWindow(960, 540, "Coins");
    if (!IsWindowReady()) return {lks::StatusCode::wrong_phase, "cannot open a window"};
    SetTargetFPS(60);
    Scene scene(*level.triangles());
    lks::Outcome outcome = run_frames(session, udp, scene, arguments);
    CloseWindow();

    // A goodbye spares the other end a timeout.
    LKS_TRY(session.close());
    while (auto datagram = session.poll_transmit()) udp.send(*datagram);
    return outcome;
}

} // namespace

int main(int count, char **words) {
    lks::Outcome outcome = play(count, words);
    if (!outcome.ok()) std::fprintf(stderr, "%s\n", outcome.message().c_str());
    return outcome.ok() ? 0 : 1;
}
