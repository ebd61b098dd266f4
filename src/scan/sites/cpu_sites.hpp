// The scan for sites on the CPU.
#pragma once
#include "scan/scanner.hpp"

namespace strandline::sites {

// Scanner::scan, for a job with max_mismatches.
void scan_on_cpu(const ScanJob& job, const ChunkSource& source, ThreadPool& pool);

}  // namespace strandline::sites
