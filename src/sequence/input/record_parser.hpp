// What the parsers of all formats share: the text, the record being read, and the handling of letters.
#pragma once
#include <array>
#include <string>

#include "sequence/input/encode_run.hpp"
#include "sequence/input/letter_buffer.hpp"
#include "sequence/input/notes.hpp"
#include "sequence/input/text_stream.hpp"

namespace strandline::input {

struct LetterRules {
    Alphabet alphabet = Alphabet::protein;
    bool drop_foreign = false;  // Letters that DNA does not have; refused otherwise.
    std::uint64_t max_length = kMaxSequenceLength;
    // In FASTA: a '-' is an unknown letter, not a gap to be dropped; a line that begins with '!' is a
    // comment.
    bool keep_dashes = false, bang_comments = false;
    bool keep_final_stops = false;
};

class RecordParser {
public:
    RecordParser(TextStream& text, Notes& notes, const LetterRules& rules);
    virtual ~RecordParser() = default;

    // Reads a record, which may lack title or letters; false at the end. Throws BadInput.
    bool next();

    // These describe the record last read, or as much of it as came before an exception.
    [[nodiscard]] std::string_view title() const { return trimmed(title_, kBlanks); }
    [[nodiscard]] std::string_view title_as_written() const { return title_; }
    [[nodiscard]] LetterBuffer& letters() { return letters_; }
    [[nodiscard]] std::uint64_t first_line() const { return first_line_; }

protected:
    virtual bool read_record() = 0;

    // Takes letters of either case, and line ends if `cross_lines`, until something else is next. Returns the
    // last byte taken, or 0.
    char take_letters(bool cross_lines);
    // Takes the next byte if it is a stop, a gap, an unknown or a foreign letter, and refuses it otherwise.
    void take_mark();
    void add_unknown_letter();
    [[nodiscard]] Letter unknown_letter() const;

    TextStream& text_;
    Notes& notes_;
    std::string title_;
    LetterBuffer letters_;
    std::uint64_t first_line_ = 0;  // 0 in a binary format.
    LetterRules rules_;

private:
    std::array<CaseTable, 2> tables_;  // Upper case, lower case.
};

enum class Format { fasta, fastq, sam, bam };

// FASTA's first record may lack its header.
[[nodiscard]] std::unique_ptr<RecordParser> fasta_parser(TextStream& text, Notes& notes,
                                                         const LetterRules& rules);
[[nodiscard]] std::unique_ptr<RecordParser> fastq_parser(TextStream& text, Notes& notes,
                                                         const LetterRules& rules);
// These give each read once, as it was sequenced.
[[nodiscard]] std::unique_ptr<RecordParser> sam_parser(TextStream& text, Notes& notes,
                                                       const LetterRules& rules);
[[nodiscard]] std::unique_ptr<RecordParser> bam_parser(TextStream& text, Notes& notes,
                                                       const LetterRules& rules);

[[nodiscard]] std::unique_ptr<RecordParser> make_parser(Format format, TextStream& text, Notes& notes,
                                                        const LetterRules& rules);

}  // namespace strandline::input
