// Protein seeds on the CPU, with vectors and all threads.
#pragma once
#include <memory>

#include "scan/protein_seeds/finder.hpp"

namespace strandline::protein_seeds {

// `memory` is in bytes.
[[nodiscard]] std::unique_ptr<SeedFinder> make_cpu_finder(const ChunkSource& source, ThreadPool& pool,
                                                          std::uint64_t memory);

}  // namespace strandline::protein_seeds
