#include "align_input.hpp"

#include <algorithm>
#include <limits>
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
    std::size_t scores_from;  // The first of the neighbours that share them.
    int largest_score = 0;    // Of that one.
};

// Finds each pair's places, and sizes the arrays.
std::vector<Packed> lay_out(std::span<const PairSearch> pairs, std::span<const std::size_t> chosen,
                            InputLimits limits, AlignInput& input) {
    std::vector<Packed> packed;
    packed.reserve(std::min(chosen.size(), limits.tasks));
    std::uint32_t letters = 0, rows = 0;
    const PairSearch* before = nullptr;
    for (const std::size_t index : chosen.first(std::min(chosen.size(), limits.tasks))) {
        const PairSearch& pair = pairs[index];
        const bool brings_query = !before || !is_same_span(before->query.letters, pair.query.letters) ||
                                  !is_same_span(before->query_mask, pair.query_mask);
        const bool brings_scores =
            !before || !is_same_span(before->query.distinct_rows(), pair.query.distinct_rows());
        const std::uint32_t subject = letters + (brings_query ? pair.query.length() : 0);
        const std::uint32_t end_row = rows + (brings_scores ? pair.query.distinct_rows().size() : 0);
        const std::uint32_t subject_length = pair.subject->length();
        if (subject + subject_length > limits.letters || end_row > limits.score_rows) break;
        const AlignTask task{.query = brings_query ? letters : packed.back().task.query,
                             .query_length = pair.query.length(),
                             .subject = subject,
                             .subject_length = subject_length,
                             .first_score_row = brings_scores ? rows : packed.back().task.first_score_row,
                             .gaps = pair.gaps,
                             .min_score = std::max(pair.min_score, 1),
                             .max_alignments = static_cast<std::uint32_t>(
                                 std::min(pair.max_alignments, kMaxPairAlignments + 1)),
                             .alphabet = pair.query.alphabet(),
                             .is_by_position = !pair.query.rows.empty(),
                             .has_mask = !pair.query_mask.empty(),
                             .is_for_host = false};
        packed.push_back({task, brings_query, brings_scores ? packed.size() : packed.back().scores_from});
        letters = subject + subject_length;
        rows = end_row;
        before = &pair;
    }
    input.letters.resize(letters);
    input.score_rows.resize(rows);
    return packed;
}

}  // namespace

bool is_ordinary(const PairSearch& pair) {
    const auto fits = [](std::uint32_t length) { return length > 0 && length <= kLongestAligned; };
    return pair.regions.empty() && fits(pair.query.length()) && fits(pair.subject->length());
}

void pack_pairs(std::span<const PairSearch> pairs, std::span<const std::size_t> chosen, InputLimits limits,
                ThreadPool& pool, AlignInput& input) {
    std::vector<Packed> packed = lay_out(pairs, chosen, limits, input);
    pool.for_each_of_many(packed.size(), [&](std::size_t i) {
        const PairSearch& pair = pairs[chosen[i]];
        AlignTask& task = packed[i].task;
        if (packed[i].brings_query) {
            const std::span<Letter> query(&input.letters[task.query], task.query_length);
            std::ranges::copy(pair.query.letters, query.begin());
            mark_masked(query, 0, pair.query_mask);
        }
        pair.subject->read({0, task.subject_length}, &input.letters[task.subject]);
        if (packed[i].scores_from == i)
            packed[i].largest_score =
                narrow(pair.query.distinct_rows(), &input.score_rows[task.first_score_row]);
        task.is_for_host = pair.subject_mask && !pair.subject_mask({0, task.subject_length}).empty();
    });

    std::vector<std::pair<std::uint32_t, std::uint32_t>> order(packed.size());
    for (std::uint32_t i = 0; i < packed.size(); ++i)
        order[i] = {PairShape(packed[i].task.query_length, packed[i].task.subject_length).tiles(), i};
    std::ranges::stable_sort(order, std::greater{}, [](const auto& one) { return one.first; });
    input.tasks.clear();
    input.sources.clear();
    for (const auto& [tiles, i] : order) {
        AlignTask& task = input.tasks.emplace_back(packed[i].task);
        const std::int64_t largest = packed[packed[i].scores_from].largest_score;
        task.is_for_host |= largest > std::numeric_limits<std::int16_t>::max() ||
                            largest * std::min(task.query_length, task.subject_length) > kHighestAligned;
        input.sources.push_back(chosen[i]);
    }
}

}  // namespace strandline::gpu
