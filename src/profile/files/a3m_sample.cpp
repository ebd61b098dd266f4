#include "profile/files/a3m_sample.hpp"

#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include "profile/files/alignment_parser.hpp"
#include "sequence/input/format_detection.hpp"
#include "sequence/input/type_detection.hpp"

namespace strandline::input {
namespace {

// The closest relatives come first, and thousands of them may lack an insertion.
constexpr std::size_t kLargestSample = 64 * ByteStream::kBlock;

struct SampledRow {
    std::string matches;         // Its capitals and dashes.
    std::size_t characters = 0;  // With lower case and dots.
    std::size_t lower_case = 0;
    std::size_t first_insertion = std::string::npos;  // The matches before it, of which there are some.

    void add(std::string_view line) {
        for (const char c : line) {
            if (is_upper(c) || c == '-') matches += c;
            if (is_lower(c) && !matches.empty()) first_insertion = std::min(first_insertion, matches.size());
            lower_case += is_lower(c);
            characters += is_upper(c) || is_lower(c) || is_gap_mark(c);
        }
    }

    [[nodiscard]] bool has_inner_insertion() const { return first_insertion < matches.size(); }
};

// Of rows with equally many matches. Unrelated proteins agree in about 6% of them, and peptides by chance.
bool are_related(const SampledRow& one, const SampledRow& other) {
    constexpr std::size_t kLeastColumns = 30, kColumnsPerIdentity = 4;
    const std::size_t identities =
        std::inner_product(one.matches.begin(), one.matches.end(), other.matches.begin(), std::size_t{0},
                           std::plus(), std::equal_to());
    return one.matches.size() >= kLeastColumns && kColumnsPerIdentity * identities >= one.matches.size();
}

class Evidence {
public:
    void add(SampledRow row) {
        if (!first_) {
            first_ = std::move(row);
        } else if (row.matches.empty() || row.matches.size() != first_->matches.size()) {
            ++misfits_;
        } else {
            ++fits_;
            has_gaps_ |= row.matches.find('-') != std::string::npos;
            // In aligned FASTA and among peptides of one length, lower case leaves the rows equally long.
            const bool is_uneven =
                row.characters != first_->characters && row.lower_case != first_->lower_case;
            has_uneven_rows_ |= is_uneven;
            has_inserting_relative_ |= is_uneven && first_->lower_case == 0 && row.has_inner_insertion() &&
                                       are_related(*first_, row);
        }
    }

    void end_alignment(bool at_zero_byte) {
        first_.reset();
        has_zero_byte_ |= at_zero_byte;
    }

    [[nodiscard]] bool shows_a3m() const {
        return fits_ > misfits_ &&
               (has_zero_byte_ || has_inserting_relative_ || (has_gaps_ && has_uneven_rows_));
    }
    [[nodiscard]] bool shows_alignment() const { return fits_ > misfits_ && has_gaps_; }

private:
    std::optional<SampledRow> first_;  // Of the current alignment.
    std::size_t fits_ = 0, misfits_ = 0;
    bool has_gaps_ = false, has_uneven_rows_ = false, has_inserting_relative_ = false, has_zero_byte_ = false;
};

// A record that the sample's end may have cut is left out.
Evidence weigh_records(TextStream& text, bool is_whole_file) {
    Evidence evidence;
    AlignmentLines lines(text);
    std::optional<SampledRow> row;
    try {
        for (int c = lines.peek(); c != TextStream::kEnd; c = lines.peek()) {
            if (row && (c == '>' || c == '#' || c == '\0')) evidence.add(*std::exchange(row, std::nullopt));
            if (c == '#' || c == '\0') evidence.end_alignment(c == '\0');
            if (c == '\0') {
                text.skip(1);
                continue;
            }
            const std::string_view line = lines.take();
            if (c == '>' && !names_annotation(trimmed(line.substr(1))))
                row.emplace();
            else if (row && c != ';')
                row->add(line);
        }
    } catch (const BadInput&) {
        return evidence;  // The real reading will find the damage.
    }
    if (row && is_whole_file) evidence.add(std::move(*row));
    return evidence;
}

bool starts_with_proteins(TextStream& text) try {
    Notes unused;
    return find_first_record(text, unused) == Format::fasta &&
           sample_letters(Format::fasta, text).likely() == Alphabet::protein;
} catch (const BadInput&) {
    return false;
}

}  // namespace

bool looks_like_a3m(ByteStream& bytes) {
    for (std::size_t size = ByteStream::kBlock;; size *= 4) {
        const std::string_view start = bytes.peek(size).substr(0, size);
        TextStream text(ByteStream::of_text(start));
        if (!starts_with_proteins(text)) return false;
        const Evidence evidence = weigh_records(text, start.size() < size);
        if (evidence.shows_a3m()) return true;
        if (!evidence.shows_alignment() || start.size() < size || size >= kLargestSample) return false;
    }
}

}  // namespace strandline::input
