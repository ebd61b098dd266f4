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
inline constexpr std::uint32_t kWholeBox = kMaxSequenceLength;

// How many rows above and below its path an alignment claims. `depth` counts the earlier boxes that hold the
// middle of its own. Widening with depth ends a tandem repeat after some dozens of shifts, however long it is.
[[nodiscard]] constexpr std::uint32_t claim_reach(Alphabet alphabet, const Region& box, std::uint64_t depth) {
    constexpr std::uint64_t kDepthOfWholeBox = 256;
    if (alphabet == Alphabet::protein) return kWholeBox;
    const std::uint64_t widened = box.subject.size() * depth / kDepthOfWholeBox;
    return std::clamp<std::uint64_t>(widened, kDistinctDiagonals - 1, std::uint64_t{kWholeBox});
}

[[nodiscard]] constexpr bool holds_middle(const Region& earlier, const Region& box) {
    const auto holds = [](Interval outer, Interval inner) {
        const std::uint32_t middle = inner.begin + inner.size() / 2;
        return outer.begin <= middle && middle < outer.end;
    };
    return holds(earlier.query, box.query) && holds(earlier.subject, box.subject);
}

// The rows of `box` within `reach` of `row`, which is one of them.
[[nodiscard]] constexpr Interval rows_around(std::uint32_t row, std::uint32_t reach, Interval box) {
    return {row - std::min(reach, row - box.begin), row + 1 + std::min(reach, box.end - row - 1)};
}

// What one straight piece of a path claims.
struct Claim {
    Interval columns, box_rows;
    std::uint32_t first_row = 0;  // Of the path, in the first column.
    std::uint32_t reach = 0;
    bool is_slanted = false;  // The path moves down a row with each column.

    [[nodiscard]] constexpr Interval rows_at(std::uint32_t column) const {
        return rows_around(first_row + (is_slanted ? column - columns.begin : 0), reach, box_rows);
    }
    // In any of these columns, some of which must be its own.
    [[nodiscard]] constexpr Interval rows_within(Interval some) const {
        return {rows_at(std::max(some.begin, columns.begin)).begin, rows_at(std::min(some.end, columns.end) - 1).end};
    }
    [[nodiscard]] constexpr bool covers(const Region& cells) const {
        return columns.contains(cells.subject) && rows_at(cells.subject.begin).contains(cells.query) &&
               rows_at(cells.subject.end - 1).contains(cells.query);
    }
};

// Calls visit(claim) for those of an alignment, whose path is run_at(0) ... run_at(runs - 1).
template <class RunAt, class Visit>
constexpr void for_each_claim(const Region& box, std::uint32_t reach, std::size_t runs, RunAt run_at, Visit visit) {
    if (reach >= box.query.size()) return visit(Claim{box.subject, box.query, box.query.begin, reach, false});
    std::uint32_t row = box.query.begin, column = box.subject.begin;
    for (std::size_t i = 0; i < runs; ++i) {
        const EditRun run = run_at(i);
        if (run.edit != Edit::query_only) {
            visit(Claim{{column, column + run.length}, box.query, row, reach, run.edit == Edit::pair});
            column += run.length;
        }
        if (run.edit != Edit::subject_only) row += run.length;
    }
}

[[nodiscard]] std::vector<Claim> claims_of(const Alignment& alignment, std::span<const Alignment> earlier,
                                           Alphabet alphabet);

[[nodiscard]] inline bool is_claimed(std::span<const Claim> claims, std::uint32_t row, std::uint32_t column) {
    return std::ranges::any_of(
        claims, [&](const Claim& claim) { return claim.covers({{row, row + 1}, {column, column + 1}}); });
}

}  // namespace strandline
