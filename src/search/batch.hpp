// Queries that are scanned together, and their candidates until they are finished.
#pragma once
#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "search/hit_list.hpp"

namespace strandline {

struct BatchServices {
    const SearchSetting& setting;
    const Scanner& scanner;
    ThreadPool& pool;
    // As ScanListener::advance. It is also called with zeros, to learn of a cancellation.
    std::function<void(std::uint64_t, std::uint64_t)> advance;
};

class Batch final : public ScanListener {
public:
    Batch(std::vector<Sequence> sequences, const BatchServices& services);

    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] std::span<const QueryStrand> strands() const { return strands_; }

    [[nodiscard]] int threshold(std::uint32_t strand, std::uint32_t shortest,
                                std::uint32_t longest) const override;
    void add(std::span<const Candidate> candidates) override;
    void complete(Range subjects) override;
    void advance(std::uint64_t scanned_cells, std::uint64_t rescored_cells) override;

    // After the scan: the results of the next few queries, or none at the end. Their numbers are not set.
    [[nodiscard]] std::vector<QueryResult> finish_some();

    [[nodiscard]] std::uint64_t candidate_count() const { return candidate_count_; }
    [[nodiscard]] std::uint64_t finished_subjects() const { return finished_subjects_; }

private:
    struct Entry {
        Query query;
        std::uint32_t first_strand;
        HitList hits;                         // Guarded by settling_.
        std::vector<Candidate> waiting = {};  // This and the rest, by mutex_.
        std::size_t joined_size = 0;          // Of `waiting`, when its regions were last joined.
        std::optional<Rank> bar = std::nullopt;
    };

    void settle(Entry& entry, std::vector<Candidate> candidates) const;
    void settle_early();
    [[nodiscard]] std::vector<Candidate> take_complete(Entry& entry);
    [[nodiscard]] QueryResult finish(Entry& entry);

    const BatchServices& services_;

    std::vector<Entry> entries_;
    std::vector<QueryStrand> strands_;
    std::vector<std::uint32_t> entry_of_strand_;

    mutable std::mutex mutex_;
    std::mutex settling_;
    std::map<std::uint64_t, std::uint64_t> complete_;  // Ranges of subjects: the begin of each, by its end.
    std::uint64_t waiting_ = 0, settle_at_;            // Candidates in all lists.
    std::atomic<bool> has_settled_ = false;  // Until then there are no bars, and threshold() takes no lock.
    std::uint64_t candidate_count_ = 0;
    std::atomic<std::uint64_t> finished_subjects_ = 0;
    std::size_t finished_entries_ = 0;
};

}  // namespace strandline
