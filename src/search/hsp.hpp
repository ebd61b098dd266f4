// Judges an alignment against the masks and filters, and spells it out for the report.
#pragma once
#include <span>

#include "align/alignment.hpp"
#include "search/options.hpp"
#include "search/result.hpp"

namespace strandline {

// One side of an alignment's matrix, and where it lies in the sequence that the user gave.
struct Side {
    int frame;             // As in Strand; 0 for a subject that is not translated.
    std::uint32_t length;  // Of that sequence.
};

struct AlignedPair {
    Profile query;
    const LetterSource& subject;
    Side query_side, subject_side;
};

// Everything but the scores.
[[nodiscard]] Hsp describe(const Alignment& alignment, const AlignedPair& pair, SearchMode mode);

[[nodiscard]] bool passes(const Hsp& hsp, const AlignedPair& pair, const Filters& filters);

struct Masks {
    // Ascending and apart. The subject's are counted from the alignment's start.
    std::span<const Interval> query, subject;
};

// The best score of any stretch of the alignment, if masked letters score at most 0.
[[nodiscard]] int masked_score(const Alignment& alignment, const AlignedPair& pair, GapCosts gaps,
                               Masks masks);

}  // namespace strandline
