// Version 5's files of taxa: those of each sequence (.pot), and the sequences of each taxon (.ptf, .pto).
#pragma once
#include <cstdint>
#include <map>
#include <vector>

#include "index/blast/write/draft.hpp"
#include "index/blast/write/headers.hpp"
#include "index/blast/write/list_file.hpp"
#include "index/record_sorter.hpp"

namespace strandline::blast::writing {

class TaxonFiles {
public:
    explicit TaxonFiles(const Draft& draft) : members_(draft.scratch()), lists_(draft.scratch(), 4) {}

    void add(const Headers& headers, std::uint32_t ordinal);  // For every sequence in turn.
    void write(Draft& draft);

private:
    RecordSorter members_;  // A taxon and an ordinal, big-endian.
    std::map<std::uint32_t, std::uint32_t> member_counts_;
    ListFile lists_;
    std::vector<std::uint32_t> taxa_;
};

}  // namespace strandline::blast::writing
