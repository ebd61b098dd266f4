// The output formats, and their names and words on a command line.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/thinning.hpp"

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
    aligned_fasta,
    paf,
    bed,
    gff
};

enum class AlignmentSide { query, subject };

// The terminal table has a row for each subject, for each of its places on the query, or for each alignment.
enum class TableLayout { subjects, loci, sites };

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
    // BED and GFF: the sequences that the features lie on. By default the kind of search decides.
    std::optional<AlignmentSide> feature_side = std::nullopt;
    std::optional<TableLayout> table_layout = std::nullopt;  // By default each query has its own.
};

// Reads the value of --outfmt: "tsv qseqid sseqid", "sam". Throws Fault::usage. With `like_blast`, formats
// and columns are those of BLAST's program names, and an unknown column is dropped, as BLAST drops it.
[[nodiscard]] OutputFormat parse_output_format(const std::string& text, bool like_blast = false);

}  // namespace strandline
