#include "gpu/align_input.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "align/masks.hpp"

namespace strandline::gpu {
namespace {

template <class T>
bool is_same_span(std::span<const T> a, std::span<const T> b) {
    return a.data() == b.data() && a.size() == b.size();
}

// Returns the largest magnitude, which may not have fitted.
int narrow(std::span<const ScoreRow> rows, ShortScoreRow* out) {
    int largest = 0;
    for (const ScoreRow& row : rows) {
        for (int letter = 0; letter < kMaxLetters; ++letter) {
            out->scores[letter] = static_cast<std::int16_t>(row[letter]);
            largest = std::max(largest, std::abs(row[letter]));
        }
        ++out;
    }
    return largest;
}

struct Packed {
    AlignTask task;
    bool brings_query;
    std::uint32_t new_score_rows;   // 0 if it shares those of the pair before it.
    std::uint32_t scores_from = 0;  // The first of the neighbours that share them.
    int largest_score = 0;          // Of that one.
};

// All but its places.
Packed describe(const PairSearch& pair, const PairSearch* before) {
    const bool shares_query = before && is_same_span(before->query.letters(), pair.query.letters()) &&
                              is_same_span(before->query_mask, pair.query_mask);
    const bool shares_scores =
        before && is_same_span(before->query.distinct_rows(), pair.query.distinct_rows());
    const AlignTask task{
        .query = 0,
        .query_length = pair.query.length(),
        .subject = 0,
        .subject_length = pair.subject->length(),
        .first_score_row = 0,
        .gaps = pair.gaps,
        .min_score = std::max(pair.min_score, 1),
        .max_alignments = static_cast<std::uint32_t>(std::min(pair.max_alignments, kMaxPairAlignments + 1)),
        .alphabet = pair.query.alphabet(),
        .is_by_position = pair.query.matrix() == nullptr,
        .has_mask = !pair.query_mask.empty(),
        .is_for_host = false};
    return {task, !shares_query,
            static_cast<std::uint32_t>(shares_scores ? 0 : pair.query.distinct_rows().size())};
}

// Places the queries and their scores, and drops the pairs from the first that does not fit.
void lay_out(std::vector<Packed>& packed, AlignInput& input) {
    std::uint32_t query_letters = 0, letters = 0, rows = 0, count = 0;
    for (Packed& one : packed) {
        AlignTask& task = one.task;
        letters += (one.brings_query ? task.query_length : 0) + task.subject_length;
        if (letters > input.limits.letters || rows + one.new_score_rows > input.limits.score_rows) break;
        task.query = one.brings_query ? std::exchange(query_letters, query_letters + task.query_length)
                                      : packed[count - 1].task.query;
        one.scores_from = one.new_score_rows > 0 ? count : packed[count - 1].scores_from;
        task.first_score_row = one.new_score_rows > 0 ? rows : packed[count - 1].task.first_score_row;
        rows += one.new_score_rows;
        ++count;
    }
    packed.resize(count);
    input.score_rows.resize(rows);
}

// Equals keep their order. The counts of tiles are small numbers, so it counts instead of comparing.
std::vector<std::uint32_t> with_most_tiles_first(std::span<const Packed> packed) {
    std::vector<std::uint32_t> tiles(packed.size()), order(packed.size());
    std::ranges::transform(packed, tiles.begin(), [](const Packed& one) {
        return PairShape(one.task.query_length, one.task.subject_length).tiles();
    });
    std::vector<std::uint32_t> places(tiles.empty() ? 0 : std::ranges::max(tiles) + 1);
    for (const std::uint32_t count : tiles) ++places[count];
    std::exclusive_scan(places.rbegin(), places.rend(), places.rbegin(), 0U);
    for (std::uint32_t i = 0; i < tiles.size(); ++i) order[places[tiles[i]]++] = i;
    return order;
}

}  // namespace

bool is_ordinary(const PairSearch& pair) {
    const auto fits = [](std::uint32_t length) { return length > 0 && length <= kLongestAligned; };
    return pair.regions.empty() && fits(pair.query.length()) && fits(pair.subject->length());
}

void pack_queries(std::span<const PairSearch> pairs, std::span<const std::size_t> chosen, ThreadPool& pool,
                  AlignInput& input) {
    std::vector<Packed> packed(std::min(chosen.size(), input.limits.tasks));
    pool.for_each_of_many(packed.size(), [&](std::size_t i) {
        packed[i] = describe(pairs[chosen[i]], i > 0 ? &pairs[chosen[i - 1]] : nullptr);
    });
    lay_out(packed, input);
    pool.for_each_of_many(packed.size(), [&](std::size_t i) {
        const PairSearch& pair = pairs[chosen[i]];
        const AlignTask& task = packed[i].task;
        if (packed[i].brings_query) {
            const std::span<Letter> query(&input.letters[task.query], task.query_length);
            std::ranges::copy(pair.query.letters(), query.begin());
            mark_masked(query, 0, pair.query_mask);
        }
        if (packed[i].scores_from == i)
            packed[i].largest_score =
                narrow(pair.query.distinct_rows(), &input.score_rows[task.first_score_row]);
    });

    input.tasks.clear();
    input.sources.clear();
    std::uint32_t letters = packed.empty() ? 0 : packed.back().task.query + packed.back().task.query_length;
    for (const std::uint32_t i : with_most_tiles_first(packed)) {
        AlignTask& task = input.tasks.emplace_back(packed[i].task);
        task.subject = std::exchange(letters, letters + task.subject_length);
        const std::int64_t largest = packed[packed[i].scores_from].largest_score;
        task.is_for_host = largest > std::numeric_limits<std::int16_t>::max() ||
                           largest * std::min(task.query_length, task.subject_length) > kHighestAligned;
        input.sources.push_back(chosen[i]);
    }
}

void pack_subjects(std::span<const PairSearch> pairs, Interval tasks, ThreadPool& pool, AlignInput& input) {
    pool.for_each_of_many(tasks.size(), [&](std::size_t i) {
        const PairSearch& pair = pairs[input.sources[tasks.begin + i]];
        AlignTask& task = input.tasks[tasks.begin + i];
        pair.subject->read({0, task.subject_length}, &input.letters[task.subject]);
        task.is_for_host |= pair.subject_mask && !pair.subject_mask({0, task.subject_length}).empty();
    });
}

}  // namespace strandline::gpu
