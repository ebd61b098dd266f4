#include "search/engine.hpp"

#include <algorithm>
#include <future>
#include <mutex>
#include <utility>

#include "search/batch.hpp"
#include "search/query_queue.hpp"
#include "support/busy_clock.hpp"
#include "support/stopwatch.hpp"

namespace strandline {
namespace {

// The letters of all a query's strands or frames, for each of its own.
std::uint64_t rows_per_letter(const SearchOptions& options) {
    const bool is_dna = options.mode == SearchMode::blastn || translates_query(options.mode);
    return is_dna && options.strands == Strands::both ? 2 : 1;
}

// Halving the last batches pays where finishing runs beside the scan, and a pass over the database is cheap.
BatchSize batch_size(const Scanner& scanner, const SearchContext& context) {
    const bool taper = scanner.report().is_gpu && context.source.fits_in_memory();
    // Adjusting matrices keeps the host as busy as the scan keeps the GPU, so it must begin early.
    const bool is_shortened = taper && context.options.composition == CompositionMode::adjust_matrix;
    const std::uint64_t letters = std::max<std::uint64_t>(
        scanner.batch_letters() / rows_per_letter(context.options) / (is_shortened ? 4 : 1), 1);
    // A strand costs a scan up to a strip of 32 rows more than it has.
    const std::uint64_t overhead = translates_query(context.options.mode) ? 3 * 32 : 32;
    return {letters, taper ? letters / (is_shortened ? 4 : 8) : letters, overhead};
}

// One search. While a batch is scanned, the next is read and earlier ones are finished and written.
class Search {
public:
    Search(const SearchContext& context, const SearchStreams& streams, Scanner& scanner, ThreadPool& pool,
           std::uint64_t memory, const std::atomic<bool>& cancelled)
        : context_(context),
          streams_(streams),
          scanner_(scanner),
          cancelled_(cancelled),
          subjects_(streams.subjects.value_or(Range{0, context.source.subject_count()})),
          finisher_(context, scanner.aligner(), {pool, memory / 3, [this] { advance(0, 0); }}),
          services_{context, finisher_, pool, memory / 3 * 2,
                    [this](auto scanned, auto rescored) { advance(scanned, rescored); }},
          queue_(streams.next_query, batch_size(scanner, context)),
          is_gpu_(scanner.report().is_gpu),
          launch_(pool.size() > 1 || is_gpu_ ? std::launch::async : std::launch::deferred) {}

    SearchTotals run() {
        std::future<std::unique_ptr<Batch>> reading;
        // Two batches may be unfinished, so that one with many alignments does not hold the scan up.
        std::shared_future<void> finishing, finishing_before;
        try {
            for (std::unique_ptr<Batch> batch = read(); batch; batch = reading.get()) {
                // A batch of chromosomes is not joined in memory by two others.
                const auto launch = is_oversized(*batch) ? std::launch::deferred : launch_;
                reading = std::async(launch, [this] { return read(); });
                scan(*batch);
                if (finishing_before.valid()) finishing_before.get();
                finishing_before = finishing;
                finishing = std::async(launch, [this, before = finishing, done = std::move(batch)]() mutable {
                    finish(std::move(done), std::move(before));
                });
                if (launch == std::launch::deferred) finishing.get();
            }
            if (finishing.valid()) finishing.get();
        } catch (...) {
            abandoned_ = true;  // The futures wait for their threads.
            std::exception_ptr cause = std::current_exception();
            const std::lock_guard lock(mutex_);
            std::rethrow_exception(finishing_failure_ ? finishing_failure_ : cause);
        }
        totals_.queries = queue_.queries_read();
        totals_.query_letters = queue_.letters_read();
        totals_.finish_seconds = finishing_.seconds();
        totals_.aligned_pairs = finisher_.subjects();
        totals_.align_seconds = finisher_.aligner_seconds();
        totals_.cells = scanned_cells_;
        totals_.rescored_cells = rescored_cells_;
        return totals_;
    }

private:
    static bool is_oversized(const Batch& batch) {
        return std::ranges::any_of(
            batch.strands(), [](const QueryStrand& strand) { return strand.profile.length() > 1 << 24; });
    }

