#include "scan/chunk_planner.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "sequence/translation.hpp"

namespace strandline {
namespace {

// A GPU counts the subjects of a chunk from its first, in 32 bits.
constexpr std::uint64_t kMostSubjectsSpanned = std::uint64_t{1} << 31;

std::span<const int> frames_of(const ChunkShape& shape) {
    if (shape.translated && shape.only_frame == 0) return kFrames;
    return {&shape.only_frame, 1};
}

// Makes the chunk hold the letters, which begin no earlier than those before. Returns what turns the number
// of any of them into its place in the chunk.
std::int64_t gather(Chunk& chunk, Range letters) {
    letters.begin -= letters.begin % kPackingUnit;
    if (chunk.parts.empty() || letters.begin > chunk.parts.back().letters.end + kLongestGapRead)
        chunk.parts.push_back({letters, in_whole_units(chunk.letter_count())});
    ChunkPart& part = chunk.parts.back();
    part.letters.end = std::max(part.letters.end, letters.end);
    return static_cast<std::int64_t>(part.place - part.letters.begin);
}

}  // namespace

bool ChunkPlanner::next(Chunk& chunk) {
    if (!next_unsorted(chunk)) return false;
    std::ranges::stable_sort(chunk.runs, std::greater{},
                             [](const SegmentRun& one) { return one.window.size(); });
    return true;
}

bool ChunkPlanner::next_unsorted(Chunk& chunk) {
    chunk = {};
    std::optional<LengthRun> run = subjects_.next_run(next_.subject);
    for (; run; run = subjects_.next_run(next_.subject)) {
        if (length_in(frames_of(shape_).front(), run->length) == 0) {  // Too short for a segment.
            next_.subject = run->subjects().end;
            continue;
        }
        if (!chunk.runs.empty() && !has_room(chunk, *run)) break;
        if (chunk.runs.empty()) chunk.subjects.begin = run->first_subject;
        next_.subject = run->first_subject;
        if (run->length > std::max(shape_.whole_length, shape_.windowing.length))
            add_window(chunk, *run);
        else
            add_subjects(chunk, *run);
    }
    chunk.subjects.end = run ? run->first_subject : subjects_.bounds().end;
    return !chunk.runs.empty();
}

bool ChunkPlanner::has_room(const Chunk& chunk, const LengthRun& run) const {
    return chunk.letter_count() < shape_.letters && chunk.segments < shape_.segments &&
           run.first_subject - chunk.subjects.begin < kMostSubjectsSpanned;
}

void ChunkPlanner::add_subjects(Chunk& chunk, LengthRun run) {
    const std::uint64_t segments_each = frames_of(shape_).size() * window_count(run.length, shape_.windowing);
    const std::uint64_t room = std::min((shape_.letters - chunk.letter_count()) / run.length,
                                        (shape_.segments - chunk.segments) / segments_each);
    run.count = std::min(run.count, room + 1);
    const std::int64_t first_letter =
        gather(chunk, run.letters()) + static_cast<std::int64_t>(run.first_letter);
    for (const int frame : frames_of(shape_)) {
        const std::uint32_t length = length_in(frame, run.length);
        for (std::uint32_t i = 0; i < window_count(length, shape_.windowing); ++i)
            add(chunk, {run.first_subject, first_letter, static_cast<std::uint32_t>(run.count), run.length,
                        window_at(i, length, shape_.windowing), frame});
    }
    next_.subject += run.count;
}

// Reverse frames take their windows from the last to the first, so that all six read the same bases.
void ChunkPlanner::add_window(Chunk& chunk, const LengthRun& run) {
    const std::size_t first_added = chunk.runs.size();
    Interval read{std::numeric_limits<std::uint32_t>::max(), 0};
    bool more = false;
    for (const int frame : frames_of(shape_)) {
        const std::uint32_t length = length_in(frame, run.length),
                            count = window_count(length, shape_.windowing);
        if (next_.window >= count) continue;
        const std::uint32_t index = frame < 0 ? count - 1 - next_.window : next_.window;
        const Interval window = window_at(index, length, shape_.windowing),
                       stored = frame ? bases_of(window, run.length, frame) : window;
        add(chunk, {run.first_subject, 0, 1, run.length, window, frame});
        read = {std::min(read.begin, stored.begin), std::max(read.end, stored.end)};
        more |= next_.window + 1 < count;
    }
    const std::int64_t shift = gather(chunk, {run.first_letter + read.begin, run.first_letter + read.end});
    for (SegmentRun& added : std::span(chunk.runs).subspan(first_added))
        added.first_letter = shift + static_cast<std::int64_t>(run.first_letter);
    next_ = more ? ChunkStart{run.first_subject, next_.window + 1} : ChunkStart{run.first_subject + 1};
}

void ChunkPlanner::add(Chunk& chunk, const SegmentRun& run) const {
    const std::uint32_t length = run.subject_length;
    chunk.shortest_subject = chunk.runs.empty() ? length : std::min(chunk.shortest_subject, length);
    chunk.longest_subject = std::max(chunk.longest_subject, length);
    chunk.segments += run.count;
    const std::uint32_t warm_up = run.window.begin > 0 ? shape_.windowing.warm_up : 0;
    chunk.residues += std::uint64_t{run.count} * (run.window.size() - warm_up);
    chunk.runs.push_back(run);
}

}  // namespace strandline
