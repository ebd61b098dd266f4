#include "align/selection.hpp"

#include <algorithm>

namespace strandline {
namespace {

std::uint64_t overlap(Interval a, Interval b) {
    const std::uint32_t begin = std::max(a.begin, b.begin), end = std::min(a.end, b.end);
    return begin < end ? end - begin : 0;
}

}  // namespace

bool Selection::offer(const Alignment& alignment) {
    if (result_.alignments.size() >= cap_.alignments || spent_ >= cap_.budget) {
        result_.capped = true;
        return false;
    }
    const std::uint64_t area = std::uint64_t{alignment.query.size()} * alignment.subject.size();
    std::uint64_t covered = 0;
    for (const Alignment& better : result_.alignments)
        covered = std::max(
            covered, overlap(better.query, alignment.query) * overlap(better.subject, alignment.subject));
    if (covered == area || (search_.accept && !search_.accept(alignment))) {
        charge(area);
        return true;
    }
    if (covered > 0) charge(covered);
    result_.alignments.push_back(alignment);
    const bool hides_all = area == std::uint64_t{search_.query.length()} * search_.subject->length();
    return !hides_all && result_.alignments.size() != search_.max_alignments;
}

void Selection::charge(std::uint64_t cells) {
    spent_ += std::clamp(cells, cap_.least_charge, cap_.most_charge);
}

}  // namespace strandline
