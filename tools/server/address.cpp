#include "server/address.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <netdb.h>
#include <sys/socket.h>

#include <array>
#include <memory>

#include "support/error.hpp"

namespace strandline::server {

bool names_loopback(const std::string& host) {
    in_addr four{};
    in6_addr six{};
    if (inet_pton(AF_INET, host.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET;
    return inet_pton(AF_INET6, host.c_str(), &six) == 1 ? IN6_IS_ADDR_LOOPBACK(&six) : host == "localhost";
}

ListeningSocket listen_on(const std::string& address, int port) {
    addrinfo wanted{};
    wanted.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV;
    wanted.ai_socktype = SOCK_STREAM;
    addrinfo* found = nullptr;
    const std::string numeric = address == "localhost" ? "127.0.0.1" : address;
    if (getaddrinfo(numeric.c_str(), std::to_string(port).c_str(), &wanted, &found) != 0)
        throw Error(
            Fault::usage,
            fmt::format("--host must be an address such as 127.0.0.1, 0.0.0.0 or ::, not '{}'", address));
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
    const std::string host = found->ai_family == AF_INET6 ? "[" + numeric + "]" : numeric;

    Descriptor listener(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const int on = 1;  // A restart need not wait for the last connections to time out.
    if (!listener || setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(listener.get(), found->ai_addr, found->ai_addrlen) != 0 ||
        listen(listener.get(), SOMAXCONN) != 0 ||
        getsockname(listener.get(), found->ai_addr, &found->ai_addrlen) != 0)
        throw Error(Fault::output, fmt::format("cannot listen on {}:{}: {}", host, port, system_cause()));
    std::array<char, NI_MAXSERV> taken{};
    getnameinfo(found->ai_addr, found->ai_addrlen, nullptr, 0, taken.data(), taken.size(), NI_NUMERICSERV);
    return {std::move(listener), fmt::format("http://{}:{}", host, taken.data())};
}

}  // namespace strandline::server
