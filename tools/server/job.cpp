#include "server/job.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <numeric>
#include <system_error>

#include "program/text.hpp"
#include "report/labels.hpp"
#include "search/finisher.hpp"
#include "server/client_options.hpp"

namespace strandline::server {
namespace {

// Of a job and of each of its searches, with their scoring tables.
constexpr std::uint64_t kFixedBytes = 8 << 10;
constexpr std::size_t kMostWarnings = 20, kLongestWarning = 400;

std::string new_ticket() {
    std::array<std::uint64_t, 2> bits{};
    if (getentropy(bits.data(), sizeof bits) != 0) throw std::system_error(errno, std::generic_category());
    return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

}  // namespace

Job::Job(std::span<const Order> orders, std::string its_purpose, const Limits& limits, Budget& store,
         Budget& transit, Scheduler& scheduler)
    : ticket(new_ticket()),
      purpose(std::move(its_purpose)),
      limits_(limits),
      store_(store),
      scheduler_(scheduler),
      shares_done_(orders.size()) {
    check_fits_in_store(kFixedBytes);
    own_memory_ = {store, kFixedBytes};
    for (const Order& order : orders) {
        PreparedSearch prepared =
            prepare(order, limits, transit, [this](const std::string& message) { warn(message); });
        check_fits_in_store(kFixedBytes + prepared.bytes);
        query_memory_.add({store, kFixedBytes + prepared.bytes});
        status_.queries += prepared.search->queries().queries_read();
        status_.expected_seconds += prepared.search->estimate_scan().seconds;
        Fields output_options = order.options;
        std::erase_if(output_options, [](const auto& option) { return !is_output_option(option.first); });
        parts_.push_back({order.database, std::move(output_options), std::move(prepared.search)});
        kinds_.push_back(std::move(prepared.kind));
    }
    status_.database = parts_.front().database.name;
    status_.mode = program_name(parts_.front().search->options().mode);
}

void Job::start() {
    const std::lock_guard lock(mutex_);
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        const std::shared_ptr<Job> self = shared_from_this();
        handles_.push_back(scheduler_.submit(
            {.search = parts_[part].search,
             .kind = std::move(kinds_[part]),
             .advance = [self, part](double share) { self->advance(part, share); },
             .write = [self,
                       part](std::vector<QueryResult>&& results) { self->store(part, std::move(results)); },
             .end = [self](const ScanOutcome& outcome) { self->end_part(outcome); }}));
    }
}

void Job::abort(JobState state, const HttpError& reason) {
    const std::lock_guard lock(mutex_);
    if (status_.has_ended()) return;
    for (const Scheduler::Handle handle : handles_) scheduler_.withdraw(handle);
    parts_.clear();
    query_memory_ = {};
    hit_memory_ = {};
    status_.failure = reason;
    end(state);
}

JobStatus Job::status() const { return wait(0); }

JobStatus Job::wait(double seconds) const {
    std::unique_lock lock(mutex_);
    if (seconds > 0)
        ended_.wait_for(lock, std::chrono::duration<double>(seconds), [&] { return status_.has_ended(); });
    JobStatus status = status_;
    const double now = ended_at_.value_or(clock_.seconds());
    status.waiting_seconds = started_at_.value_or(now);
    status.running_seconds = now - status.waiting_seconds;
    status.progress = status.state == JobState::done
                          ? 1
                          : std::reduce(shares_done_.begin(), shares_done_.end()) / shares_done_.size();
    return status;
}

std::optional<double> Job::seconds_since_end() const {
    const std::lock_guard lock(mutex_);
    return ended_at_ ? std::optional(clock_.seconds() - *ended_at_) : std::nullopt;
}

const std::vector<JobPart>& Job::parts() const {
    const std::lock_guard lock(mutex_);
    if (status_.failure) throw HttpError(*status_.failure);
    if (!status_.has_ended()) throw HttpError(409, "the job has not ended yet");
    return parts_;
}

void Job::warn(const std::string& message) {
    if (status_.warnings.size() < kMostWarnings)
        status_.warnings.push_back(message.substr(0, kLongestWarning));
}

void Job::check_fits_in_store(std::uint64_t more_bytes) const {
    if (own_memory_.bytes() + query_memory_.bytes() + hit_memory_.bytes() + more_bytes > limits_.stored_bytes)
        throw HttpError(413, fmt::format("the job needs more than the server's {} for queries and results",
                                         readable_bytes(limits_.stored_bytes)));
}

void Job::advance(std::size_t part, double share) {
    const std::lock_guard lock(mutex_);
    if (status_.has_ended()) return;
    if (std::exchange(status_.state, JobState::running) == JobState::waiting) started_at_ = clock_.seconds();
    shares_done_[part] = std::max(shares_done_[part], share);
}

void Job::store(std::size_t part, std::vector<QueryResult>&& results) {
    std::uint64_t bytes = 0;
    for (const QueryResult& result : results) bytes += bytes_of(result);
    std::unique_lock lock(mutex_);
    if (hit_memory_.bytes() + bytes > limits_.result_bytes)
        throw HttpError(
            413,
            fmt::format("the hits take more than the limit of {}; send fewer queries, or ask for fewer hits",
                        readable_bytes(limits_.result_bytes)));
    check_fits_in_store(bytes);
    lock.unlock();  // Making room looks at other jobs.
    Lease memory(store_, bytes);
    lock.lock();
    if (status_.has_ended()) return;
    hit_memory_.add(std::move(memory));
    for (QueryResult& result : results) {
        counts_.add(result, parts_[part].search->options());
        parts_[part].results.push_back(std::move(result));
    }
    status_.hits = counts_.hits;
}

void Job::end_part(const ScanOutcome& outcome) {
    if (outcome.failure) return abort(JobState::failed, as_http_error(outcome.failure));
    const std::lock_guard lock(mutex_);
    if (status_.has_ended()) return;
    status_.scan_seconds += outcome.scan_seconds;
    status_.shared_with += outcome.shared_with;
    if (++parts_ended_ < parts_.size()) return;
    counts_.warn_of_caps([this](const std::string& message) { warn(message); });
    end(JobState::done);
}

void Job::end(JobState state) {
    status_.state = state;
    ended_at_ = clock_.seconds();
    ended_.notify_all();
}

}  // namespace strandline::server
