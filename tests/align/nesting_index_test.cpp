#include "align/nesting_index.hpp"

#include <gtest/gtest.h>

#include "common/random_sequences.hpp"

namespace strandline {
namespace {

using namespace strandline::testing;

// Many of the ends lie at or beside a multiple of 512.
Interval random_interval(std::mt19937& random, int length) {
    const auto place = [&]() -> std::uint32_t {
        const int anywhere = between(random, 0, length - 1);
        return random() % 2 ? anywhere : std::max(anywhere / 512 * 512 + between(random, -1, 1), 0);
    };
    const std::uint32_t one = place(), other = place();
    return {std::min(one, other), std::max(one, other) + 1};
}

TEST(NestingIndex, CountsAsALookAtEveryEarlierAlignmentDoes) {
    std::mt19937 random(1);
    for (const auto [rows, columns] : {std::pair{300, 9000}, {9000, 300}, {5000, 5000}}) {
        NestingIndex index(rows, columns);
        std::vector<Alignment> earlier;
        std::uint32_t nested = 0;
        while (earlier.size() < 400) {
            const Alignment next{1, random_interval(random, rows), random_interval(random, columns), {}};
            const Nesting found = index.find(next.box(), earlier), expected = nesting_of(next.box(), earlier);
            ASSERT_EQ(found.around_middle, expected.around_middle);
            ASSERT_EQ(found.around_all, expected.around_all);
            nested += expected.around_all;
            if (random() % 4 != 0) earlier.push_back(next);
        }
        EXPECT_GT(nested, 100);
    }
}

}  // namespace
}  // namespace strandline
