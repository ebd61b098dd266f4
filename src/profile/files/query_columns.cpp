#include "profile/files/query_columns.hpp"

#include <fmt/format.h>

#include <array>
#include <numeric>

namespace strandline::input {
namespace {

// For each column, and for the end, the number of the query's columns before it.
std::vector<std::uint32_t> positions_of_columns(const WrittenAlignment& alignment) {
    std::vector<std::uint32_t> positions(alignment.rows.width(0, alignment.layout) + std::size_t{1});
    const std::span is_kept = std::span(positions).subspan(1);
    if (alignment.layout == Layout::a3m)
        std::ranges::fill(is_kept, 1);
    else if (!alignment.reference.empty())
        std::ranges::transform(alignment.reference, is_kept.begin(), [](char c) { return !is_gap_mark(c); });
    else
        alignment.rows.for_each_letter(alignment.master, Layout::padded,
                                       [&](Letter, std::uint32_t column, bool) { is_kept[column] = 1; });
    std::partial_sum(positions.begin(), positions.end(), positions.begin());
    return positions;
}

class Projection {
public:
    explicit Projection(const WrittenAlignment& alignment)
        : alignment_(alignment), positions_(positions_of_columns(alignment)), letters_(length(), kDeleted) {}

    [[nodiscard]] std::uint32_t length() const { return positions_.back(); }

    Relative relative_of(std::size_t row) {
        std::uint32_t begin = 0, end = 0;
        insertions_.clear();
        alignment_.rows.for_each_letter(
            row, alignment_.layout, [&](Letter letter, std::uint32_t column, bool has_column) {
                const std::uint32_t position = positions_[column];
                if (has_column && positions_[column + 1] > position) {
                    if (end == 0) begin = position;
                    end = position + 1;
                    letters_[position] = letter;
                } else if (end > 0) {
                    if (insertions_.empty() || insertions_.back().after != position - 1)
                        insertions_.push_back({.after = position - 1});
                    ++insertions_.back().length;
                }
            });
        while (!insertions_.empty() && insertions_.back().after + 1 >= end) insertions_.pop_back();
        const std::span span = std::span(letters_).subspan(begin, end - begin);
        Relative relative{begin, {span.begin(), span.end()}, insertions_};
        std::ranges::fill(span, kDeleted);
        return relative;
    }

private:
    const WrittenAlignment& alignment_;
    std::vector<std::uint32_t> positions_;
    // Room for one row, so that each relative is allocated once and at its size.
    std::vector<Letter> letters_;
    std::vector<Insertion> insertions_;
};

// A tie goes to the first residue in the alphabet's order, and a column without any gets X.
void fill_gaps(std::vector<Letter>& query, const std::vector<Relative>& relatives) {
    std::vector<std::uint32_t> gaps;
    for (std::uint32_t i = 0; i < query.size(); ++i)
        if (query[i] == kDeleted) gaps.push_back(i);
    std::vector<std::array<std::uint32_t, kStandardResidues>> counts(gaps.size());
    for (const Relative& relative : relatives)
        for (std::size_t gap = std::ranges::lower_bound(gaps, relative.begin) - gaps.begin();
             gap < gaps.size() && gaps[gap] < relative.end(); ++gap)
            if (const Letter letter = relative.letters[gaps[gap] - relative.begin];
                letter < kStandardResidues)
                ++counts[gap][letter];
    for (std::size_t gap = 0; gap < gaps.size(); ++gap) {
        const auto* commonest = std::ranges::max_element(counts[gap]);
        query[gaps[gap]] = *commonest > 0 ? commonest - counts[gap].data() : kAnyResidue;
    }
}

}  // namespace

Sequence query_of(WrittenAlignment alignment) {
    AlignedRows& rows = alignment.rows;
    if (alignment.master >= rows.size())
        throw BadInput(fmt::format("row {} is to be the query, but the alignment has only {}",
                                   alignment.master + 1, rows.size()));
    Projection projection(alignment);
    if (projection.length() == 0)
        throw BadInput(fmt::format("the alignment has no columns for a query: {}",
                                   alignment.layout == Layout::a3m ? "its rows have no capitals"
                                   : alignment.reference.empty()   ? "the query's row has no letters"
                                                                   : "'#=GC RF' marks none"));
    require_within(rows.size() * projection.length(), rows.limits().bytes, "cells in the query's columns");

    Sequence query{std::move(alignment.title), std::vector<Letter>(projection.length(), kDeleted)};
    const Relative master = projection.relative_of(alignment.master);
    std::ranges::copy(master.letters, query.letters.begin() + master.begin);
    std::vector<Relative>& relatives = query.family.relatives;
    relatives.reserve(rows.size());
    relatives.emplace_back();
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (row == alignment.master) continue;
        if (Relative relative = projection.relative_of(row); !relative.letters.empty())
            relatives.push_back(std::move(relative));
        rows.release(row);
    }
    if (master.letters.empty() && relatives.size() == 1)
        throw BadInput("the alignment has no letters in the query's columns");
    fill_gaps(query.letters, relatives);
    relatives.front().letters = query.letters;
    return query;
}

}  // namespace strandline::input
