// The rows of an alignment while it is read, with runs of gaps packed: most of a wide alignment is gaps.
#pragma once
#include <cstdint>
#include <string_view>
#include <vector>

#include "sequence/alphabet.hpp"

namespace strandline::input {

// Of one alignment.
struct AlignmentLimits {
    std::uint64_t rows = 1'000'000, columns = 1'000'000;
    std::uint64_t cells = 4'000'000'000;  // Letters and gaps, as written.
    // Of the packed rows with their names, and again of the rows in the query's columns.
    std::uint64_t bytes = 1'000'000'000;
};

enum class Layout {
    padded,  // Every character has a column.
    a3m,     // Only capitals and '-' have one.
};

// Whatever adds to it throws BadInput past a limit.
class AlignedRows {
public:
    explicit AlignedRows(const AlignmentLimits& limits) : limits_(limits) {}

    void add_row();
    // Throws BadInput at a character that is neither a letter nor a gap.
    void append(std::size_t row, std::string_view characters);
    // Counts text that is kept beside the rows.
    void count_bytes(std::size_t bytes);
    void release(std::size_t row) { rows_[row].codes = std::vector<std::uint8_t>(); }

    [[nodiscard]] const AlignmentLimits& limits() const { return limits_; }
    [[nodiscard]] std::size_t size() const { return rows_.size(); }
    [[nodiscard]] std::uint32_t width(std::size_t row, Layout layout) const {
        return rows_[row].characters - (layout == Layout::a3m ? rows_[row].insert_marks : 0);
    }

    // Calls visit(letter, column, has_column). A letter without a column stands before that one.
    template <class Visit>
    void for_each_letter(std::size_t row, Layout layout, Visit visit) const {
        const bool is_padded = layout == Layout::padded;
        std::uint32_t column = 0;
        for (const std::uint8_t code : rows_[row].codes) {
            if (code < kDashes) {
                const bool has_column = is_padded || code < kLowerCase;
                visit(static_cast<Letter>(code % kLowerCase), column, has_column);
                column += has_column;
            } else if (code < kDots) {
                column += code - kDashes + 1;
            } else if (is_padded) {
                column += code - kDots + 1;
            }
        }
    }

private:
    // The first codes of their kinds. Capitals come before them, and a run's code tells its length.
    static constexpr int kLowerCase = kMaxLetters, kDashes = 2 * kMaxLetters;
    static constexpr int kLongestRun = (256 - kDashes) / 2, kDots = kDashes + kLongestRun;

    struct Row {
        std::vector<std::uint8_t> codes;
        std::uint32_t characters = 0;
        std::uint32_t insert_marks = 0;  // Lower case, and gaps other than '-'.
    };

    AlignmentLimits limits_;
    std::vector<Row> rows_;
    std::vector<std::uint8_t> packed_;  // Of the latest characters.
    std::uint64_t cells_ = 0, bytes_ = 0;
};

[[nodiscard]] constexpr bool is_gap_mark(char c) { return c == '-' || c == '.' || c == '~' || c == '_'; }

// Throws BadInput if there are more of `what` than the limit.
void require_within(std::uint64_t count, std::uint64_t limit, std::string_view what);

}  // namespace strandline::input
