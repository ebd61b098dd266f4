// Reads tables of IDs and the numbers of their taxa: NCBI's accession2taxid, or two columns.
#pragma once
#include "taxonomy/table_file.hpp"

namespace strandline {

// Holds one line at a time. Bad input throws Fault::input.
void read_taxon_map(input::TextFile& file, const TaxonRowSink& row);

}  // namespace strandline
