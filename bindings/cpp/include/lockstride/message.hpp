// Messages outside the simulation, such as chat or a hidden card.

#pragma once

#include "reader.hpp"

namespace lks {

/// Whom a message is for. Join two with `|`.
namespace recipients {

inline Recipients authority() { return {{}, false, true}; }
inline Recipients spectators() { return {{}, true, false}; }
/// Every player, and no spectator.
inline Recipients all_players() { return {{UINT64_MAX}, false, false}; }
/// Every machine in the match.
inline Recipients all() { return {{UINT64_MAX}, true, true}; }

/// One player, or the authority for `PlayerId::authority()`.
inline Recipients player(PlayerId id) {
    bool has_seat = id && id.raw() <= LKS_MAX_PLAYERS;
    return {
        {has_seat ? std::uint64_t{1} << (id.raw() - 1) : 0}, false, id == PlayerId::authority()};
}

} // namespace recipients

inline Recipients operator|(const Recipients &a, const Recipients &b) {
    return {{a.players.bits | b.players.bits},
            a.spectators || b.spectators,
            a.authority || b.authority};
}

/// A message that has arrived.
struct Message : MessageInfo {
    /// Whatever the sender chose: check it before use.
    std::vector<std::uint8_t> bytes;
};

/// A message that the authority is about to pass on. It lasts until the callback returns.
class PendingMessage {
  public:
    PendingMessage(const PendingMessage &) = delete;
    PendingMessage &operator=(const PendingMessage &) = delete;

    MessageInfo info() const { return detail::same_bytes<MessageInfo>(raw_->info); }
    Bytes bytes() const { return {raw_->bytes, raw_->length}; }

    /// The sender is not told of a change.
    Outcome set_bytes(Bytes given) {
        if (given.size() > LKS_MAX_MESSAGE_BYTES)
            return {StatusCode::limit_reached, "a message has at most 65,536 bytes"};
        if (!given.empty()) std::memmove(raw_->bytes, given.data(), given.size());
        raw_->length = detail::count(given);
        return {};
    }
    void set_recipients(const Recipients &to) { raw_->info.to = detail::to_c(to); }
    /// Drops the message, and tells the sender.
    void refuse() { raw_->is_refused = 1; }

  private:
    friend detail::Access;

    explicit PendingMessage(LksPendingMessage *raw) : raw_(raw) {}

    LksPendingMessage *raw_;
};

} // namespace lks
