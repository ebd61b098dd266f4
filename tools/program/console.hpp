// Everything that goes to stderr: errors, warnings, notes and the progress line. Safe from any thread.
#pragma once
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "support/error.hpp"
#include "support/stopwatch.hpp"

namespace strandline {

// The least urgent messages that are shown. Errors always are.
enum class Verbosity { errors, warnings, advice, notes_and_progress };

class Console {
public:
    Console();

    // These are set before other threads start. The name begins each message.
    void set_name(std::string_view name) { name_ = name; }
    void set_verbosity(Verbosity verbosity) { verbosity_ = verbosity; }

    void error(const std::string& message) { print("error: " + message); }
    void warn(const std::string& message) {
        if (verbosity_ >= Verbosity::warnings) print("warning: " + message);
    }
    // A note that may save its reader minutes.
    void advise(const std::string& message);
    void note(const std::string& message);
    [[nodiscard]] MessageSink warnings();

    [[nodiscard]] bool shows_progress() const {
        return is_terminal_ && verbosity_ >= Verbosity::notes_and_progress;
    }
    // Redraws the progress line if that is due, which it never is in a short run.
    void progress(const std::function<std::string()>& line);
    // Clears the progress line, and keeps it away while the lock is held.
    [[nodiscard]] std::unique_lock<std::mutex> clear_progress();

private:
    void print(std::string message);

    std::string name_ = "strandline";
    Verbosity verbosity_ = Verbosity::notes_and_progress;
    bool is_terminal_;
    std::mutex mutex_;
    Stopwatch clock_;
    double next_progress_ = 0.5;  // Seconds on the clock.
    bool progress_shown_ = false;
};

}  // namespace strandline
