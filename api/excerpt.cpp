#include "api/excerpt.hpp"

#include <algorithm>
#include <cctype>

#include "support/words.hpp"

namespace strandline {
namespace {

// What lies within `part`, counted from its beginning.
std::vector<Interval> clipped(const std::vector<Interval>& intervals, Interval part) {
    std::vector<Interval> inside;
    for (const Interval interval : intervals) {
        const std::uint32_t begin = std::max(interval.begin, part.begin),
                            end = std::min(interval.end, part.end);
        if (begin < end) inside.push_back({begin - part.begin, end - part.begin});
    }
    return inside;
}

}  // namespace

std::optional<Positions> parse_positions(std::string_view text) {
    const std::size_t dash = text.find('-');
    if (dash == std::string_view::npos) return std::nullopt;
    const std::uint64_t from = parse_number<std::uint64_t>(text.substr(0, dash)).value_or(0);
    const std::uint64_t to = dash + 1 == text.size()
                                 ? kMaxSequenceLength
                                 : parse_number<std::uint64_t>(text.substr(dash + 1)).value_or(0);
    if (from == 0 || to == 0) return std::nullopt;
    return Positions{from, to};
}

Sequence excerpt(const Sequence& sequence, Interval part) {
    return {sequence.title,
            {sequence.letters.begin() + part.begin, sequence.letters.begin() + part.end},
            clipped(sequence.lowercase, part)};
}

Sequence untitled_excerpt(const Database& database, std::uint64_t subject, Interval part) {
    const std::uint64_t first = database.letters_of(subject).begin;
    const Range letters{first + part.begin, first + part.end};
    Sequence sequence{"", std::vector<Letter>(part.size()), database.lowercase(letters)};
    database.read(letters, sequence.letters.data());
    return sequence;
}

Sequence excerpt(const Database& database, std::uint64_t subject, Interval part) {
    Sequence sequence = untitled_excerpt(database, subject, part);
    SubjectHeaders headers = database.headers(subject);
    sequence.title = std::move(headers.title);
    sequence.taxa = std::move(headers.taxa);
    return sequence;
}

Sequence whole_subject(const Database& database, std::uint64_t subject) {
    return excerpt(database, subject, {0, static_cast<std::uint32_t>(database.letters_of(subject).size())});
}

std::string text_of(const Sequence& sequence, Alphabet alphabet, bool reverse_complemented) {
    std::string text = decode(sequence.letters, alphabet);
    if (reverse_complemented)
        std::ranges::transform(sequence.letters, text.begin(),
                               [](Letter base) { return kDnaLetters[complement(base)]; });
    for (const Interval interval : sequence.lowercase)
        for (std::uint32_t i = interval.begin; i < interval.end; ++i)
            text[i] = static_cast<char>(std::tolower(text[i]));
    if (reverse_complemented) std::ranges::reverse(text);
    return text;
}

void write_fasta(std::string_view title, std::string_view letters, std::size_t line_length,
                 const ByteSink& out) {
    out(">");
    out(title);
    out("\n");
    for (std::size_t begin = 0; begin < letters.size(); begin += line_length) {
        out(letters.substr(begin, line_length));
        out("\n");
    }
}

}  // namespace strandline
