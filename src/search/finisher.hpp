// Turns the candidates of one query into hits: aligns, corrects, filters.
#pragma once
#include <deque>
#include <optional>
#include <span>

#include "search/composition/corrector.hpp"
#include "search/query.hpp"
#include "search/ranking.hpp"
#include "search/scanner.hpp"

namespace strandline {

struct FinishedSubject {
    std::optional<Hit> hit;
    bool capped = false;
};

// Candidates count their strands among the query's, and those given together are all that one subject has,
// sorted by strand and frame. May be used from several threads.
class Finisher {
public:
    Finisher(const Query& query, const SearchSetting& setting, const Scanner& scanner, ThreadPool& pool);

    // The subject's hit cannot rank better than this. Empty if it cannot be a hit.
    [[nodiscard]] std::optional<Rank> best_case(std::span<const Candidate> candidates) const;

    [[nodiscard]] FinishedSubject finish(std::span<const Candidate> candidates) const;

private:
    struct Alignments {
        std::vector<Hsp> hsps;
        bool capped = false;
    };
    [[nodiscard]] Alignments align(std::span<const Candidate> candidates) const;
    [[nodiscard]] CorrectedAlignments correct(std::size_t strand, const PairSearch& pair) const;

    const Query& query_;
    const SearchSetting& setting_;
    const Scanner& scanner_;
    ThreadPool& pool_;
    std::deque<CompositionCorrector> correctors_;  // For each strand, if composition counts.
    std::uint64_t max_hsps_;
    bool has_threshold_;
};

// Cuts a sorted list into its stretches of equal key.
template <class Key>
[[nodiscard]] std::vector<std::span<const Candidate>> stretches(std::span<const Candidate> candidates,
                                                                Key key) {
    std::vector<std::span<const Candidate>> found;
    for (std::size_t begin = 0, end = 0; begin < candidates.size(); begin = end) {
        while (end < candidates.size() && key(candidates[end]) == key(candidates[begin])) ++end;
        found.push_back(candidates.subspan(begin, end - begin));
    }
    return found;
}

}  // namespace strandline
