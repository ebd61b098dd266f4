// The heuristic for DNA against DNA: word seeds in place of the full scan, then X-drop extensions.
#pragma once
#include <cstdint>
#include <memory>

#include "scan/scanner.hpp"
#include "scan/seed_tuning.hpp"

namespace strandline {

inline constexpr int kMinWordSize = 4, kDefaultWordSize = 11, kMaxWordSize = 100'000;

struct SeedOptions {
    int word_size = kDefaultWordSize;
    // Bytes for the index, which sets the size of a batch, and for hits that wait; 0 means no limit. It does
    // not change the output. One subject's hits and the index of 2^22 letters of one query may need more.
    std::uint64_t memory = 0;
    XDrops drops = kDnaDrops;
    SeedTuning tuning = {};
};

// It serves one search, whose subjects and scoring shape its rules. A job may have a share of those subjects.
[[nodiscard]] std::unique_ptr<Scanner> make_seed_scanner(const ChunkSource& source,
                                                         const SubjectTotals& searched,
                                                         const Scoring& scoring, ThreadPool& pool,
                                                         const SeedOptions& options);

}  // namespace strandline
