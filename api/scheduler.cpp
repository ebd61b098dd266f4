#include "api/scheduler.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <utility>

#include "support/repeater.hpp"

namespace strandline {
namespace {

constexpr double kSecondsOfFirstClass = 0.25, kStepOfClasses = 8;
constexpr int kLastClass = 5;

double most_seconds_of(int size_class) { return kSecondsOfFirstClass * std::pow(kStepOfClasses, size_class); }

int class_of(double seconds) {
    int size_class = 0;
    while (size_class < kLastClass && seconds > most_seconds_of(size_class)) ++size_class;
    return size_class;
}

// Estimates leave out the alignments, which for repeats can take thousands of times as long as the scan.
double patience_with(const SharedScan& scan) { return 1 + 3 * scan.expected_seconds(); }
bool is_overdue(const SharedScan& scan) { return scan.seconds() > patience_with(scan); }

// One that is overdue moves up.
int class_of(const SharedScan& scan) {
    const int own = class_of(scan.passengers().front()->seconds);
    return is_overdue(scan) ? std::max(std::min(own + 1, kLastClass), class_of(scan.seconds())) : own;
}

}  // namespace

Scheduler::Scheduler() {
    for (unsigned i = 0; i < kMostScans; ++i)
        workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    supervisor_ = repeat_every(std::chrono::milliseconds(200), [this] {
        stop_scans_that_hold_others_up();
        may_start_.notify_one();  // Some scan may have moved up.
    });
}

Scheduler::~Scheduler() {
    for (std::jthread& worker : workers_) worker.request_stop();
}

Scheduler::Handle Scheduler::submit(ScheduledSearch search) {
    const auto passenger = std::make_shared<Passenger>(std::move(search));
    const std::lock_guard lock(mutex_);
    passenger->handle = ++last_handle_;
    waiting_.push_back(passenger);
    may_start_.notify_one();
    return passenger->handle;
}

void Scheduler::withdraw(Handle handle) {
    const std::lock_guard lock(mutex_);
    waiting_.remove_if([&](const auto& passenger) { return passenger->handle == handle; });
    for (const auto& scan : running_) scan->drop(handle);
}

void Scheduler::work(const std::stop_token& stop) {
    while (true) {
        std::shared_ptr<SharedScan>
            scan;  // It may be the last to hold large results, so it outlives the lock.
        std::unique_lock lock(mutex_);
        Line::iterator first;
        may_start_.wait(lock, stop, [&] { return (first = next_in_line()) != waiting_.end(); });
        if (stop.stop_requested()) return;
        scan = running_.emplace_back(board(first));
        lock.unlock();

        const std::stop_callback stop_scan(stop, [&] { scan->stop(); });
        Passengers again = scan->run([this] {
            const std::lock_guard its_lock(mutex_);
            may_start_.notify_one();
        });
        lock.lock();
        running_.remove(scan);
        std::erase_if(again, [](const auto& passenger) { return passenger->has_left.load(); });
        // One that was stopped on its own has shown what it takes at least.
        if (scan->passengers().size() == 1 && !again.empty())
            again.front()->seconds = std::max(again.front()->seconds, scan->seconds());
        waiting_.insert(waiting_.begin(), again.begin(), again.end());
    }
}

void Scheduler::stop_scans_that_hold_others_up() {
    const std::lock_guard lock(mutex_);
    // All wait for the slowest alignment of a shared scan. They do better alone.
    for (const auto& scan : running_)
        if (scan->passengers().size() > 1 && scan->quiet_seconds() > 2 * patience_with(*scan)) scan->stop();

    // The last worker is for small searches, so the youngest of those that only seemed small gives it back.
    if (running_.size() < kMostScans || next_in_line() == waiting_.end()) return;
    if (std::ranges::any_of(running_, [](const auto& scan) { return scan->is_stopping(); })) return;
    const auto impostor = std::find_if(running_.rbegin(), running_.rend(), [](const auto& scan) {
        return is_overdue(*scan) && class_of(scan->passengers().front()->seconds) == 0;
    });
    if (impostor != running_.rend()) (*impostor)->stop();
}

Scheduler::Line::iterator Scheduler::next_in_line() {
    // A class has room for one scan that runs, beside one that is finishing.
    std::array<int, kLastClass + 1> load{};
    for (const auto& scan : running_) load.at(class_of(*scan)) += scan->is_finishing() ? 1 : 2;
    return std::ranges::find_if(waiting_, [&](const auto& passenger) {
        const int size_class = class_of(passenger->seconds);
        return load.at(size_class) < 2 && (size_class == 0 || running_.size() + 1 < kMostScans);
    });
}

std::shared_ptr<SharedScan> Scheduler::board(Line::iterator first) {
    Passengers passengers = {*first};
    const Passenger& oldest = *passengers.front();
    const int size_class = class_of(oldest.seconds);
    double room = most_seconds_of(size_class + 1) - oldest.seconds;
    for (auto next = waiting_.erase(first); next != waiting_.end();) {
        const Passenger& other = **next;
        if (other.seconds > room || class_of(other.seconds) != size_class || !other.can_share_with(oldest)) {
            ++next;
            continue;
        }
        room -= other.seconds;
        passengers.push_back(*next);
        next = waiting_.erase(next);
    }
    return std::make_shared<SharedScan>(std::move(passengers));
}

}  // namespace strandline
