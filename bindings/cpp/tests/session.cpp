// Sessions: their callbacks, the network, the view, recording and playback.

#include "check.hpp"

#include <algorithm>

namespace {

struct Controls {
    Axis x, boost;
    Kept<std::uint8_t> weapon;
    Press ring;

    static constexpr Fx repeat_factor = 0.2_fx;
    LKS_CALLBACK(sanitize)(PlayerId) { x = Axis::from_fx(clamp(x, 0, 0.5_fx)); }
    LKS_CALLBACK(modify_extrapolated)(PlayerId) { boost = {}; }
};
LKS_SCHEMA(Controls, x, boost, weapon, ring);

struct Seen {
    Controls last;
    std::uint32_t unboosted_ticks, commands;
};
LKS_SCHEMA(Seen, last, unboosted_ticks, commands);

struct Rang {};
LKS_EMPTY_SCHEMA(Rang);

/// State that is not rolled back, for the sync test to find.
std::uint32_t leak, leak_step;

struct Slider {
    using Input = Controls;
    using State = Seen;

    LKS_CALLBACK(simulate)(const Controls &input, Seen &seen, Sim &sim) const {
        seen.last = input;
        seen.unboosted_ticks += (input.x > 0 && input.boost == 0) + (leak += leak_step);
        sim.set_position(sim.id(),
                         sim.object(sim.id())->pose.position + Vec3(input.x * sim.delta(), 0, 0));
        if (input.ring) sim.raise(Rang{});
    }
};
LKS_EMPTY_SCHEMA(Slider);

struct Counter {
    LKS_CALLBACK(on_command)(PlayerId, Bytes command, Sim &sim) const {
        for (ObjectId slider : *sim.objects<Slider>())
            for (std::uint8_t byte : command) sim.edit<Slider>(slider)->commands += byte;
    }
};

Game build_game() {
    Prefab slider = Prefab("Slider").with(Slider());
    GameBuilder builder;
    builder.level(with_floor().build()).prefab(slider).event<Rang>().rules(Counter());
    return builder.player_spawner(slider.id()).build().or_abort();
}

const PrivateKey private_key{1, 2, 3};

Session start(Mode mode, std::uint8_t password, std::optional<Ticket> ticket = {}) {
    static std::uint8_t sessions;
    SessionOptions options;
    options.mode = mode;
    options.entropy.fill(++sessions);
    options.payload = {7};
    if (mode == Mode::client) options.credentials = {password};
    if (mode == Mode::server) options.private_key = private_key;
    if (mode == Mode::client) options.server_key = *public_key(private_key);
    options.ticket = ticket;
    Session session = Session::create(build_game(), options).or_abort();
    OK(session.on_update_input<Controls>(
        [frame = 0, mode](Controls &controls, const InputContext &) mutable {
            controls.ring |= ++frame == 100 && mode == Mode::client;
        }));
    OK(session.on_get_final_input<Controls>([](Controls &controls, const InputContext &context) {
        CHECK(context.player && *context.space.cast_ray(Vec3::up(), -Vec3::up(), 2));
        controls.x = controls.boost = Axis::from_double(context.is_bot ? 0 : 1);
        controls.weapon.value = 3;
    }));
    OK(session.on_admit([](Applicant &applicant) {
        CHECK(applicant.peer() == 1 && applicant.players() == 1);
        CHECK(applicant.payload()[0] == 7 && applicant.credentials().size() == 1);
        if (applicant.credentials()[0] != 42) applicant.refuse(std::string(300, '!'));
        FAILS(limit_reached, "512", applicant.set_payload(std::vector<std::uint8_t>(513)));
        OK(applicant.set_payload({}));
    }));
    return session;
}

struct Match {
    Session server = start(Mode::server, 0), client;
    Link up = *Link::create({}, 1), down = *Link::create({}, 2);
    std::uint64_t now_us = 0;
    std::vector<std::uint64_t> predicted, confirmed, verified;
    std::size_t appeared = 0, disappeared = 0;

