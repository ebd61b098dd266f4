#include "gpu/workers.hpp"

#include <algorithm>
#include <future>
#include <optional>

namespace strandline::gpu {

std::shared_ptr<const ChunkList> Workers::chunks_of(const SubjectSet& subjects, const ChunkShape& shape) {
    const std::lock_guard lock(chunks_mutex_);
    if (!chunks_ || !chunks_->subjects().is_copy_of(subjects) || chunks_->shape() != shape)
        chunks_ = std::make_shared<ChunkList>(subjects, shape);
    return chunks_;
}

void Workers::run(const Pass& pass, std::size_t pipes_each, const WorkMaker& make_work,
                  const std::function<void()>& prepare) {
    std::optional<ChunkQueue> queue;  // It looks at the resident pages, which only the turn's holder may.
    do {
        const Turn turn(turns_, [&] { pass.job.listener->advance(0, 0); });
        if (!queue) queue.emplace(pass.chunks, devices);
        if (prepare) prepare();
        run_turn(pass, *queue, turn, pipes_each, make_work);
    } while (!queue->is_empty());
}

void Workers::run_turn(const Pass& pass, ChunkQueue& queue, const Turn& turn, std::size_t pipes_each,
                       const WorkMaker& make_work) {
    for (Device& device : devices) device.restart_clock();
    std::vector<std::future<PipeTotals>> running;
    for (std::size_t i = 0; i < pipes.size(); ++i) {
        if (i % plan.pipes >= pipes_each) continue;
        running.push_back(std::async(std::launch::async, [&, &pipe = pipes[i]] {
            try {
                return pipe.run(pass, queue, turn, *make_work(pipe));
            } catch (...) {
                queue.close();
                cudaDeviceSynchronize();  // Its copy may still be under way.
                throw;
            }
        }));
    }
    std::vector<PipeTotals> totals;
    totals.reserve(running.size());
    for (auto& result : running) totals.push_back(result.get());
    account(totals, pipes_each);
}

ScannerCosts Workers::costs() const {
    const std::lock_guard lock(costs_mutex_);
    return costs_;
}

// Devices work side by side, and so do the staging of one chunk and the copy of another.
void Workers::account(std::span<const PipeTotals> totals, std::size_t pipes_each) {
    double kernel_seconds = 0, copy_seconds = 0;
    const std::lock_guard lock(costs_mutex_);
    for (; !totals.empty(); totals = totals.subspan(pipes_each)) {
        Timeline kernels, copies, staging;
        for (const PipeTotals& pipe : totals.first(pipes_each)) {
            kernels.add(pipe.kernels);
            copies.add(pipe.feed.copies);
            staging.add(pipe.feed.staging);
            costs_.copied_bytes += pipe.feed.bytes;
            costs_.pool_overflows += pipe.overflows;
        }
        kernel_seconds = std::max(kernel_seconds, kernels.seconds());
        copy_seconds = std::max({copy_seconds, copies.seconds(), staging.seconds()});
    }
    costs_.kernel_seconds += kernel_seconds;
    costs_.copy_seconds += copy_seconds;
}

}  // namespace strandline::gpu
