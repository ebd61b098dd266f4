// Turns the candidates of one pair into the alignments that are reported.
#pragma once
#include "scan/scanner.hpp"
#include "scan/seeds/extension_rules.hpp"

namespace strandline::seeds {

// The pair's regions are those of add_candidates, in any order.
[[nodiscard]] PairAlignments align_candidates(const PairSearch& pair, const ExtensionRules& rules);

}  // namespace strandline::seeds
