// A query as scans and aligners see it: a score for each of its positions and each subject letter.
#pragma once
#include <cstdint>
#include <span>

#include "scoring/scoring.hpp"

namespace strandline {

struct Statistics;

// In magnitude: the most that a scan takes of a score by position.
inline constexpr int kMaxProfileScore = 16;

// A view, which owns nothing. `statistics` are those of its own scores, or null if none are known.
class Profile {
public:
    Profile() = default;
    // Letters that a matrix scores.
    Profile(Letters letters, const ScoreMatrix& matrix, const Statistics* statistics = nullptr)
        : letters_(letters), matrix_(&matrix), statistics_(statistics), alphabet_(matrix.alphabet) {}
    // One row of scores for each letter. The letters serve only to be shown and to count identities.
    Profile(Letters letters, Alphabet alphabet, std::span<const ScoreRow> rows,
            const Statistics* statistics = nullptr)
        : letters_(letters), rows_(rows.data()), statistics_(statistics), alphabet_(alphabet) {}

    [[nodiscard]] std::uint32_t length() const { return letters_.size(); }
    [[nodiscard]] Alphabet alphabet() const { return alphabet_; }
    [[nodiscard]] Letters letters() const { return letters_; }
    [[nodiscard]] const Statistics* statistics() const { return statistics_; }

    [[nodiscard]] const ScoreRow& row(std::size_t position) const {
        return matrix_ != nullptr ? matrix_->rows[letters_[position]] : rows_[position];
    }
    // Every row that a position can have.
    [[nodiscard]] std::span<const ScoreRow> distinct_rows() const {
        return matrix_ != nullptr ? matrix_->rows : std::span(rows_, length());
    }
    // For fast paths that look scores up by letter. Null if the scores go by position.
    [[nodiscard]] const ScoreMatrix* matrix() const { return matrix_; }

    [[nodiscard]] Profile part(Interval positions) const {
        Profile slice = *this;
        slice.letters_ = letters_.subspan(positions.begin, positions.size());
        if (rows_ != nullptr) slice.rows_ += positions.begin;
        return slice;
    }

private:
    Letters letters_;
    const ScoreMatrix* matrix_ = nullptr;
    const ScoreRow* rows_ = nullptr;
    const Statistics* statistics_ = nullptr;
    Alphabet alphabet_ = Alphabet::protein;
};

}  // namespace strandline
