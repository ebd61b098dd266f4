// Decides who is served: by token, and by the names under which a browser reaches the server.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "server/http.hpp"

namespace strandline::server {

struct Guard {
    std::optional<std::string> token;
    // Elsewhere any name will do, since a page that bends its own name to the server lacks the token.
    bool is_on_loopback = true;
    std::vector<std::string> allowed_hosts = {};  // Beside the names of loopback. In lower case.

    // Needs only the headers. Throws HttpError 401 or 403.
    void admit(const HttpRequest& request) const;
};

// The file's first line. Throws Fault::input if it cannot be read, or would make a poor token.
[[nodiscard]] std::string read_token(const std::string& path);

}  // namespace strandline::server
