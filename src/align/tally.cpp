#include "align/tally.hpp"

namespace strandline {

Tally tally(const Alignment& alignment, const Profile& query, Letters subject, GapCosts gaps) {
    Tally sum;
    std::uint32_t i = 0, j = 0;
    for (const auto [edit, length] : alignment.path) {
        if (edit != Edit::pair) {
            (edit == Edit::query_only ? i : j) += length;
            sum.gap_costs += gaps.of(length);
            continue;
        }
        sum.pairs += length;
        for (const std::uint32_t end = i + length; i < end; ++i, ++j) {
            sum.identities += query.letters()[i] == subject[j];
            sum.pair_scores += query.row(i)[subject[j]];
        }
    }
    return sum;
}

Tally tally(const Alignment& alignment, const PairSearch& search) {
    return tally(alignment, search.query.part(alignment.query),
                 read_letters(*search.subject, alignment.subject), search.gaps);
}

}  // namespace strandline
