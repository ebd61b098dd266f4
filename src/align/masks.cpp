#include "align/masks.hpp"

#include "align/score_limit.hpp"
#include "align/tally.hpp"

namespace strandline {
namespace {

// Calls visit(part) for each part of `positions` that is masked.
template <class Visit>
void for_each_masked(Interval positions, std::span<const Interval> mask, Visit visit) {
    for (auto next = std::ranges::upper_bound(mask, positions.begin, {}, &Interval::end);
         next != mask.end() && next->begin < positions.end; ++next)
        visit(Interval{std::max(next->begin, positions.begin), std::min(next->end, positions.end)});
}

struct Gain {
    std::int64_t score = 0;
    std::uint32_t pairs = 0;
};

// The best run of pairs that goes on from one end of an alignment, and the shortest of those.
Gain gain_beside(const Alignment& alignment, bool forwards, const PairSearch& search,
                 const std::function<bool(std::uint32_t, std::uint32_t)>& is_barred) {
    constexpr std::uint32_t kLettersPerRead = 128;
    const auto [query, subject] = alignment.box();
    const std::uint32_t room =
        forwards ? std::min(search.query.length() - query.end, search.subject->length() - subject.end)
                 : std::min(query.begin, subject.begin);
    Gain best;
    std::int64_t score = 0;
    for (std::uint32_t done = 0; done < room;) {
        const std::uint32_t count = std::min(kLettersPerRead, room - done);
        const std::uint32_t first = forwards ? subject.end + done : subject.begin - done - count;
        const std::vector<Letter> letters = read_letters(*search.subject, {first, first + count});
        for (const std::uint32_t end = done + count; done < end; ++done) {
            const std::uint32_t row = forwards ? query.end + done : query.begin - 1 - done,
                                column = forwards ? subject.end + done : subject.begin - 1 - done;
            if (is_barred(row, column) || best.score - score >= search.min_score) return best;
            score += search.query.row(row)[letters[column - first]];
            if (score > best.score) best = {score, done + 1};
        }
    }
    return best;
}

}  // namespace

void mark_masked(std::span<Letter> letters, std::uint32_t first, std::span<const Interval> mask) {
    for_each_masked({first, first + static_cast<std::uint32_t>(letters.size())}, mask, [&](Interval part) {
        for (Letter& letter : letters.subspan(part.begin - first, part.size())) letter |= kMaskedBit;
    });
}

std::uint32_t masked_letters(Interval positions, std::span<const Interval> mask) {
    std::uint32_t count = 0;
    for_each_masked(positions, mask, [&](Interval part) { count += part.size(); });
    return count;
}

bool passes_masks(const Alignment& alignment, const PairSearch& search, int needed) {
    std::vector<Interval> subject_mask;
    if (search.subject_mask) subject_mask = search.subject_mask(alignment.subject);
    if (subject_mask.empty() && masked_letters(alignment.query, search.query_mask) == 0 &&
        alignment.score >= needed)
        return true;
    const Profile rows = search.query.part(alignment.query);
    std::vector<Letter> query(rows.letters().begin(), rows.letters().end());
    std::vector<Letter> subject = read_letters(*search.subject, alignment.subject);
    mark_masked(query, alignment.query.begin, search.query_mask);
    mark_masked(subject, 0, subject_mask);

    std::int64_t score = 0;
    std::uint32_t i = 0, j = 0;
    for (const auto [edit, length] : alignment.path) {
        if (edit != Edit::pair) {
            (edit == Edit::query_only ? i : j) += length;
            score = std::max<std::int64_t>(score - search.gaps.of(length), 0);
            continue;
        }
        for (const std::uint32_t end = i + length; i < end; ++i, ++j) {
            score = std::max<std::int64_t>(score + marked_score(rows.row(i), query[i], subject[j]), 0);
            if (score >= needed) return true;
        }
    }
    return false;
}

Alignment without_masks(Alignment alignment, const PairSearch& search,
                        const std::function<bool(std::uint32_t, std::uint32_t)>& is_barred) {
    const Gain before = gain_beside(alignment, false, search, is_barred),
               after = gain_beside(alignment, true, search, is_barred);
    alignment.score = checked_score(before.score + tally(alignment, search).score() + after.score);
    alignment.query = {alignment.query.begin - before.pairs, alignment.query.end + after.pairs};
    alignment.subject = {alignment.subject.begin - before.pairs, alignment.subject.end + after.pairs};
    alignment.path.front().length += before.pairs;
    alignment.path.back().length += after.pairs;
    return alignment;
}

}  // namespace strandline
