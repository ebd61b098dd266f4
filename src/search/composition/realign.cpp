#include "search/composition/realign.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numbers>

#include "align/exact_score.hpp"
#include "search/composition/stretches.hpp"
#include "search/composition/xdrop.hpp"
#include "sequence/masking.hpp"

namespace strandline {
namespace {

// The constants of this file are BLAST's.
constexpr std::uint32_t kWindowBorder = 200;
constexpr double kMaxDropBits = 25;
constexpr SegOptions kSubjectSeg{10, 1.8, 2.1};
constexpr double kIdenticalBits = 1.74, kIdenticalShare = 0.95;
constexpr std::uint32_t kIdenticalLength = 50;

// Alignments whose surroundings overlap, and the rectangle that holds those.
struct Neighbourhood {
    Region region;
    const Alignment* best;  // Points into a list that is sorted best first.
};

Interval hull(Interval a, Interval b) { return {std::min(a.begin, b.begin), std::max(a.end, b.end)}; }

// Sorts `items` along one sequence, and calls `visit` with each run of them that overlap there.
template <class Visit>
void for_each_chain(std::span<Neighbourhood> items, Interval Region::*side, Visit visit) {
    std::ranges::sort(items, {}, [&](const Neighbourhood& item) { return item.region.*side; });
    while (!items.empty()) {
        std::size_t count = 1;
        for (std::uint32_t end = (items[0].region.*side).end;
             count < items.size() && (items[count].region.*side).begin < end; ++count)
            end = std::max(end, (items[count].region.*side).end);
        visit(items.first(count));
        items = items.subspan(count);
    }
}

// The results share no cell, so no alignment is found twice.
std::vector<Neighbourhood> joined(std::vector<Neighbourhood> items) {
    std::vector<Neighbourhood> results;
    for_each_chain(items, &Region::query, [&](std::span<Neighbourhood> rows) {
        for_each_chain(rows, &Region::subject, [&](std::span<Neighbourhood> chain) {
            Neighbourhood all = chain.front();
            for (const auto& [region, best] : chain)
                all = {{hull(all.region.query, region.query), hull(all.region.subject, region.subject)},
                       std::min(all.best, best)};
            results.push_back(all);
        });
    });
    return results;
}

// Takes an alignment of a window, on the finer scale, to the whole pair.
Alignment placed(Alignment alignment, const Region& window) {
    alignment.score = (std::int64_t{alignment.score} + kAdjustedScale / 2) / kAdjustedScale;
    alignment.query = {alignment.query.begin + window.query.begin, alignment.query.end + window.query.begin};
    alignment.subject = {alignment.subject.begin + window.subject.begin,
                         alignment.subject.end + window.subject.begin};
    return alignment;
}

Interval relative_to(Interval window, Interval inside) {
    return {inside.begin - window.begin, inside.end - window.begin};
}

// A cheap test that spares most pairs their uncorrected alignment. Stretches that are 95% identical share
// more than half of their words of 8 letters, and seldom score more than 8 a letter.
bool share_enough_words(Letters query, Letters subject, int score) {
    constexpr int kScorePerWord = 24;
    const int slot_bits = std::bit_width(4 * query.size());
    std::vector<std::uint64_t> words(std::size_t{1} << slot_bits);
    const auto slot = [&](std::uint64_t word) -> std::uint64_t& {
        return words[word * 0x9e3779b97f4a7c15 >> (64 - slot_bits)];
    };
    std::uint64_t word = 0;
    for (const Letter letter : query) {
        word = word << 8 | letter;
        slot(word) = word;
    }
    int shared = 0;
    word = 0;
    for (const Letter letter : subject) {
        word = word << 8 | letter;
        shared += slot(word) == word;
    }
    return shared >= score / kScorePerWord;
}

// The test expects an alignment with its score under the standard matrix.
bool accepts(const PairSearch& pair, Alignment alignment) {
    if (!pair.accept) return true;
    const std::vector<Letter> subject = read_letters(*pair.subject, alignment.subject);
    alignment.score = tally(alignment, {part_of(pair.query.letters, alignment.query), pair.query.matrix},
                            subject, pair.gaps)
                          .score();
    return pair.accept(alignment);
}

GapCosts finer(GapCosts gaps) {
    return gaps == kNoGaps ? gaps : GapCosts{gaps.open * kAdjustedScale, gaps.extend * kAdjustedScale};
}

}  // namespace

struct Realigner::Window {
    Region region;
    std::vector<Letter> subject;  // Of the region.
    bool subject_is_frame;
    int score;              // Of the best uncorrected alignment.
    const Alignment* best;  // That alignment; null for two proteins, which seldom need it.
};

Realigner::Realigner(const MatrixAdjuster& adjuster, double lambda, Letters query)
    : adjuster_(adjuster),
      identical_score_(kIdenticalBits * std::numbers::ln2 / lambda),
      max_drop_(kMaxDropBits * std::numbers::ln2 / lambda * kAdjustedScale),
      query_is_frame_(is_frame(query)),
      query_counts_(query_is_frame_ ? Letters() : query) {}

CorrectedAlignments Realigner::align(const PairSearch& pair, int min_effective_score) const {
    const int min_score =
        std::clamp(min_effective_score, 1, std::numeric_limits<int>::max() / kAdjustedScale) * kAdjustedScale;
    const Region whole{{0, pair.query.length()}, {0, pair.subject->length()}};
    std::optional<std::vector<Letter>> protein = read_if_protein(*pair.subject);
    CorrectedAlignments results;
    if (protein && !query_is_frame_) {
        const int score =
            pair.best_score ? *pair.best_score : ExactScorer(pair.query, pair.gaps).score(*protein);
        if (score >= pair.min_score)
            realign(pair, {whole, std::move(*protein), false, score, nullptr}, min_score, results);
        return results;
    }

    const PairAlignments uncorrected = local_alignments(pair);
    results.capped = uncorrected.capped;
    std::vector<Neighbourhood> surroundings;
    for (const Alignment& found : uncorrected.alignments)
        surroundings.push_back(
            {{query_is_frame_ ? widened(found.query, kWindowBorder, whole.query.end) : whole.query,
              protein ? whole.subject : widened(found.subject, kWindowBorder, whole.subject.end)},
             &found});
    for (const auto& [region, best] : joined(std::move(surroundings)))
        realign(pair, {region, read_letters(*pair.subject, region.subject), !protein, best->score, best},
                min_score, results);
    return results;
}

bool Realigner::nearly_identical(const PairSearch& pair, const Window& window) const {
    const std::uint32_t shortest = std::min(pair.query.length(), kIdenticalLength) - 1;
    if (window.score < identical_score_ * shortest) return false;
    const Alignment* best = window.best;
    PairAlignments found;
    if (!best) {
        if (!share_enough_words(pair.query.letters, window.subject, window.score)) return false;
        PairSearch first = pair;
        first.max_alignments = 1;
        found = local_alignments(first);
        if (found.alignments.empty()) return false;
        best = &found.alignments.front();
    }
    const std::uint32_t length = std::min(best->query.size(), best->subject.size());
    if (best->subject.size() < shortest || best->score < identical_score_ * length) return false;
    const Profile query{part_of(pair.query.letters, best->query), pair.query.matrix};
    const Letters subject = part_of(window.subject, relative_to(window.region.subject, best->subject));
    return tally(*best, query, subject, pair.gaps).identities > kIdenticalShare * length;
}

void Realigner::realign(const PairSearch& pair, Window window, int min_score,
                        CorrectedAlignments& results) const {
    const std::vector<Interval> simple = seg(window.subject, kSubjectSeg);
    if (!simple.empty() && !nearly_identical(pair, window))
        for (const Interval part : simple)
            std::fill_n(window.subject.begin() + part.begin, part.size(), kAnyResidue);

    const Region& region = window.region;
    const Letters query = part_of(pair.query.letters, region.query), subject = window.subject;
    const ResidueCounts query_counts =
        query_is_frame_ ? ResidueCounts(open_stretch(query, relative_to(region.query, window.best->query)))
                        : query_counts_;
    const ResidueCounts subject_counts(
        window.subject_is_frame ? open_stretch(subject, relative_to(region.subject, window.best->subject))
                                : subject);
    if (query_counts.total() == 0 || subject_counts.total() == 0) return;
    const AdjustedMatrix adjusted =
        adjuster_.adjust({query_counts, region.query.size()}, {subject_counts, region.subject.size()});

    const LettersInMemory source(subject);
    PairSearch search{{query, &adjusted.matrix}, &source, finer(pair.gaps), min_score, pair.max_alignments};
    search.pool = pair.pool;
    PairAlignments found = local_alignments(search);
    results.capped |= found.capped;
    const Correction correction = adjusted.only_rescaled ? Correction::rescaled : Correction::adjusted_matrix;
    for (Alignment& fine :
         within_drop(std::move(found.alignments), {search.query, subject, search.gaps, max_drop_})) {
        if (fine.score < min_score) break;
        const double score = static_cast<double>(fine.score) / kAdjustedScale;
        Alignment alignment = placed(std::move(fine), region);
        if (accepts(pair, alignment)) results.alignments.push_back({std::move(alignment), score, correction});
    }
}

}  // namespace strandline
