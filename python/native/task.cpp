#include "python/native/task.hpp"

#include <pthread.h>
#include <unistd.h>

#include <set>
#include <system_error>
#include <thread>
#include <utility>

#include "search/engine.hpp"

namespace strandline::python {
namespace {

constexpr std::size_t kMostUnfetched = 4;
constexpr std::chrono::seconds kPatienceOfCancel(1), kPatienceOfExit(3);

struct RunningTasks {
    std::mutex mutex;
    std::condition_variable one_ended;
    std::set<std::shared_ptr<Mailbox>> mailboxes;
};

// It is never destroyed, since a worker may outlast main. A forked child has no workers, and starts afresh.
RunningTasks& running_tasks() {
    static RunningTasks* tasks = [] {
        pthread_atfork(nullptr, nullptr, [] { tasks = new RunningTasks; });
        return new RunningTasks;
    }();
    return *tasks;
}

void strike_off(const std::shared_ptr<Mailbox>& mailbox) {
    RunningTasks& tasks = running_tasks();
    const std::lock_guard lock(tasks.mutex);
    tasks.mailboxes.erase(mailbox);
    tasks.one_ended.notify_all();
}

class InputStream final : private std::streambuf, public std::istream {
public:
    explicit InputStream(std::shared_ptr<Mailbox> mailbox)
        : std::istream(this), mailbox_(std::move(mailbox)) {}

private:
    std::streambuf::int_type underflow() override {
        using Traits = std::streambuf::traits_type;
        do {
            std::optional<Parcel> parcel = mailbox_->receive();
            if (!parcel) return Traits::eof();
            bytes_ = std::get<std::string>(std::move(*parcel));
        } while (bytes_.empty());
        setg(bytes_.data(), bytes_.data(), bytes_.data() + bytes_.size());
        return Traits::to_int_type(bytes_.front());
    }

    std::shared_ptr<Mailbox> mailbox_;
    std::string bytes_;
};

}  // namespace

void Mailbox::deliver(Parcel parcel) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return delivered_.size() < kMostUnfetched || stop_.stop_requested(); });
    throw_if_stopped();
    delivered_.push_back(std::move(parcel));
    changed_.notify_all();
}

std::optional<Parcel> Mailbox::receive() {
    std::unique_lock lock(mutex_);
    wants_input_ = true;
    changed_.notify_all();
    changed_.wait(lock, [&] { return !wants_input_ || stop_.stop_requested(); });
    throw_if_stopped();
    return std::exchange(input_, std::nullopt);
}

std::shared_ptr<std::istream> Mailbox::input_stream() {
    return std::make_shared<InputStream>(shared_from_this());
}

Observer Mailbox::observer() {
    const std::shared_ptr<Mailbox> self = shared_from_this();
    return {.warn = sink_for(Message::Kind::warning),
            .note = sink_for(Message::Kind::note),
            .reading = [self](const ReadingProgress&) { self->throw_if_stopped(); },
            .writing = [self](double) { self->throw_if_stopped(); }};
}

MessageSink Mailbox::sink_for(Message::Kind kind) {
    return [self = shared_from_this(), kind](const std::string& text) { self->post({kind, text}); };
}

void Mailbox::throw_if_stopped() const {
    if (stop_.stop_requested()) throw Cancelled();
}

void Mailbox::stop() {
    stop_.request_stop();
    std::deque<Parcel> unfetched;  // A Run among them would keep this mailbox alive, through its observer.
    const std::lock_guard lock(mutex_);
    unfetched.swap(delivered_);
    changed_.notify_all();
}

void Mailbox::post(Message message) {
    const std::lock_guard lock(mutex_);
    messages_.push_back(std::move(message));
    changed_.notify_all();
}

void Mailbox::end(std::exception_ptr failure) {
    const std::lock_guard lock(mutex_);
    failure_ = std::move(failure);
    has_ended_ = true;
    changed_.notify_all();
}

Task::Task(std::function<void(Mailbox&)> work) : mailbox_(std::make_shared<Mailbox>()), process_(getpid()) {
    auto body = [mailbox = mailbox_, work = std::move(work)]() mutable {
        std::exception_ptr failure;
        try {
            // What the work holds, perhaps the last share of a GPU, is freed before the task counts as ended.
            std::exchange(work, nullptr)(*mailbox);
        } catch (...) {
            failure = std::current_exception();
        }
        mailbox->end(failure);
        strike_off(mailbox);
    };
    RunningTasks& tasks = running_tasks();
    const std::lock_guard lock(tasks.mutex);
    try {
        std::thread(std::move(body)).detach();
    } catch (const std::system_error& error) {
        throw Error(Fault::memory, std::string("cannot start a thread: ") + error.what());
    }
    tasks.mailboxes.insert(mailbox_);
}

Task::~Task() {
    if (getpid() == process_) mailbox_->stop();
}

void Task::wait(std::chrono::duration<double> longest) {
    Mailbox& box = *mailbox_;
    std::unique_lock lock(box.mutex_);
    box.changed_.wait_for(lock, longest, [&] {
        return !box.messages_.empty() || !box.delivered_.empty() || box.wants_input_ || box.has_ended_;
    });
}

std::vector<Message> Task::take_messages() {
    const std::lock_guard lock(mailbox_->mutex_);
    return std::exchange(mailbox_->messages_, {});
}

std::optional<Parcel> Task::take() {
    Mailbox& box = *mailbox_;
    const std::lock_guard lock(box.mutex_);
    if (box.delivered_.empty()) return std::nullopt;
    Parcel parcel = std::move(box.delivered_.front());
    box.delivered_.pop_front();
    box.changed_.notify_all();
    return parcel;
}

bool Task::wants_input() {
    const std::lock_guard lock(mailbox_->mutex_);
    return mailbox_->wants_input_;
}

bool Task::has_ended() {
    Mailbox& box = *mailbox_;
    const std::lock_guard lock(box.mutex_);
    box.throw_if_stopped();  // Parcels may have been dropped.
    if (!box.has_ended_ || !box.delivered_.empty() || !box.messages_.empty()) return false;
    if (box.failure_) std::rethrow_exception(box.failure_);
    return true;
}

void Task::give(std::optional<Parcel> input) {
    Mailbox& box = *mailbox_;
    const std::lock_guard lock(box.mutex_);
    box.input_ = std::move(input);
    box.wants_input_ = false;
    box.changed_.notify_all();
}

void Task::cancel() {
    if (getpid() != process_) return;
    Mailbox& box = *mailbox_;
    box.stop();
    std::unique_lock lock(box.mutex_);
    box.changed_.wait_for(lock, kPatienceOfCancel, [&] { return box.has_ended_; });
}

void cancel_all_tasks() {
    RunningTasks& tasks = running_tasks();
    std::unique_lock lock(tasks.mutex);
    for (const std::shared_ptr<Mailbox>& mailbox : tasks.mailboxes) mailbox->stop();
    tasks.one_ended.wait_for(lock, kPatienceOfExit, [&] { return tasks.mailboxes.empty(); });
}

}  // namespace strandline::python
