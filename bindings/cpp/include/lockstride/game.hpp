// The definition that all of a game's worlds share.

#pragma once

#include "migration.hpp"
#include "prefab.hpp"
#include "version.hpp"

namespace lks {

/// Prefabs, levels and rules. It never changes, so copies share it. Worlds, sessions and snapshots
/// keep what they need of it, and may outlive it.
class Game {
  public:
    Game() = default;

    /// One number for all that must match between machines. Sessions compare it by themselves.
    Result<std::uint64_t> fingerprint() const {
        return detail::fetch<std::uint64_t>(lks_game_fingerprint, raw());
    }
    Result<std::string> prefab_name(PrefabId prefab) const {
        return detail::fetch_text(lks_game_prefab_name, raw(), prefab);
    }
    /// The id that a placement's object has while its level is active.
    Result<ObjectId> placed_object(std::uint32_t level, std::uint32_t placement) const {
        return detail::fetch<ObjectId>(lks_game_placed_object, raw(), level, placement);
    }

    /// Reads any bytes as a match, plays it straight, with rollbacks, through snapshots and from a
    /// recording, and fails if a tick does or the runs part. Call it from a fuzzer.
    Outcome fuzz(Bytes bytes, std::uint32_t max_ticks, std::uint32_t max_players) const {
        return detail::call(lks_game_fuzz, raw(), bytes.data(), bytes.size(), max_ticks,
                            max_players);
    }

    /// Keep this Game for as long as anything that you make from the handle.
    const LksGame *raw() const { return handle_.get(); }

  private:
    friend detail::Access;

    Game(LksGame *owned, detail::SharedRegistry registry)
        : handle_(owned, lks_game_free), registry_(std::move(registry)) {}

    const detail::Registry *registry() const { return registry_.get(); }

    std::shared_ptr<LksGame> handle_;
    detail::SharedRegistry registry_;
};

/// Collects the pieces of a game. Every machine must add the same things in the same order. The
/// first failure is kept for `build` to return.
class GameBuilder {
  public:
    GameBuilder()
        : handle_(detail::fetch_or_report<LksGameBuilder *>(lks_game_builder_new)),
          registry_(std::make_shared<detail::Registry>()), failure_(check_abi()) {}

    /// From 1 to 1,000; 60 by default.
    GameBuilder &tick_rate(std::uint32_t ticks_per_second) {
        return set(lks_game_builder_set_tick_rate, ticks_per_second);
    }
    /// Names this version of your code, which the library cannot compare for itself.
    GameBuilder &build_id(const char *id) { return set(lks_game_builder_set_build_id, id); }
    /// The most that all objects may hold, up to 512 MiB; 16 MiB by default.
    GameBuilder &max_state_bytes(std::uint32_t bytes) {
        return set(lks_game_builder_set_max_state_bytes, bytes);
    }

    /// How far back `Sim::rewind` reaches, up to 2,000,000; 500,000 by default.
    GameBuilder &max_rewind_us(std::uint32_t duration_us) {
        return set(lks_game_builder_set_max_rewind, duration_us);
    }

    /// For bodies; 10 downward by default. A motor has its own.
    GameBuilder &gravity(Vec3 acceleration) {
        return set(lks_game_builder_set_gravity, acceleration);
    }

    /// Levels count from 0, and a world starts in the first.
    GameBuilder &level(const Result<Level> &added) {
        if (!added.ok()) return step([&] { return added.outcome(); });
        return set(lks_game_builder_add_level, added->raw());
    }
    /// Adds a prefab, with its behaviours and their INPUT types.
    GameBuilder &prefab(const Prefab &added) {
        return step([&] { return added.add_to(raw(), *registry_); });
    }

