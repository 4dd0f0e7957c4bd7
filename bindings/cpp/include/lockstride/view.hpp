// What to draw and where: blended between ticks, with corrections smoothed.

#pragma once

#include <array>

#include "detail/registry.hpp"
#include "structs.hpp"

namespace lks {

/// Borrows a session, and never feeds its simulation. Its lists last until the next update.
class View {
  public:
    /// Everything to draw on this frame.
    Span<const Shown> shown() { return list(ViewList::shown); }
    /// What is drawn on this frame and was not on the last.
    Span<const Shown> appeared() { return list(ViewList::appeared); }
    /// What was drawn on the last frame, as it was then, and is not on this one.
    Span<const Shown> disappeared() { return list(ViewList::disappeared); }
    /// One object, if it is drawn on this frame.
    Result<Shown> get(ObjectId object) const {
        return detail::fetch<Shown>(lks_view_get, session_, object);
    }

    /// How objects are shown unless their prefab or they themselves have settings.
    Outcome set_settings(const ViewSettings &settings) {
        return detail::call(lks_view_set_settings, session_, &settings);
    }
    Outcome set_settings(PrefabId prefab, const ViewSettings &settings) {
        return detail::call(lks_view_set_prefab_settings, session_, prefab, &settings);
    }
    Outcome set_settings(ObjectId object, const ViewSettings &settings) {
        return detail::call(lks_view_set_object_settings, session_, object, &settings);
    }
    /// How far the verified timeline runs behind the newest verified tick; 100,000 by default.
    Outcome set_verified_delay(std::uint32_t delay_us) {
        return detail::call(lks_view_set_verified_delay, session_, delay_us);
    }
    /// It is on at first, except on a dedicated server.
    Outcome set_enabled(bool is_enabled) {
        return detail::call(lks_view_set_enabled, session_, is_enabled);
    }

  private:
    friend class Session;

    using Lists = std::array<std::vector<Shown>, 3>;

    View(LksSession *session, Lists &lists) : session_(session), lists_(&lists) {}

    Span<const Shown> list(ViewList which) {
        std::vector<Shown> &objects = (*lists_)[static_cast<std::size_t>(which)];
        if (!detail::fill(objects, lks_view_list, session_, which).ok()) return {};
        return objects;
    }

    LksSession *session_;
    Lists *lists_;
};

} // namespace lks
