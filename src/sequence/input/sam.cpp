// The reads of SAM and BAM files. Only name, flags and bases are needed, so they are taken straight from
// the decoded stream: htslib cannot read from one, and sizes its buffers by the lengths that a file claims.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "sequence/input/record_parser.hpp"

namespace strandline::input {
namespace {

constexpr unsigned kReversed = 0x10, kSecondary = 0x100, kSupplementary = 0x800;

class AlignedReadParser : public RecordParser {
public:
    using RecordParser::RecordParser;

protected:
    struct Alignment {
        unsigned flags = 0;
        bool hard_clipped = false;
    };

    virtual bool at_end() = 0;  // Skips headers.
    virtual Alignment read_alignment() = 0;

    [[noreturn]] static void refuse_reference_base() {
        throw BadInput("'=' stands for a base of the reference, which is not in the file");
    }

private:
    bool read_record() final {
        for (; !at_end(); title_.clear(), letters_.clear()) {
            const Alignment alignment = read_alignment();
            if (alignment.flags & (kSecondary | kSupplementary)) continue;
            if (title_ == "*") title_.clear();
            if (alignment.flags & kReversed) letters_.reverse_complement();
            if (alignment.hard_clipped) notes_.add(Note::hard_clipped, first_line_, 1, title_);
            return true;
        }
        return false;
    }
};

class SamParser final : public AlignedReadParser {
public:
    using AlignedReadParser::AlignedReadParser;

private:
    // No read's name starts with '@', so headers may stand anywhere, as in joined files.
    bool at_end() override {
        for (text_.skip_white_space(); text_.next_byte() == '@'; text_.skip_white_space()) text_.skip_line();
        return text_.next_byte() == TextStream::kEnd;
    }

    Alignment read_alignment() override {
        first_line_ = text_.line();
        read_field(title_);
        Alignment alignment;
        read_field(field_);
        const char* end = field_.data() + field_.size();
        if (const auto parsed = std::from_chars(field_.data(), end, alignment.flags);
            parsed.ec != std::errc() || parsed.ptr != end)
            throw BadInput(fmt::format("the SAM flags {} are not a number", quote(field_)));
        for (int column = 3; column <= 9; ++column) {
            read_field(field_);
            if (column == 6) alignment.hard_clipped = field_.find('H') != std::string::npos;
        }
        read_bases();
        skip_qualities();
        text_.skip_text(Until::line_end, kMaxSequenceLength);
        return alignment;
    }

    void end_field() {
        if (text_.next_byte() != '\t') throw BadInput("a SAM line needs 11 fields; is the file truncated?");
        text_.skip(1);
    }

    void read_field(std::string& field) {
        text_.read_text(Until::tab, "SAM field", field);
        end_field();
    }

    void read_bases() {
        if (text_.starts_with("*\t")) text_.skip(1);
        for (;;) {
            take_letters(false);
            const int c = text_.next_byte();
            if (c == '\t' || is_line_end(c) || c == TextStream::kEnd) return end_field();
            if (c == '=') refuse_reference_base();
            if (c == '.') {
                add_unknown_letter();
                text_.skip(1);
            } else {
                take_mark();
            }
        }
    }

    void skip_qualities() {
        const bool starred = text_.next_byte() == '*';
        const std::uint64_t count = text_.skip_text(Until::tab, letters_.size() + 1);
        if (count != letters_.size() && !(starred && count == 1))
            throw BadInput(fmt::format("the quality values do not match the {} bases; is the file truncated?",
                                       letters_.size()));
    }

    std::string field_;
};

class BamParser final : public AlignedReadParser {
public:
    using AlignedReadParser::AlignedReadParser;

private:
    static constexpr std::size_t kFixedBytes = 32;  // Of a record, between its size and its name.
    static constexpr unsigned kHardClip = 5;        // As a CIGAR operation.

    void skip_header() {
        skip(4);
        skip(take_number(4));  // The header's text.
        for (std::uint64_t references = take_number(4); references > 0; --references)
            skip(take_number(4) + 4);
    }

    bool at_end() override {
        // Joined files have further headers. A record would have to be 21,840,194 bytes long to start so.
        while (text_.starts_with("BAM\1")) skip_header();
        return text_.peek().empty();
    }

    Alignment read_alignment() override {
        const std::uint64_t size = take_number(4);
        const std::string_view fixed = take(kFixedBytes);
        const std::uint64_t name_bytes = number(fixed.substr(8, 1)), operations = number(fixed.substr(12, 2)),
                            bases = number(fixed.substr(16, 4));
        Alignment alignment{static_cast<unsigned>(number(fixed.substr(14, 2)))};
        const std::uint64_t before_qualities = kFixedBytes + name_bytes + 4 * operations + (bases + 1) / 2;
        if (name_bytes == 0 || before_qualities + bases > size)
            throw BadInput("the BAM data is damaged (a record is shorter than its parts)");

        const std::string_view name = take(name_bytes);
        title_ = name.substr(0, name.find('\0'));
        if (name.back() != '\0' || std::ranges::any_of(title_, is_line_end))
            throw BadInput("the BAM data is damaged (invalid read name)");
        for (std::uint64_t i = 0; i < operations; ++i)
            alignment.hard_clipped |= take_number(4) % 16 == kHardClip;
        read_bases(bases);
        skip(size - before_qualities);
        return alignment;
    }

    // Two to a byte, the first in the high half.
    void read_bases(std::uint64_t left) {
        static constexpr auto kCodes = [] {
            std::array<Letter, 16> codes{kNotALetter};
            for (Letter base = 0; base <= kAnyBase; ++base) codes[base_set(base)] = base;
            return codes;
        }();
        while (left > 0) {
            const std::size_t count = std::min<std::uint64_t>(left, ByteStream::kBlock);
            Letter* const codes = letters_.room(count + 1);
            Letter* out = codes;
            for (const unsigned char pair : take((count + 1) / 2)) {
                *out++ = kCodes[pair >> 4];
                *out++ = kCodes[pair & 15];
            }
            if (std::count(codes, codes + count, kNotALetter) > 0) refuse_reference_base();
            letters_.commit(count);
            left -= count;
        }
    }

    static std::uint64_t number(std::string_view little_endian) {
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < little_endian.size(); ++i)
            value |= std::uint64_t{static_cast<unsigned char>(little_endian[i])} << 8 * i;
        return value;
    }

    // Valid until the next call.
    std::string_view take(std::size_t count) {
        const std::string_view window = text_.peek(count);
        if (window.size() < count)
            throw BadInput("the BAM data ends inside a record; is the file truncated?");
        text_.skip(count);
        return window.substr(0, count);
    }

    std::uint64_t take_number(std::size_t bytes) { return number(take(bytes)); }

    void skip(std::uint64_t count) {
        while (count > 0) count -= take(std::min<std::uint64_t>(count, ByteStream::kBlock)).size();
    }
};

}  // namespace

std::unique_ptr<RecordParser> sam_parser(TextStream& text, Notes& notes, const LetterRules& rules) {
    return std::make_unique<SamParser>(text, notes, rules);
}

std::unique_ptr<RecordParser> bam_parser(TextStream& text, Notes& notes, const LetterRules& rules) {
    return std::make_unique<BamParser>(text, notes, rules);
}

}  // namespace strandline::input
