#include "search/near_best.hpp"

#include "search/ranking.hpp"

namespace strandline {

double keep_near_best(std::vector<Hit>& hits, double within) {
    double best = 0;
    for (const Hit& hit : hits)
        for (const Hsp& hsp : hit.hsps) best = std::max(best, merit_of(hsp));
    const double least = least_merit_near(best, within);
    for (Hit& hit : hits) std::erase_if(hit.hsps, [&](const Hsp& hsp) { return merit_of(hsp) < least; });
    std::erase_if(hits, [](const Hit& hit) { return hit.hsps.empty(); });
    sort_hits(hits);
    return least;
}

}  // namespace strandline
