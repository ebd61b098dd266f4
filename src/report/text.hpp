// Makes users' text safe to print.
#pragma once
#include <string>
#include <string_view>

namespace strandline {

// Valid UTF-8 on one line, without control characters. A tab becomes three blanks and the Ctrl-A between
// merged headers one, as in BLAST. Bytes that are not UTF-8 are read as Latin-1, which keeps different
// names different. Other control characters become U+FFFD.
[[nodiscard]] std::string printable(std::string_view text);

// The functions below take printable text.

// As BLAST tidies a title: without . , ; ~ and blanks at its end, unless it has nothing else.
[[nodiscard]] std::string_view without_final_punctuation(std::string_view text);

// Cut to a number of a terminal's columns, with "..." for what is left out.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t width);
// The same, and filled up with blanks.
[[nodiscard]] std::string fitted(std::string_view text, std::size_t width);
// Cut in the middle instead. The end keeps a third of the columns, or up to half for its last word.
[[nodiscard]] std::string abridged(std::string_view text, std::size_t width);

[[nodiscard]] std::string xml_escaped(std::string_view text);

}  // namespace strandline
