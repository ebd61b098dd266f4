// Lets every rank read inputs that can be read only once.
#pragma once
#include "cluster/mpi/world.hpp"
#include "commands/settings.hpp"

namespace strandline {

// For all ranks together. If an input is "-", each rank's stdin becomes a copy, in memory, of rank 0's.
// Throws Fault::usage for a named pipe, whose bytes would be split among the ranks.
void share_inputs(const SearchSettings& settings, World& world);

}  // namespace strandline
