// Lines and fields of text, with LF, CR LF or CR as line end.
#pragma once
#include <cstdint>
#include <string>

#include "sequence/input/byte_stream.hpp"
#include "support/words.hpp"

namespace strandline::input {

// Of a title, a comment, or a SAM field other than bases and qualities.
inline constexpr std::size_t kMaxTextBytes = 1 << 24;

inline constexpr std::string_view kBlanks = " \t\v\f";

[[nodiscard]] constexpr bool is_blank(int c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }
[[nodiscard]] constexpr bool is_digit(int c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_upper(int c) { return c >= 'A' && c <= 'Z'; }
[[nodiscard]] constexpr bool is_lower(int c) { return c >= 'a' && c <= 'z'; }
[[nodiscard]] constexpr bool is_line_end(int c) { return c == '\n' || c == '\r'; }
[[nodiscard]] constexpr bool starts_comment(int c) { return c == ';' || c == '#'; }

// The user's text for a message: in quotes, short, and without control characters.
[[nodiscard]] std::string quote(std::string_view text);

enum class Until { line_end, tab };  // A line end ends a field too.

class TextStream : public ByteStream {
public:
    static constexpr int kEnd = -1;

    explicit TextStream(ByteStream bytes) : ByteStream(std::move(bytes)) {}

    [[nodiscard]] std::uint64_t line() const { return line_; }
    void count_lines(std::uint64_t count) { line_ += count; }  // Whose ends were passed with skip().

    int next_byte() {
        const std::string_view window = peek();
        return window.empty() ? kEnd : static_cast<unsigned char>(window[0]);
    }

    bool skip_line_end();  // False if none is next.
    void skip_line();
    void skip_white_space();  // Blank lines and byte order marks too.

    // These stop before the delimiter. `what` names the text if it is longer than kMaxTextBytes.
    void read_text(Until until, std::string_view what, std::string& text);
    // Returns the length without trailing blanks; gives up early once that exceeds `limit`.
    std::uint64_t skip_text(Until until, std::uint64_t limit);

private:
    std::string_view take_piece(Until until);

    std::uint64_t line_ = 1;
};

}  // namespace strandline::input
