// FASTQ, wrapped or not. Qualities are counted, which shows damage, and dropped.
#include <fmt/format.h>

#include "sequence/input/record_parser.hpp"

namespace strandline::input {
namespace {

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

        std::uint64_t bases = 0, lines = 0;
        for (; start_sequence_line(); ++lines) bases += read_sequence_line();
        text_.skip_line();
        skip_qualities(bases, lines > 1);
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

    void skip_qualities(std::uint64_t bases, bool wrapped) {
        std::uint64_t qualities = 0;
        while (qualities < bases) {
            text_.skip_white_space();
            const int c = text_.next_byte();
            // '@' is a quality too, but a second line of them is unlikely after a single line of bases.
            if (c == TextStream::kEnd || (c == '@' && qualities > 0 && !wrapped)) break;
            qualities += text_.skip_text(Until::line_end, bases);
        }
        if (qualities < bases)
            throw BadInput(
                fmt::format("{} bases but {} quality values; is the file truncated?", bases, qualities));
        if (qualities > bases)
            throw BadInput(fmt::format("the quality values do not match the {} bases", bases));
    }
};

}  // namespace

std::unique_ptr<RecordParser> fastq_parser(TextStream& text, Notes& notes, const LetterRules& rules) {
    return std::make_unique<FastqParser>(text, notes, rules);
}

}  // namespace strandline::input
