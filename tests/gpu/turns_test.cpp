#include "gpu/turns.hpp"

#include <gtest/gtest.h>

#include <future>
#include <stdexcept>
#include <vector>

namespace strandline::gpu {
namespace {

// Returns once the thread stands in line.
std::future<void> line_up(Turns& turns, const std::function<void()>& in_turn) {
    std::promise<void> waits;
    std::future<void> is_waiting = waits.get_future();
    auto done = std::async(std::launch::async, [&turns, in_turn, waits = std::move(waits)]() mutable {
        const Turn turn(turns, [&] { std::exchange(waits, {}).set_value(); });
        in_turn();
    });
    is_waiting.wait();
    return done;
}

TEST(Turns, ComeInTheOrderOfAsking) {
    Turns turns(0);
    std::vector<int> order;
    std::vector<std::future<void>> others;
    others.reserve(3);
    {
        const Turn first(turns, [] {});
        for (int i = 0; i < 3; ++i) others.push_back(line_up(turns, [&order, i] { order.push_back(i); }));
        EXPECT_TRUE(order.empty());
    }
    others.clear();
    EXPECT_EQ(order, (std::vector{0, 1, 2}));
}

TEST(Turns, EndOnlyIfTheTimeIsUpAndAnotherWaits) {
    for (const double seconds : {0, 1000}) {
        Turns turns(seconds);
        std::future<void> other;
        const Turn turn(turns, [] {});
        EXPECT_FALSE(turn.is_over());
        other = line_up(turns, [] {});
        EXPECT_EQ(turn.is_over(), seconds == 0);
    }
}

TEST(Turns, OneWhoGivesUpLeavesTheLine) {
    Turns turns(0);
    const Turn turn(turns, [] {});
    EXPECT_THROW(Turn(turns, [] { throw std::runtime_error("cancelled"); }), std::runtime_error);
    EXPECT_FALSE(turn.is_over());
}

}  // namespace
}  // namespace strandline::gpu
