// Every significant local alignment of a pair, by the rule of Waterman and Eggert.
#pragma once
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "align/alignment.hpp"
#include "scoring/scoring.hpp"
#include "support/thread_pool.hpp"

namespace strandline {

// The most alignments returned for one pair. selection.hpp has the rest of the cap.
inline constexpr std::size_t kMaxPairAlignments = 100'000;

struct PairSearch {
    Profile query;
    const LetterSource* subject = nullptr;
    GapCosts gaps;
    int min_score = 1;
    std::size_t max_alignments = 0;  // 0 means all.
    // Where to look; empty means everywhere. For every alignment that reaches min_score, one of the regions
    // must hold a cell at which it first reaches some score up to min_score. They may overlap.
    std::span<const Region> regions = {};
    std::optional<int> best_score = std::nullopt;  // Of the whole pair, if known.
    // An alignment that this rejects still takes its pairs of letters, but is not returned or counted, and
    // hides no other. May be empty; may be called from several threads.
    std::function<bool(const Alignment&)> accept = nullptr;
    ThreadPool* pool = nullptr;  // For large pairs.
};

struct PairAlignments {
    std::vector<Alignment> alignments;  // Best first.
    bool capped = false;                // The limit on alignments of one pair ended the search.
};

// Each alignment is the best that shares no aligned pair of letters with an earlier one, and is left out if
// it lies within a better one on both sequences. The result does not depend on the regions, the CPU or the
// threads. Throws Fault::input if a score would pass 2^31 - 1.
[[nodiscard]] PairAlignments local_alignments(const PairSearch& search);

}  // namespace strandline
