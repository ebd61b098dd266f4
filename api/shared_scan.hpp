// One search that runs for the queries of several, and hands each its own results.
#pragma once
#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "api/search.hpp"
#include "support/stopwatch.hpp"

namespace strandline {

struct ScanOutcome {
    std::exception_ptr failure = nullptr;
    double scan_seconds = 0;        // Of the scan that it shared.
    std::uint64_t shared_with = 0;  // The other searches in that scan.
};

// The scan's threads call the functions, of which `advance` may run beside the others.
struct ScheduledSearch {
    // It has read all its queries, and is not run itself.
    std::shared_ptr<Search> search;
    // Searches of one searcher and kind share a scan, so their requests must be the same.
    std::string kind;
    std::function<void(double)> advance;  // Hears the share of the scan that is done, from 0.
    ResultSink write;                     // What it throws fails this search alone.
    std::function<void(const ScanOutcome&)> end;
};

// A search on its way through one scan or, if that is broken off, through several.
struct Passenger {
    explicit Passenger(ScheduledSearch scheduled);

    [[nodiscard]] const std::deque<NumberedQuery>& queries() const {
        return task.search->queries().waiting();
    }
    [[nodiscard]] bool is_answered() const { return answered == queries().size(); }
    [[nodiscard]] bool can_share_with(const Passenger& other) const;

    const ScheduledSearch task;
    double seconds;  // That it is expected to take.
    std::uint64_t handle = 0;
    std::size_t answered = 0;            // Queries.
    bool goes_alone = false;             // Its scan was broken off, and it may be the cause.
    std::atomic<bool> has_left = false;  // It has ended, or was withdrawn.
};

using Passengers = std::vector<std::shared_ptr<Passenger>>;

// While one thread runs it, others may call the rest.
class SharedScan {
public:
    explicit SharedScan(Passengers passengers);

    // Returns those that must go again: if it was stopped, or failed with several.
    [[nodiscard]] Passengers run(const std::function<void()>& on_finishing);
    void stop() { stop_.request_stop(); }
    // It stops once all have left.
    void drop(std::uint64_t handle);

    [[nodiscard]] const Passengers& passengers() const { return passengers_; }
    [[nodiscard]] double expected_seconds() const { return expected_seconds_; }
    [[nodiscard]] double seconds() const { return clock_.seconds(); }
    // Since it last scanned or wrote anything.
    [[nodiscard]] double quiet_seconds() const { return seconds() - active_at_; }
    // It has only its alignments left.
    [[nodiscard]] bool is_finishing() const { return is_finishing_; }
    [[nodiscard]] bool is_stopping() const { return stop_.stop_requested(); }

private:
    [[nodiscard]] SequenceStream unanswered_queries() const;
    void hand_out(std::vector<QueryResult>& results);
    void end(Passenger& passenger, double scan_seconds, std::exception_ptr failure = nullptr);

    const Passengers passengers_;
    const Stopwatch clock_;
    double expected_seconds_ = 0;
    std::stop_source stop_;
    std::atomic<double> active_at_ = 0, scanning_at_ = 0;  // On the clock.
    std::atomic<bool> is_finishing_ = false;
    std::size_t receiver_ = 0;  // The passenger whose results come next.
};

}  // namespace strandline
