#include "align/selection.hpp"

#include <algorithm>
#include <bit>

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
    const Region box = long_side_first(alignment);
    const std::uint64_t covered = largest_overlap(box);
    if (covered == area || (search_.accept && !search_.accept(alignment))) {
        charge(area);
        return true;
    }
    if (covered > 0) charge(covered);
    result_.alignments.push_back(alignment);
    const std::size_t width = std::bit_width(box.query.size());
    if (boxes_.size() <= width) boxes_.resize(width + 1);
    boxes_[width].emplace(box.query.begin, box);
    const bool hides_all = area == std::uint64_t{search_.query.length()} * search_.subject->length();
    return !hides_all && result_.alignments.size() != search_.max_alignments;
}

Region Selection::long_side_first(const Alignment& alignment) const {
    if (search_.query.length() >= search_.subject->length()) return {alignment.query, alignment.subject};
    return {alignment.subject, alignment.query};
}

std::uint64_t Selection::largest_overlap(const Region& box) const {
    std::uint64_t largest = 0;
    for (std::size_t width = 0; width < boxes_.size(); ++width) {
        const std::uint32_t reach = std::min<std::uint64_t>(box.query.begin, std::uint64_t{1} << width);
        for (auto entry = boxes_[width].lower_bound(box.query.begin - reach);
             entry != boxes_[width].end() && entry->first < box.query.end; ++entry)
            largest = std::max(largest, overlap(entry->second.query, box.query) *
                                            overlap(entry->second.subject, box.subject));
    }
    return largest;
}

void Selection::charge(std::uint64_t cells) {
    spent_ += std::clamp(cells, cap_.least_charge, cap_.most_charge);
}

}  // namespace strandline
