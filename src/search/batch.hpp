// Queries that are scanned together, and their candidates until they are finished.
#pragma once
#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "search/candidate_file.hpp"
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
    Batch(std::vector<NumberedQuery> queries, const BatchServices& services);

    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] std::span<const QueryStrand> strands() const { return strands_; }

    [[nodiscard]] int threshold(std::uint32_t strand, std::uint32_t shortest,
                                std::uint32_t longest) const override;
    void add(std::span<const Candidate> candidates) override;
    void complete(Range subjects) override;
    void advance(std::uint64_t scanned_cells, std::uint64_t rescored_cells) override;

    // After the scan: the results of the next few queries, or none at the end.
    [[nodiscard]] std::vector<QueryResult> finish_some();

    [[nodiscard]] std::uint64_t candidate_count() const { return candidate_count_; }

private:
    struct Entry {
        std::uint64_t number;
        Query query;
        std::uint32_t first_strand;
        HitList hits;                         // This and the next are guarded by finishing_early_.
        bool finishes_early = false;          // Memory is set aside for its hits.
        std::vector<Candidate> waiting = {};  // This and the rest, by mutex_.
        CandidateFile::List on_disk = {};     // More that wait.
        std::size_t joined_size = 0;          // Of `waiting`, when its regions were last joined.
        std::optional<Rank> cutoff = std::nullopt;

        [[nodiscard]] std::uint64_t candidates() const { return waiting.size() + on_disk.size; }
    };

    enum class Subjects { complete, all };

    void move_to_disk();
    void finish_early();
    [[nodiscard]] std::vector<Entry*> lists_to_shorten();
    [[nodiscard]] std::span<Entry* const> first_that_fit(std::span<Entry* const> entries) const;
    void finish_waiting(std::span<Entry* const> entries, Subjects subjects);
    [[nodiscard]] std::vector<Candidate> take_candidates(Entry& entry, Subjects subjects);
    [[nodiscard]] std::uint64_t bytes_of_hits(const Entry& entry) const;
    [[nodiscard]] QueryResult result_of(Entry& entry) const;

    const BatchServices& services_;

    std::vector<Entry> entries_;
    std::vector<QueryStrand> strands_;
    std::vector<std::uint32_t> entry_of_strand_;

    mutable std::mutex mutex_;
    std::mutex finishing_early_;
    std::map<std::uint64_t, std::uint64_t> complete_;  // Ranges of subjects: the begin of each, by its end.
    CandidateFile file_;
    std::uint64_t waiting_ = 0, finish_early_at_;  // Candidates in all lists.
    std::uint64_t in_memory_ = 0;                  // Those of them that are not on disk.
    std::uint64_t early_hit_bytes_ = 0;            // Set aside for the lists that finish early.
    std::atomic<bool> has_cutoffs_ =
        false;  // Until then there are no cutoffs, and threshold() takes no lock.
    std::uint64_t candidate_count_ = 0;
    std::vector<Entry*> order_;
    std::span<Entry* const> unfinished_;  // The end of order_.
};

}  // namespace strandline
