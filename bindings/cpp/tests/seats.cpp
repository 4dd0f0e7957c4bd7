// A match that goes on from a save, and players who drop in.

#include "check.hpp"

namespace {

struct Names {
    std::string *replaced;

    LKS_CALLBACK(on_player_replaced)(PlayerId, Bytes payload, Sim &) const {
        replaced->append(payload.begin(), payload.end());
    }
};

Result<Session> start(const Game &game, Mode mode, std::optional<Ticket> ticket,
                      const Snapshot *save = nullptr) {
    SessionOptions options;
    options.mode = mode;
    options.ticket = ticket;
    options.snapshot = save;
    return Session::create(game, options);
}

} // namespace

int main() {
    std::string replaced, unread;
    Game hosted = GameBuilder().rules(Names{&replaced}).build().or_abort();
    Game joined = GameBuilder().rules(Names{&unread}).build().or_abort();
    Ticket tickets[4];
    VirtualMatch first = *VirtualMatch::create(1);
    for (int seat = 0; seat < 4; seat++) {
        tickets[seat] = *secure_random<Ticket>();
        OK(first.add(start(joined, seat == 0 ? Mode::host : Mode::client, tickets[seat])));
        OK(first.run_for(1'000'000));
    }
    Snapshot save = *Snapshot::from_bytes(hosted, *first.session(1).verified().to_bytes());

    VirtualMatch next = *VirtualMatch::create(2);
    OK(next.add(start(hosted, Mode::host, tickets[3], &save)));
    OK(next.add(start(joined, Mode::client, tickets[0])));
    OK(next.run_for(1'000'000));
    Session &host = next.session(0), &client = next.session(1);
    CHECK(host.info().local_player == PlayerId(4) && client.info().local_player == PlayerId(1));
    CHECK(host.info().waiting_players.size() == 2);
    FAILS(not_found, "not waiting", host.open_seat(PlayerId(1)));

    const std::uint8_t robot[] = {'R'}, guest[] = {'G'}, password[] = {7};
    OK(host.give_to_bot(PlayerId(2), robot));
    OK(host.open_seat(PlayerId(3)));
    OK(host.on_admit([](Applicant &applicant) {
        CHECK(!applicant.is_local() && applicant.credentials().size() == 1);
        CHECK(applicant.waiting().size() == 2 && applicant.seats().contains(PlayerId(3)));
        applicant.set_seats({PlayerId(2)});
    }));
    std::uint32_t request = *client.request_player(guest, password);
    OK(next.run_for(1'000'000));
    std::optional<Notice> notice;
    while ((notice = client.poll_notice()) && notice->kind != NoticeKind::player_admitted) {
    }
    CHECK(notice && notice->request == request && notice->player == PlayerId(2));
    CHECK(replaced == "RG" && client.info().local_players.size() == 2);
    OK(client.remove_player(PlayerId(1)));
    OK(next.run_for(1'000'000));
    CHECK(client.info().local_player == PlayerId(2) && *next.finish());
}
