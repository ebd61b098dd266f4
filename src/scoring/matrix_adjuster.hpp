// Makes a score matrix for the compositions of two sequences, by the rules of BLAST's conditional adjustment.
#pragma once
#include <optional>

#include "scoring/pair_model.hpp"
#include "scoring/scoring.hpp"

namespace strandline {

// Adjusted scores are this many times finer than the standard ones.
inline constexpr int kAdjustedScale = 32;

struct SequenceComposition {
    ResidueCounts counts;
    std::uint32_t length = 0;  // Of the stretch that will be aligned.
};

struct AdjustedMatrix {
    ScoreMatrix matrix;
    bool only_rescaled = false;  // The standard scores were multiplied by one factor.
};

class MatrixAdjuster {
public:
    // Empty unless the matrix is a built-in one.
    [[nodiscard]] static std::optional<MatrixAdjuster> create(const Scoring& scoring);

    // Both sequences must have a residue that counts.
    [[nodiscard]] AdjustedMatrix adjust(const SequenceComposition& query,
                                        const SequenceComposition& subject) const;

private:
    MatrixAdjuster(const StandardModel& model, const ScoreMatrix& standard);

    [[nodiscard]] ScoreMatrix rescaled(const Frequencies& query, const Frequencies& subject) const;
    // The log-odds of `model`, times `factor`. An X scores the mean against `query` or `subject`.
    [[nodiscard]] ScoreMatrix scores(const PairModel& model, double factor, const Frequencies& query,
                                     const Frequencies& subject) const;

    const StandardModel* model_;
    double nats_;  // What one adjusted score is worth.
    int stop_score_, two_stops_score_;
    ScoreMatrix unrounded_;  // The standard scores on the finer scale.
};

}  // namespace strandline
