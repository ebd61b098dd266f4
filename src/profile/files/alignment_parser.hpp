// What the parsers of alignments share: the lines that they read, and the alignment that they fill.
#pragma once
#include <algorithm>
#include <string>

#include "profile/files/aligned_rows.hpp"
#include "sequence/input/text_stream.hpp"

namespace strandline::input {

struct WrittenAlignment {
    AlignedRows rows;        // All of one width in `layout`.
    std::size_t master = 0;  // The row that gives the query its letters. Set before parsing.
    std::string title = {};
    Layout layout = Layout::padded;
    std::string reference = {};  // If not empty, it has a gap mark for each column that is not the query's.
};

// The lines that are not blank, and the place that a message should name.
class AlignmentLines {
public:
    explicit AlignmentLines(TextStream& text) : text_(text) {}

    // The first byte of the next line, or TextStream::kEnd.
    int peek() {
        text_.skip_white_space();
        return text_.next_byte();
    }
    // Without outer blanks. Valid until the next is taken.
    std::string_view take() {
        text_.skip_white_space();
        follows_blank_line_ = text_.line() > number_ + 1;
        number_ = text_.line();
        text_.read_text(Until::line_end, "line", line_);
        return trimmed(line_, kBlanks);
    }
    [[nodiscard]] TextStream& text() { return text_; }

    // Of the line last taken.
    [[nodiscard]] std::uint64_t number() const { return number_; }
    [[nodiscard]] bool follows_blank_line() const { return follows_blank_line_; }

    // For a fault that shows only later, or that has no line yet.
    void blame(std::uint64_t number) { number_ = number; }
    std::string row_name;  // Empty outside a row.

private:
    TextStream& text_;
    std::string line_;
    std::uint64_t number_ = 0;
    bool follows_blank_line_ = false;
};

// Removes the first word of a text without outer blanks, and the blanks after it.
[[nodiscard]] inline std::string_view take_word(std::string_view& text) {
    const auto end = std::ranges::find_if(text, is_blank);
    const std::string_view word(text.begin(), end);
    text = {std::find_if_not(end, text.end(), is_blank), text.end()};
    return word;
}

// Each reads the next alignment; false if the file has no more. They throw BadInput.
bool parse_stockholm(AlignmentLines& lines, WrittenAlignment& alignment);
bool parse_clustal(AlignmentLines& lines, WrittenAlignment& alignment);
bool parse_a3m(AlignmentLines& lines, WrittenAlignment& alignment);
// Rows that are of one width only as A3M are read as that.
bool parse_aligned_fasta(AlignmentLines& lines, WrittenAlignment& alignment);

[[nodiscard]] bool starts_stockholm(std::string_view line);
[[nodiscard]] bool starts_clustal(std::string_view line);
// Whether a FASTA title is that of HH-suite's rows of structure, which hold no residues.
[[nodiscard]] bool names_annotation(std::string_view title);

}  // namespace strandline::input
