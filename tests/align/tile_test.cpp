#include "align/tile.hpp"

#include <algorithm>

#include "align/pairs.hpp"

namespace strandline::testing {
namespace {

// Entry (i, j) ends with query letter i - 1 and subject letter j - 1.
class PlainMatrix {
public:
    explicit PlainMatrix(const Pair& pair)
        : width_(pair.subject.size() + 1), cells_(width_ * (pair.query.size() + 1)) {
        const GapCosts gaps = pair.search.gaps;
        for (std::size_t i = 1; i <= pair.query.size(); ++i)
            for (std::size_t j = 1; j < width_; ++j) {
                const int across = at(i, j - 1).across, down = at(i - 1, j).down;
                const int score =
                    std::max({at(i - 1, j - 1).score + pair.search.query.row(i - 1)[pair.subject[j - 1]],
                              across, down});
                const auto next = [&](int gap) {
                    return std::max({0, gap - gaps.extend, score - gaps.first()});
                };
                cells_[i * width_ + j] = {score, next(across), next(down)};
            }
    }

    [[nodiscard]] int score(std::size_t i, std::size_t j) const { return at(i, j).score; }

    [[nodiscard]] IncomingBorders incoming_to(const Region& box) const {
        std::vector<BorderCell> top, left;
        const std::size_t row = box.query.begin, column = box.subject.begin;
        for (std::size_t j = column; j <= box.subject.end; ++j)
            top.push_back({score(row, j), at(row, j).down});
        for (std::size_t i = row + 1; i <= box.query.end; ++i)
            left.push_back({score(i, column), at(i, column).across});
        return {std::make_shared<std::vector<BorderCell>>(top),
                std::make_shared<std::vector<BorderCell>>(left)};
    }

private:
    struct Cell {
        int score = 0, across = 0, down = 0;  // The gaps are those that leave it.
    };
    [[nodiscard]] const Cell& at(std::size_t i, std::size_t j) const { return cells_[i * width_ + j]; }

    std::size_t width_;
    std::vector<Cell> cells_;
};

void check_tile(const Pair& pair, const PlainMatrix& plain, const Region& box) {
    const TileScoring scoring(pair.search.query, pair.scoring.gaps);
    TileQuery query;
    query.assign({pair.search.query.part(box.query).letters()}, scoring);
    TileCells cells;
    (void)query.compute({.subject = Letters(pair.subject).subspan(box.subject.begin, box.subject.size()),
                         .incoming = plain.incoming_to(box),
                         .cells = &cells});
    for (std::uint32_t row = 0; row < box.query.size(); ++row)
        for (std::uint32_t column = 0; column < box.subject.size(); ++column)
            ASSERT_EQ(cells.at(row, column),
                      plain.score(box.query.begin + row + 1, box.subject.begin + column + 1));
}

// Most of these tiles lie in the shadow of an alignment, where scores are high and fall along gaps.
TEST(Tile, HoldsTheScoresOfThePlainMatrixInEveryCell) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const Codes query = random_letters(random, Alphabet::dna, 100);
        const GapCosts gaps{between(random, 0, 130), between(random, 1, 9)};
        const Pair pair(query, mutate(random, Alphabet::dna, query, 5) + Codes(100, kAnyBase),
                        seed % 2 ? harsh_scoring(random, Alphabet::dna)
                                 : match_mismatch(between(random, 2, 12), -9, gaps));
        const PlainMatrix plain(pair);
        on_every_target([&] {
            for (int i = 0; i < 8; ++i) check_tile(pair, plain, random_region(random, pair, 40));
        });
    }
}

}  // namespace
}  // namespace strandline::testing
