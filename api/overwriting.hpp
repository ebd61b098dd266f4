// Keeps an output from destroying an input.
#pragma once
#include <string>
#include <vector>

#include "api/source.hpp"

namespace strandline {

// Throws Fault::usage if writing `output` would replace or change one of the inputs. "-" is stdout.
void refuse_overwriting(const std::string& output, const std::vector<Source>& inputs);

}  // namespace strandline
