// The SIMD kernel of a gapped extension: rows of the affine-gap recurrence, cut to the cells that are alive.
#pragma once
#include <array>
#include <cstdint>
#include <limits>
#include <tuple>
#include <vector>

#include "scoring/scoring.hpp"
#include "sequence/sequence.hpp"

namespace strandline {

// Reads the letters of a sequence from some point outward, as they are needed.
class OutwardReader {
public:
    // Forward, the first letter is the one at `origin`; backward, the one before it.
    void aim(const LetterSource& source, std::uint32_t origin, bool backward);

    [[nodiscard]] std::uint32_t length() const { return length_; }
    // The letters so far: at least `count`, or all. Valid until the next call.
    [[nodiscard]] Letters reach(std::size_t count) {
        if (count > letters_.size() && letters_.size() < length_) read_more(count);
        return letters_;
    }

private:
    void read_more(std::size_t count);

    const LetterSource* source_ = nullptr;
    std::uint32_t origin_ = 0, length_ = 0;
    bool backward_ = false;
    std::vector<Letter> letters_;
};

// The ways in which a cell got its score; if by neither of the first two, by a gap from the left.
enum TraceBit : std::uint8_t {
    kFromPair = 1,
    kFromAbove = 2,
    kAboveExtends = 4,  // A best gap from above was already open.
    kLeftExtends = 8    // So was a best gap that goes on from here to the right.
};

// An extension is computed in parts, each from a point that the alignment is known to pass.
struct ExtensionPart {
    std::uint32_t query_start = 0, subject_start = 0;  // In the readers.
    std::uint32_t most_rows = std::numeric_limits<std::uint32_t>::max(), most_columns = most_rows;
    int score = 0;                        // Of the best cell,
    std::uint32_t rows = 0, columns = 0;  // and where that lies.
    bool goes_on = false;                 // Another part should start there.
    std::uint32_t leap = 0;   // The most diagonals by which the best cell has moved within a few rows.
    std::uint64_t cells = 0;  // The work done, counted alike on every CPU.
};

// The last row of a part, in lanes of one width.
template <class Score>
struct BandRow {
    std::vector<Score> h, f;                             // By column.
    std::array<std::vector<Score>, kMaxLetters> scores;  // By query letter and column.
};

// One thread's settings and memory.
struct Band {
    const ScoreMatrix* matrix = nullptr;
    int widest_score = 0;  // The largest magnitude in the matrix.
    GapCosts gaps;
    int drop = 0;   // A cell dies once it is more than this below the best of the rows above.
    int match = 0;  // The extender's uniform_match.
    bool traced = false;
    int enough = 0;           // A part ends as soon as it scores this much.
    bool takes_ties = false;  // Of equally good ends, the one in the last row is chosen, not the first.
    OutwardReader query, subject;

    std::tuple<BandRow<std::int16_t>, BandRow<std::int32_t>> rows;
    std::vector<std::uint8_t> trace;
    std::vector<std::int64_t> trace_rows;  // Where the column 0 of rows 1, 2 ... would lie in it.
};

void compute_part(Band& band, ExtensionPart& part);

}  // namespace strandline
