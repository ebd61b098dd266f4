#include "align/reference.hpp"

#include <algorithm>
#include <vector>

namespace strandline {

int reference_score(const Profile& query, Letters subject, GapCosts gaps) {
    std::vector<int> h(query.length()), e(query.length());
    int best = 0;
    for (const Letter letter : subject) {
        int diagonal = 0, f = 0;
        for (std::size_t i = 0; i < h.size(); ++i) {
            const int cell = std::max({0, diagonal + query.row(i)[letter], e[i], f});
            diagonal = h[i];
            h[i] = cell;
            best = std::max(best, cell);
            e[i] = std::max(e[i], cell - gaps.open) - gaps.extend;
            f = std::max(f, cell - gaps.open) - gaps.extend;
        }
    }
    return best;
}

}  // namespace strandline
