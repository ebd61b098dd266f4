// The first half of building a database: reads the input and cuts it into sorted runs.
#pragma once
#include "index/builder.hpp"
#include "index/sorted_run.hpp"

namespace strandline {

struct InputRecord {
    std::uint32_t length;
    format::U48 title_end;
};

struct Intake {
    explicit Intake(const std::shared_ptr<Scratch>& shared)
        : scratch(shared), titles(shared), records(shared) {}

    std::shared_ptr<Scratch> scratch;
    Spool titles, records;  // In input order; one InputRecord for each sequence.
    SortedRuns runs;
    std::uint64_t sequences = 0, letters = 0;
};

// Holds `memory` bytes of sequences at a time, or a single longer one. Only the calling thread calls `next`.
void take_in(const SequenceStream& next, const BuildOptions& options, std::uint64_t memory, Intake& intake,
             ThreadPool& pool);

}  // namespace strandline
