#include "blast/taxon_fields.hpp"

#include <fmt/format.h>

#include <map>

#include "blast/template.hpp"
#include "report/taxon_columns.hpp"
#include "report/text.hpp"
#include "scan/subject_set.hpp"
#include "support/words.hpp"
#include "taxonomy/links.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline {
namespace {

// %T, %S, %L, %B or %K.
std::string field_of(char name, TaxonId id, const SubjectCatalog& catalog) {
    if (name == 'T') return std::to_string(id);
    const Taxon* taxon = id == kNoTaxon ? nullptr : catalog.taxonomy().find(id);
    if (taxon == nullptr) return "N/A";
    const std::string& text = name == 'S'   ? taxon->name
                              : name == 'L' ? taxon->common_name
                              : name == 'B' ? taxon->blast_name
                                            : taxon->superkingdom;
    return text.empty() ? "N/A" : printable(text);
}

// A header's further taxa or, if it has none, its main one.
std::vector<TaxonId> leaves_of(std::span<const TaxonLink> links) {
    const bool has_further = links.size() > 1 && links.front().header == links.back().header;
    return distinct_taxa(links.subspan(has_further ? 1 : 0));
}

}  // namespace

std::string taxon_field(char name, std::span<const TaxonLink> links, const SubjectCatalog& catalog) {
    constexpr std::string_view kOfLeaves = "XNC", kOfOne = "TSL";
    if (const std::size_t at = kOfLeaves.find(name); at != std::string_view::npos) {
        std::vector<std::string> fields;
        for (const TaxonId leaf : leaves_of(links)) fields.push_back(field_of(kOfOne[at], leaf, catalog));
        return join(fields, ";");
    }
    const std::string field = field_of(name, links.empty() ? kNoTaxon : links.front().taxon, catalog);
    return (name == 'B' || name == 'K') && taxon_columns::is_unknown_group(field) ? "N/A" : field;
}

void write_taxon_list(const SubjectCatalog& catalog, std::string format, const ByteSink& out) {
    constexpr std::string_view kFields = "TSLKBn";
    if (format.find("%f") != std::string::npos) format = "%T\t%S\t%L\t%K\t%B\t";
    if (fields_in(format, kFields).empty())
        throw Error(Fault::usage, "with -tax_info, -outfmt needs one of %T, %S, %L, %K, %B and %n");
    const SubjectSet included(catalog);
    std::map<TaxonId, std::uint64_t> counts;
    catalog.for_each_taxon([&](std::uint64_t position, TaxonId taxon) {
        if (!catalog.leaves_out_subjects() || included.contains(catalog.subject_at(position)))
            ++counts[taxon];
    });
    out(fmt::format("# of Tax IDs in Database: {}\n", counts.size()));
    for (const auto& counted : counts) {
        out(fill_template(format, kFields, [&](char name) {
            return name == 'n' ? std::to_string(counted.second) : field_of(name, counted.first, catalog);
        }));
        out("\n");
    }
}

}  // namespace strandline
