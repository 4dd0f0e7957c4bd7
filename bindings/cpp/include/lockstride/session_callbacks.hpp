// What a session calls during an update. These callbacks live outside the simulation, so they may
// read devices, use floats and keep state. An input callback may also read its session and send a
// command.

#pragma once

#include <functional>
#include <initializer_list>

#include "detail/guard.hpp"
#include "message.hpp"
#include "reader.hpp"
#include "view.hpp"

namespace lks {

/// Whose input is wanted. It lasts until the callback returns.
struct InputContext {
    /// A local player or a bot.
    PlayerId player;
    bool is_bot = false;
    /// The newest tick on this machine, predicted or not.
    Reader reader;
    /// That tick's space, for a bot's line of sight or a cursor's ray.
    SpaceView space;
};

/// A client that wants to join, or one more player at a machine that has. It lasts until the
/// callback returns.
class Applicant {
  public:
    Applicant(const Applicant &) = delete;
    Applicant &operator=(const Applicant &) = delete;

    Peer peer() const { return raw_->peer; }
    /// Whether the player is at the authority's own machine.
    bool is_local() const { return raw_->is_local != 0; }
    /// How many seats it wants; 0 for a spectator.
    std::uint32_t players() const { return raw_->players; }
    Bytes payload() const { return {raw_->payload, raw_->payload_length}; }
    /// Its password or sign-in token, which goes no further.
    Bytes credentials() const { return {raw_->credentials, raw_->credentials_length}; }
    /// On a host that has taken over, and that joined with credentials: whether this is a newcomer
    /// with other ones. A session with no `on_admit` refuses it.
    bool has_other_password() const { return raw_->has_other_password != 0; }
    /// The seats whose owners are away, whether or not a bot stands in.
    PlayerSet waiting() const { return {raw_->waiting}; }
    /// The seats that its players take over, objects and all; the rest get new ones. At first these
    /// are the open seats.
    PlayerSet seats() const { return {raw_->seats}; }

    /// Gives it these waiting seats or bots instead.
    void set_seats(std::initializer_list<PlayerId> players) {
        raw_->seats = 0;
        for (PlayerId player : players)
            if (PlayerSet{~std::uint64_t{0}}.contains(player))
                raw_->seats |= std::uint64_t{1} << (player.raw() - 1);
    }
    /// What is left as the payload reaches every machine and every replay.
    Outcome set_payload(Bytes bytes) {
        if (bytes.size() > sizeof raw_->payload)
            return {StatusCode::limit_reached, "a payload has at most 512 bytes"};
        if (!bytes.empty()) std::memmove(raw_->payload, bytes.data(), bytes.size());
        raw_->payload_length = detail::count(bytes);
        return {};
    }
    /// Turns the client away, and tells it the first 255 bytes of `reason`.
    void refuse(std::string_view reason) {
        // To the library, an empty text means no refusal.
        if (reason.empty() || reason[0] == 0) reason = "refused";
        raw_->refusal[reason.copy(raw_->refusal, sizeof raw_->refusal - 1)] = 0;
    }

  private:
    friend detail::Access;

    explicit Applicant(LksApplicant *raw) : raw_(raw) {}

    LksApplicant *raw_;
};

/// What one phase, or the callbacks of one behaviour, have cost since profiling was switched on.
struct ProfileCounter {
    /// The phase's name, such as "Simulate", or the behaviour's.
    std::string name;
    /// How many phases it lies within. Behaviours and "Rules" run in many phases, and have 0.
    std::uint32_t depth = 0;
    bool is_behaviour = false;
    /// How often it has run, rollbacks included.
    std::uint64_t calls = 0;
    /// Its inclusive time, and that less the phases and callbacks that ran within it.
    std::uint64_t total_ns = 0, self_ns = 0;
};

/// Hears a phase or a callback begin or end. `counter` is an index into `Session::counters`, and
/// `name` lasts as long as the session.
using ProfileMarker = std::function<void(std::uint32_t counter, const char *name)>;

namespace detail {

/// What a Session owns. It stays in one place while its session moves, since the library points to
/// it.
struct SessionState : Held<LksSession> {
    using Sampler = std::function<void(void *, const InputContext &)>;

    SharedRegistry registry;
    /// By INPUT id.
    std::vector<Sampler> update_input, get_final_input;
    std::function<void(Applicant &)> admit;
    std::function<void(PendingMessage &, const Reader &)> filter_message;
    std::function<void(const Reader &)> on_verified_tick;
    std::function<void(std::uint64_t &)> read_clock;
    ProfileMarker begin_marker, end_marker;
    /// How many are running. None may be replaced then.
    int running = 0;
    ViewLists view_lists;
    /// This, for the readers that callbacks are given to watch.
    std::weak_ptr<const void> self_watch;

    void attach_to(LksSessionDef &def) {
        def.user = this;
        def.update_input = sample<&SessionState::update_input>;
        def.get_final_input = sample<&SessionState::get_final_input>;
        def.admit = [](void *user, LksApplicant *raw) {
            auto &self = *static_cast<SessionState *>(user);
            Applicant applicant = Access::make<Applicant>(raw);
            if (!self.admit && applicant.has_other_password()) applicant.refuse("wrong password");
            if (self.is_abandoned) applicant.refuse("the session is closing");
            return self.run(self.admit, applicant);
        };
        def.filter_message = [](void *user, LksPendingMessage *raw) {
            auto &self = *static_cast<SessionState *>(user);
            PendingMessage message = Access::make<PendingMessage>(raw);
            if (self.is_abandoned) message.refuse();
            return self.run(self.filter_message, message, self.reader(raw->reader));
        };
        def.on_verified_tick = [](void *user, const LksReader *raw) {
            auto &self = *static_cast<SessionState *>(user);
            return self.run(self.on_verified_tick, self.reader(raw));
        };
    }

    static LksStatus call_clock(void *user, std::uint64_t *now_ns) {
        auto &self = *static_cast<SessionState *>(user);
        return self.run(self.read_clock, *now_ns);
    }

    template <ProfileMarker SessionState::*which>
    static LksStatus call_marker(void *user, std::uint32_t counter, const char *name) {
        auto &self = *static_cast<SessionState *>(user);
        return self.run(self.*which, counter, name);
    }

  private:
    Reader reader(const LksReader *given) const {
        return Access::make<Reader>(Borrowed(given, self_watch), registry.get());
    }

    template <class Callback, class... Arguments>
    LksStatus run(const Callback &callback, Arguments &&...arguments) {
        // What an abandoned session's callbacks have captured may be gone with it.
        if (!callback || is_abandoned) return LKS_OK;
        running++;
        Outcome outcome = guard([&] { callback(arguments...); });
        running--;
        return outcome.ok() ? LKS_OK : lks_callback_fail(outcome.message().c_str());
    }

    template <std::vector<Sampler> SessionState::*which>
    static LksStatus sample(void *user, const LksInputContext *raw, void *input) {
        auto &self = *static_cast<SessionState *>(user);
        if (raw->kind >= (self.*which).size()) return LKS_OK;
        InputContext context{PlayerId(raw->player), raw->is_bot != 0, self.reader(raw->reader),
                             SpaceView(raw->space)};
        return self.run((self.*which)[raw->kind], input, context);
    }
};

} // namespace detail

} // namespace lks
