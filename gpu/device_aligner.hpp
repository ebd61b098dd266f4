// One device's share of the aligner: its memory and streams, and one launch at a time.
#pragma once
#include <optional>
#include <span>
#include <vector>

#include "align_input.hpp"
#include "device.hpp"

namespace strandline::gpu {

class DeviceAligner {
public:
    // The device must be the calling thread's. It gives `memory` bytes.
    DeviceAligner(const Device& device, std::uint64_t memory);

    [[nodiscard]] bool admits(const PairSearch& pair) const;

    // Starts on as many of the `chosen` pairs as fit, from the first, and returns their number.
    std::size_t start_async(std::span<const PairSearch> pairs, std::span<const std::size_t> chosen,
                            ThreadPool& pool);

    // Waits, and fills in the results. The pairs that are left to the host are added to `left`.
    // Returns the seconds for which other kernels kept the launch from starting.
    double collect(std::span<PairAlignments> results, std::vector<std::size_t>& left, ThreadPool& pool);

private:
    // Tasks that run with one size of block.
    struct Group {
        Interval tasks;
        Interval blocks;  // Among work_offsets_.
    };

    [[nodiscard]] std::uint32_t tasks_for_teams() const;
    [[nodiscard]] Group place_blocks(Interval tasks, std::size_t most_blocks, std::size_t end_of_room);
    void launch_async(const Group& group, int warps, unsigned* next_task, const Stream& stream) const;

    struct Buffers {
        Buffers(std::uint64_t total, std::size_t most_blocks, std::byte* memory);

        std::span<AlignTask> tasks;
        std::span<TaskResult> results;
        std::span<Letter> letters;
        std::span<ShortScoreRow> score_rows;
        std::span<std::uint32_t> output;
        std::span<std::size_t> work_offsets;
        std::span<AlignCounters> counters;
        std::span<std::byte> work;
    };

    const Device& device_;
    AlignLimits limits_;
    DeviceMemory memory_;
    Buffers buffers_;
    // They pass the scan's kernels, so that finishing keeps up with it.
    Stream stream_ = make_stream(Priority::high), team_stream_ = make_stream(Priority::high);
    Event uploaded_ = make_event(), teams_ended_ = make_event(), ended_ = make_event();

    AlignInput input_;
    std::vector<std::size_t> work_offsets_;  // With one more for the end.
    std::vector<TaskResult> task_results_;
    std::vector<std::uint32_t> output_;
};

}  // namespace strandline::gpu
