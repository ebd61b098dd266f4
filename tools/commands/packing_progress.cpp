#include "commands/packing_progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "program/text.hpp"

namespace strandline {
namespace {

// ", 40%, 12 s left", or nothing before there is a share to go by.
std::string time_left(double share, const Stopwatch& clock) {
    if (!(share > 0)) return "";
    share = std::min(share, 1.0);  // A file may grow while it is read.
    return fmt::format(", {:.0f}%, {} left", 100 * share,
                       readable_time(clock.seconds() * (1 - share) / share));
}

}  // namespace

SequenceStream reading_progress(const SequenceInput& input, Console& console) {
    if (!console.shows_progress()) return input.next;
    return [input, &console, clock = Stopwatch(), sequences = std::uint64_t{0},
            letters = std::uint64_t{0}](Sequence& sequence) mutable {
        if (!input.next(sequence)) return false;
        ++sequences;
        letters += sequence.letters.size();
        console.progress([&] {
            return fmt::format("reading: {}, {:.0f} M letters/s{}", counted(sequences, "sequence"),
                               letters / clock.seconds() / 1e6,
                               input.share_read ? time_left(input.share_read(sequences), clock) : "");
        });
        return true;
    };
}

std::function<void(double)> writing_progress(Console& console) {
    return [&console, clock = std::optional<Stopwatch>()](double share) mutable {
        if (!clock) clock.emplace();
        console.progress([&] { return "writing the database" + time_left(share, *clock); });
    };
}

}  // namespace strandline
