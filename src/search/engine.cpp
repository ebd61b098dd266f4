#include "search/engine.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <mutex>
#include <tuple>
#include <utility>

#include "scan/protein_seeds/seeded_scanner.hpp"
#include "search/batch.hpp"
#include "search/batch_sizes.hpp"
#include "search/rounds.hpp"
#include "search/sites.hpp"
#include "support/busy_clock.hpp"
#include "support/stopwatch.hpp"

namespace strandline {
namespace {

// One search. While a batch is scanned, the next is read and earlier ones are finished and written. The
// queries of these four batches take up to half as much again as `memory`.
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
          is_gpu_(scanner.report().is_gpu),
          launch_(pool.size() > 1 || is_gpu_ ? std::launch::async : std::launch::deferred),
          batch_sizes_(scanner, context_, launch_ == std::launch::async ? memory / 8 : memory / 2) {}

    SearchTotals run() {
        // A query with too many sites should not end the search late.
        if (job_.options.max_mismatches)
            for (const NumberedQuery& query : job_.queries.waiting())
                std::ignore = site_evalues(query.sequence, context_);
        std::future<std::unique_ptr<Batch>> reading;
        // Two batches may be unfinished, so that one with many alignments does not hold the scan up.
        std::shared_future<void> finishing, finishing_before;
        try {
            for (std::unique_ptr<Batch> batch = read(); batch; batch = reading.get()) {
                // A batch of chromosomes is not joined in memory by two others.
                const auto launch = batch->longest_strand() > 1 << 24 ? std::launch::deferred : launch_;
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
    std::unique_ptr<Batch> read() {
        advance(0, 0);
        const Stopwatch stopwatch;
        std::vector<NumberedQuery> queries = job_.queries.take_batch(batch_sizes_.next());
        auto batch = queries.empty() ? nullptr : std::make_unique<Batch>(std::move(queries), services_);
        totals_.read_seconds += stopwatch.seconds();
        return batch;
    }

    void scan(Batch& batch) {
        tell_progress();
        if (batch.strands().empty() || scanned_.empty()) return;
        const Stopwatch stopwatch;
        const SearchOptions& options = context_.options;
        scanner_.scan({.strands = batch.strands(),
                       .scoring = &options.scoring,
                       .subject_code = context_.subject_code ? &*context_.subject_code : nullptr,
                       .subjects = scanned_,
                       .whole_pair_limit = context_.whole_pair_limit,
                       .listener = &batch,
                       .accepts_bounds = context_.accepts_bounds(),
                       .frames_stand_alone = options.max_hsps == 0 && context_.matrix_statistics.has_value(),
                       .top = options.top,
                       .max_mismatches = options.max_mismatches});
        totals_.scan_seconds += stopwatch.seconds();
    }

    // Several portions are under way, so that the threads have work while one is written or waits for a
    // device. Beside a GPU, a batch also begins before the last is written.
    void finish(std::unique_ptr<Batch> batch, std::shared_future<void> before) try {
        if (!is_gpu_ && before.valid()) before.get();
        const unsigned at_once = batch->portions_at_once(is_gpu_ ? 4 : std::min(services_.pool.size(), 3U));
        const auto launch = at_once > 1 ? std::launch::async : std::launch::deferred;
        std::deque<std::future<void>> under_way;
        for (auto portion = batch->next_portion(at_once); !portion.queries.empty();
             portion = batch->next_portion(at_once)) {
            for (; under_way.size() >= at_once; under_way.pop_front()) under_way.front().get();
            std::promise<void> written;
            auto turn = std::exchange(before, written.get_future());
            under_way.push_back(std::async(launch, [this, &batch, portion, turn = std::move(turn),
                                                    written = std::move(written)]() mutable {
                finish_portion(*batch, portion, std::exchange(turn, {}), std::move(written));
            }));
        }
        for (std::future<void>& portion : under_way) portion.get();
        totals_.candidates += batch->candidate_count();
    } catch (...) {
        abandon();
        throw;
    }

    // It writes once `turn` has come, and then passes the turn on.
    void finish_portion(Batch& batch, const Batch::Portion& portion, const std::shared_future<void>& turn,
                        std::promise<void> written) {
        std::vector<QueryResult> results;
        try {
            results = finishing_.time([&] { return batch.finish(portion); });
            if (turn.valid()) turn.get();
            const Stopwatch writing;
            job_.write(std::move(results));
            totals_.write_seconds += writing.seconds();
        } catch (...) {
            abandon();
            written.set_exception(std::current_exception());
            throw;
        }
        written.set_value();
        // A sink that only reads the results leaves them for all threads to free.
        // NOLINTNEXTLINE(bugprone-use-after-move)
        services_.pool.for_each_of_many(results.size(), [&](std::size_t i) { results[i] = {}; });
    }

    // A failure in finishing, such as a full disk, also stops the scan that runs beside it.
    void abandon() {
        const std::lock_guard lock(mutex_);
        if (!abandoned_.exchange(true)) finishing_failure_ = std::current_exception();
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
    const bool is_gpu_;
    const std::launch launch_;
    BatchSizes batch_sizes_;
    BusyClock finishing_;

    SearchTotals totals_;  // Each stage adds to its own members.
    std::atomic<double> scanned_cells_ = 0, rescored_cells_ = 0;
    std::atomic<bool> abandoned_ = false;
    std::mutex mutex_;
    std::exception_ptr finishing_failure_;
};

}  // namespace

void SearchTotals::add(const SearchTotals& later) {
    candidates += later.candidates;
    aligned_pairs += later.aligned_pairs;
    for (const auto member :
         {&SearchTotals::cells, &SearchTotals::rescored_cells, &SearchTotals::read_seconds,
          &SearchTotals::scan_seconds, &SearchTotals::finish_seconds, &SearchTotals::write_seconds,
          &SearchTotals::align_seconds})
        this->*member += later.*member;
}

// Three frames of a strand have as many letters as the strand.
double cells_per_query_letter(const SearchOptions& options, const SubjectTotals& subjects) {
    const int subject_strands = translates_subjects(options.mode) ? 2 : 1;
    return static_cast<double>(subjects.letters) * directions_of_query(options) * subject_strands;
}

Engine::Engine(const ChunkSource& source, std::unique_ptr<Scanner> scanner, ThreadPool& pool,
               std::uint64_t memory)
    : source_(source), scanner_(std::move(scanner)), pool_(pool), memory_(memory) {}

SearchTotals Engine::search(const EngineJob& job) {
    const bool has_rounds = job.options.rounds.make_profiles();
    const std::uint64_t memory = has_rounds ? memory_ / 2 : memory_;
    const SearchOnce search_once = [&](const EngineJob& once) {
        const std::optional<SeedLevel> seeds = once.options.seeds;
        const std::unique_ptr<Scanner> seeded =
            seeds ? make_seeded_scanner(*scanner_, *seeds, pool_, memory / 2) : nullptr;
        return Pipeline(once, source_, seeded ? *seeded : *scanner_, pool_, memory).run();
    };
    return has_rounds ? search_in_rounds(job, search_once, pool_, memory) : search_once(job);
}

}  // namespace strandline
