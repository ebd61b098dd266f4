// How a caller follows the library's work.
#pragma once
#include <cstdint>
#include <functional>
#include <optional>

#include "support/error.hpp"

namespace strandline {

// Packing first reads all sequences, and then writes them in order.
struct ReadingProgress {
    std::uint64_t sequences = 0, letters = 0;
    std::optional<double> share;  // From 0 to 1; empty if the input's size is unknown.
};

// A cell is a letter of a query against a letter of a subject.
struct SearchProgress {
    double cells_done = 0;
    double cells_known = 0;  // Of the queries that have been read or counted so far.
    bool is_total = false;   // Those are all the queries.
};

// Any member may be empty. They are called from the library's threads, messages also from several at once.
// What one throws ends the work, and reaches the caller.
struct Observer {
    MessageSink warn = nullptr, note = nullptr;
    std::function<void(const ReadingProgress&)> reading = nullptr;
    std::function<void(double)> writing = nullptr;  // The share of a database's letters that is written.
    std::function<void(const SearchProgress&)> searching = nullptr;
};

}  // namespace strandline
