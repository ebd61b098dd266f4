// Joins the rows of an alignment that is written in blocks, each with the same rows in the same order.
#pragma once
#include <string>
#include <vector>

#include "profile/files/alignment_parser.hpp"
#include "sequence/input/seen_ids.hpp"

namespace strandline::input {

// A block begins where the first row's name comes again, so blank lines may be missing or abound.
class Blocks {
public:
    Blocks(AlignmentLines& lines, AlignedRows& rows) : lines_(lines), rows_(rows) {}

    // Of the line last taken. Both throw BadInput if the rows do not fit together.
    void add(std::string_view name, std::string_view characters);
    void finish() const;

    // With the block that is being read.
    [[nodiscard]] std::uint32_t width() const { return names_.empty() ? 0 : rows_.width(0, Layout::padded); }
    // Empty if there is no such row.
    [[nodiscard]] std::string name(std::size_t row) const { return row < names_.size() ? names_[row] : ""; }

private:
    void add_first_piece(std::string_view name);
    void require_whole_block() const;

    AlignmentLines& lines_;
    AlignedRows& rows_;
    std::vector<std::string> names_;
    SeenIds seen_names_;
    std::size_t next_row_ = 0, block_width_ = 0;
    bool is_first_block_ = true, passed_blank_line_ = false;
};

}  // namespace strandline::input
