// The top N of one query, or the hits near its best: candidates wait here, and are finished best first until
// the last hit is certain.
#pragma once
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "search/finisher.hpp"

namespace strandline {

class HitList {
public:
    static constexpr std::uint64_t kBytesPerCandidate = 136;  // At most, while they are lined up.

    // 0 keeps all, or all that are `within`. That is as in SearchOptions.
    HitList(std::uint64_t size, std::optional<double> within) : size_(size), within_(within) {}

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
    void drop_hopeless();

    std::uint64_t size_;
    std::optional<double> within_;
    double least_merit_ = 0;
    std::vector<Hit> hits_;  // Best first.
    bool capped_ = false;
    std::vector<Candidate> candidates_;
    std::vector<Waiting> line_;  // Best first.
    std::size_t finished_ = 0;   // Of the line.
    std::size_t wave_size_ = 0;
};

}  // namespace strandline
