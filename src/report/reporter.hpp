// Writes results in one of the output formats.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/thinning.hpp"
#include "scan/subject_set.hpp"
#include "search/options.hpp"
#include "search/result.hpp"
#include "support/byte_sink.hpp"
#include "support/thread_pool.hpp"

namespace strandline {

// `alignments` is the lean pairwise layout of `strandline align`. It needs no database in its context.
enum class FormatKind {
    pairwise,
    xml,
    tabular,
    commented,
    csv,
    json,
    sam,
    bam,
    html,
    table,
    alignments,
    a3m,
    stockholm,
    aligned_fasta
};

[[nodiscard]] constexpr bool has_columns(FormatKind kind) {
    return kind == FormatKind::tabular || kind == FormatKind::commented || kind == FormatKind::csv;
}

[[nodiscard]] constexpr bool is_multiple_alignment(FormatKind kind) {
    return kind == FormatKind::a3m || kind == FormatKind::stockholm || kind == FormatKind::aligned_fasta;
}

// Of a file in that format, with its dot.
[[nodiscard]] std::string_view file_ending(FormatKind kind);

struct OutputFormat {
    FormatKind kind = FormatKind::tabular;
    std::vector<std::string> columns = {};  // Of the tabular formats, with "std" spelled out.
    std::optional<std::string> delimiter = std::nullopt;
    bool header = false, no_hit_rows = false;  // Tabular formats.
    // The pairwise format: subjects in its table, subjects with alignments, columns in a row.
    std::optional<std::uint64_t> descriptions = std::nullopt, alignments = std::nullopt;
    unsigned line_length = 60;
    // SAM and BAM. BLAST's format 17 has these two only with its words SQ and SR.
    bool with_letters = true, subjects_are_references = true;
    Thinning thinning = {};  // Multiple alignments.
};

// Reads the value of --outfmt: "6 qseqid sseqid", "sam". Throws Fault::usage. BLAST drops the columns that
// it does not know; so does this if `like_blast` is set.
[[nodiscard]] OutputFormat parse_output_format(const std::string& text, bool like_blast = false);

// Where a report is shown.
struct Screen {
    std::size_t width = 120;
    bool is_terminal = false, has_colour = false, has_unicode = false;
};

// What a report says, or how it looks, beyond what the search decides.
struct ReportStyle {
    std::string database_name = {};  // As the user gave it.
    bool is_subject_file = false;    // BLAST's -subject.
    bool parse_query_ids = false;    // BLAST's -parse_deflines.
    // Under one of BLAST's names, titles lose their final punctuation where BLAST's do, and an ordinal ID
    // counts through the whole database.
    bool is_blast_program = false;
    std::string command_line = {};
    Screen screen = {};
};

struct ReportContext : ReportStyle {
    SearchOptions options;
    const SubjectSet* subjects = nullptr;
    std::string database_title;  // As it was built.
};

class Reporter {
public:
    virtual ~Reporter() = default;
    // Formats on the pool, a few megabytes at a time. The bytes depend neither on the threads nor on how the
    // results are spread over calls.
    virtual void write(std::span<const QueryResult> results, ThreadPool& pool) = 0;
    // Ends the report, also one of no queries.
    virtual void finish() = 0;
};

// Throws Fault::usage if the format cannot hold this kind of search.
[[nodiscard]] std::unique_ptr<Reporter> make_reporter(const OutputFormat& format,
                                                      const ReportContext& context, const ByteSink& out);

}  // namespace strandline
