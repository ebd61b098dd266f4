#include "scoring/residue_counts.hpp"

#include <algorithm>
#include <numeric>

namespace strandline {

ResidueCounts::ResidueCounts(Letters letters) {
    for (const Letter letter : letters) ++counts_[letter];
    counts_[kCysteine] += counts_[kSelenocysteine];
    total_ = std::accumulate(counts_.begin(), counts_.begin() + kStandardResidues, 0U);
}

Frequencies ResidueCounts::frequencies(double pseudocounts, const Frequencies& prior) const {
    const double share = 1 / std::max(1.0, total_ + pseudocounts);
    Frequencies result;
    for (int a = 0; a < kStandardResidues; ++a) result[a] = (counts_[a] + pseudocounts * prior[a]) * share;
    return result;
}

}  // namespace strandline
