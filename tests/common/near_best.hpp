// What SearchOptions::within must leave of a full list of hits.
#pragma once
#include <cmath>
#include <vector>

#include "search/ranking.hpp"

namespace strandline::testing {

inline std::vector<QueryResult> plainly_near_best(std::vector<QueryResult> results, double within) {
    const auto bits = [](const Hsp& hsp) { return std::isnan(hsp.bits) ? hsp.score : hsp.bits; };
    for (QueryResult& result : results) {
        double best = 0;
        for (const Hit& hit : result.hits)
            for (const Hsp& hsp : hit.hsps) best = std::max(best, bits(hsp));
        for (Hit& hit : result.hits)
            std::erase_if(hit.hsps, [&](const Hsp& hsp) { return bits(hsp) < best * (1 - within / 100); });
        std::erase_if(result.hits, [](const Hit& hit) { return hit.hsps.empty(); });
        sort_hits(result.hits);
    }
    return results;
}

}  // namespace strandline::testing
