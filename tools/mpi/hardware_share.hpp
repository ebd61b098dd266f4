// Shares a machine's cores and GPUs among the ranks on it.
#pragma once
#include "api/hardware.hpp"
#include "mpi/world.hpp"
#include "program/arguments.hpp"
#include "program/console.hpp"

namespace strandline {

// For all ranks together. Changes only what the arguments leave to the defaults.
void take_own_share(Hardware& hardware, const Arguments& arguments, World& world, Console& console);

}  // namespace strandline
