// Schemas, every callback of behaviours and rules, the sim's actions, and snapshots.

#include "check.hpp"

void add_namesake(GameBuilder &builder);

namespace {

enum class Colour : std::int16_t { red = -2 };

struct Inner {
    bool is_on;
    Colour colour;
};
LKS_SCHEMA(Inner, is_on, colour);

struct Everything {
    std::uint8_t a;
    std::int64_t b;
    std::array<Inner, 2> inner;
    std::uint16_t grid[2][3];
    Kept<std::int8_t> kept;
    Pose pose;
    Rng rng;
    Angle angle;
    PrefabId prefab;
};
LKS_SCHEMA(Everything, a, b, inner, grid, kept, pose, rng, angle, prefab);

struct Bits {
    unsigned few : 3;
};
LKS_SCHEMA(Bits, few);

struct alignas(8) Spaced {
    std::uint8_t first;
    alignas(4) std::uint8_t second;
};
LKS_SCHEMA(Spaced, first, second);
struct Heir : Spaced {};

void schemas() {
    CHECK(pack(Spaced{})->size() == 2 && pack(Heir{})->size() == 2);
    Everything value{7, -1, {{{}, {true, Colour::red}}}, {{}, {0, 0, 9}}, {-3}, {}, {5}, {}, {}};
    std::vector<std::uint8_t> packed = *pack(value);
    CHECK(packed.size() == 1 + 8 + 2 * 3 + 12 + 1 + 56 + 8 + 2 + 8);
    Everything copy = *unpack<Everything>(packed);
    CHECK(copy.a == 7 && copy.b == -1 && copy.inner[1].is_on &&
          copy.inner[1].colour == Colour::red);
    CHECK(copy.grid[1][2] == 9 && copy.kept.value == -3 && copy.pose == Pose() &&
          copy.rng.state == 5);
    FAILS(bad_data, "`Inner` has 3 bytes", unpack<Inner>(packed));
    FAILS(invalid_argument, "few", pack(Bits{}));
}

struct Stick {
    Axis x;
};
LKS_SCHEMA(Stick, x);

struct Counts {
    std::int32_t created, simulated, late, entered, exited;
};
LKS_SCHEMA(Counts, created, simulated, late, entered, exited);

struct Gone {
    std::int32_t age;
};
LKS_SCHEMA(Gone, age);

struct Rang {};
LKS_EMPTY_SCHEMA(Rang);

struct Walker {
    using Input = Stick;
    using State = Counts;

    LKS_CALLBACK(on_create)(Counts &counts, Sim &) const { counts.created++; }
    LKS_CALLBACK(simulate)(const Stick &stick, Counts &counts, Sim &sim) const {
        sim.move_character(sim.id(), Vec3(stick.x * 6, -1, 0) * sim.delta());
        counts.simulated++;
    }
    LKS_CALLBACK(late_simulate)(const Stick &, Counts &counts, Sim &) const {
        counts.late = counts.simulated;
    }
    LKS_CALLBACK(on_trigger_enter)(ObjectId, Counts &counts, Sim &) const { counts.entered++; }
    LKS_CALLBACK(on_trigger_exit)(ObjectId, Counts &counts, Sim &) const { counts.exited++; }
    LKS_CALLBACK(on_delete)(Counts &counts, Sim &sim) const { sim.raise(Gone{counts.simulated}); }
};
LKS_EMPTY_SCHEMA(Walker);

struct Bell {
    ObjectId door;

    LKS_CALLBACK(on_trigger_enter)(ObjectId, Sim &sim) const {
        sim.set_collider_enabled(door, false);
        sim.raise(Rang{});
    }
};
LKS_SCHEMA(Bell, door);

using Action = void (*)(Sim &, ObjectId);
/// What the next command does to the walker.
Action action;

struct Referee {
    std::string name;

