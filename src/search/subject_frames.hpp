// The subjects of the pairs that are finished together.
#pragma once
#include <map>
#include <optional>
#include <span>

#include "search/kept_subjects.hpp"
#include "search/subject_candidates.hpp"
#include "search/subject_frame.hpp"

namespace strandline {

// A pair that is aligned whole finds its subject among those of the search, or else keeps the letters itself.
// Pairs with regions share their frames, which are kept if the regions would read them more than once and
// `memory` lasts.
class SubjectFrames {
public:
    SubjectFrames(std::span<const SubjectCandidates> subjects, const SearchContext& context,
                  const KeptSubjects& whole, ThreadPool& pool, std::uint64_t memory);

    // A shared frame, or else one that it makes in `own`. May be called from several threads.
    [[nodiscard]] const SubjectFrame& of(const Candidate& candidate, Range letters,
                                         std::optional<SubjectFrame>& own) const;

private:
    const SearchContext& context_;
    const KeptSubjects& whole_;
    std::map<std::pair<std::uint64_t, int>, SubjectFrame> shared_;  // By subject and frame.
};

}  // namespace strandline
