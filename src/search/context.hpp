// What all the queries of a search share.
#pragma once
#include <cstdint>
#include <optional>

#include "scan/chunk_source.hpp"
#include "scan/subject_set.hpp"
#include "scoring/statistics.hpp"
#include "search/least_scores.hpp"
#include "search/options.hpp"
#include "sequence/translation.hpp"

namespace strandline {

// Rescoring a whole pair is cheap for proteins. Between longer sequences it pays to know where to look.
[[nodiscard]] constexpr std::uint32_t whole_pair_limit_of(SearchMode mode) {
    return mode == SearchMode::blastp ? 40'960 : 8'192;
}

struct SearchContext {
    SearchContext(const SearchOptions& search_options, const ChunkSource& letters, const SubjectSet& searched,
                  bool exact_scan);

    // Of a subject as it is aligned: in codons if it is translated.
    [[nodiscard]] std::uint32_t aligned_length(std::uint32_t stored, int frame) const;
    [[nodiscard]] Range letters_of(std::uint64_t subject) const {
        return subjects.catalog().letters_of(subject);
    }
    // As ScanJob::accepts_bounds.
    [[nodiscard]] bool accepts_bounds() const {
        return options.mode == SearchMode::blastp && options.composition != CompositionMode::adjust_matrix;
    }

    // The lowest E-value that finishing can make of a raw score's, but for adjust_matrix; and its inverse.
    [[nodiscard]] double best_evalue(double raw) const;
    [[nodiscard]] double raw_evalue_for(double reported) const;

    const SearchOptions& options;
    const ChunkSource& source;
    const SubjectSet& subjects;  // Of the whole search, also where only a share is scanned.
    bool scan_is_exact;
    std::optional<Statistics> matrix_statistics;  // For the queries that options.scoring.matrix scores.
    SearchSpace space;
    std::optional<GeneticCode> query_code, subject_code;  // Of the sides that are translated.
    std::uint32_t whole_pair_limit;
    double candidate_evalue;                          // What a pair must reach, uncorrected, to be looked at.
    std::uint32_t shortest_aligned, longest_aligned;  // Of all subjects, in any frame.
    LeastScores least_scores;
};

}  // namespace strandline
