// A query made ready for a search: its strands or frames, their masks and their thresholds.
#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "scoring/profile.hpp"
#include "search/context.hpp"

namespace strandline {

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

    // Those of its scores; null if none are known.
    [[nodiscard]] const Statistics* statistics() const { return statistics_; }
    // Whether anything tells its significant alignments from the rest: statistics, or a least score.
    [[nodiscard]] bool has_threshold() const {
        return statistics_ != nullptr || context_->options.min_score > 0;
    }
    // Alignments for each subject, 0 meaning all. Without a threshold it is the best one, unless more are
    // asked for.
    [[nodiscard]] std::uint64_t hsp_limit() const;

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
    const Statistics* statistics_;
    Sequence sequence_;
    std::vector<Strand> strands_;
};

// The letters of a frame (or, if `translated` is false, a strand) that touch some forward-strand intervals.
[[nodiscard]] std::vector<Interval> in_frame(std::vector<Interval> intervals, std::uint32_t length, int frame,
                                             bool translated);

}  // namespace strandline
