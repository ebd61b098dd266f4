// Finds a chunk's segments and reads their letters, translated if need be.
#pragma once
#include "gpu/kernels.hpp"
#include "sequence/translation.hpp"

namespace strandline::gpu {

// One frame of one subject, and the window of it that is a segment.
struct Segment {
    std::int64_t first_letter;
    std::uint32_t subject, subject_length;
    Interval window;
    int frame;

    __device__ std::uint32_t length_of_frame() const {
        return frame ? frame_length(subject_length, frame) : subject_length;
    }

    __device__ Letter letter(const ChunkLetters& chunk, std::uint32_t position) const {
        if (frame == 0) return chunk.letters[first_letter + position];
        const Letter* codon =
            chunk.letters + first_letter + bases_of({position, position + 1}, subject_length, frame).begin;
        if (frame > 0) return chunk.codons[codon[0] * 256 + codon[1] * 16 + codon[2]];
        return chunk.codons[complement(codon[2]) * 256 + complement(codon[1]) * 16 + complement(codon[0])];
    }
};

// Of items whose starts ascend from 0, the last that starts at `index` or before.
template <class Item>
__device__ Item last_starting_by(const Item* items, std::uint32_t count, std::uint32_t Item::*start,
                                 std::uint32_t index) {
    std::uint32_t low = 0, high = count;
    while (high - low > 1) {
        const std::uint32_t middle = (low + high) / 2;
        (items[middle].*start <= index ? low : high) = middle;
    }
    return items[low];
}

// The window is empty past the chunk's last segment.
__device__ inline Segment find_segment(const ChunkLetters& chunk, std::uint32_t index) {
    if (index >= chunk.segment_count) return {};
    const DeviceRun run = last_starting_by(chunk.runs, chunk.run_count, &DeviceRun::first_segment, index);
    const std::uint32_t place = index - run.first_segment;
    return {run.first_letter + std::int64_t{place} * run.subject_length, run.first_subject + place,
            run.subject_length, run.window, run.frame};
}

}  // namespace strandline::gpu
