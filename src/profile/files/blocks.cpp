#include "profile/files/blocks.hpp"

#include <fmt/format.h>

namespace strandline::input {

void Blocks::add(std::string_view name, std::string_view characters) {
    if (!names_.empty() && name == names_.front()) {
        require_whole_block();
        is_first_block_ = false;
        next_row_ = 0;
    }
    lines_.row_name = name;
    if (characters.empty()) throw BadInput("the line has a name but no letters; is the file truncated?");
    if (is_first_block_)
        add_first_piece(name);
    else if (next_row_ == names_.size() || name != names_[next_row_])
        throw BadInput(
            fmt::format("{} should come here; every block must have the same rows in the same order",
                        quote(names_[next_row_ % names_.size()])));

    rows_.append(next_row_, characters);
    if (next_row_++ == 0) block_width_ = characters.size();
    if (characters.size() != block_width_)
        throw BadInput(
            fmt::format("it has {} columns here, but the first row has {}", characters.size(), block_width_));
    lines_.row_name.clear();
}

void Blocks::add_first_piece(std::string_view name) {
    // Rows that stand together may share a name, as those of a database with repeated IDs do.
    passed_blank_line_ |= !names_.empty() && lines_.follows_blank_line();
    if (seen_names_.repeats(name) && passed_blank_line_)
        throw BadInput(fmt::format("the row {} is missing from this block", quote(names_.front())));
    rows_.add_row();
    rows_.count_bytes(name.size());
    names_.emplace_back(name);
}

void Blocks::require_whole_block() const {
    if (next_row_ < names_.size())
        throw BadInput(
            fmt::format("the row {} is missing from the block that ends here", quote(names_[next_row_])));
}

void Blocks::finish() const {
    if (names_.empty()) throw BadInput("the alignment has no rows");
    require_whole_block();
}

}  // namespace strandline::input
