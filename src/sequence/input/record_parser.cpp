#include "sequence/input/record_parser.hpp"

#include <fmt/format.h>

namespace strandline::input {

RecordParser::RecordParser(TextStream& text, Notes& notes, const LetterRules& rules)
    : text_(text),
      notes_(notes),
      letters_(rules.max_length),
      rules_(rules),
      tables_{case_table(rules.alphabet, false), case_table(rules.alphabet, true)} {}

bool RecordParser::next() {
    title_.clear();
    letters_.clear();
    if (!read_record()) return false;
    if (rules_.alphabet == Alphabet::protein && !rules_.keep_final_stops) letters_.drop_trailing(kStop);
    return true;
}

char RecordParser::take_letters(bool cross_lines) {
    const auto& codes = letter_codes(rules_.alphabet);
    char last = 0;
    for (int c = text_.next_byte(); (is_upper(c) || is_lower(c)) && codes[c] != kNotALetter;
         c = text_.next_byte()) {
        letters_.set_lowercase(is_lower(c));
        const std::string_view window = text_.peek();
        const EncodedRun run = encode_run(window.data(), tables_[is_lower(c)], cross_lines,
                                          letters_.room(window.size() + ByteStream::kPadding));
        last = window[run.bytes - 1];
        text_.skip(run.bytes);
        text_.count_lines(run.lines);
        letters_.commit(run.letters);
    }
    return last;
}

void RecordParser::add_unknown_letter() {
    notes_.add(Note::unknown_letter, text_.line());
    letters_.push_back(unknown_letter());
}

Letter RecordParser::unknown_letter() const {
    return rules_.alphabet == Alphabet::protein ? kAnyResidue : kAnyBase;
}

void RecordParser::take_mark() {
    const int c = text_.next_byte();
    if (c == '-' || c == '.' || c == '~') {
        notes_.add(Note::gap, text_.line());
    } else if (c == '*' && rules_.alphabet == Alphabet::protein) {
        letters_.push_back(kStop);
    } else if (c == '?' || c == 'X' || c == 'x') {
        if (c != '?') letters_.set_lowercase(c == 'x');
        add_unknown_letter();
    } else if (is_upper(c) || is_lower(c) || c == '*') {
        if (!rules_.drop_foreign)
            throw BadInput(fmt::format("'{:c}' is not a letter of DNA; is this a protein?", c));
        notes_.add(Note::foreign_letter, text_.line());
    } else if (c > ' ' && c < 0x7f) {
        throw BadInput(fmt::format("'{:c}' cannot be part of a sequence", c));
    } else {
        throw BadInput(fmt::format("the byte {:#04x} cannot be part of a sequence", c));
    }
    text_.skip(1);
}

std::unique_ptr<RecordParser> make_parser(Format format, TextStream& text, Notes& notes,
                                          const LetterRules& rules) {
    constexpr std::array kMakers = {fasta_parser, fastq_parser, sam_parser, bam_parser};
    return kMakers[static_cast<std::size_t>(format)](text, notes, rules);
}

}  // namespace strandline::input
