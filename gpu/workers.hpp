// The devices of a scanner with their pipes, which share the chunks of a pass.
#pragma once
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "gpu/pipe.hpp"

namespace strandline::gpu {

// Safe from any thread, once its members are set.
class Workers {
public:
    explicit Workers(double seconds_of_turn) : turns_(seconds_of_turn) {}

    using WorkMaker = std::function<std::unique_ptr<ChunkWork>(Pipe&)>;

    // The batches of a search share one list.
    [[nodiscard]] std::shared_ptr<const ChunkList> chunks_of(const SubjectSet& subjects,
                                                             const ChunkShape& shape);

    // With the first so many pipes of each device, each in a thread of its own. The passes of several
    // searches take turns, and overwrite each other's buffers. So each turn calls `prepare`, and makes its
    // work anew.
    void run(const Pass& pass, std::size_t pipes_each, const WorkMaker& make_work,
             const std::function<void()>& prepare = nullptr);

    // So far.
    [[nodiscard]] ScannerCosts costs() const;

    MemoryPlan plan;
    std::deque<Device> devices;
    std::deque<Pipe> pipes;  // Those of each device together.

private:
    void run_turn(const Pass& pass, ChunkQueue& queue, const Turn& turn, std::size_t pipes_each,
                  const WorkMaker& make_work);
    void account(std::span<const PipeTotals> totals, std::size_t pipes_each);

    Turns turns_;
    std::mutex chunks_mutex_;
    std::shared_ptr<const ChunkList> chunks_;
    mutable std::mutex costs_mutex_;
    ScannerCosts costs_;
};

}  // namespace strandline::gpu
