// Hangs up on clients that are too slow. A limit on silence would not do, since a byte now and then resets
// it.
#pragma once
#include <cstddef>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "server/limits.hpp"
#include "support/stopwatch.hpp"

namespace strandline::server {

// Knows connections by their sockets, which it shuts down but never closes. Safe from any thread.
class Connections {
public:
    // With more, a new one takes the place of the one that has been longest without a whole request.
    static constexpr std::size_t kMost = 500;

    enum class Stage { receiving, working, sending };

    explicit Connections(const Limits& limits);

    void open(int socket);
    void enter(int socket, Stage stage);
    void close(int socket);

    // The clients that wait for an answer, or are taking one.
    [[nodiscard]] std::size_t busy() const;

private:
    struct Entry {
        Stage stage;
        Stopwatch clock = {};
    };

    void hang_up_on_the_slow();

    const Limits& limits_;
    mutable std::mutex mutex_;
    std::unordered_map<int, Entry> entries_;  // Without those that have been hung up on.
    std::jthread timekeeper_;
};

}  // namespace strandline::server
