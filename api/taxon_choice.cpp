#include "api/taxon_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/numbers.hpp"
#include "sequence/input/text_stream.hpp"
#include "taxonomy/taxon_names.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline {

TaxonChoice::Resolved::Resolved(const Taxonomy& taxonomy, TaxonList asked) : list(std::move(asked)) {
    for (const std::string& word : list.taxa) {
        const TaxonId id = taxon_meant(taxonomy, word, list.name);
        for (const TaxonId member : clades.emplace_back(list.with_descendants ? taxonomy.clade(id)
                                                                              : std::vector{id}))
            members.add(member);
    }
}

void TaxonChoice::Resolved::check_against(const TaxonSet& present, const Taxonomy& taxonomy,
                                          const MessageSink& warn) const {
    std::vector<std::string_view> absent;
    for (std::size_t i = 0; i < clades.size(); ++i)
        if (std::ranges::none_of(clades[i], [&](TaxonId id) { return present.contains(id); }))
            absent.push_back(list.taxa[i]);
    if (list.must_occur && absent.size() == clades.size())
        throw Error(Fault::database,
                    "Taxonomy ID(s) not found. This could be because the ID(s) provided are not at or below "
                    "the species level, or because the database has no taxa.");
    if (list.must_occur || !warn) return;
    if (list.with_descendants && !taxonomy.traits().has_tree)
        warn(list.name + ": the database has no tree of taxa, so descendants are not included");
    if (absent.size() == 1)
        warn(fmt::format("{}: the database has no sequence of {}", list.name, input::quote(absent.front())));
    if (absent.size() > 1)
        warn(fmt::format("{}: the database has no sequence of {} of the {} (the first is {})", list.name,
                         with_commas(absent.size()), counted(clades.size(), "taxon", "taxa"),
                         input::quote(absent.front())));
}

TaxonChoice::TaxonChoice(const SubjectCatalog& catalog, const std::optional<TaxonList>& kept,
                         const std::optional<TaxonList>& excluded) {
    if (kept) kept_.emplace(catalog.taxonomy(), *kept);
    if (excluded) excluded_.emplace(catalog.taxonomy(), *excluded);
}

SubjectSet TaxonChoice::among(const SubjectSet& subjects, const MessageSink& warn) const {
    if (allows_all()) return subjects;
    const SubjectCatalog& catalog = subjects.catalog();
    Bitmap stays(catalog.totals().count, false);
    TaxonSet present;
    catalog.for_each_taxon([&](std::uint64_t position, TaxonId taxon) {
        present.add(taxon);
        if (allows(taxon)) stays.set(position, true);
    });
    for (const std::optional<Resolved>* list : {&kept_, &excluded_})
        if (*list) (*list)->check_against(present, catalog.taxonomy(), warn);
    SubjectSet chosen = subjects.only_at(stays);
    if (chosen.empty() && !subjects.empty() && warn)
        warn((kept_ ? kept_ : excluded_)->list.name + ": leaves no sequence to search");
    return chosen;
}

}  // namespace strandline
