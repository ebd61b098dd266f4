#include "report/table_rows.hpp"

#include <algorithm>
#include <map>

#include "report/labels.hpp"
#include "report/measures.hpp"
#include "search/ranking.hpp"

namespace strandline {
namespace {

// The rows at one place of the query, best first.
using RowGroup = std::vector<TableRow>;

bool lies_mostly_in(Interval part, Interval other) {
    return 2 * std::uint64_t{overlap(part, other)} > part.size();
}

// Takes rows best first. The best that is left begins a group, and is joined by all that lie mostly in it.
std::vector<RowGroup> group_by_place(const std::vector<TableRow>& rows) {
    std::multimap<std::uint32_t, std::size_t> waiting;  // By their middles, which such a group must hold.
    for (std::size_t i = 0; i < rows.size(); ++i)
        waiting.emplace(rows[i].hsp->query.begin + rows[i].hsp->query.size() / 2, i);
    std::vector<RowGroup> groups;
    std::vector<std::size_t> group_of(rows.size(), rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (group_of[i] < groups.size()) {
            groups[group_of[i]].push_back(rows[i]);
            continue;
        }
        const Interval place = rows[i].hsp->query;
        for (auto next = waiting.lower_bound(place.begin);
             next != waiting.end() && next->first < place.end;) {
            const bool joins = lies_mostly_in(rows[next->second].hsp->query, place);
            if (joins) group_of[next->second] = groups.size();
            next = joins ? waiting.erase(next) : std::next(next);
        }
        groups.push_back({rows[i]});
    }
    return groups;
}

// The copies of a repeat in one subject share a row.
void add_places_of(const Hit& hit, std::vector<TableRow>& rows) {
    std::vector<TableRow> all;
    all.reserve(hit.hsps.size());
    for (const Hsp& hsp : hit.hsps) all.push_back({&hit, &hsp});
    for (const RowGroup& copies : group_by_place(all))
        rows.push_back({.hit = &hit, .hsp = copies.front().hsp, .alignments = copies.size()});
}

std::vector<TableRow> rows_of_loci(const QueryResult& result) {
    std::vector<TableRow> rows;
    for (const Hit& hit : result.hits) add_places_of(hit, rows);
    std::stable_sort(rows.begin(), rows.end(), [](const TableRow& a, const TableRow& b) {
        return Rank(a.hsp->evalue, a.hsp->score, 0) < Rank(b.hsp->evalue, b.hsp->score, 0);
    });
    std::vector<RowGroup> loci = group_by_place(rows);
    std::ranges::stable_sort(loci, {}, [](const RowGroup& locus) { return locus.front().hsp->query; });
    rows.clear();
    for (std::size_t i = 0; i < loci.size(); ++i) {
        loci[i].front().number = i + 1;
        rows.insert(rows.end(), loci[i].begin(), loci[i].end());
    }
    return rows;
}

// Whether hits are likely to be small parts of the query.
bool is_long_query(const QueryResult& result, SearchMode mode) {
    constexpr std::uint64_t kMayBeLong = 2'000, kContigBases = 10'000;
    const std::uint64_t length = result.query.letters.size();
    if (length < kMayBeLong || result.hits.empty()) return false;
    return (query_alphabet(mode) == Alphabet::dna && length >= kContigBases) ||
           covered_query_letters(result.hits.front()) < length / 2;
}

}  // namespace

TableLayout default_table_layout(const QueryResult& result, const SearchOptions& options) {
    if (options.max_mismatches) return TableLayout::sites;
    return options.per_locus != 0 || is_long_query(result, options.mode) ? TableLayout::loci
                                                                         : TableLayout::subjects;
}

std::vector<TableRow> table_rows(const Piece& piece, TableLayout layout) {
    std::vector<TableRow> rows;
    if (layout == TableLayout::loci) return piece.opens_section() ? rows_of_loci(piece.result) : rows;
    for (const HitPart& part : piece.parts()) {
        const Hit& hit = part.hit;
        if (layout == TableLayout::sites) {
            for (const Hsp& hsp : part.hsps())
                rows.push_back({&hit, &hsp, &hsp == hit.hsps.data() ? part.rank + 1 : 0});
        } else if (part.opens_hit()) {
            rows.push_back({&hit, hit.hsps.data(), part.rank + 1, hit.hsps.size()});
        }
    }
    return rows;
}

}  // namespace strandline
