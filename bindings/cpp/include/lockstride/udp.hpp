// The UDP transport: a socket and a clock for `Session::update`.

#pragma once

#include <array>

#include "link.hpp"

namespace lks {

/// A value from the operating system's random source, such as a `PrivateKey` or a seed.
template <class T> Result<T> secure_random() {
    static_assert(std::has_unique_object_representations_v<T>,
                  "T must be integers with no padding");
    T value{};
    LKS_TRY(detail::call(lks_random_bytes, reinterpret_cast<std::uint8_t *>(&value),
                         detail::size_of<T>));
    return value;
}

/// A relay's fault in English, for a player.
inline Result<std::string> describe(RelayFault fault) {
    return detail::fetch_text(lks_relay_fault_text, fault);
}

/// A UDP socket that both listens and dials, and never blocks.
///
/// An address is "HOST:PORT", or either alone with 127.0.0.1 or 7777 for the other. The host is an
/// IPv4 address, an IPv6 address in brackets, or a name. Looking up a name blocks.
class UdpTransport {
  public:
    UdpTransport() = default;
    explicit UdpTransport(LksUdpTransport *owned) : handle_(owned) {}

    /// For a host or a server. "[::]" takes IPv6 and IPv4 clients on every network, and port 0
    /// takes any free port.
    static Result<UdpTransport> listen(const std::string &address) {
        return detail::make<UdpTransport, LksUdpTransport>(lks_udp_listen, address.c_str());
    }
    /// For a client or a spectator. The authority, which need not be running yet, is peer 0.
    static Result<UdpTransport> connect(const std::string &address) {
        return detail::make<UdpTransport, LksUdpTransport>(lks_udp_connect, address.c_str());
    }

    /// For a host or a server behind a router, which friends reach by its `invitation`. `relay` is
    /// the game's TURN server, as "USER:PASSWORD@HOST:PORT", where a missing port is 3478.
    static Result<UdpTransport> listen_with_relay(const std::string &relay) {
        return detail::make<UdpTransport, LksUdpTransport>(lks_udp_listen_with_relay,
                                                           relay.c_str());
    }
    /// For a client or a spectator. The machine that gave the invitation is peer 0.
    static Result<UdpTransport> connect_with_relay(const std::string &relay,
                                                   const std::string &invitation) {
        return detail::make<UdpTransport, LksUdpTransport>(lks_udp_connect_with_relay,
                                                           relay.c_str(), invitation.c_str());
    }

    /// What a friend needs to reach this machine. It is empty until the relay has answered, and
    /// changes if the relay restarts or this machine's address does.
    Result<std::string> invitation() const {
        return detail::fetch_text(lks_udp_invitation, handle_.get());
    }
    /// What keeps this transport from reaching others through its relay. It goes on trying.
    RelayFault relay_fault() const {
        return RelayFault(
            detail::fetch_or_report<LksRelayFault>(lks_udp_relay_fault, handle_.get()));
    }
    /// How datagrams reach a peer at present.
    Result<Route> route_of(Peer peer) const {
        LksRoute route = 0;
        LKS_TRY(detail::call(lks_udp_route_of, handle_.get(), peer, &route));
        return Route(route);
    }
    /// The peer number of the machine that gave an invitation, for `SessionOptions::authority`.
    Result<Peer> dial_invitation(const std::string &invitation) {
        return detail::fetch<Peer>(lks_udp_dial_invitation, raw(), invitation.c_str());
    }

    /// The peer number of an address, for `SessionOptions::authority`. Nothing is sent.
    Result<Peer> dial(const std::string &address) {
        return detail::fetch<Peer>(lks_udp_dial, raw(), address.c_str());
    }
    /// Where the socket is bound, which tells the port if 0 was asked for.
    Result<std::string> local_address() const {
        return detail::fetch_text(lks_udp_local_address, handle_.get());
    }
    /// The address of a peer that was dialled, is connected, or has been heard from lately.
    Result<std::string> address_of(Peer peer) const {
        return detail::fetch_text(lks_udp_address_of, handle_.get(), peer);
    }
    /// Lets a client take over when a player's host leaves. Set it on the host and on each client,
    /// before a session's first frame. It starts as on with a relay, and as off without.
    Outcome set_host_migration(bool is_on) {
        return detail::call(lks_udp_set_host_migration, raw(), LksBool{is_on});
    }
    /// Sleeps until `frame_us` after the last call, for a loop that no display paces.
    Outcome wait_for_frame(std::uint32_t frame_us) {
        return detail::call(lks_udp_wait_for_frame, raw(), frame_us);
    }

    /// For a frame of your own, as with a `Link` in front of the socket. A datagram that cannot be
    /// sent is lost, and is no failure.
    Outcome send(Peer peer, Bytes bytes) {
        return detail::call(lks_udp_send, raw(), peer, bytes.data(), detail::count(bytes));
    }
    /// The next datagram that has arrived.
    std::optional<Datagram> receive() {
        buffer_.resize(max_packet_bytes);
        return detail::poll(buffer_, lks_udp_receive, raw());
    }

    LksUdpTransport *raw() { return handle_.get(); }

  private:
    /// The most that `SessionSettings::max_packet_bytes` can be.
    static constexpr std::size_t max_packet_bytes = 16384;

    detail::Owned<LksUdpTransport, lks_udp_free> handle_;
    std::vector<std::uint8_t> buffer_;
};

} // namespace lks
