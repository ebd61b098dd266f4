#include "scan/segments.hpp"

#include <algorithm>
#include <limits>

#include "sequence/translation.hpp"

namespace strandline {
namespace {

std::uint32_t window_count(std::uint32_t length, Windowing windowing) {
    if (length <= windowing.length) return length > 0;
    const std::uint32_t step = windowing.length - windowing.warm_up;
    return (length - windowing.warm_up - 1) / step + 1;
}

Interval window_at(std::uint32_t index, std::uint32_t length, Windowing windowing) {
    const std::uint32_t begin = index * (windowing.length - windowing.warm_up);
    return {begin, begin + std::min(windowing.length, length - begin)};
}

std::span<const int> frames_of(const ChunkShape& shape) {
    static constexpr std::array<int, 1> kUntranslated = {0};
    return shape.translated ? std::span<const int>(kFrames) : kUntranslated;
}

std::uint32_t length_in(int frame, std::uint32_t stored) {
    return frame ? frame_length(stored, frame) : stored;
}

}  // namespace

std::vector<Interval> windows_of(std::uint32_t length, Windowing windowing) {
    std::vector<Interval> windows(window_count(length, windowing));
    for (std::uint32_t i = 0; i < windows.size(); ++i) windows[i] = window_at(i, length, windowing);
    return windows;
}

ChunkPlanner::ChunkPlanner(const SubjectSource& source, Range subjects, const ChunkShape& shape)
    : runs_(source.length_runs()), subjects_(subjects), shape_(shape) {}

bool ChunkPlanner::next(Chunk& chunk) {
    if (subjects_.size() == 0) return false;
    chunk = {};
    chunk.letters = {std::numeric_limits<std::uint64_t>::max(), 0};
    chunk.subjects.begin = subjects_.begin;
    do {
        while (runs_.front().first_subject + runs_.front().count <= subjects_.begin) runs_ = runs_.subspan(1);
        const LengthRun& run = runs_.front();
        chunk.longest_subject = std::max(chunk.longest_subject, run.length);
        chunk.shortest_subject = run.length;
        if (run.length > std::max(shape_.whole_length, shape_.windowing.length)) {
            add_window(chunk, run);
            continue;
        }
        const std::uint64_t letters = chunk.runs.empty() ? 0 : chunk.letters.size();
        const std::uint64_t segments_each =
            frames_of(shape_).size() * window_count(run.length, shape_.windowing);
        const std::uint64_t room = std::min((shape_.letters - letters) / run.length,
                                            (shape_.segments - chunk.segments) / segments_each);
        const std::uint64_t left = std::min(subjects_.end, run.first_subject + run.count) - subjects_.begin;
        add_subjects(chunk, run, std::min(left, room + 1));
    } while (subjects_.size() > 0 && (chunk.runs.empty() || (chunk.letters.size() < shape_.letters &&
                                                             chunk.segments < shape_.segments)));
    if (chunk.runs.empty()) return false;  // The last subjects are shorter than a codon.
    chunk.subjects.end = subjects_.begin;
    chunk.letters.begin -= chunk.letters.begin % kPackingUnit;
    std::ranges::stable_sort(chunk.runs, std::greater{},
                             [](const SegmentRun& run) { return run.window.size(); });
    return true;
}

void ChunkPlanner::add_subjects(Chunk& chunk, const LengthRun& run, std::uint64_t count) {
    const std::uint64_t first_letter = run.first_letter + (subjects_.begin - run.first_subject) * run.length;
    for (const int frame : frames_of(shape_)) {
        const std::uint32_t length = length_in(frame, run.length);
        for (std::uint32_t i = 0; i < window_count(length, shape_.windowing); ++i)
            add(chunk, {subjects_.begin, first_letter, static_cast<std::uint32_t>(count), run.length,
                        window_at(i, length, shape_.windowing), frame});
    }
    subjects_.begin += count;
}

// Reverse frames take their windows from the last to the first, so that all six read the same bases.
void ChunkPlanner::add_window(Chunk& chunk, const LengthRun& run) {
    const std::uint64_t first_letter = run.first_letter + (subjects_.begin - run.first_subject) * run.length;
    bool more = false;
    for (const int frame : frames_of(shape_)) {
        const std::uint32_t length = length_in(frame, run.length),
                            count = window_count(length, shape_.windowing);
        if (window_ >= count) continue;
        const std::uint32_t index = frame < 0 ? count - 1 - window_ : window_;
        add(chunk, {subjects_.begin, first_letter, 1, run.length, window_at(index, length, shape_.windowing),
                    frame});
        more |= window_ + 1 < count;
    }
    window_ = more ? window_ + 1 : 0;
    subjects_.begin += !more;
}

void ChunkPlanner::add(Chunk& chunk, const SegmentRun& run) const {
    const Interval stored = run.frame ? bases_of(run.window, run.subject_length, run.frame) : run.window;
    const std::uint64_t last_subject = run.first_letter + std::uint64_t{run.count - 1} * run.subject_length;
    chunk.letters = {std::min(chunk.letters.begin, run.first_letter + stored.begin),
                     std::max(chunk.letters.end, last_subject + stored.end)};
    chunk.segments += run.count;
    const std::uint32_t warm_up = run.window.begin > 0 ? shape_.windowing.warm_up : 0;
    chunk.residues += std::uint64_t{run.count} * (run.window.size() - warm_up);
    chunk.runs.push_back(run);
}

}  // namespace strandline
