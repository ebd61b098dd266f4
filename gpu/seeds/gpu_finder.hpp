// Protein seeds on GPUs. Each device indexes all the queries of a pass, and the chunks are shared out.
#pragma once
#include <memory>

#include "gpu/workers.hpp"
#include "scan/protein_seeds/finder.hpp"

namespace strandline::gpu {

// It borrows the workers for each pass.
[[nodiscard]] std::unique_ptr<protein_seeds::SeedFinder> make_seed_finder(Workers& workers, ThreadPool& pool);

}  // namespace strandline::gpu
