#include "support/thread_pool.hpp"

#include <sched.h>

#include <algorithm>
#include <exception>
#include <string>
#include <system_error>

#include "support/cgroups.hpp"
#include "support/error.hpp"

namespace strandline {

unsigned usable_cores() {
    cpu_set_t allowed;
    unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                         ? static_cast<unsigned>(CPU_COUNT(&allowed))
                         : std::thread::hardware_concurrency();
    if (const auto quota = cpu_quota()) cores = std::min<std::uint64_t>(cores, *quota);
    return std::max(cores, 1U);
}

struct ThreadPool::Loop {
    const std::function<void(std::size_t)>& body;
    std::size_t count;
    std::size_t started = 0, running = 0;
    std::exception_ptr failure = nullptr;
    std::condition_variable ended = {};
};

ThreadPool::ThreadPool(unsigned threads) {
    try {
        for (unsigned i = 1; i < threads; ++i) workers_.emplace_back([this] { work(); });
    } catch (const std::system_error& error) {
        stop();
        throw Error(Fault::memory, "cannot start " + std::to_string(threads) + " threads: " + error.what());
    }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    work_arrived_.notify_all();
    for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::for_each(std::size_t count, const std::function<void(std::size_t)>& body) {
    if (count <= 1 || workers_.empty()) {
        for (std::size_t i = 0; i < count; ++i) body(i);
        return;
    }
    Loop loop{body, count};
    std::unique_lock lock(mutex_);
    open_loops_.push_back(&loop);
    work_arrived_.notify_all();
    while (loop.started < loop.count) run_one(loop, lock);
    loop.ended.wait(lock, [&] { return loop.running == 0; });
    if (loop.failure) std::rethrow_exception(loop.failure);
}

void ThreadPool::for_each_of_many(std::size_t count, const std::function<void(std::size_t)>& body) {
    const std::size_t group = std::clamp<std::size_t>(count / size() / 16, 1, 1024);
    for_each((count + group - 1) / group, [&](std::size_t task) {
        for (std::size_t i = task * group; i < std::min(count, (task + 1) * group); ++i) body(i);
    });
}

void ThreadPool::work() {
    std::unique_lock lock(mutex_);
    for (;;) {
        work_arrived_.wait(lock, [&] { return stopping_ || !open_loops_.empty(); });
        if (stopping_) return;
        // The newest loop first: it is the innermost, or one that a device is waiting for.
        run_one(*open_loops_.back(), lock);
    }
}

void ThreadPool::run_one(Loop& loop, std::unique_lock<std::mutex>& lock) {
    const std::size_t index = loop.started++;
    if (loop.started == loop.count) std::erase(open_loops_, &loop);
    ++loop.running;
    lock.unlock();
    std::exception_ptr failure;
    try {
        loop.body(index);
    } catch (...) {
        failure = std::current_exception();
    }
    lock.lock();
    if (failure && !loop.failure) {
        loop.failure = failure;
        loop.started = loop.count;
        std::erase(open_loops_, &loop);
    }
    if (--loop.running == 0 && loop.started == loop.count) loop.ended.notify_one();
}

}  // namespace strandline
