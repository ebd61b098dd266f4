#include "gpu/device_aligner.hpp"

#include <algorithm>
#include <cstring>

namespace strandline::gpu {
namespace {

AlignLimits find_limits() {
    AlignLimits limits{};
    check(prepare_aligner(limits), "prepare the GPU's aligner");
    return limits;
}

template <class T>
void upload_part_async(const T* from, Interval part, std::span<T> to, const Stream& stream) {
    upload_async({from + part.begin, part.size()}, to.subspan(part.begin), stream);
}

PairAlignments unpack(const TaskResult& result, std::span<const std::uint32_t> output) {
    PairAlignments found{std::vector<Alignment>(result.alignments)};
    std::uint32_t place = result.last_alignment;
    for (auto alignment = found.alignments.rbegin(); alignment != found.alignments.rend(); ++alignment) {
        FoundAlignment stored{};
        std::memcpy(static_cast<void*>(&stored), &output[place], sizeof stored);
        *alignment = {stored.score, stored.box.query, stored.box.subject, std::vector<EditRun>(stored.runs)};
        std::ranges::transform(output.subspan(place + kFoundWords, stored.runs), alignment->path.begin(),
                               unpacked_run);
        place = stored.previous;
    }
    return found;
}

}  // namespace

DeviceAligner::Buffers::Buffers(std::span<std::byte> memory, std::size_t blocks) {
    // The output has room for some alignments of each task.
    constexpr std::size_t kOutputBytesPerTask = 1024;
    const std::size_t share = memory.size() / 16;
    BufferCutter cutter(memory.data());
    cutter.take(tasks, share / kOutputBytesPerTask);
    cutter.take(results, tasks.size());
    cutter.take(letters, share);
    cutter.take(score_rows, share / sizeof(ShortScoreRow));
    cutter.take(output, share / sizeof(std::uint32_t));
    cutter.take(work_offsets, blocks);
    cutter.take(counters, 1);
    work = memory.subspan(cutter.bytes());
}

DeviceAligner::DeviceAligner(const Device& device, std::span<std::byte> memory)
    : device_(device),
      limits_(find_limits()),
      buffers_(memory, most_blocks(limits_, device.processors)),
      input_({buffers_.tasks.size(), buffers_.letters.size(), buffers_.score_rows.size()}) {}

bool DeviceAligner::admits(const PairSearch& pair) const {
    return is_ordinary(pair) && pair.query.length() + pair.subject->length() <= buffers_.letters.size() &&
           pair.query.distinct_rows().size() <= buffers_.score_rows.size() &&
           PairShape(pair.query.length(), pair.subject->length()).bytes() <=
               buffers_.work.size() / kFewestAlignBlocks;
}

std::size_t DeviceAligner::start_async(std::span<const PairSearch> pairs, std::span<const std::size_t> chosen,
                                       ThreadPool& pool) {
    pack_queries(pairs, chosen, pool, input_);
    if (input_.tasks.empty()) return 0;
    const AlignPlan plan = plan_teams(input_.tasks, limits_, device_.processors, buffers_.work.size());

    check(cudaSetDevice(device_.index), "use the GPU");
    upload_part_async(input_.letters.get(), {0, input_.tasks.front().subject}, buffers_.letters, copies_);
    upload_async(input_.score_rows, buffers_.score_rows, copies_);
    upload_async(plan.work_offsets, buffers_.work_offsets, copies_);
    static constexpr AlignCounters kAtStart{};
    upload_async({&kAtStart, 1}, buffers_.counters, copies_);
    // The few large pairs take the longest, so they run while the many small ones are packed.
    for (int size = 0; size < kTeamSizes; ++size) {
        const Interval tasks = plan.teams[size].tasks;
        if (tasks.empty()) continue;
        pack_subjects(pairs, tasks, pool, input_);
        upload_part_async(input_.tasks.data(), tasks, buffers_.tasks, copies_);
        upload_part_async(input_.letters.get(), input_.subjects_of(tasks), buffers_.letters, copies_);
        const Event& uploaded = tasks.begin == 0 ? first_uploaded_ : uploaded_;
        record(uploaded, copies_);
        wait_async(teams_[size].stream, uploaded);
        launch_async(plan.teams[size], size);
    }
    for (const TeamStream& team : teams_) wait_async(copies_, team.ended);
    record(ended_, copies_);
    return input_.tasks.size();
}

void DeviceAligner::launch_async(const TeamPlan& team, int size) const {
    align_async({.tasks = buffers_.tasks.data() + team.tasks.begin,
                 .task_count = team.tasks.size(),
                 .letters = buffers_.letters.data(),
                 .score_rows = buffers_.score_rows.data(),
                 .work = buffers_.work.data(),
                 .work_offsets = buffers_.work_offsets.data() + team.blocks.begin,
                 .results = buffers_.results.data() + team.tasks.begin,
                 .output = buffers_.output.data(),
                 .output_capacity = static_cast<std::uint32_t>(buffers_.output.size()),
                 .counters = buffers_.counters.data(),
                 .next_task = buffers_.counters.data()->next_task + size},
                static_cast<int>(team.blocks.size()), limits_[size].warps, teams_[size].stream.get());
    check(cudaGetLastError(), "start a GPU kernel");
    record(teams_[size].ended, teams_[size].stream);
}

double DeviceAligner::collect(std::span<PairAlignments> results, std::vector<std::size_t>& left,
                              ThreadPool& pool) {
    if (input_.tasks.empty()) return 0;
    check(cudaSetDevice(device_.index), "use the GPU");
    wait_for(ended_);
    AlignCounters counters{};
    download(buffers_.counters.data(), std::span(&counters, 1), copies_);
    task_results_.resize(input_.tasks.size());
    download(buffers_.results.data(), std::span(task_results_), copies_);
    output_.resize(std::min<std::size_t>(counters.output_words, buffers_.output.size()));
    download(buffers_.output.data(), std::span(output_), copies_);
    pool.for_each_of_many(task_results_.size(), [&](std::size_t i) {
        results[input_.sources[i]] = unpack(task_results_[i], output_);
    });
    for (std::size_t i = 0; i < task_results_.size(); ++i)
        if (task_results_[i].is_for_host) left.push_back(input_.sources[i]);
    return std::max(0.0, seconds_between(first_uploaded_, ended_) - (counters.ended - counters.began) / 1e9);
}

}  // namespace strandline::gpu
