#include "blast/taxa.hpp"

#include "blast/databases.hpp"
#include "support/words.hpp"

namespace strandline {
namespace {

std::vector<std::string> numbers_in(const Arguments& arguments, const std::string& flag) {
    std::vector<std::string> numbers;
    for (const std::string& piece : split(arguments.required(flag), ",")) {
        if (trimmed(piece).empty()) continue;
        const std::optional<TaxonId> taxon = parse_number<TaxonId>(trimmed(piece));
        if (!taxon || *taxon > kMaxTaxon) arguments.reject(flag, "numbers of taxa, separated by commas");
        numbers.push_back(std::to_string(*taxon));
    }
    return numbers;
}

}  // namespace

std::optional<TaxonList> taxon_list_of(const Arguments& arguments, const std::string& prefix) {
    const bool with_descendants = !arguments.has("no_taxid_expansion");
    if (const std::optional<std::string> path = list_file_of(arguments, prefix + "taxidlist"))
        return TaxonList{read_blast_id_list(*path, blast::ListKind::taxa).ids, *path, with_descendants};
    const std::string flag = prefix + "taxids";
    if (!arguments.has(flag)) return std::nullopt;
    return TaxonList{numbers_in(arguments, flag), '-' + flag, with_descendants};
}

}  // namespace strandline
