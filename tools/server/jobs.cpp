#include "server/jobs.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "program/text.hpp"
#include "support/repeater.hpp"

namespace strandline::server {
namespace {

HttpError cancelled() { return {410, "the job was cancelled"}; }
HttpError stopping() { return {503, "the server is stopping"}; }

}  // namespace

Jobs::Jobs(const Limits& limits, Budget& transit)
    : limits_(limits),
      transit_(transit),
      store_(limits.stored_bytes, "queries and results", [this] { return drop_oldest_fetched(); }),
      timekeeper_(repeat_every(std::chrono::milliseconds(500), [this] { enforce_times(); })) {}

Jobs::~Jobs() { close(); }

std::shared_ptr<Job> Jobs::submit(std::span<const Order> orders, std::string purpose) {
    std::unique_lock lock(mutex_);
    require_room();  // Before the work of reading the queries, too.
    lock.unlock();
    auto job = std::make_shared<Job>(orders, std::move(purpose), limits_, store_, transit_, scheduler_);
    lock.lock();
    require_room();
    entries_[job->ticket] = {job};
    unfinished_.push_back(job);
    job->start();
    return job;
}

std::shared_ptr<Job> Jobs::find(const std::string& ticket) const {
    const std::lock_guard lock(mutex_);
    if (const auto found = entries_.find(ticket); found != entries_.end()) return found->second.job;
    throw HttpError(404, fmt::format("no job has this ticket; results are kept for {} after a job's end, and "
                                     "may go sooner once they have been fetched",
                                     readable_time(limits_.keep_seconds)));
}

void Jobs::mark_fetched(const Job& job) {
    std::unique_lock lock(mutex_);
    const auto found = entries_.find(job.ticket);
    if (found == entries_.end()) return;
    auto& place = found->second.among_fetched;
    if (place) fetched_.erase(*place);
    place = fetched_.insert(fetched_.end(), job.ticket);
    const bool has_too_many = fetched_.size() > limits_.jobs;
    lock.unlock();
    if (has_too_many) drop_oldest_fetched();
}

void Jobs::cancel(Job& job) {
    job.abort(JobState::cancelled, cancelled());
    mark_fetched(job);
}

void Jobs::forget(Job& job) {
    job.abort(JobState::cancelled, cancelled());
    const std::lock_guard lock(mutex_);
    remove(job.ticket);
}

void Jobs::close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    for (const std::shared_ptr<Job>& job : unfinished_) job->abort(JobState::cancelled, stopping());
}

Health Jobs::health() {
    const std::lock_guard lock(mutex_);
    pass_over_ended();
    Health health{.kept = entries_.size(), .stored_bytes = store_.used(), .fault = fault_};
    for (const std::shared_ptr<Job>& job : unfinished_)
        ++(job->status().state == JobState::waiting ? health.waiting : health.running);
    return health;
}

void Jobs::require_room() {
    if (is_closed_) throw stopping();
    pass_over_ended();
    if (unfinished_.size() >= limits_.jobs)
        throw HttpError(
            429, fmt::format("the queue is full, with {}; try again later", counted(limits_.jobs, "job")));
}

void Jobs::pass_over_ended() {
    std::erase_if(unfinished_, [this](const auto& job) {
        if (!job->seconds_since_end()) return false;
        const std::optional<HttpError> failure = job->status().failure;
        if (!failure) fault_.reset();
        if (failure && failure->status == 500) fault_ = failure->what();
        return true;
    });
}

std::shared_ptr<Job> Jobs::remove(const std::string& ticket) {
    auto node = entries_.extract(ticket);
    if (node.empty()) return nullptr;
    if (const auto place = node.mapped().among_fetched) fetched_.erase(*place);
    return std::move(node.mapped().job);
}

bool Jobs::drop_oldest_fetched() {
    std::shared_ptr<Job> dropped;  // Its results are freed outside the lock.
    const std::lock_guard lock(mutex_);
    pass_over_ended();
    if (!fetched_.empty()) dropped = remove(fetched_.front());
    return dropped != nullptr;
}

void Jobs::enforce_times() {
    std::vector<std::shared_ptr<Job>> expired;
    const std::lock_guard lock(mutex_);
    pass_over_ended();
    for (const std::shared_ptr<Job>& job : unfinished_)
        if (job->status().running_seconds > limits_.running_seconds())
            job->abort(JobState::failed, {413, "the job ran for longer than the limit of " +
                                                   readable_time(limits_.running_seconds())});
    for (const auto& [ticket, entry] : entries_)
        if (entry.job->seconds_since_end().value_or(0) > limits_.keep_seconds) expired.push_back(entry.job);
    for (const std::shared_ptr<Job>& job : expired) remove(job->ticket);
}

}  // namespace strandline::server
