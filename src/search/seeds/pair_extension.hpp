// Turns the hits of one pair into candidates, and its candidates into alignments.
//
// A candidate's region is the hit that it grew from, so extending it again gives the same alignment.
#pragma once
#include <span>
#include <vector>

#include "search/scanner.hpp"
#include "search/seeds/extender.hpp"
#include "search/seeds/hit_finder.hpp"

namespace strandline::seeds {

// `hits` are in the order of sort_and_cut. Those within an alignment grown from a better one are passed over.
// The listener is only asked whether the search goes on.
void add_candidates(std::span<const Hit> hits, Letters query, const LetterSource& subject, int threshold,
                    Extender& extender, ScanListener& listener, std::vector<Candidate>& candidates);

[[nodiscard]] PairAlignments align_candidates(const PairSearch& pair, const ExtensionRules& rules);

}  // namespace strandline::seeds
