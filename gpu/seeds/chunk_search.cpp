#include "gpu/seeds/chunk_search.hpp"

#include <algorithm>

namespace strandline::gpu {

void ChunkSearch::prepare_async(const Chunk& chunk, const ChunkLayout& /*layout*/) {
    subjects_.emplace(chunk, pass_.job.whole_pair_limit);
    sides_.subjects = buffers_.text_of(subjects_->segments);
    upload_async(subjects_->segments, sides_.subjects.segments, pipe_.stream);
}

void ChunkSearch::launch_async(const Chunk& /*chunk*/, const ChunkLetters& letters) {
    write_subjects_async(letters, sides_.subjects, pipe_.stream.get());
    group_text_async(sides_.subjects, pass_.rules, protein_seeds::kNoSubjectGroup, pipe_.stream.get());
    choose_async(0);
}

// A part that overflows the pool is done again at half its size, which later parts keep until they have room.
std::uint64_t ChunkSearch::collect(const Chunk& chunk) {
    const std::vector<TextSegment>& segments = subjects_->segments;
    for (std::uint64_t overflows = 0;;) {
        const std::optional<PairCounters> counters = score(chunk);
        const std::uint64_t bytes = segments[part_.end - 1].end() - segments[part_.begin].begin;
        if (counters) {
            deliver(*counters);
            if (counters->pairs < sides_.pool.capacity / 4)
                most_part_bytes_ = std::max(most_part_bytes_, 2 * bytes);
            if (part_.end == segments.size()) return overflows;
        } else {
            if (part_.size() == 1) throw std::logic_error("the pool cannot hold the pairs of one subject");
            most_part_bytes_ = bytes / 2;
            ++overflows;
        }
        pipe_.start_launches_async();
        choose_async(counters ? part_.end : part_.begin);
    }
}

void ChunkSearch::choose_async(std::uint32_t first_segment) {
    const std::vector<TextSegment>& segments = subjects_->segments;
    const std::uint32_t begin = segments[first_segment].begin;
    const auto end =
        std::partition_point(segments.begin() + first_segment + 1, segments.end(),
                             [&](const TextSegment& one) { return one.end() - begin <= most_part_bytes_; });
    part_ = {first_segment, static_cast<std::uint32_t>(end - segments.begin())};
    choose_pairs_async(sides_, pass_.rules, {begin, segments[part_.end - 1].end()}, pipe_.device.processors,
                       pipe_.stream.get());
    pipe_.end_launches_async(sides_.pool.counters.data());
}

// Scores the pairs that were chosen, and then the other frames of those that pass. Empty if they overflowed.
std::optional<PairCounters> ChunkSearch::score(const Chunk& chunk) {
    constexpr std::size_t kAmpleBorder = 8192;
    const std::size_t most_blocks = kScoringBlocksPerProcessor * pipe_.device.processors,
                      cells_of_warps = buffers_.borders.size() / kScoringWarpsPerBlock;
    const Borders borders{
        buffers_.borders.data(),
        std::max<std::size_t>(std::min(pass_.longest_query, chunk.runs.front().window.size()),
                              std::min(kAmpleBorder, cells_of_warps / most_blocks))};
    const int blocks = std::min(most_blocks, cells_of_warps / borders.stride);

    auto counters = pipe_.wait_for_counters<PairCounters>();
    for (std::uint32_t scored = 0; scored < counters.pairs;) {
        if (counters.pairs > sides_.pool.capacity) return std::nullopt;
        pipe_.start_launches_async();
        score_pairs_async(sides_, {scored, counters.pairs}, pass_.job.scoring->gaps, borders, blocks,
                          pipe_.stream.get());
        if (scored == 0) add_other_frames_async(sides_, pipe_.device.processors, pipe_.stream.get());
        pipe_.end_launches_async(sides_.pool.counters.data());
        scored = counters.pairs;
        counters = pipe_.wait_for_counters<PairCounters>();
    }
    return counters;
}

void ChunkSearch::deliver(const PairCounters& counters) const {
    constexpr std::size_t kAtOnce = 1 << 14;
    pass_.job.listener->advance(0, counters.cells);
    const auto found = std::make_unique_for_overwrite<SegmentPair[]>(counters.found);
    download(sides_.pool.found.data(), std::span(found.get(), counters.found), pipe_.stream);
    pass_.pool.for_each((counters.found + kAtOnce - 1) / kAtOnce, [&](std::size_t part) {
        std::vector<Candidate> candidates(std::min(kAtOnce, counters.found - part * kAtOnce));
        for (std::size_t i = 0; i < candidates.size(); ++i)
            candidates[i] = candidate_of(found[part * kAtOnce + i], pass_.queries, *subjects_);
        pass_.job.listener->add(candidates);
    });
}

}  // namespace strandline::gpu
