// The taxonomies of several databases as one.
#pragma once
#include <memory>
#include <optional>
#include <unordered_map>

#include "taxonomy/lineage_tree.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline {

// The numbers that one database's taxa have among those of all. Cheap to copy.
class Renumbering {
public:
    using Table = std::unordered_map<TaxonId, TaxonId>;

    Renumbering() = default;  // Changes none.
    explicit Renumbering(Table table) : table_(std::make_shared<Table>(std::move(table))) {}

    [[nodiscard]] TaxonId operator()(TaxonId id) const;
    void apply(TaxonLinks& links) const;

private:
    std::shared_ptr<const Table> table_;
};

inline constexpr std::string_view kMixedTaxa =
    "taxa that come from lineages cannot be joined with those that have NCBI's numbers";

// NCBI's numbers stay. Taxa with numbers of their own are matched by their lineages: those of the first
// taxonomy keep their numbers, and further ones follow. All that are added must be of one of these two kinds.
class TaxonomyJoin {
public:
    // It may keep the taxonomy, and so whatever the pointer owns.
    Renumbering add(const std::shared_ptr<const Taxonomy>& taxonomy);
    [[nodiscard]] Taxonomy::Sources sources() const;

private:
    Renumbering graft(const TaxonSource& source, bool keeps_numbers);

    Taxonomy::Sources sources_;
    std::optional<LineageTree> lineages_;  // In place of the one source, once another has come.
    std::unordered_map<std::uint64_t, Renumbering> by_fingerprint_;
};

}  // namespace strandline
