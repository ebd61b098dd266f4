#include "mpi/division.hpp"

#include <algorithm>
#include <numeric>

namespace strandline {
namespace {

// Each part of a database aligns a top N of its own, which beside a short scan is much of the work. A
// database of this size also fits any machine and any GPU whole.
constexpr std::uint64_t kSmallDatabaseLetters = 500'000'000;
// What is worth giving up in balance to spare that work.
constexpr double kImbalanceForWholeLists = 1.15;

// So many queries for each rank are enough to even out their lengths.
constexpr std::size_t kQueriesToBalance = 32;
constexpr std::uint64_t kMostBytesAhead = 32 << 20;

double largest_share_of_database(const SubjectSet& subjects, int ranks) {
    std::uint64_t largest = 0;
    for (const Range part : parts_of_database(subjects, ranks))
        largest = std::max(largest, subjects.within(part).totals().letters);
    return static_cast<double>(largest) /
           static_cast<double>(std::max<std::uint64_t>(subjects.totals().letters, 1));
}

}  // namespace

// A part begins with the first subject whose middle lies beyond the shares of the ranks before.
std::vector<Range> parts_of_database(const SubjectSet& subjects, int ranks) {
    const std::uint64_t share = subjects.totals().letters / ranks, end = subjects.bounds().end;
    std::vector<Range> parts(ranks, {end, end});
    parts.front().begin = subjects.bounds().begin;
    std::uint64_t letters_before = 0;
    int rank = 1;
    subjects.for_each_run([&](const LengthRun& run) {
        for (const std::uint64_t first_middle = letters_before + run.length / 2; rank < ranks; ++rank) {
            const std::uint64_t missing = std::max(share * rank, first_middle) - first_middle;
            const std::uint64_t passed = (missing + run.length - 1) / run.length;
            if (passed >= run.count) break;
            parts[rank - 1].end = parts[rank].begin = run.first_subject + passed;
        }
        letters_before += run.letters().size();
    });
    return parts;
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

Division choose_division(const SubjectSet& subjects, QueryQueue& queries, int ranks) {
    if (subjects.totals().letters > kSmallDatabaseLetters) return Division::database;
    QueryDealer dealer(ranks);
    const std::size_t enough = kQueriesToBalance * ranks;
    queries.read_ahead(enough, kMostBytesAhead);
    for (std::size_t i = 0; i < std::min(enough, queries.waiting().size()); ++i)
        (void)dealer.rank_of_next(queries.waiting()[i].sequence);
    const bool is_even =
        dealer.largest_share() <= kImbalanceForWholeLists * largest_share_of_database(subjects, ranks);
    return is_even ? Division::queries : Division::database;
}

}  // namespace strandline
