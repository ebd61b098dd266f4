// Merges sorted runs, one section at a time.
#pragma once
#include <functional>
#include <span>

#include "index/sorted_run.hpp"
#include "support/byte_sink.hpp"
#include "support/thread_pool.hpp"

namespace strandline {

// The runs are in input order, which breaks ties. The functions may run at the same time.
class Merge {
public:
    using Runs = std::span<const std::unique_ptr<SortedRun>>;

    // The most runs that can be merged with buffers of `memory` bytes in all; at least 2.
    [[nodiscard]] static std::size_t most_runs(std::uint64_t memory);

    // Writes the merged lengths and finishes them.
    Merge(Runs runs, Alphabet alphabet, std::uint64_t memory, const std::shared_ptr<Scratch>& scratch,
          Spool& lengths);

    // Padded to whole 64-bit words.
    void letters(const ByteSink& out) const;
    void positions(Spool& out) const;
    void stretches(Spool SortedRun::*section, Spool& out) const;
    void keys(const std::function<void(const HashedKey&)>& out) const;

private:
    [[nodiscard]] std::vector<SpoolReader> readers_of(Spool SortedRun::*section) const;

    Runs runs_;
    Alphabet alphabet_;
    std::size_t buffer_bytes_;
    Spool steps_;  // Which run gives the next subjects, and how many.
};

// Merges neighbours until no more than Merge::most_runs(memory) are left.
void reduce_runs(SortedRuns& runs, Alphabet alphabet, std::uint64_t memory,
                 const std::shared_ptr<Scratch>& scratch, ThreadPool& pool);

}  // namespace strandline
