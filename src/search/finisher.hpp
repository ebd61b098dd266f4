// Turns candidates into hits, for many queries at a time: aligns, corrects, filters.
#pragma once
#include <atomic>
#include <optional>
#include <span>

#include "scan/scanner.hpp"
#include "search/composition/corrector.hpp"
#include "search/query.hpp"
#include "search/ranking.hpp"
#include "support/busy_clock.hpp"

namespace strandline {

// All the candidates that one subject has for one query, sorted by strand and frame. They count their strands
// among the query's.
struct SubjectCandidates {
    const Query* query = nullptr;
    std::span<const Candidate> candidates;
};

struct FinishedSubject {
    std::optional<Hit> hit;
    bool capped = false;
};

// May be used from several threads.
class Finisher {
public:
    Finisher(const SearchContext& context, const Aligner& aligner, AlignResources resources);

    // The subject's hit cannot rank better than this. Empty if it cannot be a hit; with kUnknownScore if
    // it can have any rank.
    [[nodiscard]] std::optional<Rank> best_case(const SubjectCandidates& subject) const;

    // About the memory that finishing the subject takes, its hit included.
    [[nodiscard]] std::uint64_t bytes_to_finish(const SubjectCandidates& subject) const;

    // One result for each.
    [[nodiscard]] std::vector<FinishedSubject> finish(std::span<const SubjectCandidates> subjects) const;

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

    [[nodiscard]] PairSearch search_of(Pair& pair) const;
    [[nodiscard]] int least_score(const Pair& pair, const PairSearch& search) const;
    void add_hsps(const Pair& pair, const PairSearch& search, const CorrectedAlignment& found,
                  std::vector<Hsp>& hsps) const;
    [[nodiscard]] FinishedSubject make_hit(const SubjectCandidates& subject, std::vector<Hsp> hsps,
                                           bool capped) const;

    const SearchContext& context_;
    TimedAligner aligner_;
    AlignResources resources_;
    CompositionCorrector corrector_;
    mutable std::atomic<std::uint64_t> subjects_ = 0;
};

// About the memory of a hit with one alignment of so many columns.
[[nodiscard]] constexpr std::uint64_t bytes_of_hit(std::uint64_t columns) { return 512 + 2 * columns; }

// Cuts a sorted list into its stretches of equal key, and adds them to `found`.
template <class Key>
void add_stretches(std::span<const Candidate> candidates, Key key,
                   std::vector<std::span<const Candidate>>& found) {
    for (std::size_t begin = 0, end = 0; begin < candidates.size(); begin = end) {
        while (end < candidates.size() && key(candidates[end]) == key(candidates[begin])) ++end;
        found.push_back(candidates.subspan(begin, end - begin));
    }
}

}  // namespace strandline
