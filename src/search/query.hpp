// A query made ready for a search: its strands or frames, their masks and their thresholds.
#pragma once
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "profile/path_sum.hpp"
#include "scoring/profile.hpp"
#include "search/context.hpp"

namespace strandline {

struct Strand {
    int frame = 0;  // 0 for a protein, 1 or -1 for DNA, and a reading frame for a translation.
    Letters letters;
    std::vector<Interval> masked = {};
    const QueryStatistics* statistics = nullptr;  // Null if none are known.
};

// The statistics that all strands of one length share.
class StatisticsByLength {
public:
    explicit StatisticsByLength(const SearchContext& context) : context_(context) {}

    // Makes them for the strands of a query of this length.
    void add_query(std::uint32_t length);
    // Null if the scoring has none.
    [[nodiscard]] const QueryStatistics* of(std::uint32_t strand_length) const;

private:
    const SearchContext& context_;
    std::unordered_map<std::uint32_t, QueryStatistics> by_length_;
};

// 2 if both strands of a DNA query are searched, and otherwise 1.
[[nodiscard]] unsigned directions_of_query(const SearchOptions& options);

class Query {
public:
    // `statistics` must know its length, and outlive it.
    Query(Sequence sequence, const SearchContext& context, const StatisticsByLength& statistics);
    Query(const Query&) = delete;
    Query& operator=(const Query&) = delete;

    [[nodiscard]] const Sequence& sequence() const { return sequence_; }
    [[nodiscard]] Sequence release() { return std::move(sequence_); }
    [[nodiscard]] const std::vector<Strand>& strands() const { return strands_; }

    // Those of its scores; null if none are known.
    [[nodiscard]] const Statistics* statistics() const { return statistics_; }
    // Whether anything tells its significant alignments from the rest: statistics, a least score, or
    // the most mismatches.
    [[nodiscard]] bool has_threshold() const {
        return statistics_ != nullptr || context_->options.min_score > 0 || context_->options.max_mismatches;
    }
    // Alignments for each subject, 0 meaning all. Without a threshold it is the best one, unless more are
    // asked for.
    [[nodiscard]] std::uint64_t hsp_limit() const;

    [[nodiscard]] Profile profile(const Strand& strand) const {
        if (by_position_) return {strand.letters, Alphabet::protein, by_position_->scores, statistics_};
        return {strand.letters, context_->options.scoring.matrix, statistics_};
    }
    // Only if the search has profiles.
    [[nodiscard]] const PathSum& sums() const { return by_position_->sums; }
    // The lowest scaled score that reaches `evalue` and --min-score, against subjects of these aligned
    // lengths.
    [[nodiscard]] int threshold(const Strand& strand, double evalue, std::uint32_t shortest,
                                std::uint32_t longest) const;
    // That of a candidate, with any subject of the search.
    [[nodiscard]] int lowest_threshold(const Strand& strand) const {
        return threshold(strand, context_->candidate_evalue, context_->shortest_aligned,
                         context_->longest_aligned);
    }
    // Only in a search for sites.
    [[nodiscard]] double site_evalue(unsigned mismatches) const { return site_evalues_[mismatches]; }
    // SearchOptions::within, unless this is a contig.
    [[nodiscard]] std::optional<double> within() const;
    // No alignment of a pair with this scaled score has more merit than this, which may be infinite.
    [[nodiscard]] double most_merit(int score) const;
    // The lowest scaled score for which that is at least `merit`.
    [[nodiscard]] int least_score_for(double merit) const;
    // Whether not even a perfect match would be reported.
    [[nodiscard]] bool too_short() const;

private:
    struct ByPosition {
        std::vector<ScoreRow> scores;
        PathSum sums;
    };

    void add_strand(int frame, Letters letters, const StatisticsByLength& statistics);
    [[nodiscard]] std::vector<Interval> mask_of(const Strand& strand) const;

    const SearchContext* context_;
    const Statistics* statistics_;
    Sequence sequence_;
    std::vector<Strand> strands_;
    std::vector<Letter> own_letters_;                // Of the strands that are not the sequence itself.
    std::unique_ptr<const ByPosition> by_position_;  // Null unless the search has profiles.
    std::vector<double> site_evalues_;
};

// The letters of a frame (or, if `translated` is false, a strand) that touch some forward-strand intervals.
[[nodiscard]] std::vector<Interval> in_frame(std::vector<Interval> intervals, std::uint32_t length, int frame,
                                             bool translated);

}  // namespace strandline
