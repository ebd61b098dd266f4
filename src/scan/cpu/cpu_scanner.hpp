// The full scan on the CPU.
#pragma once
#include <memory>

#include "scan/scanner.hpp"

namespace strandline {

[[nodiscard]] std::unique_ptr<Scanner> make_cpu_scanner(const ChunkSource& source, ThreadPool& pool);

}  // namespace strandline
