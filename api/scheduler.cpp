#include "api/scheduler.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <utility>

#include "support/stopwatch.hpp"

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

}  // namespace

struct Scheduler::Member {
    [[nodiscard]] const std::deque<NumberedQuery>& queries() const {
        return task.search->queries().waiting();
    }
    [[nodiscard]] bool is_answered() const { return answered == queries().size(); }

    [[nodiscard]] bool can_share_with(const Member& other) const {
        const SearchOptions &mine = task.search->options(), &theirs = other.task.search->options();
        return !goes_alone && !other.goes_alone && class_of(seconds) == class_of(other.seconds) &&
               &task.search->searcher() == &other.task.search->searcher() && task.kind == other.task.kind &&
               mine.mode == theirs.mode && mine.has_profiles == theirs.has_profiles;
    }

    const ScheduledSearch task;
    const double seconds;  // Expected.
    Handle handle = 0;
    std::size_t answered = 0;              // Queries.
    bool goes_alone = false;               // It was in a scan that failed, and may be the cause.
    std::atomic<bool> is_dropped = false;  // It was withdrawn, or its sink has failed.
};

// One search for the unanswered queries of all its members.
class Scheduler::SharedScan {
public:
    explicit SharedScan(std::vector<std::shared_ptr<Member>> members) : members_(std::move(members)) {
        std::uint64_t letters = 0;
        for (const auto& member : members_) {
            seconds_ += member->seconds;
            letters += member->task.search->queries().letters_read();
        }
        cells_ = std::max(members_.front()->task.search->cells_of(letters), 1.0);
    }

    // A scan that takes far longer than was expected, as one with many alignments does, moves up.
    [[nodiscard]] int size_class() const {
        const int own = class_of(members_.front()->seconds);
        const double elapsed = clock_.seconds();
        return elapsed > 1 + 3 * seconds_ ? std::max(std::min(own + 1, kLastClass), class_of(elapsed)) : own;
    }

    void drop(Handle handle) {
        for (const auto& member : members_)
            if (member->handle == handle) member->is_dropped = true;
        if (std::ranges::all_of(members_, [](const auto& member) { return member->is_dropped.load(); }))
            stop();
    }

    // It has only its alignments left.
    [[nodiscard]] bool is_finishing() const { return is_finishing_; }

    void stop() { stop_.request_stop(); }

    // Returns the members that must be tried again.
    [[nodiscard]] std::list<std::shared_ptr<Member>> run(const std::function<void()>& on_finishing) {
        ScanOutcome outcome{.shared_with = members_.size() - 1};
        std::exception_ptr failure;
        try {
            advance(0);
            const auto follow = [&](const SearchProgress& progress) {
                const double share = std::min(progress.cells_done / cells_, 1.0);
                advance(share);
                if (share > 0.999 && !is_finishing_.exchange(true)) on_finishing();
            };
            Search search = members_.front()->task.search->twin(queries(), {.searching = follow});
            outcome.scan_seconds =
                search.run([this](auto&& results) { hand_out(results); }, stop_.get_token()).scan_seconds;
        } catch (...) {
            failure = std::current_exception();
        }
        std::list<std::shared_ptr<Member>> again;
        for (const auto& member : members_) {
            if (member->is_dropped || stop_.stop_requested()) continue;
            outcome.failure = member->is_answered() ? nullptr : failure;
            if (!outcome.failure || members_.size() == 1) {
                member->task.end(outcome);
            } else {
                member->goes_alone = true;
                again.push_back(member);
            }
        }
        return again;
    }

private:
    // Only a lone member can have some answers already.
    [[nodiscard]] SequenceStream queries() const {
        return [this, member = members_.begin(), next = members_.front()->answered](Sequence& query) mutable {
            for (; member != members_.end(); ++member, next = 0) {
                if (next == (*member)->queries().size()) continue;
                query = (*member)->queries()[next++].sequence;
                return true;
            }
            return false;
        };
    }

