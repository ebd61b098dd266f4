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

template <class Value>
nlohmann::ordered_json or_null(const std::optional<Value>& value) {
    return value ? nlohmann::ordered_json(*value) : nlohmann::ordered_json();
}

std::string method_of(const SearchSummary& summary) {
    if (!summary.seeds)
        return "scan " + readable_speed(ratio(summary.totals.cells, summary.totals.scan_seconds));
    const std::string words = summary.word_size ? fmt::format(" of {} bases", *summary.word_size) : "";
    return fmt::format("by seeds{}, --{}", words, option_of(*summary.seeds));
}

std::string recall_clause(const Recall& recall) {
    const std::string sample = "a sample of " + counted(recall.queries, "query", "queries");
    if (recall.exact_hits == 0) return "recall unknown, since " + sample + " has no exact hit";
    const std::uint64_t per_mille = 1000 * recall.found_hits / recall.exact_hits;  // 100% only for all.
    return fmt::format("recall {}.{}%: the seeds found {} of {} in {}", per_mille / 10, per_mille % 10,
                       with_commas(recall.found_hits), counted(recall.exact_hits, "exact hit"), sample);
}

}  // namespace

SearchSummary summary_of(const SearchJob& job, Search& search, const SearchTotals& totals,
                         const ResultCounts& counts) {
    return {.mode = search.options().mode,
            .has_statistics = search.has_statistics(),
            .finds_sites = job.request.max_mismatches.has_value(),
            .seeds = job.request.seeds,
            .word_size = search.word_size(),
            .subjects = search.subjects().totals(),
            .threads = search.searcher().pool().size(),
            .scanner = search.device(),
            .totals = totals,
            .counts = counts,
            .recall = std::nullopt};
}

std::string closing_line(const SearchSummary& summary) {
    const ResultCounts& counts = summary.counts;
    const SearchTotals& totals = summary.totals;
    std::string found = counted(counts.hits, "hit");
    if (summary.finds_sites) found += " with " + counted(counts.alignments, "site");
    std::string line =
        fmt::format("searched {} against {} ({}) on {} in {} ({}): {}, {} without a hit",
                    counted(totals.queries, "query", "queries"), counted(summary.subjects.count, "sequence"),
                    counted(summary.subjects.letters, "letter"), summary.scanner.device,
                    readable_time(summary.total_seconds), method_of(summary), found,
                    counted(counts.without_hit, "query", "queries"));
    if (counts.too_short > 0)
        line += fmt::format(" ({} too short to reach the threshold at all)", with_commas(counts.too_short));
    if (counts.cut > 0) line += fmt::format(", {} cut by --top", counted(counts.cut, "list"));
    if (counts.wanting_loci > 0)
        line += fmt::format(
            "; that cut may hide genes of '{}'{}, so try --per-locus 1", counts.first_wanting_loci,
            counts.wanting_loci > 1 ? " and " + counted(counts.wanting_loci - 1, "other") : "");
    if (counts.wanting_sites > 0) line += "; for primers and peptides, try --max-mismatches";
    if (counts.classified) line += "; classified " + counted(*counts.classified, "query", "queries");
    if (!summary.has_statistics) line += "; this scoring has no E-values, so hits rank by raw score";
    if (summary.recall) line += "; " + recall_clause(*summary.recall);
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
    stats["exact"] = !summary.seeds;
    stats["seeds"] = nullptr;
    if (summary.seeds) stats["seeds"] = option_of(*summary.seeds);
    stats["word_size"] = or_null(summary.word_size);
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
    if (summary.counts.classified) stats["queries_classified"] = *summary.counts.classified;
    if (const std::optional<Recall>& recall = summary.recall) {
        stats["recall"] = or_null(recall->share());
        stats["recall_queries"] = recall->queries;
        stats["recall_exact_hits"] = recall->exact_hits;
        stats["recall_found_hits"] = recall->found_hits;
        stats["recall_seconds"] = recall->seconds;
    }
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
