#include "gpu/gpu_scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "gpu/arithmetic.hpp"
#include "gpu/gpu_aligner.hpp"
#include "gpu/seeds/gpu_finder.hpp"
#include "gpu/sites/site_scan.hpp"
#include "gpu/tape_scan.hpp"

namespace strandline {
namespace gpu {
namespace {

struct Choice {
    GpuInfo gpu;
    DeviceSize size;
    int code_version;
};

// Starts a device, and looks at what it has free for one of the `workers` on it.
Choice start(const GpuInfo& gpu, std::uint64_t workers, const GpuOptions& options) {
    if (!gpu.problem.empty())
        throw Error(Fault::gpu, fmt::format("cannot use GPU {}: {}", gpu.index, gpu.problem));
    const int code_version = use_device(gpu.index);
    std::size_t free = 0, total = 0;
    int processors = 0;
    check(cudaMemGetInfo(&free, &total), "query the GPU");
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, gpu.index), "query the GPU");
    const std::uint64_t share = free / 10 * 9 / workers;
    return {gpu, {options.memory != 0 ? std::min(options.memory, share) : share, processors}, code_version};
}

std::vector<Choice> choose_devices(const GpuOptions& options) {
    const GpuInventory inventory = find_gpus();
    if (inventory.gpus.empty()) throw Error(Fault::gpu, inventory.problem);
    std::vector<Choice> chosen;
    for (const int index : options.devices) {
        if (index < 0 || index >= std::ssize(inventory.gpus))
            throw Error(Fault::gpu,
                        fmt::format("there is no GPU {}; the last is {}", index, inventory.gpus.size() - 1));
        chosen.push_back(start(inventory.gpus[index], std::ranges::count(options.devices, index), options));
    }
    if (!chosen.empty()) return chosen;
    // Left to choose, pass over devices that are busy, nearly full or too old, as long as another serves.
    std::exception_ptr failure;
    for (const GpuInfo& gpu : inventory.gpus) {
        try {
            const Choice choice = start(gpu, 1, options);
            require_memory(choice.size.memory);
            chosen.push_back(choice);
        } catch (const Error&) {
            failure = std::current_exception();
        }
    }
    if (chosen.empty()) std::rethrow_exception(failure);
    return chosen;
}

class GpuScanner final : public Scanner {
public:
    GpuScanner(const ChunkSource& source, ThreadPool& pool, const GpuOptions& options)
        : source_(source),
          pool_(pool),
          tape_shape_(options.tape_shape),
          workers_(options.seconds_of_turn),
          aligner_(options.aligns_few) {
        const std::vector<Choice> chosen = choose_devices(options);
        DeviceSize common{std::numeric_limits<std::uint64_t>::max(), 0};
        for (const Choice& choice : chosen)
            common = {std::min(common.memory, choice.size.memory),
                      std::max(common.processors, choice.size.processors)};
        workers_.plan = plan_memory(source.catalog().alphabet(), source.catalog().totals(), common,
                                    chosen.size(), options);
        report_.is_gpu = true;
        for (const Choice& choice : chosen) add_device(choice, options.arithmetic);
    }

    void scan(const ScanJob& job) override {
        ChunkShape shape = chunk_shape(workers_.plan, job.scoring->matrix.alphabet, job.whole_pair_limit);
        shape.only_frame = job.only_frame;
        const std::shared_ptr<const ChunkList> list = workers_.chunks_of(job.subjects, shape);
        const ChunkList& chunks = *list;
        if (job.strands.empty() || chunks.size() == 0) return job.listener->complete(job.subjects.bounds());
        if (job.max_mismatches)
            scan_for_sites(job, chunks);
        else
            scan_tapes(job, chunks);
        // Subjects too short to have a segment.
        job.listener->complete({job.subjects.bounds().begin, chunks.subjects_of(0).begin});
    }

    [[nodiscard]] const Aligner& aligner() const override { return aligner_; }

    [[nodiscard]] std::shared_ptr<protein_seeds::SeedFinder> seed_finder(std::uint64_t /*memory*/) override {
        return make_seed_finder(workers_, pool_);
    }

