// A query made ready for a search: its strands or frames, their masks and their thresholds.
#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "scan/subject_source.hpp"
#include "scoring/profile.hpp"
#include "scoring/statistics.hpp"
#include "search/options.hpp"
#include "sequence/translation.hpp"

namespace strandline {

// What all the queries of a search share.
struct SearchContext {
    SearchContext(const SearchOptions& search_options, const SubjectSource& subjects, bool exact_scan);

    // Of a subject as it is aligned: in codons if it is translated.
    [[nodiscard]] std::uint32_t aligned_length(std::uint32_t stored, int frame) const;

    const SearchOptions& options;
    const SubjectSource& source;
    bool scan_is_exact;
    std::optional<Statistics> statistics;
    SearchSpace space;
    std::optional<GeneticCode> query_code, subject_code;  // Of the sides that are translated.
    // Rescoring a whole pair is cheap for proteins. Between longer sequences it pays to know where to look.
    std::uint32_t whole_pair_limit;
    double candidate_evalue;  // What a pair must reach, uncorrected, to be looked at.
};

struct Strand {
    int frame = 0;  // 0 for a protein, 1 or -1 for DNA, and a reading frame for a translation.
    std::vector<Letter> own_letters = {};  // Empty if they are the query's.
    std::vector<Interval> masked = {};
    std::optional<QueryStatistics> statistics = std::nullopt;
};

class Query {
public:
    Query(Sequence sequence, const SearchContext& context);

    [[nodiscard]] const Sequence& sequence() const { return sequence_; }
    [[nodiscard]] Sequence release() { return std::move(sequence_); }
    [[nodiscard]] const std::vector<Strand>& strands() const { return strands_; }

    [[nodiscard]] Profile profile(const Strand& strand) const;
    // The lowest scaled score that reaches `evalue` and --min-score, against subjects of these aligned
    // lengths.
    [[nodiscard]] int threshold(const Strand& strand, double evalue, std::uint32_t shortest,
                                std::uint32_t longest) const;
    // Whether not even a perfect match would be reported.
    [[nodiscard]] bool too_short() const;

private:
    void add_strand(int frame, std::vector<Letter> letters);
    [[nodiscard]] std::vector<Interval> mask_of(const Strand& strand) const;

    const SearchContext* context_;
    Sequence sequence_;
    std::vector<Strand> strands_;
};

// The letters of a frame (or, if `translated` is false, a strand) that touch some forward-strand intervals.
[[nodiscard]] std::vector<Interval> in_frame(std::vector<Interval> intervals, std::uint32_t length, int frame,
                                             bool translated);

}  // namespace strandline
