// One client's searches, from their submission until their results are dropped.
#pragma once
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/report.hpp"
#include "api/scheduler.hpp"
#include "server/order.hpp"
#include "support/stopwatch.hpp"

namespace strandline::server {

enum class JobState { waiting, running, done, failed, cancelled };

struct JobStatus {
    JobState state = JobState::waiting;
    std::string_view database, mode;      // Of its first search. A mode is "blastp" or the like.
    double progress = 0;                  // Of the scans, from 0 to 1.
    std::uint64_t queries = 0, hits = 0;  // The hits are those so far.
    double expected_seconds = 0;          // Of the scans, with the device to themselves.
    double waiting_seconds = 0, running_seconds = 0;
    double scan_seconds = 0;        // Once it is done.
    std::uint64_t shared_with = 0;  // The other jobs in its scans.
    std::vector<std::string> warnings = {};
    std::optional<HttpError> failure = std::nullopt;  // If it has failed or was cancelled.

    [[nodiscard]] bool has_ended() const { return state > JobState::running; }
};

// One search of a job.
struct JobPart {
    const ServedDatabase& database;
    Fields output_options;
    std::shared_ptr<Search> search;
    std::vector<QueryResult> results = {};  // One for each query, in their order.
};

// Safe from any thread.
class Job : public std::enable_shared_from_this<Job> {
public:
    // Throws as `prepare` does, or if the store has no room.
    Job(std::span<const Order> orders, std::string its_purpose, const Limits& limits, Budget& store,
        Budget& transit, Scheduler& scheduler);

    void start();
    // Unless it has ended, it ends in this state, and its searches are dropped.
    void abort(JobState state, const HttpError& reason);

    [[nodiscard]] JobStatus status() const;
    // The status once the job has ended, or after so long.
    [[nodiscard]] JobStatus wait(double seconds) const;
    // Empty until it has ended.
    [[nodiscard]] std::optional<double> seconds_since_end() const;
    // One for each order. Throws the job's failure, or HttpError 409 if it has not ended.
    [[nodiscard]] const std::vector<JobPart>& parts() const;

    const std::string ticket;   // 128 random bits.
    const std::string purpose;  // Whatever its route must remember.

private:
    void advance(std::size_t part, double share);
    void store(std::size_t part, std::vector<QueryResult>&& results);
    void end_part(const ScanOutcome& outcome);
    // These need the lock once the job has started.
    void warn(const std::string& message);
    void check_fits_in_store(std::uint64_t more_bytes) const;
    void end(JobState state);

    const Limits& limits_;
    Budget& store_;
    Scheduler& scheduler_;
    const Stopwatch clock_;

    mutable std::mutex mutex_;  // Guards the rest, but for the parts of a job that is done.
    mutable std::condition_variable ended_;
    JobStatus status_;
    ResultCounts counts_;
    std::optional<double> started_at_, ended_at_;  // On the clock.
    std::vector<JobPart> parts_;
    std::vector<std::string> kinds_;  // Of each part, until the start.
    std::vector<double> shares_done_;
    std::vector<Scheduler::Handle> handles_;
    std::size_t parts_ended_ = 0;
    Lease own_memory_, query_memory_, hit_memory_;
};

}  // namespace strandline::server
