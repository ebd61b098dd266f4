// The pairs of letters that an alignment bars from later ones. reference.hpp has the rule.
#pragma once
#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "align/alignment.hpp"

namespace strandline {

// Two alignments of DNA are distinct if they lie so many diagonals apart. It is blastn's figure.
inline constexpr std::uint32_t kDistinctDiagonals = 50;

// How an alignment's box lies among those of the alignments returned before it.
struct Nesting {
    std::uint32_t around_middle = 0;  // Boxes that hold its middle,
    std::uint32_t around_all = 0;     // and all of it.

    constexpr void count(const Region& earlier, const Region& box) {
        around_middle += earlier.contains(box.middle());
        around_all += earlier.contains(box);
    }
};

[[nodiscard]] Nesting nesting_of(const Region& box, std::span<const Alignment> earlier);

// As in blastp, the inner repeats of two proteins are not reported.
[[nodiscard]] constexpr bool is_hidden(Alphabet alphabet, Nesting nesting) {
    return alphabet == Alphabet::protein && nesting.around_all > 0;
}

[[nodiscard]] constexpr bool hides_all(Alphabet alphabet, const Region& box, std::uint32_t rows,
                                       std::uint32_t columns) {
    return alphabet == Alphabet::protein && box.query.size() == rows && box.subject.size() == columns;
}

// How many rows above and below its path an alignment claims. In DNA, widening with the nesting ends a tandem
// repeat after some dozens of shifts, however long it is.
[[nodiscard]] constexpr std::uint32_t claim_reach(Alphabet alphabet, const Region& box, Nesting nesting) {
    constexpr std::uint64_t kNestingOfWholeBox = 256;
    if (is_hidden(alphabet, nesting)) return box.query.size();
    if (alphabet == Alphabet::protein) return box.subject.size() / 2;
    const std::uint64_t widened =
        std::uint64_t{box.subject.size()} * nesting.around_middle / kNestingOfWholeBox;
    return std::clamp<std::uint64_t>(widened, kDistinctDiagonals - 1, std::uint64_t{kMaxSequenceLength});
}

// In each column of its box, the rows of the box within `reach` of the path.
struct Claim {
    Region box;
    std::uint32_t reach = 0;
    // For each column, the row that the path pairs with it or, in a gap, the next row.
    const std::uint32_t* path_rows = nullptr;

    [[nodiscard]] constexpr Interval rows_at(std::uint32_t column) const {
        const std::uint32_t row = path_rows[column - box.subject.begin];
        return {row - std::min(reach, row - box.query.begin),
                row + 1 + std::min(reach, box.query.end - row - 1)};
    }
    // In any of these columns, some of which must be the box's.
    [[nodiscard]] constexpr Interval rows_within(Interval columns) const {
        return {rows_at(std::max(columns.begin, box.subject.begin)).begin,
                rows_at(std::min(columns.end, box.subject.end) - 1).end};
    }
    [[nodiscard]] constexpr bool covers(const Region& cells) const {
        return box.contains(cells) && rows_at(cells.subject.begin).contains(cells.query) &&
               rows_at(cells.subject.end - 1).contains(cells.query);
    }
};

[[nodiscard]] std::vector<std::uint32_t> path_rows_of(const Alignment& alignment);

[[nodiscard]] inline bool is_claimed(std::span<const Claim> claims, const Region& cells) {
    return std::ranges::any_of(claims, [&](const Claim& claim) { return claim.covers(cells); });
}

}  // namespace strandline
