#include "support/thread_pool.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>
#include <vector>

namespace strandline {
namespace {

TEST(ThreadPool, NestedLoopsRunEveryStepOnce) {
    for (const unsigned threads : {1, 2, 5}) {
        ThreadPool pool(threads);
        std::vector<int> runs(std::size_t{20} * 30);
        pool.for_each(20,
                      [&](std::size_t i) { pool.for_each(30, [&](std::size_t j) { ++runs[30 * i + j]; }); });
        EXPECT_EQ(runs, std::vector(runs.size(), 1));
    }
}

TEST(ThreadPool, GroupedStepsRunOnceEach) {
    ThreadPool pool(3);
    for (const std::size_t count : {0, 1, 97, 10'001}) {
        std::vector<int> runs(count);
        pool.for_each_of_many(count, [&](std::size_t i) { ++runs.at(i); });
        EXPECT_EQ(runs, std::vector(count, 1));
    }
}

TEST(ThreadPool, AFailureArrivesAfterTheRunningStepsHaveEnded) {
    ThreadPool pool(4);
    std::atomic<int> running = 0;
    const auto step = [&](std::size_t i) {
        if (i == 10) throw std::range_error("step 10");
        ++running;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        --running;
    };
    EXPECT_THROW(pool.for_each(100, step), std::range_error);
    EXPECT_EQ(running, 0);
    std::atomic<std::size_t> sum = 0;
    pool.for_each(5, [&](std::size_t i) { sum += i; });
    EXPECT_EQ(sum, 10);
}

}  // namespace
}  // namespace strandline
