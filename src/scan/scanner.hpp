// The stage that reads every subject and says which pairs may be hits: on a GPU, on the CPU, or by seeds.
#pragma once
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "align/aligner.hpp"
#include "scan/chunk_source.hpp"
#include "scan/subject_set.hpp"
#include "sequence/translation.hpp"

namespace strandline {

namespace protein_seeds {
class SeedFinder;
}

// A protein query, one strand of a DNA query, or one frame of its translation. Never empty.
struct QueryStrand {
    Profile profile;
    std::span<const Interval> masked;  // Scans ignore masks; seeds avoid them.
    std::uint32_t query = 0;           // The strands of one query adjoin, and have the same number here.
};

inline constexpr int kUnknownScore = std::numeric_limits<int>::max();

// A full scan may lower a threshold to fit its numbers, but not below this.
inline constexpr int kLeastLoweredThreshold = 128;

// Either a whole pair with its exact score, or one of the regions of a long pair.
struct Candidate {
    std::uint64_t subject = 0;
    std::uint32_t strand = 0;
    int frame = 0;              // Of the subject; 0 unless it is translated.
    int score = kUnknownScore;  // No alignment found from this candidate scores more.
    Region region = {};         // As PairSearch::regions wants it; empty for a whole pair.

    [[nodiscard]] bool is_whole_pair() const { return region.query.end == 0; }
};

// What the search offers a scanner. All functions may be called from several threads.
class ScanListener {
public:
    virtual ~ScanListener() = default;

    // The lowest score that matters for a strand against subjects of these lengths, which count stored
    // letters, not codons. It is at least 1, and may rise as the scan goes on.
    [[nodiscard]] virtual int threshold(std::uint32_t strand, std::uint32_t shortest,
                                        std::uint32_t longest) const = 0;

    // Candidates may come in any order, and more than once.
    virtual void add(std::span<const Candidate> candidates) = 0;

    // Says that all candidates of these subjects have been added, which lets the search bound its lists. Each
    // subject of the job is named once, and others may be too.
    virtual void complete(Range subjects) = 0;

    // Counts cells (query letters times subject letters) as done. Throws if the search was cancelled.
    virtual void advance(std::uint64_t scanned_cells, std::uint64_t rescored_cells) = 0;
};

struct ScanJob {
    // Either all share scoring.matrix, or all are proteins with scores by position, up to kMaxProfileScore.
    std::span<const QueryStrand> strands;
    const Scoring* scoring = nullptr;
    const GeneticCode* subject_code = nullptr;  // If set, subjects are scanned in six frames.
    SubjectSet subjects;
    // A pair is scored whole if the strand and the stored subject both have at most this many letters.
    std::uint32_t whole_pair_limit = 0;
    ScanListener* listener = nullptr;
    // Whether a whole pair may come with an upper bound in place of its exact score. Only if no sequence has
    // several strands or frames.
    bool accepts_bounds = false;
    // Whether a subject's alignments in one strand and frame are reported whatever those in the others are.
    bool frames_stand_alone = false;
    int only_frame = 0;  // Of translated subjects; 0 means all six.
    // So many subjects of each query will be reported; 0 means all. It tells where a bound will likely do.
    std::uint64_t top = 0;
    // If given, the scan is for sites (sites/rules.hpp), and ignores thresholds. Each site lies in the region
    // of a candidate.
    std::optional<unsigned> max_mismatches = std::nullopt;

    [[nodiscard]] bool is_by_position() const {
        return !strands.empty() && !strands.front().profile.matrix();
    }
};

// What a device has spent, where it measures that.
struct ScannerCosts {
    double copy_seconds = 0, kernel_seconds = 0;  // They overlap.
    std::uint64_t copied_bytes = 0, pool_overflows = 0;
    std::uint64_t pairs_aligned = 0;  // On a GPU. Each strand and frame counts.
    double align_wait_seconds = 0;    // For which the scan kept the aligner off the GPU.

    [[nodiscard]] ScannerCosts since(const ScannerCosts& before) const {
        return {copy_seconds - before.copy_seconds,   kernel_seconds - before.kernel_seconds,
                copied_bytes - before.copied_bytes,   pool_overflows - before.pool_overflows,
                pairs_aligned - before.pairs_aligned, align_wait_seconds - before.align_wait_seconds};
    }
};

struct ScannerReport {
    std::string device;  // For people: "NVIDIA H100 80GB HBM3", "CPU (AVX2)".
    bool is_gpu = false;
    bool is_exact = true;
    double typical_cells_per_second = 0;  // A rough figure, to foresee a long search.
    ScannerCosts costs = {};              // So far.
};

// A scanner is bound to one ChunkSource and may keep parts of it between scans.
class Scanner {
public:
    virtual ~Scanner() = default;

    // Adds a candidate for every pair that reaches its threshold, and perhaps for others.
    virtual void scan(const ScanJob& job) = 0;

    // Aligns pairs from their candidates, also during a scan.
    [[nodiscard]] virtual const Aligner& aligner() const {
        static const CpuAligner kOnCpu{};
        return kOnCpu;
    }

    // For make_seeded_scanner: the seeds of this device, in so many bytes of the host. Null if it has none.
    [[nodiscard]] virtual std::shared_ptr<protein_seeds::SeedFinder> seed_finder(std::uint64_t /*memory*/) {
        return nullptr;
    }

    // How many letters of query strands make a good job against so many letters of subjects.
    [[nodiscard]] virtual std::uint64_t batch_letters(std::uint64_t subject_letters) const = 0;
    [[nodiscard]] virtual ScannerReport report() const = 0;
};

}  // namespace strandline
