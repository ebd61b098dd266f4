// Writes results in one of the output formats.
#pragma once
#include <memory>
#include <span>
#include <string>

#include "report/output_format.hpp"
#include "scan/chunk_source.hpp"
#include "scan/subject_set.hpp"
#include "search/options.hpp"
#include "search/result.hpp"
#include "support/byte_sink.hpp"
#include "support/thread_pool.hpp"

namespace strandline {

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
    std::string database_title;            // As it was built.
    const ChunkSource* letters = nullptr;  // Of the subjects. Only the column full_sseq reads them.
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
