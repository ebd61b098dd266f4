#include "program/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "support/environment.hpp"

namespace strandline {
namespace {

constexpr double kSecondsBetweenRedraws = 0.2;
constexpr const char* kClearLine = "\r\x1b[K";

bool stderr_can_redraw() { return isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb"; }

std::size_t terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Console::Console() : is_terminal_(stderr_can_redraw()) {}

void Console::advise(const std::string& message) {
    if (verbosity_ >= Verbosity::advice) print(message);
}

void Console::note(const std::string& message) {
    if (verbosity_ >= Verbosity::notes_and_progress) print(message);
}

MessageSink Console::warnings() {
    return [this](const std::string& message) { warn(message); };
}

void Console::progress(const std::function<std::string()>& line) {
    if (!shows_progress()) return;
    // A search does not wait for a terminal that is busy with its results.
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || clock_.seconds() < next_progress_) return;
    next_progress_ = clock_.seconds() + kSecondsBetweenRedraws;
    progress_shown_ = true;
    std::fprintf(stderr, "%s%s", kClearLine, line().substr(0, terminal_width() - 1).c_str());
}

std::unique_lock<std::mutex> Console::clear_progress() {
    std::unique_lock lock(mutex_);
    if (std::exchange(progress_shown_, false)) std::fputs(kClearLine, stderr);
    return lock;
}

void Console::print(std::string message) {
    // A message quotes file names and titles, which must neither break its line nor steer the terminal.
    std::ranges::replace_if(
        message, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
    const auto lock = clear_progress();
    std::fprintf(stderr, "%s: %s\n", name_.c_str(), message.c_str());
}

}  // namespace strandline
