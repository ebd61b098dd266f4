// What the rows of an alignment show at each position of the query, once they are weighted.
#pragma once
#include <span>
#include <vector>

#include "scoring/pair_model.hpp"
#include "sequence/family.hpp"

namespace strandline {

// Of the weight of all rows that go on to the next position, the share that takes each step.
struct Steps {
    double from_residue = 0, from_deletion = 0;
    double insert = 0, remove = 0;        // Parts of from_residue.
    double insert_on = 0, remove_on = 0;  // Further inserted letters; a part of from_deletion.
};

struct ColumnCounts {
    Frequencies residues{};  // They add up to 1, or are all 0.
    double entropy = 0;      // Of those, in nats.
    // The number of equally frequent residues that would vary as much as the columns around this one do. It
    // is 1 for a lone sequence, and tells how much the rows know.
    double diversity = 1;
    Steps steps = {};

    [[nodiscard]] bool is_empty() const { return residues == Frequencies{}; }
    // How much its own residues count beside so many pseudocounts.
    [[nodiscard]] double own_share(double pseudocounts) const {
        return (diversity - 1) / (diversity - 1 + pseudocounts);
    }
    // Of each residue. The pseudocounts are what `pairs` expects of relatives of those that were seen.
    [[nodiscard]] Frequencies odds(double pseudocounts, const PairModel& pairs) const;
};

[[nodiscard]] std::vector<ColumnCounts> count_columns(std::span<const Relative> rows, std::uint32_t length);

}  // namespace strandline
