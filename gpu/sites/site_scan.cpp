#include "gpu/sites/site_scan.hpp"

#include <algorithm>
#include <vector>

namespace strandline::gpu {

SiteScan::SiteScan(Pipe& pipe, const ScanJob& job, const sites::Probes& probes)
    : pipe_(pipe), job_(job), probes_(probes) {
    const std::span<std::byte> memory = pipe.buffers().work_memory;
    BufferCutter cutter(memory.data());
    ProbeView& view = launch_.probes;
    cutter.take(view.planes, probes.planes.size());
    cutter.take(view.steps, probes.steps.size());
    cutter.take(view.steps_of, probes.steps_of.size());
    cutter.take(launch_.find_count, 1);
    // One strand and one word always fit.
    cutter.take(launch_.finds, std::max(pipe.buffers().pool.capacity, kMaxWindow));
    if (cutter.bytes() > memory.size()) throw std::logic_error("a batch has more probes than a pipe holds");
    view.shortest = probes.shortest;
    view.longest = probes.longest;
    launch_.allowed = job.max_mismatches.value_or(0);

    check(cudaSetDevice(pipe.device.index), "use the GPU");
    upload_async(probes.planes, view.planes, pipe.stream);
    upload_async(probes.steps, view.steps, pipe.stream);
    upload_async(probes.steps_of, view.steps_of, pipe.stream);
}

void SiteScan::launch_async(const Chunk& chunk, const ChunkLetters& letters) {
    launch_.chunk = letters;
    launch_.longest_segment = chunk.runs.front().window.size();
    find_async({{0, static_cast<std::uint32_t>(job_.strands.size())},
                {0, (letters.segment_count + kSegmentsInWord - 1) / kSegmentsInWord}});
}

// A part whose finds overflow is done again in halves.
std::uint64_t SiteScan::collect(const Chunk& chunk) {
    sites::Finds finds(job_, probes_, chunk);
    std::vector<SitePart> waiting;
    for (std::uint64_t overflows = 0;;) {
        const auto count = pipe_.wait_for_counters<unsigned long long>();
        if (count <= launch_.finds.size()) {
            std::vector<SiteFind> found(count);
            download(launch_.finds.data(), std::span(found), pipe_.stream);
            for (const auto [strand, first_segment, row, bits] : found)
                finds.add(strand, first_segment, row, bits);
        } else {
            const auto side = launch_.part.words.size() > 1 ? &SitePart::words : &SitePart::strands;
            SitePart first = launch_.part, second = first;
            (first.*side).end = (second.*side).begin += (first.*side).size() / 2;
            waiting.insert(waiting.end(), {second, first});
            ++overflows;
        }
        if (waiting.empty()) {
            finds.flush();
            return overflows;
        }
        job_.listener->advance(0, 0);
        pipe_.start_launches_async();
        find_async(waiting.back());
        waiting.pop_back();
    }
}

void SiteScan::find_async(SitePart part) {
    launch_.part = part;
    clear_async(launch_.find_count, pipe_.stream);
    find_sites_async(launch_, pipe_.stream.get());
    pipe_.end_launches_async(launch_.find_count.data());
}

}  // namespace strandline::gpu
