// The devices of a scanner with their pipes, which share the chunks of a pass.
#pragma once
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "gpu/pipe.hpp"

namespace strandline::gpu {

class Workers {
public:
    // The batches of a search share one list. It is valid until the next call.
    [[nodiscard]] const ChunkList& chunks_of(const SubjectSet& subjects, const ChunkShape& shape);

    // With the first so many pipes of each device, each in a thread of its own.
    void run(const Pass& pass, std::size_t pipes_each,
             const std::function<std::unique_ptr<ChunkWork>(Pipe&)>& make_work);

    // So far. Any thread may ask.
    [[nodiscard]] ScannerCosts costs() const;

    MemoryPlan plan;
    std::deque<Device> devices;
    std::deque<Pipe> pipes;  // Those of each device together.

private:
    void account(std::span<const PipeTotals> totals, std::size_t pipes_each);

    std::optional<ChunkList> chunks_;
    mutable std::mutex costs_mutex_;
    ScannerCosts costs_;
};

}  // namespace strandline::gpu
