#include "profile/files/aligned_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sequence/input/text_stream.hpp"

namespace strandline::input {
namespace {

[[noreturn]] void refuse_character(unsigned char c) {
    if (is_blank(c)) throw BadInput("a blank stands among the letters; a row's name must be one word");
    if (c > ' ' && c < 0x7f) throw BadInput(fmt::format("'{:c}' cannot be part of an alignment", c));
    throw BadInput(fmt::format("the byte {:#04x} cannot be part of an alignment", c));
}

}  // namespace

void require_within(std::uint64_t count, std::uint64_t limit, std::string_view what) {
    if (count > limit)
        throw BadInput(fmt::format("the alignment has more than the limit of {} {}", limit, what));
}

void AlignedRows::add_row() {
    require_within(rows_.size() + 1, limits_.rows, "rows");
    rows_.emplace_back();
}

void AlignedRows::count_bytes(std::size_t bytes) {
    require_within(bytes_ += bytes, limits_.bytes, "bytes of letters and names");
}

void AlignedRows::append(std::size_t row, std::string_view characters) {
    Row& target = rows_[row];
    require_within(target.characters + characters.size(), limits_.columns, "columns");
    require_within(cells_ += characters.size(), limits_.cells, "letters and gaps");
    if (packed_.size() < characters.size()) packed_.resize(characters.size());

    const auto& letters = letter_codes(Alphabet::protein);
    std::uint8_t* out = packed_.data();
    std::uint32_t insert_marks = 0;
    for (std::size_t i = 0; i < characters.size();) {
        const char c = characters[i];
        std::size_t run = 1;
        if (const Letter letter = letters[static_cast<unsigned char>(c)]; letter != kNotALetter) {
            *out++ = letter + (is_lower(c) ? kLowerCase : 0);
            insert_marks += is_lower(c);
        } else if (is_gap_mark(c)) {
            const std::size_t longest = std::min<std::size_t>(characters.size() - i, kLongestRun);
            while (run < longest && characters[i + run] == c) ++run;
            *out++ = (c == '-' ? kDashes : kDots) + run - 1;
            insert_marks += c == '-' ? 0 : run;
        } else if (c == '?') {
            *out++ = kAnyResidue;
        } else {
            refuse_character(c);
        }
        i += run;
    }
    count_bytes(out - packed_.data());
    target.codes.insert(target.codes.end(), packed_.data(), out);
    target.characters += characters.size();
    target.insert_marks += insert_marks;
}

}  // namespace strandline::input
