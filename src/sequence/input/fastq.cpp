// FASTQ, wrapped or not. Qualities are checked and counted, which shows damage, and dropped.
#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "sequence/input/record_parser.hpp"

namespace strandline::input {
namespace {

// How many of the first bytes are from '!' to '~'. The zeros after a stream's window end the run.
std::size_t count_qualities(const char* text) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t kEachByte = 0x0101'0101'0101'0101;
    for (std::size_t count = 0;; count += 8) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, text + count, 8);
        // A carry or a borrow can only come from a byte that is marked itself, so the first mark is true.
        const std::uint64_t marks = ((bytes - '!' * kEachByte) | (bytes + kEachByte)) & 0x80 * kEachByte;
        if (marks != 0) return count + std::countr_zero(marks) / 8;
    }
}

std::string name_of_byte(int c) {
    if (c == ' ' || c == '\t') return c == ' ' ? "a blank" : "a tab";
    return fmt::format("the {} 0x{:02x}", c < 0x80 ? "control character" : "byte", c);
}

[[noreturn]] void too_few_qualities(std::uint64_t bases, std::uint64_t qualities) {
    throw BadInput(fmt::format("{} bases but {} quality values; is the file truncated?", bases, qualities));
}

class FastqParser final : public RecordParser {
public:
    using RecordParser::RecordParser;

private:
    bool read_record() override {
        text_.skip_white_space();
        const int first = text_.next_byte();
        if (first == TextStream::kEnd) return false;
        first_line_ = text_.line();
        if (first != '@')
            throw BadInput(first == '>' ? "a FASTA record follows FASTQ records; give them as two files"
                                        : "a FASTQ record must start with '@'; is a line missing above?");
        text_.skip(1);
        text_.read_text(Until::line_end, "title", title_);

        std::uint64_t bases = 0;
        while (start_sequence_line()) bases += read_sequence_line();
        skip_plus_line();
        skip_qualities(bases);
        return true;
    }

    bool start_sequence_line() {
        text_.skip_white_space();
        const int c = text_.next_byte();
        if (c == TextStream::kEnd) throw BadInput("the file ends before the '+' line; is it truncated?");
        if (c == '@') throw BadInput("the next record starts before this one's '+' line");
        return c != '+';
    }

    // Returns how many characters need a quality, which those that are dropped do too.
    std::uint64_t read_sequence_line() {
        for (std::uint64_t count = 0;;) {
            const std::size_t before = letters_.size();
            take_letters(false);
            count += letters_.size() - before;
            const int c = text_.next_byte();
            if (is_line_end(c) || c == TextStream::kEnd) return count;
            if (!is_blank(c)) ++count;
            if (c == '.') add_unknown_letter();  // Early Illumina software wrote N so.
            if (c == '.' || is_blank(c))
                text_.skip(1);
            else
                take_mark();
        }
    }

    // It may repeat the ID, or the whole title.
    void skip_plus_line() {
        text_.skip(1);
        if (text_.skip_line_end()) return;
        text_.read_text(Until::line_end, "'+' line", plus_line_);
        const std::string_view id = id_of(trimmed(plus_line_, kBlanks));
        const bool is_cut = text_.next_byte() == TextStream::kEnd;
        if (!id.empty() && id != id_of(title()) && !is_cut)
            throw BadInput(fmt::format("the '+' line names another read, {}", quote(id)));
    }

    // '@' is a quality too, so only their number tells where wrapped qualities end. If that does not work
    // out, a later line that starts with '@' was the next record's title.
    void skip_qualities(std::uint64_t bases) {
        std::uint64_t qualities = 0, before_title = 0;
        while (qualities < bases) {
            text_.skip_white_space();
            const int first = text_.next_byte();
            if (first == TextStream::kEnd)
                too_few_qualities(bases, before_title > 0 ? before_title : qualities);
            const bool may_be_title = first == '@' && qualities > 0;
            if (may_be_title) before_title = qualities;
            qualities += skip_quality_run(bases);
            if (qualities > bases) break;
            const int stop = text_.next_byte();
            if (skip_blanks_to_line_end()) continue;
            if (may_be_title && is_blank(stop)) too_few_qualities(bases, before_title);
            throw BadInput(fmt::format("the quality values hold {}; each must be one of '!' to '~'",
                                       name_of_byte(stop)));
        }
        if (before_title > 0 && (qualities > bases || !is_at_next_record()))
            too_few_qualities(bases, before_title);
        if (qualities > bases)
            throw BadInput(fmt::format("the quality values do not match the {} bases", bases));
    }

    // Returns its length; gives up early once that exceeds `limit`.
    std::uint64_t skip_quality_run(std::uint64_t limit) {
        std::uint64_t length = 0;
        do {
            const std::size_t piece = count_qualities(text_.peek().data());
            text_.skip(piece);
            length += piece;
        } while (length <= limit && text_.peek(0).empty() && !text_.peek().empty());
        return length;
    }

    // False if something else follows them.
    bool skip_blanks_to_line_end() {
        while (is_blank(text_.next_byte())) text_.skip(1);
        return is_line_end(text_.next_byte()) || text_.next_byte() == TextStream::kEnd;
    }

    bool is_at_next_record() {
        text_.skip_white_space();
        return text_.next_byte() == '@' || text_.next_byte() == TextStream::kEnd;
    }

    std::string plus_line_;
};

}  // namespace

std::unique_ptr<RecordParser> fastq_parser(TextStream& text, Notes& notes, const LetterRules& rules) {
    return std::make_unique<FastqParser>(text, notes, rules);
}

}  // namespace strandline::input