    void advance(double share) const {
        for (const auto& member : members_) member->task.advance(share);
    }

    void hand_out(std::vector<QueryResult>& results) {
        for (auto result = results.begin(); result != results.end();) {
            while (members_.at(receiver_)->is_answered()) ++receiver_;
            Member& member = *members_[receiver_];
            std::vector<QueryResult> own;
            for (; result != results.end() && !member.is_answered(); ++result) {
                result->number = member.queries()[member.answered].number;
                if (result->is_last_round) ++member.answered;
                own.push_back(std::move(*result));
            }
            try {
                if (!member.is_dropped) member.task.write(std::move(own));
            } catch (...) {
                drop(member.handle);
                member.task.end({std::current_exception()});
            }
        }
    }

    const std::vector<std::shared_ptr<Member>> members_;
    const Stopwatch clock_;
    double seconds_ = 0, cells_ = 0;  // Expected.
    std::stop_source stop_;
    std::atomic<bool> is_finishing_ = false;
    std::size_t receiver_ = 0;  // The member whose results come next.
};

Scheduler::Scheduler() {
    for (unsigned i = 0; i < kMostScans; ++i)
        workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

Scheduler::~Scheduler() {
    for (std::jthread& worker : workers_) worker.request_stop();
}

Scheduler::Handle Scheduler::submit(ScheduledSearch search) {
    const double seconds = search.search->estimate_scan().seconds;
    const std::shared_ptr<Member> member(new Member{std::move(search), seconds});
    const std::lock_guard lock(mutex_);
    member->handle = ++last_handle_;
    waiting_.push_back(member);
    tell_of_change();
    return member->handle;
}

void Scheduler::withdraw(Handle handle) {
    const std::lock_guard lock(mutex_);
    waiting_.remove_if([&](const auto& member) { return member->handle == handle; });
    for (const auto& scan : running_) scan->drop(handle);
}

void Scheduler::tell_of_change() {
    ++changes_;
    changed_.notify_one();
}

void Scheduler::work(const std::stop_token& stop) {
    constexpr std::chrono::milliseconds kTimeToLookForOverdueScans(200);
    std::unique_lock lock(mutex_);
    while (!stop.stop_requested()) {
        const std::shared_ptr<SharedScan> scan = next_scan();
        if (!scan) {
            const auto has_news = [this, seen = changes_] { return changes_ != seen; };
            changed_.wait_for(lock, stop, kTimeToLookForOverdueScans, has_news);
            continue;
        }
        running_.push_back(scan);
        lock.unlock();
        const std::stop_callback stop_scan(stop, [&] { scan->stop(); });
        std::list<std::shared_ptr<Member>> again = scan->run([this] {
            const std::lock_guard its_lock(mutex_);
            tell_of_change();
        });
        lock.lock();
        running_.remove(scan);
        again.remove_if([](const auto& member) { return member->is_dropped.load(); });
        waiting_.splice(waiting_.begin(), again);
    }
}

std::shared_ptr<Scheduler::SharedScan> Scheduler::next_scan() {
    // A class has room for one scan that runs, beside one that is finishing.
    std::array<int, kLastClass + 1> load{};
    for (const auto& scan : running_) load.at(scan->size_class()) += scan->is_finishing() ? 1 : 2;
    auto next = std::ranges::find_if(
        waiting_, [&](const auto& member) { return load.at(class_of(member->seconds)) < 2; });
    if (next == waiting_.end()) return nullptr;

    std::vector<std::shared_ptr<Member>> members = {*next};
    const Member& first = *members.front();
    double room = most_seconds_of(class_of(first.seconds) + 1) - first.seconds;
    for (next = waiting_.erase(next); next != waiting_.end();) {
        if ((*next)->seconds > room || !(*next)->can_share_with(first)) {
            ++next;
            continue;
        }
        room -= (*next)->seconds;
        members.push_back(*next);
        next = waiting_.erase(next);
    }
    return std::make_shared<SharedScan>(std::move(members));
}

}  // namespace strandline
