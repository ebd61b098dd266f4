#include "taxonomy/taxonomy_join.hpp"

#include "support/error.hpp"
#include "taxonomy/stored_taxonomy.hpp"

namespace strandline {

TaxonId Renumbering::operator()(TaxonId id) const {
    if (!table_) return id;
    const auto found = table_->find(id);
    return found == table_->end() ? kNoTaxon : found->second;
}

void Renumbering::apply(TaxonLinks& links) const {
    for (TaxonLink& link : links) link.taxon = (*this)(link.taxon);
}

Renumbering TaxonomyJoin::add(const std::shared_ptr<const Taxonomy>& taxonomy) {
    Renumbering renumbering;
    for (const auto& source : taxonomy->sources()) {
        const auto [known, is_new] = by_fingerprint_.try_emplace(source->fingerprint());
        if (is_new && (sources_.empty() || !source->traits().has_own_numbers)) {
            sources_.emplace_back(taxonomy, source.get());
        } else if (is_new) {
            if (!lineages_) graft(*sources_.front(), true);
            known->second = graft(*source, false);
        }
        renumbering = known->second;
    }
    return renumbering;
}

Renumbering TaxonomyJoin::graft(const TaxonSource& source, bool keeps_numbers) {
    LineageTree& tree = lineages_ ? *lineages_ : lineages_.emplace();
    Renumbering::Table table = {{kRootTaxon, kRootTaxon}};
    source.for_each([&](TaxonRecord record) {
        const TaxonId id = record.id;
        if (id == kRootTaxon) return;
        if (!table.contains(record.parent) || table.contains(id))
            throw Error(Fault::database, "the database's taxonomy is damaged: it is no tree");
        record.parent = table[record.parent];
        if (!keeps_numbers) record.id = kNoTaxon;
        table[id] = tree.add(std::move(record));
    });
    return Renumbering(std::move(table));
}

Taxonomy::Sources TaxonomyJoin::sources() const {
    if (!lineages_) return sources_;
    return {StoredTaxonomy::in_memory(lineages_->stored_form())};
}

}  // namespace strandline
