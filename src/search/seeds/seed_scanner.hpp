// The heuristic for DNA against DNA: word seeds in place of the full scan, then X-drop extensions.
#pragma once
#include <memory>

#include "search/scanner.hpp"

namespace strandline {

inline constexpr int kMinWordSize = 4, kMaxWordSize = 100'000;

struct SeedOptions {
    int word_size = 11;
};

[[nodiscard]] std::unique_ptr<Scanner> make_seed_scanner(const SubjectSource& source, ThreadPool& pool,
                                                         const SeedOptions& options);

}  // namespace strandline
