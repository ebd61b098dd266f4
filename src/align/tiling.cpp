#include "align/tiling.hpp"

#include <algorithm>

#include "align/fading.hpp"

namespace strandline {
namespace {

// Buffers that outlive a pair, so that the next one allocates little.
struct TileScratch {
    TileQuery query;
    std::vector<Letter> reversed_query, subject;
    std::vector<TileCells> cells;  // Lent to a Tiling: PairSearch::accept may align another pair meanwhile.
};

TileScratch& thread_scratch() {
    thread_local TileScratch scratch;
    return scratch;
}

std::uint32_t pieces(std::uint64_t length, std::uint32_t piece) { return (length + piece - 1) / piece; }

// Cuts evenly, so that the last piece is no sliver.
std::uint32_t piece_length(std::uint32_t length, std::uint32_t longest) {
    return pieces(length, pieces(length, longest));
}

Interval piece_of(std::uint32_t index, std::uint32_t piece, std::uint32_t length) {
    const std::uint32_t begin = index * piece;
    return {begin, begin + std::min(piece, length - begin)};
}

void mark_run(std::vector<RunMark>& marks, std::uint16_t row, std::uint16_t column, std::uint16_t length) {
    const auto after = [&](std::uint16_t place) { return static_cast<std::uint16_t>(place + length); };
    for (const RunMark mark : {RunMark{column, true, row}, RunMark{after(column), false, after(row)}})
        marks.insert(std::ranges::upper_bound(marks, mark), mark);
}

}  // namespace

Tiling::Tiling(const PairSearch& search, const Tuning& tuning)
    : search_(search),
      scoring_(*search.query.matrix, search.gaps),
      query_length_(search.query.length()),
      subject_length_(search.subject->length()),
      height_(in_whole_vectors(piece_length(query_length_, tuning.tile_rows))),
      width_(piece_length(subject_length_, tuning.tile_columns)),
      rows_(pieces(query_length_, height_)),
      columns_(pieces(subject_length_, width_)),
      border_budget_(tuning.border_bytes),
      keeps_cells_(std::uint64_t{rows_} * height_ <= tuning.kept_cells / subject_length_),
      cells_(std::move(thread_scratch().cells)) {
    cells_.resize(std::max<std::size_t>(cells_.size(), keeps_cells_ ? rows_ * columns_ : 1));
}

Tiling::~Tiling() {
    constexpr std::size_t kSpareTiles = 16;
    if (cells_.size() > kSpareTiles) cells_.erase(cells_.begin() + kSpareTiles, cells_.end());
    thread_scratch().cells = std::move(cells_);
}

Region Tiling::letters_of(TileIndex tile) const {
    return {piece_of(tile.row, height_, query_length_), piece_of(tile.column, width_, subject_length_)};
}

std::uint64_t Tiling::tile_bytes() const {
    constexpr std::uint64_t kBookkeeping = 512;
    return (height_ + width_) * sizeof(BorderCell) + kBookkeeping;
}

TileResult Tiling::compute(TileIndex tile, const Inlet& inlet, bool is_start) const {
    // Among few tiles, it is a fair guess that this one reaches the pair's best score.
    const bool holds_best = taken_.empty() && rows_ <= 2 && columns_ <= 2;
    return run(letters_of(tile), false,
               {.subject = {},
                .inlet = inlet,
                .taken = taken(tile),
                .handicap = handicap(is_start),
                .min_score = min_score(),
                .expected_score = holds_best ? search_.best_score.value_or(0) : 0,
                .wants_bottom = tile.row + 1 < rows_,
                .wants_right = tile.column + 1 < columns_,
                .cells = kept_cells(tile)});
}

TileResult Tiling::compute_backwards(TileIndex tile, const Inlet& inlet, bool is_start) const {
    return run(letters_of(tile), true,
               {.subject = {},
                .inlet = inlet,
                .handicap = handicap(is_start),
                .wants_bottom = tile.row > 0,
                .wants_right = tile.column > 0});
}

std::uint32_t Tiling::backward_rows(TileIndex tile) const {
    return in_whole_vectors(letters_of(tile).query.size());
}

const TileCells& Tiling::cells_of(TileIndex tile, const Region& part, const Inlet& inlet, bool is_start,
                                  int score) {
    if (const TileCells* kept = kept_cells(tile)) return *kept;
    run(part, false,
        {.subject = {},
         .inlet = inlet,
         .taken = taken(tile),
         .handicap = handicap(is_start),
         .expected_score = score,
         .cells = &cells_.front()});
    return cells_.front();
}

TileResult Tiling::run(const Region& letters, bool backwards, Tile tile) const {
    TileScratch& scratch = thread_scratch();
    scratch.subject.resize(letters.subject.size());
    search_.subject->read(letters.subject, scratch.subject.data());
    Letters query = search_.query.letters.subspan(letters.query.begin, letters.query.size());
    if (backwards) {
        std::ranges::reverse(scratch.subject);
        scratch.reversed_query.assign(in_whole_vectors(query.size()), kPadding);
        std::ranges::copy(query, scratch.reversed_query.rbegin());
        query = scratch.reversed_query;
    }
    tile.subject = scratch.subject;
    if (tile.handicap > 0 && !tile.cells)
        if (auto result = compute_if_fading(scratch.query, query, scoring_, tile)) return std::move(*result);
    scratch.query.assign(query, scoring_);
    return scratch.query.compute(tile);
}

TileCells* Tiling::kept_cells(TileIndex tile) const {
    return keeps_cells_ ? &cells_[tile.row * columns_ + tile.column] : nullptr;
}

std::vector<TileIndex> Tiling::take(const Alignment& alignment) {
    std::vector<TileIndex> tiles;
    std::uint32_t query = alignment.query.begin, subject = alignment.subject.begin;
    for (const auto [edit, length] : alignment.path) {
        if (edit == Edit::query_only) query += length;
        if (edit == Edit::subject_only) subject += length;
        for (std::uint32_t left = edit == Edit::pair ? length : 0; left > 0;) {
            const TileIndex tile = tile_at(query, subject);
            const Region letters = letters_of(tile);
            const std::uint32_t run =
                std::min({left, letters.query.end - query, letters.subject.end - subject});
            mark_run(taken_[tile], query - letters.query.begin, subject - letters.subject.begin, run);
            if (tiles.empty() || tiles.back() != tile) tiles.push_back(tile);
            query += run;
            subject += run;
            left -= run;
        }
    }
    return tiles;
}

std::span<const RunMark> Tiling::taken(TileIndex tile) const {
    const auto found = taken_.find(tile);
    if (found == taken_.end()) return {};
    return found->second;
}

}  // namespace strandline
