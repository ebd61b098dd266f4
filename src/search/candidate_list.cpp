#include "search/candidate_list.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace strandline {

void CandidateList::join_regions_if_many() {
    constexpr std::size_t kFewRegions = 1024;
    if (in_memory_.size() < 2 * joined_size_ + kFewRegions) return;
    const auto rows = [](const Candidate& one) {
        return std::tie(one.subject, one.strand, one.frame, one.region.query);
    };
    std::ranges::sort(in_memory_, {},
                      [&](const Candidate& one) { return std::pair(rows(one), one.region.subject.begin); });
    auto last = in_memory_.begin();
    for (const Candidate& next : std::span(in_memory_).subspan(1)) {
        Interval& columns = last->region.subject;
        if (rows(next) == rows(*last) && next.region.subject.begin <= columns.end)
            columns.end = std::max(columns.end, next.region.subject.end);
        else
            *++last = next;
    }
    in_memory_.erase(last + 1, in_memory_.end());
    joined_size_ = in_memory_.size();
}

void CandidateList::move_to(CandidateFile& file) {
    file.append(on_disk_, std::exchange(in_memory_, {}));
    joined_size_ = 0;
}

std::vector<Candidate> CandidateList::take(const CandidateFile& file) {
    std::vector<Candidate> taken = std::exchange(in_memory_, {});
    file.read(std::exchange(on_disk_, {}), taken);
    joined_size_ = 0;
    return taken;
}

}  // namespace strandline
