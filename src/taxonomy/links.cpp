#include "taxonomy/links.hpp"

#include <algorithm>

namespace strandline {

std::span<const TaxonLink> links_of_header(const TaxonLinks& links, std::uint32_t header) {
    return {std::ranges::lower_bound(links, header, {}, &TaxonLink::header),
            std::ranges::upper_bound(links, header, {}, &TaxonLink::header)};
}

TaxonId main_taxon(const TaxonLinks& links, std::uint32_t header) {
    const std::span<const TaxonLink> own = links_of_header(links, header);
    return own.empty() ? kNoTaxon : own.front().taxon;
}

TaxonId first_taxon(const TaxonLinks& links) {
    for (std::size_t i = 0; i < links.size(); ++i)
        if (links[i].taxon != kNoTaxon && (i == 0 || links[i - 1].header != links[i].header))
            return links[i].taxon;
    return kNoTaxon;
}

std::vector<TaxonId> distinct_taxa(std::span<const TaxonLink> links) {
    std::vector<TaxonId> taxa;
    for_each_counted(links, [&](TaxonLink link) { taxa.push_back(link.taxon); });
    std::ranges::sort(taxa);
    taxa.erase(std::unique(taxa.begin(), taxa.end()), taxa.end());
    return taxa;
}

void drop_if_blank(TaxonLinks& links) {
    if (std::ranges::count(links, kNoTaxon, &TaxonLink::taxon) == std::ssize(links)) links.clear();
}

}  // namespace strandline
