#include "search/query_queue.hpp"

#include <gtest/gtest.h>

#include "common/planted_hits.hpp"

namespace strandline::testing {
namespace {

TEST(QueryQueue, ABatchPassesItsSizeOnlyWithASingleQuery) {
    const Sequences queries = {{0, 0, 0}, {0, 0, 0}, {0}, std::vector<Letter>(30), {0}};
    QueryQueue queue(stream_of(queries));
    for (const std::size_t size : {2, 1, 1, 1, 0})
        EXPECT_EQ(queue.take_batch({.letters = 12, .last_letters = 12, .overhead = 2}).size(), size);
}

TEST(QueryQueue, ABatchKeepsItsLimitsOnQueriesAndBytes) {
    const Sequences queries(40'000, std::vector<Letter>(100));
    QueryQueue queue(stream_of(queries));
    BatchSize size{.letters = 1 << 30, .last_letters = 1 << 30, .overhead = 0, .queries = 20'000};
    EXPECT_EQ(queue.take_batch(size).size(), 20'000);
    EXPECT_EQ(queue.queries_read(), 20'000);
    size.bytes = 1'050'000;
    size.query_bytes = {.each = 50'000, .per_letter = 500};
    EXPECT_EQ(queue.take_batch(size).size(), 10);
    EXPECT_EQ(queue.queries_read(), 20'011);
}

TEST(QueryQueue, QueriesKeepTheirNumbersWhenOthersAreSkippedOrDropped) {
    const Sequences queries(9, {0, 0});
    QueryQueue queue(stream_of(queries));
    queue.read_ahead(4, 1000);
    EXPECT_EQ(queue.queries_read(), 4);
    EXPECT_EQ(queue.skip().value().sequence.title, "q0");
    queue.keep_only([asked = 0](const Sequence&) mutable { return asked++ % 2 == 0; });
    std::string taken;
    for (const NumberedQuery& query : queue.take_batch({100, 100, 0}))
        taken += std::to_string(query.number) + query.sequence.title + ' ';
    EXPECT_EQ(taken, "1q1 3q3 5q5 7q7 ");
    EXPECT_TRUE(queue.has_ended());
    EXPECT_EQ(queue.letters_read(), 18);
    EXPECT_EQ(queue.letters_skipped(), 2);
}

}  // namespace
}  // namespace strandline::testing
