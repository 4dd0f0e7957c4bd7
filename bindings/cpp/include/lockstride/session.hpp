// One machine's part in a match: offline, host, server, client, spectator or playback.

#pragma once

#include "event.hpp"
#include "link.hpp"
#include "replay.hpp"
#include "session_callbacks.hpp"
#include "snapshot.hpp"
#include "udp.hpp"
#include "view.hpp"

namespace lks {

/// A player's claim on their seats: any 16 secret bytes, such as `secure_random<Ticket>()`.
using Ticket = std::array<std::uint8_t, 16>;

/// A server's lasting key: any 32 secret bytes, such as `secure_random<PrivateKey>()`.
using PrivateKey = std::array<std::uint8_t, 32>;

/// The key for clients to pin: 64 hexadecimal digits.
inline Result<std::string> public_key(const PrivateKey &key) {
    return detail::fetch_text(lks_public_key, key.data());
}

/// Its name in C, such as "LKS_NOTICE_DESYNC", for a log.
inline const char *name_of(NoticeKind kind) { return lks_notice_kind_name(detail::to_c(kind)); }
inline const char *name_of(Cause cause) { return lks_cause_name(detail::to_c(cause)); }
inline const char *name_of(Phase phase) { return lks_phase_name(detail::to_c(phase)); }

/// A key or credentials that the mode has no use for are refused, since they would protect nothing.
struct SessionOptions {
    Mode mode = Mode::offline;
    SessionSettings settings;
    /// What keys derive from. Leave it all zeros, and it is taken from the operating system.
    std::array<std::uint8_t, 16> entropy{};
    /// What this machine's players join with, up to 512 bytes. Everyone sees it.
    std::vector<std::uint8_t> payload;

    /// For an authority: what the world's random streams derive from.
    std::uint64_t seed = 0;
    /// For an authority: a save to go on from. Others' seats wait for their owners.
    const Snapshot *snapshot = nullptr;

    /// For a client or a spectator: whom to connect to.
    Peer authority = 0;
    /// For a client: how many seats it wants.
    std::uint32_t players = 1;
    /// This player's, to get their seats back. With none, a host or an offline game plays the seats
    /// of the machine that made the save.
    std::optional<Ticket> ticket;

    /// For playback: what to play.
    Replay replay;

    /// For a client: a password or a sign-in token of up to 8,192 bytes, which only `on_admit`
    /// sees.
    std::vector<std::uint8_t> credentials;
    /// For a client: the public key that the authority must prove it holds. With none, any key is
    /// taken at first, and the same one is required on a reconnect.
    std::optional<std::string> server_key;
    /// For a host or a server: a key that lasts, so that clients can pin it.
    std::optional<PrivateKey> private_key;
};

/// It has no clock, thread or socket. Each frame, update it with a `UdpTransport`. Or else hand it
/// the datagrams that came, update it with the time, and send what it gives you. Times are
/// microseconds from any start.
///
/// Its callbacks may ask for `info`, `stats`, `is_closing` and `is_recording`. Input callbacks may
/// also use `predicted`, `verified`, `space`, what `view` shows, `send` and `send_command`. Any
/// other call from a callback is `StatusCode::busy`. A call that returns no Outcome or Result
/// reports such a failure by failing the running callback, or else on standard error, and gives
/// zeros.
class Session {
  public:
    Session() = default;

    static Result<Session> create(const Game &game, const SessionOptions &options = {}) {
        LKS_TRY_ASSIGN(auto def, detail::fetch_sized<LksSessionDef>(lks_session_def_default));
        if (options.snapshot && !options.snapshot->raw()) return detail::empty_handle("snapshot");
        def.game = game.raw();
        def.mode = detail::to_c(options.mode);
        def.settings = detail::to_c(&options.settings);
        std::memcpy(def.entropy, options.entropy.data(), sizeof def.entropy);
        def.payload = options.payload.data();
        def.payload_length = detail::count(options.payload);
        def.seed = options.seed;
        if (options.snapshot) def.snapshot = options.snapshot->raw();
        def.authority = options.authority;
        def.players = options.players;
        if (options.ticket) def.ticket = options.ticket->data();
        def.replay = options.replay.raw();
        def.credentials = options.credentials.data();
        def.credentials_length = detail::count(options.credentials);
        if (options.server_key) def.server_key = options.server_key->c_str();
        if (options.private_key) def.private_key = options.private_key->data();

        Session session;
        session.handle_ = Owner::adopt(nullptr);
        session.handle_->registry = detail::Access::registry(game);
        session.handle_->self_watch = session.handle_.watch();
        session.handle_->attach_to(def);
        LKS_TRY_ASSIGN(session.handle_->handle, detail::fetch<LksSession *>(lks_session_new, &def));
        return session;
    }

