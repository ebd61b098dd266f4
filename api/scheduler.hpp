// Runs the searches of many clients. Those that wait together share a scan, and none waits for a far larger
// one.
#pragma once
#include <condition_variable>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "api/shared_scan.hpp"

namespace strandline {

// Searches are sorted into classes by their expected time, each eight times as long as the last. A class runs
// one scan at a time, for its oldest search and others of that kind. The classes run beside each other.
// Safe from any thread.
class Scheduler {
public:
    using Handle = std::uint64_t;
    static constexpr unsigned kMostScans = 8;  // At once.

    Scheduler();
    // Stops the scans. Searches that have not ended hear no more.
    ~Scheduler();
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;

    [[nodiscard]] Handle submit(ScheduledSearch search);
    // The search will not be completed, though calls for it may be under way. It may have ended already.
    void withdraw(Handle handle);

private:
    using Line = std::list<std::shared_ptr<Passenger>>;

    void work(const std::stop_token& stop);
    void stop_scans_that_hold_others_up();
    // These need the lock.
    [[nodiscard]] Line::iterator next_in_line();
    [[nodiscard]] std::shared_ptr<SharedScan> board(Line::iterator first);

    std::mutex mutex_;  // Guards the next three.
    Handle last_handle_ = 0;
    Line waiting_;  // Oldest first, here and in the next.
    std::list<std::shared_ptr<SharedScan>> running_;
    std::condition_variable_any may_start_;
    std::vector<std::jthread> workers_;
    std::jthread supervisor_;
};

}  // namespace strandline
