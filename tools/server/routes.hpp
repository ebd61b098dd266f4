// The server's routes, in groups, and what they work with.
#pragma once
#include <vector>

#include "server/jobs.hpp"

namespace strandline::server {

// It must outlive the routes.
struct Service {
    const Limits& limits;
    ServedDatabases& databases;
    Jobs& jobs;
    Budget& transit;  // For requests and answers on their way.
};

[[nodiscard]] std::vector<Route> api_routes(const Service& service);
[[nodiscard]] std::vector<Route> page_routes();

}  // namespace strandline::server
