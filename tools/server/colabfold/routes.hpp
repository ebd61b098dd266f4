// The routes of ColabFold's alignment server, which Boltz and Chai use too.
#pragma once
#include "server/colabfold/roles.hpp"
#include "server/routes.hpp"

namespace strandline::server::colabfold {

// Clients hide the reason for a refusal from their users, so `warn` hears it too, from any thread.
[[nodiscard]] std::vector<Route> routes(const Service& service, const Roles& roles, MessageSink warn);

}  // namespace strandline::server::colabfold
