// Sequences that are typed where the name of a file may stand.
#pragma once
#include <optional>
#include <string>

#include "job/run.hpp"

namespace strandline {

// Whether the text is DNA, or a protein in capitals, and names no file. Lower case would make a protein of
// any mistyped file name.
[[nodiscard]] bool spells_sequence(const std::string& text);

// Those of `align`, whose queries and subjects may each be typed. They are then named A and B.
[[nodiscard]] JobSteps align_steps();

}  // namespace strandline
