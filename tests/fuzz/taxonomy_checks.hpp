// Asks a taxonomy everything that the programs do.
#pragma once
#include "fuzz/checks.hpp"
#include "taxonomy/stored_taxonomy.hpp"
#include "taxonomy/tree_builder.hpp"

namespace strandline::fuzz {

inline void use_taxonomy(const Taxonomy& taxonomy) {
    for (const auto& source : taxonomy.sources()) {
        int left = 50;
        source->for_each([&](const TaxonRecord& record) {
            if (left-- <= 0) return;
            if (const Taxon* taxon = taxonomy.find(record.id))
                require(taxon->depth <= kDeepestTaxon && lineage_of(*taxon).empty() == (taxon->depth == 0),
                        "a taxon below a root has a lineage");
            require(!taxonomy.clade(record.id).empty(), "a clade holds its own taxon");
            std::ignore = source->named(record.name);
        });
    }
    // A copy is refused, or sound.
    const std::string copy = stored_form_of(taxonomy);
    try {
        if (!copy.empty()) StoredTaxonomy::in_memory(copy)->verify();
    } catch (const Error& error) {
        require(false, error.what());
    }
}

}  // namespace strandline::fuzz
