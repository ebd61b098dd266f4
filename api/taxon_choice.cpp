#include "api/taxon_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/numbers.hpp"
#include "sequence/input/text_stream.hpp"
#include "taxonomy/taxon_names.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline {
namespace {

void warn_of_own_numbers(const TaxonList& list, const Taxonomy& taxonomy, const MessageSink& warn) {
    for (const std::string& word : list.taxa)
        if (const Taxon* taxon = taxonomy.find(parse_number<TaxonId>(word).value_or(kNoTaxon)))
            return warn(
                fmt::format("{}: the numbers of this database's lineages are not NCBI's; here {} is {}",
                            list.name, word, input::quote(taxon->name)));
}

}  // namespace

TaxonChoice::Resolved::Resolved(const Taxonomy& taxonomy, TaxonList asked) : list(std::move(asked)) {
    for (const std::string& word : list.taxa) {
        const TaxonId id = taxon_meant(taxonomy, word, list.name);
        for (const TaxonId member :
             clades.emplace_back(list.with_descendants ? taxonomy.clade(id) : std::vector{id}))
            members.add(member);
    }
}

void TaxonChoice::Resolved::check_against(const TaxonSet& present, const Taxonomy& taxonomy,
                                          const MessageSink& warn) const {
    if (warn && taxonomy.traits().has_own_numbers) warn_of_own_numbers(list, taxonomy, warn);
    std::vector<std::string_view> absent;
    for (std::size_t i = 0; i < clades.size(); ++i)
        if (std::ranges::none_of(clades[i], [&](TaxonId id) { return present.contains(id); }))
            absent.push_back(list.taxa[i]);
    if (list.like_blast && absent.size() == clades.size())
        throw Error(Fault::database,
                    "Taxonomy ID(s) not found. This could be because the ID(s) provided are not at or below "
                    "the species level, or because the database has no taxa.");
    if (list.like_blast || !warn) return;
    if (list.with_descendants && !taxonomy.traits().has_tree)
        warn(list.name + ": the database has no tree of taxa, so descendants are not included");
    if (absent.size() == 1) {
        const auto number = parse_number<TaxonId>(absent.front()).value_or(kNoTaxon);
        const bool is_unknown = number != kNoTaxon && taxonomy.traits().has_tree && !taxonomy.find(number);
        warn(fmt::format("{}: the database has no sequence of {}{}", list.name, input::quote(absent.front()),
                         is_unknown ? ", and its tree has no such taxon" : ""));
    }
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

std::string TaxonChoice::description() const {
    const auto text_of = [](const std::optional<Resolved>& one) {
        return one ? join(one->list.taxa, ",") : "";
    };
    return text_of(kept_) + '\n' + text_of(excluded_);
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