    LKS_CALLBACK(on_start)(Sim &sim) const {
        CHECK(name == "kept" && *sim.resource<int>() == 42 && !sim.resource<Gone>());
    }
    LKS_CALLBACK(on_level_loaded)(Sim &sim) const { sim.raise(Gone{-1}); }
    LKS_CALLBACK(on_player_joined)(PlayerId player, Bytes payload, Sim &sim) const {
        ObjectId walker = sim.create(PrefabId::named("Walker"), Pose::at({0, 0.02_fx, 0}));
        sim.set_owner(walker, player);
        sim.edit<Walker>(walker)->created += payload[0];
    }
    LKS_CALLBACK(on_player_left)(PlayerId, Sim &sim) const {
        sim.destroy(sim.must(sim.single<Walker>()));
    }
    LKS_CALLBACK(on_command)(PlayerId, Bytes, Sim &sim) const {
        action(sim, *sim.single<Walker>());
    }
};

Game build_game() {
    LevelBuilder level = with_floor();
    OK(level.add_placement("Door", Pose::at({5, 1, 0})));
    OK(level.add_placement("Bell", Pose::at({2, 1, 0}), Bell{ObjectId::of_placement(0)}));
    GameBuilder builder;
    add_namesake(builder);
    return builder.tick_rate(30)
        .max_state_bytes(1 << 16)
        .level(level.build())
        .level(with_floor().build())
        .prefab(Prefab("Walker").character().motor().with(Walker(), {100, 0, 0, 0, 0}))
        .prefab(Prefab("Door").collider(Collider::solid(Shape::box({1, 4, 4}))))
        .prefab(Prefab("Bell").trigger(Collider::trigger(Shape::sphere(0.5_fx))).with(Bell()))
        .input<Stick>()
        .event<Gone>()
        .event<Rang>()
        .rules(Referee{"kept"})
        .resource(42)
        .build()
        .or_abort();
}

const PlayerId player(1);

/// The game is gone by the time that this is used.
struct Stage {
    World world;
    TickInput input;
    ObjectId walker, door;

