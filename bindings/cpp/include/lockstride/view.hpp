// What to draw and where: blended between ticks, with corrections smoothed.

#pragma once

#include <array>

#include "character.hpp"
#include "detail/registry.hpp"
#include "hitbox.hpp"
#include "structs.hpp"

namespace lks {

namespace detail {
/// By `LksViewList`.
using ViewLists = std::array<std::vector<Shown>, 4>;
} // namespace detail

/// Borrows a session, and never feeds its simulation. Its lists last until the next update.
/// It follows a move of the session, and a call fails once that is destroyed or replaced.
class View {
  public:
    /// Everything to draw on this frame.
    Span<const Shown> shown() { return list(LKS_VIEW_SHOWN); }
    /// Those of them that have appeared, or whose pose, owner or STATE may not be as on the last
    /// frame. It leaves out what has been at rest for half a second.
    Span<const Shown> changed() { return list(LKS_VIEW_CHANGED); }
    /// What is drawn on this frame and was not on the last.
    Span<const Shown> appeared() { return list(LKS_VIEW_APPEARED); }
    /// What was drawn on the last frame, as it was then, and is not on this one.
    Span<const Shown> disappeared() { return list(LKS_VIEW_DISAPPEARED); }
    /// One object, if it is drawn on this frame.
    Result<Shown> get(ObjectId object) const {
        return detail::fetch<Shown>(lks_view_get, session_.get(), object);
    }

    /// The STATE of an object's behaviour, at the time at which the object is drawn.
    template <class Behaviour>
    Result<typename Behaviour::State> state(ObjectId object,
                                            DrawnState which = DrawnState::current) const {
        if (session_.get().is_stale) return detail::stale_handle();
        LKS_TRY_ASSIGN(auto behaviour, detail::behaviour_id<Behaviour>(registry_));
        return detail::fetch_sized<typename Behaviour::State>(lks_view_state, session_.get(),
                                                              object, behaviour, which);
    }
    /// The same, with its numbers, angles, vectors and rotations blended as the pose is.
    template <class Behaviour>
    Result<typename Behaviour::State> blended_state(ObjectId object) const {
        return state<Behaviour>(object, DrawnState::blended);
    }
    /// An object's character in the tick that is drawn, for its stance, height and ground.
    Result<Character> character(ObjectId object) const {
        return detail::fetch<Character>(lks_view_character, session_.get(), object);
    }
    /// Likewise its motor, for its velocity.
    Result<Motor> motor(ObjectId object) const {
        return detail::fetch<Motor>(lks_view_motor, session_.get(), object);
    }
    /// Likewise the scale of its body, or 1 if it has none.
    Result<Vec3> scale(ObjectId object) const {
        return detail::fetch<Vec3>(lks_view_scale, session_.get(), object);
    }
    /// Replaces `found` with its hitboxes as they are drawn, which is where a shot now finds them.
    Outcome hitboxes(ObjectId object, std::vector<Hitbox> &found) const {
        return detail::fill(found, lks_view_hitboxes, session_.get(), object);
    }

    /// When the last frame drew the predicted objects. Not found until a frame has been drawn.
    Result<TickTime> predicted_time() const {
        return detail::fetch<TickTime>(lks_view_predicted_time, session_.get());
    }
    /// The same for the objects that rewind.
    Result<TickTime> rewind_time() const {
        return detail::fetch<TickTime>(lks_view_rewind_time, session_.get());
    }

    /// Replaces `lines` with those of colliders, contacts, joints and triggers, as they are shown.
    Outcome debug_draw(std::vector<DebugLine> &lines,
                       const DebugDrawSettings &settings = {}) const {
        return detail::fill(lines, lks_view_debug_draw, session_.get(), &settings);
    }

    /// How objects are shown unless their prefab or they themselves have settings.
    Outcome set_settings(const ViewSettings &settings) {
        return detail::call(lks_view_set_settings, session_.get(), &settings);
    }
    Outcome set_settings(PrefabId prefab, const ViewSettings &settings) {
        return detail::call(lks_view_set_prefab_settings, session_.get(), prefab, &settings);
    }
    Outcome set_settings(ObjectId object, const ViewSettings &settings) {
        return detail::call(lks_view_set_object_settings, session_.get(), object, &settings);
    }
    /// How far the verified timeline runs behind the newest verified tick; 100,000 by default.
    Outcome set_verified_delay(std::uint32_t delay_us) {
        return detail::call(lks_view_set_verified_delay, session_.get(), delay_us);
    }
    /// It is on at first, except on a dedicated server.
    Outcome set_enabled(bool is_enabled) {
        return detail::call(lks_view_set_enabled, session_.get(), is_enabled);
    }

  private:
    friend class Session;

    View(detail::Borrowed<LksSession> session, detail::ViewLists *lists,
         const detail::Registry *registry)
        : session_(std::move(session)), lists_(lists), registry_(registry) {}

    Span<const Shown> list(LksViewList which) {
        detail::Checked<LksSession> session = session_.get();
        if (!session.pointer) {
            detail::report(session.is_stale ? detail::stale_handle()
                                            : detail::empty_handle("session"));
            return {};
        }
        std::vector<Shown> &objects = (*lists_)[static_cast<std::size_t>(which)];
        detail::fill_or_report(objects, lks_view_list, session, which);
        return objects;
    }

    detail::Borrowed<LksSession> session_;
    /// They last as long as the session.
    detail::ViewLists *lists_;
    const detail::Registry *registry_;
};

} // namespace lks
