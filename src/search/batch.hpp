// Queries that are scanned together, and their candidates until they are finished.
#pragma once
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "search/candidate_list.hpp"
#include "search/hit_list.hpp"
#include "search/query_queue.hpp"

namespace strandline {

struct BatchServices {
    const SearchContext& context;
    const Finisher& finisher;
    ThreadPool& pool;
    std::uint64_t memory;  // Bytes for the candidates and hits of all batches in flight.
    // As ScanListener::advance.
    std::function<void(std::uint64_t, std::uint64_t)> advance;
};

class Batch final : public ScanListener {
public:
    // Queries that are finished together, and the bytes that a wave of their pairs may take.
    struct Portion {
        std::span<const std::uint32_t> queries;
        std::uint64_t memory;
        std::uint64_t hits;  // That are expected. A query counts for one at least.
    };

    // What a batch takes for a query beside its sequence, before it has candidates.
    [[nodiscard]] static QueryBytes query_bytes(const SearchOptions& options);

    Batch(std::vector<NumberedQuery> queries, const BatchServices& services);

    [[nodiscard]] std::span<const QueryStrand> strands() const { return strands_; }
    [[nodiscard]] std::uint32_t longest_strand() const { return longest_strand_; }

    [[nodiscard]] int threshold(std::uint32_t strand, std::uint32_t shortest,
                                std::uint32_t longest) const override;
    void add(std::span<const Candidate> candidates) override;
    void complete(Range subjects) override;
    void advance(std::uint64_t scanned_cells, std::uint64_t rescored_cells) override;

    // How many portions may be finished side by side. Long pairs want all of the aligners' memory.
    [[nodiscard]] unsigned portions_at_once(unsigned wanted) const { return has_long_pairs() ? 1 : wanted; }
    // After the scan: the next few queries, or none at the end. So many portions share the memory.
    [[nodiscard]] Portion next_portion(unsigned at_once);
    // Frees the portion's queries. May be called from several threads.
    [[nodiscard]] std::vector<QueryResult> finish(const Portion& portion);

    [[nodiscard]] std::uint64_t candidate_count() const { return candidate_count_; }

private:
    struct Entry {
        Entry(NumberedQuery numbered, const SearchContext& context, const StatisticsByLength& statistics);

        mutable std::mutex mutex;  // Guards the next three.
        CandidateList waiting;
        std::optional<Rank> cutoff;
        int least_score = 0;  // A pair below it has no alignment near the best.
        std::uint32_t first_strand = 0;
        bool keeps_early_hits = false;  // Memory is set aside for them.
        Query query;
        std::uint64_t number;
        HitList hits;
    };

    // The finishing of long lists during the scan, which the scanning threads share as they come by.
    struct EarlyRound {
        std::vector<std::uint32_t> queries;
        std::span<const std::uint32_t> left;              // The end of those.
        std::map<std::uint64_t, std::uint64_t> complete;  // As complete_ was when it began.
        unsigned at_once = 1, threads = 0;
    };

    [[nodiscard]] bool has_long_pairs() const;
    [[nodiscard]] std::int64_t add_to_lists(std::span<const Candidate> candidates);
    [[nodiscard]] bool may_count(const Entry& entry, const Candidate& candidate) const;
    void move_to_disk();
    void finish_early();
    void end_round();
    [[nodiscard]] std::vector<std::uint32_t> lists_to_shorten();
    void shorten(const Portion& portion, ThreadPool& pool);
    void share_out(const Portion& portion,
                   const std::function<void(const Portion&, ThreadPool&)>& work) const;
    [[nodiscard]] Portion take_portion(std::span<const std::uint32_t>& queries, unsigned at_once) const;
    [[nodiscard]] std::vector<Candidate> take_candidates(Entry& entry);
    void put_back(Entry& entry, std::span<const Candidate> candidates);
    [[nodiscard]] std::uint64_t bytes_of_hits(const Entry& entry) const;
    [[nodiscard]] QueryResult result_of(Entry& entry) const;

    const BatchServices& services_;

    StatisticsByLength statistics_;
    std::vector<std::unique_ptr<Entry>> entries_;
    std::vector<QueryStrand> strands_;
    std::vector<std::uint32_t> entry_of_strand_;  // Denser than strands_, for look-ups in any order.
    std::uint32_t longest_strand_ = 0;
    bool is_of_reads_ = false;  // Whether the strands are short, on average.

    CandidateFile file_;
    std::mutex moving_to_disk_;
    std::atomic<std::int64_t> waiting_ = 0;    // Candidates in all lists.
    std::atomic<std::int64_t> in_memory_ = 0;  // Those of them that are not on disk.
    std::atomic<std::uint64_t> candidate_count_ = 0;
    std::atomic<std::uint64_t> region_count_ = 0;
    std::atomic<bool> has_cutoffs_ = false;  // Until then, threshold() takes no lock.

    std::mutex mutex_;                                 // Guards the next five.
    std::map<std::uint64_t, std::uint64_t> complete_;  // Ranges of subjects: the begin of each, by its end.
    std::int64_t finish_early_at_;                     // Waiting candidates.
    std::uint64_t early_hit_bytes_ = 0;                // Set aside for the lists that keep their early hits.
    EarlyRound round_;
    std::condition_variable round_changed_;

    std::vector<std::uint32_t> order_;
    std::span<const std::uint32_t> unfinished_;  // The end of order_.
};

}  // namespace strandline
