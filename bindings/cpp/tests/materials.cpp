// A belt that a script reverses, and a jump-through platform.

#include "check.hpp"

namespace {

struct Reverser {
    LKS_CALLBACK(simulate)(Sim &sim) const { sim.set_surface_velocity_scale(sim.id(), -1); }
};
LKS_EMPTY_SCHEMA(Reverser);

Result<Collider> belt() {
    SurfaceMaterial material;
    material.surface_velocity = {2, 0, 0};
    material.is_one_sided = true;
    return Collider::solid(Shape::box({20, 1, 4}))->with_material(material);
}

void a_level_keeps_its_materials() {
    LevelBuilder builder;
    OK(builder.add(Shape::sphere(1)));
    SurfaceMaterial ice;
    ice.friction = 0;
    ice.friction_combine = CombineMode::minimum;
    OK(builder.set_material(0, ice));
    ice.is_one_sided = true;
    FAILS(invalid_argument, "sphere", builder.set_material(0, ice));
    SurfaceMaterial read = *builder.build()->material(0);
    CHECK(read.friction == 0 && read.restitution == -1 && !read.is_one_sided);
    CHECK(read.friction_combine == CombineMode::minimum);
}

void a_character_rides_and_drops() {
    Space space = *Space::create();
    OK(space.set_collider(5, *belt(), {}));
    Character rider = *Character::create(1, {0, 1, 0});
    Character *const all[] = {&rider};
    OK(rider.move(space, {0, -1, 0}));
    OK(space.set_surface_velocity_scale(5, 3));
    OK(space.advance_conveyors(all, 0.5_fx));
    CHECK(within(rider.info().position.x, 3));
    OK(rider.drop_through());
    OK(rider.move(space, {0, -5, 0}));
    CHECK(within(rider.info().position.y, -4.48_fx));
}

void a_script_reverses_its_belt() {
    LevelBuilder level;
    OK(level.add_placement("Belt", {}));
    GameBuilder builder;
    builder.level(level.build()).prefab(Prefab("Belt").collider(belt()).with(Reverser()));
    Game game = builder.build().or_abort();
    World world = *World::create(game, 0);
    ObjectId id = *world.reader().single<Reverser>();
    CHECK(*world.reader().surface_velocity_scale(id) == 1);
    OK(world.step(*TickInput::create(game)));
    CHECK(*world.reader().surface_velocity_scale(id) == -1);
}

} // namespace

int main() {
    a_level_keeps_its_materials();
    a_character_rides_and_drops();
    a_script_reverses_its_belt();
}
