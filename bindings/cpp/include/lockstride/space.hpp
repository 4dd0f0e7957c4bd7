// What characters move in, for an engine that has its own entities and netcode.

#pragma once

#include "detail/registry.hpp"
#include "level.hpp"
#include "query.hpp"

namespace lks {

class Character;

/// A level, with moving colliders, triggers and characters under ids of your choice.
///
/// It only mirrors your state. After a rollback, `clear` it, then `set_collider` and
/// `Character::sync` each thing again.
class Space : public SpaceView {
  public:
    Space() = default;
    explicit Space(LksSpace *owned) : Space(Owner::adopt(owned)) {}
    Space(Space &&other) noexcept : Space(other.release()) {}
    Space &operator=(Space &&other) noexcept {
        handle_ = other.release();
        SpaceView::operator=(detail::Access::make<SpaceView>(lend(handle_)));
        return *this;
    }

    /// A space that holds only `level`, which may be empty.
    static Result<Space> create(const Level &level = {}) {
        return detail::make<Space, LksSpace>(lks_space_new, level.raw());
    }

    Outcome set_level(const Level &level) {
        return detail::call(lks_space_set_level, raw(), level.raw());
    }
    Outcome set_level_collider_enabled(std::uint32_t index, bool is_enabled) {
        return detail::call(lks_space_set_level_collider_enabled, raw(), index, is_enabled);
    }

    /// Adds or replaces a collider. It appears at `pose` without carrying or sweeping anything.
    Outcome set_collider(std::uint64_t id, const Collider &collider, Pose pose) {
        return detail::call(lks_space_set_collider, raw(), id, collider.raw(), pose);
    }
    Outcome set_collider_enabled(std::uint64_t id, bool is_enabled) {
        return detail::call(lks_space_set_collider_enabled, raw(), id, is_enabled);
    }
    /// Zero stops a collider's belt and -1 reverses it, until the collider is next set.
    Outcome set_surface_velocity_scale(std::uint64_t id, Fx scale) {
        return detail::call(lks_space_set_surface_velocity_scale, raw(), id, scale);
    }
    /// Carries those of `characters` that stand on conveyors through `delta` seconds.
    Outcome advance_conveyors(Span<Character *const> characters, Fx delta) {
        return detail::call(lks_space_advance_conveyors, raw(),
                            reinterpret_cast<LksCharacter *const *>(characters.data()),
                            detail::count(characters), delta);
    }
    /// Asks for a move, which `advance_colliders` makes.
    Outcome move_collider(std::uint64_t id, Pose to) {
        return detail::call(lks_space_move_collider, raw(), id, to);
    }
    /// Makes all pending moves, carrying and pushing `characters`, which must be all that the space
    /// holds. `turns`, unless it is empty, gets how far each one's platform turned.
    Outcome advance_colliders(Span<Character *const> characters, Span<Quat> turns = {}) {
        if (!turns.empty() && turns.size() != characters.size())
            return {StatusCode::invalid_argument, "`turns` is not as long as `characters`"};
        return detail::call(lks_space_advance_colliders, raw(),
                            reinterpret_cast<LksCharacter *const *>(characters.data()),
                            detail::count(characters), turns.empty() ? nullptr : turns.data());
    }

    Outcome remove_collider(std::uint64_t id) {
        return detail::call(lks_space_remove_collider, raw(), id);
    }
    /// Takes a character out until it next moves or syncs.
    Outcome remove_character(std::uint64_t id) {
        return detail::call(lks_space_remove_character, raw(), id);
    }
    /// Leaves only the level, with all its colliders on.
    Outcome clear() { return detail::call(lks_space_clear, raw()); }

    using SpaceView::raw;
    LksSpace *raw() { return handle_.get(); }

  private:
    using Owner = detail::Owner<detail::Held<LksSpace>, lks_space_free>;

    explicit Space(Owner owner) : SpaceView(lend(owner)), handle_(std::move(owner)) {}

    static detail::Borrowed<const LksSpace> lend(const Owner &owner) {
        return owner.lend<const LksSpace>(owner.get());
    }
    Owner release() {
        SpaceView::operator=(SpaceView());
        return std::move(handle_);
    }

    Owner handle_;
};

} // namespace lks
