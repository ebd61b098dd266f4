// What a column's neighbours add to it. A small network has learnt from alignments which residues remote
// relatives have, and where they have gaps. tools/scripts/train_context.py trains it.
#pragma once
#include <span>
#include <vector>

#include "profile/columns.hpp"

namespace strandline {

struct ContextAdvice {
    std::array<float, kStandardResidues>
        log_odds;          // To add to those of the column alone, but for a constant.
    float insert, remove;  // The chances that a gap opens after the column.
};

[[nodiscard]] std::vector<ContextAdvice> advice_of_context(std::span<const ColumnCounts> columns);

}  // namespace strandline
