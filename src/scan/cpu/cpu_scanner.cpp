#include "scan/cpu/cpu_scanner.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <tuple>

#include "align/exact_score.hpp"
#include "scan/bound_scoring.hpp"
#include "scan/cpu/block_scan.hpp"
#include "scan/protein_seeds/cpu/cpu_finder.hpp"
#include "scan/sites/cpu_sites.hpp"

namespace strandline {
namespace cpu {
namespace {

// Enough rows to repay a column's look-up, and few enough that their state stays in the cache.
constexpr std::uint64_t kTapeRows = 1024;
// Gathering a column of profiles costs more than that look-up.
constexpr std::uint64_t kTapeRowsForProfiles = 4096;
// The work that a thread takes at a time: a millisecond or two, or less if threads would stand idle.
constexpr std::uint64_t kBlockCells = 200'000'000, kSmallestBlockCells = 4'000'000;
constexpr std::size_t kProfilePairsTogether = 64;
constexpr std::size_t kChunksPlannedAhead = 2048, kRunsPlannedAheadByThread = 1 << 16;

using Segments = std::span<const Segment>;

// Cuts segments into runs of whole `unit`s that have about `letters` letters each.
std::vector<Segments> split(Segments segments, std::uint64_t letters, std::size_t unit) {
    std::vector<Segments> parts;
    while (!segments.empty()) {
        std::size_t count = 0;
        for (std::uint64_t sum = 0; count < segments.size() && (sum < letters || count % unit != 0); ++count)
            sum += segments[count].letters.size();
        parts.push_back(segments.first(count));
        segments = segments.subspan(count);
    }
    return parts;
}

std::uint64_t letters_in(Segments segments) {
    std::uint64_t letters = 0;
    for (const Segment& segment : segments) letters += segment.letters.size();
    return letters;
}

auto pair_of(const Candidate& candidate) {
    return std::tuple(candidate.strand, candidate.subject, candidate.frame);
}

// One job's pass over the subjects. Threads take chunks, and share the blocks of those in progress.
class JobScan {
public:
    JobScan(const ChunkSource& source, ThreadPool& pool, const ScanJob& job)
        : source_(source),
          pool_(pool),
          job_(job),
          layout_(choose_layout(job, lane_count())),
          plan_{job,
                ByteScoring(job.is_by_position() ? like_profiles(job.scoring->gaps) : *job.scoring,
                            layout_.queries_in_lanes),
                layout_.queries_in_lanes, lane_count()},
          strands_(job.strands, layout_.query_windowing),
          queries_(strands_.segments()),
          query_letters_(letters_in(queries_)),
          query_tapes_(split(queries_, kTapeRows, 1)),
          choices_(query_tapes_.size()) {}

    void run() {
        ChunkPlanner planner(job_.subjects, layout_.chunk_shape);
        Range too_short = job_.subjects.bounds();  // The subjects before the first chunk.
        for (std::vector<Chunk> chunks; !(chunks = plan_ahead(planner)).empty();) {
            scan_chunks(chunks);
            too_short.end = std::min(too_short.end, chunks.front().subjects.begin);
        }
        job_.listener->complete(too_short);
    }

private:
    [[nodiscard]] std::vector<Chunk> plan_ahead(ChunkPlanner& planner) const {
        std::vector<Chunk> chunks;
        std::size_t runs = 0;
        for (Chunk chunk; chunks.size() < kChunksPlannedAhead &&
                          runs < kRunsPlannedAheadByThread * pool_.size() && planner.next(chunk);) {
            runs += chunk.runs.size();
            chunks.push_back(std::move(chunk));
        }
        return chunks;
    }

    void scan_chunks(std::span<const Chunk> chunks) {
        std::uint64_t residues = 0;
        for (const Chunk& chunk : chunks) residues += chunk.residues;
        const double share = 1.0 * residues * query_letters_ / (16 * pool_.size());
        const auto block_cells =
            static_cast<std::uint64_t>(std::clamp<double>(share, kSmallestBlockCells, kBlockCells));
        std::mutex mutex;
        std::vector<bool> scanned(chunks.size());
        std::size_t completed = 0;
        const auto scan = [&](std::size_t index) {
            if (index + pool_.size() < chunks.size()) prefetch_chunk(source_, chunks[index + pool_.size()]);
            scan_chunk(chunks[index], block_cells);
            // In order, because a long subject is complete only when all the chunks that it spans are.
            std::unique_lock lock(mutex);
            scanned[index] = true;
            const std::size_t first = completed;
            while (completed < chunks.size() && scanned[completed]) ++completed;
            if (completed == first) return;
            const Range subjects{chunks[first].subjects.begin, chunks[completed - 1].subjects.end};
            lock.unlock();
            if (subjects.size() > 0) job_.listener->complete(subjects);
        };
        // The caller of a loop cannot help with the blocks of its last chunks, which matters if they are few.
        if (chunks.size() < 8 && share > kBlockCells)
            for (std::size_t i = 0; i < chunks.size(); ++i) scan(i);
        else
            pool_.for_each(chunks.size(), scan);
    }

