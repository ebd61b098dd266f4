#include "search/ranking.hpp"

#include <algorithm>
#include <tuple>

#include "search/loci.hpp"
#include "search/near_best.hpp"
#include "search/winnowing.hpp"

namespace strandline {
namespace {

// Lower is better.
auto quality(const Hsp& hsp) { return std::pair(Rank(hsp.evalue, 0, 0).evalue(), -hsp.score); }

}  // namespace

void sort_hits(std::vector<Hit>& hits, std::size_t sorted) {
    const auto comes_first = [](const Hit& a, const Hit& b) { return Rank(a) < Rank(b); };
    const auto middle = hits.begin() + sorted;
    if (middle == hits.end()) return;
    std::sort(middle, hits.end(), comes_first);
    std::inplace_merge(std::upper_bound(hits.begin(), middle, *middle, comes_first), middle, hits.end(),
                       comes_first);
}

void sort_hsps(std::vector<Hsp>& hsps) {
    if (hsps.size() < 2) return;  // The sort would allocate.
    std::ranges::stable_sort(
        hsps, {}, [](const Hsp& hsp) { return std::tuple(quality(hsp), hsp.subject.end, hsp.query.end); });
}

void cut_to_top(QueryResult& result, const SearchOptions& options) {
    if (options.winnows()) {
        winnow(result, options);
        if (options.per_locus != 0) keep_best_of_loci(result.hits, options.per_locus);
        for (Hit& hit : result.hits)
            if (options.max_hsps != 0 && hit.hsps.size() > options.max_hsps)
                hit.hsps.resize(options.max_hsps);
    }
    if (options.top != 0 && result.hits.size() > options.top) {
        result.hits.resize(options.top);
        result.cut = true;
    }
    const std::optional<double> within = within_for(options, result.query.letters.size());
    if (within) keep_near_best(result.hits, *within);
    // Which subjects below the cut were aligned at all depends on the batch.
    if (result.cut || within) result.capped = std::ranges::any_of(result.hits, &Hit::capped);
}

QueryResult merge_parts(std::vector<QueryResult> parts, const SearchOptions& options) {
    QueryResult whole = std::move(parts.front());
    for (std::size_t i = 1; i < parts.size(); ++i) {
        std::ranges::move(parts[i].hits, std::back_inserter(whole.hits));
        whole.cut |= parts[i].cut;
        whole.capped |= parts[i].capped;
    }
    sort_hits(whole.hits);
    cut_to_top(whole, options);
    whole.too_short &= whole.hits.empty();
    return whole;
}

SearchOptions options_for_parts(SearchOptions options) {
    if (!options.winnows()) return options;
    options.top = options.max_hsps = options.culling_limit = options.per_locus = 0;
    options.best_hit.reset();
    return options;
}

}  // namespace strandline
