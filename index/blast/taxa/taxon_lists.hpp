// Reads version 5's file of each sequence's taxa (.pot, .not): their count, where each list ends, and the
// lists.
#pragma once
#include <functional>
#include <span>
#include <string>

#include "index/blast/volume_file.hpp"
#include "sequence/taxon_link.hpp"
#include "support/range.hpp"

namespace strandline::blast {

// Damage throws Fault::database, and so does another number of lists than `count`.
class TaxonLists {
public:
    TaxonLists(const std::string& path, std::uint64_t count);

    // Reads these lists in one go. No visit is empty.
    void for_each(Range lists, const std::function<void(std::span<const TaxonId>)>& visit) const;

private:
    [[nodiscard]] std::uint64_t word(std::uint64_t number) const;

    VolumeFile file_;
    std::uint64_t count_, taxon_count_ = 0;
};

}  // namespace strandline::blast
