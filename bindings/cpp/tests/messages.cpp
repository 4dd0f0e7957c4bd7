// Messages outside the simulation, the authority's own commands, and clips.

#include "check.hpp"

namespace {

struct Aim {
    std::uint32_t tick;
};
LKS_SCHEMA(Aim, tick);

struct Revealed {
    std::uint8_t card;
};
LKS_SCHEMA(Revealed, card);

struct Pawn {
    using Input = Aim;

    LKS_CALLBACK(simulate)(const Aim &, Sim &) const {}
};
LKS_EMPTY_SCHEMA(Pawn);

struct Table {
    LKS_CALLBACK(on_command)(PlayerId from, Bytes command, Sim &sim) const {
        if (from == PlayerId::authority()) sim.raise(Revealed{command[0]});
    }
};

Game build_game() {
    Prefab pawn = Prefab("Pawn").with(Pawn());
    GameBuilder builder;
    builder.prefab(pawn).event<Revealed>().rules(Table());
    return builder.player_spawner(pawn.id()).build().or_abort();
}

VirtualMatch start_match() {
    VirtualMatch match = *VirtualMatch::create(7);
    for (Mode mode : {Mode::server, Mode::client, Mode::client}) {
        SessionOptions options;
        options.mode = mode;
        Session session = *Session::create(build_game(), options);
        OK(session.on_get_final_input<Aim>(
            [count = 0u](Aim &aim, const InputContext &) mutable { aim.tick = ++count; }));
        OK(match.add(std::move(session)));
    }
    OK(match.run_for(2'000'000));
    return match;
}

using Data = std::vector<std::uint8_t>;

void messages_pass_a_filter_to_their_recipients() {
    VirtualMatch match = start_match();
    Session &server = match.session(0), &first = match.session(1), &second = match.session(2);
    OK(server.on_filter_message([](PendingMessage &message, const Reader &) {
        if (message.bytes().size() == 1) message.refuse();
        if (message.bytes().size() != 2) return;
        FAILS(limit_reached, "at most", message.set_bytes(Data(70'000)));
        OK(message.set_bytes(Data{}));
        message.set_recipients(recipients::player(message.info().from) | recipients::authority());
    }));
    PlayerId sender = first.info().local_player;
    Data large(20'000, 3);
    OK(first.send_message({}, recipients::player(second.info().local_player), large));
    std::uint64_t refused = *first.send_message(sender, recipients::all(), Data{1});
    OK(first.send_message(sender, recipients::all_players() | recipients::spectators(),
                          Data{1, 2}));
    FAILS(wrong_phase, "only the authority",
          first.send_message(PlayerId::authority(), recipients::all(), large));
    OK(match.run_for(3'000'000));

    std::optional<Message> message = second.poll_message();
    CHECK(message && message->from == sender && message->bytes == large && !second.poll_message());
    message = server.poll_message();
    CHECK(message && message->has_peer && message->bytes.empty() &&
          message->to.players.contains(sender));
    CHECK(first.poll_message() && !first.poll_message() && !server.poll_message());
    std::optional<Notice> notice;
    while ((notice = first.poll_notice()) && notice->kind != NoticeKind::message_refused) {
    }
    CHECK(notice && notice->message_id == refused);
}

void a_clip_holds_the_authoritys_command_and_can_be_saved() {
    VirtualMatch match = start_match();
    Session &client = match.session(1);
    OK(client.set_replay_buffer(2'000'000));
    OK(match.run_for(2'000'000));
    Replay clip;
    OK(match.on_frame([&](std::uint32_t machine, Session &session) {
        for (const Delivery &delivery : session.events())
            if (machine == 1) clip = *session.clip(delivery.tick() - 30, delivery.tick());
    }));
    OK(match.session(0).send_command(PlayerId::authority(), Data{42}));
    OK(match.run_for(1'000'000));

    SessionOptions options;
    options.mode = Mode::playback;
    options.replay = *Replay::from_bytes(*clip.to_bytes());
    Session kill_cam = *Session::create(build_game(), options);
    FAILS(wrong_phase, "follows nobody", kill_cam.followed_input<Aim>());
    OK(kill_cam.follow(match.session(2).info().local_player));
    std::size_t events = 0;
    for (std::uint64_t frame = 0; frame < 100; frame++) {
        OK(kill_cam.update(frame * 16'667));
        events += kill_cam.events().size();
    }
    CHECK(events == 1 && kill_cam.info().phase == Phase::ended);
    CHECK(kill_cam.followed_input<Aim>()->tick > 200);
}

} // namespace

int main() {
    messages_pass_a_filter_to_their_recipients();
    a_clip_holds_the_authoritys_command_and_can_be_saved();
}