    std::unique_ptr<Batch> read() {
        const Stopwatch stopwatch;
        std::vector<Sequence> queries = queue_.take_batch();
        letters_read_ = queue_.letters_read();
        auto batch = queries.empty() ? nullptr : std::make_unique<Batch>(std::move(queries), services_);
        totals_.read_seconds += stopwatch.seconds();
        return batch;
    }

    void scan(Batch& batch) {
        tell_progress();
        if (batch.strands().empty() || subjects_.size() == 0) return;
        const Stopwatch stopwatch;
        scanner_.scan({batch.strands(), &context_.options.scoring,
                       context_.subject_code ? &*context_.subject_code : nullptr, subjects_,
                       context_.whole_pair_limit, &batch});
        totals_.scan_seconds += stopwatch.seconds();
    }

    // Beside a GPU, a batch begins before the last is written: while one waits for the device, the other has
    // the threads. A failure here, such as a full disk, also stops the scan that runs beside it.
    void finish(std::unique_ptr<Batch> batch, std::shared_future<void> before) try {
        const auto wait_for_turn = [&] {
            if (before.valid()) std::exchange(before, {}).get();
        };
        if (!is_gpu_) wait_for_turn();
        for (;;) {
            std::vector<QueryResult> results = finishing_.time([&] { return batch->finish_some(); });
            wait_for_turn();
            if (results.empty()) break;
            for (QueryResult& result : results) result.number = streams_.first_number + written_++;
            const Stopwatch writing;
            streams_.write(std::move(results));
            totals_.write_seconds += writing.seconds();
        }
        totals_.candidates += batch->candidate_count();
    } catch (...) {
        const std::lock_guard lock(mutex_);
        if (!abandoned_.exchange(true)) finishing_failure_ = std::current_exception();
        throw;
    }

    void advance(std::uint64_t scanned_cells, std::uint64_t rescored_cells) {
        if (cancelled_ || abandoned_) throw Cancelled();
        if (rescored_cells != 0) rescored_cells_ += rescored_cells;
        if (scanned_cells == 0) return;
        scanned_cells_ += scanned_cells;
        tell_progress();
    }

    void tell_progress() {
        if (!streams_.progress || subjects_.size() == 0) return;
        const std::unique_lock lock(mutex_, std::try_to_lock);
        if (!lock) return;
        const SubjectSource& source = context_.source;
        const std::uint64_t letters =
            source.letters_of(subjects_.end - 1).end - source.letters_of(subjects_.begin).begin;
        const double columns = context_.subject_code ? 2.0 * letters : letters;
        streams_.progress({scanned_cells_, letters_read_ * rows_per_letter(context_.options) * columns});
    }

    const SearchContext& context_;
    const SearchStreams& streams_;
    Scanner& scanner_;
    const std::atomic<bool>& cancelled_;
    const Range subjects_;
    const Finisher finisher_;
    const BatchServices services_;
    QueryQueue queue_;
    const bool is_gpu_;
    const std::launch launch_;
    BusyClock finishing_;

    SearchTotals totals_;  // Each stage adds to its own members.
    std::uint64_t written_ = 0;
    std::atomic<std::uint64_t> letters_read_ = 0;
    std::atomic<double> scanned_cells_ = 0, rescored_cells_ = 0;
    std::atomic<bool> abandoned_ = false;
    std::mutex mutex_;
    std::exception_ptr finishing_failure_;
};

}  // namespace

Engine::Engine(const SubjectSource& source, std::unique_ptr<Scanner> scanner, ThreadPool& pool,
               std::uint64_t memory)
    : source_(source), scanner_(std::move(scanner)), pool_(pool), memory_(memory) {}

SearchTotals Engine::search(const SearchOptions& options, const SearchStreams& streams) {
    const SearchContext context(options, source_, scanner_->report().is_exact);
    try {
        return Search(context, streams, *scanner_, pool_, memory_, cancelled_).run();
    } catch (const Cancelled&) {
        cancelled_ = false;
        throw;
    }
}

}  // namespace strandline
