// Runs searches: batches of queries are scanned, then finished while the next batch is scanned.
#pragma once
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>

#include "scan/scanner.hpp"
#include "search/options.hpp"
#include "search/result.hpp"

namespace strandline {

struct SearchTotals {
    std::uint64_t queries = 0, query_letters = 0;
    double cells = 0, rescored_cells = 0;  // Two genomes make more than 2^64.
    std::uint64_t candidates = 0, aligned_pairs = 0;
    // The stages overlap.
    double read_seconds = 0, scan_seconds = 0, finish_seconds = 0, write_seconds = 0;
    double align_seconds = 0;  // The part of finishing that is spent in the aligner.
};

struct SearchProgress {
    double cells_done = 0;
    double cells_read = 0;  // Of all the queries read so far.
};

struct SearchStreams {
    // Overwrites its argument with the next query; false at the end.
    std::function<bool(Sequence&)> next_query;
    // Gets each batch of results, in the queries' order, from one thread at a time.
    std::function<void(std::vector<QueryResult>)> write;
    // Called often, from one thread at a time, and first before a batch is scanned. May be empty.
    std::function<void(const SearchProgress&)> progress = nullptr;
    // A part of the database. E-values still use the whole.
    std::optional<Range> subjects = std::nullopt;
    std::uint64_t first_number = 0;  // Of the first query.
};

struct Cancelled : std::runtime_error {
    Cancelled() : std::runtime_error("the search was cancelled") {}
};

// More memory than this makes no search much faster.
inline constexpr std::uint64_t kAmpleSearchBytes = 4ULL << 30;

// Outlives its searches, which run one at a time; its scanner keeps resident chunks between them.
class Engine {
public:
    // `memory` is what a search's candidates, hits and aligners may take together, in bytes.
    Engine(const SubjectSource& source, std::unique_ptr<Scanner> scanner, ThreadPool& pool,
           std::uint64_t memory = kAmpleSearchBytes);

    SearchTotals search(const SearchOptions& options, const SearchStreams& streams);

    // Makes the running search throw Cancelled. Safe from any thread and from a signal handler.
    void cancel() { cancelled_ = true; }

    [[nodiscard]] const Scanner& scanner() const { return *scanner_; }

private:
    const SubjectSource& source_;
    std::unique_ptr<Scanner> scanner_;
    ThreadPool& pool_;
    std::uint64_t memory_;
    std::atomic<bool> cancelled_ = false;
};

}  // namespace strandline
