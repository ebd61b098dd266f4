// The composition of a stretch of protein.
#pragma once
#include <array>
#include <cstdint>

#include "sequence/alphabet.hpp"

namespace strandline {

using Frequencies = std::array<double, kStandardResidues>;

// Of proteins in general (Robinson and Robinson 1991), in the order of the letters' codes.
inline constexpr Frequencies kBackground = {0.07805, 0.05129, 0.04487, 0.05364, 0.01925, 0.04264, 0.06295,
                                            0.07377, 0.02199, 0.05142, 0.09019, 0.05744, 0.02243, 0.03856,
                                            0.05203, 0.07120, 0.05841, 0.01330, 0.03216, 0.06441};

inline constexpr Letter kCysteine = kProteinLetters.find('C'), kSelenocysteine = kProteinLetters.find('U');

// U counts as C. Ambiguous letters and stops do not count.
class ResidueCounts {
public:
    ResidueCounts() = default;
    explicit ResidueCounts(Letters letters);

    [[nodiscard]] std::uint32_t total() const { return total_; }

    // As if `pseudocounts` further residues had been drawn from `prior`. All 0 if there is nothing to count.
    [[nodiscard]] Frequencies frequencies(double pseudocounts = 0,
                                          const Frequencies& prior = kBackground) const;

private:
    std::array<std::uint32_t, kMaxLetters> counts_{};
    std::uint32_t total_ = 0;
};

}  // namespace strandline
