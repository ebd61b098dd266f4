// What tests need in order to call an aligner.
#pragma once
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "align/aligner.hpp"
#include "align/local_alignments.hpp"

namespace strandline::testing {

inline AlignResources resources_of(ThreadPool& pool) {
    return {pool, kAmplePairBytes, [] {}};
}

inline Scoring multiplied(Scoring scoring, int factor) {
    for (ScoreRow& row : scoring.matrix.rows)
        for (int& score : row) score *= factor;
    scoring.gaps = {scoring.gaps.open * factor, scoring.gaps.extend * factor};
    return scoring;
}

// The path spans the box, begins and ends with a pair, and has the score.
inline void expect_consistent(const Alignment& alignment, Letters query, Letters subject,
                              const Scoring& scoring) {
    ASSERT_FALSE(alignment.path.empty());
    EXPECT_TRUE(alignment.path.front().edit == Edit::pair && alignment.path.back().edit == Edit::pair);
    std::uint32_t q = alignment.query.begin, s = alignment.subject.begin;
    std::int64_t score = 0;
    for (const auto [edit, length] : alignment.path) {
        if (edit != Edit::pair) score -= scoring.gaps.open + std::int64_t{length} * scoring.gaps.extend;
        for (std::uint32_t i = 0; i < length; ++i) {
            if (edit == Edit::pair) score += scoring.matrix.rows[query[q]][subject[s]];
            q += edit != Edit::subject_only;
            s += edit != Edit::query_only;
        }
    }
    EXPECT_EQ(score, alignment.score);
    EXPECT_EQ(q, alignment.query.end);
    EXPECT_EQ(s, alignment.subject.end);
}

// For PairSearch::subject_mask.
inline auto mask_reader(std::vector<Interval> mask) {
    return [mask = std::move(mask)](Interval positions) {
        std::vector<Interval> parts;
        for (const auto [begin, end] : mask)
            if (begin < positions.end && end > positions.begin)
                parts.push_back({std::max(begin, positions.begin) - positions.begin,
                                 std::min(end, positions.end) - positions.begin});
        return parts;
    };
}

}  // namespace strandline::testing
