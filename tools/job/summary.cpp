#include "job/summary.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "program/text.hpp"
#include "report/labels.hpp"

namespace strandline {
namespace {

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

// getrusage would count the parent's memory from before the exec.
std::uint64_t peak_resident_bytes() {
    std::ifstream status("/proc/self/status");
    std::uint64_t kibibytes = 0;
    for (std::string word; status >> word;)
        if (word == "VmHWM:") status >> kibibytes;
    return kibibytes * 1024;
}

}  // namespace

std::string closing_line(const SearchSummary& summary) {
    const ResultCounts& counts = summary.counts;
    const SearchTotals& totals = summary.totals;
    const std::string speed = summary.scanner.is_exact
                                  ? "scan " + readable_speed(ratio(totals.cells, totals.scan_seconds))
                                  : "by seeds";
    std::string line =
        fmt::format("searched {} against {} ({}) on {} in {} ({}): {}, {} without a hit",
                    counted(totals.queries, "query", "queries"), counted(summary.subjects.count, "sequence"),
                    counted(summary.subjects.letters, "letter"), summary.scanner.device,
                    readable_time(summary.total_seconds), speed, counted(counts.hits, "hit"),
                    counted(counts.without_hit, "query", "queries"));
    if (counts.too_short > 0)
        line += fmt::format(" ({} too short to reach the threshold at all)", with_commas(counts.too_short));
    if (counts.cut > 0) line += fmt::format(", {} cut by --top", counted(counts.cut, "list"));
    if (!summary.has_statistics) line += "; this scoring has no E-values, so hits rank by raw score";
    return line;
}

std::string stats_json(const SearchSummary& summary) {
    const SearchTotals& totals = summary.totals;
    const ScannerReport& scanner = summary.scanner;
    nlohmann::ordered_json stats;
    stats["version"] = STRANDLINE_VERSION;
    stats["mode"] = program_name(summary.mode);
    stats["device"] = scanner.device;
    stats["gpu"] = scanner.is_gpu;
    stats["exact"] = scanner.is_exact;
    stats["threads"] = summary.threads;
    stats["queries"] = totals.queries;
    stats["query_letters"] = totals.query_letters;
    stats["subjects"] = summary.subjects.count;
    stats["subject_letters"] = summary.subjects.letters;
    stats["cells"] = totals.cells;
    stats["rescored_cells"] = totals.rescored_cells;
    stats["share_rescored"] = ratio(totals.rescored_cells, totals.cells);
    stats["candidates"] = totals.candidates;
    stats["aligned_pairs"] = totals.aligned_pairs;
    stats["gpu_aligned_pairs"] = scanner.costs.pairs_aligned;
    stats["hits"] = summary.counts.hits;
    stats["alignments"] = summary.counts.alignments;
    stats["queries_without_hit"] = summary.counts.without_hit;
    stats["start_seconds"] = summary.start_seconds;
    stats["read_seconds"] = totals.read_seconds;
    stats["scan_seconds"] = totals.scan_seconds;
    stats["copy_seconds"] = scanner.costs.copy_seconds;
    stats["kernel_seconds"] = scanner.costs.kernel_seconds;
    stats["finish_seconds"] = totals.finish_seconds;
    stats["align_seconds"] = totals.align_seconds;
    stats["align_wait_seconds"] = scanner.costs.align_wait_seconds;
    stats["write_seconds"] = totals.write_seconds;
    stats["total_seconds"] = summary.total_seconds;
    stats["scan_tcups"] = ratio(totals.cells, totals.scan_seconds) / 1e12;
    stats["copied_bytes"] = scanner.costs.copied_bytes;
    stats["pool_overflows"] = scanner.costs.pool_overflows;
    stats["peak_rss_bytes"] = peak_resident_bytes();
    return stats.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace strandline
