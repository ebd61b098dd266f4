// One rectangle of the dynamic-programming matrix, computed from its top and left borders.
// Rows are query letters and columns are subject letters.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "align/claims.hpp"
#include "align/masks.hpp"
#include "align/score_limit.hpp"
#include "scoring/profile.hpp"

namespace strandline {

inline constexpr std::uint32_t kVectorBytes = 64;    // Of the widest vector, so also the most lanes.
inline constexpr Letter kPadding = kMaxLetters - 1;  // Scores below 0 against every letter.

[[nodiscard]] constexpr std::uint32_t in_whole_vectors(std::uint32_t rows) {
    return (rows + kVectorBytes - 1) / kVectorBytes * kVectorBytes;
}

// A cell just outside a tile: its score, and that of the best gap as it reaches the next cell, inside.
// 0 stands for every score that is not positive.
struct BorderCell {
    int score = 0, gap = 0;
    friend bool operator==(BorderCell, BorderCell) = default;
};

// Null if all its scores are 0. A border along columns begins with one more cell, the corner.
using Border = std::shared_ptr<const std::vector<BorderCell>>;

// The scores that enter a tile from its neighbours.
struct IncomingBorders {
    Border top, left;
};

// A scoring scheme in the form that vector byte look-ups need.
struct TileScoring {
    TileScoring(const Profile& query, GapCosts gap_costs);

    using Plane = std::array<std::array<std::uint8_t, kMaxLetters>, kMaxLetters>;

    std::uint64_t serial_number;  // From 1.
    GapCosts gaps;
    int lowest = -1, highest = 0;            // Bounds on the letter scores.
    int planes = 0;                          // None if the query has scores by position.
    alignas(16) std::array<Plane, 3> bytes;  // Of score - lowest: [byte][subject letter][query letter].
};

// Memory for vectors. It only grows, and keeps its contents unless it does.
class LaneBuffer {
public:
    template <class Lane>
    Lane* reserve(std::size_t lanes) {
        const std::size_t needed = lanes * sizeof(Lane) / kVectorBytes + 1;
        if (needed > lines_.size()) lines_.resize(needed);
        return reinterpret_cast<Lane*>(lines_.data());
    }

    template <class Lane>
    [[nodiscard]] const Lane* data() const {
        return reinterpret_cast<const Lane*>(lines_.data());
    }

private:
    struct alignas(kVectorBytes) Line {
        std::array<std::byte, kVectorBytes> bytes;
    };
    std::vector<Line> lines_;
};

// The scores of all cells of a tile, as the kernel leaves them. Row r lies in lane r / segments of vector
// r % segments. A column's last vector holds the gaps that enter each lane from above, not yet applied.
struct TileCells {
    // Column -1 is the left border.
    [[nodiscard]] int at(std::uint32_t row, int column) const;

    LaneBuffer columns;
    std::uint32_t lane_bytes = 0, lanes = 0, segments = 0;
    std::int64_t origin = 0;  // The score that a lane value of 0 stands for.
    int extend = 0;
};

struct Tile {
    Letters subject;  // Masked letters carry kMaskedBit.
    IncomingBorders incoming = {};
    std::span<const Claim> claims = {};
    std::uint32_t first_row = 0, first_column = 0;  // Where the tile lies, for the claims.
    // An alignment that begins in this tile pays this first. With 0, the tile finds every alignment;
    // with more, it in effect only continues those that enter it.
    int start_penalty = 0;
    int min_score = kMaxScore;  // The column of a lower best score is not wanted.
    int expected_score = 0;     // Saves a try with lanes that are too narrow.
    bool wants_bottom = false;  // Only if the rows are a multiple of kVectorBytes.
    bool wants_right = false;
    TileCells* cells = nullptr;  // Filled if given.
};

struct TileResult {
    // At least the score of each cell that ends with a pair, and at most the best in the tile or its borders.
    int score = 0;
    std::uint32_t column = 0;  // The first with that score.
    Border bottom, right;
};

// The rows of a tile.
struct TileRows {
    Letters letters;  // Masked letters carry kMaskedBit.
    // One for each letter, and null for padding, if the query has scores by position.
    std::span<const ScoreRow* const> scores = {};

    [[nodiscard]] std::size_t size() const { return letters.size(); }
    [[nodiscard]] TileRows first(std::size_t count) const {
        return {letters.first(count), scores.first(scores.empty() ? 0 : count)};
    }
};

// A piece of a query, with the profiles and buffers that its tiles need. One thread at a time.
struct TileQuery {
    // Both must outlive the tiles that follow. Profiles are kept if they are the same as before.
    void assign(TileRows new_rows, const TileScoring& new_scoring);

    // With the narrowest lanes that hold the scores. Throws Fault::input if one would pass kMaxScore.
    [[nodiscard]] TileResult compute(const Tile& tile);

    struct Stripes {
        LaneBuffer letters, scores;
        std::uint64_t ready = 0;  // A bit for each subject letter whose scores are there.
    };

    TileRows rows;
    const TileScoring* scoring = nullptr;
    std::array<Stripes, 3> stripes;  // For lanes of 1, 2 and 4 bytes.
    LaneBuffer work;
    std::vector<Letter> striped_letters;  // What the stripes were made from.
    std::uint64_t striped_scoring = 0;
};

}  // namespace strandline
