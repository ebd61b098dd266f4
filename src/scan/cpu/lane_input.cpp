// Puts scores and rows into the forms that the lane kernels read.
#include <algorithm>

#include "scan/bound_scoring.hpp"
#include "scan/cpu/lane_kernel.hpp"
#include "scoring/profile.hpp"

namespace strandline::cpu {

ByteScoring::ByteScoring(const Scoring& scoring, bool transposed)
    : padding(scoring.matrix.alphabet == Alphabet::dna ? 15 : kMaxLetters - 1) {
    constexpr int kByteLimit = 127, kLargeScore = 32, kDividedLimit = 24, kCostliestGap = 40;
    const auto [worst, best] = extremes_of(scoring.matrix.rows);
    // Large scores are divided further than a byte demands, or any few matches would saturate it.
    const BoundScoring small = bound_scoring(scoring, best > kLargeScore ? kDividedLimit : kByteLimit);
    for (std::size_t a = 0; a < kMaxLetters; ++a) {
        for (std::size_t b = 0; b < kMaxLetters; ++b) {
            exact.scores[a][b] = transposed ? small.scores[b][a] : small.scores[a][b];
            bound.scores[a][b] = std::max<std::int8_t>(exact.scores[a][b], -kBoundMargin);
        }
    }
    exact.first = small.gaps.first();
    exact.further = small.gaps.extend;
    bound.first = std::min(exact.first, kCostliestGap);
    bound.further = std::min({bound.first, 2 * exact.further, kBoundMargin});
    divisor = small.divisor;
    highest_threshold = kByteCeiling - kBoundMargin - small.best - bound.first - bound.further;
    // A cost that was cut to the limit still takes any score within the limit down to the floor.
    const bool is_cut = worst < -kByteLimit || small.gaps != scoring.gaps;
    exact_below = divisor > 1 ? 0 : is_cut ? kByteLimit + 1 : kByteCeiling;
}

ByteRow in_bytes(const ScoreRow& of_position) {
    static_assert(kMaxProfileScore <= kBoundMargin);
    ByteRow row = kPaddingRow;
    std::copy_n(of_position.begin(), kProteinLetters.size(), row.begin());
    return row;
}

void Tape::append(Letters segment_letters, Level level, Letter padding, const ByteRow* by_position) {
    const std::size_t start = letters.size();
    letters.insert(letters.end(), segment_letters.begin(), segment_letters.end());
    if (segment_letters.size() % 2 != 0) letters.push_back(padding);
    if (by_position != nullptr) {
        scores.insert(scores.end(), by_position, by_position + segment_letters.size());
        scores.resize(letters.size(), kPaddingRow);
    }
    const Letters rows = Letters(letters).subspan(start);
    for (const Letter letter : rows) letter_set |= 1U << letter;
    for (std::uint32_t row = 0; row < rows.size(); row += kTileSide)
        strips.push_back({std::min<std::uint32_t>(kTileSide, rows.size() - row), row, segments, level});
    ++segments;
}

}  // namespace strandline::cpu
