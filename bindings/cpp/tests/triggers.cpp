// A rocket that a script moves 5 m a tick through a gate of 1 cm.

#include "check.hpp"

namespace {

struct Visits {
    std::uint32_t enters, exits;
};
LKS_SCHEMA(Visits, enters, exits);

struct Rocket {
    using State = Visits;

    void simulate(Visits &, Sim &sim) const { sim.set_position(sim.id(), {0, 0, 3}); }
    void on_trigger_enter(ObjectId, Visits &visits, Sim &) const { visits.enters++; }
    void on_trigger_exit(ObjectId, Visits &visits, Sim &) const { visits.exits++; }
};
LKS_EMPTY_SCHEMA(Rocket);

Visits fly(bool is_detected) {
    LevelBuilder level;
    OK(level.add_placement("Rocket", Pose::at({0, 0, -2})));
    OK(level.add_placement("Gate", Pose::at({0, 0, 0})));
    Prefab rocket("Rocket");
    rocket.trigger(Collider::trigger(Shape::sphere(0.1_fx))).with(Rocket());
    if (is_detected) rocket.detected_by_triggers();
    GameBuilder builder;
    builder.level(level.build()).prefab(rocket);
    builder.prefab(Prefab("Gate").trigger(Collider::trigger(Shape::box({2, 2, 0.01_fx}))));
    Game game = builder.build().or_abort();
    World world = *World::create(game, 0);
    OK(world.step(*TickInput::create(game)));
    return *world.reader().state<Rocket>(*world.reader().single<Rocket>());
}

} // namespace

int main() {
    Visits unasked = fly(false), asked = fly(true);
    CHECK(unasked.enters == 0 && unasked.exits == 0);
    CHECK(asked.enters == 1 && asked.exits == 1);
}
