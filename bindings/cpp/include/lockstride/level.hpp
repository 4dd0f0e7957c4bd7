// Geometry: shapes, levels and the colliders that can move. None changes once it is made, so copies
// share one handle, and threads may share them.

#pragma once

#include <optional>
#include <string_view>

#include "schema.hpp"
#include "structs.hpp"

namespace lks {

/// Checked geometry in its own coordinates, to put in a level or a collider. A shape that would be
/// a point or a line fails with `StatusCode::no_extent`.
class Shape {
  public:
    Shape() = default;
    explicit Shape(LksShape *owned) : handle_(owned, lks_shape_free) {}

    /// Around the origin, by its full size. One side may be zero.
    static Result<Shape> box(Vec3 size) { return make(lks_shape_new_box, size); }
    static Result<Shape> sphere(Fx radius) { return make(lks_shape_new_sphere, radius); }
    /// Along y. `height` includes the caps.
    static Result<Shape> capsule(Fx radius, Fx height) {
        return make(lks_shape_new_capsule, radius, height);
    }
    /// The smallest convex solid that holds all the points, reduced to at most 256 vertices. Points
    /// in one plane give a flat polygon.
    static Result<Shape> convex_hull(Span<const Vec3> points) {
        return make(lks_shape_new_convex_hull, points.data(), detail::count(points));
    }
    /// Three `indices` for each triangle. Winding does not matter.
    static Result<Shape> mesh(Span<const Vec3> vertices, Span<const std::uint32_t> indices) {
        return make(lks_shape_new_mesh, vertices.data(), detail::count(vertices), indices.data(),
                    detail::count(indices));
    }
    /// Rows of `columns` samples; x grows along a row and z from row to row. `holes` lists the
    /// cells to leave out, numbered `row * (columns - 1) + column`.
    static Result<Shape> heightfield(Span<const Fx> heights, std::uint32_t columns, Fx spacing_x,
                                     Fx spacing_z, Span<const std::uint32_t> holes = {}) {
        if (columns == 0 || heights.size() % columns != 0)
            return Outcome(StatusCode::invalid_argument,
                           "`heights` is not whole rows of `columns`");
        return make(lks_shape_new_heightfield, heights.data(), columns,
                    detail::count(heights) / columns, spacing_x, spacing_z, holes.data(),
                    detail::count(holes));
    }

    const LksShape *raw() const { return handle_.get(); }

  private:
    template <class... Call> static Result<Shape> make(Call... call) {
        return detail::make<Shape, LksShape>(call...);
    }

    std::shared_ptr<LksShape> handle_;
};

/// An object that a world creates when it enters the level. It lasts as long as the level.
struct Placement {
    Pose pose;
    std::string_view prefab;
    /// Packed.
    Bytes config;
    /// Of its body.
    Vec3 scale;
};

/// Static colliders and placements.
class Level {
  public:
    Level() = default;
    explicit Level(LksLevel *owned) : handle_(owned, lks_level_free) {}

    /// Loads a level file, such as `lockstride bake` writes. Any bytes are safe.
    static Result<Level> from_bytes(Bytes bytes) {
        return detail::make<Level, LksLevel>(lks_level_from_bytes, bytes.data(), bytes.size());
    }
    Result<std::vector<std::uint8_t>> to_bytes() const {
        return detail::fetch_list<std::uint8_t, std::uint64_t>(lks_level_to_bytes, raw());
    }

    LevelSummary summary() const {
        return detail::fetch_or_report<LevelSummary>(lks_level_summary, raw());
    }
    /// Three corners for each triangle, for drawing. Spheres and capsules have none.
    Result<std::vector<Vec3>> triangles() const {
        return detail::fetch_list<Vec3>(lks_level_triangles, raw());
    }
    Result<SurfaceMaterial> material(std::uint32_t index) const {
        SurfaceMaterial found;
        LKS_TRY(detail::call(lks_level_material, raw(), index, &found, found.size));
        return found;
    }
    Result<Placement> placement(std::uint32_t index) const {
        LKS_TRY_ASSIGN(auto found, detail::fetch<LksPlacement>(lks_level_placement, raw(), index));
        LKS_TRY_ASSIGN(auto scale, detail::fetch<Vec3>(lks_level_placement_scale, raw(), index));
        return Placement{Pose::from_raw(found.pose),
                         {found.prefab, found.prefab_length},
                         {found.config, found.config_length},
                         scale};
    }

    /// The index of the first that has this key.
    Result<std::uint32_t> find_placement(const char *key) const {
        return detail::fetch<std::uint32_t>(lks_level_find_placement, raw(), key);
    }
    Result<std::uint32_t> find_collider(const char *key) const {
        return detail::fetch<std::uint32_t>(lks_level_find_collider, raw(), key);
    }

