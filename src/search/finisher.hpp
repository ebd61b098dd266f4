// Turns candidates into hits, for many queries at a time: aligns, corrects, filters.
#pragma once
#include <atomic>
#include <optional>
#include <span>

#include "search/composition/corrector.hpp"
#include "search/kept_subjects.hpp"
#include "search/query.hpp"
#include "search/ranking.hpp"
#include "search/subject_candidates.hpp"
#include "support/busy_clock.hpp"

namespace strandline {

struct FinishedSubject {
    std::optional<Hit> hit;
    bool capped = false;
};

// May be used from several threads.
class Finisher {
public:
    Finisher(const SearchContext& context, const Aligner& aligner, AlignResources resources);

    [[nodiscard]] Range letters_of(std::uint64_t subject) const { return context_.letters_of(subject); }

    // The subject's hit cannot rank better than this. Empty if it cannot be a hit; with kUnknownScore if
    // it can have any rank.
    [[nodiscard]] std::optional<Rank> best_case(const SubjectCandidates& subject) const;

    // About the memory that finishing the subject takes, its hit included.
    [[nodiscard]] std::uint64_t bytes_to_finish(const SubjectCandidates& subject) const;

    // One result for each. A smaller pool than that of the resources gets its threads' share of their memory.
    [[nodiscard]] std::vector<FinishedSubject> finish(std::span<const SubjectCandidates> subjects,
                                                      ThreadPool& pool) const;

    [[nodiscard]] bool prefers_large_waves() const { return aligner_.inner.prefers_large_calls(); }

    // So far.
    [[nodiscard]] std::uint64_t subjects() const { return subjects_; }
    [[nodiscard]] double aligner_seconds() const { return aligner_.clock.seconds(); }

private:
    struct Pair;

    struct TimedAligner final : Aligner {
        explicit TimedAligner(const Aligner& aligner) : inner(aligner) {}
        [[nodiscard]] std::vector<PairAlignments> align(std::span<const PairSearch> pairs,
                                                        const AlignResources& resources) const override;
        const Aligner& inner;
        mutable BusyClock clock;
    };

    [[nodiscard]] std::vector<FinishedSubject> align(std::span<const SubjectCandidates> subjects,
                                                     ThreadPool& pool) const;
    [[nodiscard]] PairSearch search_of(Pair& pair, double worst_useful_evalue) const;
    [[nodiscard]] int least_rival(const Pair& pair, const Alignment& first) const;
    [[nodiscard]] int least_score(const Pair& pair, const PairSearch& search) const;
    [[nodiscard]] double evalue_of(const CorrectedAlignment& found, const Pair& pair) const;
    [[nodiscard]] bool may_reach(double evalue, const Pair& pair, const CorrectedAlignments& found) const;
    void add_hsps(const Pair& pair, const PairSearch& search, const CorrectedAlignment& found,
                  std::vector<Hsp>& hsps) const;
    [[nodiscard]] FinishedSubject make_hit(const SubjectCandidates& subject, std::vector<Hsp> hsps,
                                           bool capped) const;

    const SearchContext& context_;
    TimedAligner aligner_;
    AlignResources resources_;
    CompositionCorrector corrector_;
    KeptSubjects kept_subjects_;
    mutable std::atomic<std::uint64_t> subjects_ = 0;
};

// About the memory of a hit with one alignment of so many columns.
[[nodiscard]] constexpr std::uint64_t bytes_of_hit(std::uint64_t columns) { return 512 + 2 * columns; }
// The same for a query with all its hits.
[[nodiscard]] std::uint64_t bytes_of(const QueryResult& result);

}  // namespace strandline
