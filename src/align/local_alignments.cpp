#include "align/local_alignments.hpp"

#include <algorithm>

#include "align/grid.hpp"
#include "align/selection.hpp"
#include "align/starts.hpp"
#include "align/tiling.hpp"

namespace strandline {
namespace {

bool is_own_subject(const PairSearch& search) {
    const std::uint32_t length = search.query.length();
    if (search.subject->length() != length) return false;
    std::array<Letter, 1024> letters;
    for (std::uint32_t begin = 0, size = 0; begin < length; begin += size) {
        size = std::min<std::uint32_t>(letters.size(), length - begin);
        search.subject->read({begin, begin + size}, letters.data());
        if (!std::ranges::equal(search.query.letters.subspan(begin, size), Letters(letters).first(size)))
            return false;
    }
    return true;
}

// If a sequence meets itself, and each letter scores above 0 and best against its like, then the whole
// diagonal is the one best alignment: any other leaves out a letter.
std::optional<Alignment> whole_diagonal(const PairSearch& search) {
    if (!is_own_subject(search)) return std::nullopt;
    std::array<std::int64_t, kMaxLetters> counts{};
    for (const Letter letter : search.query.letters) ++counts[letter];
    std::int64_t score = 0;
    for (int letter = 0; letter < kMaxLetters; ++letter) {
        if (counts[letter] == 0) continue;
        const ScoreRow& row = search.query.matrix->rows[letter];
        if (row[letter] <= 0) return std::nullopt;
        for (int other = 0; other < kMaxLetters; ++other)
            if (counts[other] > 0 && row[other] > row[letter]) return std::nullopt;
        score += counts[letter] * row[letter];
    }
    const std::uint32_t length = search.query.length();
    return Alignment{checked_score(score), {0, length}, {0, length}, {{Edit::pair, length}}};
}

// Large tiles are the faster for each cell, and small ones waste less around a region. Between two long
// sequences, one long alignment may bring far more cells to life than the regions hold.
Tuning tuning_for(const PairSearch& search) {
    constexpr std::uint32_t kLong = 1 << 15;
    if (search.regions.empty()) return {};
    const std::uint32_t side = std::min(search.query.length(), search.subject->length()) < kLong ? 256 : 512;
    return {.tile_rows = side, .tile_columns = side, .kept_cells = 0};
}

}  // namespace

PairAlignments local_alignments(const PairSearch& search, const Tuning& tuning) {
    if (search.query.length() == 0 || search.subject->length() == 0) return {};
    if (search.best_score && *search.best_score < search.min_score) return {};
    Selection selection(search, tuning.cap);
    const std::optional<Alignment> diagonal = whole_diagonal(search);
    if (diagonal && (diagonal->score < search.min_score || !selection.offer(*diagonal)))
        return selection.take();

    Tiling tiling(search, tuning);
    Grid grid(tiling, tiles_of_regions(tiling));
    if (diagonal) grid.take(*diagonal);
    for (auto next = grid.best(); next && selection.offer(*next); next = grid.best()) grid.take(*next);
    return selection.take();
}

PairAlignments local_alignments(const PairSearch& search) {
    return local_alignments(search, tuning_for(search));
}

}  // namespace strandline
