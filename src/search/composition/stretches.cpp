#include "search/composition/stretches.hpp"

#include <algorithm>

namespace strandline {
namespace {

constexpr std::uint32_t kLongestProtein = 1 << 16;
constexpr std::uint32_t kStopMargin = 20;  // As in BLAST.

// How many of the letters beside an alignment, nearest first, belong to its stretch.
template <class Iterator>
std::uint32_t open_length(Iterator nearest, Iterator end) {
    const Iterator stop = std::find(nearest, end, kStop);
    const std::uint32_t length = stop - nearest;
    return stop == end ? length : length - std::min(length, kStopMargin);
}

}  // namespace

bool is_frame(Letters letters) {
    if (letters.empty()) return false;
    return letters.size() > kLongestProtein || std::ranges::find(letters, kStop) < letters.end() - 1;
}

std::optional<std::vector<Letter>> read_if_protein(const LetterSource& source) {
    if (source.length() > kLongestProtein) return std::nullopt;
    std::vector<Letter> letters = read_letters(source, {0, source.length()});
    if (is_frame(letters)) return std::nullopt;
    return letters;
}

Interval widened(Interval positions, std::uint32_t border, std::uint32_t length) {
    return {positions.begin - std::min(border, positions.begin),
            positions.end + std::min(border, length - positions.end)};
}

Letters open_stretch(Letters frame, Interval aligned) {
    const Letters before = frame.first(aligned.begin), after = frame.subspan(aligned.end);
    return part_of(frame, {aligned.begin - open_length(before.rbegin(), before.rend()),
                           aligned.end + open_length(after.begin(), after.end())});
}

}  // namespace strandline
