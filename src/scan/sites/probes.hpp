// The queries of a search for sites as the devices read them, and the way back from their finds to
// candidates.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "scan/chunk.hpp"
#include "scan/scanner.hpp"
#include "scan/sites/counting.hpp"

namespace strandline::sites {

// A strand's probe is up to kLongestProbe of its letters, from the first that is not N or X, and without
// those. Wherever the strand has a site, the probe has one too.
struct Probes {
    explicit Probes(const ScanJob& job);

    std::uint32_t letter_codes;     // Of the alphabet.
    std::vector<LetterSet> planes;  // What is no mismatch in each.
    std::vector<Step> steps;
    std::vector<Interval> steps_of;                       // Each strand's: a multiple of kStepsAtOnce.
    std::vector<Interval> places;                         // Of each probe, in its strand.
    std::uint32_t shortest = kLongestProbe, longest = 1;  // Of those.
    std::uint64_t letters = 0;                            // Of the strands.
};

// Gathers the finds in one chunk, and hands them to the job's listener.
class Finds {
public:
    Finds(const ScanJob& job, const Probes& probes, const Chunk& chunk);

    // A strand's probe starts in this row of the segments that `bits` names, from `first_segment` on. Those
    // past the end of the chunk or of a segment are passed over.
    void add(std::uint32_t strand, std::uint32_t first_segment, std::uint32_t row, std::uint64_t bits);
    // Must come last.
    void flush();

private:
    const ScanJob& job_;
    const Probes& probes_;
    const Chunk& chunk_;
    std::vector<std::uint32_t> run_ends_;  // In segments. Empty until the first find.
    std::vector<Candidate> candidates_;
};

}  // namespace strandline::sites
