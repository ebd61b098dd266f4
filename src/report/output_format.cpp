#include "report/output_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <span>
#include <utility>

#include "report/columns.hpp"
#include "report/text.hpp"
#include "support/error.hpp"
#include "support/words.hpp"

namespace strandline {
namespace {

using Words = std::span<const std::string>;

struct FormatName {
    std::string_view name;
    FormatKind kind;
    std::string_view ending;
    std::string_view meaning = {};  // Of a number.
};

constexpr auto kFormatNames = std::to_array<FormatName>({
    {"0", FormatKind::pairwise, ".txt", "pairwise"},
    {"5", FormatKind::xml, ".xml", "XML"},
    {"6", FormatKind::tabular, ".tsv", "tabular"},
    {"7", FormatKind::commented, ".tsv", "with comments"},
    {"10", FormatKind::csv, ".csv", "CSV"},
    {"15", FormatKind::json, ".json", "JSON"},
    {"17", FormatKind::sam, ".sam", "SAM"},
    {"sam", FormatKind::sam, ".sam"},
    {"bam", FormatKind::bam, ".bam"},
    {"html", FormatKind::html, ".html"},
    {"table", FormatKind::table, ".txt"},
    {"a3m", FormatKind::a3m, ".a3m"},
    {"sto", FormatKind::stockholm, ".sto"},
    {"afa", FormatKind::aligned_fasta, ".afa"},
});

// BLAST's program names refuse these.
constexpr auto kNativeFormatNames = std::to_array<FormatName>({
    {"tsv", FormatKind::tabular, ".tsv"},
    {"csv", FormatKind::csv, ".csv"},
    {"xml", FormatKind::xml, ".xml"},
    {"json", FormatKind::json, ".json"},
    {"pairwise", FormatKind::pairwise, ".txt"},
    {"paf", FormatKind::paf, ".paf"},
    {"bed", FormatKind::bed, ".bed"},
    {"gff", FormatKind::gff, ".gff"},
    {"gff3", FormatKind::gff, ".gff"},
});

std::vector<FormatName> known_formats(bool like_blast) {
    std::vector<FormatName> formats(kFormatNames.begin(), kFormatNames.end());
    if (!like_blast) formats.insert(formats.begin(), kNativeFormatNames.begin(), kNativeFormatNames.end());
    return formats;
}

[[noreturn]] void refuse(const std::string& message) { throw Error(Fault::usage, printable(message)); }

FormatKind find_kind(std::string_view name, bool like_blast) {
    const std::vector<FormatName> formats = known_formats(like_blast);
    const auto found = std::ranges::find(formats, name, &FormatName::name);
    if (found != formats.end()) return found->kind;
    std::string names;
    for (const FormatName& format : formats) {
        names.append(names.empty() ? "" : ", ").append(format.name);
        if (!format.meaning.empty()) names += fmt::format(" ({})", format.meaning);
    }
    refuse(fmt::format("output format '{}' is not supported; choose from {}", name, names));
}

// BLAST prints a column only once, and takes "-name" to remove one.
void read_columns(Words words, bool like_blast, OutputFormat& format) {
    constexpr std::string_view kDelimiter = "delim=";
    std::vector<std::string>& columns = format.columns;
    for (const std::string_view word : words) {
        if (word == "std") {
            read_columns(split(kStandardColumns), like_blast, format);
        } else if (word.starts_with(kDelimiter)) {
            if (word.size() > kDelimiter.size())
                format.delimiter = word.substr(kDelimiter.size());
            else if (!like_blast)
                refuse("'delim=' needs a delimiter, as in 'delim=;'");
        } else if (word.starts_with('-') && find_column(word.substr(1)) != nullptr) {
            std::erase(columns, word.substr(1));
        } else if (const Column* known = find_column(word)) {
            if (!like_blast || (!known->is_native_only && std::ranges::count(columns, word) == 0))
                columns.emplace_back(word);
        } else if (!like_blast) {
            std::string names = "std";
            for (const Column& column : all_columns()) names.append(" ").append(column.name);
            refuse(fmt::format("there is no column '{}'; choose from {}", word, names));
        }
    }
}

void read_sam_words(Words words, bool like_blast, OutputFormat& format) {
    format.with_letters = format.subjects_are_references = false;
    for (const std::string_view word : words) {
        if (word == "SQ")
            format.with_letters = true;
        else if (word == "SR")
            format.subjects_are_references = true;
        else if (!like_blast)
            refuse(fmt::format("output format 17 takes the words SQ and SR, not '{}'", word));
    }
}

// The meaning of the one word that may follow a format's name, if it is there.
template <class Meaning>
std::optional<Meaning> read_choice(Words words,
                                   std::initializer_list<std::pair<std::string_view, Meaning>> choices) {
    if (words.size() == 1) return std::nullopt;
    std::vector<std::string> allowed;
    for (const auto& [word, meaning] : choices) {
        if (words.size() == 2 && words[1] == word) return meaning;
        allowed.emplace_back(word);
    }
    refuse(fmt::format("output format {} takes one of the words {}, not '{}'", words.front(),
                       join(allowed, ", "), join({words.begin() + 1, words.end()}, " ")));
}

}  // namespace

std::string_view file_ending(FormatKind kind) {
    const std::vector<FormatName> formats = known_formats(false);
    const auto found = std::ranges::find(formats, kind, &FormatName::kind);
    return found != formats.end() ? found->ending : ".txt";
}

OutputFormat parse_output_format(const std::string& text, bool like_blast) {
    const std::vector<std::string> words = split(text);
    OutputFormat format{.kind = find_kind(words.empty() ? "" : words.front(), like_blast)};
    const Words rest = Words(words).subspan(1);
    if (has_columns(format.kind)) {
        read_columns(rest, like_blast, format);
        if (format.columns.empty()) read_columns(split(kStandardColumns), like_blast, format);
    } else if (words.front() == "17") {
        read_sam_words(rest, like_blast, format);
    } else if (format.kind == FormatKind::bed || format.kind == FormatKind::gff) {
        format.feature_side = read_choice<AlignmentSide>(
            words, {{"query", AlignmentSide::query}, {"subject", AlignmentSide::subject}});
    } else if (format.kind == FormatKind::table && !like_blast) {
        using enum TableLayout;
        format.table_layout =
            read_choice<TableLayout>(words, {{"subjects", subjects}, {"loci", loci}, {"sites", sites}});
    } else if (!rest.empty() && !like_blast) {
        refuse(fmt::format("output format {} takes no columns; tsv, csv, 6, 7 and 10 do", words.front()));
    }
    return format;
}

}  // namespace strandline
