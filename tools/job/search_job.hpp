// A search as a command line gives it, before any file is opened.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/hardware.hpp"
#include "api/request.hpp"
#include "api/source.hpp"
#include "program/arguments.hpp"
#include "report/reporter.hpp"

namespace strandline {

struct ReportFile {
    OutputFormat format;
    std::string path;

    // If so, it gets a file for each query.
    [[nodiscard]] bool is_folder() const { return path.ends_with('/'); }
};

struct SearchJob {
    // Names of files, where "-" is stdin.
    std::string queries;
    std::vector<std::string> databases;
    std::optional<std::string> id_file, excluded_id_file;
    std::optional<Alphabet> query_type, database_type;
    bool queries_are_aligned = false;  // FASTA is read as an alignment.

    SearchRequest request;                       // Without the IDs of those two files.
    std::optional<std::uint64_t> recall_sample;  // So many queries are searched exactly too.
    Hardware hardware;
    int ranks = 1;  // The processes that share the scan.

    std::string output = "-";
    OutputFormat format;
    bool table_on_terminal = false;
    std::vector<ReportFile> further_reports;                                          // Of --also.
    bool is_subject_file = false, parse_query_ids = false, is_blast_program = false;  // As in ReportStyle.
    std::optional<std::string> stats;
    // With request.within the output is a row of classification for each query, and this is their summary.
    std::optional<std::string> class_report;
    bool has_closing_line = false;
    bool resume = false;
    std::vector<std::string> doubts;  // Warnings of options that are legal, but probably not what was meant.
    // Ends the note on a slow full scan, if the command has anything quicker.
    std::string quicker_way = "--fast, --faster and --fastest are far quicker";

    // The queries, the databases and the lists of IDs.
    [[nodiscard]] std::vector<std::string> input_names() const;
    // Those and the matrix: all that an output must not replace.
    [[nodiscard]] std::vector<Source> inputs() const;

    // That of `output` and `format`, and then the further ones.
    [[nodiscard]] std::vector<ReportFile> reports() const;

    struct Output {
        std::string what, path;
        std::string_view ending = {};  // Of the files in a folder.
    };
    [[nodiscard]] std::vector<Output> outputs() const;
};

// Without its dashes.
[[nodiscard]] std::string_view option_of(SeedLevel level);

// From the option "strand", which both dialects have.
[[nodiscard]] Strands strands_of(const Arguments& arguments);

}  // namespace strandline
