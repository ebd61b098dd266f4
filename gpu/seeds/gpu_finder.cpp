#include "gpu/seeds/gpu_finder.hpp"

#include <algorithm>
#include <map>

#include "gpu/seeds/chunk_search.hpp"

namespace strandline::gpu {
namespace {

using protein_seeds::QueryText;

// Where one device keeps the queries: in the memory of a pipe that rests, or else in more of its own.
class QueryMemory {
public:
    explicit QueryMemory(Pipe& resting) : pipe(resting), memory_(resting.buffers().work_memory) {}

    [[nodiscard]] std::span<std::byte> memory() const { return memory_; }

    // False if it cannot have so many bytes. What it held is lost.
    bool reserve(std::size_t bytes) {
        if (bytes <= memory_.size()) return true;
        // The old memory stays until the new is sure.
        const std::size_t larger =
            std::min(4 * bytes, pipe.device.spare_bytes() - (own_ ? memory_.size() : 0));
        if (larger < bytes) return false;
        check(cudaSetDevice(pipe.device.index), "use the GPU");
        try {
            own_ = allocate_on_device(larger);
        } catch (const Error&) {
            return false;  // Another process has taken it. More passes do the same work.
        }
        memory_ = {own_.get(), larger};
        return true;
    }

    Pipe& pipe;

private:
    DeviceMemory own_;
    std::span<std::byte> memory_;
};

class GpuFinder final : public protein_seeds::SeedFinder {
public:
    GpuFinder(Workers& workers, ThreadPool& pool) : workers_(workers), pool_(pool) {
        for (std::size_t end = workers.plan.pipes; end <= workers.pipes.size(); end += workers.plan.pipes) {
            Pipe& last = memories_.emplace_back(workers.pipes[end - 1]).pipe;
            check(cudaSetDevice(last.device.index), "use the GPU");
            most_pairs_ = std::min(most_pairs_, ChunkBuffers(workers.plan, last.buffers()).pool.capacity);
        }
    }

    // The pool must hold all the pairs of one subject.
    [[nodiscard]] bool make_room(const ScanJob& job, const SeedRules& rules, std::uint64_t text_bytes,
                                 std::uint64_t segments) override {
        if (segments * (job.subject_code != nullptr ? kFrames.size() : 1) > most_pairs_ ||
            text_bytes * rules.shape_count > std::numeric_limits<std::uint32_t>::max())
            return false;
        if (text_bytes <= room_bytes_ && segments <= room_segments_) return true;
        // Somewhat more, since the sum takes a call of CUDA.
        const std::uint64_t more_bytes = text_bytes / 16 * 17, more_segments = segments / 16 * 17;
        const std::size_t bytes =
            QueryBuffers(rules, std::max(text_bytes, more_bytes), std::max(segments, more_segments), nullptr)
                .bytes;
        if (!std::ranges::all_of(memories_, [&](QueryMemory& one) { return one.reserve(bytes); }))
            return false;
        room_bytes_ = more_bytes;
        room_segments_ = more_segments;
        return true;
    }

    void find(const ScanJob& job, const SeedRules& rules, const QueryText& queries) override {
        const MemoryPlan& plan = workers_.plan;
        const std::shared_ptr<const ChunkList> chunks = workers_.chunks_of(
            job.subjects, protein_seeds::seeded_chunk_shape(job, plan.chunk_letters, plan.chunk_segments));
        std::map<const Device*, QueryView> views;
        const auto index_queries = [&] {
            for (const QueryMemory& one : memories_)
                views[&one.pipe.device] = index_async(job, rules, queries, one);
            for (const QueryMemory& one : memories_)
                check(cudaStreamSynchronize(one.pipe.stream.get()), "index the queries on the GPU");
        };
        const SeedPass pass{job, rules, queries,
                            std::ranges::max(queries.segments, {}, &TextSegment::length).length, pool_};
        workers_.run(
            {job, *chunks, queries.letters, true}, plan.pipes - 1,
            [&](Pipe& pipe) {
                return std::make_unique<ChunkSearch>(pipe, plan, pass, views.at(&pipe.device));
            },
            index_queries);
    }

private:
    static QueryView index_async(const ScanJob& job, const SeedRules& rules, const QueryText& queries,
                                 const QueryMemory& place) {
        check(cudaSetDevice(place.pipe.device.index), "use the GPU");
        const QueryBuffers buffers(rules, queries.size(), queries.segments.size(), place.memory().data());
        if (buffers.bytes > place.memory().size())
            throw std::logic_error("the queries' index does not fit its memory");
        const QueryView& view = buffers.view;
        const Stream& stream = place.pipe.stream;
        upload_async({queries.bytes.get(), queries.size()}, view.text.bytes, stream);
        upload_async(queries.segments, view.text.segments, stream);
        upload_async(queries.thresholds, view.thresholds, stream);
        upload_async(job.scoring->matrix.rows, view.matrix, stream);
        group_text_async(view.text, rules, protein_seeds::kNoQueryGroup, stream.get());
        build_index_async(view, rules, stream.get());
        check(cudaGetLastError(), "start a GPU kernel");
        return view;
    }

    Workers& workers_;
    ThreadPool& pool_;
    std::vector<QueryMemory> memories_;  // Of each device.
    std::uint32_t most_pairs_ = std::numeric_limits<std::uint32_t>::max();
    std::uint64_t room_bytes_ = 0, room_segments_ = 0;  // A text up to this size is known to fit.
};

}  // namespace

std::unique_ptr<protein_seeds::SeedFinder> make_seed_finder(Workers& workers, ThreadPool& pool) {
    return std::make_unique<GpuFinder>(workers, pool);
}

}  // namespace strandline::gpu
