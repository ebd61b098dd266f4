#include "job/progress.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "program/text.hpp"

namespace strandline {
namespace {

// ", 40%, 12 s left", or nothing before there is a share to go by.
std::string time_left(double share, double seconds) {
    if (!(share > 0)) return "";
    return fmt::format(", {:.0f}%, {} left", 100 * share, readable_time(seconds * (1 - share) / share));
}

std::string reading_line(const ReadingProgress& read, double seconds) {
    return fmt::format("reading: {}, {:.0f} M letters/s{}", counted(read.sequences, "sequence"),
                       read.letters / seconds / 1e6, time_left(read.share.value_or(0), seconds));
}

std::string writing_line(double share, double seconds) {
    return "writing the database" + time_left(share, seconds);
}

std::string searching_line(const SearchProgress& progress, double seconds) {
    const double speed = progress.cells_done / seconds;
    const std::string left = readable_time((progress.cells_known - progress.cells_done) / speed);
    if (!progress.is_total)
        return fmt::format("searching: {}, at least {} left", readable_speed(speed), left);
    return fmt::format("searching: {:.0f}%, {}, {} left", 100 * progress.cells_done / progress.cells_known,
                       readable_speed(speed), left);
}

// The first news only starts the clock.
template <class News>
auto drawn(Console& console, std::string (*line)(News, double)) {
    return [&console, line, clock = std::optional<Stopwatch>()](News news) mutable {
        if (clock)
            console.progress([&] { return line(news, clock->seconds()); });
        else
            clock.emplace();
    };
}

}  // namespace

Observer observer_for(Console& console) {
    Observer observer{console.warnings(), [&console](const std::string& message) { console.note(message); }};
    if (!console.shows_progress()) return observer;
    observer.reading = drawn(console, reading_line);
    observer.writing = drawn(console, writing_line);
    observer.searching = [draw = drawn(console, searching_line),
                          is_first = true](const SearchProgress& progress) mutable {
        if (std::exchange(is_first, false) || progress.cells_done > 0) draw(progress);
    };
    return observer;
}

}  // namespace strandline
