// Lays query strands end to end on tapes, so that one kernel shape serves every query length.
#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "gpu/layout.hpp"
#include "scan/scanner.hpp"

namespace strandline::gpu {

// A whole number of tiles of every shape.
inline constexpr std::uint32_t kQueryWindow = 7680;

// A strand, or one window of a long one (scan/segments.hpp).
struct Piece {
    std::uint32_t strand;
    Interval window;
};

// Cuts a job's strands into pieces, and returns the pieces of each tape. Those of one tape take up at most
// `rows` rows. A strand that can be scored whole stays on one tape.
[[nodiscard]] std::vector<std::vector<Piece>> share_among_tapes(std::span<const QueryStrand> strands,
                                                                std::uint32_t whole_length,
                                                                std::uint32_t warm_up, std::uint64_t rows);

struct Tape {
    TapeShape shape;
    Letter padding = 0;
    std::uint32_t first_strand = 0;  // Of the job; the tape counts its strands from here.
    // [strip][tape][row], with padding: places in the scan's table of scores. That is `scores` if the strands
    // have them by position. Otherwise it is the matrix, and these are letters.
    std::vector<std::uint32_t> rows;
    std::vector<std::int8_t> scores;  // [subject letter][place], as ScoreTable describes.
    std::vector<Strip> strips;
    std::vector<Band> bands;             // Roughly longest first.
    std::vector<StrandLetters> strands;  // Places in `scores` or else in `letters`.
    std::vector<Letter> letters;
    std::uint64_t counted_rows = 0;   // Without warm-ups and padding.
    std::uint32_t longest_whole = 0;  // Of the strands that can be scored whole.

    [[nodiscard]] std::uint32_t tiles() const { return bands.back().end_tile; }
    [[nodiscard]] std::uint32_t places() const { return scores.size() / kMaxProfileLetters; }
};

struct TapeRecipe {
    std::span<const QueryStrand> strands;
    Letter padding;
    std::uint32_t whole_length, warm_up;
    std::optional<int> shape;  // As GpuOptions::tape_shape.
};

// Unless the recipe names one, picks the shape that scans these pieces fastest.
[[nodiscard]] Tape lay_out(std::span<const Piece> pieces, const TapeRecipe& recipe);

}  // namespace strandline::gpu
