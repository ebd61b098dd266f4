// Says what taxon a query is from, by the taxa of its best hits.
#pragma once
#include <cstdint>

#include "search/options.hpp"
#include "search/result.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline {

struct Classification {
    const Taxon* taxon = nullptr;  // Null if the query is unclassified. The taxonomy owns it.
    std::uint64_t subjects = 0;    // That it rests on.
    double best_identity = 0;      // Of their alignments that count, in per cent.
};

// The lowest common ancestor of the subjects that a search with `options.within` has left. A contig has such
// an ancestor at each locus, and gets the lowest taxon that holds more than half of the loci's bits. Subjects
// that are not in the tree are counted, but have no say.
[[nodiscard]] Classification classify(const QueryResult& result, const SearchOptions& options,
                                      const Taxonomy& taxonomy);

}  // namespace strandline
