// The heuristic for DNA against DNA: word seeds in place of the full scan, then X-drop extensions.
#pragma once
#include <cstdint>
#include <memory>

#include "scan/scanner.hpp"

namespace strandline {

inline constexpr int kMinWordSize = 4, kMaxWordSize = 100'000;

struct SeedOptions {
    std::int64_t word_size = 11;  // So wide that there is no padding: options are compared as bytes.
    // Bytes for the index, which sets the size of a batch, and for hits that wait; 0 means no limit. It does
    // not change the output. One subject's hits and the index of 2^22 letters of one query may need more.
    std::uint64_t memory = 0;
};

[[nodiscard]] std::unique_ptr<Scanner> make_seed_scanner(const SubjectSource& source, ThreadPool& pool,
                                                         const SeedOptions& options);

}  // namespace strandline
