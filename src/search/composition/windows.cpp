#include "search/composition/windows.hpp"

#include <algorithm>
#include <bit>

#include "search/composition/stretches.hpp"

namespace strandline {
namespace {

constexpr std::uint32_t kWindowBorder = 200;  // As in BLAST.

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
    return shared >= std::max(score / kScorePerWord, 1);
}

// For each letter of nearly identical stretches, under any of the standard matrices.
constexpr std::int64_t kLeastScoreOfIdentity = 2;

struct PairKind {
    bool query_is_frame = false, subject_is_frame = false;
    bool needs_alignment = true;

    [[nodiscard]] bool has_frame() const { return query_is_frame || subject_is_frame; }
};

PairKind kind_of(const PairSearch& pair) {
    const std::optional<std::vector<Letter>> protein = read_if_protein(*pair.subject);
    PairKind kind{is_frame(pair.query.letters()), !protein};
    if (protein && !kind.query_is_frame && pair.best_score)
        kind.needs_alignment = *pair.best_score >= kLeastScoreOfIdentity * shortest_identical(pair) &&
                               share_enough_words(pair.query.letters(), *protein, *pair.best_score);
    return kind;
}

void add_windows(std::size_t index, const PairSearch& pair, PairKind kind,
                 std::span<const Alignment> uncorrected, std::vector<Window>& windows) {
    const Region whole{{0, pair.query.length()}, {0, pair.subject->length()}};
    std::vector<Neighbourhood> surroundings;
    for (const Alignment& found : uncorrected)
        surroundings.push_back(
            {{kind.query_is_frame ? widened(found.query, kWindowBorder, whole.query.end) : whole.query,
              kind.subject_is_frame ? widened(found.subject, kWindowBorder, whole.subject.end)
                                    : whole.subject},
             &found});
    if (!kind.has_frame() && uncorrected.empty() && pair.best_score >= pair.min_score)
        surroundings.push_back({whole, nullptr});
    for (const auto& [region, best] : joined(std::move(surroundings)))
        windows.push_back({index, region, kind.query_is_frame, kind.subject_is_frame, best});
}

}  // namespace

Windows find_windows(std::span<const PairSearch> pairs, const Aligner& aligner,
                     const AlignResources& resources) {
    std::vector<PairKind> kinds(pairs.size());
    resources.pool.for_each_of_many(pairs.size(), [&](std::size_t i) { kinds[i] = kind_of(pairs[i]); });
    std::vector<PairSearch> searches;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (!kinds[i].needs_alignment) continue;
        searches.push_back(pairs[i]);
        if (!kinds[i].has_frame()) searches.back().max_alignments = 1;
    }
    std::vector<PairAlignments> found = aligner.align(searches, resources);

    Windows all{std::vector<PairAlignments>(pairs.size()), {}};
    for (std::size_t i = 0, next = 0; i < pairs.size(); ++i) {
        if (kinds[i].needs_alignment) all.uncorrected[i] = std::move(found[next++]);
        add_windows(i, pairs[i], kinds[i], all.uncorrected[i].alignments, all.windows);
    }
    return all;
}

}  // namespace strandline
