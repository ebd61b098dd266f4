#include "taxonomy/lineage_tree.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "taxonomy/tree_builder.hpp"

namespace strandline {

LineageTree::LineageTree() { taxa_[kRootTaxon] = {kRootTaxon, kNoTaxon, std::string(kNoRank), "root"}; }

TaxonId LineageTree::add(TaxonRecord record) {
    std::string key = std::to_string(record.parent) + ' ' + record.name;
    TaxonRecord* known = nullptr;
    for (auto [next, end] = by_parent_and_name_.equal_range(key); next != end; ++next) {
        TaxonRecord* one = next->second;
        const bool is_same = one->rank == record.rank || one->rank == kNoRank || record.rank == kNoRank ||
                             record.parent == kRootTaxon;
        if (is_same && (known == nullptr || one->id < known->id)) known = one;
    }
    if (known == nullptr) {
        if (record.id == kNoTaxon) record.id = taxa_.rbegin()->first + 1;
        if (record.id > kMaxTaxon) throw Error(Fault::input, "the lineages have too many taxa");
        known = &(taxa_[record.id] = std::move(record));
        by_parent_and_name_.emplace(std::move(key), known);
        return known->id;
    }
    if (known->rank == kNoRank) known->rank = std::move(record.rank);
    for (std::string& synonym : record.synonyms)
        if (std::ranges::count(known->synonyms, synonym) == 0) known->synonyms.push_back(std::move(synonym));
    return known->id;
}

std::string LineageTree::stored_form() const {
    TreeBuilder tree({.has_names = true, .has_tree = true, .has_own_numbers = true});
    for (const auto& [id, record] : taxa_) tree.add(record);
    if (const auto flaw = tree.find_flaw(false)) throw Error(Fault::input, "the lineages: " + flaw->cause);
    return tree.stored_form();
}

}  // namespace strandline
