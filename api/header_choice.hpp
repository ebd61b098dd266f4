// Lists of taxa, and BLAST's lists of IDs, choose not only subjects but also among the headers that Ctrl-A
// joins in the title of a non-redundant database.
#pragma once
#include <optional>
#include <string>

#include "api/id_list.hpp"
#include "api/taxon_choice.hpp"
#include "index/id_set.hpp"

namespace strandline {

class HeaderChoice {
public:
    // Lists that do not choose headers are passed over. `taxa` may be null.
    HeaderChoice(Alphabet alphabet, const std::optional<IdList>& kept, const std::optional<IdList>& excluded,
                 std::shared_ptr<const TaxonChoice> taxa = nullptr);

    // Drops the headers and the taxa that are not chosen. If the subject has only one of each, or none is
    // chosen, it changes nothing and returns false. IDs choose only if they are parsed.
    bool narrow(std::string& title, TaxonLinks& taxa, bool has_parsed_id) const;

private:
    std::optional<IdSet> kept_, excluded_;
    std::shared_ptr<const TaxonChoice> taxa_;
};

}  // namespace strandline
