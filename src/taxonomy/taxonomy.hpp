// The taxa of a database, as reports and classification see them.
#pragma once
#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "taxonomy/taxon_source.hpp"

namespace strandline {

// Whatever is not known is empty. The text is printable only as far as its source's was.
struct Taxon {
    TaxonId id = kNoTaxon;
    const Taxon* parent = nullptr;
    unsigned depth = 0;  // A root has 0.
    std::string rank, name, common_name, blast_name, superkingdom;
};

[[nodiscard]] std::string name_or_number(const Taxon& taxon);
// Those from the top down, without the root, joined by ';'.
[[nodiscard]] std::string lineage_of(const Taxon& taxon);
// Null if they lie below different roots.
[[nodiscard]] const Taxon* common_ancestor(const Taxon* one, const Taxon* other);

// Reads each taxon when it is first wanted, and keeps it. Safe to use from several threads.
class Taxonomy {
public:
    using Sources = std::vector<std::shared_ptr<const TaxonSource>>;

    // All have the same numbering. Of a taxon that several know, the first with a tree has the say.
    // If subjects may still carry numbers that the sources know as merged, clades include those, at a cost.
    explicit Taxonomy(Sources sources = {}, bool meets_merged_numbers = false);
    [[nodiscard]] static const Taxonomy& none();

    [[nodiscard]] const Sources& sources() const { return sources_; }
    [[nodiscard]] TaxonomyTraits traits() const;

    // Null if it is unknown. A merged number gives the taxon that took its place.
    [[nodiscard]] const Taxon* find(TaxonId id) const;
    // The number itself, known or not, and those of the taxon and of all below it. Some may be repeated.
    [[nodiscard]] std::vector<TaxonId> clade(TaxonId id) const;

private:
    static constexpr std::size_t kSlots = 1 << 14;

    [[nodiscard]] const Taxon* load(TaxonId id, unsigned below_it) const;
    [[nodiscard]] const std::vector<MergedTaxon>& merged_numbers() const;

    Sources sources_;
    bool meets_merged_numbers_;
    mutable std::vector<std::atomic<const Taxon*>> recent_;  // By the number's lowest bits; needs no lock.
    mutable std::mutex mutex_;                               // Guards the rest.
    mutable std::unordered_map<TaxonId, const Taxon*> by_number_;
    mutable std::vector<std::unique_ptr<Taxon>> taxa_;
    mutable std::optional<std::vector<MergedTaxon>> merged_;
};

}  // namespace strandline
