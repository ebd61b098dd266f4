// Exact scores for a great many pairs, most of which miss their thresholds.
#pragma once
#include <span>

#include "scan/protein_seeds/text.hpp"

namespace strandline::protein_seeds {

struct SubjectSegment {
    Letters letters;
    bool is_whole;
};

struct PairSides {
    const ScanJob& job;
    const QueryText& queries;
    std::span<const SubjectSegment> subjects;
};

// A pair comes with a guess at its score, which decides speed alone.
// Sets the score of each pair that reaches its query's threshold, and leaves the others' below that. Where
// the job accepts it, a high score may be an upper bound. Tells the job's listener of the cells.
void score_pairs(std::span<SegmentPair> pairs, const PairSides& sides, ThreadPool& pool);

}  // namespace strandline::protein_seeds
