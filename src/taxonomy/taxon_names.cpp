#include "taxonomy/taxon_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "support/ascii.hpp"
#include "support/edit_distance.hpp"
#include "support/letter_case.hpp"
#include "taxonomy/table_file.hpp"

namespace strandline {
namespace {

constexpr std::size_t kMostShown = 8;

// "1386 (genus Bacillus, in Bacillaceae)"
std::string described(const Taxon& taxon) {
    const bool has_rank = !taxon.rank.empty() && taxon.rank != "no rank";
    const bool shows_parent = taxon.parent && !taxon.parent->name.empty();
    return fmt::format("{} ({}{}{})", taxon.id, has_rank ? taxon.rank + ' ' : "", taxon.name,
                       shows_parent ? ", in " + taxon.parent->name : "");
}

std::vector<const Taxon*> taxa_named(const Taxonomy& taxonomy, std::string_view name) {
    std::vector<const Taxon*> taxa;
    for (const auto& source : taxonomy.sources())
        for (const TaxonId id : source->named(name))
            if (const Taxon* taxon = taxonomy.find(id)) taxa.push_back(taxon);
    std::ranges::sort(taxa, {}, &Taxon::id);
    taxa.erase(std::unique(taxa.begin(), taxa.end()), taxa.end());
    const auto has_other_name = [&](const Taxon* taxon) { return !equal_but_for_case(taxon->name, name); };
    if (!std::ranges::all_of(taxa, has_other_name)) std::erase_if(taxa, has_other_name);
    return taxa;
}

// "E. coli" for "Escherichia coli".
bool abbreviates_genus(std::string_view typed, std::string_view name) {
    const std::size_t dot = typed.find('.'), blank = name.find(' ');
    return dot != std::string_view::npos && blank != std::string_view::npos &&
           name.starts_with(typed.substr(0, dot)) && trimmed(typed.substr(dot + 1)) == name.substr(blank + 1);
}

// Those a few slips away, and then the shortest that begin with what was typed.
std::vector<std::string> names_near(const Taxonomy& taxonomy, std::string_view word) {
    constexpr std::size_t kShown = 5, kMostSlips = 3;
    const std::string typed = lower_case(word);
    const std::size_t slips = std::min(typed.size() / 4, kMostSlips);
    std::set<std::tuple<std::size_t, std::size_t, std::string>> nearest;
    const auto consider = [&](const std::string& name) {
        const std::string lower = lower_case(name);
        std::size_t distance = abbreviates_genus(typed, lower) ? 0 : edit_distance(typed, lower, slips + 1);
        if (distance > slips && !lower.starts_with(typed)) return;
        nearest.emplace(distance, name.size(), name);
        if (nearest.size() > kShown) nearest.erase(std::prev(nearest.end()));
    };
    for (const auto& source : taxonomy.sources())
        source->for_each([&](const TaxonRecord& record) { record.for_each_name(consider); });
    std::vector<std::string> names;
    names.reserve(nearest.size());
    for (const auto& near : nearest) names.push_back(input::quote(std::get<std::string>(near)));
    return names;
}

}  // namespace

TaxonId taxon_meant(const Taxonomy& taxonomy, std::string_view word, const std::string& place) {
    const auto refusal = [&](const std::string& cause) { return Error(Fault::usage, place + ": " + cause); };
    if (ascii::is_number(word)) try {
            return taxon_number(word);
        } catch (const input::BadInput& cause) {
            throw refusal(cause.what());
        }
    if (!taxonomy.traits().has_names)
        throw refusal(fmt::format("the database has no names of taxa, so {} is unknown", input::quote(word)));
    const std::vector<const Taxon*> taxa = taxa_named(taxonomy, word);
    if (taxa.size() == 1) return taxa.front()->id;
    if (taxa.empty()) {
        const std::vector<std::string> near = names_near(taxonomy, word);
        throw refusal("no taxon is named " + input::quote(word) +
                      (near.empty() ? "" : "; did you mean " + join(near, " or ") + '?'));
    }
    std::vector<std::string> choices;
    for (std::size_t i = 0; i < std::min(taxa.size(), kMostShown); ++i)
        choices.push_back(described(*taxa[i]));
    throw refusal(fmt::format("{} names {} taxa; give a number: {}{}", input::quote(word), taxa.size(),
                              join(choices, ", "), taxa.size() > kMostShown ? ", ..." : ""));
}

}  // namespace strandline
