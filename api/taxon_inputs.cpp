#include "api/taxon_inputs.hpp"

#include <deque>

#include "taxonomy/lineage_table.hpp"
#include "taxonomy/ncbi_dump.hpp"
#include "taxonomy/taxon_map.hpp"
#include "taxonomy/tree_builder.hpp"

namespace strandline {
namespace {

using Tables = std::deque<input::TextFile>;

std::shared_ptr<Tables> open_tables(const std::vector<std::string>& paths) {
    auto tables = std::make_shared<Tables>();
    for (const std::string& path : paths) tables->emplace_back(path);
    return tables;
}

BuildOptions::Taxa of_lineages(const std::vector<std::string>& paths, const MessageSink& warn) {
    const auto tree = std::make_shared<LineageTree>();
    return {.read_tables =
                [tree, warn, tables = open_tables(paths)](const TaxonRowSink& row) {
                    for (input::TextFile& table : *tables) read_lineage_table(table, *tree, row, warn);
                },
            .stored_taxonomy = [tree] { return tree->stored_form(); }};
}

}  // namespace

KeptTaxa TaxonInputs::kept() const {
    if (!lineages.empty()) return KeptTaxa::none;
    return taxonomy || !taxon_maps.empty() ? KeptTaxa::numbered_by_ncbi : KeptTaxa::all;
}

std::vector<Source> TaxonInputs::files() const {
    std::vector<Source> sources;
    for (const auto& paths :
         {taxonomy ? dump_files(*taxonomy) : std::vector<std::string>(), taxon_maps, lineages})
        for (const std::string& path : paths) sources.push_back({.path = path});
    return sources;
}

BuildOptions::Taxa open_taxon_inputs(const TaxonInputs& inputs, const SequenceInput& sequences,
                                     const MessageSink& warn) {
    if (!inputs.lineages.empty() && (inputs.taxonomy || !inputs.taxon_maps.empty()))
        throw Error(Fault::usage, "--lineages cannot be used with --taxonomy or --taxon-map");
    if (!inputs.lineages.empty()) return of_lineages(inputs.lineages, warn);
    BuildOptions::Taxa taxa{.reads_titles = inputs.taxonomy.has_value()};
    if (!inputs.taxon_maps.empty())
        taxa.read_tables = [tables = open_tables(inputs.taxon_maps)](const TaxonRowSink& row) {
            for (input::TextFile& table : *tables) read_taxon_map(table, row);
        };
    if (inputs.taxonomy)
        taxa.stored_taxonomy = [dump = std::make_shared<std::string>(
                                    read_ncbi_dump(*inputs.taxonomy, warn))] { return std::move(*dump); };
    else if (sequences.taxonomy)
        taxa.stored_taxonomy = [of_input = sequences.taxonomy] { return stored_form_of(*of_input()); };
    return taxa;
}

}  // namespace strandline
