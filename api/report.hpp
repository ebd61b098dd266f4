// A search's results as the bytes of an output format.
#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <string>

#include "api/search.hpp"
#include "report/reporter.hpp"

namespace strandline {

struct ResultCounts {
    std::uint64_t hits = 0, alignments = 0;
    std::uint64_t without_hit = 0, cut = 0, too_short = 0, capped = 0;  // Queries.
    std::uint64_t wanting_sites = 0, wanting_loci = 0;  // Queries, as report/advice.hpp tells them.
    std::string first_wanting_loci;                     // Its ID.
    std::string first_capped;                           // Its ID.
    std::optional<std::uint64_t> classified;            // Queries, if they are classified at all.

    void add(const QueryResult& result, const SearchOptions& options);
    // Says so if any query reached the cap on alignments, which no format shows.
    void warn_of_caps(const MessageSink& warn) const;
};

// For callers that get between a search and its report. The search must outlive it.
class Report {
public:
    // Throws Fault::usage if the format cannot hold this kind of search.
    Report(const Search& search, const OutputFormat& format, const ByteSink& out, ReportStyle style = {});

    // Takes the results in the queries' order.
    void write(std::span<const QueryResult> results);
    void finish() { reporter_->finish(); }

    [[nodiscard]] const ResultCounts& counts() const { return counts_; }

private:
    const Search& search_;
    std::unique_ptr<Reporter> reporter_;
    ResultCounts counts_;
};

// Says so if the format has a column of taxa that the search's database cannot fill.
void warn_of_missing_taxa(const Search& search, const OutputFormat& format);

// Runs the search and writes its whole report. `format` is a value of --outfmt, such as "6 qseqid sseqid".
ResultCounts write_report(Search& search, const std::string& format, const ByteSink& out,
                          const std::stop_token& stop = {});

}  // namespace strandline
