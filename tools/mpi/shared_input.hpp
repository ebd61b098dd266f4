// Lets every rank read inputs that can be read only once.
#pragma once
#include "job/search_job.hpp"
#include "mpi/world.hpp"

namespace strandline {

// For all ranks together. If an input is "-", each rank's stdin becomes a copy, in memory, of rank 0's.
// Throws Fault::usage for a named pipe, whose bytes would be split among the ranks.
void share_inputs(const SearchJob& job, World& world);

}  // namespace strandline
