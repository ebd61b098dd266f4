// Packs pairs into the arrays that the aligner's kernel reads.
#pragma once
#include <memory>
#include <span>
#include <vector>

#include "align/pair_search.hpp"
#include "gpu/align_kernel.hpp"

namespace strandline::gpu {

// Whether the kernel can take the pair, as far as its lengths tell.
[[nodiscard]] bool is_ordinary(const PairSearch& pair);

struct InputLimits {
    std::size_t tasks, letters, score_rows;
};

// The queries come first among the letters, and then the subjects in the order of the tasks.
struct AlignInput {
    explicit AlignInput(InputLimits its_limits)
        : limits(its_limits), letters(std::make_unique_for_overwrite<Letter[]>(limits.letters)) {}

    // Where the subjects of some tasks lie. There must be one at least.
    [[nodiscard]] Interval subjects_of(Interval some) const {
        const AlignTask& last = tasks[some.end - 1];
        return {tasks[some.begin].subject, last.subject + last.subject_length};
    }

    InputLimits limits;
    std::vector<AlignTask> tasks;       // Those with the most tiles first.
    std::vector<std::size_t> sources;   // The pair of each task.
    std::unique_ptr<Letter[]> letters;  // Only the pages that are written take up memory.
    std::vector<ShortScoreRow> score_rows;
};

// Overwrites `input` with as many of the `chosen` pairs as fit, from the first, but for their subjects. Each
// must fit alone. Neighbours share their query and their scores if they can.
void pack_queries(std::span<const PairSearch> pairs, std::span<const std::size_t> chosen, ThreadPool& pool,
                  AlignInput& input);

// Completes some of the tasks.
void pack_subjects(std::span<const PairSearch> pairs, Interval tasks, ThreadPool& pool, AlignInput& input);

}  // namespace strandline::gpu
