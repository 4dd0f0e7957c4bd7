// A client that predicts only what is near, and keeps within a budget.

#include "check.hpp"

namespace {

struct Field {
    LKS_CALLBACK(on_start)(Sim &sim) const {
        sim.create(PrefabId::named("rock"), Pose::at({5, 0, 0}));
        sim.create(PrefabId::named("rock"), Pose::at({50, 0, 0}));
    }
    LKS_CALLBACK(on_player_joined)(PlayerId player, Bytes, Sim &sim) const {
        sim.set_owner(sim.create(PrefabId::named("walker"), Pose::at({0, 0, 0})), player);
    }
};

} // namespace

int main() {
    Game game = GameBuilder()
                    .prefab(Prefab("rock"))
                    .prefab(Prefab("walker").character(CharacterSettings()))
                    .rules(Field{})
                    .build()
                    .or_abort();
    VirtualMatch match = *VirtualMatch::create(1);
    LinkSettings link;
    link.delay_us = 75'000;
    SessionOptions options;
    options.mode = Mode::server;
    OK(match.add(Session::create(game, options)));
    options.mode = Mode::client;
    OK(match.add(Session::create(game, options), link));
    Session &client = match.session(1);

    FAILS(invalid_argument, "radius", client.set_prediction_radius(-1));
    OK(client.set_prediction_radius(10));
    OK(match.run_for(3'000'000));
    CHECK(client.stats().culled_objects == 1);
    for (const Shown &shown : client.view().shown()) {
        CHECK(client.is_culled(shown.id) == (shown.pose.position.x == 50));
    }
    OK(client.set_prefab_prediction(PrefabId::named("rock"), PredictionMode::on_contact));
    OK(client.set_frame_budget(1));
    OK(match.run_for(3'000'000));
    CHECK(client.stats().culled_objects == 2 && client.stats().input_delay_ticks >= 5);
    CHECK(*match.finish());
}
