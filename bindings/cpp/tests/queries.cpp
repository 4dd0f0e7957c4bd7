// Box queries, all hits, contact points, a trigger's contents and debug drawing.

#include "check.hpp"

namespace {

struct Landing {
    std::uint32_t points;
};
LKS_SCHEMA(Landing, points);

struct Lander {
    using State = Landing;

    void on_contact_enter(const Contact &, Landing &landing, Sim &sim) const {
        std::vector<ContactPoint> points;
        sim.contact_points(points);
        landing.points = static_cast<std::uint32_t>(points.size());
    }
};
LKS_EMPTY_SCHEMA(Lander);

/// A crate that falls into a trigger, beside a row of 40 posts.
Game build_game() {
    LevelBuilder level;
    OK(level.add(*Shape::box({200, 1, 9}), Pose::at({0, -0.5_fx, 0})));
    for (int post = 1; post <= 40; post++)
        OK(level.add(*Shape::box({1, 4, 1}), Pose::at({2 * post + 2, 2, 0})));
    OK(level.add_placement("Crate", Pose::at({0, 1, 0})));
    OK(level.add_placement("Zone", Pose::at({0, 0, 0})));
    BodySettings body;
    body.shape = BodyShape::box;
    body.box_size = {1, 1, 1};
    GameBuilder builder;
    builder.level(level.build()).prefab(Prefab("Crate").body(body).with(Lander()));
    builder.prefab(Prefab("Zone").trigger(Collider::trigger(Shape::box({3, 3, 3}))));
    return builder.build().or_abort();
}

} // namespace

int main() {
    Session session = Session::create(build_game()).or_abort();
    for (std::uint64_t frame = 0; frame < 60; frame++) OK(session.update(frame * 17000));
    Reader state = session.predicted();
    ObjectId crate = *state.single<Lander>();

    std::vector<Hit> hits;
    QueryShape cube = QueryShape::box(Pose::at({0, 3, 0}), {1, 1, 1});
    CHECK((*session.space().cast(cube, {1, 0, 0}, 99))->distance == 3);
    for (QueryShape shape : {cube, QueryShape::point({0, 3, 0}), QueryShape::sphere({0, 3, 0}, 1),
                             QueryShape::capsule({0, 3, 0}, {0, 4, 0}, 1)}) {
        OK(session.space().cast_all(shape, {1, 0, 0}, 99, hits));
        CHECK(hits.size() == 40 && hits[39].collider.id == 40);
    }
    Hit nearest[2];
    CHECK(*session.space().cast_nearest(cube, {1, 0, 0}, 99, nearest) == 2);
    CHECK(nearest[1].distance == 5);
    OK(session.space().overlap(QueryShape::box(Pose::at({5, 3, 0}), {2, 1, 1}), hits));
    CHECK(hits.size() == 2);

    std::vector<ContactPoint> points;
    OK(state.contact_points_of(crate, points));
    CHECK(points.size() == 4 && state.state<Lander>(crate)->points == 4);
    std::vector<ObjectId> zones, inside;
    OK(state.triggers_containing(crate, zones));
    CHECK(zones.size() == 1);
    OK(state.objects_in_trigger(zones[0], inside));
    CHECK(inside == std::vector{crate});

    std::vector<DebugLine> lines;
    OK(session.space().debug_draw(lines));
    CHECK(lines.size() == 43 * 12);
    DebugDrawSettings settings;
    settings.kinds = LineKinds::contacts | LineKinds::triggers;
    OK(state.debug_draw(lines, settings));
    CHECK(lines.size() == 4 + 12);
    OK(session.view().debug_draw(lines, settings));
    CHECK(lines.size() == 4 + 12 && lines[0].object == zones[0]);
}
