#include "gpu/chunk_layout.hpp"

namespace strandline::gpu {

ChunkLayout lay_out(const Chunk& chunk) {
    ChunkLayout layout;
    layout.runs.reserve(chunk.runs.size());
    for (const SegmentRun& run : chunk.runs) {
        layout.runs.push_back({run.first_letter, layout.segments,
                               static_cast<std::uint32_t>(run.first_subject - chunk.subjects.begin),
                               run.subject_length, run.window, run.frame});
        for (layout.segments += run.count; layout.groups.size() * kGroupSegments < layout.segments;) {
            layout.groups.push_back({layout.quad_pairs, (run.window.size() + 1) / 2 + 2 * kLanes});
            layout.quad_pairs += layout.groups.back().pairs * (kGroupSegments / kQuad);
        }
    }
    return layout;
}

}  // namespace strandline::gpu