    /// Adds an INPUT type that no behaviour names. Any INPUT struct may declare:
    ///
    ///     static constexpr bool extrapolate = true;
    ///     static constexpr lks::Fx repeat_factor = 0.8_fx;
    ///     void sanitize(lks::PlayerId player);            // clamps what was sent
    ///     void modify_extrapolated(lks::PlayerId player); // switches off what must not repeat
    template <class Input> GameBuilder &input() {
        return step([&] { return detail::add_input<Input>(raw(), *registry_).outcome(); });
    }
    /// Adds a struct that `Sim::raise` can raise.
    template <class Event> GameBuilder &event() {
        return step([&] { return detail::add_event<Event>(raw(), *registry_); });
    }
    /// The same, with how far a correction may move each Fx, Axis or Angle (in radians) of a
    /// predicted one before it counts as another event. It is 0.01 by default.
    template <class Event> GameBuilder &event(Fx tolerance) {
        return event<Event>().step([&] {
            return detail::call(lks_game_builder_set_event_tolerance, raw(),
                                registry_->events.find<Event>(), tolerance);
        });
    }

    /// Adds a struct that `Session::send` can send. Its fields, with each collection full, may take
    /// 4,096 bytes. Their values are whatever the player chose, so check them in:
    ///
    ///     void execute(lks::PlayerId player, lks::Sim &sim) const;
    template <class Command> GameBuilder &command() {
        return step([&] { return detail::add_command<Command>(raw(), *registry_); });
    }

    /// Adds callbacks of the game as a whole: an object that declares any of these.
    ///
    ///     void on_start(lks::Sim &sim) const;
    ///     void on_level_loaded(lks::Sim &sim) const;
    ///     void on_player_joined(lks::PlayerId player, lks::Bytes payload, lks::Sim &sim) const;
    ///     void on_player_replaced(lks::PlayerId player, lks::Bytes payload, lks::Sim &sim) const;
    ///     void on_player_left(lks::PlayerId player, lks::Sim &sim) const;
    ///     void on_command(lks::PlayerId player, lks::Bytes command, lks::Sim &sim) const;
    template <class Rules> GameBuilder &rules(Rules added) {
        return step([&] { return detail::add_rules(raw(), *registry_, std::move(added)); });
    }
    /// Adds rules that give each player an object of the prefab `player`. Seats take the spawn
    /// points in turn: the level's objects of the prefab `marker`, or else `points`, or the origin.
    GameBuilder &player_spawner(PrefabId player, Span<const Pose> points = {},
                                PrefabId marker = {}) {
        return set(lks_game_builder_add_player_spawner, player, marker, points.data(),
                   detail::count(points));
    }

    /// Lets the saves and replays of earlier versions load. Callbacks run in the order added.
    GameBuilder &migration(const Migration &added) {
        return step([&] { return added.add_to(raw(), *registry_); });
    }

    /// Keeps large read-only data for `Reader::resource`. It is not hashed or compared, so let the
    /// build id cover it.
    template <class T> GameBuilder &resource(T data) {
        return step([&] {
            registry_->owned.push_back(std::make_shared<const T>(std::move(data)));
            registry_->resources.insert<T>(registry_->owned.back().get());
            return Outcome();
        });
    }

    /// Checks the pieces and makes the game. After that the builder is spent.
    Result<Game> build() {
        LKS_TRY(failure_);
        LKS_TRY_ASSIGN(LksGame * game, detail::fetch<LksGame *>(lks_game_builder_build, raw()));
        failure_ = {StatusCode::wrong_phase, "this builder has already made its game"};
        return detail::Access::make<Game>(game, std::move(registry_));
    }

    LksGameBuilder *raw() { return handle_.get(); }

  private:
    template <class Step> GameBuilder &step(Step run) {
        if (failure_.ok()) failure_ = handle_ ? run() : detail::empty_handle("builder");
        return *this;
    }
    template <class Function, class... Arguments>
    GameBuilder &set(Function function, Arguments... arguments) {
        return step([&] { return detail::call(function, raw(), arguments...); });
    }

    detail::Owned<LksGameBuilder, lks_game_builder_free> handle_;
    std::shared_ptr<detail::Registry> registry_;
    Outcome failure_;
};

} // namespace lks
