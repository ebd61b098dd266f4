// strandline serve.
#pragma once
#include "program/command.hpp"

namespace strandline {

[[nodiscard]] Command serve_command();

}  // namespace strandline
