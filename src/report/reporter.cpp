#include "report/reporter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "report/columns.hpp"
#include "report/formats.hpp"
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

[[noreturn]] void refuse(const std::string& message) { throw Error(Fault::usage, printable(message)); }

FormatKind find_kind(std::string_view name) {
    const auto* found = std::ranges::find(kFormatNames, name, &FormatName::name);
    if (found != kFormatNames.end()) return found->kind;
    std::string names;
    for (const FormatName& format : kFormatNames) {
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
        } else if (find_column(word) != nullptr) {
            if (!like_blast || std::ranges::find(columns, word) == columns.end()) columns.emplace_back(word);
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

}  // namespace

std::string_view file_ending(FormatKind kind) {
    const auto* found = std::ranges::find(kFormatNames, kind, &FormatName::kind);
    return found != kFormatNames.end() ? found->ending : ".txt";
}

OutputFormat parse_output_format(const std::string& text, bool like_blast) {
    const std::vector<std::string> words = split(text);
    OutputFormat format{.kind = find_kind(words.empty() ? "" : words.front())};
    const Words rest = Words(words).subspan(1);
    if (has_columns(format.kind)) {
        read_columns(rest, like_blast, format);
        if (format.columns.empty()) read_columns(split(kStandardColumns), like_blast, format);
    } else if (words.front() == "17") {
        read_sam_words(rest, like_blast, format);
    } else if (!rest.empty() && !like_blast) {
        refuse(fmt::format("output format {} takes no columns; 6, 7 and 10 do", words.front()));
    }
    return format;
}

std::unique_ptr<Reporter> make_reporter(const OutputFormat& format, const ReportContext& context,
                                        const ByteSink& out) {
    switch (format.kind) {
        case FormatKind::alignments:
            return make_alignments_reporter(format, context, out);
        case FormatKind::html:
            return make_html_reporter(format, context, out);
        case FormatKind::json:
            return make_json_reporter(format, context, out);
        case FormatKind::a3m:
        case FormatKind::stockholm:
        case FormatKind::aligned_fasta:
            return make_msa_reporter(format, context, out);
        case FormatKind::pairwise:
            return make_pairwise_reporter(format, context, out);
        case FormatKind::table:
            return make_table_reporter(format, context, out);
        case FormatKind::xml:
            return make_xml_reporter(format, context, out);
        case FormatKind::sam:
        case FormatKind::bam:
            return make_sam_reporter(format, context, out);
        case FormatKind::tabular:
        case FormatKind::commented:
        case FormatKind::csv:
            break;
    }
    return make_tabular_reporter(format, context, out);
}

}  // namespace strandline
