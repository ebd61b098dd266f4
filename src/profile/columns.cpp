#include "profile/columns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace strandline {
namespace {

// A longer insertion says no more about the chance that the next goes on.
constexpr std::uint32_t kLongestCountedInsertion = 10;

using LetterTable = std::array<double, kMaxLetters>;

// Position-based weights (Henikoff and Henikoff 1994): each column shares 1 equally among its kinds of
// residue, and each kind's part among its rows. A row gets the mean over its columns.
std::vector<double> weights_of(std::span<const Relative> rows, std::uint32_t length) {
    constexpr double kIdleColumns = 30;  // Added to each row, so that fragments count for less.
    std::vector<LetterTable> parts(length);
    for (const Relative& row : rows)
        for (std::size_t k = 0; k < row.letters.size(); ++k) ++parts[row.begin + k][row.letters[k]];
    for (LetterTable& column : parts) {
        std::fill(column.begin() + kStandardResidues, column.end(), 0);
        const auto kinds = static_cast<double>(kMaxLetters - std::ranges::count(column, 0));
        for (double& count : column) count = count > 0 ? 1 / (kinds * count) : 0;
    }
    std::vector<double> weights;
    weights.reserve(rows.size());
    for (const Relative& row : rows) {
        double sum = 0;
        std::uint32_t residues = 0;
        for (std::size_t k = 0; k < row.letters.size(); ++k) {
            sum += parts[row.begin + k][row.letters[k]];
            residues += row.letters[k] < kStandardResidues ? 1 : 0;
        }
        weights.push_back(sum / (residues + kIdleColumns));
    }
    return weights;
}

void add_row(const Relative& row, double weight, std::span<ColumnCounts> columns) {
    for (std::size_t k = 0; k < row.letters.size(); ++k) {
        ColumnCounts& column = columns[row.begin + k];
        const Letter letter = row.letters[k];
        if (letter < kStandardResidues) column.residues[letter] += weight;
        if (k + 1 == row.letters.size()) break;
        Steps& steps = column.steps;
        (letter == kDeleted ? steps.from_deletion : steps.from_residue) += weight;
        if (row.letters[k + 1] == kDeleted) (letter == kDeleted ? steps.remove_on : steps.remove) += weight;
    }
    for (const auto [after, length] : row.insertions) {
        if (row.letters[after - row.begin] == kDeleted || row.letters[after + 1 - row.begin] == kDeleted)
            continue;
        columns[after].steps.insert += weight;
        columns[after].steps.insert_on += weight * (std::min(length, kLongestCountedInsertion) - 1);
    }
}

// Turns weights into shares, and returns the column's own diversity.
double normalize(ColumnCounts& column) {
    Steps& steps = column.steps;
    if (const double all = steps.from_residue + steps.from_deletion; all > 0)
        for (double* share : {&steps.from_residue, &steps.from_deletion, &steps.insert, &steps.remove,
                              &steps.insert_on, &steps.remove_on})
            *share /= all;
    const double total = std::accumulate(column.residues.begin(), column.residues.end(), 0.0);
    for (double& share : column.residues) {
        if (share == 0) continue;
        share /= total;
        column.entropy -= share * std::log(share);
    }
    return std::exp(column.entropy);
}

}  // namespace

Frequencies ColumnCounts::odds(double pseudocounts, const PairModel& pairs) const {
    Frequencies mixed{};
    if (is_empty()) {
        mixed.fill(1);
        return mixed;
    }
    for (int a = 0; a < kStandardResidues; ++a)
        if (residues[a] > 0)
            for (int b = 0; b < kStandardResidues; ++b) mixed[b] += residues[a] * pairs.odds[a][b];
    const double own = own_share(pseudocounts);
    for (int b = 0; b < kStandardResidues; ++b) mixed[b] += own * (residues[b] / pairs.subject[b] - mixed[b]);
    return mixed;
}

std::vector<ColumnCounts> count_columns(std::span<const Relative> rows, std::uint32_t length) {
    constexpr std::uint32_t kReach = 20;
    std::vector<ColumnCounts> columns(length);
    const std::vector<double> weights = weights_of(rows, length);
    for (std::size_t r = 0; r < rows.size(); ++r) add_row(rows[r], weights[r], columns);
    std::vector<double> sums(length + 1);
    for (std::uint32_t i = 0; i < length; ++i) sums[i + 1] = sums[i] + normalize(columns[i]);
    for (std::uint32_t i = 0; i < length; ++i) {
        const std::uint32_t begin = i - std::min(i, kReach), end = i + 1 + std::min(length - i - 1, kReach);
        columns[i].diversity = std::max(1.0, (sums[end] - sums[begin]) / (end - begin));
    }
    return columns;
}

}  // namespace strandline
