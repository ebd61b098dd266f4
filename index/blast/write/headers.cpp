#include "index/blast/write/headers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "index/blast/ber.hpp"
#include "sequence/sequence.hpp"
#include "support/ascii.hpp"
#include "support/error.hpp"
#include "support/words.hpp"
#include "taxonomy/links.hpp"

namespace strandline::blast::writing {
namespace {

constexpr char kNextHeader = '\x01';
// LMDB's keys have at most 511 bytes, and a key may be a little longer than the word.
constexpr std::size_t kLongestIdWord = 500;

// NCBI's makeblastdb turns bytes beyond ASCII into '#' too. We keep them; its programs print them as '#'.
std::string stored_text(std::string_view written) {
    const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7f; };
    std::string text;
    for (;;) {
        const std::size_t plain = std::ranges::find_if(written, is_control) - written.begin();
        text += written.substr(0, plain);
        if (plain == written.size()) return text;
        const char control = written[plain];
        text += control == '\t' ? "   " : control == kNextHeader ? " " : "#";
        written.remove_prefix(plain + 1);
    }
}

[[noreturn]] void refuse_id(std::string_view word, std::string_view fault) {
    throw Error(Fault::input,
                fmt::format("ID '{:.100}' {}, which -parse_seqids does not allow", word, fault));
}

// False if it does not fit.
template <class Number>
bool normalize_number(std::string& digits) {
    const std::optional<Number> number = parse_number<Number>(digits);
    if (number) digits = std::to_string(*number);
    return number.has_value();
}

// "pdb|1ABCA" and "pdb|1ABC_A" mean "pdb|1ABC|A".
void separate_chain(TypedId& id) {
    constexpr std::size_t kEntryLength = 4;
    if (!id.name.empty() || id.main.size() <= kEntryLength) return;
    const bool is_one_letter = id.main.size() == kEntryLength + 1;
    if (!is_one_letter && id.main.find_first_of("_-") != kEntryLength) return;
    id.name = id.main.substr(is_one_letter ? kEntryLength : kEntryLength + 1);
    id.main.resize(kEntryLength);
}

bool normalize(TypedId& id) {
    if (id.kind == IdKind::pdb) separate_chain(id);
    if (id.kind == IdKind::gi) return normalize_number<std::int64_t>(id.main);
    if (layout_of(id.kind) == IdLayout::number) return normalize_number<std::int32_t>(id.main);
    return id.version.empty() || normalize_number<std::int32_t>(id.version);
}

// Reports show the first header's ID, so only that one must be well-formed.
void add_header(std::string text, Alphabet alphabet, Headers& headers) {
    const std::string_view word = std::string_view(text).substr(0, text.find(' '));
    auto [ids, fault] = split_id_word(word, alphabet);
    if (!fault.empty() && headers.empty()) refuse_id(word, fault);
    if (word.size() > kLongestIdWord) refuse_id(word, "is longer than 500 characters");
    if (!std::ranges::all_of(ids, normalize)) refuse_id(word, "has too large a number");
    text.erase(0, word.size() + 1);
    headers.push_back({std::move(ids), std::move(text)});
}

// Where several headers of a title become one, the main taxon is that of the first.
void add_taxa(std::span<const TaxonLink> links, bool is_first, Header& header) {
    for (const TaxonLink link : links) {
        if (std::exchange(is_first, false))
            header.taxon = link.taxon;
        else if (link.taxon != kNoTaxon)
            header.further_taxa.push_back(link.taxon);
    }
}

}  // namespace

Headers parsed_headers(std::string_view title, Alphabet alphabet, std::uint64_t ordinal,
                       const TaxonLinks& taxa) {
    Headers headers;
    for_each_header(title, [&](std::uint32_t number, std::string_view written) {
        std::string text = stored_text(written);
        if (headers.empty()) {
            text.erase(0, text.find_first_not_of(' '));
            if (text.empty()) text = fmt::format("Subject_{}", ordinal + 1);
        }
        const bool has_id = !text.empty() && text.front() != ' ';
        if (has_id)
            add_header(std::move(text), alphabet, headers);
        else
            headers.back().text += text;
        add_taxa(links_of_header(taxa, number), has_id, headers.back());
    });
    return headers;
}

Headers unparsed_headers(std::string_view title, std::uint32_t number, const TaxonLinks& taxa) {
    Headers headers(1);
    headers[0].ids.push_back({IdKind::gnl, std::string(ber::kOrdinalDatabase), std::to_string(number)});
    headers[0].text = stored_text(title);
    add_taxa(taxa, true, headers[0]);
    return headers;
}

bool is_stored_as_number(std::string_view name) {
    return ascii::is_number(name) && name.front() != '0' && parse_number<std::int32_t>(name);
}

}  // namespace strandline::blast::writing
