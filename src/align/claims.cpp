#include "align/claims.hpp"

namespace strandline {

std::vector<Claim> claims_of(const Alignment& alignment, std::span<const Alignment> earlier,
                             Alphabet alphabet) {
    const Region box = alignment.box();
    const auto lies_around = [&](const Alignment& other) { return holds_middle(other.box(), box); };
    std::uint32_t reach = claim_reach(alphabet, box, 0);
    if (reach < box.query.size()) reach = claim_reach(alphabet, box, std::ranges::count_if(earlier, lies_around));
    std::vector<Claim> claims;
    for_each_claim(box, reach, alignment.path.size(), [&](std::size_t i) { return alignment.path[i]; },
                   [&](const Claim& claim) { claims.push_back(claim); });
    return claims;
}

}  // namespace strandline
