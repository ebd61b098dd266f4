#include "report/taxon_columns.hpp"

#include <set>

#include "report/numbers.hpp"
#include "report/text.hpp"
#include "taxonomy/links.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline::taxon_columns {
namespace {

using Out = std::string&;
using In = const Row&;
using Name = std::string Taxon::*;

// Empty if it is unknown.
std::string name_of(TaxonId id, Name name, In row) {
    const Taxon* taxon = find_taxon(id, row.context);
    const bool is_group = name == &Taxon::blast_name || name == &Taxon::superkingdom;
    if (taxon == nullptr || (is_group && is_unknown_group(taxon->*name))) return {};
    return printable(taxon->*name);
}

void append_known(Out out, std::string_view text) { out += text.empty() ? kNotApplicable : text; }

template <class Texts>
void append_list(Out out, const Texts& texts) {
    if (texts.empty()) out += kNotApplicable;
    const char* separator = "";
    for (const std::string& text : texts) append_known(out += std::exchange(separator, ";"), text);
}

void of_first(Out out, In row, Name name) {
    append_known(out, name_of(first_taxon(row.hit->taxa), name, row));
}

// Beside staxids, each number has its name in the same place.
void of_each(Out out, In row, Name name) {
    std::vector<std::string> names;
    for (const TaxonId id : distinct_taxa(row.hit->taxa))
        if (std::string text = name_of(id, name, row); !text.empty() || row.shows_all_taxa)
            names.push_back(std::move(text));
    append_list(out, names);
}

void of_all(Out out, In row, Name name) {
    std::set<std::string> names;
    for (const TaxonLink link : row.hit->taxa) names.insert(name_of(link.taxon, name, row));
    names.erase("");
    append_list(out, names);
}

}  // namespace

void staxid(Out out, In row) {
    const TaxonId id = first_taxon(row.hit->taxa);
    append_known(out, id == kNoTaxon ? "" : std::to_string(id));
}

void ssciname(Out out, In row) { of_first(out, row, &Taxon::name); }
void scomname(Out out, In row) { of_first(out, row, &Taxon::common_name); }
void sblastname(Out out, In row) { of_first(out, row, &Taxon::blast_name); }
void sskingdom(Out out, In row) { of_first(out, row, &Taxon::superkingdom); }

void slineage(Out out, In row) {
    const Taxon* taxon = find_taxon(first_taxon(row.hit->taxa), row.context);
    append_known(out, taxon == nullptr ? "" : printable(lineage_of(*taxon)));
}

void staxids(Out out, In row) {
    std::vector<std::string> numbers;
    if (!row.context.is_subject_file || !row.hit->taxa.empty())
        for (const TaxonId id : distinct_taxa(row.hit->taxa)) numbers.push_back(std::to_string(id));
    append_list(out, numbers);
}

void sscinames(Out out, In row) { of_each(out, row, &Taxon::name); }
void scomnames(Out out, In row) { of_each(out, row, &Taxon::common_name); }
void sblastnames(Out out, In row) { of_all(out, row, &Taxon::blast_name); }
void sskingdoms(Out out, In row) { of_all(out, row, &Taxon::superkingdom); }

}  // namespace strandline::taxon_columns
