// Questions about the taxa of one sequence.
#pragma once
#include <span>
#include <string>
#include <vector>

#include "sequence/taxon_link.hpp"

namespace strandline {

// Those of one header, the main one first; none if the sequence has no taxa.
[[nodiscard]] std::span<const TaxonLink> links_of_header(const TaxonLinks& links, std::uint32_t header);
[[nodiscard]] TaxonId main_taxon(const TaxonLinks& links, std::uint32_t header);
// The first main taxon that is not kNoTaxon, if there is one: BLAST's staxid.
[[nodiscard]] TaxonId first_taxon(const TaxonLinks& links);

// Visits the link of each taxon that a header counts as from. That is kNoTaxon only if it has no other.
template <class Visitor>
void for_each_counted(std::span<const TaxonLink> links, Visitor visit) {
    if (links.empty()) visit(TaxonLink{});
    for (std::size_t i = 0; i < links.size(); ++i)
        if (links[i].taxon != kNoTaxon || i + 1 == links.size() || links[i + 1].header != links[i].header)
            visit(links[i]);
}

// Their taxa, ascending and each once: BLAST's staxids. Never empty.
[[nodiscard]] std::vector<TaxonId> distinct_taxa(std::span<const TaxonLink> links);

// Empties links that name no taxon at all.
void drop_if_blank(TaxonLinks& links);

}  // namespace strandline
