// From what a client asks for to a search that is checked and has read its queries.
#pragma once
#include <memory>
#include <string>
#include <string_view>

#include "api/search.hpp"
#include "server/http.hpp"
#include "server/limits.hpp"
#include "server/served_database.hpp"

namespace strandline::server {

struct Order {
    ServedDatabase& database;
    Fields options;            // As client_settings takes them.
    std::string_view queries;  // The bytes of a file, in any format and compression.
};

struct PreparedSearch {
    std::shared_ptr<Search> search;
    std::string kind;     // As in ScheduledSearch.
    std::uint64_t bytes;  // About the memory that it holds.
};

// The budget holds the queries while they are read. Throws HttpError 413 past a limit, and the library's
// errors for bad options and queries.
[[nodiscard]] PreparedSearch prepare(const Order& order, const Limits& limits, Budget& transit,
                                     const MessageSink& warn);

}  // namespace strandline::server
