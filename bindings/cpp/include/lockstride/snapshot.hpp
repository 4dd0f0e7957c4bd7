// A copy of a world's whole state.

#pragma once

#include <algorithm>

#include "game.hpp"

namespace lks {

/// Keep a ring of these for rollback: saving into one again reuses its memory.
class Snapshot {
  public:
    /// Empty until `save` is called.
    Snapshot() = default;

    /// Loads what `Reader::to_bytes` wrote, in this version of the game or an earlier one. Any
    /// bytes are safe, to load and then to simulate.
    static Result<Snapshot> from_bytes(const Game &game, Bytes bytes) {
        LKS_TRY_ASSIGN(LksSnapshot * loaded,
                       detail::fetch<LksSnapshot *>(lks_snapshot_from_bytes, game.raw(),
                                                    bytes.data(), bytes.size()));
        return Snapshot(loaded, detail::Access::registry(game));
    }

    /// Where a snapshot that `from_bytes` made came from.
    Result<LoadReport> load_report() const {
        return detail::fetch<LoadReport>(lks_snapshot_load_report, raw());
    }
    /// What `from_bytes` did to fit it to the game.
    Result<std::vector<LoadChange>> load_changes() const {
        LKS_TRY_ASSIGN(LoadReport report, load_report());
        std::vector<LoadChange> changes;
        for (std::uint32_t index = 0; index < report.changes; index++) {
            LKS_TRY_ASSIGN(auto change,
                           detail::fetch<LoadChange>(lks_snapshot_load_change, raw(), index));
            changes.push_back(change);
        }
        return changes;
    }

    /// Replaces the snapshot with what `from` shows.
    Outcome save(const Reader &from) {
        if (handle_) {
            LKS_TRY(detail::call(lks_snapshot_save, handle_.get(), from.reader_.get()));
        } else {
            LKS_TRY_ASSIGN(auto *made,
                           detail::fetch<LksSnapshot *>(lks_snapshot_new, from.reader_.get()));
            handle_ = Owner::adopt(made);
        }
        // A Reader from before may still point to the last game's registry.
        detail::SharedRegistry next = detail::Access::registry(from);
        auto &kept = handle_->registries;
        kept.erase(std::remove(kept.begin(), kept.end(), next), kept.end());
        kept.push_back(std::move(next));
        return {};
    }

    Reader reader() const {
        return detail::Access::make<Reader>(handle_.lend(lks_snapshot_reader(raw())), registry());
    }

    const LksSnapshot *raw() const { return handle_.get(); }

  private:
    friend detail::Access;

    struct State : detail::Held<LksSnapshot> {
        /// Of each game that has been saved here, and the present one last.
        std::vector<detail::SharedRegistry> registries;
    };
    using Owner = detail::Owner<State, lks_snapshot_free>;

    Snapshot(LksSnapshot *owned, detail::SharedRegistry of_game) : handle_(Owner::adopt(owned)) {
        handle_->registries.push_back(std::move(of_game));
    }

    const detail::Registry *registry() const {
        return handle_ ? handle_->registries.back().get() : nullptr;
    }

    Owner handle_;
};

} // namespace lks
