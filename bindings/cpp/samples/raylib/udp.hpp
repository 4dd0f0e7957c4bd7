// A UDP socket that never blocks. It has a file of its own because the names in Windows's headers
// clash with raylib's.

#pragma once

#include <lockstride.hpp>

/// A peer is an IPv4 address above a 16-bit port, so no table of connections is needed.
class Udp {
  public:
    Udp() = default;
    Udp(const Udp &) = delete;
    Udp &operator=(const Udp &) = delete;
    ~Udp();

    /// Reads text such as "127.0.0.1:7777".
    static lks::Result<lks::Peer> parse(const std::string &address);

    /// Until this succeeds, nothing is sent or received. 0 stands for any address and port.
    lks::Outcome open(lks::Peer local);
    std::optional<lks::Datagram> receive();
    /// A datagram that cannot be sent is as good as lost, which the session allows for.
    void send(const lks::Datagram &datagram);

  private:
    std::intptr_t socket_ = -1;
    std::uint8_t buffer_[2048];
};