    const LksLevel *raw() const { return handle_.get(); }

  private:
    std::shared_ptr<LksLevel> handle_;
};

/// Collects what a level is to hold. A refusal changes nothing.
class LevelBuilder {
  public:
    LevelBuilder() : handle_(detail::fetch_or_report<LksLevelBuilder *>(lks_level_builder_new)) {}

    /// Adds a collider, and gives its number.
    Result<std::uint32_t> add(const Shape &shape, Pose pose = {}, const Surface &surface = {}) {
        return detail::fetch<std::uint32_t>(lks_level_builder_add, raw(), shape.raw(), pose,
                                            &surface);
    }
    /// The same, passing on a failure to make the shape.
    Result<std::uint32_t> add(const Result<Shape> &shape, Pose pose = {},
                              const Surface &surface = {}) {
        LKS_TRY(shape);
        return add(*shape, pose, surface);
    }

    /// Sets the material of the collider with this number.
    Outcome set_material(std::uint32_t index, const SurfaceMaterial &material) {
        return detail::call(lks_level_builder_set_material, raw(), index, &material);
    }

    /// Adds a placement, and gives its number. Pass each of the prefab's behaviours in turn, or
    /// none for the prefab's own CONFIG.
    template <class... Behaviours>
    Result<std::uint32_t> add_placement(const char *prefab, Pose pose,
                                        const Behaviours &...behaviours) {
        std::vector<std::uint8_t> config;
        for (const auto &packed :
             std::vector<Result<std::vector<std::uint8_t>>>{pack(behaviours)...}) {
            LKS_TRY(packed);
            config.insert(config.end(), packed->begin(), packed->end());
        }
        return detail::fetch<std::uint32_t>(lks_level_builder_add_placement, raw(), prefab, pose,
                                            config.data(), detail::count(config));
    }

    /// Stable keys, by which a save finds the level, a placement or a collider after an edit.
    Outcome set_key(const char *key) { return detail::call(lks_level_builder_set_key, raw(), key); }
    Outcome set_placement_key(std::uint32_t index, const char *key) {
        return detail::call(lks_level_builder_set_placement_key, raw(), index, key);
    }
    Outcome set_collider_key(std::uint32_t index, const char *key) {
        return detail::call(lks_level_builder_set_collider_key, raw(), index, key);
    }

    /// Multiplies the scale of the body of the placement with this number.
    Outcome set_placement_scale(std::uint32_t index, Vec3 scale) {
        return detail::call(lks_level_builder_set_placement_scale, raw(), index, scale);
    }

    /// Adds a joint, and gives its number. Name its objects with `ObjectId::of_placement`.
    Result<std::uint32_t> add_joint(const Joint &joint) {
        return detail::fetch<std::uint32_t>(lks_level_builder_add_joint, raw(), &joint);
    }

    /// Makes a level of what has been added so far.
    Result<Level> build() { return detail::make<Level, LksLevel>(lks_level_builder_build, raw()); }

    LksLevelBuilder *raw() { return handle_.get(); }

  private:
    detail::Owned<LksLevelBuilder, lks_level_builder_free> handle_;
};

/// Rigid geometry that is ready to move, such as a lift or a door. It turns about its own origin.
class Collider {
  public:
    Collider() = default;
    explicit Collider(LksCollider *owned) : handle_(owned, lks_collider_free) {}

    static Result<Collider> solid(const Result<Shape> &shape, const Surface &surface = {}) {
        LKS_TRY(shape);
        return make(lks_collider_new, shape->raw(), &surface, false);
    }
    /// It notices characters and bodies, and blocks nothing.
    static Result<Collider> trigger(const Result<Shape> &shape, const Surface &surface = {}) {
        LKS_TRY(shape);
        return make(lks_collider_new, shape->raw(), &surface, true);
    }
    /// All of a level's colliders as one compound, each with its own layer, tag and material.
    static Result<Collider> solid(const Level &parts) {
        return make(lks_collider_from_level, parts.raw(), false);
    }
    static Result<Collider> trigger(const Level &parts) {
        return make(lks_collider_from_level, parts.raw(), true);
    }

    /// A collider like this one, with this material on every part.
    Result<Collider> with_material(const SurfaceMaterial &material) const {
        return make(lks_collider_with_material, raw(), &material);
    }

    /// Its geometry in its own coordinates, to draw, hash or store.
    Result<Level> parts() const { return detail::make<Level, LksLevel>(lks_collider_parts, raw()); }

    const LksCollider *raw() const { return handle_.get(); }

  private:
    template <class... Call> static Result<Collider> make(Call... call) {
        return detail::make<Collider, LksCollider>(call...);
    }

    std::shared_ptr<LksCollider> handle_;
};

} // namespace lks