    /// Once a frame for each local player and bot, calls `sample(Input &, const InputContext &)`.
    /// Held fields keep their last values, and presses are off on entry.
    template <class Input, class Sample> Outcome on_update_input(Sample sample) {
        return set_sampler<Input>(&detail::SessionState::update_input, std::move(sample));
    }
    /// The same once a tick, just before the input is sent.
    template <class Input, class Sample> Outcome on_get_final_input(Sample sample) {
        return set_sampler<Input>(&detail::SessionState::get_final_input, std::move(sample));
    }
    /// On an authority, decides on each new client that runs the same game, and each new player.
    Outcome on_admit(std::function<void(Applicant &)> decide) {
        LKS_TRY(check_idle());
        handle_->admit = std::move(decide);
        return {};
    }
    /// On an authority, decides on each message of a player or a spectator.
    Outcome on_filter_message(std::function<void(PendingMessage &, const Reader &)> decide) {
        LKS_TRY(check_idle());
        handle_->filter_message = std::move(decide);
        return {};
    }
    /// Looks at each tick that becomes final here.
    Outcome on_verified_tick(std::function<void(const Reader &)> look) {
        LKS_TRY(check_idle());
        handle_->on_verified_tick = std::move(look);
        return {};
    }

    /// Any bytes are safe: what is not wanted is counted and dropped.
    Outcome handle_datagram(std::uint64_t now_us, Peer from, Bytes bytes) {
        return detail::call(lks_session_handle_datagram, raw(), now_us, from, bytes.data(),
                            detail::count(bytes));
    }
    /// Runs one frame. A simulation callback that fails has no effect, and gives a notice. The
    /// failure of any other is returned once the update has done all its work.
    Outcome update(std::uint64_t now_us) {
        LKS_TRY(check_idle());
        return handle_.run_callbacks("session", [&](detail::SessionState &state) {
            return detail::call(lks_session_update, state.handle, now_us);
        });
    }
    /// Runs one frame over UDP, on the transport's clock: receives, updates and sends.
    Outcome update(UdpTransport &udp) {
        LKS_TRY(check_idle());
        return handle_.run_callbacks("session", [&](detail::SessionState &state) {
            return detail::call(lks_udp_update, udp.raw(), state.handle);
        });
    }
    /// The transport's part in host migration, after the update of a frame of your own.
    Outcome exchange_addresses(UdpTransport &udp) {
        return detail::call(lks_udp_exchange_addresses, udp.raw(), raw());
    }
    /// The next datagram to send.
    std::optional<Datagram> poll_transmit() {
        return detail::poll(buffer_, lks_session_poll_transmit, raw());
    }
    /// The next thing that happened, on the network or to a callback.
    std::optional<Notice> poll_notice() { return notice(lks_session_poll_notice); }

    /// The newest tick on this machine. On a client it may yet be corrected.
    Reader predicted() const { return reader(lks_session_predicted(handle_.get())); }
    /// The newest tick that is final.
    Reader verified() const { return reader(lks_session_verified(handle_.get())); }
    /// The predicted tick's space, for queries such as a camera's.
    SpaceView space() const {
        return detail::Access::make<SpaceView>(handle_.lend(lks_session_space(handle_.get())));
    }
    View view() {
        return {handle_.lend(raw()), handle_ ? &handle_->view_lists : nullptr, registry()};
    }
    /// What the last update delivered: cancellations first, then the rest in the order raised.
    Span<const Delivery> events() { return events_.refill(registry(), lks_session_events, raw()); }
    /// The same for a listener who wants verified events only.
    Span<const Delivery> verified_events() {
        return verified_events_.refill(registry(), lks_session_verified_events, raw());
    }

    /// The phase, the local players and the waiting ones.
    SessionInfo info() const {
        return detail::fetch_or_report<SessionInfo>(lks_session_info, handle_.get());
    }
    Stats stats() const { return detail::fetch_or_report<Stats>(lks_session_stats, handle_.get()); }
    /// An authority's clients, or a client's authority.
    Result<std::vector<PeerInfo>> peers() const {
        return detail::fetch_list<PeerInfo>(lks_session_peers, handle_.get());
    }
    /// Why the phase is `closed`, if it is.
    std::optional<Notice> close_reason() const { return notice(lks_session_close_reason); }
    /// Keep it, privately, to come back after the program restarts.
    Result<Ticket> ticket() const {
        Ticket claim{};
        LKS_TRY(detail::call(lks_session_ticket, handle_.get(), claim.data()));
        return claim;
    }
    /// A host's or a server's public key, or the one that a client's authority has proved it holds.
    Result<std::string> server_key() const {
        return detail::fetch_text(lks_session_server_key, handle_.get());
    }

