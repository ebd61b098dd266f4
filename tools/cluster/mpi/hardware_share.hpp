// Shares a machine's cores and GPUs among the ranks on it.
#pragma once
#include "cluster/mpi/world.hpp"
#include "commands/settings.hpp"
#include "program/console.hpp"

namespace strandline {

// Changes only what the arguments leave to the defaults.
void take_own_share(Hardware& hardware, const Arguments& arguments, const World& world, Console& console);

}  // namespace strandline
