// Worker threads that share out the iterations of loops.
#pragma once
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace strandline {

// The cores that this process may use, given its affinity mask and its container's CPU quota.
[[nodiscard]] unsigned usable_cores();

class ThreadPool {
public:
    // `threads` counts the caller, so a pool of one starts no thread.
    explicit ThreadPool(unsigned threads);
    ~ThreadPool();
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    [[nodiscard]] unsigned size() const { return static_cast<unsigned>(workers_.size()) + 1; }

    // Calls body(0) ... body(count - 1), started in that order, and waits for all. Loops may nest and may
    // come from several threads. The first exception skips what has not started and is rethrown.
    void for_each(std::size_t count, const std::function<void(std::size_t)>& body);
    // The same for many quick calls, which threads take in groups.
    void for_each_of_many(std::size_t count, const std::function<void(std::size_t)>& body);

private:
    struct Loop;
    void work();
    void stop();
    void run_one(Loop& loop, std::unique_lock<std::mutex>& lock);

    std::mutex mutex_;
    std::condition_variable work_arrived_;
    std::vector<Loop*> open_loops_;  // Those with iterations not yet started, oldest first.
    bool stopping_ = false;
    std::vector<std::thread> workers_;
};

}  // namespace strandline
