// What an aligner is asked about one pair of sequences, and what it answers.
#pragma once
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "align/alignment.hpp"
#include "scoring/profile.hpp"
#include "support/thread_pool.hpp"

namespace strandline {

// The most alignments returned for one pair.
inline constexpr std::size_t kMaxPairAlignments = 100'000;

struct PairSearch {
    Profile query;
    const LetterSource* subject = nullptr;
    GapCosts gaps;
    int min_score = 1;
    std::size_t max_alignments = 0;  // 0 means all.
    // Where to look; empty means everywhere. For every alignment that reaches min_score, with its own or with
    // masked scores, one of the regions must hold a cell at which it first reaches some score from
    // region_score to min_score. They may overlap.
    std::span<const Region> regions = {};
    std::optional<int> best_score =
        std::nullopt;  // Of the whole pair, if known. An aligner takes any higher one too.
    std::span<const Interval> query_mask = {};  // Ascending and apart.
    // The same among some positions of the subject, counted from the first. May be empty; may be called from
    // several threads.
    std::function<std::vector<Interval>(Interval)> subject_mask = nullptr;
    int region_score = 1;
    // If given, it is asked about the first alignment. Further ones whose own scores are below its answer are
    // of no use, and an aligner may leave any of them out.
    std::function<int(const Alignment&)> least_rival = nullptr;
    // If no alignment has this score, none is of use, and an aligner may leave them all out.
    int useful_score = 1;
    ThreadPool* pool = nullptr;                   // For large pairs.
    const std::function<void()>* poll = nullptr;  // As in AlignResources, since one pair can take minutes.

    [[nodiscard]] bool has_masks() const { return !query_mask.empty() || subject_mask; }
    void check_cancelled() const {
        if (poll != nullptr) (*poll)();
    }
};

struct PairAlignments {
    std::vector<Alignment> alignments;  // Best first.
    bool capped = false;                // The limit on alignments of one pair ended the search.
};

}  // namespace strandline
