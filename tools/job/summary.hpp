// What a finished search says about itself: the closing line, and the file of --stats.
#pragma once
#include <optional>
#include <string>

#include "api/recall.hpp"
#include "api/report.hpp"
#include "job/search_job.hpp"

namespace strandline {

struct SearchSummary {
    SearchMode mode = SearchMode::blastp;
    bool has_statistics = true;
    bool finds_sites = false;
    std::optional<SeedLevel> seeds;
    std::optional<int> word_size;  // Of DNA's seeds.
    SubjectTotals subjects;
    unsigned threads = 0;
    ScannerReport scanner;
    SearchTotals totals;
    ResultCounts counts;
    std::optional<Recall> recall;
    double start_seconds = 0, total_seconds = 0;  // Of the process: until the first scan, and until now.
};

// Of a search that has run; without its recall and its times.
[[nodiscard]] SearchSummary summary_of(const SearchJob& job, Search& search, const SearchTotals& totals,
                                       const ResultCounts& counts);

[[nodiscard]] std::string closing_line(const SearchSummary& summary);
[[nodiscard]] std::string stats_json(const SearchSummary& summary);

}  // namespace strandline
