// Refines each column of a profile from its neighbours, by a small network that has learnt from alignments
// what remote relatives keep and where they have gaps. tools/scripts/train_context.py trains it.
#pragma once
#include <span>
#include <string_view>
#include <vector>

#include "profile/columns.hpp"

namespace strandline {

// The matrix on whose pseudocounts the network was trained.
inline constexpr std::string_view kContextMatrix = "BLOSUM62";

struct Prediction {
    Frequencies odds;       // Against the usual composition, but for a common factor.
    double insert, remove;  // The chances that a gap opens after the column.
};

// Takes a prediction from each column alone.
void refine_by_context(std::span<const ColumnCounts> columns, std::span<Prediction> predictions);

}  // namespace strandline
