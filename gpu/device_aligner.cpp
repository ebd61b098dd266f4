#include "device_aligner.hpp"

#include <algorithm>
#include <cstring>

namespace strandline::gpu {
namespace {

AlignLimits find_limits() {
    AlignLimits limits{};
    check(prepare_aligner(limits), "prepare the GPU's aligner");
    return limits;
}

PairShape shape_of(const AlignTask& task) { return {task.query_length, task.subject_length}; }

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

DeviceAligner::Buffers::Buffers(std::uint64_t total, std::size_t most_blocks, std::byte* memory) {
    // The output has room for some alignments of each task.
    constexpr std::size_t kOutputBytesPerTask = 1024;
    const std::size_t share = total / 16;
    BufferCutter cutter(memory);
    cutter.take(tasks, share / kOutputBytesPerTask);
    cutter.take(results, tasks.size());
    cutter.take(letters, share);
    cutter.take(score_rows, share / sizeof(ShortScoreRow));
    cutter.take(output, share / sizeof(std::uint32_t));
    cutter.take(work_offsets, most_blocks + 1);
    cutter.take(counters, 1);
    work = {memory + cutter.bytes(), total - cutter.bytes()};
}

DeviceAligner::DeviceAligner(const Device& device, std::uint64_t memory)
    : device_(device),
      limits_(find_limits()),
      memory_(allocate_on_device(memory)),
      buffers_(memory, std::size_t{1} * device.processors * (limits_.lone_warps + limits_.team_blocks),
               memory_.get()) {}

bool DeviceAligner::admits(const PairSearch& pair) const {
    // With room for fewer blocks than this, the host is faster.
    constexpr std::size_t kFewestBlocks = 64;
    return is_ordinary(pair) && pair.query.length() + pair.subject->length() <= buffers_.letters.size() &&
           pair.query.distinct_rows().size() <= buffers_.score_rows.size() &&
           PairShape(pair.query.length(), pair.subject->length()).bytes() <=
               buffers_.work.size() / kFewestBlocks;
}

std::size_t DeviceAligner::start_async(std::span<const PairSearch> pairs, std::span<const std::size_t> chosen,
                                       ThreadPool& pool) {
    pack_pairs(pairs, chosen, {buffers_.tasks.size(), buffers_.letters.size(), buffers_.score_rows.size()},
               pool, input_);
    const auto count = static_cast<std::uint32_t>(input_.tasks.size());
    if (count == 0) return 0;
    const std::uint32_t large = tasks_for_teams();
    const std::size_t processors = device_.processors;
    work_offsets_.assign(1, 0);
    const Group teams = place_blocks({0, large}, processors * limits_.team_blocks, buffers_.work.size() / 2);
    const Group lone = place_blocks({large, count}, processors * limits_.lone_warps, buffers_.work.size());

    check(cudaSetDevice(device_.index), "use the GPU");
    upload_async(input_.tasks, buffers_.tasks, stream_);
    upload_async(input_.letters, buffers_.letters, stream_);
    upload_async(input_.score_rows, buffers_.score_rows, stream_);
    upload_async(work_offsets_, buffers_.work_offsets, stream_);
    static constexpr AlignCounters kAtStart{};
    upload_async({&kAtStart, 1}, buffers_.counters, stream_);
    record(uploaded_, stream_);
    wait_async(team_stream_, uploaded_);
    launch_async(teams, limits_.team_warps, &buffers_.counters.data()->next_task[0], team_stream_);
    record(teams_ended_, team_stream_);
    launch_async(lone, 1, &buffers_.counters.data()->next_task[1], stream_);
    wait_async(stream_, teams_ended_);
    record(ended_, stream_);
    return count;
}

// Lone warps keep a processor the busiest. Teams take the pairs on which one would outlast all the others.
std::uint32_t DeviceAligner::tasks_for_teams() const {
    constexpr std::uint64_t kFewestTiles = 16;
    std::uint64_t tiles = 0;
    for (const AlignTask& task : input_.tasks) tiles += shape_of(task).tiles();
    const std::uint64_t least = std::max(kFewestTiles, tiles / device_.processors / limits_.lone_warps);
    const auto is_large = [&](const AlignTask& task) { return shape_of(task).tiles() >= least; };
    return std::ranges::partition_point(input_.tasks, is_large) - input_.tasks.begin();
}

DeviceAligner::Group DeviceAligner::place_blocks(Interval tasks, std::size_t most_blocks,
                                                 std::size_t end_of_room) {
    const auto first = static_cast<std::uint32_t>(work_offsets_.size() - 1);
    Group group{tasks, {first, first}};
    for (; group.blocks.size() < std::min<std::size_t>(tasks.size(), most_blocks); ++group.blocks.end) {
        const std::size_t end =
            work_offsets_.back() + shape_of(input_.tasks[tasks.begin + group.blocks.size()]).bytes();
        if (end > end_of_room) break;
        work_offsets_.push_back(end);
    }
    return group;
}

void DeviceAligner::launch_async(const Group& group, int warps, unsigned* next_task,
                                 const Stream& stream) const {
    if (group.tasks.empty()) return;
    align_async({.tasks = buffers_.tasks.data() + group.tasks.begin,
                 .task_count = group.tasks.size(),
                 .letters = buffers_.letters.data(),
                 .score_rows = buffers_.score_rows.data(),
                 .work = buffers_.work.data(),
                 .work_offsets = buffers_.work_offsets.data() + group.blocks.begin,
                 .results = buffers_.results.data() + group.tasks.begin,
                 .output = buffers_.output.data(),
                 .output_capacity = static_cast<std::uint32_t>(buffers_.output.size()),
                 .counters = buffers_.counters.data(),
                 .next_task = next_task},
                static_cast<int>(group.blocks.size()), warps, stream.get());
    check(cudaGetLastError(), "start a GPU kernel");
}

double DeviceAligner::collect(std::span<PairAlignments> results, std::vector<std::size_t>& left,
                              ThreadPool& pool) {
    if (input_.tasks.empty()) return 0;
    check(cudaSetDevice(device_.index), "use the GPU");
    wait_for(ended_);
    AlignCounters counters{};
    download(buffers_.counters.data(), std::span(&counters, 1), stream_);
    task_results_.resize(input_.tasks.size());
    download(buffers_.results.data(), std::span(task_results_), stream_);
    output_.resize(std::min<std::size_t>(counters.output_words, buffers_.output.size()));
    download(buffers_.output.data(), std::span(output_), stream_);
    pool.for_each_of_many(task_results_.size(), [&](std::size_t i) {
        results[input_.sources[i]] = unpack(task_results_[i], output_);
    });
    for (std::size_t i = 0; i < task_results_.size(); ++i)
        if (task_results_[i].is_for_host) left.push_back(input_.sources[i]);
    return std::max(0.0, seconds_between(uploaded_, ended_) - (counters.ended - counters.began) / 1e9);
}

}  // namespace strandline::gpu