    void run(int frames) {
        for (; frames > 0; frames--, now_us += 16'667) {
            while (auto got = up.receive(now_us))
                OK(server.handle_datagram(now_us, got->peer, got->bytes));
            while (auto got = down.receive(now_us))
                OK(client.handle_datagram(now_us, got->peer, got->bytes));
            OK(server.update(now_us));
            OK(client.update(now_us));
            while (auto sent = server.poll_transmit()) OK(down.send(now_us, 0, sent->bytes));
            while (auto sent = client.poll_transmit()) OK(up.send(now_us, 1, sent->bytes));
            for (const Delivery &news : client.events()) {
                CHECK(news.as<Rang>() &&
                      news.is_first() == (news.status() == EventStatus::predicted));
                (news.is_first() ? predicted : confirmed).push_back(news.serial());
            }
            for (const Delivery &news : client.verified_events()) verified.push_back(news.tick());
            appeared += client.view().appeared().size();
            CHECK(client.view().changed().size() >= client.view().appeared().size());
            disappeared += client.view().disappeared().size();
        }
    }
    bool client_heard(NoticeKind kind, const char *words) {
        while (auto notice = client.poll_notice())
            if (notice->kind == kind && std::strstr(notice->text, words)) return true;
        return false;
    }
};

void a_match() {
    Match match;
    Session &server = match.server, &client = match.client;
    LinkSettings slow;
    slow.delay_us = 50'000;
    slow.bits_per_second = 1'000'000;
    OK(match.down.set_settings(slow));
    OK(match.down.send(0, 0, std::vector<std::uint8_t>(97)));
    CHECK(match.down.queue_delay_us(0) == 1000);
    client = start(Mode::client, 7);
    match.run(30);
    CHECK(!client.is_closing() && *server.server_key() == *public_key(private_key));
    CHECK(client.close_reason()->cause == Cause::refused && !server.close_reason());

    std::uint64_t last_verified = 0;
    client = start(Mode::client, 42);
    OK(client.on_verified_tick([&](const Reader &tick) { last_verified = tick.tick(); }));
    OK(client.set_input_delay(1));
    match.run(160);
    PlayerId player = client.info().local_player;
    CHECK(match.predicted.size() == 1 && match.confirmed == match.predicted &&
          match.verified.size() == 1);
    CHECK(last_verified == client.verified().tick() && last_verified < client.predicted().tick());
    CHECK(server.peers()->at(0).players.contains(player) && client.stats().input_delay_ticks == 1);
    CHECK(*client.space().cast_ray(Vec3::up(), -Vec3::up(), 2));

    Shown self = client.view().shown()[0];
    auto seen = [&] { return *server.verified().state<Slider>(self.id); };
    CHECK(self.is_owner && within(seen().last.x, 0.5_fx));
    ViewSettings late;
    late.timeline = Timeline::verified;
    OK(client.view().set_settings(ViewSettings()));
    OK(client.view().set_settings(self.prefab, ViewSettings()));
    OK(client.view().set_settings(self.id, late));
    OK(client.view().set_verified_delay(1'000'000));
    OK(server.view().set_enabled(true));
    std::uint8_t command[] = {5};
    OK(client.send_command(player, command));
    PlayerId bot = *server.add_bot(), guest = *server.add_player();
    OK(client.corrupt_verified(self.id, "Slider.commands"));
    match.run(400);
    CHECK(seen().commands == 5 && match.client_heard(NoticeKind::desync, "Slider.commands"));
    CHECK(server.view().get(self.id)->pose.position.x >
          client.view().get(self.id)->pose.position.x + 0.3_fx);
    CHECK(client.view().get(self.id)->time.tick + 50 < client.view().predicted_time()->tick);
    CHECK(client.view().rewind_time()->tick == client.view().get(self.id)->time.tick);
    CHECK(client.view().state<Slider>(self.id)->commands == 5 &&
          within(client.view().blended_state<Slider>(self.id)->last.x, 0.5_fx));
    CHECK(!client.view().character(self.id).ok() && !client.view().motor(self.id).ok());
    CHECK(server.verified().world().bots.contains(bot) &&
          server.info().local_players.contains(guest));
    OK(server.remove_player(bot));
    match.run(30);
    CHECK(match.appeared == 3 && match.disappeared == 1);

    // While the client is silent, its input is repeated for two ticks without the boost.
    std::uint32_t unboosted = seen().unboosted_ticks;
    slow.loss = 1;
    OK(match.up.set_settings(slow));
    match.run(30);
    CHECK(seen().unboosted_ticks == unboosted + 2 && seen().last.x == 0 &&
          seen().last.weapon.value == 3);
    OK(match.up.set_settings({}));

    client = start(Mode::client, 42, *client.ticket());
    match.run(60);
    CHECK(client.info().local_player == player && client.info().phase == Phase::running);
    FAILS(wrong_phase, "authority", client.end_match());
    OK(server.remove_peer(1, "closing time"));
    match.run(20);
    CHECK(match.client_heard(NoticeKind::disconnected, "closing time"));
    OK(server.close());
    CHECK(server.info().phase == Phase::closed);
}

void recording_and_playback() {
    Session live = start(Mode::offline, 0);
    std::vector<std::uint8_t> file;
    RecordSettings recording;
    recording.pose_interval_ticks = 3;
    OK(live.start_recording(recording));
    for (std::uint64_t frame = 0; frame <= 200; frame++) OK(live.update(frame * 16'667));
    CHECK(live.is_recording());
    OK(live.stop_recording());
    for (Bytes bytes; !(bytes = live.poll_recording()).empty();)
        file.insert(file.end(), bytes.begin(), bytes.end());

    SessionOptions options;
    options.mode = Mode::playback;
    options.replay = *Replay::from_bytes(file);
    const Replay &replay = options.replay;
    CHECK(replay.info().ending == Ending::whole && replay.level(0)->summary().colliders == 1);
    CHECK(!replay.verify_with(build_game())->differs && replay.compare(replay)->agreed_ticks > 0);
    Session playback = Session::create(build_game(), options).or_abort();
    OK(playback.set_playback_speed(0));
    OK(playback.seek(150));
    for (std::uint64_t now_us : {0U, 100'000U}) OK(playback.update(now_us));
    CHECK(playback.verified().tick() == 150);

    const std::string_view tag = "TICK";
    std::search(file.begin(), file.end(), tag.begin(), tag.end())[40] ^= 1;
    SessionOptions damaged = options;
    damaged.replay = *Replay::from_bytes(file);
    CHECK(damaged.replay.info().gaps == 1 && damaged.replay.info().has_poses);
    CHECK(damaged.replay.gap(0)->to_tick == 120);
    Session skipping = Session::create(build_game(), damaged).or_abort();
    OK(skipping.seek(50));
    CHECK(skipping.verified().tick() == 120);
    CHECK(skipping.poll_notice()->kind == NoticeKind::replay_gap);

    Snapshot save;
    SessionOptions resumed;
    resumed.snapshot = &save;
    FAILS(null_pointer, "snapshot", Session::create(build_game(), resumed));
    OK(save.save(live.verified()));
    CHECK(*Session::create(build_game(), resumed)->predicted().hash() == replay.info().last_hash);

    OK(live.set_sync_test(2));
    leak_step = 1;
    FAILS(sync_test_failed, "unboosted_ticks", live.update(3'500'000));
    leak = leak_step = 0;
}

void fuzzing() {
    Rng rng{1};
    std::vector<std::uint8_t> bytes(2000);
    for (std::uint8_t &byte : bytes) byte = static_cast<std::uint8_t>(rng.next_u32());
    Game game = build_game();
    OK(game.fuzz(bytes, 100, 4));
    leak_step = 1;
    FAILS(sync_test_failed, "unboosted_ticks", game.fuzz(bytes, 100, 4));
    leak = leak_step = 0;
}

void misuse() {
    Session session = start(Mode::offline, 0);
    FAILS(not_found, "`Seen` is not an INPUT",
          session.on_update_input<Seen>([](Seen &, const InputContext &) {}));
    int calls = 0;
    OK(session.on_verified_tick([&](const Reader &) {
        FAILS(busy, "callbacks", session.update(0));
        FAILS(busy, "callbacks", session.on_verified_tick({}));
        calls++;
    }));
    for (std::uint64_t now_us : {0U, 20'000U}) OK(session.update(now_us));
    CHECK(calls > 0);

    Session taken = std::move(session);
    FAILS(null_pointer, "moved", session.update(0));
    CHECK(!session.poll_transmit() && session.events().empty() && session.view().shown().empty());
}

} // namespace

int main() {
    a_match();
    recording_and_playback();
    fuzzing();
    misuse();
}
