// A whole match in one thread, on simulated links and a virtual clock, to test your game with.

#pragma once

#include <memory>
#include <vector>

#include "session.hpp"

namespace lks {

/// An authority and its clients. It runs as fast as the processor allows, and the same seed gives
/// the same match. The authority is machine 0.
class VirtualMatch {
  public:
    VirtualMatch() = default;

    static Result<VirtualMatch> create(std::uint64_t seed) {
        VirtualMatch match;
        match.handle_ = Owner::adopt(nullptr);
        LKS_TRY_ASSIGN(match.handle_->handle, detail::fetch<LksVirtualMatch *>(
                                                  lks_virtual_match_new, seed, &State::frame,
                                                  static_cast<void *>(match.handle_.operator->())));
        return match;
    }

    /// Takes a session as the next machine, and gives its index. The first is a host or a server.
    /// The rest are clients and spectators, and `link` is each direction of their connection.
    Result<std::uint32_t> add(Result<Session> session, const LinkSettings &link = {}) {
        LKS_TRY(session.outcome());
        LKS_TRY_ASSIGN(auto machine, detail::fetch<std::uint32_t>(lks_virtual_match_add, raw(),
                                                                  session->raw(), &link));
        handle_->sessions.push_back(std::make_unique<Session>(*std::move(session)));
        return machine;
    }
    /// How many machines have been added.
    std::uint32_t size() const { return handle_ ? detail::count(handle_->sessions) : 0; }
    /// A machine's session, which lasts as long as the match. Assigning `{}` to it crashes the
    /// machine. A wrong index is reported, and gives an empty session.
    Session &session(std::uint32_t index) {
        if (index < size()) return *handle_->sessions[index];
        detail::report(machine(index).outcome());
        return missing_ = {};
    }
    /// Calls `look(machine, session)` after each frame, for that frame's events and view.
    Outcome on_frame(std::function<void(std::uint32_t, Session &)> look) {
        if (!handle_) return detail::empty_handle("match");
        if (handle_->is_looking) return {StatusCode::busy, "the match is running its callback"};
        handle_->look = std::move(look);
        return {};
    }

    /// Changes a client's link to the authority. For the authority, it is the link that all its
    /// datagrams cross first, as on a player's home connection.
    Outcome set_uplink(std::uint32_t index, const LinkSettings &link) {
        return detail::call(lks_virtual_match_set_links, raw(), index, &link, nullptr);
    }
    /// Changes a client's link from the authority.
    Outcome set_downlink(std::uint32_t index, const LinkSettings &link) {
        return detail::call(lks_virtual_match_set_links, raw(), index, nullptr, &link);
    }
    /// A machine's address and timing.
    Result<MatchMachine> machine(std::uint32_t index) const {
        return detail::fetch<MatchMachine>(lks_virtual_match_machine, handle_.get(), index);
    }
    /// Changes them, as to freeze a machine or move it to another network.
    Outcome set_machine(std::uint32_t index, const MatchMachine &state) {
        return detail::call(lks_virtual_match_set_machine, raw(), index, &state);
    }

    /// Machine 0, or after a host migration the living host of the highest epoch.
    std::uint32_t authority() const {
        return detail::fetch_or_report<std::uint32_t>(lks_virtual_match_authority, handle_.get());
    }
    /// The virtual time since the match was made.
    std::uint64_t now_us() const {
        return detail::fetch_or_report<std::uint64_t>(lks_virtual_match_now, handle_.get());
    }
    /// Runs every frame in the next `duration_us`, or up to the first that fails.
    Outcome run_for(std::uint64_t duration_us) {
        return run(lks_virtual_match_run_for, duration_us);
    }
    /// Ends the match. Gives whether every client that was still in it verified the final tick,
    /// with the authority's hash.
    Result<bool> finish() {
        LksBool all_agree = 0;
        LKS_TRY(run(lks_virtual_match_finish, &all_agree));
        return all_agree != 0;
    }

    LksVirtualMatch *raw() { return handle_.get(); }

  private:
    struct State : detail::Held<LksVirtualMatch> {
        /// Boxed, so that adding a machine moves no other's session.
        std::vector<std::unique_ptr<Session>> sessions;
        std::function<void(std::uint32_t, Session &)> look;
        bool is_looking = false;
        /// Why the last frame failed, with the status that it had.
        Outcome failure;

        static LksStatus frame(void *user, std::uint32_t machine, std::uint64_t now_us) {
            State &self = *static_cast<State *>(user);
            if (self.is_abandoned) return LKS_BUSY;
            if (machine >= self.sessions.size())
                return lks_callback_fail("a machine was added to the match's raw handle");
            Session &session = *self.sessions[machine];
            self.failure = session.update(now_us);
            if (self.failure.ok() && self.look && !self.is_abandoned) {
                self.is_looking = true;
                self.failure = detail::guard([&] { self.look(machine, session); });
                self.is_looking = false;
            }
            return static_cast<LksStatus>(self.failure.code());
        }
    };
    using Owner = detail::Owner<State, lks_virtual_match_free>;

    template <class Function, class Argument> Outcome run(Function function, Argument argument) {
        if (!handle_) return detail::empty_handle("match");
        return handle_.run_callbacks("match", [&](State &state) {
            Outcome outcome = detail::call(function, state.handle, argument);
            Outcome failure = std::exchange(state.failure, {});
            return failure.ok() ? outcome : failure;
        });
    }

    Owner handle_;
    Session missing_;
};

} // namespace lks
