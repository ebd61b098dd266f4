#include "scan/seeds/pair_extension.hpp"

#include <algorithm>
#include <limits>

#include "scan/seeds/path_map.hpp"

namespace strandline::seeds {
namespace {

constexpr std::uint64_t kCellsPerPoll = 1 << 25;
// Once a pair's abandoned tries have taken so many cells, it is full of tandem repeats, and later hits skip
// the first tries.
constexpr std::uint64_t kMostAbandonedCells = 1 << 28;
constexpr unsigned kSkippedTries = 2;

// What some of a pair's hits may still take.
struct Budget {
    std::int64_t cells;
    std::int64_t letters;  // Of the query, in alignments that reach the threshold.

    [[nodiscard]] bool is_spent() const { return cells < 0 || letters < 0; }
};

// Some seconds' worth, and more for long sequences.
Budget budget_outside(std::int64_t pair_letters) {
    return {(1LL << 33) + 1024 * pair_letters, std::numeric_limits<std::int64_t>::max()};
}

// Hits within earlier alignments have a budget of their own, so that repeats cannot crowd out the rest. A
// perfect repeat takes few cells, but the text of its alignments grows with the square of its length.
Budget budget_inside(std::int64_t pair_letters) {
    return {budget_outside(pair_letters).cells, (1LL << 26) + 4 * pair_letters};
}

// Grows a hit that lies within earlier alignments. In a tandem repeat it would hop onto one of their paths
// and follow that to its end, so the drop is halved until it cannot pay for the gap. Scores 0 if nothing
// helps.
Alignment extend_apart(Origin& origin, Letters query, const LetterSource& subject, const PathMap& paths,
                       HitExtender& extender, std::uint64_t& abandoned_cells) {
    const Extender::IsTaken is_taken = [&](Anchor pair) { return paths.takes(pair, origin.hit); };
    origin.halvings = abandoned_cells > kMostAbandonedCells ? kSkippedTries : 0;
    for (int drop = extender.rules().final_drop() >> origin.halvings; drop > 0;
         drop /= 2, ++origin.halvings) {
        const std::uint64_t cells_before = extender.cells();
        Alignment alignment = extender.extend(query, subject, origin.hit, drop, is_taken);
        if (paths.shared(alignment, origin.hit).empty()) return alignment;
        abandoned_cells += extender.cells() - cells_before;
    }
    return {};
}

}  // namespace

void add_candidates(std::span<const UngappedHit> hits, Letters query, const LetterSource& subject,
                    int threshold, HitExtender& extender, ScanListener& listener,
                    std::vector<Candidate>& candidates) {
    const auto pair_letters = static_cast<std::int64_t>(query.size() + subject.length());
    Budget inside = budget_inside(pair_letters), outside = budget_outside(pair_letters);
    std::uint64_t polled_at = extender.cells(), abandoned_cells = 0;
    PathMap paths(extender.rules().separation());
    const int promising = extender.rules().promising(query.size());
    int best = 0;
    bool capped = hits.size() > kMaxPairHits;
    extender.set_paths(hits.size() > 1 ? Extender::Paths::traced : Extender::Paths::omitted);
    for (const UngappedHit& hit : hits.first(std::min(hits.size(), kMaxPairHits))) {
        const bool is_inside = paths.encloses(hit.region());
        if (is_inside && paths.hides(hit.region())) continue;
        Budget& budget = is_inside ? inside : outside;
        if (budget.is_spent()) {
            capped = true;
            continue;
        }
        const std::uint64_t cells_before = extender.cells();
        if (cells_before > polled_at + kCellsPerPoll) {
            listener.advance(0, 0);
            polled_at = cells_before;
        }
        Origin origin{hit.region()};
        const Alignment alignment =
            is_inside ? extend_apart(origin, query, subject, paths, extender, abandoned_cells)
                      : extender.extend(query, subject, origin.hit, extender.rules().final_drop());
        budget.cells -= static_cast<std::int64_t>(extender.cells() - cells_before);
        // Failed trials are many and small, and not worth filing.
        if (&hit != &hits.back() && alignment.score >= promising) paths.add(alignment);
        if (alignment.score < threshold) continue;
        candidates.push_back({hit.subject, hit.strand, 0, alignment.score, origin.region()});
        budget.letters -= alignment.query.size();
        best = std::max(best, alignment.score);
    }
    if (capped && best >= threshold)
        candidates.push_back({hits[0].subject, hits[0].strand, 0, best, kCapped});
}

}  // namespace strandline::seeds
