// A simulation that you step yourself, as under a rollback library of your own. Most games use a
// Session instead.

#pragma once

#include "event.hpp"
#include "snapshot.hpp"

namespace lks {

/// Everything from outside that one tick depends on.
class TickInput {
  public:
    TickInput() = default;

    /// Neutral input for everybody, and no joins, leaves or commands.
    static Result<TickInput> create(const Game &game) {
        LKS_TRY_ASSIGN(auto *made, detail::fetch<LksTickInput *>(lks_tick_input_new, game.raw()));
        return TickInput(made, detail::Access::registry(game));
    }

    /// Makes it as new, and keeps its memory.
    Outcome clear() { return detail::call(lks_tick_input_clear, handle_.get()); }
    /// No callback runs, so sanitize what came from another machine first.
    template <class Input> Outcome set(PlayerId player, const Input &input) {
        LKS_TRY_ASSIGN(auto kind, detail::input_id<Input>(registry_.get()));
        return detail::call(lks_tick_input_set, handle_.get(), player, kind,
                            static_cast<const void *>(&input), detail::size_of<Input>);
    }
    /// For `Sim::rewind`: how many ticks before the end of this one the player's view drew its
    /// predicted objects, and its verified ones.
    Outcome set_view_lag(PlayerId player, Fx predicted_ticks, Fx verified_ticks) {
        return detail::call(lks_tick_input_set_view_lag, handle_.get(), player, predicted_ticks,
                            verified_ticks);
    }
    Outcome join(PlayerId player, Bytes payload = {}, bool is_bot = false) {
        return detail::call(lks_tick_input_join, handle_.get(), player, is_bot, payload.data(),
                            detail::count(payload));
    }
    Outcome leave(PlayerId player) {
        return detail::call(lks_tick_input_leave, handle_.get(), player);
    }
    Outcome command(PlayerId player, Bytes bytes) {
        return detail::call(lks_tick_input_command, handle_.get(), player, bytes.data(),
                            detail::count(bytes));
    }
    template <class Command> Outcome send(PlayerId player, const Command &sent) {
        LKS_TRY_ASSIGN(auto kind, detail::command_kind<Command>(registry_.get()));
        return detail::call(lks_tick_input_send, handle_.get(), player, kind,
                            static_cast<const void *>(&sent), detail::size_of<Command>);
    }

    const LksTickInput *raw() const { return handle_.get(); }

  private:
    TickInput(LksTickInput *owned, detail::SharedRegistry registry)
        : handle_(owned), registry_(std::move(registry)) {}

    detail::Owned<LksTickInput, lks_tick_input_free> handle_;
    detail::SharedRegistry registry_;
};

class World {
  public:
    World() = default;

    /// Runs tick 0. All random streams derive from `seed`.
    static Result<World> create(const Game &game, std::uint64_t seed) {
        LKS_TRY_ASSIGN(auto *made, detail::fetch<LksWorld *>(lks_world_new, game.raw(), seed));
        return World(made, detail::Access::registry(game));
    }
    static Result<World> from_snapshot(const Snapshot &snapshot) {
        LKS_TRY_ASSIGN(auto *made,
                       detail::fetch<LksWorld *>(lks_world_from_snapshot, snapshot.raw()));
        return World(made, detail::Access::registry(snapshot));
    }

    /// Simulates one tick. If a callback fails, the world stays at the tick before.
    Outcome step(const TickInput &input) { return step_with(lks_world_step, input.raw()); }
    /// The same, with a choice of what a failed callback does.
    Outcome step(const TickInput &input, OnFailure on_failure) {
        return step_with(lks_world_step_with, input.raw(), on_failure);
    }
    /// What the last step skipped. Like failures are folded together.
    Result<std::vector<Notice>> failures() const {
        return detail::fetch_list<Notice>(lks_world_failures, handle_.get());
    }
    Outcome restore(const Snapshot &snapshot) {
        return detail::call(lks_world_restore, raw(), snapshot.raw());
    }

    /// Reads the latest tick that succeeded, whichever that is at the time.
    Reader reader() const {
        return detail::Access::make<Reader>(handle_.lend(lks_world_reader(handle_.get())),
                                            registry());
    }
    SpaceView space() const {
        return detail::Access::make<SpaceView>(handle_.lend(lks_world_space(handle_.get())));
    }
    /// The events of the last step. There are none after a failed step or a restore.
    Span<const Event> events() { return events_.refill(registry(), lks_world_events, raw()); }

    LksWorld *raw() { return handle_.get(); }

  private:
    struct State : detail::Held<LksWorld> {
        detail::SharedRegistry registry;
    };
    using Owner = detail::Owner<State, lks_world_free>;

    World(LksWorld *owned, detail::SharedRegistry of_game) : handle_(Owner::adopt(owned)) {
        handle_->registry = std::move(of_game);
    }

    const detail::Registry *registry() const { return handle_ ? handle_->registry.get() : nullptr; }
    template <class Function, class... Arguments>
    Outcome step_with(Function function, Arguments... arguments) {
        if (!handle_) return detail::empty_handle("world");
        return handle_.run_callbacks("world", [&](State &state) {
            return detail::call(function, state.handle, arguments...);
        });
    }

    Owner handle_;
    detail::EventList<Event, LksEvent> events_;
};

} // namespace lks
