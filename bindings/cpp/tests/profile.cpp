// Counters and markers, by a clock that only the game's rules move.

#include "check.hpp"

namespace {

struct Slow {
    std::uint64_t *now_ns;

    LKS_CALLBACK(on_player_joined)(PlayerId, Bytes, Sim &sim) const {
        *now_ns += 500;
        sim.create(PrefabId::named("rock"), Pose());
    }
};

ProfileCounter find(const Session &session, const char *name) {
    std::vector<ProfileCounter> counters = *session.counters();
    for (const ProfileCounter &counter : counters)
        if (counter.name == name) return counter;
    std::abort();
}

} // namespace

int main() {
    std::uint64_t now_ns = 0;
    Game game = GameBuilder().prefab(Prefab("rock")).rules(Slow{&now_ns}).build().or_abort();
    Session session = *Session::create(game);
    std::vector<std::uint32_t> open;
    std::string path;
    OK(session.set_clock([&] { return now_ns; }));
    OK(session.set_profiling(true));
    OK(session.set_markers(
        [&](std::uint32_t counter, const char *name) {
            FAILS(busy, "callbacks", session.set_clock());
            open.push_back(counter);
            path += std::string(name) + " ";
        },
        [&](std::uint32_t counter, const char *) {
            CHECK(open.back() == counter);
            open.pop_back();
        }));
    for (std::uint64_t frame = 0; frame < 4; frame++) OK(session.update(frame * 16'667));
    CHECK(open.empty() && path.find("Tick Prepare Players Rules ") != std::string::npos);
    CHECK(find(session, "Rules").self_ns == 500 && find(session, "Tick").calls == 3);
    CHECK(find(session, "Players").total_ns == 500 && find(session, "Players").self_ns == 0);
    CHECK(*session.view().scale(session.view().shown()[0].id) == Vec3{1, 1, 1});

    path.clear();
    OK(session.set_markers({}, {}));
    OK(session.set_clock());
    OK(session.update(100'000));
    CHECK(path.empty() && find(session, "Update").total_ns > 500);
}
