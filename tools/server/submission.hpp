// What a request of the JSON API submits: a JSON object, or a file with options in its URL.
#pragma once
#include <optional>
#include <string>

#include "server/http.hpp"

namespace strandline::server {

struct Submission {
    std::optional<std::string> database;
    Fields options;
    std::string queries;
};

// Throws HttpError 400.
[[nodiscard]] Submission read_submission(const HttpRequest& request);

}  // namespace strandline::server
