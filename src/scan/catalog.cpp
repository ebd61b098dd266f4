#include "scan/catalog.hpp"

#include "taxonomy/taxonomy.hpp"

namespace strandline {

void SubjectCatalog::for_each_taxon(const TaxonVisitor& visit) const {
    for (std::uint64_t position = 0, end = totals().count; position < end; ++position)
        visit(position, kNoTaxon);
}

const Taxonomy& SubjectCatalog::taxonomy() const { return Taxonomy::none(); }

}  // namespace strandline