    /// On an authority, adds a person on this machine, who joins in the next tick.
    Result<PlayerId> add_player(Bytes payload = {}) { return add(false, payload); }
    /// The same for a bot, whose input comes from this machine's input callbacks.
    Result<PlayerId> add_bot(Bytes payload = {}) { return add(true, payload); }
    /// Asks for one more player at this machine, through the authority's `on_admit`. The number
    /// comes back in a notice of the kind `player_admitted` or `player_refused`.
    Result<std::uint32_t> request_player(Bytes payload = {}, Bytes credentials = {}) {
        return detail::fetch<std::uint32_t>(lks_session_request_player, raw(), payload.data(),
                                            detail::count(payload), credentials.data(),
                                            detail::count(credentials));
    }
    /// On an authority, gives a waiting player's seat, or a bot's, to the next person who joins.
    Outcome open_seat(PlayerId player) {
        return detail::call(lks_session_open_seat, raw(), player);
    }
    /// On an authority, has a bot play a waiting player's seat until its owner comes back.
    Outcome give_to_bot(PlayerId player, Bytes payload = {}) {
        return detail::call(lks_session_give_to_bot, raw(), player, payload.data(),
                            detail::count(payload));
    }
    /// Makes a local player leave. An authority can also remove a bot, or free a waiting seat.
    Outcome remove_player(PlayerId player) {
        return detail::call(lks_session_remove_player, raw(), player);
    }
    /// On an authority, disconnects a client and tells it why.
    Outcome remove_peer(Peer peer, const char *reason) {
        return detail::call(lks_session_remove_peer, raw(), peer, reason);
    }
    /// For the rules' `on_command`. Commands are sealed once each, in order, and not predicted. The
    /// authority can also send as `PlayerId::authority()`.
    Outcome send_command(PlayerId from, Bytes command) {
        return detail::call(lks_session_send_command, raw(), from, command.data(),
                            detail::count(command));
    }
    /// The same for a type that was added with `GameBuilder::command`.
    template <class Command> Outcome send(PlayerId from, const Command &sent) {
        LKS_TRY_ASSIGN(auto kind, detail::command_kind<Command>(registry()));
        return detail::call(lks_session_send, raw(), from, kind, static_cast<const void *>(&sent),
                            detail::size_of<Command>);
    }
    /// Sends up to 64 KiB that never enter the simulation, and gives the number by which a notice
    /// would name the message. `PlayerId()` stands for this machine: its first player, or else the
    /// spectator or the server that it is.
    Result<std::uint64_t> send_message(PlayerId from, const Recipients &to, Bytes bytes) {
        return detail::fetch<std::uint64_t>(lks_session_send_message, raw(), from, &to,
                                            bytes.data(), detail::count(bytes));
    }
    /// The next message for this machine.
    std::optional<Message> poll_message() {
        Message message;
        std::uint32_t length = 0;
        auto attempt = [&](LksError *error) {
            return lks_session_poll_message(
                raw(), detail::to_c(static_cast<MessageInfo *>(&message)), message.bytes.data(),
                detail::count(message.bytes), &length, error);
        };
        LksStatus status = attempt(nullptr);
        if (status == LKS_OK) return message;
        if (status == LKS_NOT_FOUND) return std::nullopt;
        message.bytes.resize(length);
        Outcome outcome = detail::call(attempt);
        if (outcome.ok()) return message;
        detail::report(outcome);
        return std::nullopt;
    }
    Outcome set_input_delay(std::uint32_t ticks) {
        return detail::call(lks_session_set_input_delay, raw(), ticks);
    }
    /// Has a client predict only what is within this many metres of its players, or everything with
    /// zero. The rest is culled: simulated only on verified ticks, and drawn from those.
    Outcome set_prediction_radius(Fx radius) {
        return detail::call(lks_session_set_prediction_radius, raw(), radius);
    }
    Outcome set_prefab_prediction(PrefabId prefab, PredictionMode mode) {
        return detail::call(lks_session_set_prefab_prediction, raw(), prefab, mode);
    }
    /// Whether the predicted ticks have skipped the object.
    bool is_culled(ObjectId object) const {
        return detail::fetch_or_report<LksBool>(lks_session_is_culled, handle_.get(), object) != 0;
    }
    /// Has a client keep each update within this time, by input delay and then by a smaller radius.
    /// Zero stops that.
    Outcome set_frame_budget(std::uint32_t budget_us) {
        return detail::call(lks_session_set_frame_budget, raw(), budget_us);
    }
    /// Causes a desync, to test its repair: flips a bit of a field such as "Score.points".
    Outcome corrupt_verified(ObjectId object, const char *field) {
        return detail::call(lks_session_corrupt_verified, raw(), object, field);
    }

