// The game of walker.h and the script of walk.c, through the C++ wrapper.

#include <cinttypes>
#include <cstdio>
#include <lockstride.hpp>

using namespace lks;

struct Controls {
    Axis walk[2];
    Press jump;
};
LKS_SCHEMA(Controls, walk, jump);

struct Tally {
    std::uint8_t jumps;
    Fx highest;
};
LKS_SCHEMA(Tally, jumps, highest);

struct Jumped {
    Vec3 from;
};
LKS_SCHEMA(Jumped, from);

struct Walker {
    using Input = Controls;
    using State = Tally;

    Fx pace = 0.8_fx;

    void simulate(const Controls &controls, Tally &tally, Sim &sim) const {
        sim.step_motor(sim.id(),
                       {Vec3(controls.walk[0], 0, controls.walk[1]) * pace, controls.jump});
        Vec3 from = sim.character_info(sim.id())->position;
        if (from.y > tally.highest) tally.highest = from.y;
        if (!sim.motor(sim.id())->info().has_jumped) return;
        tally.jumps++;
        sim.raise(Jumped{from});
    }
};
LKS_SCHEMA(Walker, pace);

static Result<Game> build_game() {
    LevelBuilder course;
    LKS_TRY(course.add(Shape::box({60, 1, 60}), Pose::at({0, -0.5_fx, 0})));
    LKS_TRY(course.add(Shape::box({10, 0.25_fx, 20}), Pose::at({7, 0.125_fx, 0})));
    LKS_TRY(course.add(Shape::box({6, 1, 20}), Pose::at({9, 0.5_fx, 0})));
    LKS_TRY(course.add(Shape::box({2, 8, 20}), Pose::at({11, 4, 0})));

    MotorSettings motor;
    motor.jump_height = 1.2_fx;
    Prefab player = Prefab("Player").with(Walker()).character().motor(motor);
    Pose spawns[] = {Pose::at({0, 0.02_fx, 0})};
    GameBuilder builder;
    builder.level(course.build()).prefab(player).event<Jumped>();
    return builder.player_spawner(player.id(), spawns).build();
}

static void follow_script(Controls &controls, const InputContext &context) {
    std::uint64_t tick = context.reader.tick() + 1;
    controls.walk[0] = Axis::from_raw(tick >= 10 ? LKS_AXIS_MAX : 0);
    controls.walk[1] = Axis::from_raw(tick >= 200 ? -9000 : 0);
    controls.jump = tick == 110;
}

int main() {
    Game game = build_game().or_abort();
    SessionOptions options;
    options.seed = 5;
    Session session = Session::create(game, options).or_abort();
    session.on_update_input<Controls>(follow_script).or_abort();
    for (std::uint64_t now_us = 0; session.predicted().tick() < 240; now_us += 16'667)
        session.update(now_us).or_abort();
    std::printf("%016" PRIx64 " %016" PRIx64 "\n", *game.fingerprint(),
                *session.predicted().hash());
}
