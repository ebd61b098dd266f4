// Packs pairs into the arrays that the aligner's kernel reads.
#pragma once
#include <span>
#include <vector>

#include "align/pair_search.hpp"
#include "align_kernel.hpp"

namespace strandline::gpu {

// Whether the kernel can take the pair, as far as its lengths tell.
[[nodiscard]] bool is_ordinary(const PairSearch& pair);

struct AlignInput {
    std::vector<AlignTask> tasks;      // Those with the most tiles first.
    std::vector<std::size_t> sources;  // The pair of each task.
    std::vector<Letter> letters;
    std::vector<ShortScoreRow> score_rows;
};

struct InputLimits {
    std::size_t tasks, letters, score_rows;
};

// Overwrites `input` with as many of the `chosen` pairs as fit, from the first. Each must fit alone.
// Neighbours share their query and their scores if they can.
void pack_pairs(std::span<const PairSearch> pairs, std::span<const std::size_t> chosen, InputLimits limits,
                ThreadPool& pool, AlignInput& input);

}  // namespace strandline::gpu
