// Clustal's format, which MAFFT, MUSCLE and T-Coffee write too.
#include "profile/files/blocks.hpp"
#include "support/ascii.hpp"

namespace strandline::input {
namespace {

bool marks_conservation(std::string_view line) { return line.find_first_not_of("*:. \t") == line.npos; }

// A row may end with the number of its letters so far.
std::string_view without_count(std::string_view characters) {
    std::string_view rest = characters;
    const std::string_view word = take_word(rest);
    return ascii::is_number(rest) ? word : characters;
}

bool is_at_header(AlignmentLines& lines) {
    constexpr std::size_t kLongestHeader = 80;
    const std::string_view start = lines.text().peek(kLongestHeader).substr(0, kLongestHeader);
    return starts_clustal(start.substr(0, start.find_first_of("\r\n")));
}

}  // namespace

bool starts_clustal(std::string_view line) {
    const std::string_view program = take_word(line);
    const bool names_itself = line.find("alignment") != line.npos;
    return program == "CLUSTAL" || (names_itself && (program == "CLUSTALW" || program == "MUSCLE"));
}

bool parse_clustal(AlignmentLines& lines, WrittenAlignment& alignment) {
    while (starts_comment(lines.peek())) lines.take();
    if (lines.peek() == TextStream::kEnd) return false;
    lines.take();
    Blocks blocks(lines, alignment.rows);
    while (lines.peek() != TextStream::kEnd && !is_at_header(lines)) {
        std::string_view line = lines.take();
        if (marks_conservation(line) || line == "//") continue;
        const std::string_view name = take_word(line);
        blocks.add(name, without_count(line));
    }
    blocks.finish();
    alignment.title = blocks.name(alignment.master);
    return true;
}

}  // namespace strandline::input
