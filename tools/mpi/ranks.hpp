// A search by all ranks. Each reads the inputs itself and searches its part at its own pace; rank 0 also
// fetches the results in the order of the queries, merges them and writes the report.
#pragma once
#include "mpi/world.hpp"
#include "program/arguments.hpp"
#include "program/program.hpp"

namespace strandline {

// For rank 0.
void lead_search(const Arguments& arguments, Session& session, World& world);
// For every other rank. Returns once its results, or its failure, have reached rank 0.
void follow_search(const Arguments& arguments, Session& session, World& world);

}  // namespace strandline
