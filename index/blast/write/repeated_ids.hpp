// Finds the IDs that a volume may not hold twice.
#pragma once
#include <cstdint>
#include <string>

#include "index/blast/write/headers.hpp"
#include "index/record_sorter.hpp"

namespace strandline::blast::writing {

// By NCBI's rule: a local ID may come again in a sequence that also has a new ID, and no other ID may. Case
// counts only in the chains of PDB.
class RepeatedIds {
public:
    explicit RepeatedIds(std::shared_ptr<Scratch> scratch) : uses_(std::move(scratch)) {}

    void add(const Headers& headers, std::uint32_t ordinal);
    void refuse_any();  // Throws Fault::input.

private:
    RecordSorter uses_;
    std::string use_;
};

}  // namespace strandline::blast::writing
