// What a finished search says about itself: the closing line, warnings, and the file of --stats.
#pragma once
#include <cstdint>
#include <string>

#include "program/console.hpp"
#include "search/engine.hpp"

namespace strandline {

struct ResultTally {
    std::uint64_t hits = 0, alignments = 0;
    std::uint64_t without_hit = 0, cut = 0, too_short = 0, capped = 0;  // Queries.
    std::string first_capped;                                           // Its ID.

    void count(const QueryResult& result);
};

struct SearchSummary {
    SearchMode mode = SearchMode::blastp;
    bool has_statistics = true;
    std::uint64_t subjects = 0, subject_letters = 0;
    unsigned threads = 0;
    ScannerReport scanner;
    SearchTotals totals;
    ResultTally tally;
    double start_seconds = 0, total_seconds = 0;  // Of the process: until the first scan, and until now.
};

void warn_of_caps(const ResultTally& tally, Console& console);
[[nodiscard]] std::string closing_line(const SearchSummary& summary);
[[nodiscard]] std::string stats_json(const SearchSummary& summary);

}  // namespace strandline
