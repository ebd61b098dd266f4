#include "api/header_choice.hpp"

#include <algorithm>

#include "sequence/sequence.hpp"
#include "taxonomy/links.hpp"

namespace strandline {

HeaderChoice::HeaderChoice(Alphabet alphabet, const std::optional<IdList>& kept,
                           const std::optional<IdList>& excluded, std::shared_ptr<const TaxonChoice> taxa)
    : taxa_(taxa && !taxa->allows_all() ? std::move(taxa) : nullptr) {
    if (kept && kept->chooses_headers) kept_.emplace(kept->ids, IdKeys{alphabet, true});
    if (excluded && excluded->chooses_headers) excluded_.emplace(excluded->ids, IdKeys{alphabet, true});
}

bool HeaderChoice::narrow(std::string& title, TaxonLinks& taxa, bool has_parsed_id) const {
    if (!kept_ && !excluded_ && !taxa_) return false;
    const bool has_several = title.find('\x01') != std::string::npos;
    if (!has_several && (!taxa_ || taxa.size() < 2)) return false;
    std::string chosen;
    TaxonLinks chosen_taxa;
    std::uint32_t count = 0;
    for_each_header(title, [&](std::uint32_t number, std::string_view header) {
        const std::span<const TaxonLink> links = links_of_header(taxa, number);
        const bool lacks_id = has_several && has_parsed_id &&
                              ((kept_ && !kept_->names(header)) || (excluded_ && excluded_->names(header)));
        const auto is_allowed = [&](TaxonId taxon) { return taxa_->allows(taxon); };
        if (header.empty() || lacks_id || (taxa_ && std::ranges::none_of(distinct_taxa(links), is_allowed)))
            return;
        chosen.append(count == 0 ? "" : "\x01").append(header);
        for (const TaxonLink link : links)
            if (!taxa_ || taxa_->shows(link.taxon)) chosen_taxa.push_back({count, link.taxon});
        ++count;
    });
    if (count == 0) return false;
    drop_if_blank(chosen_taxa);
    title = std::move(chosen);
    taxa = std::move(chosen_taxa);
    return true;
}

}  // namespace strandline
