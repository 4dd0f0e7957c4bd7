// The UDP transport, on this machine, and virtual matches.

#include "check.hpp"

namespace {

constexpr int max_frames = 10'000;

Result<Session> start(Mode mode, Peer authority = 0) {
    SessionOptions options;
    options.mode = mode;
    options.authority = authority;
    return Session::create(GameBuilder().build().or_abort(), options);
}

void a_client_joins_over_udp() {
    UdpTransport listening = UdpTransport::listen("0").or_abort();
    UdpTransport dialling = UdpTransport::listen("0").or_abort();
    OK(dialling.dial(*dialling.local_address()));
    Peer authority = *dialling.dial(*listening.local_address());
    CHECK(authority == 1);
    Session host = *start(Mode::host), client = *start(Mode::client, authority);
    OK(listening.set_host_migration(true));
    OK(host.exchange_addresses(listening));
    std::string seen;
    OK(host.on_admit(
        [&](Applicant &applicant) { seen = *listening.address_of(applicant.peer()); }));
    for (int frame = 0; client.info().phase != Phase::running; frame++) {
        CHECK(frame < max_frames);
        OK(listening.wait_for_frame(4000));
        OK(host.update(listening));
        OK(client.update(dialling));
    }
    CHECK(seen == *dialling.local_address() && host.info().has_host_migration);

    FAILS(address_in_use, "cannot listen", UdpTransport::listen(seen));
    FAILS(not_found, "peer 9", listening.address_of(9));
    UdpTransport taken = std::move(listening);
    FAILS(null_pointer, "udp", host.update(listening));
}

void an_invitation_is_dialled_through_a_relay() {
    const std::string invitation = "7QJ4-M2XD-0RKT-9BZE-RF5G-F7FD";
    UdpTransport silent = *UdpTransport::listen("0");
    const std::string relay = "game:secret@" + *silent.local_address();
    UdpTransport udp = *UdpTransport::connect_with_relay(relay, invitation);
    CHECK(*udp.dial_invitation(" " + invitation + "\n") == 0 && *udp.route_of(0) == Route::relayed);
    CHECK(udp.invitation()->empty() && udp.relay_fault() == RelayFault::none);
    CHECK(*describe(RelayFault::full) == "the relay is full");
    FAILS(invalid_argument, "no password", UdpTransport::listen_with_relay("game@127.0.0.1"));
}

void single_datagrams_cross() {
    UdpTransport server = *UdpTransport::listen("0");
    UdpTransport client = *UdpTransport::connect(*server.local_address());
    PrivateKey key = *secure_random<PrivateKey>();
    CHECK(key != *secure_random<PrivateKey>() && !server.receive());
    OK(client.send(0, key));
    std::optional<Datagram> got;
    for (int frame = 0; !(got = server.receive()); frame++) {
        CHECK(frame < max_frames);
        OK(server.wait_for_frame(4000));
    }
    CHECK(got->bytes.size() == key.size() &&
          std::memcmp(got->bytes.data(), key.data(), key.size()) == 0);
}

VirtualMatch start_match() {
    LinkSettings link;
    link.delay_us = 50'000;
    link.loss = 0.1_fx;
    VirtualMatch match = *VirtualMatch::create(7);
    CHECK(*match.add(start(Mode::server)) == 0 && *match.add(start(Mode::client), link) == 1);
    return match;
}

void a_virtual_match_survives_a_freeze() {
    VirtualMatch match = start_match();
    int connections = 0;
    OK(match.on_frame([&](std::uint32_t machine, Session &session) {
        while (auto notice = session.poll_notice())
            connections += machine == 0 && notice->kind == NoticeKind::resumed;
    }));
    OK(match.run_for(2'000'000));
    MatchMachine client = *match.machine(1);
    client.next_frame_us += 6'000'000;
    OK(match.set_machine(1, client));

    VirtualMatch moved = std::move(match);
    FAILS(null_pointer, "moved", match.run_for(1));
    OK(moved.run_for(9'000'000));
    CHECK(moved.now_us() == 11'000'000 && connections == 1 && *moved.finish());
    CHECK(moved.size() == 2 && moved.session(1).stats().reconnects == 1);
}

void a_virtual_match_finds_a_dead_link() {
    LinkSettings dead;
    dead.loss = 1;
    for (bool is_at_server : {false, true}) {
        VirtualMatch match = start_match();
        OK(match.run_for(2'000'000));
        OK(is_at_server ? match.set_uplink(0, dead) : match.set_downlink(1, dead));
        CHECK(!*match.finish());
    }
}

void a_match_outlives_its_host() {
    VirtualMatch match = *VirtualMatch::create(7);
    for (Mode mode : {Mode::host, Mode::client, Mode::client})
        OK(match.session(*match.add(start(mode))).set_local_address());
    // The match would dial by itself. This takes each address first, as a game's transport would.
    int dials = 0, takeovers = 0;
    OK(match.on_frame([&](std::uint32_t, Session &session) {
        for (std::uint8_t peer = 0; peer < 3; peer++)
            OK(session.set_peer_address(peer, std::array<std::uint8_t, 8>{peer}));
        for (; auto address = session.poll_dial(); dials++)
            OK(session.handle_dial(*address, address->front()));
        while (auto notice = session.poll_notice())
            takeovers += notice->kind == NoticeKind::became_host;
    }));
    OK(match.run_for(1'000'000));
    match.session(0) = {};
    OK(match.run_for(2'000'000));
    CHECK(dials == 2 && takeovers == 1 && match.authority() > 0);
    CHECK(match.session(2).info().epoch == 1 && *match.finish());
}

void mistakes_in_a_virtual_match_are_errors() {
    VirtualMatch match = start_match();
    FAILS(invalid_argument, "a client or a spectator", match.add(start(Mode::offline)));
    FAILS(null_pointer, "moved", match.session(2).update(0));
    OK(match.on_frame([&](std::uint32_t, Session &) {
        FAILS(busy, "callback", match.on_frame({}));
        FAILS(busy, "in use", match.run_for(1));
        match = {};
    }));
    FAILS(busy, "destroyed or replaced", match.run_for(1'000'000));
}

} // namespace

int main() {
    a_client_joins_over_udp();
    an_invitation_is_dialled_through_a_relay();
    single_datagrams_cross();
    a_virtual_match_survives_a_freeze();
    a_virtual_match_finds_a_dead_link();
    a_match_outlives_its_host();
    mistakes_in_a_virtual_match_are_errors();
}
