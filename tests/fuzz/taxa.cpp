// The input is read as a map of taxa, as a table of lineages and, cut at "<file>", as NCBI's dump. What is
// accepted must give a sound taxonomy. It is also read as a stored taxonomy, which may be unsound.
#include <sstream>

#include "fuzz/checks.hpp"
#include "fuzz/parts.hpp"
#include "fuzz/taxonomy_checks.hpp"
#include "taxonomy/lineage_table.hpp"
#include "taxonomy/ncbi_dump.hpp"
#include "taxonomy/stored_taxonomy.hpp"
#include "taxonomy/taxon_map.hpp"

namespace strandline::fuzz {
namespace {

struct Text {
    explicit Text(std::string_view bytes) : stream(std::string(bytes)), file(stream, "input") {}
    std::istringstream stream;
    input::TextFile file;
};

void read_map(std::string_view bytes) {
    Text text(bytes);
    read_taxon_map(text.file,
                   [](std::string_view, TaxonId taxon) { require(taxon <= kMaxTaxon, "taxa are in range"); });
}

void read_lineages(std::string_view bytes) {
    LineageTree tree;
    std::vector<TaxonId> taxa;
    Text text(bytes);
    read_lineage_table(text.file, tree, [&](std::string_view, TaxonId taxon) { taxa.push_back(taxon); });
    const auto stored = StoredTaxonomy::in_memory(tree.stored_form());
    stored->verify();
    for (const TaxonId taxon : taxa)
        require(taxon == kNoTaxon || stored->current_number(taxon) == taxon, "a row's taxon is in the tree");
}

void read_dump(std::string_view bytes) {
    std::vector<std::string_view> parts = parts_of(bytes);
    parts.resize(3);
    Text nodes(parts[0]), names(parts[1]), merged(parts[2]);
    const auto stored =
        StoredTaxonomy::in_memory(read_ncbi_dump(nodes.file, names.file, &merged.file, require_one_line));
    stored->verify();
    use_taxonomy(Taxonomy({stored}));
}

}  // namespace
}  // namespace strandline::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace strandline;
    for (const auto read : {fuzz::read_map, fuzz::read_lineages, fuzz::read_dump})
        fuzz::may_refuse(Fault::input, [&] { read({data, size}); });
    fuzz::may_refuse(Fault::database, [&] {
        const auto stored = StoredTaxonomy::in_memory({data, size});
        fuzz::may_refuse(Fault::database, [&] { stored->verify(); });
        fuzz::use_taxonomy(Taxonomy({stored}));
    });
    return 0;
}
