#include "search/engine.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <utility>

#include "scan/protein_seeds/seeded_scanner.hpp"
#include "search/batch.hpp"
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
    const std::uint64_t letters =
        std::max<std::uint64_t>(scanner.batch_letters(context.subjects.totals().letters) /
                                    rows_per_letter(context.options) / (is_shortened ? 4 : 1),
                                1);
    // A strand costs a scan up to a strip of 32 rows more than it has.
    const std::uint64_t overhead = translates_query(context.options.mode) ? 3 * 32 : 32;
    return {letters, taper ? letters / (is_shortened ? 4 : 8) : letters, overhead};
}

// One search. While a batch is scanned, the next is read and earlier ones are finished and written.
class Pipeline {
public:
    Pipeline(const EngineJob& job, const ChunkSource& source, Scanner& scanner, ThreadPool& pool,
             std::uint64_t memory)
        : job_(job),
          context_(job.options, source, job.subjects, scanner.report().is_exact),
          scanner_(scanner),
          scanned_(job.share ? job.subjects.within(*job.share) : job.subjects),
          finisher_(context_, scanner.aligner(), {pool, memory / 3, [this] { advance(0, 0); }}),
          services_{context_, finisher_, pool, memory / 3 * 2,
                    [this](auto scanned, auto rescored) { advance(scanned, rescored); }},
          batch_size_(batch_size(scanner, context_)),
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
        totals_.queries = job_.queries.queries_read();
        totals_.query_letters = job_.queries.letters_read();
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
        advance(0, 0);
        const Stopwatch stopwatch;
        std::vector<NumberedQuery> queries = job_.queries.take_batch(batch_size_);
        auto batch = queries.empty() ? nullptr : std::make_unique<Batch>(std::move(queries), services_);
        totals_.read_seconds += stopwatch.seconds();
        return batch;
    }

    void scan(Batch& batch) {
        tell_progress();
        if (batch.strands().empty() || scanned_.empty()) return;
        const Stopwatch stopwatch;
        scanner_.scan({batch.strands(), &context_.options.scoring,
                       context_.subject_code ? &*context_.subject_code : nullptr, scanned_,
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
            const Stopwatch writing;
            job_.write(std::move(results));
            totals_.write_seconds += writing.seconds();
        }
        totals_.candidates += batch->candidate_count();
    } catch (...) {
        const std::lock_guard lock(mutex_);
        if (!abandoned_.exchange(true)) finishing_failure_ = std::current_exception();
        throw;
    }

    void advance(std::uint64_t scanned_cells, std::uint64_t rescored_cells) {
        if (job_.stop.stop_requested() || abandoned_) throw Cancelled();
        if (rescored_cells != 0) rescored_cells_ += rescored_cells;
        if (scanned_cells == 0) return;
        scanned_cells_ += scanned_cells;
        tell_progress();
    }

    void tell_progress() {
        if (!job_.progress) return;
        if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) job_.progress(scanned_cells_);
    }

    const EngineJob& job_;
    const SearchContext context_;
    Scanner& scanner_;
    const SubjectSet scanned_;
    const Finisher finisher_;
    const BatchServices services_;
    const BatchSize batch_size_;
    const bool is_gpu_;
    const std::launch launch_;
    BusyClock finishing_;

    SearchTotals totals_;  // Each stage adds to its own members.
    std::atomic<double> scanned_cells_ = 0, rescored_cells_ = 0;
    std::atomic<bool> abandoned_ = false;
    std::mutex mutex_;
    std::exception_ptr finishing_failure_;
};

}  // namespace

// Three frames of a strand have as many letters as the strand.
double cells_per_query_letter(const SearchOptions& options, const SubjectTotals& subjects) {
    const int subject_strands = translates_subjects(options.mode) ? 2 : 1;
    return static_cast<double>(subjects.letters) * rows_per_letter(options) * subject_strands;
}

Engine::Engine(const ChunkSource& source, std::unique_ptr<Scanner> scanner, ThreadPool& pool,
               std::uint64_t memory)
    : source_(source), scanner_(std::move(scanner)), pool_(pool), memory_(memory) {}

SearchTotals Engine::search(const EngineJob& job) {
    const std::unique_ptr<Scanner> seeded =
        job.options.seeds ? make_seeded_scanner(*scanner_, *job.options.seeds, pool_, memory_ / 2) : nullptr;
    return Pipeline(job, source_, seeded ? *seeded : *scanner_, pool_, memory_).run();
}

}  // namespace strandline
