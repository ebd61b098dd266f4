#include "support/edit_distance.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace strandline {

std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t most) {
    if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) >= most) return most;
    std::vector<std::size_t> row(b.size() + 1), above(row.size()), further_above(row.size());
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size() && std::ranges::min(row) < most; ++i) {
        further_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], further_above[j - 2] + 1);
        }
    }
    return std::min(row.back(), most);
}

}  // namespace strandline
