// The top N of one query: candidates wait here, and are finished best first until the Nth hit is certain.
#pragma once
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "search/finisher.hpp"

namespace strandline {

class HitList {
public:
    // 0 keeps all.
    explicit HitList(std::uint64_t size) : size_(size) {}

    // Takes all the candidates of some subjects, in any order; repeats are harmless. `poll` is called
    // between subjects, and may throw.
    void settle(std::vector<Candidate> candidates, const Finisher& finisher, ThreadPool& pool,
                const std::function<void()>& poll);

    // The rank of the last hit, once the list is full.
    [[nodiscard]] std::optional<Rank> bar() const;

    [[nodiscard]] std::vector<Hit> release() { return std::move(hits_); }
    [[nodiscard]] bool capped() const { return capped_; }
    [[nodiscard]] std::uint64_t finished_subjects() const { return finished_subjects_; }

private:
    void insert(std::vector<FinishedSubject> finished);

    std::uint64_t size_;
    std::vector<Hit> hits_;  // Best first.
    bool capped_ = false;
    std::uint64_t finished_subjects_ = 0;
};

}  // namespace strandline
