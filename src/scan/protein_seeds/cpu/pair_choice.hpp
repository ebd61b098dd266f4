// Runs subjects past the index of the queries, and says which pairs the rules choose.
#pragma once
#include <optional>
#include <vector>

#include "scan/protein_seeds/cpu/hit_bins.hpp"
#include "scan/protein_seeds/cpu/query_index.hpp"

namespace strandline::protein_seeds {

// Those with these segments of `subjects`, each once, and with a guess at its score. Gives up if they are
// more than `most`. `bins` may be null.
[[nodiscard]] std::optional<std::vector<SegmentPair>> choose_pairs(const QueryIndex& queries,
                                                                   const GroupedText& subjects,
                                                                   Interval segments, std::size_t most,
                                                                   HitBins* bins);

}  // namespace strandline::protein_seeds
