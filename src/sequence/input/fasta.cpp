// FASTA, with what people paste into it.
#include <algorithm>

#include "sequence/input/record_parser.hpp"

namespace strandline::input {
namespace {

// What web pages and word processors put between letters, in UTF-8: no-break, thin, zero-width and wide
// spaces and the soft hyphen. The last is the no-break space of Latin-1.
constexpr auto kOddSpaces = std::to_array<std::string_view>(
    {"\u00a0", "\u00ad", "\u2002", "\u2003", "\u2009", "\u200b", "\u202f", "\u2060", "\u3000", "\xa0"});

class FastaParser final : public RecordParser {
public:
    using RecordParser::RecordParser;

private:
    bool read_record() override {
        const int first = text_.next_byte();
        if (first == TextStream::kEnd) return false;
        first_line_ = text_.line();
        in_blocks_ = false;
        if (first == '>') {
            text_.skip(1);
            text_.read_text(Until::line_end, "title", title_);
            if (text_.next_byte() == '\r') refuse_broken_header();
        } else {
            notes_.add(Note::no_header, first_line_);
        }
        while (start_line()) read_lines();
        return true;
    }

    // Appending to the lines of a CR LF file puts text behind the CR, where it would pass for letters.
    void refuse_broken_header() {
        const std::string_view rest = text_.peek(4096).substr(0, 4096);
        const std::size_t end = rest.find_first_of("\r\n", 1);
        if (end != rest.npos && end > 1 && rest[end] == '\n')
            throw BadInput(
                "a carriage return stands inside the header; was a file with CR LF line ends edited?");
    }

    // Moves to the next line that has part of this sequence, if there is one.
    bool start_line() {
        for (;;) {
            text_.skip_white_space();
            const int c = text_.next_byte();
            if (c == '>' || c == TextStream::kEnd) return false;
            const bool ends_genbank_record = c == '/' && text_.starts_with("//");
            if (starts_comment(c) || ends_genbank_record || (c == '!' && rules_.bang_comments)) {
                notes_.add(Note::comment, text_.line());
                text_.skip_line();
            } else if (c < 0x80 || !skip_odd_space()) {
                return true;
            }
        }
    }

    // Reads at least to the end of this line.
    void read_lines() {
        while (take_letters(true) != '\n') {
            const int c = text_.next_byte();
            if (is_line_end(c) || c == TextStream::kEnd) return;
            if (c == '>')
                throw BadInput(
                    "'>' inside a sequence line; were files joined, the first without a final line end?");
            if (is_blank(c))
                skip_blank();
            else if (is_digit(c))
                drop_run(Note::digit, is_digit);
            else if (c == '-' && rules_.keep_dashes)
                keep_dash();
            else if (c == '-' || c == '.')
                drop_run(Note::gap, [c](int other) { return other == c; });
            else if (c < 0x80 || !skip_odd_space())
                take_mark();
        }
    }

    // Every letter is a residue, so a remark among proteins shows only by its case and its blanks. Those
    // tell nothing in a record that is laid out in blocks of ten.
    void skip_blank() {
        text_.skip(1);
        in_blocks_ |= letters_.size() == 10;
        if (!in_blocks_ && letters_.turned_lowercase() && is_lower(text_.next_byte()))
            notes_.add(Note::word, text_.line());
    }

    void keep_dash() {
        text_.skip(1);
        letters_.push_back(unknown_letter());
    }

    template <class Predicate>
    void drop_run(Note note, Predicate belongs) {
        const std::string_view window = text_.peek();
        const std::size_t count = std::ranges::find_if_not(window, belongs) - window.begin();
        notes_.add(note, text_.line(), count);
        text_.skip(count);
    }

    bool skip_odd_space() {
        const auto* space = std::ranges::find_if(
            kOddSpaces, [&](std::string_view bytes) { return text_.starts_with(bytes); });
        if (space == kOddSpaces.end()) return false;
        notes_.add(Note::odd_space, text_.line());
        text_.skip(space->size());
        return true;
    }

    bool in_blocks_ = false;
};

}  // namespace

std::unique_ptr<RecordParser> fasta_parser(TextStream& text, Notes& notes, const LetterRules& rules) {
    return std::make_unique<FastaParser>(text, notes, rules);
}

}  // namespace strandline::input
