// What must hold for any input, however damaged.
#pragma once
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "sequence/sequence.hpp"
#include "support/error.hpp"

namespace strandline::fuzz {

inline void require(bool holds, const char* what) {
    if (holds) return;
    std::fprintf(stderr, "violated: %s\n", what);
    std::abort();
}

inline void require_one_line(std::string_view message) {
    require(!message.empty() && message.find_first_of("\r\n") == std::string_view::npos,
            "a message is one line");
}

// `action` may throw only an Error of this fault.
template <class Action>
void may_refuse(Fault fault, Action action) {
    try {
        action();
    } catch (const Error& error) {
        require(error.fault() == fault, error.what());
        require_one_line(error.what());
    }
}

inline void require_ordered(const std::vector<Interval>& intervals, std::size_t length) {
    std::uint32_t earliest = 0;
    for (const Interval interval : intervals) {
        require(earliest <= interval.begin && interval.begin < interval.end && interval.end <= length,
                "intervals ascend within their sequence");
        earliest = interval.end;
    }
}

inline void require_valid(const Sequence& sequence, Alphabet alphabet) {
    require(!sequence.letters.empty(), "a sequence has letters");
    require(std::ranges::max(sequence.letters) < letters_of(alphabet).size(), "letters are of the alphabet");
    require_ordered(sequence.lowercase, sequence.letters.size());
}

}  // namespace strandline::fuzz
