// One device's share of the aligner: its memory and streams, and one launch's pairs at a time.
#pragma once
#include <array>
#include <span>
#include <vector>

#include "gpu/align_input.hpp"
#include "gpu/align_plan.hpp"
#include "gpu/device.hpp"

namespace strandline::gpu {

class DeviceAligner {
public:
    // The device must be the calling thread's. The memory is on it.
    DeviceAligner(const Device& device, std::span<std::byte> memory);

    [[nodiscard]] bool admits(const PairSearch& pair) const;

    // Starts on as many of the `chosen` pairs as fit, from the first, and returns their number.
    std::size_t start_async(std::span<const PairSearch> pairs, std::span<const std::size_t> chosen,
                            ThreadPool& pool);

    // Waits, and fills in the results. The pairs that are left to the host are added to `left`.
    // Returns the seconds for which other kernels kept the launch from starting.
    double collect(std::span<PairAlignments> results, std::vector<std::size_t>& left, ThreadPool& pool);

private:
    // The aligner's launches pass the scan's, so that finishing keeps up with it.
    struct TeamStream {
        Stream stream = make_stream(Priority::high);
        Event ended = make_event();
    };

    void launch_async(const TeamPlan& team, int size) const;

    struct Buffers {
        Buffers(std::span<std::byte> memory, std::size_t blocks);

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
    Buffers buffers_;
    Stream copies_ = make_stream(Priority::high);
    std::array<TeamStream, kTeamSizes> teams_;
    Event first_uploaded_ = make_event(), uploaded_ = make_event(), ended_ = make_event();

    AlignInput input_;
    std::vector<TaskResult> task_results_;
    std::vector<std::uint32_t> output_;
};

}  // namespace strandline::gpu
