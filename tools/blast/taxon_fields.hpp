// What blastdbcmd prints of taxa: the fields of an entry's header, and -tax_info.
#pragma once
#include <span>
#include <string>

#include "scan/catalog.hpp"
#include "support/byte_sink.hpp"

namespace strandline {

// %T, %X, %S, %N, %L, %C, %B or %K. `links` are those of one header, or of all that an entry without parsed
// IDs prints as one.
[[nodiscard]] std::string taxon_field(char name, std::span<const TaxonLink> links,
                                      const SubjectCatalog& catalog);

// Their number, and a line for each. Throws Fault::usage for a bad format.
void write_taxon_list(const SubjectCatalog& catalog, std::string format, const ByteSink& out);

}  // namespace strandline