    Stage() {
        Game game = build_game();
        world = *World::create(game, 1);
        input = *TickInput::create(game);
        door = *game.placed_object(0, 0);
        CHECK(*game.prefab_name(world.reader().object(door)->prefab) == "Door");
        std::uint8_t payload[] = {10};
        OK(input.join(player, payload));
        OK(step());
        walker = *world.reader().single<Walker>();
    }
    Outcome step() {
        Outcome outcome = world.step(input);
        OK(input.clear());
        return outcome;
    }
    Outcome run(Action next) {
        action = next;
        OK(input.command(player, {}));
        return step();
    }
};

void a_life() {
    Stage stage;
    Reader world = stage.world.reader();
    int rings = 0;
    for (int tick = 0; tick < 40; tick++) {
        OK(stage.input.set(player, Stick{Axis::from_double(1)}));
        OK(stage.step());
        for (const Event &event : stage.world.events()) {
            CHECK(!event.as<Gone>() && event.tick() == world.tick());
            rings += event.as<Rang>() && event.object() == *world.single<Bell>();
        }
    }
    // The bell opened the door at x = 5.
    CHECK(rings == 1 && within(world.character_info(stage.walker)->position.x, 8));
    CHECK(world.config<Bell>(*world.single<Bell>())->door == stage.door);
    Counts counts = *world.state<Walker>(stage.walker);
    CHECK(counts.created == 111 && counts.late == 40 && counts.entered == 1 && counts.exited == 1);
    CHECK(world.objects()->size() == 3 && world.objects<Walker>()->size() == 1);
    CHECK(world.world().tick_rate == 30 && world.world().players.contains(player));
    CHECK(*stage.world.space().cast_ray({8, 9, 0}, -Vec3::up(), 8) && !world.resource<long>());
    FAILS(not_found, "`Gone` is not a behaviour", world.objects<Gone>());
    FAILS(not_found, "`Gone` is not an INPUT", stage.input.set(player, Gone{}));

    OK(stage.input.leave(player));
    OK(stage.step());
    CHECK(!world.exists(stage.walker) && stage.world.events()[0].as<Gone>()->age == 40);
}

void actions() {
    Stage stage;
    OK(stage.input.set(player, Stick{Axis::from_double(-1)}));
    OK(stage.run([](Sim &sim, ObjectId walker) {
        CHECK(sim.input<Stick>(player).x == -1 && !sim.id() && !sim.edit<Walker>(ObjectId(1)));
        Rng before = sim.random();
        CHECK(before.next_u64() == sim.random().next_u64() && before.state == sim.random().state);

        sim.set_pose(walker, Pose::at({-1, 1, 0}));
        sim.set_rotation(walker, Quat::from_yaw(1));
        CHECK(sim.object(walker)->pose == Pose({-1, 1, 0}, Quat::from_yaw(1)));
        sim.teleport(walker, {});
        sim.set_position(walker, {-3, 1, 0});
        CHECK(sim.object(walker)->pose == Pose::at({-3, 1, 0}));

        Motor motor = *sim.motor(walker);
        OK(motor.set_gravity_scale(0));
        sim.set_motor(walker, motor);
        sim.add_motor_impulse(walker, {0, 3, 0});
        sim.set_stance(walker, Stance::crouching);
        CHECK(within(sim.step_motor(walker, {}).displacement.y, 0.1_fx, 0.001_fx));
        Character character = *sim.character(walker);
        CHECK(character.info().stance == Stance::crouching);
        OK(character.teleport({-7, 1, 0}));
        sim.set_character(walker, character);
        CHECK(*sim.space().cast_ray({-7, 9, 0}, -Vec3::up(), 8));

        ObjectId bell = *sim.single<Bell>();
        sim.set_trigger_enabled(bell, false);
        sim.set_level_collider_enabled(0, false);
        CHECK(!sim.object(bell)->is_trigger_enabled && !sim.is_level_collider_enabled(0));
        sim.load_level(1);
    }));
    CHECK(stage.world.reader().world().level == 1 && stage.world.events()[0].as<Gone>()->age == -1);
}

void failures() {
    Stage stage;
    std::uint64_t before = *stage.world.reader().hash();
    FAILS(callback_failed, "no ammo", stage.run([](Sim &sim, ObjectId walker) {
        sim.destroy(walker);
        sim.fail("no ammo");
        sim.fail("only the first counts");
    }));
    FAILS(callback_failed, "prefab", stage.run([](Sim &sim, ObjectId) {
        CHECK(!sim.create(PrefabId::named("Nothing"), {}));
    }));
    FAILS(callback_failed, "`Inner` was not added",
          stage.run([](Sim &sim, ObjectId) { sim.raise(Inner{}); }));
    FAILS(callback_failed, "no such behaviour",
          stage.run([](Sim &sim, ObjectId id) { sim.must(sim.config<Bell>(id)); }));
    CHECK(*stage.world.reader().hash() == before);
    OK(stage.run([](Sim &sim, ObjectId) {
        while (sim.create(PrefabId::named("Walker"), {})) {
        }
        FAILS(limit_reached, "", sim.take_failure());
    }));

    FAILS(invalid_argument, "tick rate", GameBuilder().tick_rate(0).build());
    FAILS(bad_data, "", GameBuilder().level(Level::from_bytes({})).event<Rang>().build());
    FAILS(invalid_argument, "",
          GameBuilder().prefab(Prefab("A").collider(Collider::solid(Shape::sphere(-1)))).build());
    GameBuilder builder;
    OK(builder.build());
    FAILS(wrong_phase, "already", builder.event<Rang>().build());
    FAILS(invalid_argument, "tolerance of event type `Gone`",
          GameBuilder().event<Rang>(2).event<Gone>(-1).build());
    FAILS(null_pointer, "", World::create(Game(), 0));
    FAILS(null_pointer, "empty", World().reader().single<Walker>());
}

void snapshots() {
    Snapshot saved;
    ObjectId walker;
    {
        Stage stage;
        walker = stage.walker;
        OK(saved.save(stage.world.reader()));
        OK(stage.step());
        CHECK(stage.world.reader().differences(saved.reader())->find("Walker.simulated") !=
              std::string::npos);
        OK(stage.world.restore(saved));
        CHECK(stage.world.reader().differences(saved.reader())->empty());
        OK(saved.save(Stage().world.reader()));
    }
    // The snapshot alone keeps its game's callbacks alive.
    World revived = *World::from_snapshot(saved);
    Game game = build_game();
    OK(revived.step(*TickInput::create(game)));
    Snapshot loaded = *Snapshot::from_bytes(game, *revived.reader().to_bytes());
    CHECK(loaded.reader().state<Walker>(walker)->simulated == 1);
}

} // namespace

int main() {
    schemas();
    a_life();
    actions();
    failures();
    snapshots();
}
