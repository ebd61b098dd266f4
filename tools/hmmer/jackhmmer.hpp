// jackhmmer: HMMER's name and flags, for the pipelines of structure prediction.
#pragma once
#include "program/command.hpp"

namespace strandline {

[[nodiscard]] Command jackhmmer_command();

}  // namespace strandline
