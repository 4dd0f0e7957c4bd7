// A copy of a world's whole state.

#pragma once

#include "game.hpp"

namespace lks {

/// Keep a ring of these for rollback: saving into one again reuses its memory.
class Snapshot {
  public:
    /// Empty until `save` is called.
    Snapshot() = default;

    /// Loads what `Reader::to_bytes` wrote. Any bytes are safe, to load and then to simulate.
    static Result<Snapshot> from_bytes(const Game &game, Bytes bytes) {
        LKS_TRY_ASSIGN(LksSnapshot * loaded,
                       detail::fetch<LksSnapshot *>(lks_snapshot_from_bytes, game.raw(),
                                                    bytes.data(), bytes.size()));
        return Snapshot(loaded, detail::Access::registry(game));
    }

    /// Replaces the snapshot with what `from` shows.
    Outcome save(const Reader &from) {
        if (handle_) {
            LKS_TRY(detail::call(lks_snapshot_save, handle_.get(), from.raw()));
        } else {
            LKS_TRY_ASSIGN(auto *made, detail::fetch<LksSnapshot *>(lks_snapshot_new, from.raw()));
            handle_.reset(made);
        }
        registry_ = detail::Access::registry(from);
        return {};
    }

    Reader reader() const {
        return detail::Access::make<Reader>(lks_snapshot_reader(raw()), registry_.get());
    }

    const LksSnapshot *raw() const { return handle_.get(); }

  private:
    friend detail::Access;

    Snapshot(LksSnapshot *owned, detail::SharedRegistry registry)
        : handle_(owned), registry_(std::move(registry)) {}

    detail::Owned<LksSnapshot, lks_snapshot_free> handle_;
    detail::SharedRegistry registry_;
};

} // namespace lks
