#include "taxonomy/taxonomy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "taxonomy/taxon_set.hpp"

namespace strandline {
namespace {

// NCBI gave up the rank "superkingdom" in 2025 for the other two.
bool is_superkingdom(std::string_view rank) {
    return rank == "superkingdom" || rank == "domain" || rank == "acellular root";
}

Taxon below(const Taxon* parent, TaxonRecord record) {
    if (record.common_name.empty()) record.common_name = record.name;
    if (record.superkingdom.empty() && is_superkingdom(record.rank)) record.superkingdom = record.name;
    if (parent && record.superkingdom.empty()) record.superkingdom = parent->superkingdom;
    if (parent && record.blast_name.empty()) record.blast_name = parent->blast_name;
    return {record.id,
            parent,
            parent ? parent->depth + 1 : 0,
            std::move(record.rank),
            std::move(record.name),
            std::move(record.common_name),
            std::move(record.blast_name),
            std::move(record.superkingdom)};
}

void append_lineage(std::string& out, const Taxon& taxon) {
    if (taxon.parent == nullptr) return;
    append_lineage(out, *taxon.parent);
    if (!out.empty()) out += ';';
    const std::size_t start = out.size();
    out += name_or_number(taxon);
    std::replace(out.begin() + start, out.end(), ';', ',');
}

}  // namespace

std::string name_or_number(const Taxon& taxon) {
    return taxon.name.empty() ? std::to_string(taxon.id) : taxon.name;
}

std::string lineage_of(const Taxon& taxon) {
    std::string lineage;
    append_lineage(lineage, taxon);
    return lineage;
}

const Taxon* common_ancestor(const Taxon* one, const Taxon* other) {
    while (one != other && one && other) {
        if (one->depth < other->depth) std::swap(one, other);
        one = one->parent;
    }
    return one == other ? one : nullptr;
}

Taxonomy::Taxonomy(Sources sources, bool meets_merged_numbers)
    : sources_(std::move(sources)),
      meets_merged_numbers_(meets_merged_numbers),
      recent_(sources_.empty() ? 1 : kSlots) {
    std::stable_partition(sources_.begin(), sources_.end(),
                          [](const auto& source) { return source->traits().has_tree; });
}

const Taxonomy& Taxonomy::none() {
    static const Taxonomy empty;
    return empty;
}

TaxonomyTraits Taxonomy::traits() const {
    TaxonomyTraits all;
    for (const auto& source : sources_) {
        const TaxonomyTraits own = source->traits();
        all = {all.has_names || own.has_names, all.has_tree || own.has_tree, own.has_own_numbers};
    }
    return all;
}

const Taxon* Taxonomy::find(TaxonId id) const {
    if (id == kNoTaxon || sources_.empty()) return nullptr;
    std::atomic<const Taxon*>& slot = recent_[id % kSlots];
    if (const Taxon* held = slot.load(); held && held->id == id) return held;
    const std::lock_guard lock(mutex_);
    const Taxon* taxon = load(id, 0);
    slot = taxon;
    return taxon;
}

// `below_it` counts the descendants that wait for this one.
const Taxon* Taxonomy::load(TaxonId id, unsigned below_it) const {
    if (const auto known = by_number_.find(id); known != by_number_.end()) return known->second;
    std::optional<TaxonRecord> record;
    for (auto source = sources_.begin(); source != sources_.end() && !record; ++source)
        record = (*source)->find(id);
    if (!record) return by_number_[id] = nullptr;
    const auto too_deep = [&] {
        return Error(Fault::database,
                     fmt::format("the database's taxonomy is damaged: taxon {} never reaches a root", id));
    };
    if (below_it > kDeepestTaxon + 1) throw too_deep();
    if (record->id != id) return by_number_[id] = load(record->id, below_it + 1);
    const Taxon* parent = record->parent == kNoTaxon ? nullptr : load(record->parent, below_it + 1);
    if (parent && parent->depth >= kDeepestTaxon) throw too_deep();
    return by_number_[id] =
               taxa_.emplace_back(std::make_unique<Taxon>(below(parent, std::move(*record)))).get();
}

const std::vector<MergedTaxon>& Taxonomy::merged_numbers() const {
    const std::lock_guard lock(mutex_);
    if (merged_) return *merged_;
    std::vector<MergedTaxon> all;
    for (const auto& source : sources_) std::ranges::copy(source->merged(), std::back_inserter(all));
    return merged_.emplace(std::move(all));
}

std::vector<TaxonId> Taxonomy::clade(TaxonId id) const {
    std::vector<TaxonId> members = {id};
    const Taxon* top = find(id);
    for (std::size_t i = 0; top && i < sources_.size(); ++i) {
        const std::vector<TaxonId> own = sources_[i]->clade(top->id);
        members.insert(members.end(), own.begin(), own.end());
    }
    if (!meets_merged_numbers_) return members;
    TaxonSet current;
    for (const TaxonId member : members) current.add(member);
    for (const MergedTaxon& merged : merged_numbers())
        if (current.contains(merged.second)) members.push_back(merged.first);
    return members;
}

}  // namespace strandline
