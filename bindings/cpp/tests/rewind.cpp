// Hitboxes and rewound queries, in a world and on a shooting range.

#include "check.hpp"

namespace {

constexpr std::uint64_t head = 1, body = 2;

struct Trigger {
    Fx walk;
    Press fire;
    bool is_aimed_past = false;
    Vec3 aim;
};
LKS_SCHEMA(Trigger, walk, fire, is_aimed_past, aim);

struct Score {
    std::int32_t aimed = 0, heads = 0, aimed_past = 0, strays = 0;
};
LKS_SCHEMA(Score, aimed, heads, aimed_past, strays);

struct Marksman {
    using Input = Trigger;
    using State = Score;

    void simulate(const Trigger &input, Score &score, Sim &sim) const {
        sim.move_character(sim.id(), Vec3{input.walk, -1, 0} * sim.delta());
        if (!input.fire) return;
        Rewound seen = sim.rewind(sim.must(sim.object(sim.id())).owner);
        SeenObject me = sim.must(seen.object(sim.id()));
        Vec3 eye = me.pose.position + Vec3{0, me.height - 0.15_fx, 0};
        auto hit = sim.must(seen.cast_ray(eye, input.aim, 100, Filter::ignoring(sim.id())));
        bool is_on_target = hit && hit->collider.kind == ColliderKind::hitbox;
        (input.is_aimed_past ? score.aimed_past : score.aimed)++;
        score.strays += input.is_aimed_past && is_on_target;
        score.heads += !input.is_aimed_past && is_on_target && hit->tag == head;
    }
};
LKS_EMPTY_SCHEMA(Marksman);

Prefab soldier() {
    return Prefab("Soldier")
        .character()
        .hitbox(Hitbox::sphere(head, {0, 1.85_fx, 0}, 0.15_fx))
        .hitbox(Hitbox::capsule(body, Pose::at({0, 0.85_fx, 0}), 0.3_fx, 1.7_fx));
}

/// The first player shoots at the head that their view draws, and past it, while both strafe.
Score play_range(std::uint64_t ping_us) {
    Pose points[] = {Pose::at({0, 0.05_fx, 0}), Pose::at({0, 0.05_fx, 15})};
    GameBuilder builder;
    builder.level(with_floor().build()).prefab(soldier().with(Marksman()));
    Game game = builder.player_spawner(soldier().id(), points).build().or_abort();
    VirtualMatch match = *VirtualMatch::create(1);
    LinkSettings link;
    link.delay_us = ping_us / 2;
    SessionOptions options;
    for (Mode mode : {Mode::server, Mode::client, Mode::client}) {
        options.mode = mode;
        OK(match.add(Session::create(game, options), mode == Mode::client ? link : LinkSettings()));
        OK(match.run_for(1'500'000));
    }
    MatchMachine timing = *match.machine(1);
    timing.frame_us = 1'000'000 / 144;
    OK(match.set_machine(1, timing));

    std::vector<ObjectId> soldiers;
    OK(match.session(0).verified().objects<Marksman>(soldiers));
    CHECK(soldiers.size() == 2);
    OK(match.session(2).on_update_input<Trigger>([](Trigger &input, const InputContext &context) {
        input.walk = context.reader.tick() % 54 < 27 ? 5 : -5;
    }));
    int frames = 0;
    View view = match.session(1).view();
    std::vector<Hitbox> own, drawn;
    OK(match.session(1).on_update_input<Trigger>([&](Trigger &input, const InputContext &) {
        input.walk = ++frames % 170 < 85 ? 4 : -4;
        if (frames % 17 != 0) return;
        input.fire = true;
        input.is_aimed_past = !input.is_aimed_past;
        OK(view.hitboxes(soldiers[0], own));
        OK(view.hitboxes(soldiers[1], drawn));
        input.aim = drawn[0].pose.position - own[0].pose.position;
        if (input.is_aimed_past) input.aim.x += 0.25_fx;
    }));
    OK(match.run_for(6'000'000));
    CHECK(*match.finish());
    return *match.session(0).verified().state<Marksman>(soldiers[0]);
}

void shots_land_where_they_were_aimed() {
    for (std::uint64_t ping_us : {0u, 50'000u, 100'000u, 200'000u}) {
        Score score = play_range(ping_us);
        CHECK(score.aimed >= 20 && score.heads == score.aimed);
        CHECK(score.aimed_past >= 20 && score.strays == 0);
    }
}

int looks = 0;

/// Moves a metre a tick, and looks at itself as the player does on tick 20.
struct Runner {
    void simulate(Sim &sim) const {
        ObjectId me = sim.id();
        sim.set_position(me, {static_cast<std::int32_t>(sim.tick()), 0, 15});
        if (sim.tick() != 20) return;
        Rewound seen = sim.rewind(PlayerId(1));
        CHECK(seen.time()->tick == 14 && seen.object(me)->pose.position.x == 14);
        std::vector<Hit> hits;
        QueryShape ball = QueryShape::sphere({14, 1, 0}, 0.1_fx);
        CHECK((*seen.cast(ball, {0, 0, 1}, 50))->tag == body);
        OK(seen.cast_all(ball, {0, 0, 1}, 50, hits));
        CHECK(hits.size() == 1 && within(hits[0].distance, 14.6_fx));
        OK(seen.overlap(QueryShape::point({14, 4, 15}), hits));
        CHECK(hits.size() == 1 && hits[0].tag == 3);

        std::vector<Hitbox> boxes;
        std::vector<DebugLine> lines;
        OK(seen.hitboxes(me, boxes));
        CHECK(boxes.size() == 3 && boxes[2].pose.position == Vec3{14, 4, 15});
        OK(boxes[2].debug_draw(lines, true));
        CHECK(lines.size() == 12 && lines[0].kind == LineKinds::rewound_hitboxes);
        sim.set_hitbox_pose(me, 2, Pose::at({1, 1, 1}));
        sim.set_hitbox_pose(me, 0, std::nullopt);
        sim.set_hitbox_enabled(me, 1, false);
        OK(sim.hitboxes(me, boxes));
        CHECK(boxes.size() == 2 && boxes[1].pose.position == Vec3{21, 1, 16});
        sim.set_hitboxes_enabled(me, false);
        OK(seen.hitboxes(me, boxes));
        looks += boxes.empty();
    }
};
LKS_EMPTY_SCHEMA(Runner);

void a_false_time_is_clamped_and_scripts_pose_hitboxes() {
    LevelBuilder level;
    OK(level.add_placement("Soldier", Pose::at({0, 0, 15})));
    Hitbox shield = Hitbox::box(3, Pose::at({0, 4, 0}), {1, 1, 1});
    GameBuilder builder;
    builder.level(level.build()).max_rewind_us(100'000);
    builder.prefab(soldier().hitbox(shield).rewind(RewindMode::verified).with(Runner()));
    Game game = builder.build().or_abort();
    World world = *World::create(game, 0);
    TickInput input = *TickInput::create(game);
    OK(input.join(PlayerId(1)));
    OK(input.set_view_lag(PlayerId(1), 1, 15));
    for (int tick = 0; tick < 20; tick++) OK(world.step(input));
    CHECK(looks == 1);

    shield.radius = 1;
    FAILS(invalid_argument, "no `radius`", GameBuilder().prefab(soldier().hitbox(shield)).build());
}

} // namespace

int main() {
    a_false_time_is_clamped_and_scripts_pose_hitboxes();
    shots_land_where_they_were_aimed();
}
