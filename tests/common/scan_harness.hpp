// Runs a scanner over sequences in memory and keeps what it says.
#pragma once
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "index/builder.hpp"
#include "scan/scanner.hpp"

namespace strandline::testing {

using Sequences = std::vector<std::vector<Letter>>;

// Sorts the sequences as the database numbers them.
inline std::unique_ptr<Database> database_of(Sequences& subjects, Alphabet alphabet) {
    ThreadPool pool(1);
    std::size_t next = 0;
    auto database = build_temporary_database(
        [&](Sequence& sequence) {
            if (next == subjects.size()) return false;
            sequence = {"s" + std::to_string(next), subjects[next]};
            ++next;
            return true;
        },
        {.alphabet = alphabet}, pool);
    Sequences sorted;
    for (std::size_t i = 0; i < subjects.size(); ++i)
        sorted.push_back(std::move(subjects[database->input_position(i)]));
    subjects = std::move(sorted);
    return database;
}

inline std::vector<QueryStrand> strands_of(const Sequences& queries, const Scoring& scoring) {
    std::vector<QueryStrand> strands;
    for (const Letters query : queries)
        strands.push_back({{query, scoring.matrix}, {}, static_cast<std::uint32_t>(strands.size())});
    return strands;
}

class RecordingListener final : public ScanListener {
public:
    // A strand's threshold is `least`, plus `step` for each strand before it.
    RecordingListener(std::size_t subjects, int least, int step = 0)
        : completed(subjects), least_(least), step_(step) {}

    [[nodiscard]] int threshold(std::uint32_t strand, std::uint32_t = 0, std::uint32_t = 0) const override {
        return least_ + static_cast<int>(strand) * step_;
    }

    void add(std::span<const Candidate> added) override {
        const std::lock_guard lock(mutex_);
        for (const Candidate& candidate : added) {
            EXPECT_EQ(completed.at(candidate.subject), 0)
                << "a candidate came after its subject was complete";
            candidates.push_back(candidate);
        }
    }

    void complete(Range subjects) override {
        const std::lock_guard lock(mutex_);
        for (std::uint64_t subject = subjects.begin; subject < subjects.end; ++subject)
            ++completed.at(subject);
    }

    void advance(std::uint64_t scanned_cells, std::uint64_t rescored_cells) override {
        scanned += scanned_cells;
        rescored += rescored_cells;
    }

    [[nodiscard]] bool completed_once(Range subjects) const {
        for (std::size_t i = 0; i < completed.size(); ++i)
            if (completed[i] != (i >= subjects.begin && i < subjects.end ? 1 : 0)) return false;
        return true;
    }

    std::vector<Candidate> candidates;
    std::vector<int> completed;
    std::atomic<std::uint64_t> scanned = 0, rescored = 0;

private:
    int least_, step_;
    std::mutex mutex_;
};

}  // namespace strandline::testing
