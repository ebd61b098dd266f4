// The full scan of one tape, in one pipe: for each chunk the bound, and then exact scores where it is high.
#pragma once
#include "gpu/pipe.hpp"
#include "gpu/tape.hpp"
#include "scan/bound_scoring.hpp"

namespace strandline::gpu {

class TapeScan final : public ChunkWork {
public:
    TapeScan(Pipe& pipe, const Pass& pass, const Tape& tape, const BoundScoring& scoring)
        : pipe_(pipe), buffers_(pipe.buffers()), pass_(pass), tape_(tape), scoring_(scoring) {}

    void prepare_async(const Chunk& chunk, const ChunkLayout& layout) override;
    void launch_async(const Chunk& chunk, const ChunkLetters& letters) override;
    [[nodiscard]] std::uint64_t collect(const Chunk& chunk) override;

private:
    void load_tape_async();
    void launch_part_async(const Chunk& chunk, const ScanPart& part);
    [[nodiscard]] std::uint64_t collect_part(const Chunk& chunk, const ScanPart& part);
    void deliver(const Chunk& chunk, const Counters& counters) const;

    Pipe& pipe_;
    const PipeBuffers& buffers_;
    const Pass& pass_;
    const Tape& tape_;
    const BoundScoring& scoring_;
    ScoreTable table_{};
    TapeView tape_view_{};
    ChunkView chunk_view_{};
    BoundCosts costs_{};
};

}  // namespace strandline::gpu
