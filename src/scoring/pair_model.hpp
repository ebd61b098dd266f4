// The frequencies of aligned pairs of residues that underlie a matrix, and their fit to other compositions.
#pragma once
#include <array>
#include <optional>
#include <string_view>

#include "scoring/residue_counts.hpp"

namespace strandline {

using PairTable = std::array<std::array<double, kStandardResidues>, kStandardResidues>;

// In a true alignment, residue a of the query meets b with frequency query[a] * subject[b] * odds[a][b].
struct PairModel {
    Frequencies query, subject;  // The sums of those frequencies over b, and over a.
    PairTable odds, log_odds;
};

// The model of a built-in matrix, which is symmetric.
class StandardModel {
public:
    // Null for any other name.
    [[nodiscard]] static const StandardModel* find(std::string_view matrix_name);

    [[nodiscard]] const PairModel& pairs() const { return pairs_; }

    // The closest model, by relative entropy, that has these compositions and this information in nats for
    // each pair (Yu and Altschul 2005). Empty if there is none. All frequencies must be above 0.
    [[nodiscard]] std::optional<PairModel> fit(const Frequencies& query, const Frequencies& subject,
                                               double information) const;

private:
    explicit StandardModel(std::string_view matrix_name);

    std::string_view name_;
    PairModel pairs_;
    double information_ = 0;
};

}  // namespace strandline
