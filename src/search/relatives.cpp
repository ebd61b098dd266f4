#include "search/relatives.hpp"

#include <algorithm>

namespace strandline {

// The best stretch, if every column must pay a share of the alignment's mean score.
Interval firm_columns(const Alignment& alignment, const PairSearch& pair) {
    // The toll is capped, or a close relative would lose all but its most conserved part.
    constexpr double kShareOfMean = 0.4, kHighestToll = 0.8;
    std::vector<Letter> buffer;
    const Letter* subject = view_letters(*pair.subject, alignment.subject, buffer).data();
    const double toll = std::min(kHighestToll, kShareOfMean * alignment.score / alignment.query.size());
    Interval best, stretch;
    double best_score = 0, score = 0;
    std::uint32_t row = alignment.query.begin;
    const auto add = [&](double gain, std::uint32_t columns) {
        stretch.end += columns;
        score += gain;
        if (score > best_score) best = stretch;
        best_score = std::max(best_score, score);
        if (score <= 0) stretch.begin = stretch.end;
        score = std::max(score, 0.0);
    };
    for (const auto [edit, length] : alignment.path) {
        if (edit == Edit::pair) {
            for (std::uint32_t k = 0; k < length; ++k) add(pair.query.row(row++)[*subject++] - toll, 1);
            continue;
        }
        add(-static_cast<double>(pair.gaps.of(length)), length);
        if (edit == Edit::query_only)
            row += length;
        else
            subject += length;
    }
    return best;
}

Relative relative_of(const Hsp& hsp) {
    const auto& codes = letter_codes(Alphabet::protein);
    const auto [first, end] = hsp.firm_columns;
    const auto skipped_gaps = std::ranges::count(std::string_view(hsp.query_row).substr(0, first), '-');
    Relative relative{static_cast<std::uint32_t>(hsp.query.begin + first - skipped_gaps), {}};
    relative.letters.reserve(end - first);
    for (std::uint32_t column = first; column < end; ++column) {
        const auto letter = static_cast<unsigned char>(hsp.subject_row[column]);
        if (hsp.query_row[column] != '-') {
            relative.letters.push_back(letter == '-' ? kDeleted : codes[letter]);
            continue;
        }
        if (hsp.query_row[column - 1] != '-') relative.insertions.push_back({relative.end() - 1, 0});
        ++relative.insertions.back().length;
    }
    return relative;
}

}  // namespace strandline
