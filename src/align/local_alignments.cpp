#include "align/local_alignments.hpp"

#include <algorithm>

#include "align/grid.hpp"
#include "align/masks.hpp"
#include "align/nesting_index.hpp"
#include "align/small_grid.hpp"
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
        if (!std::ranges::equal(search.query.letters().subspan(begin, size), Letters(letters).first(size)))
            return false;
    }
    return true;
}

// If a sequence meets itself, and each letter scores above 0 and best against its like, then the whole
// diagonal is the one best alignment: any other leaves out a letter.
std::optional<Alignment> whole_diagonal(const PairSearch& search) {
    if (search.query.matrix() == nullptr || !is_own_subject(search)) return std::nullopt;
    std::array<std::int64_t, kMaxLetters> counts{};
    for (const Letter letter : search.query.letters()) ++counts[letter];
    std::int64_t score = 0;
    for (int letter = 0; letter < kMaxLetters; ++letter) {
        if (counts[letter] == 0) continue;
        const ScoreRow& row = search.query.matrix()->rows[letter];
        if (row[letter] <= 0) return std::nullopt;
        for (int other = 0; other < kMaxLetters; ++other)
            if (counts[other] > 0 && row[other] > row[letter]) return std::nullopt;
        score += counts[letter] * row[letter];
    }
    const std::uint32_t length = search.query.length();
    return Alignment{checked_score(score), {0, length}, {0, length}, {{Edit::pair, length}}};
}

// Whether the scan may have flagged the pair for its masked repeats alone.
bool regions_are_much_masked(const PairSearch& search) {
    std::uint64_t rows = 0, masked = 0;
    for (const Region& region : search.regions) {
        rows += region.query.size();
        masked += masked_letters(region.query, search.query_mask);
    }
    return 3 * masked > rows;
}

// The matrix of a pair with one kind of scores.
struct ScoredPair {
    ScoredPair(const PairSearch& search, const Tuning& tuning, Scores scores)
        : tiling(search, tuning, scores), grid(tiling, tiles_of_regions(tiling)) {}

    Tiling tiling;
    Grid grid;
};

// The same, with the members of SmallGrid. It is made when needed: a sequence against itself may need none.
class TiledGrid {
public:
    TiledGrid(const PairSearch& search, const Tuning& tuning) : search_(search), tuning_(tuning) {}

    [[nodiscard]] std::optional<Alignment> best(int least) { return pair().grid.best(least); }
    void add(const Claim& claim) { pair().grid.add(claim); }
    void use_masked_scores() { pair().grid.use_masked_scores(); }
    [[nodiscard]] bool is_barred(std::uint32_t row, std::uint32_t column) {
        const Tiling& tiling = pair().tiling;
        return is_claimed(tiling.claims_in(tiling.tile_at(row, column)), Region::cell(row, column));
    }

private:
    ScoredPair& pair() { return pair_ ? *pair_ : pair_.emplace(search_, tuning_, Scores::own); }

    const PairSearch& search_;
    const Tuning& tuning_;
    std::optional<ScoredPair> pair_;
};

template <class AnyGrid>
class PairAligner {
public:
    PairAligner(const PairSearch& search, const Tuning& tuning, AnyGrid& grid)
        : search_(search),
          tuning_(tuning),
          min_score_(std::max(search.min_score, 1)),
          grid_(grid),
          nestings_(search.query.length(), search.subject->length()) {}

    PairAlignments run() {
        if (!add_with_own_scores()) add_with_masked_scores();
        return std::move(found_);
    }

private:
    // False if it ends at an alignment that fails the masks.
    bool add_with_own_scores() {
        std::optional<Alignment> next = whole_diagonal(search_);
        if (next && next->score < min_score_) return true;
        int least = min_score_;
        for (next = next ? std::move(next) : grid_.best(std::max(least, search_.useful_score)); next;
             next = grid_.best(least)) {
            if (search_.has_masks() && !passes_masks(*next, search_, min_score_)) return false;
            if (!add(std::move(*next), search_.max_alignments)) break;
            if (search_.least_rival && path_rows_.size() == 1)
                least = std::max(least, search_.least_rival(found_.alignments.front()));
            if (least > found_.alignments.front().score) break;
        }
        return true;
    }

    void add_with_masked_scores() {
        grid_.use_masked_scores();
        const auto is_barred = [&](std::uint32_t row, std::uint32_t column) {
            return grid_.is_barred(row, column);
        };
        while (std::optional<Alignment> next = grid_.best(min_score_))
            if (!add(without_masks(std::move(*next), search_, is_barred), 0)) break;
        std::ranges::stable_sort(found_.alignments, std::greater{}, &Alignment::score);
        if (search_.max_alignments != 0 && found_.alignments.size() > search_.max_alignments)
            found_.alignments.resize(search_.max_alignments);
    }

    // False if no further alignment can be returned, or is wanted; 0 wants all.
    bool add(Alignment alignment, std::size_t wanted) {
        search_.check_cancelled();
        const Alphabet alphabet = search_.query.alphabet();
        const Region box = alignment.box();
        const Nesting nesting = nestings_.find(box, found_.alignments);
        const bool is_returned = !is_hidden(alphabet, nesting);
        found_.capped = is_returned && found_.alignments.size() == tuning_.most_alignments;
        if (found_.capped) return false;
        const bool is_last = (is_returned && found_.alignments.size() + 1 == wanted) ||
                             hides_all(alphabet, box, search_.query.length(), search_.subject->length());
        if (!is_last)
            grid_.add({box, claim_reach(alphabet, box, nesting),
                       path_rows_.emplace_back(path_rows_of(alignment)).data()});
        if (is_returned) found_.alignments.push_back(std::move(alignment));
        return !is_last;
    }

    const PairSearch& search_;
    const Tuning& tuning_;
    int min_score_;
    AnyGrid& grid_;
    std::vector<std::vector<std::uint32_t>> path_rows_;  // Of the claims.
    NestingIndex nestings_;
    PairAlignments found_;
};

// Large tiles are the faster for each cell, and small ones waste less around a region or a further alignment.
// Between two long sequences, one long alignment may bring far more cells to life than the regions hold.
Tuning tuning_for(const PairSearch& search, std::uint64_t memory) {
    constexpr std::uint32_t kLong = 1 << 15;
    Tuning tuning;
    tuning.border_bytes = std::min(memory, kAmplePairBytes) / 4 * 3;
    tuning.kept_cells = search.regions.empty() ? std::min(tuning.kept_cells, memory / 16) : 0;
    tuning.small_cells = std::min(tuning.small_cells, memory / 16);
    if (!search.regions.empty()) {
        tuning.tile_rows = 512;
        tuning.tile_columns = std::min(search.query.length(), search.subject->length()) < kLong ? 256 : 512;
    }
    return tuning;
}

}  // namespace

PairAlignments local_alignments(const PairSearch& search, const Tuning& tuning) {
    if (search.query.length() == 0 || search.subject->length() == 0) return {};
    if (search.best_score && *search.best_score < search.min_score) return {};
    if (std::optional<SmallGrid> grid = SmallGrid::create(search, tuning.small_cells))
        return PairAligner(search, tuning, *grid).run();
    if (regions_are_much_masked(search) && !ScoredPair(search, tuning, Scores::masked).grid.has_alignment())
        return {};
    TiledGrid grid(search, tuning);
    return PairAligner(search, tuning, grid).run();
}

PairAlignments local_alignments(const PairSearch& search, std::uint64_t memory) {
    return local_alignments(search, tuning_for(search, memory));
}

}  // namespace strandline
