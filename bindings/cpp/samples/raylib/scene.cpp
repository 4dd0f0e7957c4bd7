#include "scene.hpp"

#include <algorithm>
#include <cmath>
#include <raymath.h>

namespace {

constexpr double flash_seconds = 0.4;

/// Lockstride is left-handed and raylib right-handed, so z changes sign.
Vector3 to_raylib(lks::Vec3 point) {
    return {point.x.to_float(), point.y.to_float(), -point.z.to_float()};
}

Color colour_of(lks::PlayerId player) {
    const Color colours[] = {BLUE, RED, LIME, VIOLET, ORANGE, PINK};
    return colours[(player.raw() - 1) % std::size(colours)];
}

void draw_shadow(const lks::SpaceView &space, const lks::Shown &object, float radius) {
    lks::Vec3 up = lks::Vec3::up();
    auto below =
        *space.cast_ray(object.pose.position + up / 2, -up, 20, lks::Filter::ignoring(object.id));
    if (below) DrawCylinder(to_raylib(below->point), radius, radius, 0.02f, 16, GRAY);
}

void draw_runner(const lks::Shown &runner) {
    using namespace lks::literals;
    auto at = [&](lks::Vec3 local) { return to_raylib(transform_point(runner.pose, local)); };
    DrawCapsule(at({0, 0.5_fx, 0}), at({0, 1.5_fx, 0}), 0.5f, 12, 6, colour_of(runner.owner));
    DrawSphereEx(at({0, 1.55_fx, 0.42_fx}), 0.2f, 6, 8, RAYWHITE);
}

} // namespace

Scene::Scene(const std::vector<lks::Vec3> &corners) {
    const Vector3 light = Vector3Normalize({0.25f, 1, 0.55f});
    for (std::size_t i = 0; i + 2 < corners.size(); i += 3) {
        Vector3 a = to_raylib(corners[i]), b = to_raylib(corners[i + 1]),
                c = to_raylib(corners[i + 2]);
        Vector3 normal =
            Vector3Normalize(Vector3CrossProduct(Vector3Subtract(b, a), Vector3Subtract(c, a)));
        float lit = std::fabs(Vector3DotProduct(normal, light));
        float height = std::max({a.y, b.y, c.y});
        level_.push_back({a, b, c, ColorFromHSV(40, 0.12f + 0.12f * height, 0.45f + 0.45f * lit)});
    }
}

void Scene::draw(lks::Session &session) {
    listen(session);
    for (const lks::Shown &object : session.view().shown())
        if (object.is_owner) focus_ = to_raylib(object.pose.position);

    ClearBackground(SKYBLUE);
    BeginMode3D({Vector3Add(focus_, {0, 11, 11}),
                 Vector3Add(focus_, {0, 0, -3}),
                 {0, 1, 0},
                 55,
                 CAMERA_PERSPECTIVE});
    draw_world(session);
    EndMode3D();
    draw_text(session);
}

/// A flash starts as soon as a pickup is predicted, and stops if the pickup is cancelled.
void Scene::listen(lks::Session &session) {
    auto drop = [&](auto is_over) {
        flashes_.erase(std::remove_if(flashes_.begin(), flashes_.end(), is_over), flashes_.end());
    };
    for (const lks::Delivery &news : session.events()) {
        if (news.status() == lks::EventStatus::cancelled)
            drop([&](const Flash &flash) { return flash.serial == news.serial(); });
        else if (auto pickup = news.as<coins::Collected>(); pickup && news.is_first())
            flashes_.push_back(
                {news.serial(), to_raylib(pickup->where), colour_of(pickup->by), GetTime()});
    }
    drop([](const Flash &flash) { return GetTime() - flash.started > flash_seconds; });
}

void Scene::draw_world(lks::Session &session) const {
    // A level's triangles have no winding, so each is drawn from both sides.
    for (const Triangle &triangle : level_) {
        DrawTriangle3D(triangle.a, triangle.b, triangle.c, triangle.colour);
        DrawTriangle3D(triangle.a, triangle.c, triangle.b, triangle.colour);
    }
    for (const lks::Shown &object : session.view().shown()) {
        Vector3 position = to_raylib(object.pose.position);
        if (object.prefab == lks::PrefabId::named("Runner")) {
            draw_shadow(session.space(), object, 0.55f);
            draw_runner(object);
        } else if (object.prefab == lks::PrefabId::named("Coin")) {
            draw_shadow(session.space(), object, 0.3f);
            DrawSphereEx(position, 0.35f, 8, 12, GOLD);
        } else if (object.prefab == lks::PrefabId::named("Ball")) {
            draw_shadow(session.space(), object, 0.7f);
            DrawSphere(position, coins::ball_radius.to_float(), MAROON);
        } else if (object.prefab == lks::PrefabId::named("Lift")) {
            lks::Vec3 size = coins::lift_size;
            DrawCube(position, size.x.to_float(), size.y.to_float(), size.z.to_float(), DARKGREEN);
        }
    }
    for (const Flash &flash : flashes_) {
        auto age = static_cast<float>((GetTime() - flash.started) / flash_seconds);
        DrawSphereWires(flash.where, 0.4f + age, 6, 8, Fade(flash.colour, 1 - age));
    }
}

void Scene::draw_text(lks::Session &session) {
    lks::Reader world = session.predicted();
    int y = 10;
    for (lks::ObjectId runner : *world.objects<coins::Runner>()) {
        lks::PlayerId owner = world.object(runner)->owner;
        const char *who = owner == session.info().local_player ? "You"
                          : world.world().bots.contains(owner) ? "Bot"
                                                               : "Player";
        DrawRectangle(10, y, 130, 26, colour_of(owner));
        DrawText(TextFormat("%s: %u", who, world.state<coins::Runner>(runner)->coins), 16, y + 3,
                 20, WHITE);
        y += 30;
    }

    std::string status = "WASD runs, Space jumps, Esc leaves";
    if (auto reason = session.close_reason())
        status = reason->text;
    else if (session.info().phase != lks::Phase::running)
        status = "Connecting";
    else if (!session.info().is_authority)
        status += ". Rollbacks: " + std::to_string(session.stats().rollbacks);
    DrawRectangle(0, GetScreenHeight() - 30, GetScreenWidth(), 30, Fade(BLACK, 0.6f));
    DrawText(status.c_str(), 10, GetScreenHeight() - 25, 20, WHITE);
}
