#include "index/blast/write/taxon_lookup.hpp"

#include "sequence/seq_id.hpp"
#include "taxonomy/taxon_map.hpp"

namespace strandline::blast::writing {
namespace {

std::string key_of(const TypedId& id) {
    const IdLayout layout = layout_of(id.kind);
    if (layout == IdLayout::general) return id.name;
    if (layout == IdLayout::local || layout == IdLayout::number) return id.main;
    return names_of_id(id).accession;
}

}  // namespace

TaxonLookup::TaxonLookup(const std::string& path, Alphabet alphabet) {
    input::TextFile file(path);
    read_taxon_map(file, [&](std::string_view word, TaxonId taxon) {
        for (const TypedId& id : split_id_word(word, alphabet).ids) taxa_[key_of(id)] = taxon;
    });
}

TaxonId TaxonLookup::taxon_of(const Header& header) const {
    for (const TypedId& id : header.ids) {
        const std::string key = key_of(id);
        auto row = taxa_.find(key);
        // In a local ID, whatever follows the first dot may be a version.
        if (row == taxa_.end()) row = taxa_.find(key.substr(0, key.find('.')));
        if (row != taxa_.end()) return row->second;
    }
    return kNoTaxon;
}

}  // namespace strandline::blast::writing
