#include "api/taxon_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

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
        const TaxonId top = tops.emplace_back(taxon_meant(taxonomy, word, list.name));
        if (members.contains(top)) continue;  // And so is all of its clade.
        for (const TaxonId member : clade_of(top, taxonomy)) members.add(member);
    }
}

std::vector<TaxonId> TaxonChoice::Resolved::clade_of(TaxonId top, const Taxonomy& taxonomy) const {
    return list.with_descendants ? taxonomy.clade(top) : std::vector{top};
}

void TaxonChoice::Resolved::check_against(const TaxonSet& present, const Taxonomy& taxonomy,
                                          const MessageSink& warn) const {
    if (warn && taxonomy.traits().has_own_numbers) warn_of_own_numbers(list, taxonomy, warn);
    std::vector<std::string_view> absent;
    std::map<TaxonId, bool> is_absent;  // A clade is walked once, however often it is named.
    for (std::size_t i = 0; i < tops.size(); ++i) {
        const auto [entry, is_new] = is_absent.try_emplace(tops[i]);
        if (is_new)
            entry->second = std::ranges::none_of(clade_of(tops[i], taxonomy),
                                                 [&](TaxonId id) { return present.contains(id); });
        if (entry->second) absent.push_back(list.taxa[i]);
    }
    if (list.like_blast && absent.size() == tops.size())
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
                         with_commas(absent.size()), counted(tops.size(), "taxon", "taxa"),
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

std::uint64_t TaxonChoice::bytes() const {
    const auto bytes_of = [](const std::optional<Resolved>& one) {
        return one ? one->members.bytes() + one->tops.size() * 2 * sizeof(std::string) : 0;
    };
    return bytes_of(kept_) + bytes_of(excluded_);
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
