#include "search/ranking.hpp"

#include <algorithm>
#include <tuple>

namespace strandline {
namespace {

// Lower is better.
auto quality(const Hsp& hsp) { return std::pair(Rank(hsp.evalue, 0, 0).evalue(), -hsp.score); }

// Drops each alignment whose query range lies within `limit` better ones. As in BLAST, the earlier subject
// is the better of two equals here.
void cull(std::vector<Hit>& hits, unsigned limit) {
    std::vector<std::pair<Hsp*, std::uint64_t>> all;
    for (Hit& hit : hits)
        for (Hsp& hsp : hit.hsps) all.emplace_back(&hsp, hit.input_position);
    std::ranges::stable_sort(all, {},
                             [](const auto& one) { return std::pair(quality(*one.first), one.second); });
    std::vector<Interval> kept;
    for (const auto& entry : all) {
        Interval& range = entry.first->query;
        if (std::ranges::count_if(kept, [&](Interval better) { return better.contains(range); }) < limit)
            kept.push_back(range);
        else
            range = {};
    }
    for (Hit& hit : hits) std::erase_if(hit.hsps, [](const Hsp& hsp) { return hsp.query.empty(); });
    std::erase_if(hits, [](const Hit& hit) { return hit.hsps.empty(); });
    sort_hits(hits);
}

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
    if (options.culling_limit != 0) cull(result.hits, options.culling_limit);
    if (options.top != 0 && result.hits.size() > options.top) {
        result.hits.resize(options.top);
        result.cut = true;
    }
    // Which subjects below the cut were aligned at all depends on the batch.
    if (result.cut) result.capped = std::ranges::any_of(result.hits, &Hit::capped);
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
    if (options.culling_limit != 0) options.top = options.culling_limit = 0;
    return options;
}

}  // namespace strandline
