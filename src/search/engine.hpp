// Runs searches: batches of queries are scanned, then finished while the next batch is scanned.
#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <vector>

#include "scan/scanner.hpp"
#include "search/options.hpp"
#include "search/query_queue.hpp"
#include "search/result.hpp"

namespace strandline {

struct SearchTotals {
    std::uint64_t queries = 0, query_letters = 0;
    double cells = 0, rescored_cells = 0;  // Two genomes make more than 2^64.
    std::uint64_t candidates = 0, aligned_pairs = 0;
    // The stages overlap.
    double read_seconds = 0, scan_seconds = 0, finish_seconds = 0, write_seconds = 0;
    double align_seconds = 0;  // The part of finishing that is spent in the aligner.

    // The work and the time of a later search with the same queries.
    void add(const SearchTotals& later);
};

// Gets each batch of results, in the queries' order, from one thread at a time.
using ResultSink = std::function<void(std::vector<QueryResult>&&)>;

struct EngineJob {
    const SearchOptions& options;
    const SubjectSet& subjects;
    QueryQueue& queries;
    ResultSink write;
    // Hears the cells scanned so far: often, from one thread at a time, and first before a batch is scanned.
    std::function<void(double)> progress = nullptr;
    std::stop_token stop = {};  // Makes the search throw Cancelled.
    // Only the subjects among these are scanned. E-values still use all.
    std::optional<Range> share = std::nullopt;
};

struct Cancelled : std::runtime_error {
    Cancelled() : std::runtime_error("the search was cancelled") {}
};

// The cells that one letter of a query makes with these subjects, over all strands and frames.
[[nodiscard]] double cells_per_query_letter(const SearchOptions& options, const SubjectTotals& subjects);

// More memory than this makes no search much faster.
inline constexpr std::uint64_t kAmpleSearchBytes = 4ULL << 30;

// Outlives its searches; its scanner keeps resident letters between them. Only a GPU's runs several at once.
class Engine {
public:
    // `memory` is what a search's candidates, hits and aligners may take together, in bytes.
    Engine(const ChunkSource& source, std::unique_ptr<Scanner> scanner, ThreadPool& pool,
           std::uint64_t memory = kAmpleSearchBytes);

    SearchTotals search(const EngineJob& job);

    [[nodiscard]] const ChunkSource& source() const { return source_; }
    [[nodiscard]] const Scanner& scanner() const { return *scanner_; }

private:
    const ChunkSource& source_;
    std::unique_ptr<Scanner> scanner_;
    ThreadPool& pool_;
    std::uint64_t memory_;
};

}  // namespace strandline
