// Turns the hits of one pair into candidates.
#pragma once
#include <span>
#include <vector>

#include "scan/scanner.hpp"
#include "scan/seeds/hit_extender.hpp"
#include "scan/seeds/hit_finder.hpp"

namespace strandline::seeds {

// All that is needed to grow an alignment again. It travels as a candidate's region: the hit, made longer on
// the subject by a letter for each halving.
struct Origin {
    Region hit;
    unsigned halvings = 0;  // Of the final drop.

    [[nodiscard]] Region region() const {
        return {hit.query, {hit.subject.begin, hit.subject.end + halvings}};
    }
    [[nodiscard]] static Origin of(Region region) {
        const unsigned halvings = region.subject.size() - region.query.size();
        return {{region.query, {region.subject.begin, region.subject.end - halvings}}, halvings};
    }
};

// The region of a candidate which says that a cap ended the pair's extensions. No hit is empty on the
// subject.
inline constexpr Region kCapped{{0, 1}, {0, 0}};

// `hits` are in the order of sort_and_cut. Those hidden by an alignment grown from a better one are passed
// over. The listener is only asked whether the search goes on.
void add_candidates(std::span<const UngappedHit> hits, Letters query, const LetterSource& subject,
                    int threshold, HitExtender& extender, ScanListener& listener,
                    std::vector<Candidate>& candidates);

}  // namespace strandline::seeds
