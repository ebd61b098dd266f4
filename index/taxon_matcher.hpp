// Finds the headers that the rows of a table name, in bounded memory, however many there are of both.
#pragma once
#include <memory>
#include <string_view>
#include <vector>

#include "index/record_sorter.hpp"
#include "sequence/alphabet.hpp"
#include "sequence/taxon_link.hpp"

namespace strandline {

// An ID matches the rows that have it. Failing that, one of NCBI's with bars matches by its accession alone.
// Failing that, an accession or an ID without a version matches with another version.
class TaxonMatcher {
public:
    TaxonMatcher(Alphabet alphabet, std::uint64_t memory, const std::shared_ptr<Scratch>& scratch);

    // First come all the headers, and then the rows.
    void add_header(std::uint64_t position, std::uint32_t header, std::string_view id);
    void add_row(std::string_view id, TaxonId taxon);
    // Writes a format::PlacedLink for each match, ascending in all their fields, and finishes the spool.
    void write_matches(Spool& out);

private:
    void make_filter();

    Alphabet alphabet_;
    std::uint64_t memory_;
    std::shared_ptr<Scratch> scratch_;
    RecordSorter by_id_;  // Headers and rows together.
    Spool hashes_;        // Of the headers' IDs without their versions.
    // A Bloom filter of those, which spares most rows of a large table the sort.
    std::vector<std::uint64_t> filter_;
    std::string record_;
};

}  // namespace strandline
