// Opens and makes databases.
#pragma once
#include <memory>
#include <string>
#include <vector>

#include "api/hardware.hpp"
#include "api/observer.hpp"
#include "api/sequence_input.hpp"
#include "api/taxon_inputs.hpp"
#include "index/builder.hpp"

namespace strandline {

// All of them as one, in this order. Databases are read in place, unless they are hundreds. The rest is
// packed into temporary ones, and the observer hears of that and of repeated IDs.
[[nodiscard]] std::shared_ptr<const Database> open_databases(const std::vector<std::string>& names,
                                                             const Hardware& hardware = {},
                                                             const Observer& observer = {});
[[nodiscard]] std::shared_ptr<const Database> open_sources(const std::vector<Source>& sources,
                                                           const Hardware& hardware = {},
                                                           const Observer& observer = {});

// A temporary database, which lasts as long as the object.
[[nodiscard]] std::shared_ptr<const Database> pack(const SequenceInput& input, const Hardware& hardware = {},
                                                   const Observer& observer = {});

// Writes a database with the input's title. It replaces `path` only when it is whole. If there are no
// sequences, the totals are 0 and nothing is written. Sequences of a database must be read with taxa.kept().
BuildTotals make_database(const SequenceInput& input, const std::string& path, const Hardware& hardware = {},
                          const Observer& observer = {}, const TaxonInputs& taxa = {});

}  // namespace strandline
