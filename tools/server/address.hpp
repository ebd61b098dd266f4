// The address that the server listens on.
#pragma once
#include <string>

#include "support/descriptor.hpp"

namespace strandline::server {

// "localhost", or a numeric address of loopback.
[[nodiscard]] bool names_loopback(const std::string& host);

struct ListeningSocket {
    Descriptor socket;
    std::string url;
};

// `address` is numeric, or "localhost". Port 0 takes a free one. Throws Fault::usage or Fault::output.
[[nodiscard]] ListeningSocket listen_on(const std::string& address, int port);

}  // namespace strandline::server
