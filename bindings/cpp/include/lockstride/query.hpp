// Casts and overlaps.

#pragma once

#include <optional>

#include "structs.hpp"

namespace lks {

namespace detail {
struct Access;

template <class... Call> Result<std::optional<Hit>> first_hit(Call... call) {
    LKS_TRY_ASSIGN(Hit hit, fetch<Hit>(call...));
    return hit.collider.kind == ColliderKind::none ? std::nullopt : std::optional(hit);
}

/// Calls a function that gives only the hits that it has room for, until all have fitted.
template <class... Call> Outcome all_hits(std::vector<Hit> &hits, Call... call) {
    for (std::size_t room = hits.capacity() > 16 ? hits.capacity() : 16;; room *= 4) {
        hits.resize(room);
        Result<std::uint32_t> found = fetch<std::uint32_t>(call..., hits.data(), count(hits));
        hits.resize(found.ok() ? *found : 0);
        if (hits.size() < room) return found.outcome();
    }
}
} // namespace detail

/// What a query may find: by default, everything but triggers.
struct Filter {
    using Raw = LksFilter;

    /// Bit n admits layer n.
    std::uint32_t mask = UINT32_MAX;
    Flag finds_triggers;
    /// The id of a character and a moving collider to pass through, if `has_ignore`.
    std::uint64_t ignore = 0;
    Flag has_ignore;
    std::uint32_t reserved[7]{};

    static Filter ignoring(std::uint64_t id) {
        return detail::pure<Filter>(lks_filter_ignoring, id);
    }
    static Filter ignoring(ObjectId object) { return ignoring(object.raw()); }
};

/// A shape and where it is, to cast or to test for overlap.
class QueryShape {
  public:
    using Raw = LksQueryShape;

    /// Its cast is a ray.
    static QueryShape point(Vec3 position) {
        return detail::pure<QueryShape>(lks_query_shape_point, position);
    }
    static QueryShape sphere(Vec3 centre, Fx radius) {
        return detail::pure<QueryShape>(lks_query_shape_sphere, centre, radius);
    }
    /// `a` and `b` are the centres of its caps.
    static QueryShape capsule(Vec3 a, Vec3 b, Fx radius) {
        return detail::pure<QueryShape>(lks_query_shape_capsule, a, b, radius);
    }
    /// Around the origin of `pose`, by its full size.
    static QueryShape box(Pose pose, Vec3 size) {
        return detail::pure<QueryShape>(lks_query_shape_box, pose, size);
    }

    /// Do not read or write it.
    std::uint64_t opaque[16]{};
};

/// Queries a space that it borrows: your own, or that of a world, a session or the running tick.
/// It follows a move of the owner, and a query fails once that is destroyed or replaced.
///
/// A direction may have any length. A cast that starts inside something hits it at distance zero.
/// A capsule's `a` and `b` are the centres of its caps.
class SpaceView {
  public:
    SpaceView() = default;
    explicit SpaceView(const LksSpace *borrowed) : space_(borrowed) {}

    /// The first thing that a shape touches as it moves, without turning.
    Result<std::optional<Hit>> cast(const QueryShape &shape, Vec3 direction, Fx max_distance,
                                    const Filter &filter = {}) const {
        return detail::first_hit(lks_space_cast, space_.get(), &shape, direction, max_distance,
                                 &filter);
    }
    /// Replaces `hits` with the first touch of every collider on a shape's way, nearest first.
    Outcome cast_all(const QueryShape &shape, Vec3 direction, Fx max_distance,
                     std::vector<Hit> &hits, const Filter &filter = {}) const {
        return detail::all_hits(hits, lks_space_cast_all, space_.get(), &shape, direction,
                                max_distance, &filter);
    }
    /// The same for as many of the nearest as `hits` has room for. Gives their count.
    Result<std::uint32_t> cast_nearest(const QueryShape &shape, Vec3 direction, Fx max_distance,
                                       Span<Hit> hits, const Filter &filter = {}) const {
        return detail::fetch<std::uint32_t>(lks_space_cast_all, space_.get(), &shape, direction,
                                            max_distance, &filter, hits.data(),
                                            detail::count(hits));
    }
    Result<std::optional<Hit>> cast_ray(Vec3 origin, Vec3 direction, Fx max_distance,
                                        const Filter &filter = {}) const {
        return detail::first_hit(lks_space_cast_ray, space_.get(), origin, direction, max_distance,
                                 &filter);
    }
    Result<std::optional<Hit>> cast_sphere(Vec3 centre, Fx radius, Vec3 direction, Fx max_distance,
                                           const Filter &filter = {}) const {
        return detail::first_hit(lks_space_cast_sphere, space_.get(), centre, radius, direction,
                                 max_distance, &filter);
    }
    Result<std::optional<Hit>> cast_capsule(Vec3 a, Vec3 b, Fx radius, Vec3 direction,
                                            Fx max_distance, const Filter &filter = {}) const {
        return detail::first_hit(lks_space_cast_capsule, space_.get(), a, b, radius, direction,
                                 max_distance, &filter);
    }
    Result<std::optional<Hit>> closest_point(Vec3 point, Fx max_distance,
                                             const Filter &filter = {}) const {
        return detail::first_hit(lks_space_closest_point, space_.get(), point, max_distance,
                                 &filter);
    }

    /// Replaces `hits` with the deepest point of each collider that is overlapped.
    Outcome overlap(const QueryShape &shape, std::vector<Hit> &hits,
                    const Filter &filter = {}) const {
        return detail::fill(hits, lks_space_overlap, space_.get(), &shape, &filter);
    }
    Outcome overlap_sphere(Vec3 centre, Fx radius, std::vector<Hit> &hits,
                           const Filter &filter = {}) const {
        return detail::fill(hits, lks_space_overlap_sphere, space_.get(), centre, radius, &filter);
    }
    Outcome overlap_capsule(Vec3 a, Vec3 b, Fx radius, std::vector<Hit> &hits,
                            const Filter &filter = {}) const {
        return detail::fill(hits, lks_space_overlap_capsule, space_.get(), a, b, radius, &filter);
    }

    /// Replaces `lines` with those of the level, colliders, triggers and characters.
    Outcome debug_draw(std::vector<DebugLine> &lines,
                       const DebugDrawSettings &settings = {}) const {
        return detail::fill(lines, lks_space_debug_draw, space_.get(), &settings);
    }

    /// Where a moving collider is now, whatever move is pending.
    Result<Pose> collider_pose(std::uint64_t id) const {
        return detail::fetch<Pose>(lks_space_collider_pose, space_.get(), id);
    }

    /// Null once the space is gone.
    const LksSpace *raw() const { return space_.get().pointer; }

  protected:
    friend detail::Access;

    explicit SpaceView(detail::Borrowed<const LksSpace> borrowed) : space_(std::move(borrowed)) {}

  private:
    detail::Borrowed<const LksSpace> space_;
};

} // namespace lks