    void scan_chunk(const Chunk& chunk, std::uint64_t block_cells) {
        const ChunkSegments subjects(source_, chunk, layout_.chunk_shape.windowing.warm_up,
                                     job_.subject_code);
        const bool swapped = layout_.queries_in_lanes;
        const std::vector<Segments> subject_tapes =
            swapped ? split(subjects.segments(), plan_.refills_lanes() ? kTapeRowsForProfiles : kTapeRows, 1)
                    : std::vector<Segments>();
        const std::vector<Segments>& tapes = swapped ? subject_tapes : query_tapes_;
        const std::uint64_t rows =
            (swapped ? letters_in(subjects.segments()) : query_letters_) / tapes.size();
        const std::vector<Segments> bundles =
            plan_.refills_lanes()
                ? std::vector{queries_}
                : split(swapped ? queries_ : subjects.segments(), block_cells / rows + 1, plan_.lanes);

        std::mutex mutex;
        std::vector<Candidate> left;
        pool_.for_each(tapes.size() * bundles.size(), [&](std::size_t block) {
            const std::size_t tape = block % tapes.size();
            Findings found = scan_block(plan_, tapes[tape], bundles[block / tapes.size()],
                                        choices_[tape % choices_.size()]);
            std::ranges::sort(found.to_rescore, {}, pair_of);
            const std::uint64_t rescored = rescore(found.to_rescore, subjects, found.ready);
            if (!found.ready.empty()) job_.listener->add(found.ready);
            job_.listener->advance(found.cells, rescored);
            if (found.for_chunk.empty()) return;
            const std::lock_guard lock(mutex);
            left.insert(left.end(), found.for_chunk.begin(), found.for_chunk.end());
        });
        rescore_for_chunk(left, subjects);
    }

    void rescore_for_chunk(std::vector<Candidate>& pairs, const ChunkSegments& subjects) const {
        std::ranges::sort(pairs, {}, pair_of);
        const auto same = [](const Candidate& a, const Candidate& b) { return pair_of(a) == pair_of(b); };
        pairs.erase(std::unique(pairs.begin(), pairs.end(), same), pairs.end());
        const std::size_t together = plan_.refills_lanes() ? kProfilePairsTogether : 1;
        pool_.for_each((pairs.size() + together - 1) / together, [&](std::size_t i) {
            const std::span<const Candidate> rest = std::span(pairs).subspan(i * together);
            std::vector<Candidate> hits;
            const std::uint64_t rescored =
                rescore(rest.first(std::min(together, rest.size())), subjects, hits);
            if (!hits.empty()) job_.listener->add(hits);
            job_.listener->advance(0, rescored);
        });
    }

    // Adds to `hits` the pairs whose exact score reaches their threshold. Returns the cells that it took.
    std::uint64_t rescore(std::span<const Candidate> pairs, const ChunkSegments& subjects,
                          std::vector<Candidate>& hits) const {
        std::optional<ExactScorer> scorer;
        std::uint32_t scorer_strand = 0;
        std::uint64_t cells = 0;
        std::vector<Letter> translated;
        for (Candidate pair : pairs) {
            Letters subject = subjects.stored(source_.catalog().letters_of(pair.subject));
            const int threshold = job_.listener->threshold(pair.strand, subject.size(), subject.size());
            if (pair.score < threshold) continue;
            const Profile& query = job_.strands[pair.strand].profile;
            if (!scorer || scorer_strand != pair.strand) scorer.emplace(query, job_.scoring->gaps);
            scorer_strand = pair.strand;
            if (pair.frame != 0) subject = translated = job_.subject_code->translate(subject, pair.frame);
            pair.score = scorer->score(subject);
            cells += query.length() * subject.size();
            if (pair.score >= threshold) hits.push_back(pair);
        }
        return cells;
    }

    const ChunkSource& source_;
    ThreadPool& pool_;
    const ScanJob& job_;
    const Layout layout_;
    const ScanPlan plan_;
    const QuerySegments strands_;
    const Segments queries_;
    const std::uint64_t query_letters_;
    const std::vector<Segments> query_tapes_;
    std::vector<RecurrenceChoice> choices_;  // One for each tape of queries.
};

class CpuScanner final : public Scanner {
public:
    CpuScanner(const ChunkSource& source, ThreadPool& pool) : source_(source), pool_(pool) {}

    void scan(const ScanJob& job) override {
        if (job.subjects.empty()) return;
        if (job.strands.empty()) return job.listener->complete(job.subjects.bounds());
        if (job.max_mismatches) return sites::scan_on_cpu(job, source_, pool_);
        JobScan(source_, pool_, job).run();
    }

    [[nodiscard]] std::shared_ptr<protein_seeds::SeedFinder> seed_finder(std::uint64_t memory) override {
        return protein_seeds::make_cpu_finder(source_, pool_, memory);
    }

    // A batch takes some seconds against a large database, and repays its unpacking many times.
    [[nodiscard]] std::uint64_t batch_letters(std::uint64_t subject_letters) const override {
        constexpr std::uint64_t kCellsPerThread = 200'000'000'000, kFewest = 8192, kMost = 1 << 20;
        const std::uint64_t letters = kCellsPerThread * pool_.size() / (subject_letters + 1);
        return std::clamp(letters, source_.fits_in_memory() ? kFewest : 8 * kFewest, kMost);
    }

    [[nodiscard]] ScannerReport report() const override {
        constexpr double kCellsPerLaneSecond = 1.7e9;
        return {.device = "CPU (" + instruction_set() + ")",
                .typical_cells_per_second = kCellsPerLaneSecond * lane_count() * pool_.size()};
    }

private:
    const ChunkSource& source_;
    ThreadPool& pool_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<Scanner> make_cpu_scanner(const ChunkSource& source, ThreadPool& pool) {
    return std::make_unique<cpu::CpuScanner>(source, pool);
}

}  // namespace strandline
