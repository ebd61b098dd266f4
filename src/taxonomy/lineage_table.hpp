// Reads tables of IDs and lineages, as QIIME, SILVA and GTDB write them, and FASTA titles that hold the same.
#pragma once
#include "taxonomy/lineage_tree.hpp"
#include "taxonomy/table_file.hpp"

namespace strandline {

// Adds each lineage to the tree, and gives its row the number of its last taxon. Throws Fault::input.
void read_lineage_table(input::TextFile& file, LineageTree& tree, const TaxonRowSink& row,
                        const MessageSink& warn = nullptr);

}  // namespace strandline
