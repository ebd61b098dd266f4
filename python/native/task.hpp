// Work on a thread of its own, which never touches Python. A Python thread brings its input and fetches its
// output, and so stays free to see signals.
#pragma once
#include <sys/types.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <istream>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include "api/lookup.hpp"
#include "api/observer.hpp"

namespace strandline::python {

struct OpenDatabase;
struct Page;
struct Run;
struct Table;

// What travels between the two threads. A string is bytes.
using Parcel = std::variant<std::string, std::vector<PartText>, std::shared_ptr<OpenDatabase>,
                            std::shared_ptr<Page>, std::shared_ptr<Run>, std::shared_ptr<Table>>;

struct Message {
    // Advice is a note that should be seen even by those who have not asked for notes.
    enum class Kind { warning, advice, note } kind = Kind::note;
    std::string text;
};

// The worker's end of a task. Whatever waits throws Cancelled once the task is stopped.
class Mailbox : public std::enable_shared_from_this<Mailbox> {
public:
    // Waits while several parcels lie unfetched.
    void deliver(Parcel parcel);
    // Waits for the next parcel of the input. Empty at its end.
    [[nodiscard]] std::optional<Parcel> receive();
    // The input, if its parcels are bytes.
    [[nodiscard]] std::shared_ptr<std::istream> input_stream();

    // It passes messages on, and ends the packing of a database once the task is stopped.
    [[nodiscard]] Observer observer();
    [[nodiscard]] MessageSink sink_for(Message::Kind kind);
    [[nodiscard]] std::stop_token stop_token() const { return stop_.get_token(); }
    void throw_if_stopped() const;
    void stop();

private:
    friend class Task;

    void post(Message message);
    void end(std::exception_ptr failure);

    std::stop_source stop_;
    std::mutex mutex_;  // Guards the rest.
    std::condition_variable changed_;
    std::deque<Parcel> delivered_;
    std::vector<Message> messages_;
    std::optional<Parcel> input_;
    bool wants_input_ = false, has_ended_ = false;
    std::exception_ptr failure_;
};

// Python's end. Only the process that made it may call it, but a forked child may destroy it.
class Task {
public:
    explicit Task(std::function<void(Mailbox&)> work);
    ~Task();  // Stops the work, without waiting for it.
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;

    // Until one of the next four has news, or the time is up.
    void wait(std::chrono::duration<double> longest);
    [[nodiscard]] std::vector<Message> take_messages();
    [[nodiscard]] std::optional<Parcel> take();
    [[nodiscard]] bool wants_input();
    // Whether the work is over, and all is fetched. Then it throws what the work threw.
    [[nodiscard]] bool has_ended();

    void give(std::optional<Parcel> input);
    // Stops the work, and waits a while for its end. Reading a silent pipe cannot be stopped.
    void cancel();

private:
    std::shared_ptr<Mailbox> mailbox_;
    pid_t process_;
};

// For the end of the process, whose libraries must not be torn down under a running search.
void cancel_all_tasks();

}  // namespace strandline::python
