#include "gpu/gpu_scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>
#include <limits>

#include "gpu/arithmetic.hpp"
#include "gpu/gpu_aligner.hpp"
#include "gpu/pipe.hpp"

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
        : source_(source), pool_(pool), tape_shape_(options.tape_shape), aligner_(options.aligns_few) {
        const std::vector<Choice> chosen = choose_devices(options);
        DeviceSize common{std::numeric_limits<std::uint64_t>::max(), 0};
        for (const Choice& choice : chosen)
            common = {std::min(common.memory, choice.size.memory),
                      std::max(common.processors, choice.size.processors)};
        plan_ = plan_memory(source.catalog().alphabet(), source.catalog().totals(), common, chosen.size(),
                            options);
        report_.is_gpu = true;
        for (const Choice& choice : chosen) add_device(choice, options.arithmetic);
    }

    void scan(const ScanJob& job) override {
        const ChunkList& chunks = chunks_for(job);
        if (job.strands.empty() || chunks.size() == 0) return job.listener->complete(job.subjects.bounds());
        const BoundScoring scoring = bound_scoring(*job.scoring, kMaxBoundScore);
        const Alphabet alphabet = job.scoring->matrix.alphabet;
        const TapeRecipe recipe{job.strands, static_cast<Letter>(letters_of(alphabet).size()),
                                chunks.shape().whole_length, warm_up_for(alphabet, kQueryWindow),
                                tape_shape_};
        const auto tapes =
            share_among_tapes(job.strands, recipe.whole_length, recipe.warm_up, plan_.tape_rows);
        for (const std::vector<Piece>& pieces : tapes) {
            const Tape tape = lay_out(pieces, recipe);
            ChunkQueue queue(chunks, devices_);
            run({job, scoring, tape, chunks, queue, &pieces == &tapes.back()});
        }
        // Subjects too short to have a segment.
        job.listener->complete({job.subjects.bounds().begin, chunks.subjects_of(0).begin});
    }

    [[nodiscard]] const Aligner& aligner() const override { return aligner_; }

    // A job of about a second hides its start and its end, and has enough hits to keep the aligner busy
    // beside its slowest pair. One that reads the disk must be longer.
    [[nodiscard]] std::uint64_t batch_letters(std::uint64_t subject_letters) const override {
        const std::uint64_t least = devices_.size() * (source_.fits_in_memory() ? 1 << 17 : 1 << 18);
        const auto cells = static_cast<std::uint64_t>(report_.typical_cells_per_second);
        return std::clamp(cells / (subject_letters + 1), least, std::max(least, plan_.tape_rows / 4 * 3));
    }

    [[nodiscard]] ScannerReport report() const override {
        const std::lock_guard lock(report_mutex_);
        ScannerReport report = report_;
        report.costs.pairs_aligned = aligner_.pairs_aligned();
        report.costs.align_wait_seconds = aligner_.wait_seconds();
        return report;
    }

private:
    void add_device(const Choice& choice, GpuArithmetic arithmetic) {
        check(cudaSetDevice(choice.gpu.index), "use the GPU");
        const bool dpx = arithmetic == GpuArithmetic::automatic
                             ? is_dpx_faster(choice.gpu.major, choice.code_version)
                             : arithmetic == GpuArithmetic::dpx;
        Device& device = devices_.emplace_back(choice.gpu.index, choice.size.processors, dpx, source_);
        for (std::size_t i = 0; i < plan_.pipes; ++i) pipes_.emplace_back(device, plan_, source_, pool_);
        aligner_.add_device(device, plan_.aligner_bytes);
        device.reserve_pages(choice.size.memory - plan_.aligner_bytes -
                             plan_.pipes * PipeBuffers(plan_, nullptr).bytes);
        report_.device += (report_.device.empty() ? "" : ", ") + choice.gpu.name;
        report_.typical_cells_per_second += choice.size.processors * (dpx ? 9e10 : 5e10);
    }

    // The batches of a search share one list.
    const ChunkList& chunks_for(const ScanJob& job) {
        const ChunkShape shape = chunk_shape(plan_, job.scoring->matrix.alphabet, job.whole_pair_limit);
        if (!chunks_ || !chunks_->subjects().is_copy_of(job.subjects) || chunks_->shape() != shape)
            chunks_.emplace(job.subjects, shape);
        return *chunks_;
    }

    void run(const Pass& pass) {
        for (Device& device : devices_) device.restart_clock();
        std::vector<std::future<PipeTotals>> running;
        running.reserve(pipes_.size());
        for (Pipe& pipe : pipes_) {
            running.push_back(std::async(std::launch::async, [&] {
                try {
                    return pipe.run(pass);
                } catch (...) {
                    pass.queue.close();
                    cudaDeviceSynchronize();  // Its copy may still be under way.
                    throw;
                }
            }));
        }
        std::vector<PipeTotals> totals;
        totals.reserve(running.size());
        for (auto& result : running) totals.push_back(result.get());
        account(totals);
    }

    // Devices work side by side, and so do the staging of one chunk and the copy of another.
    void account(std::span<const PipeTotals> pipes) {
        double kernel_seconds = 0, copy_seconds = 0;
        const std::lock_guard lock(report_mutex_);
        for (; !pipes.empty(); pipes = pipes.subspan(plan_.pipes)) {
            Timeline kernels, copies, staging;
            for (const PipeTotals& pipe : pipes.first(plan_.pipes)) {
                kernels.add(pipe.kernels);
                copies.add(pipe.feed.copies);
                staging.add(pipe.feed.staging);
                report_.costs.copied_bytes += pipe.feed.bytes;
                report_.costs.pool_overflows += pipe.overflows;
            }
            kernel_seconds = std::max(kernel_seconds, kernels.seconds());
            copy_seconds = std::max({copy_seconds, copies.seconds(), staging.seconds()});
        }
        report_.costs.kernel_seconds += kernel_seconds;
        report_.costs.copy_seconds += copy_seconds;
    }

    const ChunkSource& source_;
    ThreadPool& pool_;
    std::optional<int> tape_shape_;
    MemoryPlan plan_;
    std::deque<Device> devices_;
    std::deque<Pipe> pipes_;  // Those of each device together.
    GpuAligner aligner_;
    std::optional<ChunkList> chunks_;
    mutable std::mutex report_mutex_;
    ScannerReport report_;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Scanner> make_gpu_scanner(const ChunkSource& source, ThreadPool& pool,
                                          const GpuOptions& options) {
    return std::make_unique<gpu::GpuScanner>(source, pool, options);
}

}  // namespace strandline