    // A job of about a second hides its start and its end, and has enough hits to keep the aligner busy
    // beside its slowest pair. One that reads the disk must be longer.
    [[nodiscard]] std::uint64_t batch_letters(std::uint64_t subject_letters) const override {
        const std::uint64_t least = workers_.devices.size() * (source_.fits_in_memory() ? 1 << 17 : 1 << 18);
        const auto cells = static_cast<std::uint64_t>(report_.typical_cells_per_second);
        return std::clamp(cells / (subject_letters + 1), least,
                          std::max(least, workers_.plan.tape_rows / 4 * 3));
    }

    [[nodiscard]] ScannerReport report() const override {
        ScannerReport report = report_;
        report.costs = workers_.costs();
        report.costs.pairs_aligned = aligner_.pairs_aligned();
        report.costs.align_wait_seconds = aligner_.wait_seconds();
        return report;
    }

private:
    void scan_tapes(const ScanJob& job, const ChunkList& chunks) {
        const Alphabet alphabet = job.scoring->matrix.alphabet;
        const BoundScoring scoring = bound_scoring(
            job.is_by_position() ? like_profiles(job.scoring->gaps) : *job.scoring, kMaxBoundScore);
        const TapeRecipe recipe{job.strands, static_cast<Letter>(letters_of(alphabet).size()),
                                chunks.shape().whole_length, warm_up_for(alphabet, kQueryWindow),
                                tape_shape_};
        const auto tapes =
            share_among_tapes(job.strands, recipe.whole_length, recipe.warm_up, workers_.plan.tape_rows);
        for (const std::vector<Piece>& pieces : tapes) {
            const Tape tape = lay_out(pieces, recipe);
            const Pass pass{job, chunks, tape.counted_rows, &pieces == &tapes.back()};
            workers_.run(pass, workers_.plan.pipes,
                         [&](Pipe& pipe) { return std::make_unique<TapeScan>(pipe, pass, tape, scoring); });
        }
    }

    void scan_for_sites(const ScanJob& job, const ChunkList& chunks) {
        static_assert(sites::kLongestProbe <= kWarmUpUnit, "each probe must lie whole in some window");
        const sites::Probes probes(job);
        workers_.run({job, chunks, probes.letters, true}, workers_.plan.pipes,
                     [&](Pipe& pipe) { return std::make_unique<SiteScan>(pipe, job, probes); });
    }

    void add_device(const Choice& choice, GpuArithmetic arithmetic) {
        check(cudaSetDevice(choice.gpu.index), "use the GPU");
        const bool dpx = arithmetic == GpuArithmetic::automatic
                             ? is_dpx_faster(choice.gpu.major, choice.code_version)
                             : arithmetic == GpuArithmetic::dpx;
        Device& device =
            workers_.devices.emplace_back(choice.gpu.index, choice.size.processors, dpx, source_);
        for (std::size_t i = 0; i < workers_.plan.pipes; ++i)
            workers_.pipes.emplace_back(device, workers_.plan, source_, pool_);
        aligner_.add_device(device, workers_.plan.aligner_bytes);
        device.reserve_pages(choice.size.memory - workers_.plan.aligner_bytes -
                             workers_.plan.pipes * PipeBuffers(workers_.plan, nullptr).bytes);
        report_.device += (report_.device.empty() ? "" : ", ") + choice.gpu.name;
        report_.typical_cells_per_second += choice.size.processors * (dpx ? 9e10 : 5e10);
    }

    const ChunkSource& source_;
    ThreadPool& pool_;
    std::optional<int> tape_shape_;
    Workers workers_;
    GpuAligner aligner_;
    ScannerReport report_;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Scanner> make_gpu_scanner(const ChunkSource& source, ThreadPool& pool,
                                          const GpuOptions& options) {
    // Each plans with the memory that is free, so two must not look at once.
    static std::mutex starting;
    const std::lock_guard lock(starting);
    return std::make_unique<gpu::GpuScanner>(source, pool, options);
}

}  // namespace strandline