    /// For a transport. Switches host migration on for this machine, which the others can dial at
    /// this address. With an empty one, they get the address at which the host sees it.
    Outcome set_local_address(Bytes address = {}) {
        return detail::call(lks_session_set_local_address, raw(), address.data(),
                            detail::count(address));
    }
    /// Says where the transport sees a connected peer that does not know its own address.
    Outcome set_peer_address(Peer peer, Bytes address) {
        return detail::call(lks_session_set_peer_address, raw(), peer, address.data(),
                            detail::count(address));
    }
    /// The next address for the transport to dial. The bytes are another player's, so check them.
    std::optional<std::vector<std::uint8_t>> poll_dial() {
        std::array<std::uint8_t, LKS_MAX_ADDRESS_BYTES> address;
        auto length = detail::fetch_or_report<std::uint32_t>(
            lks_session_poll_dial, raw(), address.data(), std::uint32_t{LKS_MAX_ADDRESS_BYTES});
        if (length == 0) return std::nullopt;
        return std::vector<std::uint8_t>(address.data(), address.data() + length);
    }
    /// Says which peer a dialled address has, at once or frames later.
    Outcome handle_dial(Bytes address, Peer peer) {
        return detail::call(lks_session_handle_dial, raw(), address.data(), detail::count(address),
                            peer);
    }

    /// Records verified ticks, from the present one or from when the world arrives.
    Outcome start_recording(const RecordSettings &settings = {}) {
        return detail::call(lks_session_start_recording, raw(), &settings);
    }
    /// The next bytes to append to the file, which last until the next poll of any kind. Call it
    /// until it gives none, after each update and after `stop_recording`.
    Bytes poll_recording() {
        if (buffer_.size() < 4096) buffer_.resize(4096);
        return {buffer_.data(),
                detail::fetch_or_report<std::uint32_t>(lks_session_poll_recording, raw(),
                                                       buffer_.data(), detail::count(buffer_))};
    }
    Outcome stop_recording() { return detail::call(lks_session_stop_recording, raw()); }
    bool is_recording() const {
        return detail::fetch_or_report<std::uint32_t>(lks_session_is_recording, handle_.get()) != 0;
    }
    /// In playback, goes to `tick` at once. The ticks on the way raise no events.
    Outcome seek(std::uint64_t tick) { return detail::call(lks_session_seek, raw(), tick); }
    /// 100 is as recorded, and 0 pauses.
    Outcome set_playback_speed(std::uint32_t percent) {
        return detail::call(lks_session_set_playback_speed, raw(), percent);
    }
    /// Keeps the last `duration_us` of the match in memory, within `max_bytes`, or stops with 0.
    Outcome set_replay_buffer(std::uint64_t duration_us, std::uint64_t max_bytes = 32 << 20) {
        return detail::call(lks_session_set_replay_buffer, raw(), duration_us, max_bytes);
    }
    /// Cuts those ticks out of the replay buffer, as far as it has them. On a client it reaches to
    /// the predicted tick.
    Result<Replay> clip(std::uint64_t from_tick, std::uint64_t to_tick) const {
        return detail::make<Replay, LksReplay>(lks_session_clip, handle_.get(), from_tick, to_tick);
    }
    /// In playback, shows the match as `player` saw it. `PlayerId()` stops that.
    Outcome follow(PlayerId player) { return detail::call(lks_session_follow, raw(), player); }
    /// The input that the followed player made while they saw what the last update drew.
    template <class Input> Result<Input> followed_input() const {
        LKS_TRY_ASSIGN(LksInputId kind, detail::input_id<Input>(registry()));
        Input input{};
        LKS_TRY(detail::call(lks_session_followed_input, handle_.get(), kind,
                             static_cast<void *>(&input), detail::size_of<Input>));
        return input;
    }
    /// For development: runs each final tick again after a rewind, and fails the update if one does
    /// not repeat. 0 switches it off.
    Outcome set_sync_test(std::uint32_t rewind_ticks) {
        return detail::call(lks_session_set_sync_test, raw(), rewind_ticks);
    }

