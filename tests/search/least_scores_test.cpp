#include "search/least_scores.hpp"

#include <gtest/gtest.h>

#include <random>

#include "scoring/schemes.hpp"

namespace strandline::testing {
namespace {

TEST(LeastScores, EqualThoseOfTheStatistics) {
    const Statistics statistics = find_statistics(make_scoring(Alphabet::protein)).value();
    const LeastScores remembered(0.001, {{10, 5000}, {10, 4998}});
    std::mt19937 random(1);
    const auto length = [&] { return 1 + random() % (random() % 50 == 0 ? 1U << 26 : 200); };
    for (int round = 0; round < 60'000; ++round) {
        const QueryStatistics query(statistics, length(), {100'000'000, 300'000});
        const double evalue = random() % 8 == 0 ? 10 : 0.001;
        const bool is_range = random() % 4 == 0;
        const std::uint32_t shortest = is_range ? 10 : length();
        const std::uint32_t longest = is_range ? 5000 - random() % 3 : shortest;
        ASSERT_EQ(remembered.of(query, evalue, shortest, longest), query.min_score(evalue, shortest, longest))
            << "round " << round;
    }
}

}  // namespace
}  // namespace strandline::testing
