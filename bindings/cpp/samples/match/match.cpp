// A networked match in one process: a server and three clients, over links that delay, lose and
// repeat datagrams. It ends by checking that every machine, and the server's recording, reached the
// same state. The raylib sample puts a UDP socket where these links are.

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <random>
#include <string_view>
#include <vector>

#include "coins.hpp"

namespace {

constexpr std::uint64_t frame_us = 16'667, match_us = 20'000'000, limit_us = 40'000'000;
constexpr lks::Peer server_peer = 0;
constexpr std::string_view password = "open sesame";

/// A client's peer number is its place in the list, counted from 1.
struct Client {
    lks::Session session;
    lks::Link up, down;
    std::uint64_t starts_at_us = 0;
    int coins_shown = 0, coins_taken_back = 0;
};

void check_password(lks::Applicant &applicant) {
    lks::Bytes given = applicant.credentials();
    if (!std::equal(given.begin(), given.end(), password.begin(), password.end()))
        applicant.refuse("wrong password");
}

lks::Result<lks::Session> start(const lks::Game &game, lks::SessionOptions options) {
    std::random_device system;
    for (std::uint8_t &byte : options.entropy) byte = static_cast<std::uint8_t>(system());
    LKS_TRY_ASSIGN(lks::Session session, lks::Session::create(game, options));
    LKS_TRY(session.on_update_input<coins::Controls>(coins::play_as_bot));
    return session;
}

lks::Result<Client> connect(const lks::Game &game, const std::string &server_key,
                            std::uint64_t delay_us, std::uint64_t start_us) {
    using namespace lks::literals;
    lks::LinkSettings link;
    link.delay_us = delay_us;
    link.jitter_us = delay_us / 5;
    link.loss = link.repeat = 0.05_fx;
    link.bits_per_second = 512'000;
    link.queue_bytes = 32'000;

    // With the key pinned, the password goes to this server or to nobody.
    lks::SessionOptions options;
    options.mode = lks::Mode::client;
    options.authority = server_peer;
    options.server_key = server_key;
    options.credentials.assign(password.begin(), password.end());

    Client client;
    client.starts_at_us = start_us;
    LKS_TRY_ASSIGN(client.session, start(game, options));
    LKS_TRY_ASSIGN(client.up, lks::Link::create(link, delay_us));
    LKS_TRY_ASSIGN(client.down, lks::Link::create(link, delay_us + 1));
    return client;
}

// Every machine's frame is the same: receive, update, send.
lks::Outcome run_server(lks::Session &server, std::vector<Client> &clients, std::uint64_t now_us) {
    for (Client &client : clients)
        while (auto datagram = client.up.receive(now_us))
            LKS_TRY(server.handle_datagram(now_us, datagram->peer, datagram->bytes));
    LKS_TRY(server.update(now_us));
    while (auto notice = server.poll_notice())
        if (notice->kind == lks::NoticeKind::callback_failed) std::puts(notice->text);
    while (auto datagram = server.poll_transmit())
        LKS_TRY(clients[datagram->peer - 1].down.send(now_us, server_peer, datagram->bytes));
    return {};
}

lks::Outcome run_client(Client &client, lks::Peer self, std::uint64_t now_us) {
    while (auto datagram = client.down.receive(now_us))
        LKS_TRY(client.session.handle_datagram(now_us, datagram->peer, datagram->bytes));
    LKS_TRY(client.session.update(now_us));
    while (auto datagram = client.session.poll_transmit())
        LKS_TRY(client.up.send(now_us, self, datagram->bytes));

    // A pickup is shown at once, and taken back if somebody else turns out to have been first.
    for (const lks::Delivery &news : client.session.events()) {
        if (!news.as<coins::Collected>()) continue;
        client.coins_shown += news.is_first();
        client.coins_taken_back += news.status() == lks::EventStatus::cancelled;
    }
    return {};
}

lks::Outcome expect(bool holds, const char *complaint) {
    return holds ? lks::Outcome() : lks::Outcome(lks::StatusCode::bad_data, complaint);
}

lks::Outcome report(const lks::Session &server, const std::vector<Client> &clients) {
    lks::Reader world = server.verified();
    LKS_TRY_ASSIGN(std::uint64_t hash, world.hash());
    std::printf("the match ended at tick %" PRIu64 " with hash %016" PRIx64 "\n", world.tick(),
                hash);
    for (lks::ObjectId runner : *world.objects<coins::Runner>()) {
        std::uint32_t taken = world.state<coins::Runner>(runner)->coins;
        std::printf("player %u has %u coins\n", world.object(runner)->owner.raw(), taken);
    }
    for (const Client &client : clients) {
        lks::Stats stats = client.session.stats();
        std::printf("player %u rolled back %" PRIu64 " times, showed %d pickups and took back %d\n",
                    client.session.info().local_player.raw(), stats.rollbacks, client.coins_shown,
                    client.coins_taken_back);
        LKS_TRY(
            expect(client.session.info().phase == lks::Phase::ended, "a client did not finish"));
        LKS_TRY(expect(client.coins_shown > 0, "a client saw no pickup"));
        LKS_TRY(expect(stats.rollbacks > 0, "a client never rolled back"));
        LKS_TRY(expect(stats.desyncs == 0 && *client.session.verified().hash() == hash,
                       "a client disagrees with the server"));
    }
    return {};
}

lks::Outcome play() {
    LKS_TRY_ASSIGN(lks::Level level, coins::build_level());
    LKS_TRY_ASSIGN(lks::Game game, coins::build_game(level));
    lks::SessionOptions options;
    options.mode = lks::Mode::server;
    LKS_TRY_ASSIGN(lks::Session server, start(game, options));
    LKS_TRY(server.on_admit(check_password));
    LKS_TRY_ASSIGN(std::string key, server.server_key());
    LKS_TRY(server.start_recording());
    std::vector<std::uint8_t> recording;

    std::vector<Client> clients(3);
    LKS_TRY_ASSIGN(clients[0], connect(game, key, 20'000, 0));
    LKS_TRY_ASSIGN(clients[1], connect(game, key, 80'000, 0));
    LKS_TRY_ASSIGN(clients[2], connect(game, key, 50'000, 5'000'000));

    for (std::uint64_t now_us = 0; now_us < limit_us; now_us += frame_us) {
        if (now_us >= match_us && server.info().phase == lks::Phase::running)
            LKS_TRY(server.end_match());
        LKS_TRY(run_server(server, clients, now_us));
        for (lks::Bytes bytes; !(bytes = server.poll_recording()).empty();)
            recording.insert(recording.end(), bytes.begin(), bytes.end());
        for (std::size_t i = 0; i < clients.size(); i++)
            if (now_us >= clients[i].starts_at_us) LKS_TRY(run_client(clients[i], i + 1, now_us));
    }
    LKS_TRY(report(server, clients));

    LKS_TRY_ASSIGN(lks::Replay replay, lks::Replay::from_bytes(recording));
    LKS_TRY_ASSIGN(lks::ReplayReport finding, replay.verify_with(game));
    std::printf("the recording has %zu bytes: %s\n", recording.size(), finding.text);
    return expect(!finding.differs && replay.info().last_hash == *server.verified().hash(),
                  "the recording disagrees with the server");
}

} // namespace

int main() {
    lks::Outcome outcome = play();
    if (!outcome.ok()) std::fprintf(stderr, "error: %s\n", outcome.message().c_str());
    return outcome.ok() ? 0 : 1;
}
