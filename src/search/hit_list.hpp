// The top N of one query, the hits near its best, or the best of its loci: candidates wait here, and are
// finished best first until the last hit is certain.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "search/finisher.hpp"
#include "search/loci.hpp"

namespace strandline {

class HitList {
public:
    static constexpr std::uint64_t kBytesPerCandidate = 136;  // At most, while they are lined up.

    // A size of 0 keeps all, or all that are `within`, or at least those that keep_best_of_loci would. Both
    // are as in SearchOptions. With `per_locus`, all candidates must be lined up at once.
    HitList(std::uint64_t size, std::optional<double> within, unsigned per_locus)
        : size_(size), within_(within), per_locus_(per_locus) {}

    // Takes all the candidates of some subjects, in any order; repeats are harmless. They wait for
    // finish_lists.
    void line_up(const Query& query, std::vector<Candidate> candidates, const Finisher& finisher);

    // The rank of the last hit, once the list is full.
    [[nodiscard]] std::optional<Rank> cutoff() const;

    // What an alignment needs in order to be near the best so far; 0 without `within`.
    [[nodiscard]] double least_merit() const { return least_merit_; }

    [[nodiscard]] std::vector<Hit> release() { return std::exchange(hits_, {}); }
    [[nodiscard]] bool capped() const { return capped_; }

    // Finishes what waits in the lists, in waves that all share and that take about `memory` bytes at most.
    friend void finish_lists(std::vector<HitList*> lists, const Finisher& finisher, ThreadPool& pool,
                             std::uint64_t memory);

private:
    struct Waiting {
        Rank best_case;
        SubjectCandidates subject;
        std::uint64_t bytes;
        double most_merit;  // Infinite without `within`.
    };

    // Moves subjects to the wave for as long as `room` lasts, and lessens it. Small steps finish few subjects
    // in vain, and suit waves that keep their threads busy anyway.
    void join_wave(std::vector<SubjectCandidates>& wave, std::int64_t& room, bool in_small_steps);
    void insert(std::span<FinishedSubject> finished);
    void judge_loci(std::size_t first_new);
    void drop_hopeless();

    std::uint64_t size_;
    std::optional<double> within_;
    unsigned per_locus_;                     // 0 once the winners are known.
    std::unique_ptr<LocusContest> contest_;  // Of all hits so far, unless one wave finishes them.
    double least_merit_ = 0;
    std::vector<Hit> hits_;  // Best first.
    bool capped_ = false;
    std::vector<Candidate> candidates_;
    std::vector<Waiting> line_;  // Best first.
    std::size_t finished_ = 0;   // Of the line.
    std::size_t wave_size_ = 0;
};

}  // namespace strandline
