// The arithmetic of StandardModel::fit, compiled for each instruction set.
#pragma once
#include <optional>

#include "scoring/pair_model.hpp"

namespace strandline {

struct FitProblem {
    const PairTable& log_odds;  // Of the standard model, which is symmetric.
    double standard_information;
    const Frequencies &query, &subject;
    double information;
};

// Gives the same bits on every CPU.
[[nodiscard]] std::optional<PairModel> fit_pair_model(const FitProblem& problem);

}  // namespace strandline
