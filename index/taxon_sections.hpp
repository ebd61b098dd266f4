// Reads the sections of a database file that hold taxa.
#pragma once
#include "index/container_reader.hpp"
#include "scan/catalog.hpp"
#include "taxonomy/stored_taxonomy.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline {

// Opening reads only the head of the taxonomy. The file must outlive it.
class TaxonSections {
public:
    TaxonSections(const ContainerReader& file, std::uint64_t subject_count);

    [[nodiscard]] bool has_taxa() const { return single_.size() > 0; }
    [[nodiscard]] TaxonLinks links_at(std::uint64_t position) const;
    void for_each_taxon(const TaxonVisitor& visit) const;  // Only if it has taxa.
    [[nodiscard]] const Taxonomy& taxonomy() const { return taxonomy_; }

    void verify() const;

private:
    [[nodiscard]] TaxonId checked(TaxonId taxon) const;
    void append(const format::PlacedLink& stored, TaxonLinks& links) const;
    // Visits the position and the links of each subject that has several.
    void for_each_list(const std::function<void(std::uint64_t, const TaxonLinks&)>& visit) const;

    const ContainerReader& file_;
    Table<TaxonId> single_;
    Table<format::PlacedLink> several_;
    std::shared_ptr<const StoredTaxonomy> stored_;  // Null if there is none.
    Taxonomy taxonomy_;
};

}  // namespace strandline
