// The subjects of the pairs that are finished together.
#pragma once
#include <map>
#include <memory>
#include <span>

#include "scan/scanner.hpp"
#include "search/subject_frame.hpp"

namespace strandline {

// A pair that is aligned whole keeps its subject's letters. Pairs with regions share their frames, which are
// kept if the regions would read them more than once and `memory` lasts.
class SubjectFrames {
public:
    // Each list holds the candidates of one pair.
    SubjectFrames(std::span<const std::span<const Candidate>> pairs, const SearchContext& context,
                  ThreadPool& pool, std::uint64_t memory);

    // May be called from several threads.
    [[nodiscard]] std::shared_ptr<const SubjectFrame> of(std::size_t pair) const;

private:
    [[nodiscard]] std::shared_ptr<SubjectFrame> frame_of(const Candidate& candidate) const;

    std::span<const std::span<const Candidate>> pairs_;
    const SearchContext& context_;
    std::map<std::pair<std::uint64_t, int>, std::shared_ptr<SubjectFrame>> shared_;  // By subject and frame.
};

}  // namespace strandline
