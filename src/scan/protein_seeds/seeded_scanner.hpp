// A scan of only the pairs that protein seeds choose, on the device of a full scanner.
#pragma once
#include <memory>

#include "scan/scanner.hpp"
#include "scan/seed_level.hpp"

namespace strandline {

// For each query and subject it adds the candidates that the full scan would add, or none. Where the job's
// frames stand alone, that holds for each strand and frame of a long pair. `full` must outlive it. `memory`
// is in bytes of the host.
[[nodiscard]] std::unique_ptr<Scanner> make_seeded_scanner(Scanner& full, SeedLevel level, ThreadPool& pool,
                                                           std::uint64_t memory);

}  // namespace strandline
