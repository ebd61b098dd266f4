#include "align/small_grid.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace strandline {

struct SmallGrid::Scratch {
    std::optional<ScoreMatrix> matrix;  // That the next three were made from.
    ScoreExtremes extremes;
    ScoreRow highest{};
    alignas(16) BiasedScores scores{};
    std::vector<Letter> query, subject_buffer;
    std::vector<Claim> claims;
    SmallBuffers buffers;
};

SmallGrid::Scratch& SmallGrid::scratch_for(const ScoreMatrix& matrix) {
    thread_local Scratch scratch;
    if (scratch.matrix && std::memcmp(&scratch.matrix->rows, &matrix.rows, sizeof matrix.rows) == 0)
        return scratch;
    scratch.matrix = matrix;
    scratch.extremes = extremes_of(matrix.rows);
    for (int row = 0; row < kMaxLetters; ++row) {
        scratch.highest[row] = extremes_of({&matrix.rows[row], 1}).highest;
        for (int column = 0; column < kMaxLetters; ++column)
            scratch.scores[row][column] = column == kPadding ? 0 : matrix.rows[row][column] + kSmallScoreBias;
    }
    return scratch;
}

std::optional<SmallGrid> SmallGrid::create(const PairSearch& search, std::uint64_t most_cells) {
    // Beyond this, vectors along the query are the faster.
    constexpr std::uint64_t kMostRowsPerColumn = 4;
    const std::uint64_t rows = search.query.length(), columns = search.subject->length();
    // The profile of the subject takes as much room as so many rows.
    const std::uint64_t cells = (rows + 2 * kMaxLetters) * (columns + 2 * kVectorBytes);
    if (columns > most_cells || cells > most_cells || rows > kMostRowsPerColumn * columns ||
        search.query.matrix() == nullptr || search.subject_mask || !search.regions.empty() ||
        search.gaps.first() >= kSmallScoreBias)
        return std::nullopt;
    Scratch& scratch = scratch_for(*search.query.matrix());
    const auto [lowest, highest] = scratch.extremes;
    if (std::max(-lowest, highest) >= kSmallScoreBias ||
        std::min(rows, columns) * highest > kHighestSmallScore)
        return std::nullopt;
    return SmallGrid(search, scratch);
}

SmallGrid::SmallGrid(const PairSearch& search, Scratch& scratch)
    : search_(search),
      scratch_(scratch),
      subject_(view_letters(*search.subject, {0, search.subject->length()}, scratch_.subject_buffer)),
      expected_score_(search.best_score.value_or(0)) {
    scratch_.query.assign(search.query.letters().begin(), search.query.letters().end());
    scratch_.claims.clear();
    scratch_.buffers.profile_lane_bytes = 0;
}

std::optional<Alignment> SmallGrid::best(int least) {
    if (bound_ < least) return std::nullopt;
    const BestCell end =
        compute_small_matrix({scratch_.query, subject_, scratch_.scores, scratch_.highest, search_.gaps,
                              scratch_.claims, least, std::exchange(expected_score_, 0)},
                             scratch_.buffers);
    bound_ = std::max(end.score, least - 1);
    is_tied_ = end.is_tied;
    return end.score >= least ? std::optional(trace_back(end)) : std::nullopt;
}

void SmallGrid::add(const Claim& claim) {
    const auto first_row = [](const Claim& one) { return one.box.query.begin; };
    scratch_.claims.insert(std::ranges::upper_bound(scratch_.claims, first_row(claim), {}, first_row), claim);
    if (!std::exchange(is_tied_, true)) --bound_;
}

void SmallGrid::use_masked_scores() {
    mark_masked(scratch_.query, 0, search_.query_mask);
    scratch_.buffers.profile_lane_bytes = 0;
}

bool SmallGrid::is_barred(std::uint32_t row, std::uint32_t column) const {
    return is_claimed(scratch_.claims, Region::cell(row, column));
}

// That of the cell which ends so many letters of each sequence.
int SmallGrid::score_before(std::uint32_t rows, std::uint32_t columns) const {
    return columns == 0 ? 0 : scratch_.buffers.cells.at(columns - 1, static_cast<int>(rows) - 1);
}

Alignment SmallGrid::trace_back(const BestCell& end) const {
    std::uint32_t rows = end.place.query + 1, columns = end.place.subject + 1;
    Alignment alignment{end.score, {0, rows}, {0, columns}, {}};
    for (int score = end.score; score > 0;) {
        const int before = score - marked_score(search_.query.row(rows - 1), scratch_.query[rows - 1],
                                                subject_[columns - 1]);
        EditRun step{Edit::pair, 1};
        if (before != score_before(rows - 1, columns - 1) || is_barred(rows - 1, columns - 1)) {
            step = {Edit::query_only, gap_into({rows, columns}, score, Edit::query_only)};
            if (step.length == 0)
                step = {Edit::subject_only, gap_into({rows, columns}, score, Edit::subject_only)};
        }
        score = step.edit == Edit::pair ? before : score + static_cast<int>(search_.gaps.of(step.length));
        append(alignment.path, step.edit, step.length);
        if (step.edit != Edit::subject_only) rows -= step.length;
        if (step.edit != Edit::query_only) columns -= step.length;
    }
    std::ranges::reverse(alignment.path);
    alignment.query.begin = rows;
    alignment.subject.begin = columns;
    return alignment;
}

// The length that the tie rule gives a gap of this kind, or 0 if none gives the cell its score.
std::uint32_t SmallGrid::gap_into(Anchor end, int score, Edit edit) const {
    const bool is_down = edit == Edit::query_only;
    std::uint32_t chosen = 0;
    for (std::uint32_t length = 1; length < (is_down ? end.query : end.subject); ++length) {
        const int cell = is_down ? score_before(end.query - length, end.subject)
                                 : score_before(end.query, end.subject - length);
        score += search_.gaps.extend;
        if (cell < score) break;  // A gap through this cell would have given it more.
        if (cell != score + search_.gaps.open) continue;
        chosen = length;
        if (search_.gaps.open > 0) break;
    }
    return chosen;
}

}  // namespace strandline
