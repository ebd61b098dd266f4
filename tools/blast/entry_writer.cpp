#include "blast/entry_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "blast/taxon_fields.hpp"
#include "blast/template.hpp"
#include "index/blast/ids/asked_id.hpp"
#include "report/text.hpp"
#include "support/words.hpp"
#include "taxonomy/links.hpp"

namespace strandline {
namespace {

constexpr std::string_view kKnownFields = "fsaigotlTXeLCSNBKP", kHeaderFields = "faigtTXeLCSNBKP";
constexpr std::string_view kNextHeader = " >";

// %i
std::string tagged_id(const SeqId& id) {
    const std::string_view seqid = without_gi(id);
    return std::string(seqid.find('|') == std::string_view::npos ? "lcl|" : "").append(seqid);
}

std::string full_id(const SeqId& id) {
    const std::string tagged = tagged_id(id);
    return id.gi == 0 || tagged.starts_with("gi|") ? tagged : fmt::format("gi|{}|{}", id.gi, tagged);
}

// The title of -long_seqids has neither final punctuation nor runs of blanks.
std::string tidied_title(std::string_view title) {
    return join(split(without_final_punctuation(title), " "), " ");
}

// BLAST looks for further headers in the text, so it also finds those that makeblastdb took for part of a
// title.
std::string with_short_ids(std::string_view title, std::string_view separator, Alphabet alphabet) {
    std::string text;
    for (std::size_t at = 0; (at = title.find(kNextHeader)) != std::string_view::npos;) {
        text += title.substr(0, at);
        title.remove_prefix(at + kNextHeader.size());
        const std::string_view word = title.substr(0, title.find(' '));
        const SeqId id = parse_seq_id(word, alphabet);
        if (word.find('|') == std::string_view::npos || !id.fault.empty() ||
            (id.is_local && id.seqid == word)) {
            text += kNextHeader;
            continue;
        }
        text.append(separator).append(short_id(id));
        title.remove_prefix(word.size());
    }
    return text.append(title);
}

}  // namespace

// An entry of a non-redundant database has several.
struct EntryWriter::Header {
    SeqId id;
    std::string title;  // Without a parsed ID, it is the whole header, and `id` is the ordinal.
    bool is_parsed = false;
    TaxonLinks taxa = {};
};

EntryWriter::EntryWriter(const Arguments& arguments, const Database& database, OutputFile& out)
    : database_(database),
      out_(out),
      format_(arguments.text("outfmt").value_or("%f")),
      line_length_(arguments.count("line_length", 1).value_or(80)),
      long_ids_(arguments.has("long_seqids")),
      ctrl_a_(arguments.has("ctrl_a")),
      target_only_(arguments.has("target_only")) {
    if (format_.find("%f") != std::string::npos) format_ = "%f";
    fields_ = fields_in(format_, kKnownFields);
}

void EntryWriter::write(std::uint64_t subject, const EntryRequest& request) {
    const Alphabet alphabet = database_.alphabet();
    const bool is_reversed = request.is_minus && alphabet == Alphabet::dna;
    std::string letters, range;
    if (has_field("fs")) {
        const std::uint64_t length = database_.letters_of(subject).size();
        Positions part{1, length};
        if (request.range && request.range->from <= length) {  // BLAST ignores one that begins beyond.
            part = {request.range->from, std::min(request.range->to, length)};
            range = is_reversed ? fmt::format(":c{}-{}", part.to, part.from)
                                : fmt::format(":{}-{}", part.from, part.to);
        }
        const Interval interval{static_cast<std::uint32_t>(part.from - 1),
                                static_cast<std::uint32_t>(part.to)};
        letters = text_of(untitled_excerpt(database_, subject, interval), alphabet, is_reversed);
    }
    // A format that shows nothing of the headers has one line, however many there are.
    const std::vector<Header> headers =
        has_field(kHeaderFields) ? headers_of(subject, request) : std::vector<Header>(1);
    if (has_field("f"))
        return write_fasta(fasta_header(headers, range, request), letters, line_length_, out_.sink());
    for (const Header& header : headers) {
        out_.write(fill_template(format_, kKnownFields, [&](char name) {
            return name == 's' ? letters : field(name, header, subject);
        }));
        out_.write("\n");
    }
}

bool EntryWriter::has_field(std::string_view names) const {
    return fields_.find_first_of(names) != std::string::npos;
}

std::vector<EntryWriter::Header> EntryWriter::headers_of(std::uint64_t subject,
                                                         const EntryRequest& request) const {
    const Alphabet alphabet = database_.alphabet();
    const bool is_parsed = database_.has_parsed_id(subject);
    SubjectHeaders stored = database_.headers(subject);
    if (target_only_ && request.headers) request.headers->narrow(stored.title, stored.taxa, is_parsed);
    if (!is_parsed) {
        const std::string ordinal = fmt::format("gnl|BL_ORD_ID|{}", database_.input_position(subject));
        return {{parse_seq_id(ordinal, alphabet), printable(stored.title), false, std::move(stored.taxa)}};
    }
    std::vector<Header> headers;
    bool has_target = false;
    for_each_header(stored.title, [&](std::uint32_t number, std::string_view text) {
        if (text.empty() || has_target) return;
        const std::string_view word = id_of(text);
        has_target = target_only_ && blast::AskedId(request.id, alphabet).names(word);
        if (has_target) headers.clear();
        const std::span<const TaxonLink> taxa = links_of_header(stored.taxa, number);
        headers.push_back({parse_seq_id(word, alphabet),
                           printable(text.substr(std::min(word.size() + 1, text.size()))),
                           true,
                           {taxa.begin(), taxa.end()}});
    });
    if (headers.empty()) headers.emplace_back();
    return headers;
}

std::string EntryWriter::fasta_header(const std::vector<Header>& headers, const std::string& range,
                                      const EntryRequest& request) const {
    const Header& first = headers.front();
    std::string title = first.title;
    for (const Header& header : std::span(headers).subspan(1))
        title += fmt::format("{}>{} {}", title.empty() ? "" : " ", full_id(header.id), header.title);

    if (long_ids_) {
        constexpr std::string_view kNextGi = " >gi|";  // BLAST 2.12 puts a Ctrl-A before no other kind.
        for (std::size_t at = 0; ctrl_a_ && (at = title.find(kNextGi, at)) != std::string::npos;)
            title.replace(at, kNextHeader.size(), 1, '\x01');
        title = tidied_title(title);
        const bool is_gi_enough = first.id.gi != 0 && tagged_id(first.id).starts_with("lcl|");
        return (is_gi_enough ? fmt::format("gi|{}", first.id.gi) : full_id(first.id)) + range +
               (title.empty() ? "" : " ") + title;
    }
    if (!first.is_parsed) {
        if (range.empty()) return title;
        // BLAST knows no ID here. Whoever asked by the first word, which BLAST cannot, gets the range after
        // it.
        return request.id.empty() ? range + ' ' + title : title.insert(id_of(title).size(), range);
    }
    if (!first.id.is_local)
        title = with_short_ids(title, ctrl_a_ ? "\x01" : kNextHeader, database_.alphabet());
    return short_id(first.id) + range + ' ' + title;
}

std::string EntryWriter::field(char name, const Header& header, std::uint64_t subject) const {
    switch (name) {
        case 'a':
            return short_id(header.id);
        case 'i':
            return tagged_id(header.id);
        case 'g':
            return header.id.gi != 0 ? std::to_string(header.id.gi) : "N/A";
        case 'o':
            return std::to_string(database_.input_position(subject));
        case 't':
            return header.title;
        case 'l':
            return std::to_string(database_.letters_of(subject).size());
        case 'e':
            return "0";
        case 'P':
            return "-1";
        default:
            return taxon_field(name, header.taxa, database_);
    }
}

}  // namespace strandline
