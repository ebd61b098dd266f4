// The subjects of the pairs that are finished together.
#pragma once
#include <map>
#include <optional>
#include <span>

#include "search/subject_candidates.hpp"
#include "search/subject_frame.hpp"

namespace strandline {

// A pair that is aligned whole keeps its subject's letters. Pairs with regions share their frames, which are
// kept if the regions would read them more than once and `memory` lasts.
class SubjectFrames {
public:
    SubjectFrames(std::span<const SubjectCandidates> subjects, const SearchContext& context, ThreadPool& pool,
                  std::uint64_t memory);

    // A shared frame, or else one that it makes in `own`. May be called from several threads.
    [[nodiscard]] const SubjectFrame& of(const Candidate& candidate, Range letters,
                                         std::optional<SubjectFrame>& own) const;

private:
    [[nodiscard]] SubjectFrame frame_of(Range letters, int frame) const;

    const SearchContext& context_;
    std::map<std::pair<std::uint64_t, int>, SubjectFrame> shared_;  // By subject and frame.
};

}  // namespace strandline
