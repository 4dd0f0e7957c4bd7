#include "udp.hpp"

#include <charconv>
#include <system_error>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#include <cerrno>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace {

#ifdef _WIN32
using Socket = SOCKET;
using Length = int;

void start_sockets() {
    WSADATA unused;
    WSAStartup(MAKEWORD(2, 2), &unused);
}
int last_error() { return WSAGetLastError(); }
bool stop_blocking(Socket handle) {
    u_long on = 1;
    return ioctlsocket(handle, static_cast<long>(FIONBIO), &on) == 0;
}
void close_socket(Socket handle) { closesocket(handle); }
#else
using Socket = int;
using Length = std::size_t;

void start_sockets() {}
int last_error() { return errno; }
bool stop_blocking(Socket handle) { return fcntl(handle, F_SETFL, O_NONBLOCK) == 0; }
void close_socket(Socket handle) { close(handle); }
#endif

sockaddr_in address_of(lks::Peer peer) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(static_cast<std::uint32_t>(peer >> 16));
    address.sin_port = htons(static_cast<std::uint16_t>(peer));
    return address;
}

lks::Peer peer_of(in_addr host, std::uint16_t port) {
    return lks::Peer{ntohl(host.s_addr)} << 16 | port;
}

} // namespace

Udp::~Udp() {
    if (socket_ != -1) close_socket(static_cast<Socket>(socket_));
}

lks::Result<lks::Peer> Udp::parse(const std::string &address) {
    std::size_t colon = address.find(':');
    in_addr host{};
    std::uint16_t port = 0;
    const char *end = address.data() + address.size();
    if (colon != std::string::npos &&
        inet_pton(AF_INET, address.substr(0, colon).c_str(), &host) == 1 &&
        std::from_chars(address.data() + colon + 1, end, port).ptr == end && port != 0)
        return peer_of(host, port);
    return lks::Outcome(lks::StatusCode::invalid_argument,
                        "'" + address + "' is not an address such as 127.0.0.1:7777");
}

lks::Outcome Udp::open(lks::Peer local) {
    start_sockets();
    Socket handle = socket(AF_INET, SOCK_DGRAM, 0);
    socket_ = static_cast<std::intptr_t>(handle);
    sockaddr_in address = address_of(local);
    if (socket_ != -1 && stop_blocking(handle) &&
        bind(handle, reinterpret_cast<sockaddr *>(&address), sizeof address) == 0)
        return {};
    std::string cause = std::system_category().message(last_error());
    return {lks::StatusCode::invalid_argument, "cannot open the socket: " + cause};
}

std::optional<lks::Datagram> Udp::receive() {
    if (socket_ == -1) return std::nullopt;
    sockaddr_in from{};
    socklen_t from_size = sizeof from;
    auto length = recvfrom(static_cast<Socket>(socket_), reinterpret_cast<char *>(buffer_),
                           sizeof buffer_, 0, reinterpret_cast<sockaddr *>(&from), &from_size);
    if (length < 0) return std::nullopt;
    return lks::Datagram{peer_of(from.sin_addr, ntohs(from.sin_port)),
                         {buffer_, static_cast<std::size_t>(length)}};
}

void Udp::send(const lks::Datagram &datagram) {
    if (socket_ == -1) return;
    sockaddr_in to = address_of(datagram.peer);
    sendto(static_cast<Socket>(socket_), reinterpret_cast<const char *>(datagram.bytes.data()),
           static_cast<Length>(datagram.bytes.size()), 0, reinterpret_cast<sockaddr *>(&to),
           sizeof to);
}
