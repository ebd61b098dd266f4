// The seeds of one pass, in one pipe: for each chunk it chooses the pairs, and scores them.
#pragma once
#include <optional>

#include "gpu/pipe.hpp"
#include "gpu/seeds/buffers.hpp"

namespace strandline::gpu {

// What all pipes share.
struct SeedPass {
    const ScanJob& job;
    const SeedRules& rules;
    const protein_seeds::QueryText& queries;
    std::uint32_t longest_query;  // Of the segments.
    ThreadPool& pool;
};

class ChunkSearch final : public ChunkWork {
public:
    ChunkSearch(Pipe& pipe, const MemoryPlan& plan, const SeedPass& pass, const QueryView& queries)
        : pipe_(pipe), pass_(pass), buffers_(plan, pipe.buffers()), sides_{queries, {}, buffers_.pool} {}

    void prepare_async(const Chunk& chunk, const ChunkLayout& layout) override;
    void launch_async(const Chunk& chunk, const ChunkLetters& letters) override;
    [[nodiscard]] std::uint64_t collect(const Chunk& chunk) override;

private:
    void choose_async(std::uint32_t first_segment);
    [[nodiscard]] std::optional<PairCounters> score(const Chunk& chunk);
    void deliver(const PairCounters& counters) const;

    Pipe& pipe_;
    const SeedPass& pass_;
    const ChunkBuffers buffers_;
    ChunkSides sides_;
    std::optional<protein_seeds::SubjectLayout> subjects_;
    // The segments whose pairs are in the pool: all, unless those would overflow it.
    Interval part_;
    std::uint64_t most_part_bytes_ = std::uint64_t{1} << 32;
};

}  // namespace strandline::gpu
