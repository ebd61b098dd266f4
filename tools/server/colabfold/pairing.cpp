#include "server/colabfold/pairing.hpp"

#include <algorithm>

#include "taxonomy/lineage_tree.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline::server::colabfold {
namespace {

// The taxon itself where no ranks tell. kNoTaxon for a wider group, such as the common ancestor that UniRef
// gives a cluster: two proteins of "Bacteria" need never have met.
TaxonId species_of(TaxonId id, const Taxonomy& taxonomy) {
    if (id == kNoTaxon || id == kRootTaxon) return kNoTaxon;
    const Taxon* const taxon = taxonomy.find(id);
    if (taxon == nullptr) return id;
    for (const Taxon* above = taxon; above != nullptr; above = above->parent)
        if (above->rank == "species") return above->id;
    // NCBI marks every species, whereas a table of lineages may leave its ranks open.
    const bool is_rank_unknown =
        taxon->rank.empty() || (taxon->rank == kNoRank && taxonomy.traits().has_own_numbers);
    return is_rank_unknown ? taxon->id : kNoTaxon;
}

struct SpeciesHits {
    PairedRow row;
    double bits = 0;
};

}  // namespace

std::vector<PairedRow> paired_rows(std::span<const QueryResult> chains, Pairing pairing,
                                   const Taxonomy& taxonomy) {
    std::map<TaxonId, SpeciesHits> by_species;
    for (std::size_t chain = 0; chain < chains.size(); ++chain) {
        const std::vector<Hit>& hits = chains[chain].hits;
        for (std::size_t hit = 0; hit < hits.size(); ++hit) {
            for (const TaxonLink link : hits[hit].taxa) {
                const TaxonId species = species_of(link.taxon, taxonomy);
                if (species == kNoTaxon) continue;
                SpeciesHits& found = by_species[species];
                if (found.row.emplace(chain, hit).second) found.bits += hits[hit].hsps.front().bits;
            }
        }
    }

    const std::size_t fewest = std::max<std::size_t>(2, pairing == Pairing::complete ? chains.size() : 0);
    std::vector<SpeciesHits> chosen;
    for (auto& [species, found] : by_species)
        if (found.row.size() >= fewest) chosen.push_back(std::move(found));
    std::ranges::sort(chosen, [](const SpeciesHits& a, const SpeciesHits& b) {
        if (a.row.size() != b.row.size()) return a.row.size() > b.row.size();
        return a.bits != b.bits ? a.bits > b.bits : a.row < b.row;
    });

    std::vector<PairedRow> rows;
    // Species that share their sequences have the same row.
    for (SpeciesHits& found : chosen)
        if (rows.empty() || found.row != rows.back()) rows.push_back(std::move(found.row));
    return rows;
}

}  // namespace strandline::server::colabfold
