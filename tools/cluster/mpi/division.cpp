#include "cluster/mpi/division.hpp"

#include <algorithm>
#include <numeric>

namespace strandline {
namespace {

// Each part of a database aligns a top N of its own, which beside a short scan is much of the work. A
// database of this size also fits any machine and any GPU whole.
constexpr std::uint64_t kSmallDatabaseLetters = 500'000'000;
// What is worth giving up in balance to spare that work.
constexpr double kImbalanceForWholeLists = 1.15;

// The first subject whose middle lies beyond `rank` shares of the letters.
std::uint64_t first_subject(const SubjectSource& source, int rank, int ranks) {
    if (rank == ranks) return source.subject_count();
    const std::uint64_t border = source.letter_count() / ranks * rank;
    Range left{0, source.subject_count()};
    while (left.size() > 0) {
        const std::uint64_t subject = std::midpoint(left.begin, left.end);
        const Range letters = source.letters_of(subject);
        if (std::midpoint(letters.begin, letters.end) < border)
            left.begin = subject + 1;
        else
            left.end = subject;
    }
    return left.begin;
}

double largest_share_of_database(const SubjectSource& source, int ranks) {
    std::uint64_t largest = 0;
    for (int rank = 0; rank < ranks; ++rank) {
        const Range part = part_of_database(source, rank, ranks);
        if (part.size() == 0) continue;
        largest =
            std::max(largest, source.letters_of(part.end - 1).end - source.letters_of(part.begin).begin);
    }
    return static_cast<double>(largest) / static_cast<double>(source.letter_count());
}

}  // namespace

Range part_of_database(const SubjectSource& source, int rank, int ranks) {
    return {first_subject(source, rank, ranks), first_subject(source, rank + 1, ranks)};
}

int QueryDealer::rank_of_next(const Sequence& query) {
    const auto least = std::ranges::min_element(loads_);
    *least += query.letters.size();
    return static_cast<int>(least - loads_.begin());
}

double QueryDealer::largest_share() const {
    const double total = std::accumulate(loads_.begin(), loads_.end(), 0.0);
    return total > 0 ? static_cast<double>(std::ranges::max(loads_)) / total : 1;
}

Division choose_division(const SubjectSource& source, std::span<const Sequence> first_queries, int ranks) {
    if (source.letter_count() > kSmallDatabaseLetters) return Division::database;
    QueryDealer dealer(ranks);
    for (const Sequence& query : first_queries) (void)dealer.rank_of_next(query);
    const bool is_even =
        dealer.largest_share() <= kImbalanceForWholeLists * largest_share_of_database(source, ranks);
    return is_even ? Division::queries : Division::database;
}

}  // namespace strandline
