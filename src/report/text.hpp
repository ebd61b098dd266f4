// Makes users' text safe to print.
#pragma once
#include <string>
#include <string_view>

namespace strandline {

// Valid UTF-8 on one line, without control characters. A tab becomes three blanks and the Ctrl-A between
// merged headers one, as in BLAST. Bytes that are not UTF-8 are read as Latin-1, which keeps different
// names different. Other control characters become U+FFFD.
[[nodiscard]] std::string printable(std::string_view text);

// Removes the first character from `text`, which is not empty, and returns it.
char32_t take_character(std::string_view& text);

// These take printable text.
[[nodiscard]] std::string xml_escaped(std::string_view text);
// With its quotes. '<' is escaped too, so that the string cannot end a script element of a web page.
[[nodiscard]] std::string json_quoted(std::string_view text);

}  // namespace strandline
