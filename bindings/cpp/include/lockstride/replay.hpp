// A recording, opened. To watch it, give it to a Session in `Mode::playback`.

#pragma once

#include "game.hpp"

namespace lks {

/// It never changes, so copies share one handle, and threads may share them.
class Replay {
  public:
    Replay() = default;
    explicit Replay(LksReplay *owned) : handle_(owned, lks_replay_free) {}

    /// Any bytes are safe. A file that is cut opens up to the cut, and a damaged one with gaps.
    static Result<Replay> from_bytes(Bytes bytes) {
        return detail::make<Replay, LksReplay>(lks_replay_from_bytes, bytes.data(), bytes.size());
    }

    /// The replay as a file, which is how a clip is saved.
    Result<std::vector<std::uint8_t>> to_bytes() const {
        return detail::fetch_list<std::uint8_t, std::uint64_t>(lks_replay_to_bytes, raw());
    }

    ReplayInfo info() const { return detail::fetch_or_report<ReplayInfo>(lks_replay_info, raw()); }
    /// Ticks that damage has cost it. `info().gaps` counts them.
    Result<ReplayGap> gap(std::uint32_t index) const {
        return detail::fetch<ReplayGap>(lks_replay_gap, raw(), index);
    }
    Result<Level> level(std::uint32_t index) const {
        return detail::make<Level, LksLevel>(lks_replay_level, raw(), index);
    }
    /// Simulates every tick and compares every hash. A mismatch is in the report, not a failure.
    Result<ReplayReport> verify_with(const Game &game) const {
        return detail::fetch<ReplayReport>(lks_replay_verify, raw(), game.raw());
    }
    /// Finds where two recordings of a match part, without the game.
    Result<ReplayReport> compare(const Replay &there) const {
        return detail::fetch<ReplayReport>(lks_replay_compare, raw(), there.raw());
    }

    const LksReplay *raw() const { return handle_.get(); }

  private:
    std::shared_ptr<LksReplay> handle_;
};

} // namespace lks
