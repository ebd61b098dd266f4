#include "search/classification.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "search/near_best.hpp"

namespace strandline {
namespace {

struct Evidence {
    const Hit* hit;
    const Hsp* hsp;
};

// The best alignment of a stretch of the query, and then those that are nearly as good.
using Locus = std::vector<Evidence>;

std::vector<Evidence> best_first(const QueryResult& result) {
    std::vector<Evidence> all;
    for (const Hit& hit : result.hits)
        for (const Hsp& hsp : hit.hsps) all.push_back({&hit, &hsp});
    std::ranges::stable_sort(all, std::greater{}, [](Evidence one) { return merit_of(*one.hsp); });
    return all;
}

void add_if_near(Locus& locus, Evidence one, double within) {
    if (merit_of(*one.hsp) >= least_merit_near(merit_of(*locus.front().hsp), within)) locus.push_back(one);
}

// Each letter of a contig belongs to the first locus that covers it.
class Territories {
public:
    // Returns how many of the letters are taken, and lists the loci that have them, ascending.
    std::uint64_t taken_of(Interval range, std::vector<std::size_t>& owners) const {
        std::uint64_t taken = 0;
        owners.clear();
        for (auto piece = by_end_.upper_bound(range.begin);
             piece != by_end_.end() && piece->second.begin < range.end; ++piece) {
            taken += overlap(range, {piece->second.begin, piece->first});
            owners.push_back(piece->second.locus);
        }
        std::ranges::sort(owners);
        owners.erase(std::unique(owners.begin(), owners.end()), owners.end());
        return taken;
    }

    void claim(Interval range, std::size_t locus) {
        for (auto piece = by_end_.upper_bound(range.begin); range.begin < range.end; ++piece) {
            const std::uint32_t free_end =
                piece == by_end_.end() ? range.end : std::min(range.end, piece->second.begin);
            if (range.begin < free_end) by_end_.emplace_hint(piece, free_end, Piece{range.begin, locus});
            if (piece == by_end_.end()) return;
            range.begin = piece->first;
        }
    }

private:
    struct Piece {
        std::uint32_t begin;
        std::size_t locus;
    };
    std::map<std::uint32_t, Piece> by_end_;
};

// An alignment begins a locus unless better loci cover half of it.
std::vector<Locus> loci_of_contig(const std::vector<Evidence>& all, double within) {
    std::vector<Locus> loci;
    Territories territories;
    std::vector<std::size_t> owners;
    for (const Evidence one : all) {
        const Interval range = one.hsp->query;
        if (2 * territories.taken_of(range, owners) < range.size()) {
            territories.claim(range, loci.size());
            loci.push_back({one});
            continue;
        }
        for (const std::size_t owner : owners)
            if (2 * std::uint64_t{overlap(range, loci[owner].front().hsp->query)} >= range.size())
                add_if_near(loci[owner], one, within);
    }
    return loci;
}

const Taxon* ancestor_of(const Locus& locus, const Taxonomy& taxonomy) {
    const Taxon* ancestor = nullptr;
    for (const Evidence one : locus) {
        for (const TaxonLink link : one.hit->taxa) {
            const Taxon* taxon = taxonomy.find(link.taxon);
            // A taxon may be known by its name alone.
            if (taxon == nullptr || (taxon->parent == nullptr && taxon->id != kRootTaxon)) continue;
            ancestor = ancestor == nullptr ? taxon : common_ancestor(ancestor, taxon);
            if (ancestor == nullptr) return nullptr;
        }
    }
    return ancestor;
}

// All taxa with a majority lie on one line from the root.
const Taxon* winner_of(const std::vector<Locus>& loci, const std::vector<const Taxon*>& votes) {
    if (votes.size() == 1) return votes.front();
    std::unordered_map<const Taxon*, double> support;
    double cast = 0, withheld = 0;
    for (std::size_t i = 0; i < loci.size(); ++i) {
        const double weight = merit_of(*loci[i].front().hsp);
        (votes[i] == nullptr ? withheld : cast) += weight;
        for (const Taxon* taxon = votes[i]; taxon != nullptr; taxon = taxon->parent) support[taxon] += weight;
    }
    if (withheld > cast) return nullptr;
    // Sums of equal weights in another order may differ in their last digit, and a tie is no majority.
    const double half = cast / 2 * (1 + 1e-9);
    const Taxon* winner = nullptr;
    for (const auto& [taxon, weight] : support)
        if (weight > half && (winner == nullptr || taxon->depth > winner->depth)) winner = taxon;
    return winner;
}

}  // namespace

Classification classify(const QueryResult& result, const SearchOptions& options, const Taxonomy& taxonomy) {
    if (result.hits.empty()) return {};
    const std::vector<Evidence> all = best_first(result);
    const std::vector<Locus> loci = is_contig(options, result.query.letters.size())
                                        ? loci_of_contig(all, options.within.value_or(0))
                                        : std::vector<Locus>(1, all);

    std::vector<const Taxon*> votes(loci.size());
    std::ranges::transform(loci, votes.begin(), [&](const Locus& one) { return ancestor_of(one, taxonomy); });
    Classification verdict{winner_of(loci, votes)};
    std::vector<bool> is_counted(result.hits.size());
    for (std::size_t i = 0; i < loci.size(); ++i) {
        if (verdict.taxon != nullptr && common_ancestor(votes[i], verdict.taxon) != verdict.taxon) continue;
        for (const auto [hit, hsp] : loci[i]) {
            is_counted[hit - result.hits.data()] = true;
            verdict.best_identity = std::max(verdict.best_identity, 100.0 * hsp->identities / hsp->length());
        }
    }
    verdict.subjects = std::count(is_counted.begin(), is_counted.end(), true);
    return verdict;
}

}  // namespace strandline
