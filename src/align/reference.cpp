#include "align/reference.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "align/claims.hpp"
#include "align/masks.hpp"
#include "align/score_limit.hpp"

namespace strandline {
namespace {

using WideScore = std::int64_t;

// Cell (i, j) ends with query letter i - 1 and subject letter j - 1; row 0 and column 0 stay 0.
class FullMatrix {
public:
    explicit FullMatrix(const PairSearch& search)
        : search_(search),
          query_(search.query.letters().begin(), search.query.letters().end()),
          subject_(read_letters(*search.subject, {0, search.subject->length()})),
          gaps_(search.gaps),
          h_((subject_.size() + 1) * (query_.size() + 1)),
          claimed_(h_.size()) {}

    void use_masked_scores() {
        mark_masked(query_, 0, search_.query_mask);
        if (search_.subject_mask)
            mark_masked(subject_, 0, search_.subject_mask({0, search_.subject->length()}));
    }

    [[nodiscard]] bool is_claimed(std::uint32_t row, std::uint32_t column) const {
        return claimed_[at(row + 1, column + 1)];
    }

    void claim(const Alignment& alignment, std::int64_t reach) {
        std::int64_t path_row = alignment.query.begin, column = alignment.subject.begin;
        for (const auto [edit, length] : alignment.path)
            for (std::uint32_t step = 0; step < length; ++step) {
                if (edit != Edit::query_only) {
                    ++column;
                    for (std::int64_t row = alignment.query.begin; row < alignment.query.end; ++row)
                        if (std::abs(row - path_row) <= reach) claimed_[at(row + 1, column)] = true;
                }
                if (edit != Edit::subject_only) ++path_row;
            }
    }

    // The best alignment of the pairs not yet claimed. Its score is 0 if there is none.
    Alignment best() {
        auto [i, j] = fill();
        Alignment alignment{checked_score(h_[at(i, j)]), {i, i}, {j, j}, {}};
        while (h_[at(i, j)] > 0) {
            const EditRun step = step_into(i, j);
            append(alignment.path, step.edit, step.length);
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

    [[nodiscard]] std::size_t at(std::size_t i, std::size_t j) const { return j * (query_.size() + 1) + i; }

    [[nodiscard]] WideScore by_pair(std::uint32_t i, std::uint32_t j) const {
        if (claimed_[at(i, j)]) return 0;
        return h_[at(i - 1, j - 1)] + marked_score(search_.query.row(i - 1), query_[i - 1], subject_[j - 1]);
    }

    // Returns the first of the best cells.
    Cell fill() {
        Cell best{0, 0};
        std::vector<WideScore> e(query_.size() + 1);
        for (std::uint32_t j = 1; j <= subject_.size(); ++j) {
            WideScore f = 0;
            for (std::uint32_t i = 1; i <= query_.size(); ++i) {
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
        for (const Edit edit : {Edit::query_only, Edit::subject_only}) {
            const bool is_down = edit == Edit::query_only;
            std::uint32_t chosen = 0;
            for (std::uint32_t length = 1; length < (is_down ? i : j); ++length)
                if (h_[is_down ? at(i - length, j) : at(i, j - length)] - gaps_.of(length) == score &&
                    (chosen == 0 || gaps_.open == 0))
                    chosen = length;
            if (chosen != 0) return {edit, chosen};
        }
        throw std::logic_error("a cell's score has no source");
    }

    const PairSearch& search_;
    std::vector<Letter> query_, subject_;
    GapCosts gaps_;
    std::vector<WideScore> h_;
    std::vector<bool> claimed_;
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

PairAlignments reference_alignments(const PairSearch& search, std::size_t most_alignments) {
    const int min_score = std::max(search.min_score, 1);
    const std::size_t wanted = search.max_alignments != 0 ? search.max_alignments : most_alignments + 1;
    FullMatrix matrix(search);
    PairAlignments found;
    // With masked scores, alignments do not come in the order of their own.
    for (bool is_masked = false; is_masked || found.alignments.size() < wanted;) {
        Alignment next = matrix.best();
        if (next.score < min_score) break;
        if (is_masked) {
            next = without_masks(next, search,
                                 [&](auto row, auto column) { return matrix.is_claimed(row, column); });
        } else if (!passes_masks(next, search, min_score)) {
            matrix.use_masked_scores();
            is_masked = true;
            continue;
        }
        const Nesting nesting = nesting_of(next.box(), found.alignments);
        matrix.claim(next, claim_reach(search.query.alphabet(), next.box(), nesting));
        if (is_hidden(search.query.alphabet(), nesting)) continue;
        found.capped = found.alignments.size() == most_alignments;
        if (found.capped) break;
        found.alignments.push_back(next);
    }
    std::ranges::stable_sort(found.alignments, std::greater{}, &Alignment::score);
    found.alignments.resize(std::min(found.alignments.size(), wanted));
    return found;
}

}  // namespace strandline
