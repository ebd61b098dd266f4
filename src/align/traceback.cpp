#include "align/traceback.hpp"

#include <algorithm>

namespace strandline {
namespace {

// A tile's cells and top border, by positions within it.
struct TileView {
    const TileCells& cells;
    const Border& top;
    std::span<const Claim> claims;

    [[nodiscard]] BorderCell above(int column) const { return top ? (*top)[column + 1] : BorderCell{}; }

    // Row -1 and column -1 are the borders.
    [[nodiscard]] int at(int row, int column) const {
        return row < 0 ? above(column).score : cells.at(row, column);
    }

    // Whether a gap down the column gives a cell its score.
    [[nodiscard]] bool gap_from_above(int row, int column, std::int64_t score, GapCosts gaps) const {
        while (row > 0) {
            score += gaps.extend;
            const int cell = at(--row, column);
            if (cell == score + gaps.open) return true;
            if (cell < score) return false;  // A gap through this cell would have given it more.
        }
        return above(column).gap == score;
    }
};

// Scores off the path may be too low, where tiles are left out. That cannot turn the walk: every step that
// the tie rule would take starts from a cell of the alignment, whose score is exact.
class Walker {
public:
    Walker(Tiling& tiling, const Sweep& sweep, const AlignmentEnd& end)
        : tiling_(tiling), sweep_(sweep), search_(tiling.search()), score_(end.score) {
        const Region letters = tiling.letters_of(end.tile);
        query_ = letters.query.end;
        subject_ = letters.subject.begin + end.column + 1;
        alignment_.score = end.score;
    }

    // Walks until the alignment begins or leaves the area.
    void cross(const TileArea& area, const Borders& borders, std::uint32_t block_side) {
        while (score_ > 0) {
            const TileIndex tile = tiling_.tile_at(query_ - 1, subject_ - 1);
            if (tile.row < area.rows.begin || tile.column < area.columns.begin) return;
            const TileArea block = block_around(
                tile, block_side, {{area.rows.begin, tile.row + 1}, {area.columns.begin, tile.column + 1}});
            if (block_side == 1) {
                cross_tile(tile, borders.incoming_to(tile));
            } else {
                const std::uint32_t finer = finer_block_side(block, block_side);
                Borders inner;
                sweep_.run(block, borders, &inner, finer);
                cross(block, inner, finer);
            }
        }
    }

    Alignment finish() {
        alignment_.query.begin = query_;
        alignment_.subject.begin = subject_;
        std::ranges::reverse(alignment_.path);
        return std::move(alignment_);
    }

private:
    [[nodiscard]] std::uint32_t finer_block_side(const TileArea& block, std::uint32_t block_side) const {
        const std::uint64_t bytes = tiling_.tile_bytes() * block.rows.size() * block.columns.size();
        std::uint32_t finer = 1;
        while (2 * finer < block_side && bytes / finer > tiling_.border_budget() / 4) finer *= 2;
        return finer;
    }

    void cross_tile(TileIndex tile, const IncomingBorders& incoming) {
        const Region letters = tiling_.letters_of(tile);
        const Region part{{letters.query.begin, query_}, {letters.subject.begin, subject_}};
        const bool is_start = sweep_.starts->contains(tile);
        const TileView view{
            tiling_.cells_of(tile, part, incoming, is_start, gap_ ? 0 : static_cast<int>(score_)),
            incoming.top, tiling_.claims_in(tile)};
        tiling_.read_query(part.query, query_letters_);
        tiling_.read_subject(part.subject, subject_letters_);
        if (alignment_.path.empty()) find_end(view, part);
        while (score_ > 0 && query_ > part.query.begin && subject_ > part.subject.begin) {
            const auto row = static_cast<int>(query_ - 1 - part.query.begin);
            const auto column = static_cast<int>(subject_ - 1 - part.subject.begin);
            if (gap_ && gap_opens_after(view, row, column)) gap_.reset();
            if (gap_ || !take_pairs(view, row, column)) take_gap_letter(view, row, column);
        }
    }

    void find_end(const TileView& view, const Region& part) {
        int row = 0;
        while (view.at(row, static_cast<int>(part.subject.size()) - 1) != score_) ++row;
        query_ = part.query.begin + row + 1;
        alignment_.query.end = query_;
        alignment_.subject.end = subject_;
    }

    // Under linear gap costs a gap goes on for as long as it can.
    [[nodiscard]] bool gap_opens_after(const TileView& view, int row, int column) const {
        if (view.at(row, column) != score_) return false;
        if (search_.gaps.open > 0) return true;
        const int before = gap_ == Edit::query_only ? view.at(row - 1, column) : view.at(row, column - 1);
        return before != score_ + search_.gaps.extend;
    }

    // As many as the tie rule takes in a row; false if none.
    bool take_pairs(const TileView& view, int row, int column) {
        int count = 0;
        for (; row >= 0 && column >= 0 && score_ > 0; ++count, --row, --column) {
            const std::uint32_t query = query_ - 1 - count, subject = subject_ - 1 - count;
            if (is_claimed(view.claims, Region::cell(query, subject))) break;
            const std::int64_t before = score_ - marked_score(search_.query.row(query), query_letters_[row],
                                                              subject_letters_[column]);
            if (view.at(row - 1, column - 1) != before) break;
            score_ = before;
        }
        if (count > 0) move(Edit::pair, count);
        return count > 0;
    }

    void take_gap_letter(const TileView& view, int row, int column) {
        if (!gap_) {
            gap_ = view.gap_from_above(row, column, score_, search_.gaps) ? Edit::query_only
                                                                          : Edit::subject_only;
            score_ += search_.gaps.open;
        }
        score_ += search_.gaps.extend;
        move(*gap_, 1);
    }

    void move(Edit edit, std::uint32_t length) {
        append(alignment_.path, edit, length);
        if (edit != Edit::subject_only) query_ -= length;
        if (edit != Edit::query_only) subject_ -= length;
    }

    Tiling& tiling_;
    const Sweep& sweep_;
    const PairSearch& search_;
    std::uint32_t query_, subject_;  // The letters before these are not yet passed.
    std::optional<Edit> gap_;        // The gap that the walk is in.
    std::int64_t score_;             // Of the cell reached; in a gap, what it must score to have opened it.
    Alignment alignment_;
    std::vector<Letter> query_letters_, subject_letters_;  // Of the tile.
};

}  // namespace

Alignment trace_back(Tiling& tiling, const Sweep& sweep, const Borders& borders, std::uint32_t block_side,
                     const AlignmentEnd& end) {
    Walker walker(tiling, sweep, end);
    walker.cross({{0, tiling.rows()}, {0, tiling.columns()}}, borders, block_side);
    return walker.finish();
}

}  // namespace strandline
