// Dynamic bodies, their contacts, and tethers.

#include "check.hpp"

namespace {

struct Touches {
    std::uint32_t begun, ended;
    Fx speed;
};
LKS_SCHEMA(Touches, begun, ended, speed);

struct Ball {
    using State = Touches;

    void on_contact_enter(const Contact &contact, Touches &touches, Sim &) const {
        touches.begun += contact.hit.collider.kind == ColliderKind::level && !contact.other;
        touches.speed = contact.speed;
    }
    void on_contact_exit(const Contact &, Touches &touches, Sim &) const { touches.ended++; }
};
LKS_EMPTY_SCHEMA(Ball);

/// What the next command does to the ball.
void (*action)(Sim &, ObjectId);

struct Hand {
    void on_command(PlayerId, Bytes, Sim &sim) const { action(sim, *sim.single<Ball>()); }
};

/// A ball of 2 kg, 2 m above a floor, where gravity is 4.
struct Stage {
    World world;
    TickInput input;
    ObjectId ball;

    Stage() {
        LevelBuilder level = with_floor();
        OK(level.add_placement("Ball", Pose::at({0, 2.5_fx, 0})));
        BodySettings settings;
        settings.mass = 2;
        settings.inertia = {1, 1, 1};
        GameBuilder builder;
        builder.gravity({0, -4, 0}).level(level.build()).rules(Hand());
        Game game =
            builder.prefab(Prefab("Ball").body(settings).tether().with(Ball())).build().or_abort();
        world = *World::create(game, 0);
        input = *TickInput::create(game);
        ball = *world.reader().single<Ball>();
        OK(input.join(PlayerId(1)));
        wait(1);
    }
    void wait(int ticks) {
        for (; ticks > 0; ticks--) {
            OK(world.step(input));
            OK(input.clear());
        }
    }
    BodyInfo run(void (*next)(Sim &, ObjectId)) {
        action = next;
        OK(input.command(PlayerId(1), {}));
        wait(1);
        return *world.reader().body(ball);
    }
};

void landing_and_leaving() {
    Stage stage;
    Reader world = stage.world.reader();
    stage.wait(62);
    std::vector<Contact> contacts;
    OK(world.contacts(stage.ball, contacts));
    Touches touches = *world.state<Ball>(stage.ball);
    CHECK(contacts.size() == 1 && touches.begun == 1 && touches.ended == 0);
    CHECK(within(contacts[0].hit.normal.y, 1) && within(touches.speed, 4, 0.15_fx));

    stage.wait(180);
    CHECK(world.body(stage.ball)->is_sleeping);
    CHECK(!stage.run([](Sim &sim, ObjectId ball) { sim.wake_body(ball); }).is_sleeping);
    stage.run([](Sim &sim, ObjectId ball) { sim.set_body_velocity(ball, {0, 5, 0}); });
    stage.wait(10);
    CHECK(world.state<Ball>(stage.ball)->ended == 1);
}

void forces() {
    Stage stage;
    BodyInfo body = stage.run([](Sim &sim, ObjectId ball) {
        sim.add_force(ball, {120, 0, 0});
        sim.add_torque(ball, {3, 0, 0}, ForceMode::velocity_change);
    });
    CHECK(within(body.velocity.x, 1) && within(body.angular_velocity.x, 3));

    body = stage.run([](Sim &sim, ObjectId ball) {
        sim.set_body_angular_velocity(ball, {});
        Vec3 rim = sim.object(ball)->pose.position + Vec3::right() / 2;
        sim.add_force_at(ball, {0, 0, 4}, rim, ForceMode::impulse);
    });
    CHECK(within(body.velocity.z, 2) && within(length(body.angular_velocity), 2));

    body = stage.run([](Sim &sim, ObjectId ball) {
        BodySettings settings = *sim.body_settings(ball);
        CHECK(settings.mass == 2 && settings.shape == BodyShape::sphere);
        settings.locks = Locks::move_x | Locks::move_z;
        sim.set_body_settings(ball, settings);
    });
    CHECK(body.velocity.x == 0 && body.velocity.z == 0 && body.velocity.y < 0);
}

void hanging() {
    Stage stage;
    Reader world = stage.world.reader();
    stage.run([](Sim &sim, ObjectId ball) {
        Tether rope;
        rope.ends[0].object = ball;
        rope.ends[1].point = {0, 5, 0};
        rope.max_length = 3;
        sim.set_tether(ball, rope);
    });
    stage.wait(50);
    CHECK(world.tether(stage.ball)->max_length == 3 &&
          within(*world.tether_tension(stage.ball), 8, 0.2_fx));
    CHECK(within(world.object(stage.ball)->pose.position.y, 2));
    stage.run([](Sim &sim, ObjectId ball) { sim.untie_tether(ball); });
    FAILS(not_found, "", world.tether(stage.ball));
}

void resizing() {
    LevelBuilder builder = with_floor();
    OK(builder.set_placement_scale(*builder.add_placement("Ball", Pose::at({0, 3, 0})), {2, 2, 2}));
    CHECK(builder.build()->placement(0)->scale.y == 2);

    Stage stage;
    stage.run([](Sim &sim, ObjectId ball) { sim.set_body_scale(ball, {3, 3, 3}); });
    stage.wait(90);
    CHECK(within(stage.world.reader().body(stage.ball)->centre_of_mass.y, 1.5_fx));
}

} // namespace

int main() {
    landing_and_leaving();
    forces();
    hanging();
    resizing();
}
