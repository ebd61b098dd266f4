#include "align/reference.hpp"

#include <algorithm>
#include <vector>

#include "align/score_limit.hpp"

namespace strandline {
namespace {

using WideScore = std::int64_t;

// Cell (i, j) ends with query letter i - 1 and subject letter j - 1; row 0 and column 0 stay 0.
class FullMatrix {
public:
    explicit FullMatrix(const PairSearch& search)
        : query_(search.query),
          subject_(search.subject->length()),
          gaps_(search.gaps),
          h_((subject_.size() + 1) * (query_.letters.size() + 1)),
          taken_(h_.size()) {
        search.subject->read({0, search.subject->length()}, subject_.data());
    }

    // The best alignment of the pairs not yet taken, whose pairs it takes. Its score is 0 if there is none.
    Alignment take_best() {
        auto [i, j] = fill();
        Alignment alignment{checked_score(h_[at(i, j)]), {i, i}, {j, j}, {}};
        while (h_[at(i, j)] > 0) {
            const EditRun step = step_into(i, j);
            append(alignment.path, step.edit, step.length);
            if (step.edit == Edit::pair) taken_[at(i, j)] = true;
            if (step.edit != Edit::subject_only) i -= step.length;
            if (step.edit != Edit::query_only) j -= step.length;
        }
        std::ranges::reverse(alignment.path);
        alignment.query.begin = i;
        alignment.subject.begin = j;
        return alignment;
    }

private:
    using Cell = std::pair<std::uint32_t, std::uint32_t>;

    [[nodiscard]] std::size_t at(std::size_t i, std::size_t j) const {
        return j * (query_.letters.size() + 1) + i;
    }

    [[nodiscard]] WideScore by_pair(std::uint32_t i, std::uint32_t j) const {
        return taken_[at(i, j)] ? 0 : h_[at(i - 1, j - 1)] + query_.row(i - 1)[subject_[j - 1]];
    }

    // Returns the first of the best cells.
    Cell fill() {
        Cell best{0, 0};
        std::vector<WideScore> e(query_.letters.size() + 1);
        for (std::uint32_t j = 1; j <= subject_.size(); ++j) {
            WideScore f = 0;
            for (std::uint32_t i = 1; i <= query_.length(); ++i) {
                const WideScore cell = h_[at(i, j)] = std::max({WideScore{0}, by_pair(i, j), e[i], f});
                e[i] = std::max(e[i], cell - gaps_.open) - gaps_.extend;
                f = std::max(f, cell - gaps_.open) - gaps_.extend;
                if (cell > h_[at(best.first, best.second)]) best = {i, j};
            }
        }
        return best;
    }

    [[nodiscard]] EditRun step_into(std::uint32_t i, std::uint32_t j) const {
        const WideScore score = h_[at(i, j)];
        if (by_pair(i, j) == score) return {Edit::pair, 1};
        const auto before_gap = [&](WideScore length) { return score + gaps_.open + length * gaps_.extend; };
        for (std::uint32_t length = 1; length < i; ++length)
            if (h_[at(i - length, j)] == before_gap(length)) return {Edit::query_only, length};
        std::uint32_t length = 1;
        while (h_[at(i, j - length)] != before_gap(length)) ++length;
        return {Edit::subject_only, length};
    }

    Profile query_;
    std::vector<Letter> subject_;
    GapCosts gaps_;
    std::vector<WideScore> h_;
    std::vector<bool> taken_;
};

}  // namespace

int reference_score(const Profile& query, Letters subject, GapCosts gaps) {
    std::vector<WideScore> h(query.length()), e(query.length());
    WideScore best = 0;
    for (const Letter letter : subject) {
        WideScore diagonal = 0, f = 0;
        for (std::size_t i = 0; i < h.size(); ++i) {
            const WideScore cell = std::max({WideScore{0}, diagonal + query.row(i)[letter], e[i], f});
            diagonal = h[i];
            h[i] = cell;
            best = std::max(best, cell);
            e[i] = std::max(e[i], cell - gaps.open) - gaps.extend;
            f = std::max(f, cell - gaps.open) - gaps.extend;
        }
    }
    return checked_score(best);
}

PairAlignments reference_alignments(const PairSearch& search, const PairCap& cap) {
    FullMatrix matrix(search);
    Selection selection(search, cap);
    for (;;) {
        const Alignment next = matrix.take_best();
        if (next.score < std::max(search.min_score, 1) || !selection.offer(next)) return selection.take();
    }
}

}  // namespace strandline
