// Joints, and the children of a prefab.

#include "check.hpp"

namespace {

constexpr std::uint64_t axle_key = 1, hook_key = 2;

struct Loss {
    JointId joint;
    ObjectId other;
};
LKS_SCHEMA(Loss, joint, other);

struct Mourner {
    using State = Loss;

    LKS_CALLBACK(on_joint_break)(const BrokenJoint &joint, Loss &loss, Sim &) const {
        loss = {joint.id, joint.other};
    }
};
LKS_EMPTY_SCHEMA(Mourner);

/// Outside the simulation, but the same on every run of tick 0.
ObjectId mill, wheel, sack;
void (*action)(Sim &);

struct Hand {
    void on_command(PlayerId, Bytes, Sim &sim) const { action(sim); }
};

/// A mill that stands in the air, with a wheel as its child. The level hangs a sack from it.
struct Stage {
    World world;
    TickInput input;

    Stage() {
        LevelBuilder level;
        ObjectId first = ObjectId::of_placement(*level.add_placement("Mill", Pose::at({0, 5, 0})));
        ObjectId second = ObjectId::of_placement(*level.add_placement("Ball", Pose::at({0, 3, 0})));
        Joint hook = with_limits(make_joint(JointKind::distance, second, first), 0, 3);
        hook.key = hook_key;
        hook.has_connected_anchor = true;
        CHECK(*level.add_joint(hook) == 0);
        FAILS(invalid_argument, "limits", level.add_joint(with_limits(hook, 2, 1)));

        ObjectId root = ObjectId::root();
        Joint axle = make_joint(JointKind::hinge, root.child("Wheel"), root, Vec3::right());
        axle.key = axle_key;
        Prefab ball = Prefab("Ball").body().with(Mourner());
        GameBuilder builder;
        builder.level(level.build()).rules(Hand()).prefab(ball);
        builder.prefab(Prefab("Mill").child("Wheel", ball.id(), Pose::at({2, 0, 0})).joint(axle));
        Game game = builder.build().or_abort();
        world = *World::create(game, 0);
        input = *TickInput::create(game);
        std::vector<ObjectId> all = *world.reader().objects();
        mill = all[0], wheel = all[1], sack = all[2];
        OK(input.join(PlayerId(1)));
        wait(1);
    }
    void wait(int ticks) {
        for (; ticks > 0; ticks--) {
            OK(world.step(input));
            OK(input.clear());
        }
    }
    void run(void (*next)(Sim &), int ticks) {
        action = next;
        OK(input.command(PlayerId(1), {}));
        wait(ticks);
    }
};

void driving_a_child() {
    Stage stage;
    Reader world = stage.world.reader();
    std::vector<ObjectId> children;
    OK(world.children(mill, children));
    CHECK(children == std::vector<ObjectId>{mill.child("Wheel")} && *world.parent(wheel) == mill);
    stage.run(
        [](Sim &sim) {
            Joint axle = sim.must(sim.joint(JointId::of(wheel, axle_key)));
            axle.motor_speed = 2;
            axle.motor_max_force = 50;
            sim.set_joint(JointId::of(wheel, axle_key), axle);
        },
        60);
    CHECK(within(world.joint_info(JointId::of(wheel, axle_key))->position, 2, 0.02_fx));
}

void breaking_and_making() {
    Stage stage;
    Reader world = stage.world.reader();
    stage.wait(120);
    stage.run(
        [](Sim &sim) {
            Joint hook = sim.must(sim.joint(JointId::of(sack, hook_key)));
            hook.break_force = 5;
            sim.set_joint(JointId::of(sack, hook_key), hook);
        },
        1);
    Loss loss = *world.state<Mourner>(sack);
    CHECK(loss.joint == JointId::of(sack, hook_key) && loss.other == mill);
    FAILS(not_found, "no joint", world.joint(loss.joint));

    stage.run(
        [](Sim &sim) {
            sim.destroy_joint(sim.create_joint(make_joint(JointKind::fixed, sack)));
            sim.ignore_collision(sack, wheel);
        },
        1);
    std::vector<JointId> joints;
    OK(world.joints(sack, joints));
    CHECK(joints.size() == 1 && world.is_collision_ignored(wheel, sack));
}

} // namespace

int main() {
    driving_a_child();
    breaking_and_making();
}
