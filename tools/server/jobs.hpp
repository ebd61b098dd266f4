// All jobs by their tickets, within the limits on their number, time and age.
#pragma once
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <unordered_map>

#include "server/job.hpp"

namespace strandline::server {

struct Health {
    std::uint64_t waiting = 0, running = 0, kept = 0, stored_bytes = 0;
    // If the job that ran last failed by a fault of the server, as all do once a GPU is lost.
    std::optional<std::string> fault = std::nullopt;
};

// Safe from any thread. The limits and the budget must outlive it.
class Jobs {
public:
    Jobs(const Limits& limits, Budget& transit);
    ~Jobs();
    Jobs(const Jobs&) = delete;
    Jobs& operator=(const Jobs&) = delete;

    // Starts a job with a part for each order. Throws as Job does, or HttpError 429 if the queue is full.
    [[nodiscard]] std::shared_ptr<Job> submit(std::span<const Order> orders, std::string purpose = {});
    // Throws HttpError 404.
    [[nodiscard]] std::shared_ptr<Job> find(const std::string& ticket) const;

    // Its client has what it came for, so the job is the first to go when room is needed.
    void mark_fetched(const Job& job);
    // Its ticket goes on saying so.
    void cancel(Job& job);
    // Cancels it if need be.
    void forget(Job& job);
    // Ends every job, and refuses new ones.
    void close();

    [[nodiscard]] Health health();

private:
    struct Entry {
        std::shared_ptr<Job> job;
        std::optional<std::list<std::string>::iterator> among_fetched = std::nullopt;
    };

    // These need the lock.
    void require_room();
    void pass_over_ended();
    std::shared_ptr<Job> remove(const std::string& ticket);

    bool drop_oldest_fetched();
    void enforce_times();

    const Limits& limits_;
    Budget& transit_;
    Budget store_;
    mutable std::mutex mutex_;  // Guards the next five.
    std::unordered_map<std::string, Entry> entries_;
    std::list<std::string> fetched_;                // Tickets, oldest first.
    std::vector<std::shared_ptr<Job>> unfinished_;  // And some that have ended since.
    std::optional<std::string> fault_;
    bool is_closed_ = false;
    Scheduler scheduler_;
    std::jthread timekeeper_;
};

}  // namespace strandline::server
