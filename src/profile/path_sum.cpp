#include "profile/path_sum.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace strandline {
namespace {

// Of stops, and of the other letters that are no standard residues.
constexpr double kStopOdds = 0.25, kUnknownOdds = 0.7;
constexpr double kAmpleSum = 1e200;

Interval widened(Interval inner, std::uint32_t reach, Interval limits) {
    return {inner.begin - std::min(reach, inner.begin - limits.begin),
            inner.end + std::min(reach, limits.end - inner.end)};
}

// The positions of the query that each letter of `columns` may meet, counted from rows.begin. Neither end
// ever moves back. Outside the alignment, the band follows its first or last diagonal.
std::vector<Interval> band_along(const Alignment& alignment, Interval rows, Interval columns) {
    std::vector<Interval> band;
    band.reserve(columns.size());
    std::int64_t row =
        std::int64_t{alignment.query.begin} - rows.begin - (alignment.subject.begin - columns.begin);
    const auto within = [&](std::int64_t one) -> std::uint32_t {
        return std::clamp<std::int64_t>(one, 0, rows.size());
    };
    const auto add = [&](std::uint32_t count, int step) {
        for (; count > 0; --count, row += step)
            band.push_back({within(row - kSumBand), within(row + kSumBand + 1)});
    };
    add(alignment.subject.begin - columns.begin, 1);
    for (const auto [edit, length] : alignment.path) {
        if (edit != Edit::query_only) {
            add(length, edit == Edit::pair ? 1 : 0);
            continue;
        }
        band.back().end = within(row + length + kSumBand);
        row += length;
    }
    add(columns.end - alignment.subject.end, 1);
    return band;
}

}  // namespace

PathSum::PathSum(const ProfileModel& model) : positions_(model.gaps.size()) {
    for (std::size_t i = 0; i < positions_.size(); ++i) {
        for (int a = 0; a < kStandardResidues; ++a)
            positions_[i].odds[a] = static_cast<float>(model.frequencies[i][a] / kBackground[a]);
        positions_[i].gaps = model.gaps[i];
    }
}

// With M, I and D the summed odds of the alignments that end in a pair, an inserted letter or a deleted
// position:
//   M(i,j) = odds(i,j) * (1 + leaving(i-1,j-1))
//   I(i,j) = M(i,j-1) * insert + I(i,j-1) * insert_on
//   D(i,j) = M(i-1,j) * remove + D(i-1,j) * remove_on
//   leaving = M * (1 - insert - remove) + I * (1 - insert_on) + D * (1 - remove_on)
// Each position's odds average 1 over the composition, so chance sums fall off as 1 / sum for any profile.
double PathSum::log_odds(const Alignment& alignment, const LetterSource& subject, Region room) const {
    const Interval columns = widened(alignment.subject, kSumReach, room.subject),
                   rows = widened(alignment.query, kSumReach + kSumBand, room.query);
    std::vector<Letter> buffer;
    const Letters letters = view_letters(subject, columns, buffer);
    const std::span<const Position> positions = std::span(positions_).subspan(rows.begin, rows.size());

    struct Cell {
        double pair = 0, inserted = 0, leaving = 0;  // The last is what goes on to the next pair.
        double scale = 1;
    };
    std::vector<Cell> cells(rows.size());
    const Frequencies composition = ResidueCounts(letters).frequencies(kSumPseudocounts);
    for (std::size_t i = 0; i < cells.size(); ++i)
        cells[i].scale =
            1 / std::inner_product(composition.begin(), composition.end(), positions[i].odds.begin(), 0.0);

    const std::vector<Interval> band = band_along(alignment, rows, columns);
    double sum = 0;
    for (std::size_t j = 0; j < letters.size() && sum < kAmpleSum; ++j) {
        const Letter letter = letters[j];
        const auto [first, end] = band[j];
        const bool follows = j > 0 && first > band[j - 1].begin;
        double entering = follows ? cells[first - 1].leaving : 0, deleted = 0;
        for (std::uint32_t i = first; i < end; ++i) {
            Cell& cell = cells[i];
            const GapChances gaps = positions[i].gaps;
            const double odds = letter < kStandardResidues ? positions[i].odds[letter] * cell.scale
                                : letter == kStop          ? kStopOdds
                                                           : kUnknownOdds;
            cell.inserted = cell.pair * gaps.insert + cell.inserted * gaps.insert_on;
            cell.pair = odds * (1 + entering);
            entering = cell.leaving;
            cell.leaving = cell.pair * (1 - gaps.insert - gaps.remove) +
                           cell.inserted * (1 - gaps.insert_on) + deleted * (1 - gaps.remove_on);
            deleted = cell.pair * gaps.remove + deleted * gaps.remove_on;
            sum += cell.pair;
        }
    }
    return std::log(std::min(sum, kAmpleSum));
}

}  // namespace strandline
