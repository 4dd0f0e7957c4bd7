// Hitboxes, and queries against the world as a player saw it.

#pragma once

#include "query.hpp"

namespace lks {

/// A shape that rewound queries can hit, and that blocks nothing.
struct Hitbox {
    using Raw = LksHitbox;

    /// The measurements of the other shapes must be 0.
    HitboxShape shape = HitboxShape::sphere;
    std::uint32_t reserved_0 = 0;
    /// In a prefab, relative to the object as it stands. When read from a world, in the world.
    Pose pose;
    Fx radius;
    /// Of a capsule, caps included.
    Fx height;
    Vec3 box_size;
    /// Its layer, for filters, and the tag that its hits report.
    Surface surface;
    std::uint64_t reserved[2]{};

    static Hitbox sphere(std::uint64_t tag, Vec3 centre, Fx ball_radius) {
        return detail::pure<Hitbox>(lks_hitbox_sphere, tag, centre, ball_radius);
    }
    /// Along the y of `place`.
    static Hitbox capsule(std::uint64_t tag, Pose place, Fx cap_radius, Fx full_height) {
        return detail::pure<Hitbox>(lks_hitbox_capsule, tag, place, cap_radius, full_height);
    }
    static Hitbox box(std::uint64_t tag, Pose place, Vec3 size) {
        return detail::pure<Hitbox>(lks_hitbox_box, tag, place, size);
    }

    /// Replaces `lines` with its outline.
    Outcome debug_draw(std::vector<DebugLine> &lines, bool is_rewound = false) const {
        return detail::fill(lines, lks_hitbox_debug_draw, this, is_rewound);
    }
};

/// The world as a player saw it when they made this tick's input. It lasts as long as its Sim.
///
/// Its queries are those of a space, and also find hitboxes, which stand in for their object's
/// character. What the player owns or rides is met in the present. A target that has been deleted,
/// teleported or switched off since the player saw it is not hit.
class Rewound {
  public:
    /// When the player saw what is drawn from verified ticks, within the game's bound.
    Result<TickTime> time() const {
        return detail::fetch<TickTime>(lks_sim_rewind_time, sim_, player_);
    }
    /// Where the player saw an object, their own included. Shoot from here: a moving shooter is
    /// drawn a tick or two behind the simulation.
    Result<SeenObject> object(ObjectId id) const {
        return detail::fetch<SeenObject>(lks_sim_rewind_object, sim_, player_, id);
    }
    /// Replaces `found` with those of an object's hitboxes that queries can find.
    Outcome hitboxes(ObjectId id, std::vector<Hitbox> &found) const {
        return detail::fill(found, lks_sim_rewind_hitboxes, sim_, player_, id);
    }

    Result<std::optional<Hit>> cast_ray(Vec3 origin, Vec3 direction, Fx max_distance,
                                        const Filter &filter = {}) const {
        return detail::first_hit(lks_sim_rewind_cast_ray, sim_, player_, origin, direction,
                                 max_distance, &filter);
    }
    Result<std::optional<Hit>> cast(const QueryShape &shape, Vec3 direction, Fx max_distance,
                                    const Filter &filter = {}) const {
        return detail::first_hit(lks_sim_rewind_cast, sim_, player_, &shape, direction,
                                 max_distance, &filter);
    }
    /// Replaces `hits` with the first touch of every collider and of every object's hitboxes,
    /// nearest first.
    Outcome cast_all(const QueryShape &shape, Vec3 direction, Fx max_distance,
                     std::vector<Hit> &hits, const Filter &filter = {}) const {
        return detail::all_hits(hits, lks_sim_rewind_cast_all, sim_, player_, &shape, direction,
                                max_distance, &filter);
    }
    /// Replaces `hits` with the deepest point of each collider and of each object's hitboxes.
    Outcome overlap(const QueryShape &shape, std::vector<Hit> &hits,
                    const Filter &filter = {}) const {
        return detail::fill(hits, lks_sim_rewind_overlap, sim_, player_, &shape, &filter);
    }

  private:
    friend class Sim;

    Rewound(LksSim *sim, PlayerId player) : sim_(sim), player_(player) {}

    LksSim *sim_;
    PlayerId player_;
};

} // namespace lks
