// Iterated search: a group of queries goes through each round together, until each has converged.
#pragma once
#include <functional>

#include "search/engine.hpp"

namespace strandline {

// Searches with each query once, whatever the job says of rounds.
using SearchOnce = std::function<SearchTotals(const EngineJob&)>;

// A group's families and results take up to `memory` bytes.
SearchTotals search_in_rounds(const EngineJob& job, const SearchOnce& search_once, ThreadPool& pool,
                              std::uint64_t memory);

}  // namespace strandline
