// Spells an alignment out for the report, and judges it against the filters.
#pragma once
#include "align/alignment.hpp"
#include "scoring/profile.hpp"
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

// Everything but the scores. Positives go by the matrix, also for a profile.
[[nodiscard]] Hsp describe(const Alignment& alignment, const AlignedPair& pair, const SearchOptions& options);

[[nodiscard]] bool has_identity(const Hsp& hsp, const Filters& filters);
[[nodiscard]] bool has_cover(const Hsp& hsp, const AlignedPair& pair, const Filters& filters);

}  // namespace strandline
