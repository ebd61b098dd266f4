#include "align/tiling.hpp"

#include <algorithm>

#include "align/fading.hpp"

namespace strandline {
namespace {

// Buffers that outlive a pair, so that the next one allocates little.
struct TileScratch {
    TileQuery query;
    std::vector<Letter> rows, columns;
    std::vector<const ScoreRow*> scores;
    std::vector<TileCells> cells;  // Lent to one Tiling at a time.
};

TileScratch& thread_scratch() {
    thread_local TileScratch scratch;
    return scratch;
}

std::uint32_t pieces(std::uint64_t length, std::uint32_t piece) { return (length + piece - 1) / piece; }

// Cuts evenly, so that the last piece is no sliver. Regions lie on a grid that tiles had better share.
std::uint32_t piece_length(std::uint32_t length, std::uint32_t longest, const PairSearch& search) {
    return search.regions.empty() ? pieces(length, pieces(length, longest)) : std::min(length, longest);
}

Interval piece_of(std::uint32_t index, std::uint32_t piece, std::uint32_t length) {
    const std::uint32_t begin = index * piece;
    return {begin, begin + std::min(piece, length - begin)};
}

}  // namespace

Tiling::Tiling(const PairSearch& search, const Tuning& tuning, Scores scores)
    : search_(search),
      scores_(scores),
      scoring_(search.query, search.gaps),
      query_length_(search.query.length()),
      subject_length_(search.subject->length()),
      height_(in_whole_vectors(piece_length(query_length_, tuning.tile_rows, search))),
      width_(piece_length(subject_length_, tuning.tile_columns, search)),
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

TileResult Tiling::compute(TileIndex tile, const IncomingBorders& incoming, bool is_start) const {
    search_.check_cancelled();
    // Among few tiles, it is a fair guess that this one reaches the pair's best score.
    const bool holds_best = claims_.empty() && rows_ <= 2 && columns_ <= 2;
    return run(letters_of(tile), false,
               {.subject = {},
                .incoming = incoming,
                .claims = claims_in(tile),
                .start_penalty = start_penalty(is_start),
                .min_score = min_score(),
                .expected_score = holds_best ? search_.best_score.value_or(0) : 0,
                .wants_bottom = tile.row + 1 < rows_,
                .wants_right = tile.column + 1 < columns_,
                .cells = kept_cells(tile)});
}

TileResult Tiling::compute_backwards(TileIndex tile, const IncomingBorders& incoming, bool is_start) const {
    search_.check_cancelled();
    return run(letters_of(tile), true,
               {.subject = {},
                .incoming = incoming,
                .start_penalty = start_penalty(is_start),
                .wants_bottom = tile.row > 0,
                .wants_right = tile.column > 0});
}

std::uint32_t Tiling::backward_rows(TileIndex tile) const {
    return in_whole_vectors(letters_of(tile).query.size());
}

const TileCells& Tiling::cells_of(TileIndex tile, const Region& part, const IncomingBorders& incoming,
                                  bool is_start, int score) {
    if (const TileCells* kept = kept_cells(tile)) return *kept;
    run(part, false,
        {.subject = {},
         .incoming = incoming,
         .claims = claims_in(tile),
         .start_penalty = start_penalty(is_start),
         .expected_score = score,
         .cells = &cells_.front()});
    return cells_.front();
}

TileResult Tiling::run(const Region& letters, bool backwards, Tile tile) const {
    TileScratch& scratch = thread_scratch();
    read_query(letters.query, scratch.rows);
    read_subject(letters.subject, scratch.columns);
    scratch.scores.clear();
    if (search_.query.matrix() == nullptr)
        for (const ScoreRow& row : search_.query.part(letters.query).distinct_rows())
            scratch.scores.push_back(&row);
    if (backwards) {
        scratch.rows.resize(in_whole_vectors(letters.query.size()), kPadding);
        if (!scratch.scores.empty()) scratch.scores.resize(scratch.rows.size());
        std::ranges::reverse(scratch.rows);
        std::ranges::reverse(scratch.scores);
        std::ranges::reverse(scratch.columns);
    }
    const TileRows rows{scratch.rows, scratch.scores};
    tile.subject = scratch.columns;
    tile.first_row = letters.query.begin;
    tile.first_column = letters.subject.begin;
    if (!tile.cells && (tile.start_penalty > 0 || is_claimed(tile.claims, letters)))
        if (auto result = compute_if_fading(scratch.query, rows, scoring_, tile)) return std::move(*result);
    scratch.query.assign(rows, scoring_);
    return scratch.query.compute(tile);
}

void Tiling::read_query(Interval positions, std::vector<Letter>& letters) const {
    const Letters part = search_.query.part(positions).letters();
    letters.assign(part.begin(), part.end());
    if (scores_ == Scores::masked) mark_masked(letters, positions.begin, search_.query_mask);
}

void Tiling::read_subject(Interval positions, std::vector<Letter>& letters) const {
    letters.resize(positions.size());
    search_.subject->read(positions, letters.data());
    if (scores_ == Scores::masked && search_.subject_mask)
        mark_masked(letters, 0, search_.subject_mask(positions));
}

bool Tiling::gains_nothing(Interval rows) const {
    return scores_ == Scores::masked && masked_letters(rows, search_.query_mask) == rows.size();
}

TileCells* Tiling::kept_cells(TileIndex tile) const {
    return keeps_cells_ ? &cells_[tile.row * columns_ + tile.column] : nullptr;
}

std::vector<TileIndex> Tiling::add(const Claim& claim) {
    std::vector<TileIndex> tiles;
    const Interval columns = claim.box.subject;
    for (std::uint32_t column = columns.begin / width_; column <= (columns.end - 1) / width_; ++column) {
        const Interval rows = claim.rows_within(piece_of(column, width_, subject_length_));
        for (std::uint32_t row = rows.begin / height_; row <= (rows.end - 1) / height_; ++row) {
            const Region letters = letters_of({row, column});
            std::vector<Claim>& list = claims_[{row, column}];
            if (is_claimed(list, letters)) continue;
            if (claim.covers(letters)) list.clear();
            list.push_back(claim);
            tiles.push_back({row, column});
        }
    }
    return tiles;
}

std::span<const Claim> Tiling::claims_in(TileIndex tile) const {
    const auto found = claims_.find(tile);
    if (found == claims_.end()) return {};
    return found->second;
}

}  // namespace strandline
