// The matrix of one pair, cut into tiles, with the pairs of letters that alignments have claimed.
#pragma once
#include <map>
#include <vector>

#include "align/local_alignments.hpp"
#include "align/tile.hpp"
#include "align/tile_set.hpp"

namespace strandline {

// All but the last change only time and memory.
struct Tuning {
    std::uint32_t tile_rows = 1024;         // At most; a multiple of kVectorBytes.
    std::uint32_t tile_columns = 1024;      // At most.
    std::uint64_t kept_cells = 1 << 21;     // A pair up to this size keeps all its cells for the traceback.
    std::uint64_t small_cells = 1 << 22;    // A pair up to this size may need no tiles. At most 2^22.
    std::uint64_t border_bytes = 96 << 20;  // For stored borders. A traceback may take a quarter more.
    std::size_t most_alignments = kMaxPairAlignments;
};

// local_alignments, with other limits than its own.
[[nodiscard]] PairAlignments local_alignments(const PairSearch& search, const Tuning& tuning);

// Whether masked letters have their own scores, or at most 0.
enum class Scores { own, masked };

// The const members may be called from several threads, for different tiles.
class Tiling {
public:
    // Neither sequence may be empty.
    Tiling(const PairSearch& search, const Tuning& tuning, Scores scores);
    ~Tiling();
    Tiling(const Tiling&) = delete;
    Tiling& operator=(const Tiling&) = delete;

    [[nodiscard]] const PairSearch& search() const { return search_; }
    [[nodiscard]] int min_score() const { return std::max(search_.min_score, 1); }
    [[nodiscard]] int best_letter_score() const { return scoring_.highest; }

    // In tiles.
    [[nodiscard]] std::uint32_t rows() const { return rows_; }
    [[nodiscard]] std::uint32_t columns() const { return columns_; }

    [[nodiscard]] Region letters_of(TileIndex tile) const;
    [[nodiscard]] TileIndex tile_at(std::uint32_t query, std::uint32_t subject) const {
        return {query / height_, subject / width_};
    }

    // The memory that the two borders of a tile take, and the most that all stored ones should.
    [[nodiscard]] std::uint64_t tile_bytes() const;
    [[nodiscard]] std::uint64_t border_budget() const { return border_budget_; }

    // Alignments are sure to be found only if the tile in which they begin `is_start`.
    [[nodiscard]] TileResult compute(TileIndex tile, const IncomingBorders& incoming, bool is_start) const;

    // The same with both sequences read backwards and no pair claimed: scores enter from below and the right.
    [[nodiscard]] TileResult compute_backwards(TileIndex tile, const IncomingBorders& incoming,
                                               bool is_start) const;
    [[nodiscard]] std::uint32_t backward_rows(TileIndex tile) const;

    // The cells of `part`, which begins where the tile does and holds `score`. Valid until the next call.
    const TileCells& cells_of(TileIndex tile, const Region& part, const IncomingBorders& incoming,
                              bool is_start, int score);

    void use_masked_scores() { scores_ = Scores::masked; }

    // Bars the pairs of letters from later alignments, and returns the tiles that hold them. The claim's rows
    // must outlive the tiling.
    std::vector<TileIndex> add(const Claim& claim);
    [[nodiscard]] std::span<const Claim> claims_in(TileIndex tile) const;

    // With kMaskedBit on masked letters, if they count.
    void read_query(Interval positions, std::vector<Letter>& letters) const;
    void read_subject(Interval positions, std::vector<Letter>& letters) const;
    // Whether no alignment can first reach a score in these rows.
    [[nodiscard]] bool gains_nothing(Interval rows) const;

private:
    TileResult run(const Region& letters, bool backwards, Tile tile) const;
    [[nodiscard]] int start_penalty(bool is_start) const { return is_start ? 0 : min_score(); }
    [[nodiscard]] TileCells* kept_cells(TileIndex tile) const;

    const PairSearch& search_;
    Scores scores_;
    TileScoring scoring_;
    std::uint32_t query_length_, subject_length_;
    std::uint32_t height_, width_;  // Of a tile, in letters.
    std::uint32_t rows_, columns_;
    std::uint64_t border_budget_;
    bool keeps_cells_;
    mutable std::vector<TileCells> cells_;  // Of every tile if they are kept, or else of the last one traced.
    std::map<TileIndex, std::vector<Claim>> claims_;
};

}  // namespace strandline
