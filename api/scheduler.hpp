// Runs the searches of many clients. Those that wait together share a scan, and none waits for a far larger
// one.
#pragma once
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "api/search.hpp"

namespace strandline {

struct ScanOutcome {
    std::exception_ptr failure = nullptr;
    double scan_seconds = 0;        // Of the scan that it shared.
    std::uint64_t shared_with = 0;  // The other searches in that scan.
};

// The scheduler's threads call the functions, of which `advance` may run beside `write`.
struct ScheduledSearch {
    // It has read all its queries, and is not run itself.
    std::shared_ptr<Search> search;
    // Searches of one searcher and kind share a scan, so their requests must be the same.
    std::string kind;
    std::function<void(double)> advance;  // Hears the share of the scan that is done, from 0.
    ResultSink write;                     // What it throws fails this search alone.
    std::function<void(const ScanOutcome&)> end;
};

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
    struct Member;
    class SharedScan;

    void work(const std::stop_token& stop);
    // These need the lock.
    [[nodiscard]] std::shared_ptr<SharedScan> next_scan();
    void tell_of_change();

    std::mutex mutex_;  // Guards the next four.
    Handle last_handle_ = 0;
    std::uint64_t changes_ = 0;                   // That may let a scan start.
    std::list<std::shared_ptr<Member>> waiting_;  // Oldest first.
    std::list<std::shared_ptr<SharedScan>> running_;
    std::condition_variable_any changed_;
    std::vector<std::jthread> workers_;
};

}  // namespace strandline