    /// Sets the monotonic clock, in nanoseconds, by which it measures its own work. An empty one is
    /// the system's, which it starts with.
    Outcome set_clock(std::function<std::uint64_t()> now_ns = {}) {
        LKS_TRY(check_idle());
        LksClockFn reading = now_ns ? detail::SessionState::call_clock : nullptr;
        LKS_TRY(detail::call(lks_session_set_clock, raw(), reading, user()));
        handle_->read_clock = [given = std::move(now_ns)](std::uint64_t &now) { now = given(); };
        return {};
    }
    /// Starts the counters from zero, or stops them where they are. No result depends on it.
    Outcome set_profiling(bool is_on) {
        return detail::call(lks_session_set_profiling, raw(), is_on);
    }
    /// The phases of an update, each after the one that it lies within, and then the rules and each
    /// behaviour.
    Result<std::vector<ProfileCounter>> counters() const {
        LKS_TRY_ASSIGN(auto all,
                       detail::fetch_list<LksCounter>(lks_session_counters, handle_.get()));
        std::vector<ProfileCounter> list;
        for (const LksCounter &it : all)
            list.push_back(
                {it.name, it.depth, it.behaviour != 0, it.calls, it.total_ns, it.self_ns});
        return list;
    }
    /// Reports each phase and callback as it begins and ends, for a profiler such as Tracy. Two
    /// empty ones switch that off.
    Outcome set_markers(ProfileMarker begin, ProfileMarker end) {
        using State = detail::SessionState;
        LKS_TRY(check_idle());
        LksMarkerFn on_begin = State::call_marker<&State::begin_marker>;
        LksMarkerFn on_end = State::call_marker<&State::end_marker>;
        LKS_TRY(detail::call(lks_session_set_markers, raw(), begin ? on_begin : nullptr,
                             end ? on_end : nullptr, user()));
        handle_->begin_marker = std::move(begin);
        handle_->end_marker = std::move(end);
        return {};
    }

    /// On an authority, makes this tick the final one. Keep updating until the phase is `ended`.
    Outcome end_match() { return detail::call(lks_session_end_match, raw()); }
    /// Leaves, and delivers the commands that were accepted. Go on with frames while `is_closing`.
    Outcome close() { return detail::call(lks_session_close, raw()); }
    /// Whether it has closed or ended and still has something to deliver, for at most 5 s.
    bool is_closing() const {
        return detail::fetch_or_report<std::uint32_t>(lks_session_is_closing, handle_.get()) != 0;
    }

    LksSession *raw() { return handle_.get(); }

  private:
    using Owner = detail::Owner<detail::SessionState, lks_session_free>;
    using Samplers = std::vector<detail::SessionState::Sampler>;

    const detail::Registry *registry() const { return handle_ ? handle_->registry.get() : nullptr; }
    void *user() const { return handle_.operator->(); }
    Reader reader(const LksReader *shown) const {
        return detail::Access::make<Reader>(handle_.lend(shown), registry());
    }
    Outcome check_idle() const {
        if (!handle_) return detail::empty_handle("session");
        if (handle_->running == 0) return {};
        return {StatusCode::busy, "the session is running one of its callbacks"};
    }
    template <class Input, class Sample>
    Outcome set_sampler(Samplers detail::SessionState::*which, Sample sample) {
        LKS_TRY(check_idle());
        LKS_TRY_ASSIGN(LksInputId kind, detail::input_id<Input>(registry()));
        Samplers &samplers = handle_.operator->()->*which;
        if (samplers.size() <= kind) samplers.resize(kind + 1);
        samplers[kind] = [typed = std::move(sample)](void *input,
                                                     const InputContext &context) mutable {
            return typed(*static_cast<Input *>(input), context);
        };
        return {};
    }
    template <class Function> std::optional<Notice> notice(Function function) const {
        Notice found = detail::fetch_or_report<Notice>(function, handle_.get());
        return found.kind == NoticeKind::none ? std::nullopt : std::optional(found);
    }
    Result<PlayerId> add(bool is_bot, Bytes payload) {
        return detail::fetch<PlayerId>(lks_session_add_player, raw(), is_bot, payload.data(),
                                       detail::count(payload));
    }

    Owner handle_;
    std::vector<std::uint8_t> buffer_;
    detail::EventList<Delivery, LksDelivery> events_, verified_events_;
};

} // namespace lks
